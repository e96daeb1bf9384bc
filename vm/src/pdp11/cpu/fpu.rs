//! The FP11 floating-point unit, and the four stack instructions (FIS) that smaller models had instead.

use serde::{Deserialize, Serialize};

use super::float::{BIAS, Float, SIGN, exponent, rank, with_exponent};
use super::operand::{Core, Place, WORD, is_register, register};
use super::{Flags, PC, SPACE, Trap};

const ERROR: u16 = 0o100000;
const NO_INTERRUPTS: u16 = 0o40000;
const DOUBLE: u16 = 0o200;
const LONG: u16 = 0o100;
const TRUNCATE: u16 = 0o40;
const CODES: u16 = 0o17;
const WRITABLE: u16 = 0o147757;

const IMMEDIATE: u16 = 0o27;
const SINGLE_PRECISION: u32 = 24;
const DOUBLE_PRECISION: u32 = 56;
const LOW_HALF: u64 = u32::MAX as u64;
const EVEN_WORDS: u64 = 0x0000_FFFF_0000_FFFF;

/// The exceptions, with the codes that STST gives.
#[derive(Clone, Copy)]
enum Exception {
    Opcode = 2,
    DivisionByZero = 4,
    Conversion = 6,
    Overflow = 8,
    Underflow = 10,
    UndefinedVariable = 12,
}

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

/// One instruction in progress.
struct Operation<'a, 'b> {
    core: &'a mut Core<'b>,
    op: u16,
    address: u16,
    /// The words in a number: 2 or 4.
    words: u16,
    overflowed: bool,
    raised: bool,
}

impl Core<'_> {
    /// Made once for each `CODE`, the instruction's bits 8 to 11, and each precision, so that the
    /// compiler drops what the others need.
    pub(super) fn floating<const CODE: u16>(&mut self, op: u16) -> Result<(), Trap> {
        let op = op & !0o7400 | CODE << 8;
        if self.fpu.status & DOUBLE == 0 { self.operate(op, 2) } else { self.operate(op, 4) }
    }

    #[inline(always)]
    fn operate(&mut self, op: u16, words: u16) -> Result<(), Trap> {
        let address = self.r[PC].wrapping_sub(2);
        let mut operation =
            Operation { core: self, op, address, words, overflowed: false, raised: false };
        match operation.execute() {
            Ok(()) | Err(Trap::Float) if operation.raised && !operation.has(NO_INTERRUPTS) => {
                Err(Trap::Float)
            }
            Err(Trap::Float) => Ok(()),
            other => other,
        }
    }

    /// FADD, FSUB, FMUL and FDIV, on two singles that a register points at.
    pub(super) fn floating_on_stack(&mut self, op: u16) -> Result<(), Trap> {
        let right = self.r[register(op)];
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
            self.flags = Flags { n, z: false, v: true, c: result.is_none() };
            return Err(Trap::Float);
        };
        self.r[register(op)] = left;
        self.flags = codes(result.pack(), false);
        self.store_words(left.into(), 2, result.pack())
    }

    /// The four words at a place, if none of them would trap.
    #[inline(always)]
    fn eight_bytes(&self, place: Place) -> Option<[u8; 8]> {
        let is_sound = place & 1 == 0 && place % SPACE + 6 <= self.top.into();
        self.memory.get(place..)?.first_chunk().copied().filter(|_| is_sound)
    }

    /// Reads words into the top of a number, the first one highest.
    #[inline(always)]
    fn load_words(&self, place: Place, count: u16) -> Result<u64, Trap> {
        if let Some(bytes) = self.eight_bytes(place) {
            let halves = u64::from_le_bytes(bytes).rotate_left(32);
            let words = (halves & EVEN_WORDS) << 16 | halves >> 16 & EVEN_WORDS;
            return Ok(words & !u64::MAX.unbounded_shr(16 * u32::from(count)));
        }
        let mut bits = 0;
        for index in 0..count {
            bits |= u64::from(self.load::<WORD>(nth_word(place, index))?) << (48 - 16 * index);
        }
        Ok(bits)
    }

    #[inline(always)]
    fn store_words(&mut self, place: Place, count: u16, bits: u64) -> Result<(), Trap> {
        for index in 0..count {
            self.store::<WORD>(nth_word(place, index), (bits >> (48 - 16 * index)) as u16)?;
        }
        Ok(())
    }
}

