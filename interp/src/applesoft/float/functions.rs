//! Powers, logarithms, trigonometry and RND.
//!
//! To give the same last bit, each follows the ROM's order of operations and its coefficients, and
//! rounds wherever the ROM stores a number.

use super::arithmetic::combined_exponent;
use super::integer::WHOLE;
use super::{BIAS, Float, FloatError, Result};

const QUARTER: Float = Float::from_stored(0x7F_0000_0000);
const MINUS_HALF: Float = Float::from_stored(0x80_8000_0000);
const ROOT_HALF: Float = Float::from_stored(0x80_3504_F334);
const ROOT_TWO: Float = Float::from_stored(0x81_3504_F334);
const LN_2: Float = Float::from_stored(0x80_3172_17F8);
const LOG2_E: Float = Float::from_stored(0x81_38AA_3B29);
const HALF_PI: Float = Float::from_stored(0x81_490F_DAA2);
const TWO_PI: Float = Float::from_stored(0x83_490F_DAA2);
// Both were meant to have four bytes; each takes in the byte after it.
const RND_MULTIPLIER: Float = Float::from_stored(0x98_3544_7A68);
const RND_ADDEND: Float = Float::from_stored(0x68_28B1_4620);

// Coefficients as stored numbers, highest power first.
const LOG_SERIES: [u64; 4] = [0x7F_5E56_CB79, 0x80_139B_0B64, 0x80_7638_9316, 0x82_38AA_3B20];
const EXP_SERIES: [u64; 8] = [
    0x71_3458_3E56,
    0x74_167E_B31B,
    0x77_2FEE_E385,
    0x7A_1D84_1C2A,
    0x7C_6359_580A,
    0x7E_75FD_E7C6,
    0x80_3172_1810,
    0x81_0000_0000,
];
const SIN_SERIES: [u64; 6] = [
    0x84_E61A_2D1B,
    0x86_2807_FBF8,
    0x87_9968_8901,
    0x87_2335_DFE1,
    0x86_A55D_E728,
    0x83_490F_DAA2,
];
const ATN_SERIES: [u64; 12] = [
    0x76_B383_BDD3,
    0x79_1EF4_A6F5,
    0x7B_83FC_B010,
    0x7C_0C1F_67CA,
    0x7C_DE53_CBC1,
    0x7D_1464_704C,
    0x7D_B7EA_517A,
    0x7D_6330_887E,
    0x7E_9244_993A,
    0x7E_4CCC_91C7,
    0x7F_AAAA_AA13,
    0x81_0000_0000,
];

impl Float {
    /// FPWRT: `left ^ right`, always by way of LOG and EXP, so that `7^2` is 49.0000001.
    pub fn pow(left: Self, right: Self) -> Result<Self> {
        if right.is_zero() {
            return Ok(Self::ONE);
        }
        if left.is_zero() {
            return Ok(right.zeroed());
        }
        let power = right.stored()?;
        if left.sign_bit() && Self::compare(power, power.int()).is_ne() {
            return Err(FloatError::IllegalQuantity);
        }
        let result = Self::mul(power, left.abs().without_guard().log()?)?.exp()?;
        let odd = power.exponent() < WHOLE && power.floor() & 1 == 1;
        Ok(if left.sign_bit() && odd { result.negate() } else { result })
    }

    /// SQR.
    pub fn sqr(self) -> Result<Self> {
        Self::pow(self.rounded()?, Self::HALF)
    }

    /// LOG.
    pub fn log(self) -> Result<Self> {
        if self.signum() <= 0 {
            return Err(FloatError::IllegalQuantity);
        }
        let scaled = Self::new(self.sign(), BIAS, self.fraction());
        let ratio = Self::sub(Self::ONE, Self::div(ROOT_TWO, Self::add(ROOT_HALF, scaled)?)?)?;
        let fraction = Self::add(MINUS_HALF, ratio.stored()?.odd_series(&LOG_SERIES)?)?;
        let whole = Self::from_whole(i64::from(self.exponent()) - i64::from(BIAS));
        Self::mul(LN_2, Self::add(fraction.rounded()?, whole)?)
    }

