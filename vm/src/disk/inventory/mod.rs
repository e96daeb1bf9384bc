//! All that is on a disk, in the same terms for every file system: its files, where their bytes lie, and the damage.
//!
//! A scan trusts nothing and stops at nothing. Each file system walks its own structures and tells a [`Ledger`] what
//! uses each sector, which is how cross-linked and lost sectors show.

mod damage;
mod ledger;
pub mod name;
mod rt11;
mod stream;
#[cfg(test)]
mod tests;

use std::fmt;

pub use damage::{Damage, DamageKind};
pub(super) use ledger::{Ledger, Owner};
pub use stream::{Stream, Unit};

use super::{Disk, dos33, prodos};

/// The file systems that Trapdoor reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileSystem {
    /// DOS 3.3.
    Dos33,
    /// The same with 13 sectors a track.
    Dos32,
    /// ProDOS.
    Prodos,
    /// DEC's RT-11.
    Rt11,
}

impl FileSystem {
    /// Whether it is either version of DOS.
    pub fn is_dos(self) -> bool {
        matches!(self, Self::Dos33 | Self::Dos32)
    }
}

impl fmt::Display for FileSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dos33 => "DOS 3.3",
            Self::Dos32 => "DOS 3.2",
            Self::Prodos => "ProDOS",
            Self::Rt11 => "RT-11",
        })
    }
}

/// What a file is, as its own file system says it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attributes {
    /// A DOS file.
    Dos {
        /// The type byte without the lock.
        type_byte: u8,
        /// Where a binary file loads.
        address: Option<u16>,
    },
    /// A ProDOS file or folder.
    Prodos(prodos::Info),
    /// An RT-11 file, whose name says what it is.
    Rt11,
}

/// A file or folder, live or deleted.
#[derive(Clone, Debug)]
pub struct File {
    /// The name as [`name::escape`] writes it. In ProDOS it follows those of its folders, each with a slash.
    pub name: String,
    /// The type, and what goes with it.
    pub attributes: Attributes,
    /// Whether the file may not be changed.
    pub locked: bool,
    /// Whether it holds other files.
    pub is_folder: bool,
    /// Whether only its remains are on the disk.
    pub deleted: bool,
    /// Whether some of its bytes are missing or may be another file's.
    pub damaged: bool,
    /// The sectors or blocks that its entry says it has.
    pub units: u16,
    /// The contents.
    pub data: Stream,
    /// The second fork of a GS/OS file.
    pub resource: Option<Stream>,
}

impl File {
    /// An empty, sound, live file, for a scan to fill in.
    pub(super) fn new(name: String, attributes: Attributes, units: u16) -> Self {
        Self {
            name,
            attributes,
            locked: false,
            is_folder: false,
            deleted: false,
            damaged: false,
            units,
            data: Stream::default(),
            resource: None,
        }
    }
}

/// One file system on a disk.
#[derive(Clone, Debug)]
pub struct Volume {
    /// Which file system.
    pub file_system: FileSystem,
    /// Its name, or DOS's volume number.
    pub name: String,
    /// How many bytes are free.
    pub free: u32,
    /// The files in the order of the catalog, each folder before its files, and deleted files last.
    pub files: Vec<File>,
}

/// The result of scanning a disk.
#[derive(Clone, Debug)]
pub struct Inventory {
    /// None on a blank disk, and two on a hybrid.
    pub volumes: Vec<Volume>,
    /// All that is wrong.
    pub damage: Vec<Damage>,
    /// What is odd but harms nothing.
    pub notes: Vec<Damage>,
}

impl Inventory {
    /// Scans a disk, in time and memory that its size bounds.
    pub fn of(disk: &Disk) -> Self {
        let (mut volumes, ledger) = scan(disk);
        let damage = ledger.close(volumes.iter_mut().flat_map(|volume| &mut volume.files));
        let (notes, damage) =
            damage.into_iter().partition(|damage| damage.kind == DamageKind::SetAside);
        Self { volumes, damage, notes }
    }

    /// The files that are not deleted, of every volume.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.volumes.iter().flat_map(|volume| &volume.files).filter(|file| !file.deleted)
    }
}

fn scan(disk: &Disk) -> (Vec<Volume>, Ledger<'_>) {
    let mut ledger = Ledger::new(disk);
    let scans = [dos33::scan, prodos::scan, rt11::scan];
    (scans.iter().filter_map(|scan| scan(disk, &mut ledger)).collect(), ledger)
}

/// Whether every unreadable sector is marked as free, and is in no file.
pub(super) fn lacks_only_free_space(disk: &Disk) -> bool {
    let (_, ledger) = scan(disk);
    !ledger.is_spent()
        && (0..disk.sector_count()).all(|index| disk.read(index).is_ok() || ledger.is_unused(index))
}
