//! The loop that runs machine code, and how it reaches its operands.
//!
//! The registers and counts live in a local value, which is never lent to a function that is not
//! inlined. That lets the compiler keep them in the host's registers.

use trapdoor_roms::zp;

use super::{Flags, Mode, Registers};
use crate::apple2::Apple2;
use crate::{KeyWait, Stop};

/// Why an instruction was not run.
pub(super) enum Halt {
    /// Firmware is at its address.
    Trap,
    /// The bus has refused it, most often because the host must first be asked for a key.
    Refused,
}

/// What an instruction works on.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Accumulator,
    Value(u8),
    /// A place that is never banked away or watched, and so needs no bus.
    ZeroPage(u8),
    /// A place, and whether indexing carried into its high byte, which costs a read one cycle.
    Address(u16, bool),
}

pub(super) struct Processor<'a> {
    pub apple: &'a mut Apple2,
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub pc: u16,
    /// The last result. Z is set if its low byte is zero, and N if bit 7 or bit 15 is set.
    pub result: u16,
    pub carry: bool,
    cycles: u64,
}

impl Apple2 {
    /// Runs machine code until it jumps to firmware or the run has to stop.
    pub fn run_machine_code(&mut self) {
        self.bank_memory();
        let budget = self.clock.limit.saturating_sub(self.clock.steps);
        let mut processor = Processor::new(self);
        let mut left = budget;
        let stop = loop {
            let address = processor.pc;
            let Some(bytes) = processor.fetch() else { break None };
            if left == 0 {
                break (!processor.apple.is_firmware(address)).then_some(Stop::BudgetSpent);
            }
            if let Err(halt) = processor.execute(bytes as u8, (bytes >> 8) as u16) {
                processor.pc = address;
                break matches!(halt, Halt::Refused).then_some(Stop::WantsKey(KeyWait::Polling));
            }
            left -= 1;
        };
        processor.finish();
        self.clock.steps += budget - left;
        self.stop = self.stop.take().or(stop);
        self.bank_memory();
        if matches!(self.stop, Some(Stop::BudgetSpent)) {
            self.check_for_halt();
        }
    }
}

impl<'a> Processor<'a> {
    #[inline(always)]
    fn new(apple: &'a mut Apple2) -> Self {
        let (Registers { a, x, y, p, pc, .. }, cycles) = (apple.cpu, apple.clock.cycles);
        let mut processor = Self { apple, a, x, y, pc, result: 0, carry: false, cycles };
        processor.set_status(p);
        processor
    }

    #[inline(always)]
    fn finish(self) {
        let Self { a, x, y, pc, .. } = self;
        self.apple.cpu = Registers { a, x, y, s: self.apple.cpu.s, p: self.status(), pc };
        self.apple.clock.cycles = self.cycles;
    }

    /// The status register. The flags that seldom change stay in the machine's own.
    #[inline(always)]
    pub(super) fn status(&self) -> u8 {
        let mut cpu = self.apple.cpu;
        cpu.set_flag(Flags::CARRY, self.carry);
        cpu.set_flag(Flags::ZERO, self.is_zero());
        cpu.set_flag(Flags::NEGATIVE, self.is_negative());
        cpu.p
    }

    #[inline(always)]
    pub(super) fn set_status(&mut self, status: u8) {
        self.apple.cpu.p = status;
        self.carry = status & Flags::CARRY != 0;
        self.set_apart(status & Flags::NEGATIVE != 0, status & Flags::ZERO != 0);
    }

    /// Sets N and Z where they do not come from one result.
    #[inline(always)]
    pub(super) fn set_apart(&mut self, is_negative: bool, is_zero: bool) {
        self.result = u16::from(is_negative) << 15 | u16::from(!is_zero);
    }

    #[inline(always)]
    pub(super) fn is_zero(&self) -> bool {
        self.result as u8 == 0
    }

