//! A file on its way to a disk.

use std::ops::Range;

use super::file_type::Type;
use super::manifest::ProdosDetails;

/// A file that is ready to be written to a disk.
pub struct Incoming {
    pub name: String,
    pub file_type: Type,
    pub aux_type: u16,
    pub locked: bool,
    pub details: Option<ProdosDetails>,
    pub contents: Vec<u8>,
    pub holes: Vec<Range<u32>>,
    pub resource: Option<Vec<u8>>,
}

impl Incoming {
    /// The stretches between the holes, each with its offset.
    pub fn stretches(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let starts = [0].into_iter().chain(self.holes.iter().map(|hole| hole.end));
        let ends = self.holes.iter().map(|hole| hole.start).chain([self.contents.len() as u32]);
        starts.zip(ends).filter_map(|(start, end)| {
            Some((start, self.contents.get(start as usize..end as usize)?))
        })
    }
}
