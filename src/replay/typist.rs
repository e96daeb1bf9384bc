//! Gives a guest the keys and disks of a key file, one wait at a time.

use std::path::Path;

use trapdoor_machine::Machine;

use super::keys::Keys;
use super::shelf::Shelf;
use crate::error::{AboutFile, Result};
use crate::guest::Guest;
use crate::open::read_file;

/// A place in a key file.
#[derive(Clone, Default)]
pub(crate) struct Typist {
    script: Keys,
    keys_typed: usize,
    swaps_made: usize,
    input_ended: bool,
    shelf: Shelf,
}

impl Typist {
    pub(crate) fn new(script: Keys) -> Self {
        Self { script, ..Self::default() }
    }

    /// Reads a key file.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        Keys::parse(&read_file(path)?, folder).about(path).map(Self::new)
    }

    pub(crate) fn has_keys(&self) -> bool {
        self.keys_typed < self.script.keys.len()
    }

    /// Answers a guest that wants a key. False when there is nothing left to give, which ends a run.
    pub(crate) fn answer(&mut self, guest: &mut Guest) -> Result<bool> {
        let Some(&key) = self.script.keys.get(self.keys_typed) else {
            return Ok(!std::mem::replace(&mut self.input_ended, true) && guest.end_input());
        };
        let due = self.script.swaps[self.swaps_made..].iter();
        for swap in due.take_while(|swap| swap.after_keys == self.keys_typed) {
            self.shelf.swap(swap, guest)?;
            self.swaps_made += 1;
        }
        guest.press(key);
        self.keys_typed += 1;
        Ok(true)
    }

    /// Notes which image drive 1 starts with, since a swap may bring it back.
    pub(super) fn start_with(&mut self, image: &Path) {
        self.shelf.start_with(image);
    }
}
