//! Gives a guest the keys and disks of a key file, one wait at a time.

use std::path::Path;

use trapdoor_machine::Machine;

use super::keys::{Keys, Swap};
use crate::error::{AboutFile, Error, Result};
use crate::guest::Guest;
use crate::open::read_file;

/// A place in a key file.
#[derive(Clone, Default)]
pub(crate) struct Typist {
    script: Keys,
    keys_typed: usize,
    swaps_made: usize,
    input_ended: bool,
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
        if let Some(Swap { drive, image, .. }) = self.swap_due() {
            return Err(Error::file(image, format_args!("this machine has no drive {drive}")));
        }
        guest.press(key);
        self.keys_typed += 1;
        Ok(true)
    }

    fn swap_due(&self) -> Option<&Swap> {
        self.script.swaps.get(self.swaps_made).filter(|swap| swap.after_keys == self.keys_typed)
    }
}
