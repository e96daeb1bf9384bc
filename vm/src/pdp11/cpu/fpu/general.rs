//! Every instruction of the FP11 in every case, with its exceptions. It is the oracle for [`super::quick`].

use super::float::{BIAS, Float, SIGN, exponent, rank, with_exponent};
use super::{DOUBLE, LONG, TRUNCATE, accumulator, codes, precision};
use crate::pdp11::cpu::operand::{Core, Operand, Place, Step, Trapped, WORD, form};
use crate::pdp11::cpu::{Flags, Trap};

const ERROR: u16 = 0o100000;
const NO_INTERRUPTS: u16 = 0o40000;
const OVERFLOW: u16 = 0o2;
const WRITABLE: u16 = 0o147757;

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

/// One instruction in progress.
struct Operation<'a, 'b> {
    core: &'a mut Core<'b>,
    op: u16,
    operand: Operand,
    address: u16,
    /// The words in a number: 2 or 4.
    words: u16,
    /// [`OVERFLOW`], if the result has overflowed.
    overflow: u16,
}

impl Core<'_> {
    /// Any instruction but CFCC and those that set a mode.
    pub(in crate::pdp11::cpu) fn floating(&mut self, op: u16) -> Step {
        let (operand, address) = (Operand::of::<{ form::ANY }>(op), self.pc.wrapping_sub(2));
        let words = if self.state.fpu.status & DOUBLE == 0 { 2 } else { 4 };
        // An exception traps whether or not it lets the instruction finish, and only if interrupts are on.
        let _ = Operation { core: self, op, operand, address, words, overflow: 0 }.execute();
        if self.state.trap.is_some() { Err(Trapped) } else { Ok(()) }
    }
}

/// Where a number is, with its length in words.
#[derive(Clone, Copy)]
enum Home {
    Accumulator(usize, u16),
    Memory(Place, u16),
}

