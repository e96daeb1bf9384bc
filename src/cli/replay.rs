//! `trapdoor replay`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use trapdoor_core::drive::Keys;
use trapdoor_core::files::file_name;
use trapdoor_core::replay::{self, DEFAULT_MAX_STEPS, Replay};
use trapdoor_core::{Error, Options, Result, Source};
use trapdoor_debug::trace;
use trapdoor_media::picture::{Blink, Monitor, Picture};
use trapdoor_media::sound;

use super::report::remark;
use crate::flags::StartFlags;
use crate::guarded::Guarded;
use crate::host::{self, Expected, Originals, write};

const EXAMPLES: &str = "\
Examples:
  trapdoor replay game.bas
  trapdoor replay master.dsk --keys new-character.keys --screen
  trapdoor replay lair.dsk --play --keys moves.keys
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
    /// Enter an Eamon adventure with a character, and swap its disks, as play does
    #[arg(long)]
    play: bool,
    /// The Eamon Master to take that character from [default: a ready-made character]
    #[arg(long, value_name = "IMAGE", requires = "play")]
    master: Option<PathBuf>,
    /// Print the last screen instead of the transcript
    #[arg(long)]
    screen: bool,
    /// Write a picture of the last screen
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// The monitor that the picture is taken on
    #[arg(long, value_parser = crate::flags::choice::monitor(), default_value = "colour", requires = "png")]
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
    starting: StartFlags,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let (files, options) = (host::files(), Options::from(self.starting));
        let keys = Keys::read(&files, self.keys.as_deref())?;
        let source = Source::read(&files, &self.path)?;
        let start = match self.play {
            true => trapdoor_eamon::start(&source, &options, self.master.as_deref(), keys)?,
            false => replay::start(&source, &options, keys)?,
        };
        let originals =
            Originals::new(start.originals.iter().chain(&self.keys).chain([&self.path]));
        let open = |path: &Option<PathBuf>| originals.open(path.as_deref(), Expected::Text);
        let (mut wire, trace, profile) =
            (open(&self.wire)?, open(&self.trace)?, open(&self.profile)?);
        let (notices, again) =
            (start.notices.clone(), (trace.is_some() || profile.is_some()).then(|| start.clone()));

        let (mut replay, mut toggles) = (Replay::new(start), Vec::new());
        let (mut stdout, mut stderr) =
            (Guarded::new(io::stdout().lock()), Guarded::new(io::stderr().lock()));
        let ended = replay.run(self.max_steps, &mut |output| {
            notices.take().iter().for_each(remark);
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
            stdout.write_all(replay.final_screen().text().as_bytes()).map_err(Error::output)?;
        }
        stdout.flush().map_err(Error::output)?;
        if let Some(path) = &self.png {
            write_media(
                &originals,
                path,
                &Picture::of(&replay.final_screen(), self.monitor, Blink::On).png(),
            )?;
        }
        if let Some(path) = &self.wav {
            write_media(&originals, path, &sound::wav(&toggles))?;
        }
        if let Some(start) = again {
            let mut rows = trace.map(|mut file| move |rows: &[u8]| file.add(rows));
            let rows = rows.as_mut().map(|rows| rows as trace::Rows);
            let (title, steps) = (file_name(&self.path), replay.driver().steps());
            let counts = trace::follow(start, &title, steps, rows, profile.is_some())?;
            profile.map_or(Ok(()), |mut file| file.add(counts.as_bytes()))?;
        }
        ended.map(|()| ExitCode::SUCCESS)
    }
}

fn write_media(originals: &Originals, path: &Path, content: &[u8]) -> Result<()> {
    originals.check(path, Expected::Signature(&content[..4]))?;
    write::replace(path, content)
}
