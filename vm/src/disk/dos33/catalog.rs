//! The catalog: a chain of sectors with seven 35-byte entries each, from offset $0B.
//!
//! | offset | holds |
//! | --- | --- |
//! | $00 | track and sector of the first track/sector list; track 0 if never used, $FF if deleted |
//! | $02 | the type, with bit 7 set if locked |
//! | $03 | the name, with bit 7 set and padded with spaces; deleting moves the track to its last byte |
//! | $21 | how many sectors the file has, lists included |

use std::fmt;

use serde::{Deserialize, Serialize};

use super::vtoc::{self, CATALOG_TRACK};
use super::{Error, LINK, chain, file, set_pointer};
use crate::disk::{Disk, Sector, TrackSector, set_word, word};

/// Bytes in a file name.
pub const NAME_LENGTH: usize = 30;

const FIRST_ENTRY: usize = 0x0B;
const ENTRY_LENGTH: usize = 35;
const ENTRIES_PER_SECTOR: u8 = 7;
const TYPE: usize = 0x02;
const NAME: usize = 0x03;
const DELETED_TRACK: usize = 0x20;
const SECTOR_COUNT: usize = 0x21;
const LOCKED: u8 = 0x80;
const PADDING: u8 = b' ' | 0x80;

/// A file name as the catalog holds it. Names match only if all their bytes do.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name(pub [u8; NAME_LENGTH]);

impl Name {
    /// The name that a command means by `text`: cut to 30 characters, with bit 7 set, and padded.
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        let text = text.as_ref();
        Self(std::array::from_fn(|index| text.get(index).map_or(PADDING, |byte| byte | 0x80)))
    }

    /// The bytes before the padding.
    pub fn trimmed(&self) -> &[u8] {
        &self.0[..self.0.iter().rposition(|&byte| byte != PADDING).map_or(0, |last| last + 1)]
    }

    /// The name as ASCII, which may include control characters.
    pub fn to_ascii(&self) -> String {
        self.trimmed().iter().map(|byte| char::from(byte & 0x7F)).collect()
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_ascii().fmt(f)
    }
}

/// The kinds of file. Each one's value is its type byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileType {
    /// T: characters up to a zero, or records with holes between them.
    Text = 0x00,
    /// I: a length, then an Integer BASIC program.
    Integer = 0x01,
    /// A: a length, then an Applesoft program.
    Applesoft = 0x02,
    /// B: an address and a length, then memory.
    Binary = 0x04,
    /// S: no fixed meaning.
    Special = 0x08,
    /// R: relocatable object code.
    Relocatable = 0x10,
    /// A second A, which DOS never writes.
    OtherA = 0x20,
    /// A second B, which DOS never writes.
    OtherB = 0x40,
}

impl FileType {
    /// Every type, in the order of its bit.
    pub const ALL: [Self; 8] = [
        Self::Text,
        Self::Integer,
        Self::Applesoft,
        Self::Binary,
        Self::Special,
        Self::Relocatable,
        Self::OtherA,
        Self::OtherB,
    ];

    /// The type that CATALOG shows for a type byte: that of its highest bit below the lock.
    pub fn from_byte(byte: u8) -> Self {
        Self::ALL[8 - (byte & !LOCKED).leading_zeros() as usize]
    }

    /// The letter in a CATALOG.
    pub fn letter(self) -> char {
        char::from(b"TIABSRAB"[8 - (self as u8).leading_zeros() as usize])
    }

    /// What comes before contents of this length, unless the type cannot say so large a one.
    pub fn header(self, load_address: u16, length: usize) -> Option<Vec<u8>> {
        let wanted = self.header_length();
        let length = if wanted == 0 { 0 } else { u16::try_from(length).ok()? };
        Some([load_address.to_le_bytes(), length.to_le_bytes()].concat().split_off(4 - wanted))
    }

    /// How many bytes come before the contents. The last two of them are the length.
    pub fn header_length(self) -> usize {
        match self {
            Self::Integer | Self::Applesoft => 2,
            Self::Binary => 4,
            _ => 0,
        }
    }
}

/// The place of an entry in the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Slot {
    sector: TrackSector,
    index: u8,
}

impl Slot {
    fn offset(self) -> usize {
        FIRST_ENTRY + ENTRY_LENGTH * usize::from(self.index % ENTRIES_PER_SECTOR)
    }

    fn update(self, disk: &mut Disk, change: impl FnOnce(&mut [u8])) -> Result<(), Error> {
        Ok(disk.update_sector(self.sector, |sector| {
            change(&mut sector[self.offset()..][..ENTRY_LENGTH])
        })?)
    }

    pub(super) fn lock(self, disk: &mut Disk) -> Result<(), Error> {
        self.update(disk, |entry| entry[TYPE] |= LOCKED)
    }

    pub(super) fn count_new_sector(self, disk: &mut Disk) -> Result<(), Error> {
        self.update(disk, |entry| {
            set_word(entry, SECTOR_COUNT, word(entry, SECTOR_COUNT).wrapping_add(1))
        })
    }
}

/// A file, as the catalog describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The name.
    pub name: Name,
    /// The type byte without the lock.
    pub type_byte: u8,
    /// Whether the file may not be changed.
    pub locked: bool,
    /// The sector count, of which CATALOG shows the low byte.
    pub sectors: u16,
    pub(super) first_list: TrackSector,
    pub(super) slot: Slot,
}

