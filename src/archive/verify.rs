//! Proves that a collection still plays as it did, by replaying recordings on the collection's own copies.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sha2::{Digest, Sha256};
use trapdoor_machine::disk::Disk;

use super::shelf::Location;
use crate::error::{Error, Result};
use crate::replay::{Headless, Recording, hash_of, is_recording};
use crate::saves::sha256;

/// What a file of the collection is to a verification.
pub(crate) enum Item {
    Recording(Location),
    /// Any other file, with the hashes by which a recording may know it: of its bytes, and of its sectors.
    Material(PathBuf, Vec<String>),
}

impl Item {
    pub(crate) fn of(location: &Location) -> Option<Self> {
        let bytes = location.read().ok()?;
        if is_recording(&bytes) {
            return Some(Self::Recording(location.clone()));
        }
        let sectors = Disk::open(&bytes).ok().map(|disk| sha256(disk.to_image()));
        Some(Self::Material(
            location.path().to_owned(),
            sectors.into_iter().chain([sha256(bytes)]).collect(),
        ))
    }
}

#[derive(Default)]
pub(crate) struct Collection {
    pub recordings: Vec<Location>,
    files: HashMap<String, PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// Only a game that was built from a folder of sources needs these.
    folders_by_hash: OnceLock<HashMap<String, PathBuf>>,
}

impl Collection {
    pub(crate) fn new(items: Vec<Item>) -> Self {
        let mut collection = Self::default();
        for item in items {
            match item {
                Item::Recording(location) => collection.recordings.push(location),
                Item::Material(path, hashes) => {
                    collection.folders.extend(path.parent().map(Path::to_owned));
                    collection.files.extend(hashes.into_iter().map(|hash| (hash, path.clone())));
                }
            }
        }
        collection
    }

    fn find(&self, hash: &str) -> Option<PathBuf> {
        let hash_folders = || {
            self.folders
                .iter()
                .filter_map(|folder| Some((hash_of(folder).ok()?, folder.clone())))
                .collect()
        };
        self.files
            .get(hash)
            .or_else(|| self.folders_by_hash.get_or_init(hash_folders).get(hash))
            .cloned()
    }

    /// Replays one recording. The error says how it fell short.
    pub(crate) fn verify(&self, location: &Location, max_steps: u64) -> Result<()> {
        let mut recording = Recording::parse(&location.read()?)?;
        for (path, hash) in recording.sources_mut() {
            *path = self.find(hash).ok_or_else(|| {
                let name = path.file_name().unwrap_or_default().display();
                Error::new(format_args!("{name} is missing or changed (SHA-256 {hash})"))
            })?;
        }
        let mut transcript = Sha256::new();
        Headless::of_recording(&recording, location.path())?.run(max_steps, |output| {
            transcript.update(output.text);
            Ok(())
        })?;
        if format!("{:x}", transcript.finalize()) != recording.transcript_sha256 {
            return Err(Error::new(
                "it plays differently; `trapdoor replay` prints what it does now",
            ));
        }
        Ok(())
    }
}
