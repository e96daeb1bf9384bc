//! Applesoft's 40-bit float, bit for bit.
//!
//! A stored number has five bytes: an exponent in excess 128, then a 32-bit mantissa between ½ and
//! 1, high byte first, whose leading bit is replaced by the sign. An exponent of 0 means zero,
//! whatever the other bytes hold.
//!
//! The ROM computes in two registers. FAC holds the right operand and the result, and has a guard
//! byte below its mantissa. ARG holds the left operand, and has none. So `a * b` and `b * a` can
//! differ, and a result changes when it is stored.

mod arithmetic;
mod format;
mod functions;
mod integer;
mod parse;
#[cfg(test)]
mod plain;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

pub use format::Digits;

/// The mantissa and the guard byte below it.
const FRACTION: u64 = (1 << 40) - 1;
const GUARD: u64 = 0xFF;
const LEADING_BIT: u64 = 1 << 39;
const EXPONENT: u64 = 0xFF << 40;
/// Only its top bit counts, but machine code sees the whole byte.
const SIGN_BYTE: u64 = 0xFF << 56;
/// The exponent of numbers from ½ up to 1.
const BIAS: u32 = 0x80;

/// What the ROM's arithmetic can report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FloatError {
    /// The result is above 1.7E38.
    #[error("OVERFLOW")]
    Overflow,
    /// The divisor is zero.
    #[error("DIVISION BY ZERO")]
    DivisionByZero,
    /// The argument is outside the function's domain.
    #[error("ILLEGAL QUANTITY")]
    IllegalQuantity,
}

type Result<T, E = FloatError> = std::result::Result<T, E>;

/// The contents of FAC. From the top: sign byte, a spare byte, exponent, mantissa, guard byte.
///
/// `==` compares the bits; [`Float::compare`] compares the numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Float(u64);

impl Float {
    /// Zero, with every byte clear.
    pub const ZERO: Self = Self(0);
    /// One.
    pub const ONE: Self = Self::from_stored(0x81_0000_0000);
    pub(crate) const HALF: Self = Self::from_stored(0x80_0000_0000);

    /// MOVFM: loads a stored number.
    #[inline(always)]
    pub const fn unpack([a, b, c, d, e]: [u8; 5]) -> Self {
        Self::from_stored((a as u64) << 32 | u32::from_be_bytes([b, c, d, e]) as u64)
    }

    /// MOVMF: rounds the number and gives the bytes to store.
    #[inline(always)]
    pub fn pack(self) -> Result<[u8; 5]> {
        let [_, _, _, bytes @ ..] = self.rounded()?.to_stored().to_be_bytes();
        Ok(bytes)
    }

    /// ROUND.FAC: rounds the guard byte into the mantissa, as when a left operand is pushed.
    #[inline(always)]
    pub fn rounded(self) -> Result<Self> {
        let carry = if self.is_zero() { 0 } else { self.0 & 0x80 };
        Ok(self.with_guard_added(carry)?.without_guard())
    }

    /// The bytes of FAC ($9D to $A2), and the guard byte ($AC).
    pub fn registers(self) -> ([u8; 6], u8) {
        let [sign, _, exponent, a, b, c, d, guard] = self.0.to_be_bytes();
        ([exponent, a, b, c, d, sign], guard)
    }

    /// The inverse of [`Float::registers`].
    pub fn from_registers([exponent, a, b, c, d, sign]: [u8; 6], guard: u8) -> Self {
        Self(u64::from_be_bytes([sign, 0, exponent, a, b, c, d, guard]))
    }

    /// [`Float::unpack`], from the exponent and the other four bytes.
    #[inline(always)]
    pub(crate) fn unpack_parts(exponent: u8, rest: u32) -> Self {
        Self::from_stored(u64::from(exponent) << 32 | u64::from(rest))
    }

    /// The inverse of [`Float::unpack_parts`], for a number that is rounded already.
    #[inline(always)]
    pub(crate) fn packed_parts(self) -> (u8, u32) {
        let stored = self.to_stored();
        ((stored >> 32) as u8, stored as u32)
    }

    /// [`Float::registers`] as exponent, mantissa, sign and guard byte, which move faster than bytes.
    #[inline(always)]
    pub(crate) fn parts(self) -> (u8, u32, u8, u8) {
        (self.exponent() as u8, self.mantissa() as u32, (self.0 >> 56) as u8, self.0 as u8)
    }

    /// The inverse of [`Float::parts`].
    #[inline(always)]
    pub(crate) fn from_parts(exponent: u8, mantissa: u32, sign: u8, guard: u8) -> Self {
        Self::new(
            u64::from(sign) << 56,
            exponent.into(),
            u64::from(mantissa) << 8 | u64::from(guard),
        )
    }

