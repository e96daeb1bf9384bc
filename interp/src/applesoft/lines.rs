//! The chain of lines in memory.

use std::ops::Range;

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::zp;

use super::error::{Exit, Flow};
use super::listing::HEADER;
use super::scan;

/// More lines than 64K can hold.
const TOO_MANY: u32 = 0x1_0000;

/// What FNDLIN came to.
pub(super) struct Search {
    /// The first line whose number is not below the one wanted, or else the end marker.
    pub line: u16,
    pub found: Flow<bool>,
    /// The bytes that decided it.
    pub passed: Range<usize>,
    pub lines: u32,
}

#[inline(always)]
pub(super) fn is_end_marker(memory: &Memory, line: u16) -> bool {
    memory.byte(line.wrapping_add(1)) == 0
}

#[inline(always)]
pub(super) fn number_of(memory: &Memory, line: u16) -> u16 {
    memory.word(line.wrapping_add(2))
}

/// FNDLIN.
pub(super) fn find(memory: &Memory, first: u16, number: u16) -> Search {
    let (mut line, mut lines) = (first, 0);
    let (mut lowest, mut highest) = (first, first);
    while !is_end_marker(memory, line) && number_of(memory, line) < number && lines < TOO_MANY {
        line = memory.word(line);
        (lowest, highest, lines) = (lowest.min(line), highest.max(line), lines + 1);
    }
    let ended = is_end_marker(memory, line);
    let found = if lines < TOO_MANY {
        Ok(!ended && number_of(memory, line) == number)
    } else {
        Err(Exit::Endless)
    };
    // Variables follow the end marker's two bytes.
    let passed =
        lowest.into()..usize::from(highest) + if ended && line == highest { 2 } else { HEADER };
    Search { line, found, passed, lines }
}

/// GOTO searches on from the present line only if the target's high byte is greater.
pub(super) fn start_of_search(memory: &Memory, number: u16, line_end: u16) -> u16 {
    if number >> 8 > memory.word(zp::CURLIN) >> 8 {
        line_end.wrapping_add(1)
    } else {
        memory.word(zp::TXTTAB)
    }
}

/// Points each line's link at whatever follows its closing zero.
pub(super) fn relink(memory: &mut Memory) {
    let mut line = memory.word(zp::TXTTAB);
    while !is_end_marker(memory, line) {
        // The ROM takes the first byte of the text for granted.
        let Some(text) = line.checked_add(HEADER as u16 + 1) else { return };
        let Some(next) = text.checked_add(scan::line_length(memory.tail(text)) as u16 + 1) else {
            return;
        };
        memory.write(line, &next.to_le_bytes());
        line = next;
    }
}
