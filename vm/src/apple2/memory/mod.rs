//! The 64K, with a note of writes to the bytes that somebody's cache depends on.

mod banks;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trapdoor_roms::zp;

pub(super) use banks::{Bank, Banking, Wiring};
use banks::{HIDDEN_SIZE, Pages};

const SIZE: usize = 0x1_0000;
/// Bytes past the end, so that a few can be read at any address with no check.
const SLACK: usize = 8;
/// RAM ends here.
pub(super) const RAM_END: u16 = 0xC000;

/// What the processor reads, as plain bytes. Soft switches are the business of the bus, not of this type.
///
/// It is stored as the 64K. Once banks have been switched, the hidden ones follow, and which are shown.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "ByteBuf", into = "ByteBuf")]
pub struct Memory {
    bytes: Box<[u8; SIZE + SLACK]>,
    /// The banks that are not in `bytes`. Empty stands for zeros.
    hidden: Vec<u8>,
    pages: Pages,
    /// For each byte, the marks of those who watch it. Empty until somebody does.
    watchers: Vec<u8>,
    /// No byte outside this has ever been watched.
    watched: Range<usize>,
    disturbed: u8,
}

impl Memory {
    /// The byte at an address.
    #[inline(always)]
    pub fn byte(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    /// Changes the byte at an address.
    #[inline(always)]
    pub fn set_byte(&mut self, address: u16, value: u8) {
        self.set_array(address, [value]);
    }

    /// The two bytes at an address, low byte first.
    #[inline(always)]
    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes(self.array(address))
    }

    /// Changes the two bytes at an address, low byte first.
    #[inline(always)]
    pub fn set_word(&mut self, address: u16, value: u16) {
        self.set_array(address, value.to_le_bytes());
    }

    /// Up to eight bytes from an address.
    #[inline(always)]
    pub fn array<const N: usize>(&self, address: u16) -> [u8; N] {
        self.bytes[usize::from(address)..].first_chunk().copied().unwrap_or([0; N])
    }

    /// Changes up to eight bytes. Only the first and last can disturb a watcher.
    #[inline(always)]
    pub fn set_array<const N: usize>(&mut self, address: u16, bytes: [u8; N]) {
        let start = usize::from(address);
        self.set_unwatched(address, bytes);
        if address >= zp::INPUT_BUFFER
            && let Some(watchers) = self.watchers.get(start..start + N)
        {
            self.disturbed |= watchers[0] | watchers[N - 1];
        }
    }

    /// Changes a few bytes that nobody watches, such as those of the stack.
    #[inline(always)]
    pub fn set_unwatched<const N: usize>(&mut self, address: u16, bytes: [u8; N]) {
        if let Some(place) = self.bytes[usize::from(address)..].first_chunk_mut() {
            *place = bytes;
        }
    }

    /// Everything from an address to the top of memory.
    #[inline(always)]
    pub fn tail(&self, address: u16) -> &[u8] {
        &self.bytes[usize::from(address)..SIZE]
    }

    /// `length` bytes from an address, or as many as lie below the top of memory.
    #[inline(always)]
    pub fn slice(&self, address: u16, length: usize) -> &[u8] {
        let rest = self.tail(address);
        &rest[..length.min(rest.len())]
    }

    /// Stores as many of the bytes as fall in RAM, which includes a language card that takes writes.
    pub fn write(&mut self, address: u16, bytes: &[u8]) {
        let range = self.writable(address, bytes.len());
        self.bytes[range.clone()].copy_from_slice(&bytes[..range.len()]);
        for (address, &byte) in (range.end..SIZE).zip(&bytes[range.len()..]) {
            self.set_mapped_byte(address as u16, byte);
        }
    }

    /// Fills as much of a range as falls in RAM.
    pub fn fill(&mut self, address: u16, length: usize, value: u8) {
        let range = self.writable(address, length);
        self.bytes[range].fill(value);
    }

    /// Copies within RAM as the ROM does, last byte first. A copy downward onto itself repeats bytes.
    #[inline]
    pub fn copy_backward(&mut self, from: u16, to: u16, length: usize) {
        let from = usize::from(from);
        let target = self.writable(to, length.min(SIZE - from));
        if target.start >= from || target.end <= from {
            self.bytes.copy_within(from..from + target.len(), target.start);
        } else {
            for offset in (0..target.len()).rev() {
                self.bytes[target.start + offset] = self.bytes[from + offset];
            }
        }
    }

