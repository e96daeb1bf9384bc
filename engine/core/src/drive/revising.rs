//! A driver's changes to the game itself: the patches that it was started with, and edits of its lines.

use std::sync::Arc;

use trapdoor_interp::basic::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::{File, Inventory};
use trapdoor_machine::{Fault, Stop};

use super::driver::{Driver, Edited};
use crate::error::{Error, Result, refuse};
use crate::floppy::Floppy;
use crate::guest::Guest;
use crate::on_disk::program;
use crate::open::apple::is_starting;
use crate::patch::{Action, Change};

impl Guest {
    /// Enters a numbered line into the running program, or for a bare number deletes one. A refusal changes nothing.
    pub fn edit_line(&mut self, text: &str) -> Result<()> {
        let Some(apple) = self.apple_mut() else {
            return refuse("only BASIC can be edited as it runs");
        };
        let (number, tokens) = apple.basic_program().basic().read_line(text).map_err(Error::new)?;
        let edited = apple.revise(number, &tokens);
        edited.or_else(|cause| refuse(format_args!("line {number} stays as it is: {cause}")))
    }
}

impl Driver {
    /// The program that the machine was started with, if that came from no disk.
    pub fn listing(&self) -> Option<Program> {
        let apple = self.guest.apple().filter(|&it| self.steps() == 0 && !is_starting(it))?;
        Some(apple.basic_program()).filter(|program| program.lines().next().is_some())
    }

    /// Applies the patches to the disks at hand and to the program in memory. The first run does so by itself.
    pub fn apply_patches(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.is_patched, true) || self.patches.is_empty() {
            return Ok(());
        }
        self.read_drives();
        let ids: Vec<_> = self.drives.disks.iter().map(|floppy| floppy.label.id.clone()).collect();
        ids.iter().for_each(|id| self.patch_disk(id));
        let loaded: Vec<&Disk> = self.drives.loaded().map(|(_, floppy)| &floppy.disk).collect();
        let loaded = self.listing().is_none().then_some(&loaded[..]);
        self.guest.apple_mut().map_or(Ok(()), |apple| self.patches.apply_in_memory(apple, loaded))
    }

    pub(super) fn patch_disk(&mut self, id: &str) {
        let patches = self.patches.clone();
        self.change_disk(id, |disk| patches.apply(disk));
    }

    /// Lets `change` at a disk, in its drive if it is in one. Both tell whether it was changed.
    fn change_disk(&mut self, id: &str, change: impl FnOnce(&mut Disk) -> bool) -> bool {
        let drive = self.drives.drive_of(id);
        let floppy = self.drives.disks.iter_mut().find(|floppy| floppy.label.id == id);
        let Some(Floppy { disk, .. }) = floppy else { return false };
        let is_changed = change(disk);
        if let Some((drive, apple)) = drive.zip(self.guest.apple_mut()).filter(|_| is_changed) {
            apple.insert_disk(drive, disk.clone());
        }
        is_changed
    }

    /// Makes an edit. One that is refused can only have come from a recording, which cannot go on without it.
    pub(super) fn edit(&mut self, text: &str) {
        let program = |guest: &Guest| guest.apple().map(|apple| Arc::new(apple.basic_program()));
        let before = program(&self.guest);
        if let Err(refusal) = self.guest.edit_line(text) {
            self.block = Some(Stop::Fault(Fault(format!("a recorded edit fails: {refusal}"))));
        } else if let Some((before, after)) = before.zip(program(&self.guest)) {
            let file = self.edit_file(&before, &after);
            match self.edited.last_mut().filter(|last| last.after == before) {
                Some(last) => last.after = after,
                None => self.edited.push(Edited { before, after, file }),
            }
        }
    }

    /// Edits the program's file too, so that a game which saves its memory and loads itself again finds both alike.
    fn edit_file(&mut self, before: &Program, after: &Program) -> Option<(String, String)> {
        self.read_drives();
        let lines = before.parts().lines;
        let file_on = |floppy: &Floppy| {
            let inventory = Inventory::of(&floppy.disk);
            let is_it = |file: &&File| {
                program(file, &floppy.disk).is_some_and(|it| it.parts().lines == lines)
            };
            let same: Vec<_> =
                inventory.files().filter(is_it).map(|file| file.name.clone()).collect();
            // Of two copies, nothing here says which was loaded.
            <[_; 1]>::try_from(same).ok().map(|[name]| (floppy.label.id.clone(), name))
        };
        let loaded = self.drives.loaded().map(|(_, floppy)| floppy);
        let (id, name) = loaded.chain(&self.drives.disks).find_map(file_on)?;
        let change = Change { file: name.clone(), action: Action::between(before, after) };
        let is_made = |disk: &mut Disk| disk.all_or_nothing(|disk| change.make(disk)).is_ok();
        self.change_disk(&id, is_made).then_some((id, name))
    }
}
