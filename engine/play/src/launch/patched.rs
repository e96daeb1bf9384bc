//! A game that is started with patches.

use trapdoor_core::Result;
use trapdoor_core::drive::Start;

use super::subject::{Opening, Subject};

impl Subject {
    /// Refuses a patch that fits none of the disks that the game could use.
    pub(crate) fn check_patches(&self) -> Result<()> {
        let first = match &self.opening {
            _ if self.options.patches.is_empty() => return Ok(()),
            Opening::Choice(_) | Opening::Shelf { .. } => return Ok(()),
            Opening::Program { opened, .. } => {
                return Start::of(*opened.clone(), ()).check_patches(std::iter::empty());
            }
            Opening::Disk { floppy, .. } | Opening::Hall { master: floppy, .. } => floppy,
            Opening::Adventure { adventure, .. } => &adventure.floppy,
        };
        let floppies = std::iter::once(first.clone()).chain(self.nearby.companions(first));
        self.options.patches.check(None, floppies.map(|floppy| floppy.disk))
    }
}
