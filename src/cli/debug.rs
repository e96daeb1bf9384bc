//! `trapdoor debug`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::debug::{Debugger, Start, script};
use crate::error::{AboutFile, Result};
use crate::open::{Options, read_file};
use crate::replay::DEFAULT_MAX_STEPS;
use crate::terminal;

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
    /// With no display, also show what the game prints, each row after `| `
    #[arg(long)]
    output: bool,
    /// With no display, give up after this many statements and machine instructions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STEPS)]
    max_steps: u64,
    #[command(flatten)]
    options: Options,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let live =
            self.commands.is_none() && io::stdin().is_terminal() && io::stdout().is_terminal();
        let options = Options { live, ..self.options };
        let start = Start::open(self.path.as_deref(), &options, self.keys.as_deref())?;
        let mut debugger = Debugger::new(Start { input_ends: !live, ..start });
        if live {
            return terminal::debug(&mut debugger).map(|()| ExitCode::SUCCESS);
        }
        (debugger.shows_output, debugger.max_steps) = (self.output, self.max_steps);
        let out = &mut io::stdout().lock();
        match self.commands.filter(|path| path != "-") {
            Some(path) => {
                let bytes = read_file(&path)?;
                let text = encoding_rs::UTF_8.decode(&bytes).0;
                script::run(&mut debugger, text.split(['\r', '\n']).map(|it| Ok(it.into())), out)
            }
            None => {
                let lines = io::stdin().lines().map(|line| line.about(Path::new("standard input")));
                script::run(&mut debugger, lines, out)
            }
        }
        .map(|()| ExitCode::SUCCESS)
    }
}
