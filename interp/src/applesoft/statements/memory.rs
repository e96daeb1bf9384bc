//! The statements that lay out memory, look into it, or run what is in it.

use trapdoor_machine::apple2::Flags;
use trapdoor_machine::{KeyWait, Stop};
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Flow, require};
use crate::applesoft::{Applesoft, scan};

/// The stack pointer of a program that has no loop or subroutine open.
pub(crate) const EMPTY_STACK: u8 = 0xF8;
const CYCLES_PER_LOOK: u64 = 14;

impl Applesoft {
    pub(crate) fn new_statement(&mut self) -> Flow {
        // The ROM adds the carry too, which is set when NEW is a statement.
        if self.at_end_of_statement() { self.erase_program(3) } else { Ok(()) }
    }

    /// SCRTCH, leaving a program of this many bytes.
    pub(crate) fn erase_program(&mut self, length: u16) -> Flow {
        let memory = &mut self.apple.memory;
        let start = memory.word(zp::TXTTAB);
        memory.set_byte(zp::LOCK, 0);
        memory.write(start, &[0, 0]);
        memory.set_word(zp::VARTAB, start.wrapping_add(length));
        memory.set_word(zp::PRGEND, start.wrapping_add(length));
        self.rewind_and_clear()
    }

    /// STXTPT.
    pub(crate) fn rewind(&mut self) -> Flow {
        self.store(zp::TXTPTR, self.apple.memory.word(zp::TXTTAB).wrapping_sub(1).to_le_bytes())
    }

    /// SETPTRS.
    pub(crate) fn rewind_and_clear(&mut self) -> Flow {
        self.rewind()?;
        self.clear()
    }

    pub(crate) fn clear_statement(&mut self) -> Flow {
        if self.at_end_of_statement() { self.clear() } else { Ok(()) }
    }

    /// CLEARC. It moves pointers and erases nothing.
    pub(crate) fn clear(&mut self) -> Flow {
        let memory = &mut self.apple.memory;
        for (from, to) in
            [(zp::MEMSIZ, zp::FRETOP), (zp::VARTAB, zp::ARYTAB), (zp::VARTAB, zp::STREND)]
        {
            memory.set_word(to, memory.word(from));
        }
        self.restore()?;
        self.reset_stack()
    }

    /// STKINI: leaves only its own return address, no temporary string, and nothing for CONT.
    pub(crate) fn reset_stack(&mut self) -> Flow {
        let caller = self.apple.pull_word();
        self.apple.cpu.s = EMPTY_STACK;
        self.apple.push_word(caller);
        self.apple.cpu.load_a(0);
        self.apple.memory.set_byte(zp::OLDTEXT + 1, 0);
        self.apple.memory.set_byte(zp::SUBFLG, 0);
        self.store(zp::TEMPPT, [zp::TEMPST as u8])
    }

    pub(crate) fn set_himem(&mut self) -> Flow {
        let top = self.apple.memory.word(zp::LINNUM);
        require(top >= self.apple.memory.word(zp::STREND), BasicError::OutOfMemory)?;
        self.apple.memory.set_word(zp::MEMSIZ, top);
        self.store(zp::FRETOP, top.to_le_bytes())
    }

    pub(crate) fn set_lomem(&mut self) -> Flow {
        let memory = &mut self.apple.memory;
        let bottom = memory.word(zp::LINNUM);
        let allowed = memory.word(zp::VARTAB)..memory.word(zp::MEMSIZ);
        require(allowed.contains(&bottom), BasicError::OutOfMemory)?;
        memory.set_word(zp::VARTAB, bottom);
        self.clear()
    }

    /// A POKE there can change anything, even where the next statement is.
    pub(crate) fn poke_zero_page(&mut self) -> Flow {
        self.apple.memory.set_byte(self.apple.memory.word(zp::LINNUM), self.apple.cpu.x);
        self.next_statement()
    }

    /// WAIT. Each look counts as a step, so that an endless one can be stopped.
    pub(crate) fn wait(&mut self) -> Flow {
        let [mask, inverted] = self.apple.memory.array(zp::FORPNT);
        let stop = loop {
            if self.apple.clock.is_spent() {
                break Stop::BudgetSpent;
            }
            let Some(byte) = self.apple.read(self.apple.memory.word(zp::LINNUM)) else {
                break Stop::WantsKey(KeyWait::Polling);
            };
            self.apple.clock.steps += 1;
            self.apple.clock.idle(CYCLES_PER_LOOK);
            if (byte ^ inverted) & mask != 0 {
                return Ok(());
            }
        };
        Err(self.apple.stop_at(entry::WAIT_LOOP, stop).into())
    }

    /// CALL, with the registers that GETADR leaves, which a BRK shows.
    pub(crate) fn call_address(&mut self) -> Flow {
        let cpu = &mut self.apple.cpu;
        cpu.x = zp::FAC as u8;
        cpu.set_flags_by(cpu.y);
        cpu.set_flag(Flags::CARRY, false);
        self.jump(self.apple.memory.word(zp::LINNUM))
    }

    pub(crate) fn ampersand(&mut self) -> Flow {
        self.current_byte();
        self.jump(zp::AMPERV)
    }

    /// GETARYPT.
    pub(crate) fn find_named_array(&mut self) -> Flow {
        self.current_byte();
        let (left, name) = scan::name(self.rest_of_text()).map_err(|_| BasicError::Syntax)?;
        self.skip_text(self.rest_of_text().len() - left.len());
        self.current_byte();
        self.note_kind(name.kind());
        self.apple.memory.set_word(zp::VARNAM, name.0);
        self.check_variables();
        let array = self.find_array(name)?.ok_or(BasicError::OutOfData)?;
        self.store(zp::LOWTR, array.to_le_bytes())
    }

    /// There is no cassette, so a read fails as a bad one does. A real machine would wait for ever.
    pub(crate) fn read_tape(&mut self) -> Flow {
        self.say("ERR\x07")
    }
}