impl Operation<'_, '_> {
    fn execute(&mut self) -> Step {
        let (operand, words) = (self.operand, self.words);
        let number = usize::from(self.op >> 6 & 3);
        let ac = Home::Accumulator(number, words);
        let held = self.load(ac)?;
        let other_words = 6 - words;
        // From 10 on, the two low bits of the code are the accumulator.
        let code = self.op >> 6 & if self.op & 0o7000 == 0 { 7 } else { 0o74 };
        let (destination, result) = match code {
            0 => return Err(self.abort(Exception::Opcode)),
            1 => {
                return self
                    .core
                    .read::<WORD>(operand)
                    .map(|new| self.core.state.fpu.status = new & WRITABLE);
            }
            2 => return self.core.write::<WORD>(operand, self.core.state.fpu.status),
            3 => {
                let [code, address] = self.core.state.fpu.exception.map(u32::from);
                return self.write_integer(2, code << 16 | address);
            }
            4 => (self.home(words)?, 0),
            5 => return self.source(words).map(|bits| self.set_codes(codes(bits))),
            // ABSF and NEGF.
            6 | 7 => {
                let home = self.home(words)?;
                let bits = self.load_defined(home)?;
                let changed = if code == 6 { bits & !SIGN } else { bits ^ SIGN };
                (home, if exponent(bits) == 0 { 0 } else { changed })
            }
            0o10 => (ac, self.arithmetic(held, |x, y| Some(x.times(y)))?),
            0o14 => (ac, self.multiply_and_split(held, number)?),
            0o20 => (ac, self.arithmetic(held, |x, y| Some(x.plus(y)))?),
            0o24 => (ac, self.source(words)?),
            0o30 => (ac, self.arithmetic(held, |x, y| Some(x.plus(y.negated())))?),
            0o34 => return self.compare(ac, held),
            0o40 => {
                let destination = self.home(words)?;
                return self.store(destination, held);
            }
            0o44 => (ac, self.arithmetic(held, Float::over)?),
            0o50 => return self.store_integer(1, Some(exponent(held) - BIAS)),
            0o54 => {
                return self.store_integer(self.integer_words(), Float::unpack(held).to_integer());
            }
            0o60 => (self.home(other_words)?, self.finish(Float::unpack(held), other_words)),
            0o64 => {
                let new = i32::from(self.core.read::<WORD>(operand)? as i16) + BIAS;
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
        self.set_codes(codes(result) | self.overflow);
        Ok(())
    }

    fn arithmetic(
        &mut self,
        held: u64,
        operation: impl Fn(Float, Float) -> Option<Float>,
    ) -> Step<u64> {
        let exact = operation(Float::unpack(held), Float::unpack(self.source(self.words)?));
        let exact = exact.ok_or_else(|| self.abort(Exception::DivisionByZero))?;
        Ok(self.finish(exact, self.words))
    }

    /// MODF: the product's whole part goes to the odd accumulator of the pair, and the rest is the result.
    fn multiply_and_split(&mut self, held: u64, number: usize) -> Step<u64> {
        let product = Float::unpack(held).times(Float::unpack(self.source(self.words)?));
        let (whole, rest) = product.split(precision(self.words));
        let whole = self.pack(whole);
        self.store(Home::Accumulator(number | 1, self.words), whole)?;
        Ok(self.finish(rest, self.words))
    }

    fn compare(&mut self, ac: Home, held: u64) -> Step {
        let (source, held) = (rank(self.source(self.words)?), rank(held));
        self.set_codes(Flags { n: source < held, z: source == held, v: false, c: false }.bits());
        if (source, held) == (0, 0) { self.store(ac, 0) } else { Ok(()) }
    }

    fn finish(&mut self, exact: Float, words: u16) -> u64 {
        self.pack(if self.has(TRUNCATE) { exact } else { exact.rounded(precision(words)) })
    }

    fn pack(&mut self, value: Float) -> u64 {
        if !value.is_zero() && self.keeps_exponent(value.exponent) { value.pack() } else { 0 }
    }

    /// An exponent out of range makes the result zero, unless the program has asked for the exception.
    fn keeps_exponent(&mut self, exponent: i32) -> bool {
        if (1..=255).contains(&exponent) {
            return true;
        }
        std::hint::cold_path();
        if exponent < 1 {
            return self.raise(Exception::Underflow);
        }
        self.overflow = OVERFLOW;
        self.raise(Exception::Overflow)
    }

    fn has(&self, bit: u16) -> bool {
        self.core.state.fpu.status & bit != 0
    }

    fn set_codes(&mut self, codes: u16) {
        self.core.state.fpu.set_codes(codes);
    }

    /// Records an exception if it is enabled, and tells whether it is.
    fn raise(&mut self, exception: Exception) -> bool {
        let enabled = match exception {
            Exception::Opcode | Exception::DivisionByZero => true,
            Exception::Conversion => self.has(0o400),
            Exception::Overflow => self.has(0o1000),
            Exception::Underflow => self.has(0o2000),
            Exception::UndefinedVariable => self.has(0o4000),
        };
        if enabled {
            std::hint::cold_path();
            self.core.state.trap = (!self.has(NO_INTERRUPTS)).then_some(Trap::Float);
            self.core.state.fpu.status |= ERROR;
            self.core.state.fpu.exception = [exception as u16, self.address];
        }
        enabled
    }

    /// Raises an exception that leaves the instruction undone.
    fn abort(&mut self, exception: Exception) -> Trapped {
        self.raise(exception);
        Trapped
    }

    fn home(&mut self, words: u16) -> Step<Home> {
        if !self.operand.is_register() {
            let place = self.core.place(self.operand, 2 * words)?;
            return Ok(Home::Memory(place, if self.operand.is_immediate() { 1 } else { words }));
        }
        let number = accumulator(self.operand).ok_or_else(|| self.abort(Exception::Opcode))?;
        Ok(Home::Accumulator(number, words))
    }

    fn source(&mut self, words: u16) -> Step<u64> {
        let home = self.home(words)?;
        self.load_defined(home)
    }

    /// Minus zero in memory marks a variable that was never set.
    fn load_defined(&mut self, home: Home) -> Step<u64> {
        let bits = self.load(home)?;
        let undefined = matches!(home, Home::Memory(..)) && bits & SIGN != 0 && exponent(bits) == 0;
        if undefined && self.raise(Exception::UndefinedVariable) { Err(Trapped) } else { Ok(bits) }
    }

    fn load(&mut self, home: Home) -> Step<u64> {
        match home {
            Home::Accumulator(number, words) => Ok(self.core.state.fpu.accumulator(number, words)),
            Home::Memory(place, words) => self.core.load_words(place, words),
        }
    }

    fn store(&mut self, home: Home, bits: u64) -> Step {
        match home {
            Home::Accumulator(number, words) => {
                self.core.state.fpu.set_accumulator(number, words, bits);
                Ok(())
            }
            Home::Memory(place, words) => self.core.store_words(place, words, bits),
        }
    }

    fn integer_words(&self) -> u16 {
        if self.has(LONG) { 2 } else { 1 }
    }

    /// Of a long integer, a register or an immediate operand holds only the high word.
    fn holds_one_word(&self) -> bool {
        self.operand.is_register() || self.operand.is_immediate()
    }

    fn read_integer(&mut self) -> Step<i32> {
        if self.has(LONG) && !self.holds_one_word() {
            let place = self.core.place(self.operand, 4)?;
            return Ok((self.core.load_words(place, 2)? >> 32) as i32);
        }
        let word = i32::from(self.core.read::<WORD>(self.operand)? as i16);
        Ok(if self.has(LONG) { word << 16 } else { word })
    }

    /// Writes the top one or two words of `bits`.
    fn write_integer(&mut self, words: u16, bits: u32) -> Step {
        if self.holds_one_word() {
            return self.core.write::<WORD>(self.operand, (bits >> 16) as u16);
        }
        let place = self.core.place(self.operand, 2 * words)?;
        self.core.store_words(place, words, u64::from(bits) << 32)
    }

    /// STEXP and STCFI, which set the processor's condition codes too. What does not fit gives 0 and a carry.
    fn store_integer(&mut self, words: u16, value: Option<i32>) -> Step {
        let bits =
            if words == 1 { value.and_then(|value| value.checked_mul(1 << 16)) } else { value };
        if bits.is_none() {
            self.raise(Exception::Conversion);
        }
        let (c, bits) = (bits.is_none(), bits.unwrap_or(0));
        self.core.state.flags = Flags { n: bits < 0, z: bits == 0, v: false, c };
        self.set_codes(self.core.state.flags.bits());
        self.write_integer(words, bits as u32)
    }
}
