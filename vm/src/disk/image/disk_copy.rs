//! DiskCopy 4.2 (File Type Note $E0/8005), for 3.5-inch disks: a header, the blocks, and 12 bytes of tag for each.
//!
//! | offset | holds, high byte first |
//! | --- | --- |
//! | $00 | the disk's name, after its length |
//! | $40, $44 | the length of the blocks, and of the tags |
//! | $48, $4C | their checksums |
//! | $52 | $0100 |

use super::{Container, Image, ImageError, Placement, big_endian, plain, truncation};
use crate::disk::{BLOCK_SIZE, DEFAULT_VOLUME, Layout};

const HEADER_LENGTH: usize = 0x54;
const LENGTH: usize = 0x40;
const CHECKSUM: usize = 0x48;
const TAG_SIZE: usize = 12;
/// A high-density disk.
const MOST_BLOCKS: usize = 2880;

pub(super) fn read(bytes: &[u8]) -> Result<Image, ImageError> {
    let header = bytes.get(..HEADER_LENGTH).ok_or(ImageError::Unknown)?;
    let [length, tags] = [LENGTH, LENGTH + 4].map(|at| big_endian(&header[at..][..4]));
    let blocks = length / BLOCK_SIZE;
    let is_size = (280..=MOST_BLOCKS).contains(&blocks) || bytes.len() - HEADER_LENGTH == length;
    if header[0] >= 64
        || !header.ends_with(&[1, 0])
        || !is_size
        || ![0, TAG_SIZE * blocks].contains(&tags)
    {
        return Err(ImageError::Unknown);
    }
    let payload = &bytes[HEADER_LENGTH..bytes.len().min(HEADER_LENGTH + length)];
    let floppy =
        plain::best_fit(payload, Layout::ProdosOrder, DEFAULT_VOLUME).filter(|_| blocks == 280);
    let disk = floppy.or_else(|| plain::with_size(payload, Layout::Blocks, length, DEFAULT_VOLUME));
    let disk = disk.ok_or(ImageError::Unknown)?;
    let is_altered = header[CHECKSUM..][..4] != checksum(payload);
    let flaw =
        truncation(bytes, HEADER_LENGTH + length).or(is_altered.then_some(ImageError::Checksum));
    Ok(Image {
        container: Container::DiskCopy,
        disk,
        flaw,
        placement: Placement::Sectors(HEADER_LENGTH),
    })
}

fn checksum(blocks: &[u8]) -> [u8; 4] {
    let words = blocks.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair));
    words.fold(0_u32, |sum, word| sum.wrapping_add(word.into()).rotate_right(1)).to_be_bytes()
}

/// Brings the checksum of a whole image up to date.
pub(super) fn seal(bytes: &mut [u8]) {
    let sum = checksum(&bytes[HEADER_LENGTH..][..big_endian(&bytes[LENGTH..][..4])]);
    bytes[CHECKSUM..][..4].copy_from_slice(&sum);
}
