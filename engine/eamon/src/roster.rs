//! The characters on a Master, and the hand-over to an adventure.
//!
//! `CHARACTERS` has records of 150 bytes. Record 0 is the count; each other has a character's fields, a line each,
//! or begins with an empty line while it is free. `FRESH MEAT` is the record's number and then the same fields.
//!
//! The Hall of a hard disk keeps its roster in `CHAR.EXT`, in records of 256 bytes. Its adventures still write to
//! `CHARACTERS`, 500 records further on, and it reads a character from there when they return.

use serde::{Deserialize, Serialize};
use trapdoor_core::Result;
use trapdoor_machine::disk::Disk;

use crate::conventions::{HAND_OVER, LONG_ROSTER, ROSTER, VISITOR, first_line};
use crate::stored::{self, has_file, within};

/// The name, 3 attributes, 4 spells, 5 weapon skills, armour skill, sex, gold, bank, armour and 4 weapons of 5.
const FIELDS: usize = 38;
/// More than fit on a disk.
const MOST_RECORDS: u16 = 1000;

/// A file of characters.
#[derive(Clone, Copy, PartialEq)]
struct Book {
    file: &'static str,
    record_length: usize,
}

/// What every adventure writes to.
const USUAL: Book = Book { file: ROSTER, record_length: 150 };
const LONG: Book = Book { file: LONG_ROSTER, record_length: 256 };
const LONG_OFFSET: u16 = 500;

impl Book {
    fn of(disk: &Disk) -> Self {
        if has_file(disk, LONG_ROSTER) { LONG } else { USUAL }
    }

    fn offset(self, record: u16) -> u32 {
        u32::from(record) * self.record_length as u32
    }

    /// From the start of a record to the first gap. Long weapon names run on into the next record.
    fn text(self, disk: &Disk, record: u16) -> String {
        stored::text_at(disk, self.file, self.offset(record), 2 * self.record_length)
    }
}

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
        self.field(0)
    }

    /// A field by its place, from the name at 0.
    pub fn field(&self, place: usize) -> &str {
        self.fields.split('\r').nth(place).unwrap_or_default()
    }

    /// The name, with hardiness, agility and charisma.
    pub fn summary(&self) -> String {
        let attributes: Vec<_> = self.fields.split('\r').skip(1).take(3).collect();
        format!("{} ({})", self.name(), attributes.join("/"))
    }
}

/// All who are at home, by record.
pub fn read(disk: &Disk) -> Vec<Member> {
    let (book, mut members) = (Book::of(disk), Vec::<Member>::new());
    for record in 1..=count(disk).unwrap_or(0) {
        let runs_on = |last: &Member| last.record + 1 == record && !fits(book, last);
        // A game that wrote a long record over the start of the next has left no name there.
        let is_tail = |next: &Member| members.last().is_some_and(runs_on) && !is_whole(next);
        let next = Member::new(record, &book.text(disk, record)).filter(|next| !is_tail(next));
        members.extend(next);
    }
    members
}

/// Whether nobody on the roster has lost their abilities, as on a Master that was copied in mid-game.
pub fn is_sound(disk: &Disk) -> bool {
    read(disk).iter().all(|member| is_whole(member) && member.field(1) != "0")
}

fn fits(book: Book, member: &Member) -> bool {
    member.fields.len() <= book.record_length
}

fn is_whole(member: &Member) -> bool {
    (1..=3).all(|place| member.field(place).parse::<f64>().is_ok())
        && member.field(14).starts_with(char::is_alphabetic)
}

/// The file that has a disk's roster.
pub(crate) fn file(disk: &Disk) -> &'static str {
    Book::of(disk).file
}

/// The record that an adventure on this disk is told, for a character who has this one on its roster.
pub(crate) fn record_abroad(disk: &Disk, record: u16) -> u16 {
    if Book::of(disk) == LONG { record + LONG_OFFSET } else { record }
}

/// The same, the other way.
pub(crate) fn record_at_home(disk: &Disk, record: u16) -> u16 {
    record.checked_sub(LONG_OFFSET).filter(|_| Book::of(disk) == LONG).unwrap_or(record)
}

/// A record for a guest, which is none of the roster's.
pub(crate) fn spare_record(disk: &Disk) -> u16 {
    record_abroad(disk, count(disk).unwrap_or(0) + 2)
}

/// The character whom an adventure has written to this record.
pub(crate) fn returned(disk: &Disk, record: u16) -> Option<Member> {
    Member::new(record_at_home(disk, record), &USUAL.text(disk, record))
}

/// The same, with the one who was last in the Hall first.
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
    let taken = coming.record..=coming.record + u16::from(!fits(Book::of(disk), coming));
    extend_to(disk, *taken.end())?;
    if find(disk, coming.name()).is_some_and(|namesake| namesake.record != coming.record) {
        strike(disk, coming.name())?;
    }
    let is_in_the_way = |it: &Member| taken.contains(&it.record) && it.name() != coming.name();
    for other in read(disk).into_iter().filter(is_in_the_way) {
        let count = count(disk).unwrap_or(0);
        let is_free = |record: &u16| !taken.contains(record) && member(disk, *record).is_none();
        let free = (1..=count).find(is_free).filter(|_| fits(Book::of(disk), &other));
        let free = free.unwrap_or(count + 1);
        extend_to(disk, free + u16::from(!fits(Book::of(disk), &other)))?;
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

fn member(disk: &Disk, record: u16) -> Option<Member> {
    Member::new(record, &text(disk, record))
}

fn count(disk: &Disk) -> Option<u16> {
    let count = text(disk, 0).split('\r').next()?.trim().parse().ok();
    count.filter(|&count| count <= MOST_RECORDS)
}

/// `wanted` if it is free, else the first that is, else a new one.
fn free_record(disk: &mut Disk, wanted: u16) -> Result<u16> {
    let count = count(disk).unwrap_or(0);
    let mut records = (1..=count).filter(|&record| record == wanted).chain(1..=count);
    let record = records.find(|&record| member(disk, record).is_none()).unwrap_or(count + 1);
    extend_to(disk, record).map(|()| record)
}

fn extend_to(disk: &mut Disk, record: u16) -> Result<()> {
    for new in count(disk).unwrap_or(0) + 1..=record.min(MOST_RECORDS) {
        write(disk, new, "\r")?;
        write(disk, 0, &format!("{new}\r"))?;
    }
    Ok(())
}

fn text(disk: &Disk, record: u16) -> String {
    Book::of(disk).text(disk, record)
}

fn write(disk: &mut Disk, record: u16, text: &str) -> Result<()> {
    let book = Book::of(disk);
    stored::write_at(disk, book.file, book.offset(record), text)
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::disk::dos33;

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
        let long = Member::new(1, &format!("ANN\r{}", "7777\r".repeat(37))).unwrap();
        enrol(&mut disk, &long).unwrap();
        assert_eq!(places(&disk), ["1 ANN", "3 CY", "4 BO"]);
        assert_eq!(find(&disk, "ANN"), Some(long));
    }
}
