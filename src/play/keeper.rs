//! A game's dealings with the data folder. A failure there is reported, and play goes on.

use std::collections::{BTreeMap, HashMap};

use trapdoor_machine::disk::{Disk, Overlay};

use crate::error::{Error, Result};
use crate::guest::Files;
use crate::saves::{Drives, Floppy, Home, Loaded, Locker, Merge};

pub(super) struct Keeper {
    pub home: Home,
    /// `None` if the data folder cannot be written.
    pub locker: Option<Locker>,
    /// Until the game has begun, it has nothing to put in the place of the autosave.
    pub has_begun: bool,
    /// Why the last save failed, if it did.
    pub failure: Option<Error>,
    /// What the player has not been told yet.
    pub notices: Vec<String>,
    /// Each disk as it was when the game's changes were last shared.
    shared: HashMap<String, Disk>,
    pub shared_files: Option<Files>,
}

impl Keeper {
    pub(super) fn new(home: Home) -> Self {
        Self {
            home,
            locker: None,
            has_begun: false,
            failure: None,
            notices: Vec::new(),
            shared: HashMap::new(),
            shared_files: None,
        }
    }

    pub(super) fn tell(&mut self, notice: impl Into<String>) {
        self.notices.push(notice.into());
    }

    /// The value that was read, with any damage reported.
    pub(super) fn value<T>(&mut self, loaded: Loaded<T>) -> Option<T> {
        self.notices.extend(loaded.damage);
        loaded.value
    }

    /// Notes how a save went. The player hears of each change between failing and working.
    pub(super) fn note(&mut self, saved: Result<()>) {
        match (&saved, &self.failure) {
            (Err(error), None) => {
                self.tell(format!("NOT SAVED; the last good save is kept. {error}"))
            }
            (Ok(()), Some(_)) => self.tell("Saving works again."),
            _ => {}
        }
        self.failure = saved.err();
    }

    /// A disk with all that games have written to it.
    pub(super) fn fetch(&mut self, mut floppy: Floppy) -> Result<Floppy> {
        let loaded = self.home.disk(&floppy.label.id)?;
        if let Some(kept) = self.value(loaded) {
            floppy.disk = kept.disk;
        }
        self.shared.insert(floppy.label.id.clone(), floppy.disk.clone());
        Ok(floppy)
    }

    pub(super) fn is_shared(&self, floppy: &Floppy) -> bool {
        self.shared.get(&floppy.label.id) == Some(&floppy.disk)
    }

    /// For each disk with changes that are not shared yet, its state before them.
    pub(super) fn unshared(&self, drives: &Drives) -> BTreeMap<String, Overlay> {
        let changed = drives.disks.iter().filter(|floppy| !self.is_shared(floppy));
        let before = |id: &String| Some((id.clone(), self.shared.get(id)?.overlay().clone()));
        changed.filter_map(|floppy| before(&floppy.label.id)).collect()
    }

    /// Shares the changes to these disks.
    pub(super) fn share(&mut self, drives: &Drives) -> Result<()> {
        for floppy in &drives.disks {
            let before = self.shared.get(&floppy.label.id).filter(|&disk| *disk != floppy.disk);
            if let Some(before) = before {
                self.home.publish(floppy, before, Merge::Changes)?;
                self.shared.insert(floppy.label.id.clone(), floppy.disk.clone());
            }
        }
        Ok(())
    }

    /// Takes up the disks of a save, whose last changes a crash may have left `unshared`.
    pub(super) fn take_up(&mut self, drives: &Drives, unshared: &BTreeMap<String, Overlay>) {
        for Floppy { label, disk } in &drives.disks {
            let mut before = disk.clone();
            // An overlay that does not fit leaves the disk as it is.
            let _ = unshared.get(&label.id).map(|overlay| before.set_overlay(overlay.clone()));
            self.shared.insert(label.id.clone(), before);
        }
    }

    /// Takes up the disks of an older state. Other games lose nothing that was written since.
    pub(super) fn adopt(&mut self, drives: &Drives) {
        self.take_up(drives, &BTreeMap::new());
        let publish = |floppy: &Floppy| self.home.publish(floppy, &floppy.disk, Merge::Missing);
        if let Err(error) = drives.disks.iter().try_for_each(publish) {
            self.note(Err(error));
        }
    }
}
