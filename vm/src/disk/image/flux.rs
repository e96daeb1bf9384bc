//! The flux tracks of WOZ 2.1, which are turned into bits as a drive would read them.
//!
//! INFO gives the block of a FLUX chunk, which maps quarter tracks as TMAP does. Each byte of such a track is the time to
//! the next change of flux, in eighths of a microsecond; 255 is added to the byte after it.

use std::collections::BTreeSet;

use super::{Container, Image, ImageError, Placement, QUARTER_TRACKS, long, set_long, woz};
use crate::disk::{BLOCK_SIZE, word};

/// Offsets in the file, whose first three chunks have fixed places.
const CHECKSUM: usize = 8;
const INFO: usize = 20;
const FLUX_BLOCK: usize = INFO + 46;
const TRACK_MAP: usize = 88;
const TRACK_ENTRIES: usize = 256;

const ENTRY_SIZE: usize = 8;
const FIRST_VERSION_WITH_FLUX: u8 = 3;
const TICKS_PER_BIT: usize = 32;
/// Four turns of a disk that changes its flux at every bit.
const LONGEST_TRACK: usize = 200_000;

pub(super) fn read(bytes: &[u8]) -> Result<Image, ImageError> {
    let map = flux_map(bytes).ok_or(ImageError::Unknown)?;
    let mut converted = bytes.to_vec();
    let mut done = BTreeSet::new();
    for (quarter, &index) in
        map.iter().enumerate().filter(|(_, index)| usize::from(**index) < QUARTER_TRACKS)
    {
        converted[TRACK_MAP + quarter] = index;
        if done.insert(index) {
            let entry = TRACK_ENTRIES + ENTRY_SIZE * usize::from(index);
            let start = usize::from(word(bytes, entry)) * BLOCK_SIZE;
            let place = start..start + long(bytes, entry + 4).min(LONGEST_TRACK);
            let count = converted.get_mut(place).map_or(0, turn_into_bits);
            set_long(&mut converted, entry + 4, count);
        }
    }
    if long(bytes, CHECKSUM) == crc32fast::hash(&bytes[CHECKSUM + 4..]) as usize {
        woz::seal(&mut converted);
    }
    Ok(Image {
        container: Container::Flux,
        placement: Placement::Derived,
        ..woz::read(&converted)?
    })
}

fn flux_map(bytes: &[u8]) -> Option<&[u8]> {
    let start = bytes.get(..TRACK_ENTRIES + ENTRY_SIZE * QUARTER_TRACKS)?;
    let chunk = bytes.get(usize::from(word(start, FLUX_BLOCK)) * BLOCK_SIZE..)?;
    let has_flux = start.starts_with(b"WOZ2") && start[INFO] >= FIRST_VERSION_WITH_FLUX;
    chunk.strip_prefix(b"FLUX").filter(|_| has_flux)?.get(4..4 + QUARTER_TRACKS)
}

/// Replaces the times with bits, of which no byte makes more than eight, and counts those.
fn turn_into_bits(track: &mut [u8]) -> usize {
    let times = track.to_vec();
    track.fill(0);
    let mut count = 0;
    for gap in times.split_inclusive(|&time| time != u8::MAX) {
        let ticks: usize = gap.iter().map(|&time| usize::from(time)).sum();
        count += ((ticks + TICKS_PER_BIT / 2) / TICKS_PER_BIT).max(1);
        track[(count - 1) / 8] |= 0x80 >> ((count - 1) % 8);
    }
    count
}
