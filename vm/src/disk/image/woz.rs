//! WOZ 1 and 2: a signature, a CRC-32 of the rest, then chunks that each have a name and a length.
//!
//! | chunk | holds |
//! | --- | --- |
//! | INFO | version; 1 for a 5.25-inch disk; from $05 the program that wrote it |
//! | TMAP | for each quarter track, an index into TRKS, or $FF |
//! | TRKS, version 1 | 6,656 bytes a track: its bits, and their number at 6,648 |
//! | TRKS, version 2 | 160 times: first block of the file, blocks, bits |

use std::ops::Range;

use super::track::{self, Track};
use super::{
    Container, Image, ImageError, Placement, QUARTER_TRACKS, Surface, long, set_long, truncation,
};
use crate::disk::{BLOCK_SIZE, Disk, set_word, word};

const SIGNATURE_END: &[u8] = b"\xFF\n\r\n";
const CHECKSUM: usize = 8;
const HEADER_LENGTH: usize = 12;
const CHUNK_HEADER_LENGTH: usize = 8;
const INFO_LENGTH: usize = 60;
const NO_TRACK: u8 = 0xFF;
const FIVE_INCH: u8 = 1;

const OLD_TRACK_SIZE: usize = 6656;
const OLD_BIT_COUNT: usize = 6648;
const TRACK_ENTRY_SIZE: usize = 8;
const FIRST_TRACK_BLOCK: usize = 3;
const BLOCKS_PER_TRACK: usize = 13;
/// One turn of the disk at four microseconds a bit is 50,000.
pub(super) const USUAL_BITS: usize = 50_000;
const GAP: usize = 16;

pub(super) fn read(bytes: &[u8]) -> Result<Image, ImageError> {
    let version = match bytes {
        [b'W', b'O', b'Z', digit @ (b'1' | b'2'), rest @ ..] if rest.starts_with(SIGNATURE_END) => {
            digit - b'0'
        }
        _ => return Err(ImageError::Unknown),
    };
    let container = Container::Woz(version);
    let cut_short = chunks(bytes).last().and_then(|(_, range)| truncation(bytes, range.end));
    let unusable = cut_short.clone().unwrap_or(ImageError::BadHeader(container));
    let start_of = |wanted: &[u8], least: usize| {
        let start = chunks(bytes).find(|(name, _)| *name == wanted).map(|(_, range)| range.start);
        start.filter(|start| start + least <= bytes.len()).ok_or(unusable.clone())
    };
    if bytes[start_of(b"INFO", INFO_LENGTH)? + 1] != FIVE_INCH {
        return Err(ImageError::Unsupported(
            "a WOZ image of a 3.5-inch disk; convert it to .po first, with CiderPress2",
        ));
    }
    let map = &bytes[start_of(b"TMAP", QUARTER_TRACKS)?..][..QUARTER_TRACKS];
    let table = start_of(b"TRKS", 0)?;
    let quarters: Vec<Track> =
        map.iter().map(|&index| locate(bytes, version, table, index).unwrap_or_default()).collect();
    let tracks: Vec<Track> = quarters.iter().copied().step_by(4).collect();
    let no_sectors =
        ImageError::Unsupported("the disk is blank or copy-protected: it has no sectors");
    let surface = Surface::of(bytes, &quarters);
    let disk = track::decode(bytes, &tracks).or_else(|| surface.without_sectors());
    let disk = disk.ok_or(cut_short.clone().unwrap_or(no_sectors))?.with_surface(surface);
    // A checksum of zero means that none was taken.
    let is_altered = ![0, checksum(bytes)].contains(&long(bytes, CHECKSUM));
    let flaw = cut_short.or(is_altered.then_some(ImageError::Checksum));
    Ok(Image { container, disk, flaw, placement: Placement::Tracks(tracks) })
}

/// The name and extent of each chunk. The last may reach past the end of the file.
fn chunks(bytes: &[u8]) -> impl Iterator<Item = (&[u8], Range<usize>)> {
    let mut next = HEADER_LENGTH;
    std::iter::from_fn(move || {
        let header = bytes.get(next..)?.get(..CHUNK_HEADER_LENGTH)?;
        let start = next + CHUNK_HEADER_LENGTH;
        next = start.saturating_add(long(header, 4));
        // Padding after the last chunk has no name.
        header[0].is_ascii_uppercase().then_some((&header[..4], start..next))
    })
}

