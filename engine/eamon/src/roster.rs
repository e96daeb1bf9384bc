//! The characters on a Master, and the hand-over to an adventure.
//!
//! `CHARACTERS` has records of 150 bytes. Record 0 is the count; each other has a character's fields, a line each,
//! or begins with an empty line while it is free. `FRESH MEAT` is the record's number and then the same fields.

use serde::{Deserialize, Serialize};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::{self, Error, FileType, Name};

use crate::conventions::{HAND_OVER, ROSTER, VISITOR, first_line, high_ascii, text_file};

const RECORD_LENGTH: usize = 150;
/// The name, 3 attributes, 4 spells, 5 weapon skills, armour skill, sex, gold, bank, armour and 4 weapons of 5.
const FIELDS: usize = 38;
/// More than fit on a disk.
const MOST_RECORDS: u16 = 1000;

/// A character and the record that is theirs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Its number, from 1.
    pub record: u16,
    /// Each ended by a carriage return.
    pub fields: String,
}

impl Member {
    fn new(record: u16, text: &str) -> Option<Self> {
        let fields = text.split_inclusive('\r').take(FIELDS).collect();
        Some(Self { record, fields }).filter(|member| !member.name().is_empty())
    }

    /// The first field.
    pub fn name(&self) -> &str {
        self.fields.split('\r').next().unwrap_or_default()
    }

    /// The name, with hardiness, agility and charisma.
    pub fn summary(&self) -> String {
        let attributes: Vec<_> = self.fields.split('\r').skip(1).take(3).collect();
        format!("{} ({})", self.name(), attributes.join("/"))
    }
}

/// All who are at home, by record.
pub fn read(disk: &Disk) -> Vec<Member> {
    (1..=count(disk).unwrap_or(0)).filter_map(|record| member(disk, record)).collect()
}

/// The same, with the one who was last in the Hall first.
pub fn likeliest_first(disk: &Disk) -> Vec<Member> {
    let (mut members, latest) = (read(disk), first_line(disk, VISITOR));
    members.sort_by_key(|member| Some(member.name()) != latest.as_deref());
    members
}

/// The character of this name, if they are at home.
pub fn find(disk: &Disk, name: &str) -> Option<Member> {
    read(disk).into_iter().find(|member| member.name() == name)
}

/// Writes a character over their namesake, or else into their own record or another that is free.
pub fn enrol(disk: &mut Disk, member: &Member) -> Result<u16, Error> {
    let record = match find(disk, member.name()) {
        Some(namesake) => namesake.record,
        None => free_record(disk, member.record)?,
    };
    write(disk, record, &member.fields).map(|()| record)
}

/// Frees a character's record, as the Hall does when they set out.
pub fn strike(disk: &mut Disk, name: &str) -> Result<(), Error> {
    find(disk, name).map_or(Ok(()), |member| write(disk, member.record, "\r"))
}

/// Readies a record for `name`, who is about to be written there unseen. Another character is moved out.
pub(crate) fn make_room(disk: &mut Disk, record: u16, name: &str) -> Result<(), Error> {
    extend_to(disk, record)?;
    if find(disk, name).is_some_and(|namesake| namesake.record != record) {
        strike(disk, name)?;
    }
    if let Some(other) = member(disk, record).filter(|other| other.name() != name) {
        let free = free_record(disk, record)?;
        write(disk, free, &other.fields)?;
        write(disk, record, "\r")?;
    }
    Ok(())
}

/// Undoes the work of a game that wrote its character over the count. `before` is the disk as it was.
pub(crate) fn mend(disk: &mut Disk, before: &Disk) -> Result<(), Error> {
    let (None, Some(old_count)) = (count(disk), count(before)) else { return Ok(()) };
    if text(disk, 0).is_empty() {
        return Ok(());
    }
    let stray = member(disk, 0);
    write(disk, 0, &format!("{old_count}\r"))?;
    stray.map_or(Ok(()), |stray| enrol(disk, &stray).map(drop))
}

/// The character who has been handed to the adventure on this disk.
pub(crate) fn handed_over(disk: &Disk) -> Option<Member> {
    let text = text_file(disk, HAND_OVER)?;
    let (record, fields) = text.split_once('\r')?;
    Member::new(record.trim().parse().ok()?, fields)
}

/// Writes the file from which an adventure takes its character.
pub fn hand_over(disk: &mut Disk, member: &Member) -> Result<(), Error> {
    let name = Name::new(HAND_OVER);
    if dos33::find(disk, &name).is_ok() {
        dos33::set_locked(disk, &name, false)?;
    }
    let text = format!("{}\r{}", member.record, member.fields);
    dos33::write_file(disk, &name, FileType::Text, 0, &high_ascii(&text))
}

pub(crate) fn member(disk: &Disk, record: u16) -> Option<Member> {
    Member::new(record, &text(disk, record))
}

fn count(disk: &Disk) -> Option<u16> {
    let count = text(disk, 0).split('\r').next()?.trim().parse().ok();
    count.filter(|&count| count <= MOST_RECORDS)
}

/// `wanted` if it is free, else the first that is, else a new one.
fn free_record(disk: &mut Disk, wanted: u16) -> Result<u16, Error> {
    let count = count(disk).unwrap_or(0);
    let mut records = (1..=count).filter(|&record| record == wanted).chain(1..=count);
    let record = records.find(|&record| member(disk, record).is_none()).unwrap_or(count + 1);
    extend_to(disk, record).map(|()| record)
}

fn extend_to(disk: &mut Disk, record: u16) -> Result<(), Error> {
    for new in count(disk).unwrap_or(0) + 1..=record.min(MOST_RECORDS) {
        write(disk, new, "\r")?;
        write(disk, 0, &format!("{new}\r"))?;
    }
    Ok(())
}

fn offset(record: u16) -> u32 {
    u32::from(record) * RECORD_LENGTH as u32
}

/// From the start of a record to the first gap. Long weapon names run on into the next record.
fn text(disk: &Disk, record: u16) -> String {
    let Ok(mut file) = dos33::open(disk, &Name::new(ROSTER)) else { return String::new() };
    file.seek(offset(record));
    let bytes = (0..2 * RECORD_LENGTH).map_while(|_| file.read_byte(disk).ok());
    bytes.take_while(|&byte| byte != 0).map(|byte| char::from(byte & 0x7F)).collect()
}

fn write(disk: &mut Disk, record: u16, text: &str) -> Result<(), Error> {
    let mut file = dos33::open_or_create(disk, &Name::new(ROSTER), FileType::Text)?;
    file.seek(offset(record));
    file.write(disk, &high_ascii(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster_of(names: &[&str]) -> Disk {
        let mut disk = dos33::empty_disk();
        for name in names {
            enrol(&mut disk, &Member::new(0, &format!("{name}\r{}", "7\r".repeat(37))).unwrap())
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
        make_room(&mut disk, 2, "BO").unwrap();
        make_room(&mut disk, 1, "CY").unwrap();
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
        assert_eq!(handed_over(&disk), Some(ann));
    }
}
