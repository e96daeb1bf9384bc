//! The 65C02: its registers and stack, which the firmware shares, and the running of machine code.

mod instructions;
mod opcodes;
mod run;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use trapdoor_roms::zp;

pub use opcodes::{Mode, decode};

use super::{Apple2, Flow, Left};

/// The bits of the status register.
pub struct Flags;

impl Flags {
    /// C.
    pub const CARRY: u8 = 0x01;
    /// Z.
    pub const ZERO: u8 = 0x02;
    /// I.
    pub const NO_INTERRUPTS: u8 = 0x04;
    /// D.
    pub const DECIMAL: u8 = 0x08;
    /// B and the unused bit, which are set in every copy that PHP or BRK pushes.
    pub const PUSHED: u8 = 0x30;
    /// V.
    pub const OVERFLOW: u8 = 0x40;
    /// N.
    pub const NEGATIVE: u8 = 0x80;
}

/// The 6502's state.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[expect(missing_docs, reason = "these are the 6502's own names")]
pub struct Registers {
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub s: u8,
    pub p: u8,
    pub pc: u16,
}

impl Registers {
    /// Sets or clears some [`Flags`].
    #[inline]
    pub fn set_flag(&mut self, flag: u8, set: bool) {
        self.p = if set { self.p | flag } else { self.p & !flag };
    }

    /// LDA, with its flags.
    #[inline]
    pub fn load_a(&mut self, value: u8) {
        self.a = value;
        self.set_flags_by(value);
    }

    /// N and Z, as a load of this value leaves them.
    #[inline]
    pub fn set_flags_by(&mut self, value: u8) {
        self.set_flag(Flags::ZERO, value == 0);
        self.set_flag(Flags::NEGATIVE, value >= 0x80);
    }

    /// The address with its high byte in Y and its low byte in A, which is how Applesoft passes most.
    pub fn ya(&self) -> u16 {
        u16::from_le_bytes([self.a, self.y])
    }

    /// The inverse of [`Registers::ya`].
    pub fn set_ya(&mut self, address: u16) {
        [self.a, self.y] = address.to_le_bytes();
    }

    /// The address with its high byte in Y and its low byte in X.
    pub fn yx(&self) -> u16 {
        u16::from_le_bytes([self.x, self.y])
    }
}

impl Apple2 {
    /// PHA.
    #[inline(always)]
    pub fn push(&mut self, byte: u8) {
        self.memory.set_byte(zp::STACK | u16::from(self.cpu.s), byte);
        self.cpu.s = self.cpu.s.wrapping_sub(1);
    }

    /// PLA.
    #[inline(always)]
    pub fn pull(&mut self) -> u8 {
        self.cpu.s = self.cpu.s.wrapping_add(1);
        self.memory.byte(zp::STACK | u16::from(self.cpu.s))
    }

    /// Pushes the high byte, then the low.
    #[inline(always)]
    pub fn push_word(&mut self, word: u16) {
        self.push((word >> 8) as u8);
        self.push(word as u8);
    }

    /// The inverse of [`Apple2::push_word`].
    #[inline(always)]
    pub fn pull_word(&mut self) -> u16 {
        u16::from_le_bytes([self.pull(), self.pull()])
    }

    /// Pushes what a JSR would, so that an RTS goes on at `resume`.
    #[inline(always)]
    pub fn push_return(&mut self, resume: u16) {
        self.push_word(resume.wrapping_sub(1));
    }

    /// Takes bytes off the stack unread.
    #[inline(always)]
    pub fn discard(&mut self, count: u8) {
        self.cpu.s = self.cpu.s.wrapping_add(count);
    }

    /// Pushes bytes in place of the return addresses that the ROM or DOS would have there.
    pub fn pad_stack(&mut self, count: u8) {
        // Anything will do that NEXT and RETURN do not take for one of their frames.
        (0..count).for_each(|_| self.push(0));
    }

    /// RTS.
    #[inline]
    pub fn return_from_subroutine(&mut self) {
        self.cpu.pc = self.pull_word().wrapping_add(1);
    }

    /// JMP.
    #[inline]
    pub fn jump(&mut self, address: u16) -> Left {
        self.cpu.pc = address;
        Left
    }

    /// JSR to a routine of ours. If control leaves it, its RTS comes to `resume`, which is also the result.
    #[inline(always)]
    pub fn call(&mut self, resume: u16, routine: impl FnOnce(&mut Self) -> Flow) -> Flow<u16> {
        self.push_return(resume);
        routine(self)?;
        self.discard(2);
        Ok(resume)
    }
}
