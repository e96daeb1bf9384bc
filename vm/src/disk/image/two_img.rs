//! 2MG, the "universal" image: a header of 64 bytes, the disk, and perhaps a comment.
//!
//! | offset | holds |
//! | --- | --- |
//! | $00 | `2IMG`, then four letters for the program that wrote it |
//! | $08, $0A | length of the header; version |
//! | $0C | format: 0 DOS order, 1 ProDOS order, 2 nibbles |
//! | $10 | flags: the volume number in the low byte, if bit 8 is set; bit 31 if write-protected |
//! | $14, $18, $1C | blocks; offset of the disk; its length |

use super::{Container, Image, ImageError, Placement, long, nib, plain, set_long, truncation};
use crate::disk::{BLOCK_SIZE, DEFAULT_VOLUME, Disk, Layout, dos33};

const SIGNATURE: &[u8] = b"2IMG";
const OUR_START: &[u8] = b"2IMGTRAP\x40\0\x01\0";
const HEADER_LENGTH: usize = 64;
const FORMAT: usize = 0x0C;
const FLAGS: usize = 0x10;
const BLOCKS: usize = 0x14;
const START: usize = 0x18;
const LENGTH: usize = 0x1C;

const DOS_ORDER: usize = 0;
const PRODOS_ORDER: usize = 1;
const NIBBLES: usize = 2;
const HAS_VOLUME: usize = 0x100;
const LOCKED: usize = 1 << 31;

pub(super) fn read(bytes: &[u8]) -> Result<Image, ImageError> {
    if !bytes.starts_with(SIGNATURE) {
        return Err(ImageError::Unknown);
    }
    truncation(bytes, HEADER_LENGTH).map_or(Ok(()), Err)?;
    let container = Container::TwoImg;
    let start = long(bytes, START).max(HEADER_LENGTH);
    // Some programs leave the length at zero.
    let length = match long(bytes, LENGTH) {
        0 => long(bytes, BLOCKS).saturating_mul(BLOCK_SIZE),
        length => length,
    };
    let end = start.saturating_add(length);
    let flaw = truncation(bytes, end);
    let unusable = flaw.clone().unwrap_or(ImageError::BadHeader(container));
    let payload = bytes.get(start..end.min(bytes.len())).ok_or(unusable.clone())?;
    let order = match long(bytes, FORMAT) {
        DOS_ORDER => Layout::DosOrder,
        PRODOS_ORDER => Layout::ProdosOrder,
        NIBBLES => {
            let image = nib::read_at(bytes, start, length).ok_or(unusable)?;
            return Ok(Image { container, flaw, ..image });
        }
        _ => return Err(ImageError::BadHeader(container)),
    };
    let flags = long(bytes, FLAGS);
    let volume = if flags & HAS_VOLUME == 0 { DEFAULT_VOLUME } else { flags as u8 };
    let disk = plain::best_fit(payload, order, volume)
        .or_else(|| plain::with_size(payload, Layout::Blocks, payload.len(), volume))
        .ok_or(unusable)?;
    let flaw = flaw.or_else(|| truncation(payload, disk.base.bytes.len()));
    Ok(Image { container, disk, flaw, placement: Placement::Sectors(start) })
}

pub(super) fn write(disk: &Disk) -> Option<Vec<u8>> {
    let (format, payload) = match disk.sectors_per_track() {
        13 => (NIBBLES, nib::write(disk)?),
        _ if dos33::is_present(disk) => (DOS_ORDER, disk.in_sector_order()),
        _ => (PRODOS_ORDER, disk.in_block_order()),
    };
    let mut bytes = header(format, disk.blocks() as usize, payload.len());
    if disk.volume() != DEFAULT_VOLUME {
        set_long(&mut bytes, FLAGS, HAS_VOLUME | usize::from(disk.volume()));
    }
    bytes.extend(payload);
    Some(bytes)
}

/// The header for `length` bytes of blocks.
pub(super) fn header_for_blocks(length: usize) -> Vec<u8> {
    header(PRODOS_ORDER, length / BLOCK_SIZE, length)
}

fn header(format: usize, blocks: usize, length: usize) -> Vec<u8> {
    let mut bytes = OUR_START.to_vec();
    bytes.resize(HEADER_LENGTH, 0);
    for (offset, value) in
        [(FORMAT, format), (BLOCKS, blocks), (START, HEADER_LENGTH), (LENGTH, length)]
    {
        set_long(&mut bytes, offset, value);
    }
    bytes
}

pub(super) fn is_locked(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE) && bytes.len() >= HEADER_LENGTH && long(bytes, FLAGS) & LOCKED != 0
}