fn nth_word(place: Place, index: u16) -> Place {
    place & SPACE | usize::from((place as u16).wrapping_add(2 * index))
}

fn codes(bits: u64, v: bool) -> Flags {
    Flags { n: bits & SIGN != 0, z: exponent(bits) == 0, v, c: false }
}

/// Where a number is, with its length in words.
#[derive(Clone, Copy)]
enum Operand {
    Accumulator(usize, u16),
    Memory(Place, u16),
}

impl Operation<'_, '_> {
    #[inline(always)]
    fn execute(&mut self) -> Result<(), Trap> {
        let (op, words) = (self.op, self.words);
        let number = usize::from(op >> 6 & 3);
        let ac = Operand::Accumulator(number, words);
        let held = self.load(ac)?;
        let other_words = 6 - words;
        // From 10 on, the two low bits of the code are the accumulator.
        let code = op >> 6 & if op & 0o7000 == 0 { 7 } else { 0o74 };
        let (destination, result) = match code {
            0 => return self.control(),
            1 => {
                return self.core.read::<WORD>(op).map(|new| self.core.fpu.status = new & WRITABLE);
            }
            2 => return self.core.write::<WORD>(op, self.core.fpu.status),
            3 => {
                let [code, address] = self.core.fpu.exception.map(u32::from);
                return self.write_integer(2, code << 16 | address);
            }
            4 => (self.operand(words)?, 0),
            5 => return self.source(words).map(|bits| self.set_codes(codes(bits, false))),
            // ABSF and NEGF.
            6 | 7 => {
                let operand = self.operand(words)?;
                let bits = self.load_defined(operand)?;
                let changed = if code == 6 { bits & !SIGN } else { bits ^ SIGN };
                (operand, if exponent(bits) == 0 { 0 } else { changed })
            }
            0o10 => (ac, self.arithmetic(held, |x, y| Some(x.times(y)))?),
            0o14 => (ac, self.multiply_and_split(held, number)?),
            0o20 => (ac, self.arithmetic(held, |x, y| Some(x.plus(y)))?),
            0o24 => (ac, self.source(words)?),
            0o30 => (ac, self.arithmetic(held, |x, y| Some(x.plus(y.negated())))?),
            0o34 => return self.compare(ac, held),
            0o40 => {
                let destination = self.operand(words)?;
                return self.store(destination, held);
            }
            0o44 => (ac, self.arithmetic(held, Float::over)?),
            0o50 => return self.store_integer(1, Some(exponent(held) - BIAS)),
            0o54 => {
                return self.store_integer(self.integer_words(), Float::unpack(held).to_integer());
            }
            0o60 => (self.operand(other_words)?, self.finish(Float::unpack(held), other_words)),
            0o64 => {
                let new = i32::from(self.core.read::<WORD>(op)? as i16) + BIAS;
                (ac, if self.keeps_exponent(new) { with_exponent(held, new) } else { 0 })
            }
            0o70 => {
                let integer = self.read_integer()?;
                (ac, self.finish(Float::from_integer(integer), words))
            }
            _ => {
                let bits = self.source(other_words)?;
                (ac, self.finish(Float::unpack(bits), words))
            }
        };
        self.store(destination, result)?;
        self.set_codes(codes(result, self.overflowed));
        Ok(())
    }

