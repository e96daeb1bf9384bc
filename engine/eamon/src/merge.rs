//! Joins two games' changes to a Master, character by character.

use trapdoor_core::Result;
use trapdoor_core::merge::Merge;
use trapdoor_machine::disk::Disk;

use crate::roster;

/// As [`Merge::join`], with the rule for a roster. Of disks that cannot be joined, the one with the later changes is taken.
pub fn merge(how: Merge, before: &Disk, ours: &Disk, theirs: &Disk) -> Disk {
    let later = if how == Merge::Changes { ours } else { theirs };
    let joined = how.join(before, ours, theirs, &[(roster::file(ours), characters)]);
    joined.unwrap_or_else(|| later.clone())
}

fn characters(how: Merge, before: &Disk, ours: &Disk, merged: &mut Disk) -> Result<()> {
    let old = roster::read(before);
    for member in &old {
        if how == Merge::Changes && roster::find(ours, member.name()).is_none() {
            roster::strike(merged, member.name())?;
        }
    }
    for member in roster::read(ours) {
        let is_wanted = match how {
            Merge::Changes => !old.contains(&member),
            Merge::Missing => roster::find(merged, member.name()).is_none(),
        };
        if is_wanted {
            roster::enrol(merged, &member)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::disk::dos33::{self, FileType, Name};

    use super::*;
    use crate::roster::Member;

    fn with_member(mut disk: Disk, name: &str) -> Disk {
        roster::enrol(&mut disk, &Member { record: 1, fields: format!("{name}\r12\r") }).unwrap();
        disk
    }

    #[test]
    fn two_characters_made_in_the_same_record_both_stay() {
        let before = dos33::empty_disk();
        let (ours, theirs) =
            (with_member(before.clone(), "ANN"), with_member(before.clone(), "BO"));
        let members = roster::read(&merge(Merge::Changes, &before, &ours, &theirs));
        let found: Vec<_> = members.iter().map(|member| (member.record, member.name())).collect();
        assert_eq!(found, [(1, "BO"), (2, "ANN")]);
    }

    #[test]
    fn an_older_state_takes_nothing_away() {
        let older = with_member(dos33::empty_disk(), "ANN");
        let mut newer = with_member(dos33::empty_disk(), "BO");
        dos33::write_file(&mut newer, &Name::new("LATER"), FileType::Text, 0, b"X").unwrap();
        let merged = merge(Merge::Missing, &newer, &older, &newer);
        assert!(dos33::find(&merged, &Name::new("LATER")).is_ok());
        assert_eq!(roster::read(&merged).len(), 2);
    }
}