    /// Copies within RAM, and changes each byte on its way.
    #[inline]
    pub(super) fn copy_converted(
        &mut self,
        from: u16,
        to: u16,
        length: usize,
        convert: impl Fn(u8) -> u8,
    ) {
        let from = usize::from(from);
        let target = self.writable(to, length.min(SIZE - from));
        self.bytes.copy_within(from..from + target.len(), target.start);
        self.bytes[target].iter_mut().for_each(|byte| *byte = convert(*byte));
    }

    /// A stretch that lies wholly in RAM, to change.
    #[inline]
    pub(super) fn block_mut<const N: usize>(&mut self, address: u16) -> &mut [u8; N] {
        let range = self.writable(address, N);
        self.bytes[range].first_chunk_mut().expect("the block lies in RAM")
    }

    #[inline]
    fn writable(&mut self, address: u16, length: usize) -> Range<usize> {
        let start = usize::from(address);
        let range = start..start + length.min(RAM_END.saturating_sub(address).into());
        if range.start < self.watched.end && self.watched.start < range.end {
            self.disturbed |= self.watchers[range.clone()].iter().fold(0, |all, marks| all | marks);
        }
        range
    }

    /// Has the bits of `mark` show in [`Memory::disturbed`] once any of these bytes is written.
    /// The zero page and the stack cannot be watched, and a copy of memory starts unwatched.
    pub fn watch(&mut self, addresses: Range<usize>, mark: u8) {
        if self.watchers.is_empty() {
            (self.watchers, self.watched) = (vec![0; SIZE], addresses.clone());
        }
        self.watched = self.watched.start.min(addresses.start)..self.watched.end.max(addresses.end);
        self.watchers[addresses.start..addresses.end.min(SIZE)]
            .iter_mut()
            .for_each(|marks| *marks |= mark);
    }

    /// Undoes [`Memory::watch`], and forgets any disturbance to `mark`.
    pub fn unwatch(&mut self, addresses: Range<usize>, mark: u8) {
        let watchers = self.watchers.get_mut(addresses.start..addresses.end.min(SIZE));
        watchers.unwrap_or_default().iter_mut().for_each(|marks| *marks &= !mark);
        self.disturbed &= !mark;
    }

    /// Takes over another memory's watch as it stands. The watchers must see to what differs between the two.
    pub fn take_watch(&mut self, other: &mut Self) {
        self.watchers = std::mem::take(&mut other.watchers);
        self.watched = std::mem::take(&mut other.watched);
        self.disturbed = std::mem::take(&mut other.disturbed);
    }

    /// The marks of the watched bytes that have been written.
    #[inline(always)]
    pub fn disturbed(&self) -> u8 {
        self.disturbed
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            bytes: Box::new([0; SIZE + SLACK]),
            hidden: Vec::new(),
            pages: Pages::default(),
            watchers: Vec::new(),
            watched: 0..0,
            disturbed: 0,
        }
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self {
            bytes: self.bytes.clone(),
            hidden: self.hidden.clone(),
            pages: self.pages.clone(),
            watchers: Vec::new(),
            watched: 0..0,
            disturbed: 0,
        }
    }
}

impl TryFrom<ByteBuf> for Memory {
    type Error = &'static str;

    fn try_from(bytes: ByteBuf) -> Result<Self, Self::Error> {
        let (flat, banked) = bytes.split_at_checked(SIZE).ok_or("memory is not 64K")?;
        let mut memory = Self::default();
        memory.bytes[..SIZE].copy_from_slice(flat);
        if !banked.is_empty() {
            let (hidden, shown) =
                banked.split_at_checked(HIDDEN_SIZE).ok_or("memory is not 128K")?;
            memory.hidden = hidden.to_vec();
            memory.pages = Pages::showing(shown).ok_or("memory has an impossible bank")?;
        }
        Ok(memory)
    }
}

impl From<Memory> for ByteBuf {
    fn from(memory: Memory) -> Self {
        let shown = memory.pages.shown_bytes();
        let shown = if memory.hidden.is_empty() { &[] } else { &shown[..] };
        [memory.tail(0), &memory.hidden, shown].concat().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_writes_to_watched_bytes_disturb() {
        let mut memory = Memory::default();
        memory.watch(0x800..0x810, 2);
        memory.fill(0x810, 16, 1);
        assert_eq!(memory.disturbed(), 0);
        memory.set_word(0x7FF, 1);
        assert_eq!(memory.disturbed(), 2);
    }

    #[test]
    fn a_block_write_stops_at_the_end_of_ram() {
        let mut memory = Memory::default();
        memory.write(RAM_END - 1, &[1, 2]);
        assert_eq!(memory.array(RAM_END - 1), [1, 0]);
    }
}
