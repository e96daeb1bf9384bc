//! What live play needs of the machines beyond [`trapdoor_machine::Machine`].

use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::Disk;

use crate::error::{Error, Result};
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
        Self::from(trapdoor_machine::pdp11::Runtime::<trapdoor_machine::pdp11::Binary>::new(
            Default::default(),
            crate::open::Options::default().teletype(),
        ))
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

    /// All that a PDP-11 program has written to files.
    pub(crate) fn files(&self) -> Option<Files> {
        match self {
            Self::Pdp11(runtime) => Some(runtime.written()),
        }
    }

    /// Gives a PDP-11 program what it wrote in earlier runs.
    pub(crate) fn set_files(&mut self, files: &Files) -> Result<()> {
        let restored = match self {
            Self::Pdp11(runtime) => runtime.restore_written(files),
        };
        restored.map_err(|cause| {
            Error::new(format_args!(
                "the program's saved files do not fit: {cause}; see `trapdoor saves`"
            ))
        })
    }
}
