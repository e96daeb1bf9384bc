//! Open files, and the track/sector lists that say where their sectors are.
//!
//! | offset | holds |
//! | --- | --- |
//! | $01 | track and sector of the next list |
//! | $05 | how many sectors of the file come before this list |
//! | $0C | 122 pairs of track and sector; track 0 is a hole |

use serde::{Deserialize, Serialize};

use super::catalog::{self, Entry, FileType, Name, Slot};
use super::{Error, LINK, chain, pointer, set_pointer, vtoc};
use crate::disk::{Disk, SECTOR_SIZE, Sector, TrackSector, set_word, word};

pub(super) const PAIRS_PER_LIST: usize = 122;
const SECTORS_BEFORE: usize = 0x05;
const FIRST_PAIR: usize = 0x0C;
/// DOS counts a file's sectors in 16 bits, so positions wrap at 16M.
const POSITION_MASK: u32 = 0xFF_FFFF;

/// The sectors that a list names, with `None` for each hole.
pub(super) fn pairs(list: &Sector) -> impl Iterator<Item = Option<TrackSector>> {
    (0..PAIRS_PER_LIST).map(|pair| pointer(list, FIRST_PAIR + 2 * pair))
}

/// Whether the entry points at something that looks like the first list of a file with data.
pub(super) fn has_plausible_list(disk: &Disk, entry: &Entry) -> bool {
    disk.sector(entry.first_list).is_ok_and(|list| {
        word(list, SECTORS_BEFORE) == 0
            && pairs(list).flatten().next().is_some()
            && pairs(list).flatten().all(|address| disk.contains(address))
    })
}

/// A position in a file. It holds no data, so it needs no closing, and any value of it is safe with any disk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenFile {
    slot: Slot,
    first_list: TrackSector,
    type_byte: u8,
    locked: bool,
    position: u32,
    /// The list last used and its place in the chain, which saves walking the chain for every byte.
    current_list: (u16, TrackSector),
    /// The track from which the file last took a sector.
    track: Option<u8>,
}

impl OpenFile {
    /// Opens the file of a catalog entry at its first byte.
    pub fn new(entry: &Entry) -> Self {
        Self {
            slot: entry.slot,
            first_list: entry.first_list,
            type_byte: entry.type_byte,
            locked: entry.locked,
            position: 0,
            current_list: (0, entry.first_list),
            track: None,
        }
    }

    /// Adds an empty file to the catalog, whether or not its name is taken.
    pub fn create(disk: &mut Disk, name: &Name, file_type: FileType) -> Result<Self, Error> {
        let slot = catalog::free_slot(disk)?;
        let first_list = vtoc::allocate(disk, None)?;
        let entry = Entry {
            name: *name,
            type_byte: file_type as u8,
            locked: false,
            sectors: 1,
            first_list,
            slot,
        };
        entry.store(disk)?;
        Ok(Self { track: Some(first_list.track), ..Self::new(&entry) })
    }

    /// The kind of file.
    pub fn file_type(&self) -> FileType {
        FileType::from_byte(self.type_byte)
    }

    /// Where its first track/sector list lies.
    pub fn first_list(&self) -> TrackSector {
        self.first_list
    }

    /// Whether the file was locked when it was opened.
    pub fn is_locked(&self) -> bool {
        self.locked
    }

    /// Locks this very file, though an earlier one may have the same name.
    pub fn lock(self, disk: &mut Disk) -> Result<(), Error> {
        self.slot.lock(disk)
    }

    /// The offset of the next byte to be read or written.
    pub fn position(&self) -> u32 {
        self.position & POSITION_MASK
    }

    /// Moves to any offset. Nothing is checked or allocated until the next read or write.
    pub fn seek(&mut self, position: u32) {
        self.position = position & POSITION_MASK;
    }

