//! Opens a program for the debugger.

use std::path::PathBuf;

use trapdoor_core::drive::{self, Keys, Typist};
use trapdoor_core::files::{SharedFiles, file_name};
use trapdoor_core::recording::Beginning;
use trapdoor_core::{Drives, Floppy, Options, Result, Source, replay};
use trapdoor_eamon::Policy;

/// A machine that has not run yet, and what it will be given.
pub type Start = drive::Start<Typist<Policy>>;

/// What to debug.
#[derive(Default)]
pub struct Subject {
    /// Anything that `replay` runs. With none, the bundled adventure.
    pub path: Option<PathBuf>,
    /// How to start it.
    pub options: Options,
    /// A key file.
    pub keys: Option<PathBuf>,
    /// The Eamon Master to take a character from.
    pub master: Option<PathBuf>,
    /// Whether to start an Eamon disk as `replay` does, with no character and no swaps.
    pub as_replay: bool,
}

impl Subject {
    /// What its program is called if it is on no disk.
    pub fn title(&self) -> String {
        self.path.as_deref().map_or(trapdoor_programs::TITLE.into(), file_name)
    }

    /// Opens it. Eamon is entered as in play, unless the key file swaps the disks itself.
    pub fn open(&self, files: &SharedFiles) -> Result<Start> {
        let keys = Keys::read(files, self.keys.as_deref())?;
        let Some(path) = &self.path else {
            let floppy =
                Floppy::made("bundled", trapdoor_programs::TITLE, trapdoor_programs::disk());
            let start = Beginning::Boot.start(files, &self.options, Drives::with(floppy))?;
            return Ok(start.map(|()| Typist::new(files, keys)));
        };
        let source = Source::read(files, path)?;
        if self.as_replay || self.master.is_none() && keys.images().next().is_some() {
            return replay::start(&source, &self.options, keys);
        }
        trapdoor_eamon::start(&source, &self.options, self.master.as_deref(), keys)
    }
}
