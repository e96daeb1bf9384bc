//! FOUT: number to text, with nine significant digits.

use std::fmt;
use std::ops::Deref;

use super::{BIAS, Float, LEADING_BIT, Result};

const BILLION: Float = Float::from_stored(0x9E_6E6B_2800);
/// 999,999,999.25
const LARGEST_SCALED: Float = Float::from_stored(0x9E_6E6B_27FD);
/// 99,999,999.9
const SMALLEST_SCALED: Float = Float::from_stored(0x9B_3EBC_1FFD);

/// A number as PRINT and STR$ show it, in ASCII.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digits {
    /// The longest is `-1.23456789E-10`.
    bytes: [u8; 15],
    length: u8,
}

impl Float {
    /// FOUT.
    pub fn format(self) -> Digits {
        let mut text = Digits::default();
        if self.sign_bit() {
            text.push(b"-");
        }
        // Machine code can leave a mantissa that no scaling would bring into range.
        let magnitude = Self(self.with_sign(0).0 | LEADING_BIT);
        let (digits, power) = match magnitude.small_whole() {
            Some(whole) => (whole, 0),
            // Scaling fails only on a number that rounds up past the largest.
            None => magnitude.scaled().unwrap_or((170_141_183, 30)),
        };
        text.push_decimal(digits, power);
        text
    }

    /// The value, if it is a whole number of at most nine digits, which the ROM scales exactly.
    fn small_whole(self) -> Option<u32> {
        if self.is_zero() {
            return Some(0);
        }
        let bits = self.exponent().checked_sub(BIAS).filter(|&bits| bits < 30)?;
        (self.fraction() << 24 << bits == 0).then(|| self.floor() as u32)
    }

    /// Nine digits, and the power of ten to multiply them by.
    pub(super) fn scaled(self) -> Result<(u32, i32)> {
        let (mut number, mut power) =
            if self.exponent() <= BIAS { (Self::mul(BILLION, self)?, -9) } else { (self, 0) };
        while Self::compare(LARGEST_SCALED, number).is_lt() {
            number = number.tenth()?;
            power += 1;
        }
        while Self::compare(SMALLEST_SCALED, number).is_ge() {
            number = number.times_ten()?;
            power -= 1;
        }
        Ok((Self::add(Self::HALF, number)?.floor() as u32, power))
    }
}

impl Digits {
    fn push(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.bytes[usize::from(self.length)] = byte;
            self.length += 1;
        }
    }

    /// Writes `value` times ten to the `power`: in full from .01 to 999999999, else with an E.
    fn push_decimal(&mut self, mut value: u32, power: i32) {
        let mut buffer = [b'0'; 10];
        let count = value.checked_ilog10().map_or(1, |log| log as usize + 1);
        let digits = &mut buffer[..count];
        for digit in digits.iter_mut().rev() {
            *digit += (value % 10) as u8;
            value /= 10;
        }
        match count as i32 + power {
            -1 => self.push_parts(b"", b".0", digits),
            before_point @ 0..=9 => {
                let (whole, fraction) = digits.split_at(before_point as usize);
                self.push_parts(whole, b".", fraction);
            }
            before_point => {
                self.push_parts(&digits[..1], b".", &digits[1..]);
                let sign = if before_point < 0 { b'-' } else { b'+' };
                let exponent = (before_point - 1).unsigned_abs() as u8;
                self.push(&[b'E', sign, b'0' + exponent / 10, b'0' + exponent % 10]);
            }
        }
    }

    /// Leaves out trailing zeros, and a point with nothing after it.
    fn push_parts(&mut self, whole: &[u8], point: &[u8], fraction: &[u8]) {
        self.push(whole);
        if let Some(last) = fraction.iter().rposition(|&digit| digit != b'0') {
            self.push(point);
            self.push(&fraction[..=last]);
        }
    }
}

impl Deref for Digits {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&String::from_utf8_lossy(&self.format()))
    }
}
