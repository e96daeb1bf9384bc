//! The patch between two disks. Each change is tried as it is written, so what lines and records cannot say is added in bytes.

use std::collections::BTreeMap;

use trapdoor_core::patch::{Action, Change, Patch, Unit, sum, text_of};
use trapdoor_core::{Result, on_disk};
use trapdoor_eamon::conventions::start_program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::{Attributes, File, Inventory};

use super::hunks;
use super::records::length_of;
use crate::diff::ALLOWANCE;
use crate::file_type::{Reading, aux_type, type_name};
use crate::opened::{Opened, digest};

/// A patch that is being written, and the disk as it leaves it so far.
struct Maker<'a> {
    old: &'a Opened,
    new: &'a Opened,
    disk: Disk,
    changes: Vec<Change>,
    allowance: u64,
}

/// The first file of each name.
fn by_name<'a>(opened: &'a Opened, only: Option<&str>) -> BTreeMap<&'a str, &'a File> {
    let mut files = BTreeMap::new();
    for file in opened.inventory.files().filter(|file| only.is_none_or(|name| name == file.name)) {
        files.entry(&*file.name).or_insert(file);
    }
    files
}

/// What makes the files of `new` out of those of `old`, or `only` one of them. `None` if nothing need be done.
pub fn between(old: &Opened, new: &Opened, only: Option<&str>) -> Result<Option<Patch>> {
    let system = |side: &Opened| side.inventory.volumes[0].file_system.is_dos();
    if system(old) != system(new) {
        return Err(new.error("a patch goes between two disks of one file system"));
    }
    let only = only.map(|name| old.find(name, false).or(new.find(name, false))).transpose()?;
    let [before, after] = [old, new].map(|side| by_name(side, only.map(|(_, file)| &*file.name)));
    let is_kept = |file: &File, others: &BTreeMap<_, &File>| {
        let kind = |file: &File| (type_name(file), aux_type(file));
        others.get(&*file.name).is_some_and(|other| kind(other) == kind(file))
    };
    let disk = old.disk().clone();
    let mut maker = Maker { old, new, disk, changes: Vec::new(), allowance: ALLOWANCE };
    // A folder goes after its files, and comes before them.
    for file in before.values().rev().filter(|file| !is_kept(file, &after)) {
        let sum = (!file.is_folder).then(|| sum(file.data.read(old.disk())));
        maker.push(file, Action::Remove(sum))?;
    }
    for file in after.values() {
        if !is_kept(file, &before) {
            maker.add(file)?;
        } else if digest(before[&*file.name], old.disk()) == digest(file, new.disk()) {
            continue;
        }
        maker.fill(file)?;
    }
    Ok((!maker.changes.is_empty()).then_some(Patch { changes: maker.changes, ..named_for(old) }))
}

/// A patch with no changes yet, that names the Eamon adventure on a disk.
pub(super) fn named_for(opened: &Opened) -> Patch {
    Patch::naming(start_program(opened.disk()), opened.disk())
}

impl Maker<'_> {
    fn push(&mut self, file: &File, action: Action) -> Result<()> {
        let change = Change { file: file.name.clone(), action };
        if !change.action.is_empty() {
            let made = self.disk.all_or_nothing(|disk| change.make(disk));
            made.map_err(|cause| {
                self.old.error(format!("no patch can make this change: {cause}"))
            })?;
            self.changes.push(change);
        }
        Ok(())
    }

    fn add(&mut self, file: &File) -> Result<()> {
        let (file_type, address) = match file.attributes {
            Attributes::Dos { type_byte, address } => (type_byte, address.unwrap_or(0)),
            Attributes::Prodos(info) => (info.file_type, info.aux_type),
            Attributes::Rt11 => return Err(self.new.error("Trapdoor does not patch RT-11 disks")),
        };
        self.push(file, Action::Add { file_type, address })
    }

    /// Gives the file of this name the contents that it has on the new disk.
    fn fill(&mut self, wanted: &File) -> Result<()> {
        if wanted.is_folder {
            return Ok(());
        }
        if let Some(action) = self.readable_change(wanted) {
            // What is refused in this form is said in bytes.
            let _ = self.push(wanted, action);
        }
        let old = self.present(wanted).map(|file| file.data.read(&self.disk)).unwrap_or_default();
        let hunks = hunks::of_bytes(&old, &wanted.data.read(self.new.disk()));
        self.push(wanted, Action::Parts(Unit::Byte, hunks))
    }

    fn present(&self, wanted: &File) -> Option<File> {
        Inventory::of(&self.disk).files().find(|file| file.name == wanted.name).cloned()
    }

    fn readable_change(&mut self, wanted: &File) -> Option<Action> {
        let present = self.present(wanted)?;
        let sides = [(&present, &self.disk), (wanted, self.new.disk())];
        if let [Some(old), Some(new)] = sides.map(|(file, disk)| on_disk::program(file, disk)) {
            return Some(Action::between(&old, &new));
        }
        let is_text = Reading::of(wanted) == Reading::Text;
        let [old, new] = is_text.then(|| sides.map(|(file, disk)| text_of(file, disk)))?;
        Some(match length_of(self.new, wanted).or_else(|| length_of(self.old, &present)) {
            Some(length) => {
                Action::Parts(Unit::Record(length), hunks::of_records(&old, &new, length))
            }
            None => Action::Parts(Unit::Line, hunks::of_lines(&mut self.allowance, &old, &new)),
        })
    }
}
