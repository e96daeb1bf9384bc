//! Conversions to and from whole numbers. All of them round down.

use super::{BIAS, Float, FloatError, Result, SIGN_BYTE};

/// The exponent at which the mantissa, read as a whole number, is the value.
pub(super) const WHOLE: u32 = BIAS + 32;
/// The exponent of numbers from 32768 up to 65536.
const SIXTEEN_BITS: u32 = BIAS + 16;
/// The ROM's constant for -32768 lacks its last byte, and takes in the instruction after it. So
/// -32768 is refused, and -32768.0005 is not.
const LOWEST_INTEGER: Float = Float::from_stored(0x90_8000_0020);

impl Float {
    /// GIVAYF.
    #[inline(always)]
    pub fn from_i16(value: i16) -> Self {
        Self::from_whole(value.into())
    }

    /// A line number or an address.
    #[inline(always)]
    pub fn from_u16(value: u16) -> Self {
        Self::from_whole(value.into())
    }

    /// SNGFLT.
    #[inline(always)]
    pub fn from_u8(value: u8) -> Self {
        Self::from_whole(value.into())
    }

    /// AYINT: the value for an integer variable.
    #[inline(always)]
    pub fn to_i16(self) -> Result<i16> {
        if self.exponent() >= SIXTEEN_BITS && Self::compare(LOWEST_INTEGER, self).is_ne() {
            return Err(FloatError::IllegalQuantity);
        }
        Ok(self.floor() as i16)
    }

    /// MKINT: a subscript, 0 to 32767.
    #[inline(always)]
    pub fn to_index(self) -> Result<u16> {
        self.to_unsigned(15).map(|value| value as u16)
    }

    /// CONINT: 0 to 255.
    #[inline(always)]
    pub fn to_byte(self) -> Result<u8> {
        self.to_unsigned(8).map(|value| value as u8)
    }

    /// GETADR: -65535 to 65535, where a negative number counts back from 65536.
    #[inline(always)]
    pub fn to_address(self) -> Result<u16> {
        if self.exponent() > SIXTEEN_BITS {
            return Err(FloatError::IllegalQuantity);
        }
        Ok(self.floor() as u16)
    }

    /// INT. The guard byte is not rounded in first, so `INT(.7*10)` is 6.
    #[inline(always)]
    pub fn int(self) -> Self {
        if self.exponent() >= WHOLE { self } else { Self::from_whole(self.floor()) }
    }

    /// QINT, for numbers below 2^32.
    #[inline(always)]
    pub(crate) fn floor(self) -> i64 {
        if self.is_zero() {
            return 0;
        }
        let magnitude = self.fraction() as i64;
        let signed = if self.sign_bit() { -magnitude } else { magnitude };
        signed >> (WHOLE + 8).wrapping_sub(self.exponent()).min(63)
    }

    /// For a magnitude below 2^32.
    #[inline(always)]
    pub(super) fn from_whole(value: i64) -> Self {
        let sign = if value < 0 { SIGN_BYTE } else { 0 };
        Self::normalized(sign, WHOLE, value.unsigned_abs() << 8)
    }

    #[inline(always)]
    fn to_unsigned(self, bits: u32) -> Result<u64> {
        if self.sign_bit() || self.exponent() > BIAS + bits {
            return Err(FloatError::IllegalQuantity);
        }
        Ok(self.fraction() >> (WHOLE + 8 - self.exponent()).min(63))
    }
}
