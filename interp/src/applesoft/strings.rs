//! The operators and functions on strings. Each leaves its result in FAC.

use std::cmp::Ordering;

use trapdoor_roms::zp;

use super::Applesoft;
use super::error::{BasicError, Flow, require};
use super::fac::descriptor;
use super::float::Float;
use super::heap::Text;
use super::stack::top;

impl Applesoft {
    /// STRLT2: the text from `start` up to a zero or one of `ends`. It gives the address after the
    /// text and any closing quote. Text that will not last, such as what was typed, is copied.
    #[inline]
    pub(super) fn take_text(&mut self, start: u16, ends: [u8; 2]) -> Flow<u16> {
        let rest = self.apple.memory.tail(start);
        let length =
            rest.iter().position(|byte| *byte == 0 || ends.contains(byte)).unwrap_or(rest.len());
        let quote = u16::from(rest.get(length) == Some(&b'"'));
        let length = u8::try_from(length).map_err(|_| BasicError::StringTooLong)?;
        let end = start.wrapping_add(u16::from(length) + quote);
        self.apple.memory.set_word(zp::STRNG1, start);
        self.apple.memory.set_word(zp::STRNG2, end);
        let mut text = Text { length, address: start };
        if matches!(start & 0xFF00, 0 | zp::INPUT_BUFFER) {
            let copy = self.allocate(length)?;
            self.append(text);
            text = copy;
        }
        self.give_string(text).map(|()| end)
    }

    /// STRTXT: the literal whose opening quote is at TXTPTR.
    pub(super) fn take_literal(&mut self) -> Flow {
        let end = self.take_text(self.text_pointer().wrapping_add(1), [b'"'; 2])?;
        self.set_text_pointer(end);
        Ok(())
    }

    /// The descriptor that an expression has kept on top of the stack.
    #[inline(always)]
    fn kept_descriptor(&self) -> u16 {
        self.apple.memory.word(top(self.apple.cpu.s))
    }

    pub(super) fn concatenate(&mut self) -> Flow {
        let (left, right) = (self.kept_descriptor(), self.fac_descriptor());
        self.apple.memory.set_word(zp::STRNG1, left);
        let Some(length) = self.text_at(left).length.checked_add(self.text_at(right).length) else {
            self.apple.discard(2);
            return Err(BasicError::StringTooLong.into());
        };
        let joined = self.allocate(length)?;
        self.append(self.text_at(left));
        let second = self.release(right);
        self.append(second);
        self.release(left);
        self.give_string(joined)
    }

    #[inline]
    pub(super) fn compare_strings(&mut self, left: Float, right: Float) -> Ordering {
        let right = self.release(descriptor(right));
        let left = self.release(descriptor(left));
        self.bytes_of(left).iter().cmp(self.bytes_of(right))
    }

    /// LEFT$, with the count in X.
    pub(super) fn left(&mut self) -> Flow {
        let count = self.positive(self.apple.cpu.x)?;
        self.substring(0, count)
    }

    /// RIGHT$, with the count in X.
    pub(super) fn right(&mut self) -> Flow {
        let count = self.positive(self.apple.cpu.x)?;
        self.substring(self.text_at(self.kept_descriptor()).length.saturating_sub(count), count)
    }

    /// MID$ of two arguments, with the start in X.
    pub(super) fn middle_to_end(&mut self) -> Flow {
        let start = self.positive(self.apple.cpu.x)?;
        self.substring(start - 1, u8::MAX)
    }

    /// MID$ of three, with the start kept just past the descriptor and the count in X.
    pub(super) fn middle(&mut self) -> Flow {
        let start = self.positive(self.apple.memory.byte(top(self.apple.cpu.s) - 1))?;
        self.substring(start - 1, self.apple.cpu.x)
    }

    #[inline(always)]
    fn positive(&self, argument: u8) -> Flow<u8> {
        require(argument > 0, BasicError::IllegalQuantity).map(|()| argument)
    }

    #[inline]
    fn substring(&mut self, skipped: u8, count: u8) -> Flow {
        let kept = self.kept_descriptor();
        let part = self.allocate(count.min(self.text_at(kept).length.saturating_sub(skipped)))?;
        let whole = self.release(kept);
        self.append(Text { address: whole.address.wrapping_add(skipped.into()), ..part });
        self.give_string(part)
    }

    /// LEN.
    pub(super) fn length(&mut self) -> Flow {
        let text = self.release_fac();
        self.give(Float::from_u8(text.length))
    }

    /// ASC.
    pub(super) fn first_code(&mut self) -> Flow {
        let text = self.release_fac();
        let code = *self.bytes_of(text).first().ok_or(BasicError::IllegalQuantity)?;
        self.give(Float::from_u8(code))
    }

    /// VAL.
    pub(super) fn value(&mut self) -> Flow {
        let text = self.release_fac();
        if text.length == 0 {
            // Only the exponent and sign are cleared, and a variable gets the other bytes too.
            let ([_, a, b, c, d, _], guard) = self.fac().registers();
            return self.give(Float::from_registers([0, a, b, c, d, 0], guard));
        }
        match Float::parse(self.bytes_of(text)) {
            Ok((number, _)) => self.give(number),
            Err((error, _)) => {
                // The ROM ends the text with a zero, and an error keeps it from putting the byte back.
                self.apple.memory.set_byte(text.address.wrapping_add(text.length.into()), 0);
                Err(error.into())
            }
        }
    }

    /// CHR$.
    pub(super) fn character(&mut self) -> Flow {
        self.fac_to_byte()?;
        let text = self.allocate(1)?;
        self.apple.memory.set_byte(text.address, self.apple.cpu.x);
        self.give_string(text)
    }

    /// STR$ writes its digits from the last byte of the zero page, so that they are copied.
    pub(super) fn number_to_string(&mut self) -> Flow {
        self.digits_to_string(zp::STACK - 1)
    }

    /// FOUT.
    pub(super) fn write_digits(&mut self, address: u16) {
        let digits = self.fac().format();
        if !self.fac().is_zero() {
            // Its index into the powers of ten is left there: four bytes for each of nine digits.
            self.apple.memory.set_byte(zp::VARPNT, 36);
        }
        self.apple.memory.write(address, &digits);
        self.apple.memory.set_byte(address + digits.len() as u16, 0);
    }

    pub(super) fn digits_to_string(&mut self, address: u16) -> Flow {
        self.write_digits(address);
        self.take_text(address, [b'"'; 2]).map(drop)
    }
}
