//! The four operations, on machine words. `left` is ARG, whose guard byte is ignored, and `right`
//! is FAC.

use super::{BIAS, Float, FloatError, GUARD, LEADING_BIT, Result};

const TEN: Float = Float::from_stored(0x84_2000_0000);

#[expect(clippy::should_implement_trait, reason = "these can fail, and their operands differ")]
impl Float {
    /// FADDT.
    #[inline(always)]
    pub fn add(left: Self, right: Self) -> Result<Self> {
        let left = left.without_guard();
        if right.is_zero() {
            return Ok(left);
        }
        if left.is_zero() {
            return Ok(right);
        }
        let (large, small) =
            if left.exponent() > right.exponent() { (left, right) } else { (right, left) };
        let distance = large.exponent() - small.exponent();
        let aligned = small.fraction() >> distance.min(63);
        if left.sign_bit() == right.sign_bit() {
            // With nothing to align, the carry flag is still set from comparing the exponents.
            let sum = large.fraction() + aligned + u64::from(distance == 0);
            let carry = (sum >> 40) as u32;
            Self::checked(large.sign(), large.exponent() + carry, sum >> carry)
        } else {
            let signed = if aligned > large.fraction() { large.sign_flipped() } else { large };
            let difference = large.fraction().abs_diff(aligned);
            Ok(Self::normalized(signed.sign(), large.exponent(), difference))
        }
    }

    /// FSUBT: `left - right`.
    #[inline(always)]
    pub fn sub(left: Self, right: Self) -> Result<Self> {
        Self::add(left, right.sign_flipped())
    }

    /// FMULTT.
    #[inline(always)]
    pub fn mul(left: Self, right: Self) -> Result<Self> {
        if right.is_zero() {
            return Ok(right);
        }
        let exponent = combined_exponent(left.exponent(), right.exponent())?;
        let Some(exponent) = exponent else { return Ok(right.zeroed()) };
        let fraction = product(left.mantissa(), right.fraction());
        Ok(Self::normalized(left.sign() ^ right.sign(), exponent, fraction))
    }

    /// FDIVT: `left / right`.
    #[inline(always)]
    pub fn div(left: Self, right: Self) -> Result<Self> {
        if right.is_zero() {
            return Err(FloatError::DivisionByZero);
        }
        let right = right.rounded()?;
        let exponent = combined_exponent(left.exponent(), 0x100 - right.exponent())?;
        let Some(exponent) = exponent else { return Ok(right.zeroed()) };
        // The ROM takes this for an underflow and clears the sign, one step too early.
        let sign = if exponent == 0 { 0 } else { left.sign() ^ right.sign() };
        if exponent == 0xFF {
            return Err(FloatError::Overflow);
        }
        Ok(Self::normalized(sign, exponent + 1, quotient(left.mantissa(), right.mantissa())))
    }

    /// MUL10, which adds the number to four times itself and doubles that.
    #[inline]
    pub(crate) fn times_ten(self) -> Result<Self> {
        let number = self.rounded()?;
        if number.is_zero() {
            return Ok(number);
        }
        let sum = number.fraction() + (number.fraction() >> 2);
        let carry = (sum >> 40) as u32;
        Self::checked(number.sign(), number.exponent() + 3 + carry, sum >> carry)
    }

    /// DIV10, for a number that is not negative.
    #[inline]
    pub(crate) fn tenth(self) -> Result<Self> {
        Ok(Self::div(self.rounded()?, TEN)?.with_sign(0))
    }
}

/// The exponent of a product, or `None` if the product is zero.
#[inline(always)]
pub(super) fn combined_exponent(left: u32, right: u32) -> Result<Option<u32>> {
    match (left + right).checked_sub(BIAS) {
        _ if left == 0 => Ok(None),
        Some(0x100..) => Err(FloatError::Overflow),
        exponent => Ok(exponent),
    }
}

/// The top 40 bits of a 32-bit mantissa times a 40-bit fraction.
#[inline(always)]
fn product(mantissa: u64, fraction: u64) -> u64 {
    let [guard, fourth, third, second, ..] = fraction.to_le_bytes();
    if third == 0 && (fourth | guard) != 0 && (second == 0 || fourth == 0) {
        return product_with_gap(mantissa, fraction);
    }
    ((u128::from(mantissa << 32) * u128::from(fraction)) >> 64) as u64
}

/// The multiply bug: at the second of two zero bytes in the multiplier, the ROM shifts what it has
/// summed so far by nine bits, not eight. So `1*16777217` is 16777216.5.
#[cold]
fn product_with_gap(mantissa: u64, fraction: u64) -> u64 {
    let mut sum = 0;
    let mut after_zero = false;
    for &byte in &fraction.to_le_bytes()[..5] {
        sum = (sum >> 8) + mantissa * u64::from(byte);
        if byte == 0 && after_zero {
            sum = sum >> 1 & !GUARD | sum & GUARD;
        }
        after_zero = byte == 0;
    }
    sum
}

/// The 34 bits of a quotient that the ROM computes, as a 40-bit fraction.
#[inline(always)]
fn quotient(dividend: u64, divisor: u64) -> u64 {
    // Machine code can leave any bytes in FAC.
    let divisor = divisor | LEADING_BIT >> 8;
    let (whole, remainder) = ((dividend << 32) / divisor, (dividend << 32) % divisor);
    whole << 7 | u64::from(remainder * 2 >= divisor) << 6
}
