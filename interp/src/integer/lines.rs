//! The lines of the program in memory, which lie in order from PP up to HIMEM.

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::integer::zp;

use super::Integer;
use super::error::{BasicError, Exit, Flow, require};

/// A line's length and number.
pub(super) const HEADER: u16 = 3;
const CYCLES_PER_LINE_PASSED: u64 = 66;

pub(super) fn number_of(memory: &Memory, line: u16) -> u16 {
    memory.word(line.wrapping_add(1))
}

impl Integer<'_> {
    /// Where the line with a number starts and ends, or where it would. The search starts at `line`.
    pub(super) fn find_line(&mut self, mut line: u16, number: u16) -> Flow<(u16, u16)> {
        let (memory, end) = (&self.apple.memory, self.word(zp::HIMEM));
        while line < end && number_of(memory, line) <= number {
            let next = line.saturating_add(memory.byte(line).into());
            if next == line {
                return Err(Exit::Endless);
            }
            if number_of(memory, line) == number {
                return Ok((line, next));
            }
            self.apple.clock.spend(CYCLES_PER_LINE_PASSED);
            line = next;
        }
        Ok((line, line))
    }

    /// Puts some bytes in place of some lines, by moving the lines before them.
    pub(super) fn replace_lines(&mut self, (start, end): (u16, u16), bytes: &[u8]) -> Flow {
        let first = self.word(zp::PP);
        let moved =
            [self.apple.memory.slice(first, start.saturating_sub(first).into()), bytes].concat();
        self.place_program(end, &moved)
    }

    /// Writes the first lines of the program so that they end at an address.
    pub(super) fn place_program(&mut self, end: u16, bytes: &[u8]) -> Flow {
        let start = usize::from(end).checked_sub(bytes.len()).ok_or(BasicError::MemoryFull)? as u16;
        require(start >= self.word(zp::PV), BasicError::MemoryFull)?;
        self.apple.memory.write(start, bytes);
        self.set_word(zp::PP, start);
        Ok(())
    }
}