    /// Reads a byte. A zero is data here; only a hole or the end of the last sector is END OF DATA.
    pub fn read_byte(&mut self, disk: &Disk) -> Result<u8, Error> {
        let byte = self.sector(disk)?[self.offset_in_sector()];
        self.seek(self.position() + 1);
        Ok(byte)
    }

    /// Reads up to `most` bytes, but not past the end of a sector.
    pub fn read_some<'a>(&mut self, disk: &'a Disk, most: usize) -> Result<&'a [u8], Error> {
        let rest = &self.sector(disk)?[self.offset_in_sector()..];
        let bytes = &rest[..most.min(rest.len())];
        self.seek(self.position() + bytes.len() as u32);
        Ok(bytes)
    }

    /// Writes a byte.
    pub fn write_byte(&mut self, disk: &mut Disk, byte: u8) -> Result<(), Error> {
        self.write(disk, &[byte])
    }

    /// Writes bytes, allocating what they need. After DISK FULL the file keeps those that fitted.
    pub fn write(&mut self, disk: &mut Disk, mut bytes: &[u8]) -> Result<(), Error> {
        if self.locked {
            return Err(Error::FileLocked);
        }
        while !bytes.is_empty() {
            let offset = self.offset_in_sector();
            let (part, rest) = bytes.split_at(bytes.len().min(SECTOR_SIZE - offset));
            let address = self.sector_for_writing(disk)?;
            disk.update_sector(address, |sector| {
                sector[offset..][..part.len()].copy_from_slice(part)
            })?;
            self.seek(self.position() + part.len() as u32);
            bytes = rest;
        }
        Ok(())
    }

    /// The sector in which the position lies.
    pub(super) fn sector<'a>(&mut self, disk: &'a Disk) -> Result<&'a Sector, Error> {
        let (list_number, pair) = self.place();
        let (reached, list) = self.walk_to_list(disk, list_number)?;
        let address = pointer(disk.sector(list)?, pair).filter(|_| reached == list_number);
        Ok(disk.sector(address.ok_or(Error::EndOfData)?)?)
    }

    fn sector_for_writing(&mut self, disk: &mut Disk) -> Result<TrackSector, Error> {
        let (list_number, pair) = self.place();
        let (reached, mut list) = self.walk_to_list(disk, list_number)?;
        for number in reached + 1..=list_number {
            list = self.allocate(disk, list, LINK)?;
            disk.update_sector(list, |bytes| {
                set_word(bytes, SECTORS_BEFORE, number * PAIRS_PER_LIST as u16)
            })?;
        }
        match pointer(disk.sector(list)?, pair) {
            Some(address) => Ok(address),
            None => self.allocate(disk, list, pair),
        }
    }

    /// Gives the file a new sector, and points at it from `offset` in `list`.
    fn allocate(
        &mut self,
        disk: &mut Disk,
        list: TrackSector,
        offset: usize,
    ) -> Result<TrackSector, Error> {
        let address = vtoc::allocate(disk, self.track)?;
        self.track = Some(address.track);
        disk.update_sector(list, |bytes| set_pointer(bytes, offset, address))?;
        self.slot.count_new_sector(disk)?;
        Ok(address)
    }

    /// The list at place `wanted` in the chain, or the last if there are fewer, with its place.
    fn walk_to_list(&mut self, disk: &Disk, wanted: u16) -> Result<(u16, TrackSector), Error> {
        if self.current_list.0 != wanted {
            for (number, list) in (0..=wanted).zip(chain(disk, self.first_list)) {
                self.current_list = (number, list?.0);
            }
        }
        Ok(self.current_list)
    }

    /// Which list covers the position, and the offset of its pair in that list.
    fn place(&self) -> (u16, usize) {
        let sector = self.position() as usize / SECTOR_SIZE;
        ((sector / PAIRS_PER_LIST) as u16, FIRST_PAIR + 2 * (sector % PAIRS_PER_LIST))
    }

    fn offset_in_sector(&self) -> usize {
        self.position as usize % SECTOR_SIZE
    }
}
