//! A driver's changes to the game itself: the patches that it was started with, and edits of its lines.

use std::sync::Arc;

use trapdoor_interp::basic::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::{Fault, Stop};

use super::driver::{Driver, Edited};
use crate::error::{Error, Result, refuse};
use crate::guest::Guest;
use crate::open::apple::is_starting;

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
        let drive = self.drives.drive_of(id);
        if let Some(floppy) = self.drives.disks.iter_mut().find(|floppy| floppy.label.id == id)
            && self.patches.apply(&mut floppy.disk)
            && let Some((drive, apple)) = drive.zip(self.guest.apple_mut())
        {
            apple.insert_disk(drive, floppy.disk.clone());
        }
    }

    /// Makes an edit. One that is refused can only have come from a recording, which cannot go on without it.
    pub(super) fn edit(&mut self, text: &str) {
        let program = |guest: &Guest| guest.apple().map(|apple| Arc::new(apple.basic_program()));
        let before = program(&self.guest);
        if let Err(refusal) = self.guest.edit_line(text) {
            self.block = Some(Stop::Fault(Fault(format!("a recorded edit fails: {refusal}"))));
        } else if let Some((before, after)) = before.zip(program(&self.guest)) {
            match self.edited.last_mut().filter(|last| last.after == before) {
                Some(last) => last.after = after,
                None => self.edited.push(Edited { before, after }),
            }
        }
    }
}
