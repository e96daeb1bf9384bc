//! The bytes of a file as places on its disk, so that a scan copies nothing and a hole costs nothing.

use std::fmt;
use std::ops::Range;

use crate::disk::{BLOCK_SIZE, BadSector, Disk, SECTOR_SIZE, TrackSector};

/// What a file system allocates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// One of DOS's sectors.
    Sector(TrackSector),
    /// A block.
    Block(u16),
}

impl Unit {
    /// The places in the image of its one or two sectors.
    pub(super) fn indices(
        self,
        disk: &Disk,
    ) -> Result<impl Iterator<Item = u32> + use<>, BadSector> {
        let (indices, count) = match self {
            Self::Sector(address) => ([disk.sector_index(address)?; 2], 1),
            Self::Block(number) => (disk.block_indices(number)?, 2),
        };
        Ok(indices.into_iter().take(count))
    }

    fn size(self) -> u32 {
        (if let Self::Sector(_) = self { SECTOR_SIZE } else { BLOCK_SIZE }) as u32
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sector(address) => address.fmt(f),
            Self::Block(number) => write!(f, "block {number}"),
        }
    }
}

/// A run of bytes with holes.
#[derive(Clone, Debug, Default)]
pub struct Stream {
    /// Each unit with its offset, in order.
    units: Vec<(u32, Unit)>,
    /// The part that is the contents: after any header, and before the slack in the last unit.
    window: Range<u32>,
}

impl Stream {
    /// Adds the stream's `nth` unit, which must come after those that it has.
    pub(in crate::disk) fn push(&mut self, nth: u32, unit: Unit) {
        self.units.push((nth * unit.size(), unit));
    }

    pub(in crate::disk) fn with_window(self, window: Range<u32>) -> Self {
        Self { window, ..self }
    }

    /// The same units from end to end, header and slack included.
    pub fn as_stored(&self) -> Self {
        self.clone().with_window(0..self.stored_length())
    }

    pub(in crate::disk) fn stored_length(&self) -> u32 {
        self.units.last().map_or(0, |(offset, unit)| offset + unit.size())
    }

    pub(super) fn units(&self) -> impl Iterator<Item = Unit> {
        self.units.iter().map(|(_, unit)| *unit)
    }

    /// How many bytes there are, holes included.
    pub fn length(&self) -> u32 {
        self.window.len() as u32
    }

    /// The stretches for which nothing is allocated.
    pub fn holes(&self) -> Vec<Range<u32>> {
        let Range { start, end } = self.window;
        let inside = |offset: u32| offset.clamp(start, end) - start;
        let ends = self.units.iter().map(|(offset, unit)| offset + unit.size());
        let starts = self.units.iter().map(|(offset, _)| *offset).chain([end]);
        let gaps =
            [0].into_iter().chain(ends).zip(starts).map(|(from, to)| inside(from)..inside(to));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    /// The bytes that are allocated and readable, a sector at a time, each with its offset.
    pub fn pieces<'a>(&'a self, disk: &'a Disk) -> impl Iterator<Item = (u32, &'a [u8])> {
        let sectors = self.units.iter().flat_map(|&(offset, unit)| {
            (offset..).step_by(SECTOR_SIZE).zip(unit.indices(disk).into_iter().flatten())
        });
        sectors.filter_map(|(offset, index)| {
            let from = offset.max(self.window.start);
            let to = self.window.end.min(offset + SECTOR_SIZE as u32);
            let part = (from < to).then(|| (from - offset) as usize..(to - offset) as usize)?;
            Some((from - self.window.start, &disk.read(index).ok()?[part]))
        })
    }

    /// All the bytes, with zeros for holes and for what cannot be read.
    pub fn read(&self, disk: &Disk) -> Vec<u8> {
        let mut bytes = vec![0; self.length() as usize];
        for (offset, piece) in self.pieces(disk) {
            bytes[offset as usize..][..piece.len()].copy_from_slice(piece);
        }
        bytes
    }
}
