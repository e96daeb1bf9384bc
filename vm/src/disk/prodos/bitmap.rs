//! The map of free blocks: a set bit is a free block, with block 0 in the top bit of the first byte.

use std::ops::Range;

use super::directory::{self, ROOT_BLOCK};
use super::{EMPTY_BLOCK, Error};
use crate::disk::{BLOCK_SIZE, Disk};

const BITS_PER_BLOCK: u16 = 8 * BLOCK_SIZE as u16;

/// The blocks that hold the map.
pub(super) fn extent(disk: &Disk) -> Result<Range<u16>, Error> {
    let first = directory::bitmap_block(disk)?;
    let count = directory::total_blocks(disk)?.div_ceil(BITS_PER_BLOCK);
    Ok(first..first.checked_add(count).filter(|_| first > ROOT_BLOCK).ok_or(Error::Io)?)
}

pub(super) fn format(disk: &mut Disk) -> Result<(), Error> {
    let map = extent(disk)?;
    for block in map.clone() {
        disk.write_block(block, &EMPTY_BLOCK)?;
    }
    release(disk, map.end..directory::total_blocks(disk)?)
}

/// The lowest free blocks, up to `most` of them.
pub(super) fn lowest_free(disk: &Disk, most: usize) -> Result<Vec<u16>, Error> {
    let map = extent(disk)?;
    let end = u32::from(directory::total_blocks(disk)?).min(disk.blocks());
    // A damaged map must not give away the blocks by which it is found.
    let usable =
        |&block: &u16| block > ROOT_BLOCK && u32::from(block) < end && !map.contains(&block);
    let mut free = Vec::new();
    for number in map.clone() {
        let bytes = disk.block(number)?;
        let eights = ((number - map.start) * BITS_PER_BLOCK..=u16::MAX).step_by(8).zip(bytes);
        let blocks = eights.filter(|&(_, byte)| byte != 0).flat_map(|(first, byte)| {
            (0..8).filter(move |bit| byte & (0x80 >> bit) != 0).map(move |bit| first + bit)
        });
        free.extend(blocks.filter(usable).take(most - free.len()));
        if free.len() == most {
            break;
        }
    }
    Ok(free)
}

/// How many blocks the map marks as free.
pub fn free_blocks(disk: &Disk) -> Result<u16, Error> {
    Ok(lowest_free(disk, usize::MAX)?.len() as u16)
}

/// Takes the lowest free block and zeroes it.
pub(super) fn allocate(disk: &mut Disk) -> Result<u16, Error> {
    let block = *lowest_free(disk, 1)?.first().ok_or(Error::DiskFull)?;
    mark(disk, [block], false)?;
    disk.write_block(block, &EMPTY_BLOCK)?;
    Ok(block)
}

pub(super) fn release(disk: &mut Disk, blocks: impl IntoIterator<Item = u16>) -> Result<(), Error> {
    mark(disk, blocks, true)
}

fn mark(disk: &mut Disk, blocks: impl IntoIterator<Item = u16>, free: bool) -> Result<(), Error> {
    let (first, total) = (extent(disk)?.start, directory::total_blocks(disk)?);
    for block in blocks {
        if block >= total {
            return Err(Error::Io);
        }
        let mask = 0x80 >> (block % 8);
        disk.update_block(first + block / BITS_PER_BLOCK, |bytes| {
            let byte = &mut bytes[usize::from(block % BITS_PER_BLOCK / 8)];
            *byte = if free { *byte | mask } else { *byte & !mask };
        })?;
    }
    Ok(())
}