impl Entry {
    fn parse(slot: Slot, bytes: &[u8]) -> Self {
        Self {
            name: Name(std::array::from_fn(|index| bytes[NAME + index])),
            type_byte: bytes[TYPE] & !LOCKED,
            locked: bytes[TYPE] & LOCKED != 0,
            sectors: word(bytes, SECTOR_COUNT),
            first_list: TrackSector::new(bytes[0], bytes[1]),
            slot,
        }
    }

    /// The kind of file.
    pub fn file_type(&self) -> FileType {
        FileType::from_byte(self.type_byte)
    }

    fn is_unused(&self) -> bool {
        self.first_list.track == 0
    }

    fn is_deleted(&self) -> bool {
        self.first_list.track >= 0x80
    }

    pub(super) fn store(&self, disk: &mut Disk) -> Result<(), Error> {
        self.slot.update(disk, |bytes| {
            set_pointer(bytes, 0, self.first_list);
            bytes[TYPE] = self.type_byte | if self.locked { LOCKED } else { 0 };
            bytes[NAME..][..NAME_LENGTH].copy_from_slice(&self.name.0);
            set_word(bytes, SECTOR_COUNT, self.sectors);
        })
    }

    pub(super) fn mark_deleted(&self, disk: &mut Disk) -> Result<(), Error> {
        self.slot
            .update(disk, |bytes| bytes[DELETED_TRACK] = std::mem::replace(&mut bytes[0], 0xFF))
    }
}

pub(super) fn format(disk: &mut Disk) -> Result<(), Error> {
    for sector in 2..disk.sectors_per_track() {
        let next = TrackSector::new(CATALOG_TRACK, sector - 1);
        disk.update_sector(TrackSector::new(CATALOG_TRACK, sector), |bytes| {
            set_pointer(bytes, LINK, next)
        })?;
    }
    Ok(())
}

/// The sectors of the catalog. The table of contents heads their chain.
pub(super) fn sectors(disk: &Disk) -> impl Iterator<Item = Result<(TrackSector, &Sector), Error>> {
    let start = super::is_present(disk).then(|| chain(disk, vtoc::ADDRESS).skip(1));
    start.is_none().then_some(Err(Error::Io)).into_iter().chain(start.into_iter().flatten())
}

/// Every entry, used or not.
fn slots(disk: &Disk) -> impl Iterator<Item = Result<Entry, Error>> {
    sectors(disk).flat_map(|found| {
        (0..if found.is_ok() { ENTRIES_PER_SECTOR } else { 1 }).map(move |index| {
            let (sector, bytes) = found?;
            let slot = Slot { sector, index };
            Ok(Entry::parse(slot, &bytes[slot.offset()..]))
        })
    })
}

/// DOS looks no further than the first entry that was never used.
fn used_slots(disk: &Disk) -> impl Iterator<Item = Result<Entry, Error>> {
    slots(disk).take_while(|entry| !entry.as_ref().is_ok_and(Entry::is_unused))
}

/// The files in CATALOG's order. If the catalog is damaged, an error follows the entries that can be reached.
pub fn catalog(disk: &Disk) -> impl Iterator<Item = Result<Entry, Error>> {
    used_slots(disk).filter(|entry| !entry.as_ref().is_ok_and(Entry::is_deleted))
}

/// The entries of deleted files, as they were before. Their sectors may have been used again.
pub fn deleted_files(disk: &Disk) -> impl Iterator<Item = Entry> {
    used_slots(disk).flatten().filter(Entry::is_deleted).map(|mut entry| {
        entry.first_list.track = std::mem::replace(&mut entry.name.0[NAME_LENGTH - 1], PADDING);
        entry
    })
}

/// All that looks like a file's entry on the catalog's usual track, whether or not DOS can reach it.
pub(in crate::disk) fn likely_entries(disk: &Disk) -> impl Iterator<Item = Entry> {
    let sectors = (1..disk.sectors_per_track()).rev().map(|at| TrackSector::new(CATALOG_TRACK, at));
    let slots =
        sectors.flat_map(|sector| (0..ENTRIES_PER_SECTOR).map(move |index| Slot { sector, index }));
    slots
        .filter_map(|slot| {
            Some(Entry::parse(slot, &disk.sector(slot.sector).ok()?[slot.offset()..]))
        })
        .filter(|entry| !entry.is_unused() && entry.name.0.iter().all(|&byte| byte >= 0x80))
        .filter(|entry| file::has_plausible_list(disk, entry))
}

/// The first file of that name.
pub fn find(disk: &Disk, name: &Name) -> Result<Entry, Error> {
    let wanted =
        |entry: &Result<Entry, Error>| entry.as_ref().map_or(true, |entry| entry.name == *name);
    catalog(disk).find(wanted).unwrap_or(Err(Error::FileNotFound))
}

pub(super) fn free_slot(disk: &Disk) -> Result<Slot, Error> {
    for entry in slots(disk) {
        let entry = entry?;
        if entry.is_unused() || entry.is_deleted() {
            return Ok(entry.slot);
        }
    }
    Err(Error::DiskFull)
}
