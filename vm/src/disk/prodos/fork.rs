//! The blocks of a file: up to two levels of index above its data.
//!
//! An index has the low bytes of 256 block numbers in its first half and their high bytes in its second. Block 0
//! stands for a hole, which reads as zeros.

use super::{Error, Storage, bitmap};
use crate::disk::{BLOCK_SIZE, Block, Disk, set_word, word};

/// The longest file: its length has 24 bits.
pub const MAX_LENGTH: u32 = 0xFF_FFFF;

const POINTERS: u32 = 256;
/// The storage types that are trees of blocks, by their levels of index.
const BY_LEVELS: [Storage; 3] = [Storage::Seedling, Storage::Sapling, Storage::Tree];

/// Where a file's bytes are, as an entry holds it: key block, blocks used and three bytes of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fork {
    pub storage: Storage,
    pub key_block: u16,
    pub blocks: u16,
    pub length: u32,
}

impl Fork {
    /// An empty file, which has one block.
    pub(super) fn seedling(disk: &mut Disk) -> Result<Self, Error> {
        Ok(Self {
            storage: Storage::Seedling,
            key_block: bitmap::allocate(disk)?,
            blocks: 1,
            length: 0,
        })
    }

    pub(super) fn parse(storage: u8, bytes: &[u8]) -> Self {
        Self {
            storage: Storage::from_nibble(storage),
            key_block: word(bytes, 0),
            blocks: word(bytes, 2),
            length: u32::from_le_bytes([bytes[4], bytes[5], bytes[6], 0]),
        }
    }

    pub(super) fn store(&self, bytes: &mut [u8]) {
        set_word(bytes, 0, self.key_block);
        set_word(bytes, 2, self.blocks);
        bytes[4..7].copy_from_slice(&self.length.to_le_bytes()[..3]);
    }

    /// The data fork and the resource fork that the key block of a forked file describes.
    pub(super) fn both(key: &Block) -> [Self; 2] {
        [0, BLOCK_SIZE / 2].map(|start| Self::parse(key[start], &key[start + 1..]))
    }

    /// Makes this the data fork of a forked file.
    pub(super) fn with_resource(self, disk: &mut Disk, contents: &[u8]) -> Result<Self, Error> {
        self.levels()?;
        let length = u32::try_from(contents.len()).ok().filter(|&length| length <= MAX_LENGTH);
        let mut resource =
            Self { length: length.ok_or(Error::OutOfRange)?, ..Self::seedling(disk)? };
        for (nth, part) in (0..).zip(contents.chunks(BLOCK_SIZE)) {
            let block = resource.block_for_writing(disk, nth)?;
            disk.update_block(block, |bytes| bytes[..part.len()].copy_from_slice(part))?;
        }
        let key_block = bitmap::allocate(disk)?;
        disk.update_block(key_block, |key| {
            for (fork, half) in [self, resource].iter().zip(key.chunks_mut(BLOCK_SIZE / 2)) {
                half[0] = fork.storage.nibble();
                fork.store(&mut half[1..]);
            }
        })?;
        let blocks = self.blocks.wrapping_add(resource.blocks + 1);
        Ok(Self { storage: Storage::Forked, key_block, blocks, length: BLOCK_SIZE as u32 })
    }

    /// How many levels of index lie above the data.
    pub(super) fn levels(&self) -> Result<u32, Error> {
        let levels = BY_LEVELS.iter().position(|&storage| storage == self.storage);
        Ok(levels.ok_or(Error::UnsupportedStorage)? as u32)
    }

    /// Goes down towards the file's `nth` block. Gives the last block on the way, and how many levels it is short.
    fn descend(&self, disk: &Disk, nth: u32) -> Result<(u16, u32), Error> {
        if self.key_block == 0 {
            return Err(Error::Io);
        }
        let mut block = self.key_block;
        for level in (1..=self.levels()?).rev() {
            match pointer(&disk.block(block)?, place(nth, level)) {
                0 => return Ok((block, level)),
                below => block = below,
            }
        }
        Ok((block, 0))
    }

    /// The file's `nth` block, unless that is a hole.
    pub(super) fn block(&self, disk: &Disk, nth: u32) -> Result<Option<u16>, Error> {
        if levels_to_reach(nth) > self.levels()? {
            return Ok(None);
        }
        let (block, short) = self.descend(disk, nth)?;
        Ok((short == 0).then_some(block))
    }

