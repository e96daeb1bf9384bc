//! Joins two games' changes to one disk, file by file.

mod dos;
mod volume;

use trapdoor_machine::disk::{Disk, dos33, prodos};

use crate::error::Result;

/// What to take from a game's own disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    /// All that the game changed. Where both changed a file, the game's is taken.
    Changes,
    /// Only what the shared disk lacks: the game has gone back to an older state.
    Missing,
}

/// A file that is joined by a rule of its own, and that rule: from the disks before and ours, into the merged one.
pub type FileRule = (&'static str, fn(Merge, &Disk, &Disk, &mut Disk) -> Result<()>);

impl Merge {
    /// `theirs`, with what was done to `before` to make it `ours`. `None` if they cannot be joined by file.
    pub fn join(
        self,
        before: &Disk,
        ours: &Disk,
        theirs: &Disk,
        rules: &[FileRule],
    ) -> Option<Disk> {
        if self == Self::Changes && theirs == before {
            return Some(ours.clone());
        }
        let (all, mut merged) = ([before, ours, theirs], theirs.clone());
        let ruled = rules.iter().map(|(name, _)| *name).collect::<Vec<_>>();
        let left = if all.into_iter().all(dos33::is_present) {
            dos::join(self, before, ours, &mut merged, &ruled).ok()?
        } else if all.into_iter().all(prodos::is_present) {
            volume::join(self, before, ours, &mut merged, &ruled).ok()?
        } else {
            return None;
        };
        let mut due = rules.iter().filter(|(name, _)| left.contains(name));
        due.try_for_each(|(_, rule)| rule(self, before, ours, &mut merged)).ok()?;
        Some(merged)
    }
}
