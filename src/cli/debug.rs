//! `trapdoor debug`.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use trapdoor_core::replay::DEFAULT_MAX_STEPS;
use trapdoor_core::text::decode;
use trapdoor_core::{AboutFile, Error, Options, Result};
use trapdoor_debug::{Debugger, Subject, script};

use super::report::remark;
use crate::flags::StartFlags;
use crate::{host, terminal};

const LONGEST_COMMAND: usize = 1 << 16;

const EXAMPLES: &str = "\
Examples:
  trapdoor debug lair.dsk
  trapdoor debug game.bas --commands steps.txt --keys moves.keys
  echo 'help' | trapdoor debug

In play, Ctrl-G opens the debugger at that moment. It writes to no image and no saved game.";

/// Step through a program, forwards and backwards
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Anything that `replay` runs [default: the adventure that comes with Trapdoor]
    path: Option<PathBuf>,
    /// Obey the commands in a file, or `-` for standard input, with no display
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// The keys to type at the game, as for `replay`
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// The Eamon Master to take an adventure's character from [default: a ready-made character]
    #[arg(long, value_name = "IMAGE")]
    master: Option<PathBuf>,
    /// Start an Eamon disk as `replay` does, with no character and no swaps
    #[arg(long, conflicts_with = "master")]
    as_replay: bool,
    /// With no display, also show what the game prints, each row after `| `
    #[arg(long)]
    output: bool,
    /// With no display, give up after this many statements and machine instructions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STEPS)]
    max_steps: u64,
    #[command(flatten)]
    starting: StartFlags,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let live =
            self.commands.is_none() && io::stdin().is_terminal() && io::stdout().is_terminal();
        let Self { path, keys, master, as_replay, .. } = self;
        let (files, options) = (host::files(), Options { live, ..self.starting.into() });
        let subject = Subject { path, options, keys, master, as_replay };
        let mut start = subject.open(&files)?;
        start.inputs.ends_input = !live;
        let mut debugger = Debugger::new(start, &subject.title());
        if live {
            return terminal::debug(&mut debugger).map(|()| ExitCode::SUCCESS);
        }
        debugger.writer = Some(host::write_for_debugger);
        (debugger.shows_output, debugger.max_steps) = (self.output, self.max_steps);
        let (out, tell) = (&mut io::stdout().lock(), |notice: &str| remark(notice));
        match self.commands.filter(|path| path != "-") {
            Some(path) => {
                let bytes = files.read(&path)?;
                script::run(
                    &mut debugger,
                    decode(&bytes).split(['\r', '\n']).map(|it| Ok(it.into())),
                    out,
                    tell,
                )
            }
            None => script::run(
                &mut debugger,
                std::iter::from_fn(|| typed_command().transpose()),
                out,
                tell,
            ),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// The next line of standard input, which may never come to the end of one.
fn typed_command() -> Result<Option<String>> {
    let (name, mut line) = (Path::new("standard input"), Vec::new());
    io::stdin().lock().take(LONGEST_COMMAND as u64 + 1).read_until(b'\n', &mut line).about(name)?;
    if line.len() > LONGEST_COMMAND {
        let cause = format!(
            "a line is longer than the limit of {LONGEST_COMMAND} bytes; give one command a line"
        );
        return Err(Error::file(name, cause));
    }
    Ok((!line.is_empty()).then(|| decode(&line).into_owned()))
}