    /// The file's `nth` block, allocated if need be: first any new key blocks, then an index, then the data.
    pub(super) fn block_for_writing(&mut self, disk: &mut Disk, nth: u32) -> Result<u16, Error> {
        let (levels, wanted) = (self.levels()?, levels_to_reach(nth));
        let needed = if wanted > levels { 2 * wanted - levels } else { self.descend(disk, nth)?.1 };
        if needed > 0 && bitmap::lowest_free(disk, needed as usize)?.len() < needed as usize {
            return Err(Error::DiskFull);
        }
        for level in levels + 1..=wanted {
            let index = self.allocate(disk)?;
            disk.update_block(index, |bytes| set_pointer(bytes, 0, self.key_block))?;
            (self.key_block, self.storage) = (index, BY_LEVELS[level as usize]);
        }
        let (mut block, short) = self.descend(disk, nth)?;
        for level in (1..=short).rev() {
            let below = self.allocate(disk)?;
            disk.update_block(block, |bytes| set_pointer(bytes, place(nth, level), below))?;
            block = below;
        }
        Ok(block)
    }

    /// Gives the file another block.
    pub(super) fn allocate(&mut self, disk: &mut Disk) -> Result<u16, Error> {
        let block = bitmap::allocate(disk)?;
        self.blocks = self.blocks.wrapping_add(1);
        Ok(block)
    }

    /// Frees the blocks past `length` and the indexes that are no longer needed, and zeroes the rest of the last block.
    pub(super) fn truncate(&mut self, disk: &mut Disk, length: u32) -> Result<(), Error> {
        let last = length.saturating_sub(1) / BLOCK_SIZE as u32;
        let mut freed = Vec::new();
        prune(disk, self.key_block, self.levels()?, last, &mut freed)?;
        for levels in (levels_to_reach(last)..self.levels()?).rev() {
            match pointer(&disk.block(self.key_block)?, 0) {
                // The file starts with a hole, so the emptied index serves as the block below it.
                0 => {}
                first => freed.push(std::mem::replace(&mut self.key_block, first)),
            }
            self.storage = BY_LEVELS[levels as usize];
        }
        if let Some(block) = self.block(disk, last)? {
            let kept = length as usize - last as usize * BLOCK_SIZE;
            disk.update_block(block, |bytes| bytes[kept..].fill(0))?;
        }
        self.blocks = self.blocks.wrapping_sub(freed.len() as u16);
        bitmap::release(disk, freed)
    }

    /// Frees every block.
    pub(super) fn destroy(&self, disk: &mut Disk) -> Result<(), Error> {
        let mut freed = Vec::new();
        uproot(disk, self.key_block, self.levels()?, &mut freed)?;
        bitmap::release(disk, freed)
    }
}

/// Frees both forks of a forked file, and its key block.
pub(super) fn destroy_both(disk: &mut Disk, key_block: u16) -> Result<(), Error> {
    for fork in Fork::both(&disk.block(key_block)?) {
        fork.destroy(disk)?;
    }
    bitmap::release(disk, [key_block])
}

/// Cuts off all that follows the `last`th data block under an index.
fn prune(
    disk: &mut Disk,
    index: u16,
    level: u32,
    last: u32,
    freed: &mut Vec<u16>,
) -> Result<(), Error> {
    if level == 0 || index == 0 || levels_to_reach(last) > level {
        return Ok(());
    }
    let mut bytes = disk.block(index)?;
    let kept = place(last, level);
    for place in kept + 1..POINTERS as usize {
        uproot(disk, pointer(&bytes, place), level - 1, freed)?;
        set_pointer(&mut bytes, place, 0);
    }
    disk.write_block(index, &bytes)?;
    prune(disk, pointer(&bytes, kept), level - 1, last % span(level), freed)
}

/// Lists a block and all below it. ProDOS swaps the halves of each index that it frees, which undeleting reverses.
fn uproot(disk: &mut Disk, block: u16, level: u32, freed: &mut Vec<u16>) -> Result<(), Error> {
    if block == 0 {
        return Ok(());
    }
    freed.push(block);
    if level > 0 {
        let bytes = disk.block(block)?;
        for below in pointers(&bytes) {
            uproot(disk, below, level - 1, freed)?;
        }
        disk.update_block(block, swap_halves)?;
    }
    Ok(())
}

pub(super) fn swap_halves(index: &mut Block) {
    index.rotate_left(BLOCK_SIZE / 2);
}

fn levels_to_reach(nth: u32) -> u32 {
    nth.checked_ilog(POINTERS).map_or(0, |log| log + 1)
}

/// How many data blocks each pointer of an index at `level` covers.
pub(super) fn span(level: u32) -> u32 {
    POINTERS.pow(level - 1)
}

/// Which pointer of an index at `level` leads to the `nth` data block.
fn place(nth: u32, level: u32) -> usize {
    (nth / span(level) % POINTERS) as usize
}

pub(super) fn pointers(index: &Block) -> impl Iterator<Item = u16> {
    (0..POINTERS as usize).map(|place| pointer(index, place))
}

fn pointer(index: &Block, place: usize) -> u16 {
    u16::from_le_bytes([index[place], index[place + BLOCK_SIZE / 2]])
}

fn set_pointer(index: &mut Block, place: usize, block: u16) {
    [index[place], index[place + BLOCK_SIZE / 2]] = block.to_le_bytes();
}