fn locate(bytes: &[u8], version: u8, table: usize, index: u8) -> Option<Track> {
    let index = usize::from(Some(index).filter(|&index| index != NO_TRACK)?);
    let (start, bits) = if version == 1 {
        let start = table + index * OLD_TRACK_SIZE;
        (start, word(bytes.get(start..start + OLD_TRACK_SIZE)?, OLD_BIT_COUNT).into())
    } else {
        let entry = bytes.get(table + index * TRACK_ENTRY_SIZE..)?.get(..TRACK_ENTRY_SIZE)?;
        (usize::from(word(entry, 0)) * BLOCK_SIZE, long(entry, 4))
    };
    Some(Track::of_bits(start, bits.min(4 * USUAL_BITS)))
}

fn checksum(bytes: &[u8]) -> usize {
    crc32fast::hash(&bytes[HEADER_LENGTH..]) as usize
}

pub(super) fn seal(bytes: &mut [u8]) {
    set_long(bytes, CHECKSUM, checksum(bytes));
}

/// Writes version 2.
pub(super) fn write(disk: &Disk) -> Option<Vec<u8>> {
    if !(1..=QUARTER_TRACKS / 4).contains(&disk.tracks().into()) {
        return None;
    }
    let mut tracks = vec![0; QUARTER_TRACKS * TRACK_ENTRY_SIZE];
    for number in 0..disk.tracks() {
        let (mut bits, count) = bits_of(disk, number);
        let entry = &mut tracks[usize::from(number) * TRACK_ENTRY_SIZE..];
        set_word(entry, 0, (FIRST_TRACK_BLOCK + usize::from(number) * BLOCKS_PER_TRACK) as u16);
        set_word(entry, 2, BLOCKS_PER_TRACK as u16);
        set_long(entry, 4, count);
        bits.resize(BLOCKS_PER_TRACK * BLOCK_SIZE, 0);
        tracks.extend(bits);
    }
    // The head also reads a track from a quarter step to either side.
    let map = (1..=QUARTER_TRACKS as u8)
        .map(|next| if next % 4 == 3 || next / 4 >= disk.tracks() { NO_TRACK } else { next / 4 });

    let mut bytes = [b"WOZ2", SIGNATURE_END, &[0; 4]].concat();
    for (name, chunk) in [(b"INFO", info(disk)), (b"TMAP", map.collect()), (b"TRKS", tracks)] {
        bytes.extend([&name[..], &(chunk.len() as u32).to_le_bytes(), &chunk].concat());
    }
    seal(&mut bytes);
    Some(bytes)
}

fn info(disk: &Disk) -> Vec<u8> {
    let (version, protected, synchronized, cleaned) = (2, 0, 0, 1);
    let (sides, bit_time) = (1, 32);
    let boot_format = if disk.sectors_per_track() == 16 { 1 } else { 2 };
    let mut info = vec![version, FIVE_INCH, protected, synchronized, cleaned];
    info.extend(format!("{:32}", "Trapdoor").bytes());
    info.extend([sides, boot_format, bit_time, 0, 0, 0, 0, BLOCKS_PER_TRACK as u8]);
    info.resize(INFO_LENGTH, 0);
    info
}

/// The bits of a track, packed from the top of each byte, and their number.
fn bits_of(disk: &Disk, number: u8) -> (Vec<u8>, usize) {
    let mut nibbles = track::encode(disk, number, GAP).into_iter();
    let mut bits = Vec::new();
    while let Some((nibble, width)) =
        nibbles.next().or((bits.len() < USUAL_BITS).then_some(track::GAP_NIBBLE))
    {
        bits.extend((0..width).map(|bit| (u16::from(nibble) << bit >> 7) as u8 & 1));
    }
    let pack = |eight: &[u8]| eight.iter().enumerate().map(|(at, bit)| bit << (7 - at)).sum();
    (bits.chunks(8).map(pack).collect(), bits.len())
}
