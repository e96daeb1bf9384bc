//! The directory: a chain of two-block segments from block 6, which accounts for every block after it.
//!
//! A segment opens with five words: segments in all, the next segment, the highest in use, extra bytes in an entry,
//! and the first block that it describes. An entry is seven words and the extra bytes: status, three of name, length,
//! channel and date. Each area starts where the one before it ends.

use super::{Error, Name};
use crate::disk::{BLOCK_SIZE, Disk, word};

const FIRST_BLOCK: u16 = 6;
const MAX_SEGMENTS: u16 = 31;
const SEGMENT_SIZE: usize = 2 * BLOCK_SIZE;
const HEADER_SIZE: usize = 10;
const ENTRY_SIZE: usize = 14;

const TENTATIVE: u16 = 0o400;
const EMPTY: u16 = 0o1000;
const PERMANENT: u16 = 0o2000;
const END_OF_SEGMENT: u16 = 0o4000;
const PROTECTED: u16 = 0o100000;

/// What an area of the disk is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// A file.
    Permanent,
    /// A file that is being written, or was never closed.
    Tentative,
    /// Free blocks. The name may be that of a deleted file.
    Empty,
}

/// One area of the disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What it is used for.
    pub status: Status,
    /// Its name.
    pub name: Name,
    /// Its first block.
    pub start: u16,
    /// Its length in blocks.
    pub blocks: u16,
    /// Whether it may not be deleted.
    pub protected: bool,
    pub(super) date: u16,
    extra: Vec<u8>,
}

impl Entry {
    pub(super) fn empty(start: u16, blocks: u16) -> Self {
        let (name, extra) = Default::default();
        Self { status: Status::Empty, name, start, blocks, protected: false, date: 0, extra }
    }

    /// The year, month and day on which the file was made, if that is recorded.
    pub fn date(&self) -> Option<(u16, u8, u8)> {
        let (month, day) = (self.date >> 10 & 15, self.date >> 5 & 31);
        let year = 1972 + (self.date >> 14) * 32 + (self.date & 31);
        ((1..=12).contains(&month) && day > 0).then_some((year, month as u8, day as u8))
    }

    pub(super) fn end(&self) -> u32 {
        u32::from(self.start) + u32::from(self.blocks)
    }

    fn parse(bytes: &[u8], start: u16) -> Option<Self> {
        let status = match word(bytes, 0) & (TENTATIVE | EMPTY | PERMANENT) {
            TENTATIVE => Status::Tentative,
            EMPTY => Status::Empty,
            PERMANENT => Status::Permanent,
            _ => return None,
        };
        Some(Self {
            status,
            name: Name([2, 4, 6].map(|offset| word(bytes, offset))),
            start,
            blocks: word(bytes, 8),
            protected: word(bytes, 0) & PROTECTED != 0,
            date: word(bytes, 12),
            extra: bytes[ENTRY_SIZE..].to_vec(),
        })
    }

    fn words(&self) -> [u16; 7] {
        let status = match self.status {
            Status::Permanent if self.protected => PERMANENT | PROTECTED,
            Status::Permanent => PERMANENT,
            Status::Tentative => TENTATIVE,
            Status::Empty => EMPTY,
        };
        let Name([first, second, file_type]) = self.name;
        [status, first, second, file_type, self.blocks, 0, self.date]
    }
}

/// The directory, as far as it can be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directory {
    /// The areas, in the order of their blocks.
    pub entries: Vec<Entry>,
    /// What stopped the reading, if it stopped early.
    pub damage: Option<Error>,
    segments: u16,
    extra_bytes: u16,
}

impl Directory {
    pub(super) fn empty(blocks: u16) -> Self {
        let start = FIRST_BLOCK + 2 * MAX_SEGMENTS;
        let entries = vec![Entry::empty(start, blocks.saturating_sub(start))];
        Self { entries, damage: None, segments: MAX_SEGMENTS, extra_bytes: 0 }
    }

    /// Reads the directory. Damage is part of the result.
    pub fn read(disk: &Disk) -> Self {
        let mut directory = Self { entries: Vec::new(), ..Self::empty(0) };
        let (mut number, mut seen) = (1, 0u32);
        while number != 0 {
            seen |= 1 << number;
            let damaged = |cause| Error::Damaged { segment: number, cause };
            let next =
                directory.read_segment(disk, number).map_err(damaged).and_then(|next| match next {
                    _ if next > directory.segments => Err(damaged("it leads out of the directory")),
                    _ if seen >> next & 1 != 0 => {
                        Err(damaged("it leads back to an earlier segment"))
                    }
                    _ => Ok(next),
                });
            number = next.map_err(|damage| directory.damage = Some(damage)).unwrap_or(0);
        }
        directory
    }

