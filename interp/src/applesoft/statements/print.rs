//! PRINT, and the character output under it.

use trapdoor_machine::apple2::key;
use trapdoor_roms::{entry, zp};

use crate::applesoft::Applesoft;
use crate::applesoft::error::{Exit, Flow};
use crate::applesoft::op::Phrase;

const ZONE: u8 = 16;
/// From this column on, a comma starts a new line in 40 columns.
const LAST_ZONE_START: u8 = 24;
/// What SPEED= 255 leaves in SPEEDZ.
pub(super) const FULL_SPEED: u8 = 1;
const CYCLES_PER_CHARACTER: u64 = 90;
const CYCLES_PER_NUMBER: u64 = 9000;

impl Applesoft {
    /// OUTDO.
    #[inline]
    pub(crate) fn print_character(&mut self, character: u8) -> Flow {
        let character = character | key::HIGH_BIT;
        let flash = if character >= key::SPACE { self.apple.memory.byte(zp::FLASH_BIT) } else { 0 };
        self.apple.call(entry::OUTDO_DONE, |apple| apple.send(character | flash))?;
        self.after_character()
    }

    #[inline]
    pub(crate) fn after_character(&mut self) -> Flow {
        self.apple.cpu.a &= !key::HIGH_BIT;
        self.apple.clock.spend(CYCLES_PER_CHARACTER);
        let delay = self.apple.memory.byte(zp::SPEEDZ);
        if delay != FULL_SPEED {
            self.apple.wait(delay);
        }
        Ok(())
    }

    /// CRDO. It calls OUTDO, so a DOS error that is trapped leaves its return address on the stack too.
    pub(crate) fn new_line(&mut self) -> Flow {
        self.call(entry::NEGATE, |basic| basic.print_character(key::RETURN))?;
        self.apple.cpu.a = !self.apple.cpu.a;
        Ok(())
    }

    /// STRPRT. X counts the characters left, and Y those printed.
    pub(crate) fn print_string(&mut self) -> Flow {
        (self.apple.cpu.x, self.apple.cpu.y) = (self.release_fac().length, 0);
        self.print_characters()
    }

    pub(crate) fn print_characters(&mut self) -> Flow {
        while self.apple.cpu.x != 0 {
            self.print_run();
            let address = self.next_to_print();
            self.call(entry::STRPRT_NEXT, |basic| {
                basic.print_character(basic.apple.memory.byte(address))
            })?;
            self.count_character();
        }
        Ok(())
    }

    #[inline]
    fn next_to_print(&self) -> u16 {
        self.apple.memory.word(zp::INDEX).wrapping_add(self.apple.cpu.y.into())
    }

    /// Prints those of the next characters that need no attention, and leaves at least one.
    #[inline]
    fn print_run(&mut self) {
        let memory = &self.apple.memory;
        if memory.byte(zp::SPEEDZ) == FULL_SPEED && memory.byte(zp::FLASH_BIT) == 0 {
            let sent = self.apple.send_run(self.next_to_print(), self.apple.cpu.x);
            self.apple.clock.spend(CYCLES_PER_CHARACTER * u64::from(sent));
            let cpu = &mut self.apple.cpu;
            (cpu.x, cpu.y) = (cpu.x - sent, cpu.y.wrapping_add(sent));
        }
    }

    #[inline]
    fn count_character(&mut self) {
        let cpu = &mut self.apple.cpu;
        (cpu.x, cpu.y) = (cpu.x.wrapping_sub(1), cpu.y.wrapping_add(1));
    }

    pub(crate) fn print_further_characters(&mut self) -> Flow {
        self.count_character();
        self.print_characters()
    }

    pub(crate) fn print_string_item(&mut self) -> Flow {
        self.call(entry::PRINT_ITEM_DONE, Self::print_string)?;
        self.print()
    }

    pub(crate) fn print_number_item(&mut self) -> Flow {
        self.apple.clock.spend(CYCLES_PER_NUMBER);
        self.digits_to_string(zp::STACK)?;
        self.print_string_item()
    }

    /// PRINT, at its start or after an item.
    pub(crate) fn print(&mut self) -> Flow {
        if self.at_end_of_statement() {
            self.new_line()
        } else {
            Err(Exit::Evaluate(Phrase::PrintItems))
        }
    }

    /// PRINT with TXTPTR at a comma or a closing parenthesis, after which no new line is due.
    pub(crate) fn print_after_separator(&mut self) -> Flow {
        self.skip_text(1);
        if self.at_end_of_statement() { Ok(()) } else { Err(Exit::Evaluate(Phrase::PrintItems)) }
    }

    /// The //e reaches the next zone with spaces, not by moving the cursor.
    pub(crate) fn print_comma(&mut self) -> Flow {
        let column = self.apple.column();
        let in_last_zone = if self.apple.switches.columns_80 {
            self.is_past_list_margin()
        } else {
            column >= LAST_ZONE_START
        };
        if in_last_zone {
            self.call(entry::PRINT_SEPARATOR_DONE, Self::new_line)?;
            return self.print_after_separator();
        }
        self.apple.cpu.x = ZONE - column % ZONE;
        self.print_spaces()
    }

    /// TAB( X ), where 0 stands for 256.
    pub(crate) fn print_tab(&mut self) -> Flow {
        self.apple.cpu.x = self.apple.cpu.x.wrapping_sub(1).saturating_sub(self.apple.column());
        self.print_spaces()
    }

    /// SPC( X ).
    pub(crate) fn print_spaces(&mut self) -> Flow {
        while self.apple.cpu.x != 0 {
            self.call(entry::PRINT_SPACES, |basic| basic.print_character(b' '))?;
            self.count_character();
        }
        self.print_after_separator()
    }

    pub(crate) fn print_further_spaces(&mut self) -> Flow {
        self.count_character();
        self.print_spaces()
    }
}
