//! Open files.

use serde::{Deserialize, Serialize};

use super::directory::{self, Slot};
use super::{EMPTY_BLOCK, Entry, Error, MAX_LENGTH, access};
use crate::disk::{BLOCK_SIZE, Block, Disk};

/// A position in a file. It holds no data, so it needs no closing, and any value of it is safe with any disk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenFile {
    slot: Slot,
    /// The access bits when the file was opened, which a later LOCK does not change.
    access: u8,
    position: u32,
}

impl OpenFile {
    /// Opens the file of an entry at its first byte. A folder reads as the blocks of its directory.
    pub fn new(entry: &Entry) -> Result<Self, Error> {
        let mut access = entry.info.access;
        if entry.is_folder() {
            access &= !access::WRITE;
        } else {
            entry.fork.levels()?;
        }
        Ok(Self { slot: entry.slot, access, position: 0 })
    }

    /// The file's entry as it is now, which has its EOF.
    pub fn entry(&self, disk: &Disk) -> Result<Entry, Error> {
        Some(self.slot.read(disk)?).filter(|entry| !entry.is_free()).ok_or(Error::Io)
    }

    /// Whether this is the file of `entry`, given that both are from the same disk.
    pub fn is(&self, entry: &Entry) -> bool {
        self.slot == entry.slot
    }

    /// GET_MARK: the offset of the next byte to be read or written.
    pub fn position(&self) -> u32 {
        self.position
    }

    /// SET_MARK: moves to an offset no further than the end of the file.
    pub fn seek(&mut self, disk: &Disk, position: u32) -> Result<(), Error> {
        if position > self.entry(disk)?.length() {
            return Err(Error::OutOfRange);
        }
        self.position = position;
        Ok(())
    }

    /// SET_EOF: cuts the file short, or lengthens it with a hole. A position past the new end moves back to it.
    pub fn set_length(&mut self, disk: &mut Disk, length: u32) -> Result<(), Error> {
        let mut entry = self.entry_allowing(disk, access::WRITE)?;
        if length > MAX_LENGTH {
            return Err(Error::OutOfRange);
        }
        if length < entry.length() {
            disk.all_or_nothing(|disk| entry.fork.truncate(disk, length))?;
        }
        entry.fork.length = length;
        self.position = self.position.min(length);
        store_changed(disk, entry)
    }

    /// Reads a byte.
    pub fn read_byte(&mut self, disk: &Disk) -> Result<u8, Error> {
        let mut byte = [0];
        self.read(disk, &mut byte)?;
        Ok(byte[0])
    }

    /// READ: fills `buffer` as far as the file goes, and tells how far. It is an error to start at the end.
    pub fn read(&mut self, disk: &Disk, buffer: &mut [u8]) -> Result<usize, Error> {
        let entry = self.entry_allowing(disk, access::READ)?;
        let count = buffer.len().min(entry.length().saturating_sub(self.position) as usize);
        if count == 0 && !buffer.is_empty() {
            return Err(Error::EndOfFile);
        }
        let mut rest = &mut buffer[..count];
        while !rest.is_empty() {
            let (nth, offset) = self.place();
            let part;
            (part, rest) = rest.split_at_mut(rest.len().min(BLOCK_SIZE - offset));
            part.copy_from_slice(&read_block(disk, &entry, nth)?[offset..][..part.len()]);
            self.position += part.len() as u32;
        }
        Ok(count)
    }

    /// Writes a byte.
    pub fn write_byte(&mut self, disk: &mut Disk, byte: u8) -> Result<(), Error> {
        self.write(disk, &[byte])
    }

    /// WRITE: allocates what the bytes need and moves the end past them. On a full disk, those that fitted are kept.
    pub fn write(&mut self, disk: &mut Disk, mut bytes: &[u8]) -> Result<(), Error> {
        let mut entry = self.entry_allowing(disk, access::WRITE)?;
        if u64::from(self.position) + bytes.len() as u64 > MAX_LENGTH.into() {
            return Err(Error::OutOfRange);
        }
        while !bytes.is_empty() {
            let (nth, offset) = self.place();
            let part;
            (part, bytes) = bytes.split_at(bytes.len().min(BLOCK_SIZE - offset));
            let block = entry.fork.block_for_writing(disk, nth)?;
            disk.update_block(block, |data| data[offset..][..part.len()].copy_from_slice(part))?;
            self.position += part.len() as u32;
            entry.fork.length = entry.length().max(self.position);
            store_changed(disk, entry)?;
        }
        Ok(())
    }

    fn entry_allowing(&self, disk: &Disk, right: u8) -> Result<Entry, Error> {
        if self.access & right == 0 { Err(Error::Access) } else { self.entry(disk) }
    }

    /// The block of the file in which the position lies, and the offset in it.
    fn place(&self) -> (u32, usize) {
        (self.position / BLOCK_SIZE as u32, self.position as usize % BLOCK_SIZE)
    }
}

fn read_block(disk: &Disk, entry: &Entry, nth: u32) -> Result<Block, Error> {
    if entry.is_folder() {
        let link = directory::chain(disk, entry.key_block()).nth(nth as usize);
        return Ok(link.ok_or(Error::EndOfFile)??.1);
    }
    Ok(entry.fork.block(disk, nth)?.map_or(Ok(EMPTY_BLOCK), |block| disk.block(block))?)
}

fn store_changed(disk: &mut Disk, mut entry: Entry) -> Result<(), Error> {
    entry.info.access |= access::BACKUP;
    entry.store(disk)
}