    #[inline(always)]
    pub(super) fn is_negative(&self) -> bool {
        self.result & 0x8080 != 0
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, cycles: u64) {
        self.cycles = self.cycles.wrapping_add(cycles);
    }

    /// The next instruction's bytes, lowest first, unless firmware is there.
    #[inline(always)]
    fn fetch(&mut self) -> Option<u32> {
        self.apple.memory.plain_instruction(self.pc).or_else(|| self.apple.instruction(self.pc))
    }

    /// Finds the operand, and moves on to the next instruction.
    #[inline(always)]
    pub(super) fn operand(&mut self, mode: Mode, field: u16) -> Result<Operand, Halt> {
        self.pc = self.pc.wrapping_add(mode.length());
        let byte = field as u8;
        Ok(match mode {
            Mode::Implied | Mode::Accumulator => Operand::Accumulator,
            Mode::Immediate | Mode::Relative => Operand::Value(byte),
            Mode::ZeroPage => Operand::ZeroPage(byte),
            Mode::ZeroPageX => Operand::ZeroPage(byte.wrapping_add(self.x)),
            Mode::ZeroPageY => Operand::ZeroPage(byte.wrapping_add(self.y)),
            Mode::ZeroPageIndirect => indexed(self.pointer(byte), 0),
            Mode::IndirectX => indexed(self.pointer(byte.wrapping_add(self.x)), 0),
            Mode::IndirectY => indexed(self.pointer(byte), self.y),
            Mode::Absolute => indexed(field, 0),
            Mode::AbsoluteX => indexed(field, self.x),
            Mode::AbsoluteY => indexed(field, self.y),
            Mode::Indirect => indexed(self.read_word(field)?, 0),
            Mode::AbsoluteIndirectX => {
                indexed(self.read_word(field.wrapping_add(self.x.into()))?, 0)
            }
        })
    }

    #[inline(always)]
    fn pointer(&self, address: u8) -> u16 {
        let memory = &self.apple.memory;
        u16::from_le_bytes([
            memory.byte(address.into()),
            memory.byte(address.wrapping_add(1).into()),
        ])
    }

    #[inline(always)]
    pub(super) fn read_word(&mut self, address: u16) -> Result<u16, Halt> {
        Ok(u16::from_le_bytes([self.read(address)?, self.read(address.wrapping_add(1))?]))
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> Result<u8, Halt> {
        if let Some(byte) = self.apple.memory.read(address) {
            return Ok(byte);
        }
        self.apple.clock.cycles = self.cycles;
        self.apple.read_guarded(address).ok_or(Halt::Refused)
    }

    #[inline(always)]
    pub(super) fn load(&mut self, operand: Operand) -> Result<u8, Halt> {
        Ok(match operand {
            Operand::Accumulator => self.a,
            Operand::Value(value) => value,
            Operand::ZeroPage(address) => self.apple.memory.byte(address.into()),
            Operand::Address(address, has_carried) => {
                let byte = self.read(address)?;
                self.spend(has_carried.into());
                byte
            }
        })
    }

    #[inline(always)]
    pub(super) fn store(&mut self, operand: Operand, value: u8) -> Result<(), Halt> {
        match operand {
            Operand::Accumulator | Operand::Value(_) => self.a = value,
            Operand::ZeroPage(address) => self.apple.memory.set_unwatched(address.into(), [value]),
            Operand::Address(address, _) => {
                if !self.apple.memory.store(address, value) {
                    self.apple.clock.cycles = self.cycles;
                    self.apple.write_guarded(address, value).then_some(()).ok_or(Halt::Refused)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, byte: u8) {
        let pointer = self.apple.cpu.s;
        self.apple.memory.set_unwatched(zp::STACK | u16::from(pointer), [byte]);
        self.apple.cpu.s = pointer.wrapping_sub(1);
    }
}

#[inline(always)]
fn indexed(base: u16, index: u8) -> Operand {
    Operand::Address(base.wrapping_add(index.into()), (base as u8).checked_add(index).is_none())
}