    /// EXP.
    pub fn exp(self) -> Result<Self> {
        let power = Self::mul(LOG2_E, self)?.with_guard_added(0x50)?;
        if power.exponent() >= BIAS + 8 {
            return if power.sign_bit() { Ok(power.zeroed()) } else { Err(FloatError::Overflow) };
        }
        let whole = power.without_guard().floor();
        if whole == 127 {
            return Err(FloatError::Overflow);
        }
        let fraction = Self::sub(Self::from_whole(whole), power)?.negate();
        let result = fraction.series(&EXP_SERIES)?;
        Ok(match combined_exponent((whole + i64::from(BIAS)) as u32, result.exponent())? {
            Some(exponent) => Self::new(0, exponent, result.fraction()),
            None => result.zeroed(),
        })
    }

    /// SIN.
    pub fn sin(self) -> Result<Self> {
        self.reduced_angle()?.0.odd_series(&SIN_SERIES)
    }

    /// COS.
    pub fn cos(self) -> Result<Self> {
        Self::add(HALF_PI, self)?.sin()
    }

    /// TAN.
    pub fn tan(self) -> Result<Self> {
        let (angle, cosine_is_negative) = self.reduced_angle()?;
        let sine = angle.odd_series(&SIN_SERIES)?.stored()?;
        let complement = Self::add(QUARTER, angle.with_sign(0).negate())?;
        let complement = complement.negated_if(cosine_is_negative).stored()?;
        Self::div(sine, complement.odd_series(&SIN_SERIES)?)
    }

    /// ATN.
    pub fn atn(self) -> Result<Self> {
        let magnitude = self.negated_if(self.sign_bit());
        let angle = if self.exponent() > BIAS {
            let reciprocal = Self::div(Self::ONE, magnitude)?.stored()?;
            Self::sub(HALF_PI, reciprocal.odd_series(&ATN_SERIES)?)?
        } else {
            magnitude.stored()?.odd_series(&ATN_SERIES)?
        };
        Ok(angle.negated_if(self.sign_bit()))
    }

    /// RND. `seed` is the five bytes at $C9.
    pub fn rnd(argument: Self, seed: &mut [u8; 5]) -> Result<Self> {
        let last = Self::unpack(*seed);
        let source = match argument.signum() {
            0 => return Ok(last),
            1 => Self::add(RND_ADDEND, Self::mul(RND_MULTIPLIER, last)?)?,
            _ => argument,
        };
        // The outer bytes of the mantissa change places, and the exponent becomes the guard byte.
        let ([exponent, first, second, third, fourth, _], _) = source.registers();
        let shuffled = u64::from_be_bytes([0, 0, 0, fourth, second, third, first, exponent]);
        let next = Self::normalized(0, BIAS, shuffled).rounded()?;
        *seed = next.pack()?;
        Ok(next)
    }

    /// The angle of the same sine, in turns between -¼ and ¼, and whether the cosine is negative.
    fn reduced_angle(self) -> Result<(Self, bool)> {
        let turns = Self::div(self.rounded()?, TWO_PI)?.rounded()?;
        let to_quarter = Self::sub(QUARTER, Self::sub(turns, turns.int())?)?;
        let past_quarter = to_quarter.sign_bit();
        let distance = if past_quarter { Self::add(Self::HALF, to_quarter)? } else { to_quarter };
        let angle = Self::add(QUARTER, distance.negated_if(!distance.sign_bit()))?;
        Ok((angle.negated_if(past_quarter).stored()?, past_quarter && !distance.sign_bit()))
    }

    /// A polynomial in odd powers of a number that has been stored.
    pub(crate) fn odd_series(self, coefficients: &[u64]) -> Result<Self> {
        Self::mul(self, Self::mul(self, self)?.series(coefficients)?)
    }

    /// A polynomial, by Horner's rule.
    pub(crate) fn series(self, coefficients: &[u64]) -> Result<Self> {
        let x = self.stored()?;
        // The first product has its operands the other way round.
        let first = Self::mul(Self::from_stored(coefficients[0]), x)?;
        let mut sum = Self::add(Self::from_stored(coefficients[1]), first)?;
        for &coefficient in &coefficients[2..] {
            sum = Self::add(Self::from_stored(coefficient), Self::mul(x, sum)?)?;
        }
        Ok(sum)
    }

    #[inline(always)]
    fn negated_if(self, condition: bool) -> Self {
        if condition { self.negate() } else { self }
    }
}
