//! The console's registers, for programs that go past the monitor. They give no interrupts.
//!
//! | address | holds |
//! | --- | --- |
//! | 177560, 177562 | bit 7 if a key has come; the last key, and reading it clears that bit |
//! | 177564, 177566 | bit 7, as the printer is always ready; a character to print |

use std::ops::RangeInclusive;

use super::console::MAX_POLLS;
use super::{Monitor, Request};
use crate::pdp11::cpu::Trap;

const KEY_STATUS: u16 = 0o177560;
const KEY: u16 = 0o177562;
const PRINTER_STATUS: u16 = 0o177564;
const PRINTER: u16 = 0o177566;
pub(super) const ADDRESSES: RangeInclusive<u16> = KEY_STATUS..=PRINTER + 1;

const READY: u16 = 0o200;
const INTERRUPTS: u16 = 0o100;

impl Monitor<'_, '_> {
    /// Carries out the instruction that trapped at a register, with the registers' values in the memory under them.
    pub(super) fn use_register(&mut self, address: u16) -> Request {
        self.image.cpu.rewind(Trap::NoMemory(address));
        match address & !1 {
            KEY_STATUS => self.poll()?,
            KEY => self.latch_key(),
            _ => {}
        }
        let key_ready = if self.state.typed.is_empty() { 0 } else { READY };
        let cpu = &mut self.image.cpu;
        for (status, ready) in [(KEY_STATUS, key_ready), (PRINTER_STATUS, READY)] {
            cpu.set_word(status, cpu.word(status) & INTERRUPTS | ready);
        }
        cpu.set_word(PRINTER, 0);
        match cpu.step_with_memory_to(*ADDRESSES.end()) {
            Some(trap) => self.take_vector(trap),
            None => {
                let character = cpu.word(PRINTER) as u8;
                self.print(&[character]);
                Ok(())
            }
        }
    }

    /// As with .TTINR, a key comes only to a program that has long looked for one.
    fn poll(&mut self) -> Request {
        self.state.polls = self.state.polls.saturating_add(1);
        while self.state.typed.is_empty() && self.state.polls >= MAX_POLLS {
            self.take_typing(true)?;
        }
        Ok(())
    }

    fn latch_key(&mut self) {
        if let Some(key) = self.state.typed.pop_front() {
            // It is the monitor that adds LF to RETURN.
            self.state.typed.pop_front_if(|next| key == b'\r' && *next == b'\n');
            self.state.polls = 0;
            self.image.cpu.set_word(KEY, key.into());
        }
    }
}
