//! The characters on a Master, and the hand-over to an adventure.

mod book;
mod member;

use trapdoor_core::Result;
use trapdoor_machine::disk::Disk;

use book::{count, extend_to, fits, free_record, member, text, write};
pub(crate) use book::{file, record_abroad, record_at_home, returned, spare_record};
pub use member::Member;

use crate::conventions::{HAND_OVER, VISITOR, first_line};
use crate::stored::{self, within};

/// All who are at home, by record.
pub fn read(disk: &Disk) -> Vec<Member> {
    // A character who is too long for their record runs on into the next.
    let is_tail = |it: &Member| !it.is_whole() && !fits(disk, &text(disk, it.record - 1));
    let members = (1..=count(disk).unwrap_or(0)).filter_map(|record| member(disk, record));
    members.filter(|member| !is_tail(member)).collect()
}

/// Whether nobody on the roster has lost their abilities, as on a Master that was copied in mid-game.
pub fn is_sound(disk: &Disk) -> bool {
    read(disk).iter().all(|member| member.is_whole() && member.field(1) != "0")
}

/// All who are at home, with the one who was last in the Hall first.
pub fn likeliest_first(disk: &Disk) -> Vec<Member> {
    let (mut members, latest) = (read(disk), first_line(disk, VISITOR));
    members.sort_by_key(|member| member.name() != latest);
    members
}

/// The character of this name, if they are at home.
pub fn find(disk: &Disk, name: &str) -> Option<Member> {
    read(disk).into_iter().find(|member| member.name() == name)
}

/// Writes a character over their namesake, or else into their own record or another that is free.
pub fn enrol(disk: &mut Disk, member: &Member) -> Result<u16> {
    let record = match find(disk, member.name()) {
        Some(namesake) => namesake.record,
        None => free_record(disk, member.record)?,
    };
    make_room(disk, &Member { record, ..member.clone() })?;
    write(disk, record, &member.fields).map(|()| record)
}

/// Frees a character's record, as the Hall does when they set out.
pub fn strike(disk: &mut Disk, name: &str) -> Result<()> {
    find(disk, name).map_or(Ok(()), |member| write(disk, member.record, "\r"))
}

/// Readies the record of a character who is about to be written there unseen. Those in the way are moved.
pub(crate) fn make_room(disk: &mut Disk, coming: &Member) -> Result<()> {
    let taken = coming.record..=coming.record + u16::from(!fits(disk, &coming.fields));
    extend_to(disk, *taken.end())?;
    if find(disk, coming.name()).is_some_and(|namesake| namesake.record != coming.record) {
        strike(disk, coming.name())?;
    }
    let is_in_the_way = |it: &Member| taken.contains(&it.record) && it.name() != coming.name();
    for other in read(disk).into_iter().filter(is_in_the_way) {
        let count = count(disk).unwrap_or(0);
        let is_free = |record: &u16| !taken.contains(record) && member(disk, *record).is_none();
        let free = (1..=count).find(is_free).filter(|_| fits(disk, &other.fields));
        let free = free.unwrap_or(count + 1);
        extend_to(disk, free + u16::from(!fits(disk, &other.fields)))?;
        write(disk, free, &other.fields)?;
        write(disk, other.record, "\r")?;
    }
    Ok(())
}

/// Undoes the work of a game that wrote its character over the count. `before` is the disk as it was.
pub(crate) fn mend(disk: &mut Disk, before: &Disk) -> Result<()> {
    let (None, Some(old_count)) = (count(disk), count(before)) else { return Ok(()) };
    if text(disk, 0).is_empty() {
        return Ok(());
    }
    let stray = member(disk, 0);
    write(disk, 0, &format!("{old_count}\r"))?;
    stray.map_or(Ok(()), |stray| enrol(disk, &stray).map(drop))
}

/// The character who has been handed to the adventure in this folder.
pub(crate) fn handed_over(disk: &Disk, folder: &str) -> Option<Member> {
    let text = stored::text(disk, &within(folder, HAND_OVER));
    let (record, fields) = text.split_once('\r')?;
    Member::new(record.trim().parse().ok()?, fields)
}

/// Writes the file from which an adventure takes its character.
pub fn hand_over(disk: &mut Disk, member: &Member) -> Result<()> {
    hand_over_in(disk, "", member)
}

/// The same, in a ProDOS folder.
pub(crate) fn hand_over_in(disk: &mut Disk, folder: &str, member: &Member) -> Result<()> {
    let text = format!("{}\r{}", member.record, member.fields);
    stored::write(disk, &within(folder, HAND_OVER), &text)
}

/// Writes the file from which a Hall learns who has come in.
pub(crate) fn announce(disk: &mut Disk, name: &str, record: u16) -> Result<()> {
    stored::write(disk, VISITOR, &format!("{name}\r{record}\r"))
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::disk::dos33;

    use super::*;

    fn roster_of(names: &[&str]) -> Disk {
        let mut disk = dos33::empty_disk();
        for name in names {
            enrol(&mut disk, &Member::new(0, &format!("{name}\r{}", "F\r".repeat(37))).unwrap())
                .unwrap();
        }
        disk
    }

    fn places(disk: &Disk) -> Vec<String> {
        read(disk).iter().map(|member| format!("{} {}", member.record, member.name())).collect()
    }

    #[test]
    fn a_character_comes_back_to_another_record_when_theirs_is_taken() {
        let mut disk = roster_of(&["ANN", "BO"]);
        let ann = find(&disk, "ANN").unwrap();
        strike(&mut disk, "ANN").unwrap();
        enrol(&mut disk, &Member::new(1, "CY\r").unwrap()).unwrap();
        enrol(&mut disk, &ann).unwrap();
        assert_eq!(places(&disk), ["1 CY", "2 BO", "3 ANN"]);
    }

    #[test]
    fn making_room_moves_a_stranger_but_not_the_owner() {
        let mut disk = roster_of(&["ANN", "BO"]);
        make_room(&mut disk, &Member::new(2, "BO\r").unwrap()).unwrap();
        make_room(&mut disk, &Member::new(1, "CY\r").unwrap()).unwrap();
        assert_eq!(places(&disk), ["2 BO", "3 ANN"]);
    }

    #[test]
    fn a_character_written_over_the_count_gets_a_record() {
        let before = roster_of(&["ANN"]);
        let mut disk = before.clone();
        write(&mut disk, 0, "BO\r7\r").unwrap();
        mend(&mut disk, &before).unwrap();
        assert_eq!(places(&disk), ["1 ANN", "2 BO"]);
    }

    #[test]
    fn the_hand_over_reads_back() {
        let mut disk = roster_of(&["ANN"]);
        let ann = find(&disk, "ANN").unwrap();
        hand_over(&mut disk, &ann).unwrap();
        assert_eq!(handed_over(&disk, ""), Some(ann));
    }

    #[test]
    fn a_character_who_is_too_long_for_a_record_costs_the_next_nothing() {
        let mut disk = roster_of(&["ANN", "BO", "CY"]);
        let long = Member::new(1, &format!("ANN\r{}", "LONG\r".repeat(37))).unwrap();
        enrol(&mut disk, &long).unwrap();
        assert_eq!(places(&disk), ["1 ANN", "3 CY", "4 BO"]);
        assert_eq!(find(&disk, "ANN"), Some(long));
    }
}
