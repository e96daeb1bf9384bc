//! The 65C02: its registers and stack, which the firmware shares, and the running of machine code.

use mos6502::cpu::CPU;
use mos6502::instruction::Cmos6502;
use mos6502::registers::{Registers as Registers6502, StackPointer, Status};
use serde::{Deserialize, Serialize};
use trapdoor_roms::{dos, entry, zp};

use super::memory::RAM_END;
use super::{Apple2, Flow, Left};
use crate::{KeyWait, Stop};

const BRK: u8 = 0x00;

/// The bits of the status register that the firmware sets.
pub struct Flags;

impl Flags {
    /// C.
    pub const CARRY: u8 = 0x01;
    /// Z.
    pub const ZERO: u8 = 0x02;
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

    /// Whether a jump to an address runs firmware, not the bytes that are there.
    #[inline]
    pub fn is_firmware(address: u16) -> bool {
        match address {
            entry::CHRGET | entry::CHRGOT | RAM_END.. => true,
            dos::LOCATE_IOB | dos::START..RAM_END => Self::routine(address).is_some(),
            _ => false,
        }
    }

    /// Runs machine code until it jumps to firmware or the run has to stop.
    pub fn run_machine_code(&mut self) {
        let Registers { a, x, y, s, p, pc } = self.cpu;
        let mut cpu = CPU::new(Wiring(self), Cmos6502);
        let registers = &mut cpu.registers;
        (registers.accumulator, registers.index_x, registers.index_y) = (a, x, y);
        (registers.stack_pointer, registers.program_counter) = (StackPointer(s), pc);
        registers.status = Status::from_bits_truncate(p);
        while !Self::is_firmware(cpu.registers.program_counter) {
            let before = cpu.memory.0.keyboard.may_refuse_poll().then_some(cpu.registers);
            let address = cpu.registers.program_counter;
            let opcode = cpu.memory.0.memory.byte(address);
            if cpu.memory.0.clock.is_spent() {
                cpu.memory.0.stop = Some(Stop::BudgetSpent);
            } else if opcode == BRK || !cpu.single_step() {
                cpu.memory.0.fault(format!(
                    "machine code crashed at ${address:04X}, on opcode ${opcode:02X}"
                ));
            }
            let apple = &mut *cpu.memory.0;
            if apple.stop.is_some() {
                // A read of the keyboard is done again, once the host has had its say.
                cpu.registers =
                    before.unwrap_or(Registers6502 { program_counter: address, ..cpu.registers });
                break;
            }
            apple.clock.steps += 1;
            apple.clock.spend(std::mem::take(&mut cpu.cycles));
        }
        let registers = cpu.registers;
        self.cpu = Registers {
            a: registers.accumulator,
            x: registers.index_x,
            y: registers.index_y,
            s: registers.stack_pointer.0,
            p: registers.status.bits(),
            pc: registers.program_counter,
        };
    }
}

struct Wiring<'a>(&'a mut Apple2);

impl mos6502::memory::Bus for Wiring<'_> {
    #[inline]
    fn get_byte(&mut self, address: u16) -> u8 {
        self.0.read(address).unwrap_or_else(|| {
            self.0.stop = Some(Stop::WantsKey(KeyWait::Polling));
            0
        })
    }

    #[inline]
    fn set_byte(&mut self, address: u16, value: u8) {
        self.0.write(address, value);
    }
}
