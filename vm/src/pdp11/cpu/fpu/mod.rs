//! The FP11 floating-point unit: its accumulators and modes, and numbers in memory. Here too are the four stack
//! instructions (FIS) that smaller models had instead.

mod float;
mod general;
pub(super) mod quick;

use serde::{Deserialize, Serialize};

use self::float::{Float, SIGN, exponent};
use super::operand::{Core, Operand, Place, Register, Step, WORD};
use super::{Flags, SPACE, Trap};

const DOUBLE: u16 = 0o200;
const LONG: u16 = 0o100;
const TRUNCATE: u16 = 0o40;
const CODES: u16 = 0o17;
const NEGATIVE: u16 = 0o10;
const ZERO: u16 = 0o4;

const SINGLE_PRECISION: u32 = 24;
const DOUBLE_PRECISION: u32 = 56;
const LOW_HALF: u64 = u32::MAX as u64;

/// The state of the floating-point unit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fpu {
    /// AC0 to AC5, with the sign in the top bit.
    pub accumulators: [u64; 6],
    /// The status word: modes, enabled exceptions and condition codes.
    pub status: u16,
    /// The code of the last exception, and the address of its instruction.
    exception: [u16; 2],
}

impl Fpu {
    /// A single is the top half of its accumulator.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulator(&self, number: usize, words: u16) -> u64 {
        self.accumulators[number] & if words == 4 { !0 } else { !LOW_HALF }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_accumulator(&mut self, number: usize, words: u16, bits: u64) {
        let kept = if words == 4 { 0 } else { LOW_HALF };
        self.accumulators[number] = self.accumulators[number] & kept | bits & !kept;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_codes(&mut self, codes: u16) {
        self.status = self.status & !CODES | codes;
    }
}

/// The accumulator that an operand of mode 0 names, if there is one.
#[cfg_attr(not(debug_assertions), inline(always))]
fn accumulator(operand: Operand) -> Option<usize> {
    Some(operand.register.number).filter(|&number| number < 6)
}

impl Core<'_> {
    /// CFCC.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn copy_floating_codes(&mut self) -> Step {
        self.state.flags = Flags::from_bits(self.state.fpu.status);
        Ok(())
    }

    /// SETD or SETF.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn set_double(&mut self, on: bool) -> Step {
        self.set_mode(DOUBLE, on)
    }

    /// SETL or SETI.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn set_long(&mut self, on: bool) -> Step {
        self.set_mode(LONG, on)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set_mode(&mut self, bit: u16, on: bool) -> Step {
        self.state.fpu.status = self.state.fpu.status & !bit | if on { bit } else { 0 };
        Ok(())
    }

    /// FADD, FSUB, FMUL and FDIV, on two singles that a register points at.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn floating_on_stack(&mut self, op: u16) -> Step {
        let right = self.get(Register::of(op));
        let left = right.wrapping_add(4);
        let y = Float::unpack(self.load_words(right.into(), 2)?);
        let x = Float::unpack(self.load_words(left.into(), 2)?);
        let exact = match op >> 3 & 3 {
            0 => Some(x.plus(y)),
            1 => Some(x.plus(y.negated())),
            2 => Some(x.times(y)),
            _ => x.over(y),
        };
        let result = exact.map(|exact| exact.rounded(SINGLE_PRECISION));
        let Some(result) = result.filter(|it| it.is_zero() || (1..256).contains(&it.exponent))
        else {
            let n = result.is_none_or(|result| result.exponent < 1);
            self.state.flags = Flags { n, z: false, v: true, c: result.is_none() };
            return Err(self.trap(Trap::Float));
        };
        self.set(Register::of(op), left);
        self.state.flags = Flags::from_bits(codes(result.pack()));
        self.store_words(left.into(), 2, result.pack())
    }

    /// Reads words into the top of a number, the first one highest, unless they wrap around or one would trap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_together(&self, place: Place, count: u16) -> Option<u64> {
        let (mut bytes, length) = ([0; 8], 2 * usize::from(count));
        bytes[..length].copy_from_slice(self.memory.get(place..place + length)?);
        self.has_words(place, count).then(|| reverse_words(u64::from_le_bytes(bytes)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_together(&mut self, place: Place, count: u16, bits: u64) -> Option<()> {
        let (is_sound, length) = (self.has_words(place, count), 2 * usize::from(count));
        let bytes = self.memory.get_mut(place..place + length).filter(|_| is_sound)?;
        bytes.copy_from_slice(&reverse_words(bits).to_le_bytes()[..length]);
        Some(())
    }

    /// As [`Self::load_together`], but a word at a time.
    fn load_words(&mut self, place: Place, count: u16) -> Step<u64> {
        let mut bits = 0;
        for index in 0..count {
            bits |= u64::from(self.load::<WORD>(nth_word(place, index))?) << (48 - 16 * index);
        }
        Ok(bits)
    }

    fn store_words(&mut self, place: Place, count: u16, bits: u64) -> Step {
        for index in 0..count {
            self.store::<WORD>(nth_word(place, index), (bits >> (48 - 16 * index)) as u16)?;
        }
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn reverse_words(bits: u64) -> u64 {
    u64::from((bits as u32).rotate_left(16)) << 32
        | u64::from(((bits >> 32) as u32).rotate_left(16))
}

fn nth_word(place: Place, index: u16) -> Place {
    place & SPACE | usize::from((place as u16).wrapping_add(2 * index))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn sign_code(bits: u64) -> u16 {
    if bits & SIGN == 0 { 0 } else { NEGATIVE }
}

fn codes(bits: u64) -> u16 {
    sign_code(bits) | if exponent(bits) == 0 { ZERO } else { 0 }
}

fn precision(words: u16) -> u32 {
    if words == 4 { DOUBLE_PRECISION } else { SINGLE_PRECISION }
}
