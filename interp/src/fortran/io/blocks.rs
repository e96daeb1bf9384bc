//! The unformatted sequential file of RT-11 FORTRAN IV.
//!
//! Records run on through blocks of 512 bytes. The last word of a block counts the records that end in it,
//! with bit 15 set in the last block. The words below that are the offsets of those ends, going down.

use serde::{Deserialize, Serialize};

use std::io::SeekFrom;

use trapdoor_machine::pdp11::{Errno, Fd, System};

use super::{Failure, MAX_RECORD};

const BLOCK: usize = 512;
const LAST: usize = 0x8000;

/// A place between records.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cursor {
    block: u64,
    /// How many of the block's ends lie behind it.
    ends: usize,
}

#[derive(Default)]
struct Block {
    data: Vec<u8>,
    ends: Vec<usize>,
    last: bool,
}

/// The room for data in a block with so many ends.
fn capacity(ends: usize) -> usize {
    (BLOCK - 2).saturating_sub(2 * ends)
}

impl Block {
    /// Where the record begins that follows so many ends.
    fn start(&self, ends: usize) -> usize {
        self.ends[..ends.min(self.ends.len())].last().map_or(0, |&end| end.min(self.data.len()))
    }
}

impl Cursor {
    /// Past the end of the file, a block is empty and the last.
    fn load(self, fd: Fd, system: &mut System<'_>) -> Result<Block, Errno> {
        let mut bytes = [0; BLOCK];
        system.seek(fd, SeekFrom::Start(self.block * BLOCK as u64))?;
        if system.read(fd, &mut bytes)? < BLOCK {
            return Ok(Block { last: true, ..Block::default() });
        }
        let mut words =
            bytes.rchunks(2).map(|word| usize::from(word[0]) | usize::from(word[1]) << 8);
        let count = words.next().unwrap_or(LAST);
        let ends: Vec<_> = words.take(count & !LAST).collect();
        Ok(Block { data: bytes[..capacity(ends.len())].to_vec(), ends, last: count & LAST != 0 })
    }

    fn store(self, block: &Block, fd: Fd, system: &mut System<'_>) -> Result<(), Errno> {
        let mut bytes = block.data.clone();
        bytes.resize(capacity(block.ends.len()), 0);
        let count = block.ends.len() | if block.last { LAST } else { 0 };
        bytes.extend(
            block.ends.iter().rev().chain([&count]).flat_map(|&word| (word as u16).to_le_bytes()),
        );
        system.seek(fd, SeekFrom::Start(self.block * BLOCK as u64))?;
        system.write(fd, &bytes)?;
        system.truncate(fd)
    }

    pub fn read(&mut self, fd: Fd, system: &mut System<'_>) -> Result<Vec<u8>, Failure> {
        let (mut at, mut record) = (*self, Vec::new());
        while record.len() <= MAX_RECORD {
            let block = at.load(fd, system)?;
            let ends_here = at.ends < block.ends.len();
            let end = if ends_here { block.start(at.ends + 1) } else { block.data.len() };
            record.extend(block.data.get(block.start(at.ends)..end).unwrap_or_default());
            if ends_here {
                *self = Self { ends: at.ends + 1, ..at };
                return Ok(record);
            } else if block.last {
                break;
            }
            at = Self { block: at.block + 1, ends: 0 };
        }
        Err(Failure::End)
    }

    pub fn write(
        &mut self,
        mut record: &[u8],
        fd: Fd,
        system: &mut System<'_>,
    ) -> Result<(), Errno> {
        let mut block = self.load(fd, system)?;
        block.data.truncate(block.start(self.ends));
        block.ends.truncate(self.ends);
        while block.data.len() + record.len() > capacity(block.ends.len() + 1) {
            let room = capacity(block.ends.len()) - block.data.len();
            let (head, tail) = record.split_at(room.min(record.len()));
            block.data.extend(head);
            self.store(&Block { last: false, ..block }, fd, system)?;
            (self.block, block, record) = (self.block + 1, Block::default(), tail);
        }
        block.data.extend(record);
        block.ends.push(block.data.len());
        self.ends = block.ends.len();
        self.store(&Block { last: true, ..block }, fd, system)
    }

    /// Goes back to the end of the record before.
    pub fn back(&mut self, fd: Fd, system: &mut System<'_>) -> Result<(), Errno> {
        self.ends = self.ends.saturating_sub(1);
        while self.ends == 0 && self.block > 0 {
            self.block -= 1;
            self.ends = self.load(fd, system)?.ends.len();
        }
        Ok(())
    }
}
