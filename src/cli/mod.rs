//! The command line. Each subcommand has a module with its arguments and a `run` method.

mod diff;
mod disk;
mod replay;
mod report;
mod survey;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Result;

/// Runs original Eamon adventures and PDP-11 FORTRAN games, unmodified and with no ROM
#[derive(Parser)]
#[command(name = "trapdoor", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Replay(replay::Arguments),
    Disk(disk::Arguments),
    Survey(survey::Arguments),
    Diff(diff::Arguments),
}

impl CommandLine {
    fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Replay(arguments) => arguments.run(),
            Command::Disk(arguments) => arguments.run(),
            Command::Survey(arguments) => arguments.run(),
            Command::Diff(arguments) => arguments.run(),
        }
    }
}

/// The whole of the `trapdoor` binary. It is no part of the library's interface.
pub fn run_command_line() -> ExitCode {
    match CommandLine::parse().run() {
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
