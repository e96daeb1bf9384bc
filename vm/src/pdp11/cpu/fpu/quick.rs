//! The common floating-point instructions in their common case: rounding is on, no number is zero or near the ends
//! of the range, and nothing traps. In any other case they give `None`, and leave the work to [`Core::floating`].

use super::float::{Float, exponent};
use super::{DOUBLE, LONG, TRUNCATE, accumulator, precision, sign_code};
use crate::pdp11::cpu::operand::{Core, Operand, WORD};

// Bits 8 to 11 of each instruction.
pub const MULTIPLY: u16 = 2;
pub const ADD: u16 = 4;
pub const LOAD: u16 = 5;
pub const SUBTRACT: u16 = 6;
pub const STORE: u16 = 8;
pub const DIVIDE: u16 = 9;
pub const STORE_CONVERTED: u16 = 12;
pub const LOAD_INTEGER: u16 = 14;
pub const LOAD_CONVERTED: u16 = 15;

#[cfg_attr(not(debug_assertions), inline(always))]
fn nonzero(bits: u64) -> Option<u64> {
    (exponent(bits) != 0).then_some(bits)
}

/// A number of the other precision in this many words. A single is a double as it stands.
#[cfg_attr(not(debug_assertions), inline(always))]
fn converted(bits: u64, words: u16) -> Option<u64> {
    if words == 4 { Some(bits) } else { Float::unpack(bits).round_and_pack(precision(words)) }
}

impl Core<'_> {
    /// The operand must be of a form that changes no register, so that the instruction can start again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::pdp11::cpu) fn quick_floating<const CODE: u16>(
        &mut self,
        op: u16,
        operand: Operand,
    ) -> Option<()> {
        let number = usize::from(op >> 6 & 3);
        match self.state.fpu.status & (DOUBLE | TRUNCATE) {
            0 => self.quick::<CODE>(number, operand, 2),
            DOUBLE => self.quick::<CODE>(number, operand, 4),
            _ => None,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quick<const CODE: u16>(
        &mut self,
        number: usize,
        operand: Operand,
        words: u16,
    ) -> Option<()> {
        let held = self.state.fpu.accumulator(number, words);
        let other_words = 6 - words;
        let finish = |exact: Float| exact.round_and_pack(precision(words));
        let result = match CODE {
            STORE => return self.quick_store(operand, words, held),
            STORE_CONVERTED => {
                let result = converted(nonzero(held)?, other_words)?;
                self.quick_store(operand, other_words, result)?;
                self.state.fpu.set_codes(sign_code(result));
                return Some(());
            }
            LOAD => self.quick_source(operand, words)?,
            LOAD_CONVERTED => converted(self.quick_source(operand, other_words)?, words)?,
            LOAD_INTEGER => finish(Float::from_integer(self.quick_integer(operand)?))?,
            _ => {
                let right = Float::unpack(self.quick_source(operand, words)?);
                let left = Float::unpack(nonzero(held)?);
                finish(match CODE {
                    MULTIPLY => left.times(right),
                    ADD => left.plus(right),
                    SUBTRACT => left.plus(right.negated()),
                    _ => left.over(right)?,
                })?
            }
        };
        self.state.fpu.set_accumulator(number, words, result);
        self.state.fpu.set_codes(sign_code(result));
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quick_source(&mut self, operand: Operand, words: u16) -> Option<u64> {
        if operand.is_register() {
            return nonzero(self.state.fpu.accumulator(accumulator(operand)?, words));
        }
        let place = self.place(operand, 2 * words).ok()?;
        nonzero(self.load_together(place, words)?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quick_integer(&mut self, operand: Operand) -> Option<i32> {
        if self.state.fpu.status & LONG == 0 {
            return Some((self.read::<WORD>(operand).ok()? as i16).into());
        } else if operand.is_register() {
            return None;
        }
        let place = self.place(operand, 4).ok()?;
        Some((self.load_together(place, 2)? >> 32) as i32)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quick_store(&mut self, operand: Operand, words: u16, bits: u64) -> Option<()> {
        if operand.is_register() {
            self.state.fpu.set_accumulator(accumulator(operand)?, words, bits);
            return Some(());
        }
        let place = self.place(operand, 2 * words).ok()?;
        self.store_together(place, words, bits)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;
    use crate::pdp11::cpu::operand::State;
    use crate::pdp11::cpu::tests::word;
    use crate::pdp11::cpu::{Cpu, Memory, PC, SPACE, dispatch};

    #[test]
    fn the_quick_instructions_do_what_the_general_routine_does() {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut cpu = Cpu::new(false, 0o157777);
        let mut quick: Box<Memory> = Box::new([0; 2 * SPACE]);
        for bytes in quick.chunks_mut(2) {
            bytes.copy_from_slice(&word(&mut random).to_le_bytes());
        }
        let mut general = quick.clone();
        for _ in 0..300_000 {
            cpu.registers.fill_with(|| word(&mut random));
            cpu.registers[PC] &= 0o77776;
            cpu.fpu.status = random.next_u32() as u16 & 0o47757;
            cpu.fpu
                .accumulators
                .fill_with(|| (0..4).fold(0, |bits, _| bits << 16 | u64::from(word(&mut random))));
            let op = (random.next_u32() as u16 | 0o170000).max(0o171000);
            let pc = cpu.registers[PC];
            for memory in [&mut quick, &mut general] {
                memory[pc.into()..][..2].copy_from_slice(&op.to_le_bytes());
            }
            let (mut found, mut expected) = (cpu.state(), cpu.state());
            dispatch::run(&mut found, &mut quick, &mut 1);
            let mut core = Core { state: &mut expected, memory: &mut general, pc: pc + 2 };
            let _ = core.floating(op);
            core.state.r[PC] = core.pc;
            let seen = |state: State| (state.r, state.flags, state.fpu, state.trap);
            assert_eq!(seen(found), seen(expected), "{op:o} {cpu} {:x?}", cpu.fpu);
        }
        assert!(quick == general);
    }
}
