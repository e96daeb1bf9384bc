//! Keeps track of which of a game's writes to its disks other games can see.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use trapdoor_core::merge::Merge;
use trapdoor_core::patch::Patches;
use trapdoor_core::{Drives, Floppy, Result, sha256};
use trapdoor_eamon::{DiskSupply, stand_in};
use trapdoor_machine::disk::{Disk, Overlay};

use crate::saves::{DataFolder, unwritten};

pub(super) struct SharedDisks {
    data: DataFolder,
    patches: Patches,
    /// Each disk as it was when the game's changes were last shared.
    shared: RefCell<HashMap<String, Disk>>,
}

impl DiskSupply for SharedDisks {
    fn latest(&self, mut floppy: Floppy) -> Result<Floppy> {
        self.data.note_image(&floppy);
        let mut kept = self.data.disk(&self.as_kept(&floppy).label.id)?;
        // A patched Master begins with the player's characters. A saved adventure would not suit a patched program.
        if kept.is_none() && !self.patches.is_empty() && super::is_master(&floppy) {
            kept = self.data.disk(&floppy.label.id)?;
        }
        if let Some(kept) = kept {
            let is_mended = floppy.label.image.is_none() && !kept.disk.has_same_base(&floppy.disk);
            floppy.disk =
                if is_mended { carried_over(&kept.disk, &floppy.disk) } else { kept.disk };
        }
        self.note_shared(&floppy.label.id, &floppy.disk);
        Ok(floppy)
    }

    fn is_shared(&self, floppy: &Floppy) -> bool {
        self.shared.borrow().get(&floppy.label.id) == Some(&floppy.disk)
    }

    fn usual_master(&self) -> Result<Option<Floppy>> {
        Ok(self.data.master().filter(super::is_master))
    }
}

fn worth_sharing(drives: &Drives) -> impl Iterator<Item = &Floppy> {
    drives.disks.iter().filter(|floppy| !stand_in::is_porch(floppy))
}

/// A later release's edition of a bundled disk, with the files that were written to the earlier one.
fn carried_over(earlier: &Disk, edition: &Disk) -> Disk {
    Merge::Changes
        .join(&unwritten(earlier), earlier, edition, &[])
        .unwrap_or_else(|| earlier.clone())
}

impl SharedDisks {
    pub(super) fn new(data: DataFolder, patches: Patches) -> Self {
        Self { data, patches, shared: RefCell::default() }
    }

    /// A patched game keeps its disks under other ids, so that the original never gets the patch.
    /// It shares only a Master that no patch is for.
    fn as_kept<'a>(&self, floppy: &'a Floppy) -> Cow<'a, Floppy> {
        let Some(patches) = self.patches.text() else { return Cow::Borrowed(floppy) };
        let is_patched = self.patches.apply(&mut unwritten(&floppy.disk));
        let mut kept = floppy.clone();
        if is_patched || !super::is_master(floppy) {
            kept.label.id = sha256(kept.label.id + &patches);
            kept.label.name += " (patched)";
        }
        Cow::Owned(kept)
    }

    fn note_shared(&self, id: &str, disk: &Disk) {
        self.shared.borrow_mut().insert(id.to_owned(), disk.clone());
    }

    /// The disks with changes that are not shared yet, each with its state before them.
    fn changed<'a>(&self, drives: &'a Drives) -> Vec<(&'a Floppy, Disk)> {
        let shared = self.shared.borrow();
        let before = |floppy: &'a Floppy| {
            Some((
                floppy,
                shared.get(&floppy.label.id).filter(|&disk| *disk != floppy.disk)?.clone(),
            ))
        };
        worth_sharing(drives).filter_map(before).collect()
    }

    /// The same, as a save has it.
    pub(super) fn unshared(&self, drives: &Drives) -> BTreeMap<String, Overlay> {
        let changed = self.changed(drives).into_iter();
        changed
            .map(|(floppy, before)| (floppy.label.id.clone(), before.overlay().clone()))
            .collect()
    }

    /// Shares the changes to these disks.
    pub(super) fn share(&self, drives: &Drives) -> Result<()> {
        for (floppy, before) in self.changed(drives) {
            self.data.publish(&self.as_kept(floppy), &before, Merge::Changes)?;
            self.note_shared(&floppy.label.id, &floppy.disk);
        }
        Ok(())
    }

    /// Takes up the disks of a save, whose last changes a crash may have left `unshared`.
    pub(super) fn take_up(&self, drives: &Drives, unshared: &BTreeMap<String, Overlay>) {
        for Floppy { label, disk } in &drives.disks {
            let mut before = disk.clone();
            // An overlay that does not fit leaves the disk as it is.
            let _ = unshared.get(&label.id).map(|overlay| before.set_overlay(overlay.clone()));
            self.note_shared(&label.id, &before);
        }
    }

    /// Takes up the disks of an older state. Other games lose nothing that was written since.
    pub(super) fn adopt(&self, drives: &Drives) -> Result<()> {
        self.take_up(drives, &BTreeMap::new());
        worth_sharing(drives).try_for_each(|floppy| {
            self.data.publish(&self.as_kept(floppy), &floppy.disk, Merge::Missing)
        })
    }
}