    /// Whether the number is zero.
    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0 & EXPONENT == 0
    }

    /// Whether the number is below zero.
    #[inline(always)]
    pub fn is_negative(self) -> bool {
        self.sign_bit() && !self.is_zero()
    }

    /// SIGN: -1, 0 or 1.
    #[inline(always)]
    pub fn signum(self) -> i8 {
        if self.is_zero() { 0 } else { (self.0 as i64 >> 63) as i8 | 1 }
    }

    /// NEGOP: unary minus, which leaves zero alone.
    #[inline(always)]
    pub fn negate(self) -> Self {
        if self.is_zero() { self } else { self.sign_flipped() }
    }

    /// ABS.
    #[inline(always)]
    pub fn abs(self) -> Self {
        self.with_sign(self.sign() >> 1 & SIGN_BYTE)
    }

    /// SGN.
    #[inline]
    pub fn sgn(self) -> Self {
        Self::from_i16(self.signum().into())
    }

    /// FCOMP: how a stored or pushed number stands to FAC.
    #[inline(always)]
    pub fn compare(left: Self, right: Self) -> Ordering {
        if left.is_zero() {
            return 0.cmp(&right.signum());
        }
        let magnitude = |number: Self| (number.0 & (EXPONENT | FRACTION)) >> 8;
        let (stored, computed) = (magnitude(left), magnitude(right));
        // The guard byte rounds the last byte of the mantissa only: its carry is lost.
        let rounded = computed & !0xFF | (computed + (right.0 >> 7 & 1)) & 0xFF;
        let same_sign = left.sign_bit() == right.sign_bit();
        if same_sign && stored == rounded {
            return Ordering::Equal;
        }
        let left_decides = !same_sign || stored > computed;
        if left_decides == left.sign_bit() { Ordering::Less } else { Ordering::Greater }
    }

    /// NORMALIZE.
    pub(crate) fn normalize(self) -> Self {
        Self::normalized(self.sign(), self.exponent(), self.fraction())
    }

    /// COMPLEMENT: the same number, if the mantissa is read as having been in two's complement.
    pub(crate) fn complemented(self) -> Self {
        let fraction = self.fraction().wrapping_neg() & FRACTION;
        Self::new(self.sign_flipped().sign(), self.exponent(), fraction)
    }

    /// Loads the five stored bytes, given as one number.
    #[inline(always)]
    const fn from_stored(bytes: u64) -> Self {
        Self(bytes << 32 & SIGN_BYTE | bytes << 8 | LEADING_BIT)
    }

    #[inline(always)]
    fn to_stored(self) -> u64 {
        let cleared = if self.sign_bit() { 0 } else { LEADING_BIT };
        (self.0 & (EXPONENT | FRACTION) & !cleared) >> 8
    }

    /// The number after a trip through one of the ROM's temporaries.
    #[inline(always)]
    fn stored(self) -> Result<Self> {
        Ok(Self::from_stored(self.rounded()?.to_stored()))
    }

    /// `sign` is in place, as [`Float::sign`] gives it.
    #[inline(always)]
    fn new(sign: u64, exponent: u32, fraction: u64) -> Self {
        Self(sign | u64::from(exponent) << 40 | fraction)
    }

    #[inline(always)]
    fn sign(self) -> u64 {
        self.0 & SIGN_BYTE
    }

    /// Unlike [`Float::is_negative`], this can hold of a zero.
    #[inline(always)]
    fn sign_bit(self) -> bool {
        (self.0 as i64) < 0
    }

    #[inline(always)]
    fn exponent(self) -> u32 {
        u32::from((self.0 >> 40) as u8)
    }

    #[inline(always)]
    fn fraction(self) -> u64 {
        self.0 & FRACTION
    }

    #[inline(always)]
    fn mantissa(self) -> u64 {
        self.fraction() >> 8
    }

    #[inline(always)]
    fn with_sign(self, sign: u64) -> Self {
        Self(self.0 & !SIGN_BYTE | sign)
    }

    #[inline(always)]
    fn sign_flipped(self) -> Self {
        Self(self.0 ^ SIGN_BYTE)
    }

    #[inline(always)]
    fn without_guard(self) -> Self {
        Self(self.0 & !GUARD)
    }

    /// ZERO.FAC, which leaves the mantissa, so that a stored zero can have bytes that are not.
    #[inline(always)]
    fn zeroed(self) -> Self {
        Self(self.fraction())
    }

    /// Adds to the guard byte, carrying into the mantissa and on into the exponent.
    #[inline(always)]
    fn with_guard_added(self, amount: u64) -> Result<Self> {
        let sum = self.fraction() + amount;
        if sum <= FRACTION {
            return Ok(Self(self.0 + amount));
        }
        std::hint::cold_path();
        Self::checked(self.sign(), self.exponent() + 1, LEADING_BIT | sum & GUARD)
    }

    #[inline(always)]
    fn checked(sign: u64, exponent: u32, fraction: u64) -> Result<Self> {
        if exponent > 0xFF {
            std::hint::cold_path();
            return Err(FloatError::Overflow);
        }
        Ok(Self::new(sign, exponent, fraction))
    }

    /// Shifts the leading bit into place. Bits in the guard byte alone count as zero.
    #[inline(always)]
    fn normalized(sign: u64, exponent: u32, fraction: u64) -> Self {
        if fraction <= GUARD {
            return Self(fraction << 32);
        }
        let shift = fraction.leading_zeros() - 24;
        if shift >= exponent {
            std::hint::cold_path();
            return Self(fraction << shift);
        }
        Self::new(sign, exponent - shift, fraction << shift)
    }
}
