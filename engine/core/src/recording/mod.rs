//! A recorded game, as JSON. It names the files that it needs by their hashes, and holds none of them.
//!
//! It may come from a stranger, so it reaches only those files, what lies beside it, and what the command line names.

mod beginning;
mod disks;
mod options;
mod packed;
mod search;

use std::convert::Infallible;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use beginning::{Beginning, freeze};
use disks::{DiskFinder, RecordedDisk};
use options::{RecordedOptions, overruled, recipe_for};
pub use search::Search;

use crate::drive::{Event, Input, Start};
use crate::error::{Error, Result};
use crate::files::SharedFiles;
use crate::floppy::{Drives, Floppy};
use crate::hash::sha256;
use crate::open::{Opened, file_hash, open, whole_folder_hashes};
use crate::options::Options;
use crate::source::{Content, Source};
use crate::text::decode;

const VERSION: u32 = 2;
/// A recording that needs nothing later is written as this version, so that the first release opens it too.
const FIRST_VERSION: u32 = 1;

/// How a game began, and all that it was given.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    trapdoor_recording: u32,
    options: RecordedOptions,
    beginning: Beginning,
    drives: [Option<RecordedDisk>; 2],
    /// The SHA-256 of what `replay` prints.
    pub transcript_sha256: String,
    events: Vec<Event<RecordedDisk>>,
}

impl Recording {
    /// The recording of a game that is about to begin.
    pub fn new(
        files: &SharedFiles,
        options: &Options,
        beginning: &Beginning,
        drives: &Drives,
    ) -> Result<Self> {
        Ok(Self {
            trapdoor_recording: FIRST_VERSION,
            options: RecordedOptions::of(files, options)?,
            beginning: beginning.clone(),
            drives: [1, 2].map(|drive| drives.in_drive(drive).map(RecordedDisk::of)),
            transcript_sha256: sha256(""),
            events: Vec::new(),
        })
    }

    /// The same game after these events, at which its transcript has this hash.
    pub fn after(&self, events: &[Event], transcript_sha256: String) -> Self {
        let recorded =
            |event: &Event| event.map(|disk| Ok::<_, Infallible>(RecordedDisk::of(disk)));
        let is_later =
            |it: &Event| matches!(it.input, Input::Dice(_) | Input::Edit(_) | Input::Run { .. });
        let is_later = self.options.patch.is_some()
            || matches!(self.beginning, Beginning::RunIn { .. })
            || events.iter().any(is_later);
        Self {
            trapdoor_recording: if is_later { VERSION } else { FIRST_VERSION },
            transcript_sha256,
            events: events.iter().flat_map(recorded).collect(),
            ..self.clone()
        }
    }

    /// Reads a recording's file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            trapdoor_recording: u32,
        }
        let text = decode(bytes);
        let damaged = |cause| Error::new(format_args!("the recording is damaged: {cause}"));
        let version = serde_json::from_str::<Header>(&text).map_err(damaged)?.trapdoor_recording;
        if version > VERSION {
            return Err(Error::new(format_args!("format {version} needs a newer Trapdoor")));
        }
        serde_json::from_str(&text).map_err(damaged)
    }

    /// JSON, with each event on a line of its own.
    pub fn to_json(&self) -> Result<String> {
        let json = serde_json::to_string(self).map_err(Error::new)?;
        Ok(json.replace("{\"step\":", "\n{\"step\":") + "\n")
    }

    /// The machine at the start, and its events. Of the options that the command line has `given`, those that name files count.
    pub fn open(&self, search: &Search, given: &Options) -> Result<Start<()>> {
        let mut finder = DiskFinder::new(search);
        if let Some(path) = &given.disk {
            finder.substitute(Floppy::read(search.files, path)?, &self.disks())?;
        }
        let mut drives = Drives::default();
        for (drive, disk) in (1..).zip(&self.drives) {
            if let Some(disk) = disk {
                drives.insert(drive, finder.floppy(disk)?);
            }
        }
        let options = self.options.resolve(search, given)?;
        let mut start = match &self.beginning {
            Beginning::Program { path, sha256, .. } => {
                let opened = find_program(search, path, sha256, &options, given.recipe.is_some())?;
                self.beginning.start_opened(opened, drives)?
            }
            beginning => beginning.start(search.files, &options, drives)?,
        };
        for event in &self.events {
            start.events.push(event.map(|disk| finder.floppy(disk).map(Box::new))?);
        }
        start.notices.tell_all(overruled(given));
        if given.disk.is_some() && matches!(self.beginning, Beginning::Saved(_)) {
            start.notices.tell("This recording begins in mid-game, with its program in memory; --disk changes only what it loads later.");
        }
        Ok(start)
    }

    fn disks(&self) -> Vec<&RecordedDisk> {
        let swapped = self.events.iter().filter_map(|event| match &event.input {
            Input::Insert { disk, .. } => Some(disk),
            _ => None,
        });
        self.drives.iter().flatten().chain(swapped).collect()
    }
}

/// Opens the program that has this hash.
fn find_program(
    search: &Search,
    recorded: &Path,
    sha256: &str,
    options: &Options,
    is_recipe_given: bool,
) -> Result<Opened> {
    let mut refusal = None;
    let found = search.find(recorded, sha256, |path| {
        let source = Source::read(search.files, path).ok()?;
        let is_folder = matches!(source.content, Content::Folder);
        if !is_folder && file_hash(&source) != sha256 {
            return None;
        }
        let mut options = options.clone();
        if let Some(recipe) = options.recipe.as_mut().filter(|_| !is_recipe_given) {
            *recipe =
                recipe_for(search, recipe, path).map_err(|error| refusal = Some(error)).ok()?;
        }
        let is_it = |opened: &Opened| {
            opened.built_from == sha256
                || whole_folder_hashes(search.files, path, &opened.originals)
                    .any(|hash| hash == sha256)
        };
        let opened = open(&source, &options);
        // A folder is only known once it is built, and its errors may be another game's.
        (!is_folder || opened.as_ref().is_ok_and(is_it)).then_some(opened)
    });
    found.map_err(|missing| refusal.unwrap_or(missing))?
}
