//! SWEET16, the 16-bit processor that machine code can call on.
//!
//! Its registers are the first 32 bytes of memory. R0 is the accumulator, R12 the stack of its
//! subroutines, R13 the result of a comparison, and R15 the last byte read. The high byte of R14
//! holds twice the number of the register that branches test, plus the carry.

use trapdoor_machine::{KeyWait, Stop};
use trapdoor_roms::integer::aid;
use trapdoor_roms::zp::ACC;

use super::error::Flow;
use super::{Integer, Routine};

const ACCUMULATOR: u8 = 0;
const STACK: u8 = 12;
const DIFFERENCE: u8 = 13;
const COUNTER: u8 = 15;
const STATUS: u16 = 0x1D;
const REGISTER_BYTES: usize = 32;
const CYCLES_PER_INSTRUCTION: u64 = 90;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        aid::SWEET16 => |basic| {
            let cpu = basic.apple.cpu;
            basic.apple.memory.set_array(ACC, [cpu.a, cpu.x, cpu.y, cpu.p]);
            let call = basic.apple.pull_word();
            basic.set_register(COUNTER, call);
            basic.jump(aid::SWEET16_NEXT)
        },
        aid::SWEET16_NEXT => |basic| basic.sweet_step(),
        _ => return None,
    })
}

impl Integer<'_> {
    fn register(&self, number: u8) -> u16 {
        self.word(u16::from(number) * 2)
    }

    fn set_register(&mut self, number: u8, value: u16) {
        self.set_word(u16::from(number) * 2, value);
    }

    fn advance(&mut self, number: u8, by: i16) {
        self.set_register(number, self.register(number).wrapping_add_signed(by));
    }

    fn note_result(&mut self, number: u8, carry: bool) {
        self.set_byte(STATUS, number * 2 + u8::from(carry));
    }

    fn next_byte(&mut self) -> u8 {
        self.advance(COUNTER, 1);
        self.byte(self.register(COUNTER))
    }

    /// The byte that a register points at, unless that is the keyboard and has to wait.
    fn load(&mut self, number: u8) -> Option<u8> {
        self.apple.read(self.register(number))
    }

    fn load_and_advance(&mut self, number: u8) -> Option<u8> {
        self.load(number).inspect(|_| self.advance(number, 1))
    }

    fn pop_byte(&mut self, number: u8) -> Option<u8> {
        self.advance(number, -1);
        self.load(number)
    }

    fn store_and_advance(&mut self, number: u8, bytes: &[u8]) {
        for &byte in bytes {
            self.apple.write(self.register(number), byte);
            self.advance(number, 1);
        }
    }

    /// Each instruction is a step.
    fn sweet_step(&mut self) -> Flow {
        if self.apple.clock.is_spent() {
            return Err(self.apple.stop_at(aid::SWEET16_NEXT, Stop::BudgetSpent).into());
        }
        let mut before = [0; REGISTER_BYTES];
        before.copy_from_slice(self.apple.memory.slice(0, REGISTER_BYTES));
        let opcode = self.next_byte();
        let done = if opcode < 0x10 {
            self.branch(opcode)
        } else {
            self.operate(opcode >> 4, opcode & 0x0F)
        };
        if done.is_none() {
            self.apple.memory.write(0, &before);
            return Err(self
                .apple
                .stop_at(aid::SWEET16_NEXT, Stop::WantsKey(KeyWait::Polling))
                .into());
        }
        self.apple.clock.steps += 1;
        self.apple.clock.spend(CYCLES_PER_INSTRUCTION);
        if opcode != 0 {
            return self.jump(aid::SWEET16_NEXT);
        }
        let cpu = &mut self.apple.cpu;
        [cpu.a, cpu.x, cpu.y, cpu.p] = self.apple.memory.array(ACC);
        self.jump(self.register(COUNTER).wrapping_add(1))
    }

    /// The instructions that name a register.
    fn operate(&mut self, operation: u8, number: u8) -> Option<()> {
        let (accumulator, operand) = (self.register(ACCUMULATOR), self.register(number));
        let bytes = accumulator.to_le_bytes();
        let (difference, borrow) = accumulator.overflowing_sub(operand);
        self.note_result(number, false);
        // Each gives the register that it changes, its value, and the carry.
        let (changed, value, carry) = match operation {
            0x1 => (number, u16::from_le_bytes([self.next_byte(), self.next_byte()]), false),
            0x2 => {
                self.set_register(ACCUMULATOR, operand);
                return Some(());
            }
            0x3 => (number, accumulator, false),
            0x4 => (ACCUMULATOR, self.load_and_advance(number)?.into(), false),
            0x5 | 0x7 => {
                self.store_and_advance(number, &bytes[..if operation == 0x5 { 1 } else { 2 }]);
                (ACCUMULATOR, self.register(ACCUMULATOR), false)
            }
            0x6 => {
                let bytes = [self.load_and_advance(number)?, self.load_and_advance(number)?];
                (ACCUMULATOR, u16::from_le_bytes(bytes), false)
            }
            0x8 => (ACCUMULATOR, self.pop_byte(number)?.into(), false),
            0x9 => {
                self.advance(number, -1);
                self.apple.write(self.register(number), bytes[0]);
                (ACCUMULATOR, self.register(ACCUMULATOR), false)
            }
            0xA => {
                let (sum, carry) = accumulator.overflowing_add(operand);
                (ACCUMULATOR, sum, carry)
            }
            0xB => (ACCUMULATOR, difference, !borrow),
            0xC => (
                ACCUMULATOR,
                u16::from_be_bytes([self.pop_byte(number)?, self.pop_byte(number)?]),
                false,
            ),
            0xD => (DIFFERENCE, difference, !borrow),
            0xE => (number, operand.wrapping_add(1), false),
            _ => (number, operand.wrapping_sub(1), false),
        };
        self.set_register(changed, value);
        self.note_result(changed, carry);
        Some(())
    }

    /// The other instructions. The three spare ones take two bytes, and do nothing.
    fn branch(&mut self, opcode: u8) -> Option<()> {
        const RETURN_TO_6502: u8 = 0x0;
        const BREAK: u8 = 0xA;
        const RETURN: u8 = 0xB;
        const CALL: u8 = 0xC;
        match opcode {
            RETURN_TO_6502 => {}
            BREAK => drop(self.apple.fault("SWEET16 code stopped at its BK instruction".into())),
            RETURN => {
                let call = [self.pop_byte(STACK)?, self.pop_byte(STACK)?];
                self.set_register(COUNTER, u16::from_be_bytes(call));
            }
            _ => {
                let (distance, status) = (self.next_byte().cast_signed(), self.byte(STATUS));
                let (result, carry) =
                    (self.word((status & !1).into()).cast_signed(), status & 1 == 1);
                if opcode == CALL {
                    self.store_and_advance(STACK, &self.register(COUNTER).to_le_bytes());
                    self.note_result(ACCUMULATOR, false);
                }
                let conditions = [
                    true,
                    !carry,
                    carry,
                    result >= 0,
                    result < 0,
                    result == 0,
                    result != 0,
                    result == -1,
                    result != -1,
                ];
                if conditions.get(usize::from(opcode - 1)).copied().unwrap_or(opcode == CALL) {
                    self.advance(COUNTER, distance.into());
                }
            }
        }
        Some(())
    }
}
