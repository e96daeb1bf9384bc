//! `trapdoor replay`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::error::{Error, Result};
use crate::open::Options;
use crate::printable::Guarded;
use crate::replay::{DEFAULT_MAX_STEPS, Headless, Typist};

const EXAMPLES: &str = "\
Examples:
  trapdoor replay game.bas
  trapdoor replay master.dsk --keys new-character.keys --screen
  trapdoor replay rt11.rk05 --run ADVENT --keys opening.keys";

/// Run a program with no display, at full speed, and print its transcript
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A disk image, BASIC program, FORTRAN file or folder, or PDP-11 program
    path: PathBuf,
    /// The keys to type; a line `@@disk1 PATH` swaps a disk
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// Print the last screen instead of the transcript
    #[arg(long)]
    screen: bool,
    /// Give up after this many statements and machine instructions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STEPS)]
    max_steps: u64,
    #[command(flatten)]
    options: Options,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let typist = self.keys.as_deref().map(Typist::read).transpose()?.unwrap_or_default();
        let mut headless = Headless::open(&self.path, &self.options, typist)?;
        let mut stdout = Guarded::new(io::stdout().lock());
        let mut stderr = Guarded::new(io::stderr().lock());
        let ended = headless.run(self.max_steps, |output| {
            if !self.screen {
                stdout.write_all(&output.text).map_err(Error::output)?;
            }
            stderr.write_all(&output.errors).map_err(Error::output)
        });
        if self.screen {
            stdout.write_all(headless.final_screen().text().as_bytes()).map_err(Error::output)?;
        }
        stdout.flush().map_err(Error::output)?;
        ended.map(|()| ExitCode::SUCCESS)
    }
}
