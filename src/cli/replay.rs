//! `trapdoor replay`.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use trapdoor_machine::Machine;

use crate::debug::{Start, trace};
use crate::error::{AboutFile, Error, Result};
use crate::open::Options;
use crate::printable::Guarded;
use crate::replay::{DEFAULT_MAX_STEPS, Headless, Typist};
use crate::wire::WireFile;
use trapdoor_media::picture::{Blink, Monitor, Picture};
use trapdoor_media::sound;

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
    /// Write a picture of the last screen
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// The monitor that the picture is taken on
    #[arg(long, value_parser = crate::flags::monitor(), default_value = "colour", requires = "png")]
    monitor: Monitor,
    /// Write the sound of the speaker
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Write what a FORTRAN pipeline sends to its last process
    #[arg(long, value_name = "FILE")]
    wire: Option<PathBuf>,
    /// Write the line number of each statement that is run, one a row
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write a listing with the number of times that each line was run
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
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
        let mut toggles = Vec::new();
        let inputs: Vec<_> = self.keys.iter().chain([&self.path]).map(PathBuf::as_path).collect();
        let create = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| WireFile::create(path, &inputs)).transpose()
        };
        let (mut wire, trace, profile) =
            (create(&self.wire)?, create(&self.trace)?, create(&self.profile)?);
        let start =
            (trace.is_some() || profile.is_some()).then(|| Start::of_replay(&headless, &self.path));
        let ended = headless.run(self.max_steps, |output| {
            if self.wav.is_some() && toggles.len() < sound::MOST_TOGGLES {
                toggles.extend(&output.speaker);
            }
            wire.iter_mut().try_for_each(|wire| wire.add(&output.wire))?;
            if !self.screen {
                stdout.write_all(&output.text).map_err(Error::output)?;
            }
            stderr.write_all(&output.errors).map_err(Error::output)
        });
        if self.screen {
            stdout.write_all(headless.final_screen().text().as_bytes()).map_err(Error::output)?;
        }
        if let Some(path) = &self.png {
            write_media(
                path,
                &Picture::of(&headless.final_screen(), self.monitor, Blink::On).png(),
            )?;
        }
        if let Some(path) = &self.wav {
            write_media(path, &sound::wav(&toggles))?;
        }
        stdout.flush().map_err(Error::output)?;
        start
            .map_or(Ok(()), |start| trace::write(start, headless.guest.steps(), trace, profile))?;
        ended.map(|()| ExitCode::SUCCESS)
    }
}

/// Replaces only a file with the same signature, so that a slip in the arguments cannot cost a disk image.
fn write_media(path: &Path, content: &[u8]) -> Result<()> {
    let mut signature = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(4).read_to_end(&mut signature)).about(path)?;
    }
    if !content.starts_with(&signature) {
        return Err(Error::file(path, "a file of another kind has this name; choose a new name"));
    }
    fs::write(path, content).about(path)
}
