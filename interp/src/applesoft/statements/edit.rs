//! Changing the program: a typed line, and DEL.

use trapdoor_machine::apple2::Flags;
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Flow, require};
use crate::applesoft::listing::HEADER;
use crate::applesoft::{Applesoft, lines};

/// Any link will do that is no end marker, until the lines are relinked.
const SOME_LINK: [u8; 2] = [1, 1];

impl Applesoft {
    /// FNDLIN: the line with this number or else the next, and whether it has the number.
    pub(crate) fn find_line(&mut self, number: u16) -> Flow<(u16, bool)> {
        self.find_line_from(self.apple.memory.word(zp::TXTTAB), number)
    }

    pub(crate) fn find_line_from(&mut self, first: u16, number: u16) -> Flow<(u16, bool)> {
        let search = lines::find(&self.apple.memory, first, number);
        self.apple.memory.set_word(zp::LOWTR, search.line);
        self.apple.cpu.set_flag(Flags::CARRY, search.found?);
        Ok((search.line, search.found?))
    }

    pub(super) fn enter_line(&mut self, number: u16, tokens: &[u8]) -> Flow {
        let (line, exists) = self.find_line(number)?;
        if exists {
            self.remove_text(line, self.apple.memory.word(line));
        }
        if !tokens.is_empty() {
            let memory = &mut self.apple.memory;
            memory.set_word(zp::FRETOP, memory.word(zp::MEMSIZ));
            for pointer in [zp::ARYTAB, zp::STREND] {
                memory.set_word(pointer, memory.word(zp::VARTAB));
            }
            self.open_gap(line, (HEADER + tokens.len() + 1) as u16)?;
            self.apple
                .memory
                .write(line, &[&SOME_LINK, &number.to_le_bytes(), tokens, &[0]].concat());
            self.apple.memory.set_word(zp::VARTAB, self.apple.memory.word(zp::STREND));
        }
        self.jump(entry::LINKSET)
    }

    /// Closes up the program, and whatever lies between its end marker and VARTAB.
    fn remove_text(&mut self, start: u16, end: u16) {
        let memory = &mut self.apple.memory;
        let rest = memory.slice(end, memory.word(zp::VARTAB).saturating_sub(end).into()).to_vec();
        memory.write(start, &rest);
        memory.set_word(zp::VARTAB, start.wrapping_add(rest.len() as u16));
    }

    /// DEL, which ends the program unless its range is backwards.
    pub(crate) fn delete_lines(&mut self) -> Flow {
        require(self.current_byte().is_ascii_digit(), BasicError::Syntax)?;
        self.apple.memory.set_word(zp::VARTAB, self.apple.memory.word(zp::PRGEND));
        let first = self.read_line_number()?;
        self.expect_byte(b',')?;
        let last = self.read_line_number()?;
        let ((start, _), (end, _)) = (self.find_line(first)?, self.find_line(last + 1)?);
        if end < start {
            return Ok(());
        }
        self.remove_text(start, end);
        self.jump(entry::LINKSET)
    }

    /// LINKSET, where a LOAD ends too.
    pub(crate) fn finish_editing(&mut self) -> Flow {
        self.apple.push_return(entry::RESTART);
        self.rewind_and_clear()?;
        lines::relink(&mut self.apple.memory);
        self.store(zp::PRGEND, self.apple.memory.word(zp::VARTAB).to_le_bytes())
    }
}
