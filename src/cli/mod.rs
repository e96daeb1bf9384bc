//! The command line. Each subcommand has a module with its arguments and a `run` method.

mod debug;
mod describe;
mod destination;
mod diff;
mod disk;
mod editor;
mod explore;
mod lint;
mod map;
mod patch;
mod play;
mod publish;
mod replay;
mod report;
mod saves;
mod survey;
mod verify;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use trapdoor_core::Result;
use trapdoor_core::text::printable;
use trapdoor_play::What;

const USAGE_ERROR: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  trapdoor                          play the adventure that comes with Trapdoor
  trapdoor eamon-disks/             start in the Main Hall, with every adventure at hand
  trapdoor lair.dsk                 play one adventure, with a character from your Master
  trapdoor game.bas --seed 7        run a listing, with the same dice each time
  trapdoor dungeon/ --columns 80    play a folder of FORTRAN source
  trapdoor lair.dsk < moves.txt     play from a file, and print the text

In play, Ctrl-Q quits, Ctrl-O opens the menu and Ctrl-Z undoes a turn. Every prompt is saved,
in the folder that TRAPDOOR_HOME names or else in your data folder. No image is ever written to.";

const BASIC_EXAMPLES: &str = "\
Examples:
  trapdoor basic
  trapdoor basic --disk work.dsk
  echo 'PRINT 2^10' | trapdoor basic";

/// Runs original Eamon adventures and PDP-11 FORTRAN games, unmodified and with no ROM
#[derive(Parser)]
#[command(name = "trapdoor", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct CommandLine {
    /// A disk image, a folder or .zip file of them, a BASIC program, FORTRAN source or a PDP-11 program
    path: Option<PathBuf>,
    #[command(flatten)]
    play: play::Arguments,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Give the `]` prompt of Applesoft BASIC, with a disk that keeps what is SAVEd
    #[command(after_help = BASIC_EXAMPLES)]
    Basic(play::Arguments),
    Saves(saves::Arguments),
    Replay(replay::Arguments),
    Debug(debug::Arguments),
    /// Serve an editor as a debugger, by the Debug Adapter Protocol on standard input and output
    Dap,
    Editor(editor::Arguments),
    Disk(disk::Arguments),
    Survey(survey::Arguments),
    Map(map::Arguments),
    Explore(explore::Arguments),
    Diff(diff::Arguments),
    Patch(patch::Arguments),
    Lint(lint::Arguments),
    Verify(verify::Arguments),
    Publish(publish::Arguments),
    Completions(describe::Completions),
    Man(describe::Manual),
}

impl CommandLine {
    fn run(self) -> Result<ExitCode> {
        let Some(command) = self.command else {
            return self.play.run(self.path.map_or(What::Bundled, What::Path));
        };
        match command {
            Command::Basic(arguments) => arguments.run(What::Basic),
            Command::Saves(arguments) => arguments.run(),
            Command::Completions(arguments) => arguments.run(),
            Command::Man(arguments) => arguments.run(),
            Command::Replay(arguments) => arguments.run(),
            Command::Debug(arguments) => arguments.run(),
            Command::Dap => crate::dap::serve().map(|()| ExitCode::SUCCESS),
            Command::Editor(arguments) => arguments.run(),
            Command::Disk(arguments) => arguments.run(),
            Command::Survey(arguments) => arguments.run(),
            Command::Map(arguments) => arguments.run(),
            Command::Explore(arguments) => arguments.run(),
            Command::Diff(arguments) => arguments.run(),
            Command::Patch(arguments) => arguments.run(),
            Command::Lint(arguments) => arguments.run(),
            Command::Verify(arguments) => arguments.run(),
            Command::Publish(arguments) => arguments.run(),
        }
    }
}

/// The whole of the `trapdoor` binary. It is no part of the library's interface.
pub fn run_command_line() -> ExitCode {
    let command_line = match CommandLine::try_parse() {
        Ok(command_line) => command_line,
        // A usage error quotes the arguments, and a file's name may hold escape codes.
        Err(usage) if usage.use_stderr() => {
            let _ = write!(io::stderr(), "{}", printable(&usage.to_string()));
            return ExitCode::from(USAGE_ERROR);
        }
        Err(help) => help.exit(),
    };
    match command_line.run() {
        Ok(status) => status,
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            // With standard error closed too, the status is all that can be said.
            let _ = writeln!(io::stderr(), "trapdoor: {error}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definitions_are_consistent() {
        CommandLine::command().debug_assert();
    }
}
