//! A session with what it needs of this computer: the clock, the speaker, and the files that it is written to as it goes.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use trapdoor_core::recording::Recording;
use trapdoor_core::{PromptFilter, Result};
use trapdoor_machine::KeyWait;
use trapdoor_play::{Launch, Next, Progress, Session, Settings, What};

use crate::host::{self, Expected, Originals, OutputFile, write};
use crate::sound::Speaker;

/// The longest that a front end with a screen goes without drawing it.
const TIME_SLICE: Duration = Duration::from_millis(20);

/// The files that a game is written to. Each field is a flag.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Playing")]
pub(crate) struct OutputPaths {
    /// Add all that is printed to a text file
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// Record the game, for `trapdoor replay FILE`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Where PR#1 prints [default: printer.txt in the data folder]
    #[arg(long, value_name = "FILE")]
    printer: Option<PathBuf>,
    /// Write what a FORTRAN game sends down its last pipe
    #[arg(long, value_name = "FILE")]
    wire: Option<PathBuf>,
}

pub(crate) struct Player {
    session: Session,
    started: Instant,
    speaker: Speaker,
    transcript: Option<(OutputFile, PromptFilter)>,
    printer: OutputFile,
    record: Option<PathBuf>,
    wire: Option<OutputFile>,
}

impl Deref for Player {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for Player {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

impl Player {
    pub(crate) fn open(launch: &Launch, settings: Settings, paths: OutputPaths) -> Result<Self> {
        let (data, settings) =
            (host::data_folder()?, Settings { records: paths.record.is_some(), ..settings });
        let usual_printer = OutputFile::later(data.place("printer.txt"));
        let mut session = Session::open(launch, settings, &host::files(), data)?;
        let played = if let What::Path(path) = &launch.what { Some(path) } else { None };
        let originals = Originals::new(session.originals().iter().chain(played));
        if let Some(path) = &paths.record {
            originals.check(path, Expected::Recording).and_then(|()| write::expect_room(path))?;
        }
        let transcript = originals.open(paths.transcript.as_deref(), Expected::Log)?;
        let printer = originals.open(paths.printer.as_deref(), Expected::Log)?;
        let wire = originals.open(paths.wire.as_deref(), Expected::Text)?;
        session.begin()?;
        Ok(Self {
            session,
            started: Instant::now(),
            speaker: Speaker::default(),
            transcript: transcript.map(|file| (file, PromptFilter::default())),
            printer: printer.unwrap_or(usual_printer),
            record: paths.record,
            wire,
        })
    }

    /// Lets the game go on for a moment, and passes on what it puts out.
    pub(crate) fn advance(&mut self) -> Progress {
        let mut progress = self.session.advance(self.started.elapsed());
        if progress.hushes {
            self.speaker.hush();
        }
        self.speaker.play(&progress.output.speaker);
        for notice in self.write(&progress) {
            self.session.notify(notice);
            if progress.next != Next::Quit {
                progress.next = Next::Busy;
            }
        }
        progress
    }

    /// The same, until it is time to draw the screen again.
    pub(crate) fn advance_a_frame(&mut self) -> Next {
        let started = Instant::now();
        loop {
            let next = self.advance().next;
            if next != Next::Busy || started.elapsed() > TIME_SLICE {
                return next;
            }
        }
    }

    /// Writes to the files, and gives what the player should hear of that.
    fn write(&mut self, progress: &Progress) -> Vec<String> {
        let (output, mut notices) = (&progress.output, Vec::new());
        if let Some((file, filter)) = &mut self.transcript
            && let Err(error) = file.add_text(&filter.pass(&progress.transcript))
        {
            self.transcript = None;
            notices.push(format!("The transcript stops here. {error}"));
        }
        if let Some(Err(error)) = self.wire.as_mut().map(|wire| wire.add(&output.wire)) {
            self.wire = None;
            notices.push(error.to_string());
        }
        if !output.printer.is_empty() {
            let printed = self.printer.add_text(&output.printer);
            let place = format!("Printing to {}", self.printer.path.display());
            let notice = printed.map_or_else(|error| error.to_string(), |()| place);
            notices.extend(Some(notice).filter(|notice| *notice != self.session.status()));
        }
        if progress.has_saved {
            notices.extend(self.write_recording().err().map(|error| error.to_string()));
        }
        notices
    }

    fn write_recording(&self) -> Result<()> {
        let write = |(path, recording): (&Path, _)| {
            write::replace(path, Recording::to_json(&recording)?.as_bytes())
        };
        self.record.as_deref().zip(self.session.recording()).map_or(Ok(()), write)
    }

    /// Saves for the last time, and gives what to say of that. The error is a fault of the machine, or a save that failed.
    pub(crate) fn close(mut self) -> Result<Option<String>> {
        let closed = self.session.close();
        self.write_recording()?;
        if let Some((file, filter)) = &mut self.transcript {
            file.add_text(&filter.finish(self.session.wait() == Some(KeyWait::Prompt)))?;
        }
        closed.map(|()| self.session.farewell())
    }
}
