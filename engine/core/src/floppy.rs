//! Disks that have an identity, and where each of a game's disks is.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trapdoor_machine::disk::Disk;

use crate::error::{AboutFile, Result};
use crate::files::{Location, SharedFiles, file_name};
use crate::hash::sha256;

/// A disk's identity: the SHA-256 of its sectors, whatever container they came in.
pub fn disk_id(disk: &Disk) -> String {
    sha256(disk.identifying_bytes())
}

/// Which disk it is, whatever has been written to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// The [`disk_id`] of the image, or the SHA-256 of the purpose of a disk that Trapdoor made.
    pub id: String,
    /// What to call it.
    pub name: String,
    /// Where the image was opened.
    pub image: Option<PathBuf>,
}

/// A disk that is known wherever it goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Floppy {
    /// Which disk it is.
    pub label: Label,
    /// What is on it now.
    pub disk: Disk,
}

impl Floppy {
    /// Reads an image as it is, without what games have written.
    pub fn read(files: &SharedFiles, path: &Path) -> Result<Self> {
        let disk = Disk::open(&Location::at(files, path)?.read()?).about(path)?;
        Ok(Self::of_image(files, path, disk))
    }

    /// The disk that was read from `path`.
    pub fn of_image(files: &SharedFiles, path: &Path, disk: Disk) -> Self {
        let image = Some(files.lasting(path));
        Self { label: Label { id: disk_id(&disk), name: file_name(path), image }, disk }
    }

    /// What a drive is given when its disk is taken out.
    pub fn none() -> Self {
        Self::made("", "", Disk::blank())
    }

    /// Whether it is that.
    pub fn is_none(&self) -> bool {
        self.label.id == sha256("")
    }

    /// A disk with no image. The same `purpose` gives the same disk next time.
    pub fn made(purpose: &str, name: impl Into<String>, disk: Disk) -> Self {
        Self { label: Label { id: sha256(purpose), name: name.into(), image: None }, disk }
    }
}

/// The disks of a game, in a drive or lying by.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Drives {
    /// Each once.
    pub disks: Vec<Floppy>,
    /// The ids of those in drives 1 and 2.
    pub inserted: [Option<String>; 2],
}

impl Drives {
    /// This disk in drive 1, and no other.
    pub fn with(floppy: Floppy) -> Self {
        let mut drives = Self::default();
        drives.insert(1, floppy);
        drives
    }

    /// Notes what drive 1 or 2 now holds.
    pub fn insert(&mut self, drive: u8, floppy: Floppy) {
        let floppy = Some(floppy).filter(|floppy| !floppy.is_none());
        self.inserted[usize::from(drive) - 1] = floppy.as_ref().map(|it| it.label.id.clone());
        floppy.into_iter().for_each(|floppy| self.put(floppy));
    }

    /// The disk with this id.
    pub fn get(&self, id: &str) -> Option<&Floppy> {
        self.disks.iter().find(|floppy| floppy.label.id == id)
    }

    /// The disk in drive 1 or 2.
    pub fn in_drive(&self, drive: u8) -> Option<&Floppy> {
        self.get(self.inserted[usize::from(drive) - 1].as_ref()?)
    }

    /// The drive that a disk is in.
    pub fn drive_of(&self, id: &str) -> Option<u8> {
        (1..=2).find(|&drive| self.in_drive(drive).is_some_and(|floppy| floppy.label.id == id))
    }

    /// The drives that hold a disk, each with it.
    pub fn loaded(&self) -> impl Iterator<Item = (u8, &Floppy)> {
        (1..=2).filter_map(|drive| Some((drive, self.in_drive(drive)?)))
    }

    /// Adds a disk, or replaces an older state of it.
    pub fn put(&mut self, floppy: Floppy) {
        match self.disks.iter_mut().find(|old| old.label.id == floppy.label.id) {
            Some(old) => *old = floppy,
            None => self.disks.push(floppy),
        }
    }
}
