//! FIN: text to number.

use super::{Float, FloatError, Result};

// In a program, the tokenizer has already replaced an exponent's sign.
const PLUS_TOKEN: u8 = 0xC8;
const MINUS_TOKEN: u8 = 0xC9;

/// Below this, another digit cannot make the ROM round.
const EXACT_LIMIT: i64 = 400_000_000;

impl Float {
    /// FIN: reads as much of a number as there is, which may be nothing, and skips spaces anywhere.
    ///
    /// The offset is where TXTPTR ends: at the first byte that is neither taken nor a space.
    pub fn parse(text: &[u8]) -> Result<(Self, usize), (FloatError, usize)> {
        let mut reader = Reader { text, offset: 0 };
        match reader.number() {
            Ok(number) => Ok((number, reader.offset)),
            Err(error) => Err((error, reader.offset)),
        }
    }
}

struct Reader<'a> {
    text: &'a [u8],
    offset: usize,
}

impl Reader<'_> {
    fn number(&mut self) -> Result<Float> {
        let negative = self.take(b"-");
        if !negative {
            self.take(b"+");
        }
        let (mut number, decimals) = self.significand()?;
        let exponent = if self.take(b"E") { self.exponent()? } else { 0 };
        let power = exponent.wrapping_sub(decimals);
        for _ in 0..power.unsigned_abs() {
            number = if power < 0 { number.tenth()? } else { number.times_ten()? };
        }
        Ok(if negative { number.negate() } else { number })
    }

    /// The digits as a whole number, and how many of them follow the point.
    fn significand(&mut self) -> Result<(Float, i8)> {
        let mut exact = 0;
        let mut inexact: Option<Float> = None;
        let mut decimals = 0_i8;
        let mut after_point = false;
        loop {
            if let Some(digit) = self.digit() {
                if exact < EXACT_LIMIT {
                    exact = exact * 10 + i64::from(digit);
                } else {
                    let tens = inexact.unwrap_or(Float::from_whole(exact)).times_ten()?;
                    inexact = Some(Float::add(tens.rounded()?, Float::from_u8(digit))?);
                }
                decimals = decimals.wrapping_add(after_point.into());
                self.offset += 1;
            } else if !after_point && self.take(b".") {
                after_point = true;
            } else {
                return Ok((inexact.unwrap_or(Float::from_whole(exact)), decimals));
            }
        }
    }

    fn exponent(&mut self) -> Result<i8> {
        let negative = self.take(&[b'-', MINUS_TOKEN]);
        if !negative {
            self.take(&[b'+', PLUS_TOKEN]);
        }
        let mut exponent = 0;
        while let Some(digit) = self.digit() {
            exponent = match exponent {
                0..10 => exponent * 10 + digit as i8,
                _ if negative => 100,
                _ => return Err(FloatError::Overflow),
            };
            self.offset += 1;
        }
        Ok(if negative { -exponent } else { exponent })
    }

    /// CHRGOT.
    fn peek(&mut self) -> Option<u8> {
        while self.text.get(self.offset) == Some(&b' ') {
            self.offset += 1;
        }
        self.text.get(self.offset).copied()
    }

    fn digit(&mut self) -> Option<u8> {
        self.peek().filter(u8::is_ascii_digit).map(|digit| digit - b'0')
    }

    /// Moves past the next byte if it is one of these.
    fn take(&mut self, choices: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| choices.contains(&byte));
        self.offset += usize::from(found);
        found
    }
}
