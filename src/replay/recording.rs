//! A recorded game, as JSON. It names the images that it needs by their hashes, and holds none of them.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trapdoor_machine::disk::{Disk, Overlay};

use super::{Beginning, Cue, Event, Input, hash_of};
use crate::archive::shelf;
use crate::error::{AboutFile, Error, Result};
use crate::guest::Guest;
use crate::open::Options;
use crate::saves::{Drives, Floppy, entries};

const VERSION: u32 = 1;
const MARK: &[u8] = b"\"trapdoor_recording\"";

#[derive(Serialize, Deserialize)]
pub(crate) struct Recording {
    trapdoor_recording: u32,
    options: Options,
    beginning: Beginning,
    drives: [Option<RecordedDisk>; 2],
    /// The SHA-256 of what `replay` prints.
    pub transcript_sha256: String,
    events: Vec<Event<RecordedDisk>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RecordedDisk {
    Image {
        path: PathBuf,
        sha256: String,
        #[serde(with = "super::packed")]
        changes: Overlay,
    },
    /// A disk that Trapdoor made.
    Whole(#[serde(with = "super::packed")] Disk),
}

/// Whether a file's content opens as a recording does.
pub(crate) fn is_recording(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    text.starts_with(b"{") && text.windows(MARK.len()).any(|window| window == MARK)
}

impl Recording {
    pub(crate) fn new(
        options: &Options,
        beginning: &Beginning,
        drives: &Drives,
        events: &[Event],
        transcript_sha256: String,
    ) -> Self {
        let recorded =
            |event: &Event| event.map(|disk| Ok::<_, Infallible>(RecordedDisk::of(disk)));
        Self {
            trapdoor_recording: VERSION,
            options: options.clone(),
            beginning: beginning.clone(),
            drives: [1, 2].map(|drive| drives.in_drive(drive).map(RecordedDisk::of)),
            transcript_sha256,
            events: events.iter().flat_map(recorded).collect(),
        }
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            trapdoor_recording: u32,
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let damaged = |cause| Error::new(format_args!("the recording is damaged: {cause}"));
        let version = serde_json::from_str::<Header>(&text).map_err(damaged)?.trapdoor_recording;
        if version > VERSION {
            return Err(Error::new(format_args!("format {version} needs a newer Trapdoor")));
        }
        serde_json::from_str(&text).map_err(damaged)
    }

    /// JSON, with each event on a line of its own.
    pub(crate) fn to_json(&self) -> Result<String> {
        let json = serde_json::to_string(self).map_err(Error::new)?;
        Ok(json.replace("{\"step\":", "\n{\"step\":") + "\n")
    }

    /// The path and SHA-256 of each image or program that the recording needs, so that a path can be replaced.
    pub(crate) fn sources_mut(&mut self) -> impl Iterator<Item = (&mut PathBuf, &str)> {
        let program = match &mut self.beginning {
            Beginning::Program { path, sha256, .. } => Some((path, sha256.as_str())),
            _ => None,
        };
        let swapped = self.events.iter_mut().filter_map(|event| match &mut event.input {
            Input::Insert { disk, .. } => Some(disk),
            _ => None,
        });
        let images =
            self.drives.iter_mut().flatten().chain(swapped).filter_map(|disk| match disk {
                RecordedDisk::Image { path, sha256, .. } => Some((path, sha256.as_str())),
                RecordedDisk::Whole(_) => None,
            });
        program.into_iter().chain(images)
    }

    /// The machine at the start, and its events. A file that has moved is looked for under `folder`.
    pub(crate) fn open(&self, folder: &Path) -> Result<(Guest, Cue)> {
        let mut found = Vec::new();
        let mut drives = Drives::default();
        for (index, disk) in self.drives.iter().enumerate() {
            if let Some(disk) = disk {
                let mut floppy = disk.floppy(folder, &mut found)?;
                floppy.label.id = index.to_string();
                drives.inserted[index] = Some(floppy.label.id.clone());
                drives.put(floppy);
            }
        }
        let mut beginning = self.beginning.clone();
        if let Beginning::Program { path, sha256, .. } = &mut beginning {
            let matches = |path: &Path| (hash_of(path).ok()? == *sha256).then(|| path.to_owned());
            *path = locate(path, sha256, folder, matches)?;
        }
        // The disk that a listing was given is among the drives.
        let options = Options { disk: None, ..self.options.clone() };
        let guest = beginning.machine(&options, &drives)?;
        let events = self.events.iter();
        let events = events.map(|event| event.map(|d| d.floppy(folder, &mut found).map(Box::new)));
        Ok((guest, Cue::new(events.collect::<Result<_>>()?, None)))
    }
}

impl RecordedDisk {
    fn of(Floppy { label, disk }: &Floppy) -> Self {
        match &label.image {
            Some(path) => Self::Image {
                path: path.clone(),
                sha256: label.id.clone(),
                changes: disk.overlay().clone(),
            },
            None => Self::Whole(disk.clone()),
        }
    }

    /// `found` has the images that were read before.
    fn floppy(&self, folder: &Path, found: &mut Vec<Floppy>) -> Result<Floppy> {
        let (path, sha256, changes) = match self {
            Self::Whole(disk) => return Ok(Floppy::made("", "", disk.clone())),
            Self::Image { path, sha256, changes } => (path, sha256, changes),
        };
        let is_it = |floppy: &Floppy| floppy.label.id == *sha256;
        let index = found.iter().position(is_it).unwrap_or(found.len());
        if index == found.len() {
            found.push(locate(path, sha256, folder, |path| Floppy::read(path).ok().filter(is_it))?);
        }
        let mut floppy = found[index].clone();
        floppy.disk.set_overlay(changes.clone()).about(path)?;
        Ok(floppy)
    }
}

/// Tries `open` on the path, and then on everything under `folder`.
fn locate<T>(
    path: &Path,
    sha256: &str,
    folder: &Path,
    open: impl Fn(&Path) -> Option<T>,
) -> Result<T> {
    let elsewhere = || {
        let files = shelf::find(folder).unwrap_or_default();
        let files = files.iter().map(|location| location.path().to_owned());
        entries(folder).into_iter().chain(files).find_map(|path| open(&path))
    };
    open(path).or_else(elsewhere).ok_or_else(|| {
        let cause = format!("missing or changed; put it beside the recording (SHA-256 {sha256})");
        Error::file(path, cause)
    })
}