    /// CFCC, SETF, SETI, SETD and SETL.
    #[inline(always)]
    fn control(&mut self) -> Result<(), Trap> {
        let status = &mut self.core.fpu.status;
        match self.op & 0o77 {
            0 => self.core.flags = Flags::from_bits(*status),
            1 => *status &= !DOUBLE,
            2 => *status &= !LONG,
            0o11 => *status |= DOUBLE,
            0o12 => *status |= LONG,
            _ => return Err(self.abort(Exception::Opcode)),
        }
        Ok(())
    }

    #[inline(always)]
    fn arithmetic(
        &mut self,
        held: u64,
        operation: impl Fn(Float, Float) -> Option<Float>,
    ) -> Result<u64, Trap> {
        let exact = operation(Float::unpack(held), Float::unpack(self.source(self.words)?));
        let exact = exact.ok_or_else(|| self.abort(Exception::DivisionByZero))?;
        Ok(self.finish(exact, self.words))
    }

    /// MODF: the product's whole part goes to the odd accumulator of the pair, and the rest is the result.
    #[inline(always)]
    fn multiply_and_split(&mut self, held: u64, number: usize) -> Result<u64, Trap> {
        let product = Float::unpack(held).times(Float::unpack(self.source(self.words)?));
        let (whole, rest) = product.split(precision(self.words));
        let whole = self.pack(whole);
        self.store(Operand::Accumulator(number | 1, self.words), whole)?;
        Ok(self.finish(rest, self.words))
    }

    #[inline(always)]
    fn compare(&mut self, ac: Operand, held: u64) -> Result<(), Trap> {
        let (source, held) = (rank(self.source(self.words)?), rank(held));
        self.set_codes(Flags { n: source < held, z: source == held, v: false, c: false });
        if (source, held) == (0, 0) { self.store(ac, 0) } else { Ok(()) }
    }

    #[inline(always)]
    fn finish(&mut self, exact: Float, words: u16) -> u64 {
        self.pack(if self.has(TRUNCATE) { exact } else { exact.rounded(precision(words)) })
    }

    #[inline(always)]
    fn pack(&mut self, value: Float) -> u64 {
        if !value.is_zero() && self.keeps_exponent(value.exponent) { value.pack() } else { 0 }
    }

    /// An exponent out of range makes the result zero, unless the program has asked for the exception.
    #[inline(always)]
    fn keeps_exponent(&mut self, exponent: i32) -> bool {
        if (1..=255).contains(&exponent) {
            return true;
        }
        std::hint::cold_path();
        self.overflowed |= exponent > 255;
        self.raise(if exponent > 255 { Exception::Overflow } else { Exception::Underflow })
    }

    #[inline(always)]
    fn has(&self, bit: u16) -> bool {
        self.core.fpu.status & bit != 0
    }

    #[inline(always)]
    fn set_codes(&mut self, codes: Flags) {
        self.core.fpu.status = self.core.fpu.status & !CODES | codes.bits();
    }

    /// Records an exception if it is enabled, and tells whether it is.
    #[inline(always)]
    fn raise(&mut self, exception: Exception) -> bool {
        let enabled = match exception {
            Exception::Opcode | Exception::DivisionByZero => true,
            Exception::Conversion => self.has(0o400),
            Exception::Overflow => self.has(0o1000),
            Exception::Underflow => self.has(0o2000),
            Exception::UndefinedVariable => self.has(0o4000),
        };
        if enabled {
            self.raised = true;
            self.core.fpu.status |= ERROR;
            self.core.fpu.exception = [exception as u16, self.address];
        }
        enabled
    }

    /// Raises an exception that leaves the instruction undone.
    #[inline(always)]
    fn abort(&mut self, exception: Exception) -> Trap {
        self.raise(exception);
        Trap::Float
    }

