//! The disks of a recording, and `--disk`, which plays it on another edition of one of them.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use trapdoor_machine::disk::inventory::Inventory;
use trapdoor_machine::disk::{Disk, Overlay};

use super::search::Search;
use crate::error::{AboutFile, Error, Result};
use crate::floppy::{Floppy, disk_id};
use crate::merge::Merge;
use crate::on_disk;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RecordedDisk {
    Image {
        path: PathBuf,
        sha256: String,
        #[serde(with = "super::packed")]
        changes: Overlay,
    },
    /// A disk that Trapdoor made.
    Whole(#[serde(with = "super::packed")] Disk),
}

impl RecordedDisk {
    pub(super) fn of(Floppy { label, disk }: &Floppy) -> Self {
        match &label.image {
            Some(path) => Self::Image {
                path: path.clone(),
                sha256: label.id.clone(),
                changes: disk.overlay().clone(),
            },
            None => Self::Whole(disk.clone()),
        }
    }

    /// Which of the recording's disks it is. All that Trapdoor made count as one.
    fn id(&self) -> &str {
        if let Self::Image { sha256, .. } = self { sha256 } else { "" }
    }
}

/// Turns recorded disks back into real ones.
pub(super) struct DiskFinder<'a> {
    search: &'a Search<'a>,
    /// The images that have been read, by id.
    found: HashMap<String, Floppy>,
    /// The disk that `--disk` names, and the id of the one whose place it takes.
    substitute: Option<(Floppy, String)>,
}

impl<'a> DiskFinder<'a> {
    pub(super) fn new(search: &'a Search<'a>) -> Self {
        Self { search, found: HashMap::new(), substitute: None }
    }

    /// Lets `floppy` stand for the one of `disks` that has the most of its files, or for the one that is missing.
    pub(super) fn substitute(&mut self, floppy: Floppy, disks: &[&RecordedDisk]) -> Result<()> {
        let names = |disk: &Disk| -> BTreeSet<_> {
            Inventory::of(disk).files().map(|file| file.name.clone()).collect()
        };
        let (wanted, mut seen) = (names(&floppy.disk), BTreeSet::new());
        let likeness = |disk: &&&RecordedDisk| match self.original(disk) {
            Ok(original) => names(&original.disk).intersection(&wanted).count(),
            Err(_) => usize::MAX,
        };
        let distinct: Vec<_> = disks.iter().filter(|disk| seen.insert(disk.id())).collect();
        let replaced = distinct.into_iter().rev().max_by_key(likeness);
        let replaced = replaced
            .ok_or_else(|| Error::new("--disk has no place: the recording uses no disk"))?;
        self.substitute = Some((floppy, replaced.id().to_owned()));
        Ok(())
    }

    pub(super) fn floppy(&mut self, recorded: &RecordedDisk) -> Result<Floppy> {
        let substitute =
            self.substitute.clone().filter(|(_, id)| id == recorded.id()).map(|it| it.0);
        let (original, RecordedDisk::Image { path, changes, .. }) =
            (self.original(recorded), recorded)
        else {
            return substitute.map_or_else(|| self.original(recorded), Ok);
        };
        let changed = |floppy: &Floppy| {
            let mut disk = floppy.disk.clone();
            disk.set_overlay(changes.clone()).about(path).map(|()| disk)
        };
        let Some(substitute) = substitute else {
            let original = original?;
            return Ok(Floppy { disk: changed(&original)?, ..original });
        };
        let disk = match original {
            _ if changes.is_empty() => Some(substitute.disk.clone()),
            Ok(original) => {
                Merge::Changes.join(&original.disk, &changed(&original)?, &substitute.disk, &[])
            }
            Err(_) => None,
        };
        let in_place =
            || changed(&substitute).ok().filter(|disk| is_unharmed(&substitute.disk, disk));
        let disk = disk.or_else(in_place).ok_or_else(|| {
            let name = &substitute.label.name;
            Error::file(path, format!("what the game had written to it cannot be carried over to {name}; for DOS 3.3, put this image beside the recording"))
        })?;
        Ok(Floppy { disk, ..substitute })
    }

    /// The disk before the game wrote to it.
    fn original(&mut self, recorded: &RecordedDisk) -> Result<Floppy> {
        let (path, sha256) = match recorded {
            RecordedDisk::Whole(disk) => return Ok(Floppy::made(&disk_id(disk), "", disk.clone())),
            RecordedDisk::Image { path, sha256, .. } => (path, sha256),
        };
        if !self.found.contains_key(sha256) {
            let read = |path: &_| {
                Floppy::read(self.search.files, path).ok().filter(|it| it.label.id == *sha256)
            };
            self.found.insert(sha256.clone(), self.search.find(path, sha256, read)?);
        }
        Ok(self.found[sha256].clone())
    }
}

/// Whether sectors that were meant for another edition have left a disk sound, and its programs as they were.
fn is_unharmed(before: &Disk, after: &Disk) -> bool {
    let survey = |disk: &Disk| {
        let inventory = Inventory::of(disk);
        let programs = inventory.files().filter_map(|file| on_disk::program(file, disk));
        (inventory.damage.len(), programs.collect::<Vec<_>>())
    };
    let ((old_damage, old), (new_damage, new)) = (survey(before), survey(after));
    new_damage <= old_damage && old.iter().all(|program| new.contains(program))
}