    /// Adds a segment's entries, and returns the number of the next.
    fn read_segment(&mut self, disk: &Disk, number: u16) -> Result<u16, &'static str> {
        let bytes = segment(disk, number).ok_or("it is unreadable")?;
        let mut start = word(&bytes, 8);
        if number == 1 {
            (self.segments, self.extra_bytes) = (word(&bytes, 0), word(&bytes, 6));
        }
        let follows_on = self.entries.last().is_none_or(|last| last.end() <= start.into());
        if !follows_on || (number == 1 && !has_plausible_header(&bytes)) {
            return Err("its header is impossible");
        }
        for entry in bytes[HEADER_SIZE..].chunks(self.entry_size()) {
            if word(entry, 0) & END_OF_SEGMENT != 0 {
                return Ok(word(&bytes, 2));
            }
            let entry = Some(entry).filter(|entry| entry.len() == self.entry_size());
            let entry = entry.and_then(|entry| Entry::parse(entry, start));
            let entry = entry.ok_or("an entry has no valid status")?;
            start = entry.end().try_into().map_err(|_| "an entry is longer than any disk")?;
            self.entries.push(entry);
        }
        Err("it has no end mark")
    }

    fn entry_size(&self) -> usize {
        ENTRY_SIZE + usize::from(self.extra_bytes)
    }

    /// The files.
    pub fn files(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.status == Status::Permanent)
    }

    /// Joins neighbouring free areas and writes the segments afresh.
    pub(super) fn write(mut self, disk: &mut Disk) -> Result<(), Error> {
        self.entries.dedup_by(|next, entry| {
            let joins = [entry.status, next.status] == [Status::Empty; 2]
                && entry.end() == next.start.into();
            entry.blocks += if joins { next.blocks } else { 0 };
            joins
        });
        // RT-11 keeps room in a segment for the end mark and for splitting a free area.
        let room = ((SEGMENT_SIZE - HEADER_SIZE) / self.entry_size()).saturating_sub(3).max(1);
        let runs = self.entries.chunk_by(|entry, next| entry.end() == next.start.into());
        let groups: Vec<&[Entry]> = runs.flat_map(|run| run.chunks(room)).collect();
        if groups.len() > self.segments.into() {
            return Err(Error::DirectoryFull);
        }
        let used = groups.len() as u16;
        for (number, group) in (1..).zip(groups) {
            let next = if number < used { number + 1 } else { 0 };
            let header = [self.segments, next, used, self.extra_bytes, group[0].start];
            let mut bytes = header.map(u16::to_le_bytes).concat();
            for entry in group {
                let end = bytes.len() + self.entry_size();
                bytes.extend(entry.words().map(u16::to_le_bytes).as_flattened());
                bytes.extend(&entry.extra);
                bytes.resize(end, 0);
            }
            bytes.extend(END_OF_SEGMENT.to_le_bytes());
            bytes.resize(SEGMENT_SIZE, 0);
            super::write_blocks(disk, first_block(number), &bytes)?;
        }
        Ok(())
    }
}

fn first_block(segment: u16) -> u16 {
    FIRST_BLOCK + 2 * (segment - 1)
}

fn segment(disk: &Disk, number: u16) -> Option<Vec<u8>> {
    super::read_blocks(disk, first_block(number), 2).ok()
}

fn has_plausible_header(first_segment: &[u8]) -> bool {
    let [segments, _, highest, extra, start] = [0, 2, 4, 6, 8].map(|at| word(first_segment, at));
    (1..=MAX_SEGMENTS).contains(&segments)
        && highest <= segments
        && extra.is_multiple_of(2)
        && extra < 256
        && (first_block(segments + 1)..=first_block(MAX_SEGMENTS + 1)).contains(&start)
}

/// Whether the directory begins as one should.
pub(super) fn has_plausible_start(disk: &Disk) -> bool {
    segment(disk, 1).is_some_and(|bytes| {
        has_plausible_header(&bytes) && Entry::parse(&bytes[HEADER_SIZE..], 0).is_some()
    })
}
