//! Disks that have an identity, and where each of a game's disks is.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trapdoor_machine::disk::Disk;

use super::{Format, lasting, sha256};
use crate::archive::shelf::Location;
use crate::error::{AboutFile, Result};

/// Which disk it is, whatever has been written to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Label {
    /// The SHA-256 of the image's sectors, or of the purpose of a disk that Trapdoor made.
    pub id: String,
    pub name: String,
    /// Where the image was opened.
    pub image: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Floppy {
    pub label: Label,
    pub disk: Disk,
}

impl Format for Floppy {
    const KIND: &str = "disk";
    const VERSION: u32 = 1;
}

impl Floppy {
    /// Reads an image as it is, without what games have written.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Ok(Self::of_image(path, Disk::open(&Location::at(path)?.read()?).about(path)?))
    }

    pub(crate) fn of_image(path: &Path, disk: Disk) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            label: Label { id: sha256(disk.to_image()), name, image: Some(lasting(path)) },
            disk,
        }
    }

    /// A disk with no image. The same `purpose` gives the same disk next time.
    pub(crate) fn made(purpose: &str, name: impl Into<String>, disk: Disk) -> Self {
        Self { label: Label { id: sha256(purpose), name: name.into(), image: None }, disk }
    }
}

/// The disks of a game, in a drive or lying by.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Drives {
    pub disks: Vec<Floppy>,
    /// The ids of those in drives 1 and 2.
    pub inserted: [Option<String>; 2],
}

impl Drives {
    pub(crate) fn get(&self, id: &str) -> Option<&Floppy> {
        self.disks.iter().find(|floppy| floppy.label.id == id)
    }

    /// The disk in drive 1 or 2.
    pub(crate) fn in_drive(&self, drive: u8) -> Option<&Floppy> {
        self.get(self.inserted[usize::from(drive) - 1].as_ref()?)
    }

    pub(crate) fn drive_of(&self, id: &str) -> Option<u8> {
        (1..=2).find(|&drive| self.in_drive(drive).is_some_and(|floppy| floppy.label.id == id))
    }

    /// The drives that hold a disk, each with it.
    pub(crate) fn loaded(&self) -> impl Iterator<Item = (u8, &Floppy)> {
        (1..=2).filter_map(|drive| Some((drive, self.in_drive(drive)?)))
    }

    /// Adds a disk, or replaces an older state of it.
    pub(crate) fn put(&mut self, floppy: Floppy) {
        match self.disks.iter_mut().find(|old| old.label.id == floppy.label.id) {
            Some(old) => *old = floppy,
            None => self.disks.push(floppy),
        }
    }
}
