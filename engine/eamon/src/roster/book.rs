//! The records of a roster.
//!
//! `CHARACTERS` has records of 150 bytes. Record 0 is the count; each other has a character's fields, a line each,
//! or begins with an empty line while it is free. `FRESH MEAT` is the record's number and then the same fields.
//!
//! The Hall of a hard disk keeps its roster in `CHAR.EXT`, in records of 256 bytes. Its adventures still write to
//! `CHARACTERS`, 500 records further on, and it reads a character from there when they return.

use trapdoor_core::Result;
use trapdoor_machine::disk::Disk;

use super::member::Member;
use crate::conventions::{LONG_ROSTER, ROSTER};
use crate::stored::{self, has_file};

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

/// Whether a text stays within one record.
pub(super) fn fits(disk: &Disk, text: &str) -> bool {
    text.len() <= Book::of(disk).record_length
}

pub(super) fn member(disk: &Disk, record: u16) -> Option<Member> {
    Member::new(record, &text(disk, record))
}

pub(super) fn count(disk: &Disk) -> Option<u16> {
    let count = text(disk, 0).split('\r').next()?.trim().parse().ok();
    count.filter(|&count| count <= MOST_RECORDS)
}

/// `wanted` if it is free, else the first that is, else a new one.
pub(super) fn free_record(disk: &mut Disk, wanted: u16) -> Result<u16> {
    let count = count(disk).unwrap_or(0);
    let mut records = (1..=count).filter(|&record| record == wanted).chain(1..=count);
    let record = records.find(|&record| member(disk, record).is_none()).unwrap_or(count + 1);
    extend_to(disk, record).map(|()| record)
}

pub(super) fn extend_to(disk: &mut Disk, record: u16) -> Result<()> {
    for new in count(disk).unwrap_or(0) + 1..=record.min(MOST_RECORDS) {
        write(disk, new, "\r")?;
        write(disk, 0, &format!("{new}\r"))?;
    }
    Ok(())
}

pub(super) fn text(disk: &Disk, record: u16) -> String {
    Book::of(disk).text(disk, record)
}

pub(super) fn write(disk: &mut Disk, record: u16, text: &str) -> Result<()> {
    let book = Book::of(disk);
    stored::write_at(disk, book.file, book.offset(record), text)
}
