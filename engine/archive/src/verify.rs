//! Proves that a collection still plays as it did, by replaying recordings on the collection's own copies.

use std::collections::HashMap;
use std::path::PathBuf;

use trapdoor_core::drive::{Keys, Typist};
use trapdoor_core::files::{Location, SharedFiles};
use trapdoor_core::recording::{Recording, Search};
use trapdoor_core::replay::Replay;
use trapdoor_core::{Content, Options, Result, TranscriptHash, disk_id, refuse, sha256};

/// What a file of the collection is to a verification.
pub enum Item {
    /// A recording to replay.
    Recording(Location),
    /// Any other file, with the hashes by which a recording may know it: of its bytes, and of its sectors.
    Material(PathBuf, Vec<String>),
}

impl Item {
    /// `None` for a file that cannot be read.
    pub fn of(location: &Location) -> Option<Self> {
        let bytes = location.read().ok()?;
        let id = match Content::of(location.path(), &bytes) {
            Content::Recording => return Some(Self::Recording(location.clone())),
            Content::AppleDisk(disk) => Some(disk_id(&disk)),
            _ => None,
        };
        Some(Self::Material(
            location.path().to_owned(),
            id.into_iter().chain([sha256(bytes)]).collect(),
        ))
    }
}

/// Recordings, and the files that they may use.
pub struct Collection {
    /// In the order in which they were found.
    pub recordings: Vec<Location>,
    files: SharedFiles,
    /// Those that the user named.
    folders: Vec<PathBuf>,
    by_hash: HashMap<String, PathBuf>,
}

impl Collection {
    /// The `items` that were found in these folders.
    pub fn new(files: &SharedFiles, folders: Vec<PathBuf>, items: Vec<Item>) -> Self {
        let (mut recordings, mut by_hash) = (Vec::new(), HashMap::new());
        for item in items {
            match item {
                Item::Recording(location) => recordings.push(location),
                Item::Material(path, hashes) => {
                    by_hash.extend(hashes.into_iter().map(|hash| (hash, path.clone())))
                }
            }
        }
        Self { recordings, files: files.clone(), folders, by_hash }
    }

    /// Replays one recording. The error says how it fell short.
    pub fn verify(&self, location: &Location, max_steps: u64) -> Result<()> {
        let recording = Recording::parse(&location.read()?)?;
        let search =
            Search::beside(&self.files, location.path()).within(&self.folders, &self.by_hash);
        let start = recording.open(&search, &Options::default())?;
        let mut replay: Replay =
            Replay::new(start.map(|()| Typist::new(&self.files, Keys::default())));
        let mut transcript = TranscriptHash::default();
        replay.run(max_steps, &mut |output| {
            transcript.add(&output.text);
            Ok(())
        })?;
        if transcript.finish(false) != recording.transcript_sha256 {
            return refuse("it plays differently; `trapdoor replay` prints what it does now");
        }
        Ok(())
    }
}
