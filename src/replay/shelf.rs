//! The disks of a replay. One that leaves a drive keeps what was written to it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use trapdoor_machine::disk::Disk;

use super::keys::Swap;
use crate::error::{AboutFile, Error, Result};
use crate::guest::Guest;
use crate::open::apple::read_disk;

/// Disks by the true path of their image.
#[derive(Clone, Default)]
pub(super) struct Shelf {
    in_drives: [Option<PathBuf>; 2],
    disks: HashMap<PathBuf, Disk>,
}

impl Shelf {
    /// Notes which image drive 1 starts with.
    pub(super) fn start_with(&mut self, image: &Path) {
        self.in_drives[0] = image.canonicalize().ok();
    }

    pub(super) fn swap(
        &mut self,
        Swap { drive, image, .. }: &Swap,
        guest: &mut Guest,
    ) -> Result<()> {
        let Guest::Apple(machine) = guest else {
            return Err(Error::file(image, format_args!("this machine has no drive {drive}")));
        };
        for (number, path) in (1..).zip(&self.in_drives) {
            self.disks.extend(path.clone().zip(machine.disk(number).cloned()));
        }
        let path = image.canonicalize().about(image)?;
        let disk = self.disks.remove(&path).map_or_else(|| read_disk(image), Ok)?;
        machine.insert_disk(*drive, disk);
        self.in_drives[usize::from(*drive == 2)] = Some(path);
        Ok(())
    }
}