    #[inline(always)]
    fn operand(&mut self, words: u16) -> Result<Operand, Trap> {
        match self.op & 0o77 {
            number @ 0..6 => Ok(Operand::Accumulator(number.into(), words)),
            6 | 7 => Err(self.abort(Exception::Opcode)),
            mode => {
                let place = self.core.place(mode, 2 * words)?;
                Ok(Operand::Memory(place, if mode == IMMEDIATE { 1 } else { words }))
            }
        }
    }

    #[inline(always)]
    fn source(&mut self, words: u16) -> Result<u64, Trap> {
        let operand = self.operand(words)?;
        self.load_defined(operand)
    }

    /// Minus zero in memory marks a variable that was never set.
    #[inline(always)]
    fn load_defined(&mut self, operand: Operand) -> Result<u64, Trap> {
        let bits = self.load(operand)?;
        let undefined =
            matches!(operand, Operand::Memory(..)) && bits & SIGN != 0 && exponent(bits) == 0;
        if undefined && self.raise(Exception::UndefinedVariable) {
            Err(Trap::Float)
        } else {
            Ok(bits)
        }
    }

    #[inline(always)]
    fn load(&self, operand: Operand) -> Result<u64, Trap> {
        match operand {
            Operand::Accumulator(number, 4) => Ok(self.core.fpu.accumulators[number]),
            Operand::Accumulator(number, _) => Ok(self.core.fpu.accumulators[number] & !LOW_HALF),
            Operand::Memory(place, words) => self.core.load_words(place, words),
        }
    }

    #[inline(always)]
    fn store(&mut self, operand: Operand, bits: u64) -> Result<(), Trap> {
        match operand {
            Operand::Accumulator(number, words) => {
                let kept = if words == 4 { 0 } else { LOW_HALF };
                let accumulator = &mut self.core.fpu.accumulators[number];
                *accumulator = *accumulator & kept | bits & !kept;
                Ok(())
            }
            Operand::Memory(place, words) => self.core.store_words(place, words, bits),
        }
    }

    #[inline(always)]
    fn integer_words(&self) -> u16 {
        if self.has(LONG) { 2 } else { 1 }
    }

    /// Of a long integer, a register or an immediate operand holds only the high word.
    #[inline(always)]
    fn holds_one_word(&self) -> bool {
        is_register(self.op) || self.op & 0o77 == IMMEDIATE
    }

    #[inline(always)]
    fn read_integer(&mut self) -> Result<i32, Trap> {
        if self.has(LONG) && !self.holds_one_word() {
            let place = self.core.place(self.op, 4)?;
            return Ok((self.core.load_words(place, 2)? >> 32) as i32);
        }
        let word = i32::from(self.core.read::<WORD>(self.op)? as i16);
        Ok(if self.has(LONG) { word << 16 } else { word })
    }

    /// Writes the top one or two words of `bits`.
    #[inline(always)]
    fn write_integer(&mut self, words: u16, bits: u32) -> Result<(), Trap> {
        if self.holds_one_word() {
            return self.core.write::<WORD>(self.op, (bits >> 16) as u16);
        }
        let place = self.core.place(self.op, 2 * words)?;
        self.core.store_words(place, words, u64::from(bits) << 32)
    }

    /// STEXP and STCFI, which set the processor's condition codes too. What does not fit gives 0 and a carry.
    #[inline(always)]
    fn store_integer(&mut self, words: u16, value: Option<i32>) -> Result<(), Trap> {
        let bits =
            if words == 1 { value.and_then(|value| value.checked_mul(1 << 16)) } else { value };
        if bits.is_none() {
            self.raise(Exception::Conversion);
        }
        let (c, bits) = (bits.is_none(), bits.unwrap_or(0));
        self.core.flags = Flags { n: bits < 0, z: bits == 0, v: false, c };
        self.set_codes(self.core.flags);
        self.write_integer(words, bits as u32)
    }
}

fn precision(words: u16) -> u32 {
    if words == 4 { DOUBLE_PRECISION } else { SINGLE_PRECISION }
}
