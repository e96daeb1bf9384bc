//! What live play needs of the machines beyond [`trapdoor_machine::Machine`].

use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::Disk;

use crate::guest::{Files, Guest};

/// Holds the place of the interpreter until it is in the tree.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Applesoft;

impl Applesoft {
    pub fn boot(_: Disk) -> Self {
        Self
    }
    pub fn at_prompt(_: Disk) -> Self {
        Self
    }
    pub fn run_program(_: &Program, _: Disk) -> Self {
        Self
    }
    pub fn insert_disk(&mut self, _: u8, _: Disk) {}
    pub fn disk(&self, _: u8) -> Option<&Disk> {
        None
    }
    pub fn reboot(&mut self) {}
    pub fn set_seed(&mut self, _: u16) {}
    pub fn idle_microseconds(&self) -> u64 {
        0
    }
}

impl From<Applesoft> for Guest {
    fn from(_: Applesoft) -> Self {
        unimplemented!("the Apple II")
    }
}

impl Guest {
    pub(crate) fn apple(&self) -> Option<&Applesoft> {
        None
    }
    pub(crate) fn apple_mut(&mut self) -> Option<&mut Applesoft> {
        None
    }
    pub(crate) fn keyboard(&self) -> (u64, bool) {
        (0, false)
    }
    pub(crate) fn files(&self) -> Option<Files> {
        None
    }
    pub(crate) fn set_files(&mut self, _: &Files) {}
}
