//! Arithmetic on DEC's floating-point numbers.
//!
//! From the top, a number is a sign, 8 bits of exponent in excess 128, and 55 bits of a fraction between 1/2 and 1
//! whose first bit is left out. A single is the top half of that. With an exponent of 0 the number is zero.

pub(super) const SIGN: u64 = 1 << 63;
pub(super) const BIAS: i32 = 128;
const FRACTION_BITS: u32 = 55;
const TOP: u64 = 1 << 63;
/// The unit adds and multiplies with 59 bits: three more than a double has.
const WORKING_BITS: u64 = !0 << 5;

/// A number with its exponent unbounded, and guard bits below its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Float {
    /// 1 if negative. A `bool` would leave padding, which the compiler copies through memory.
    sign: u32,
    /// In excess 128.
    pub exponent: i32,
    /// 0, or with its top bit set.
    fraction: u64,
}

pub(super) fn exponent(bits: u64) -> i32 {
    i32::from((bits >> FRACTION_BITS) as u8)
}

pub(super) fn with_exponent(bits: u64, exponent: i32) -> u64 {
    bits & !(0xFF << FRACTION_BITS) | u64::from(exponent as u8) << FRACTION_BITS
}

/// A key that sorts as the numbers do.
pub(super) fn rank(bits: u64) -> i64 {
    let magnitude = if exponent(bits) == 0 { 0 } else { (bits & !SIGN) as i64 };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}

impl Float {
    pub(super) const ZERO: Self = Self { sign: 0, exponent: 0, fraction: 0 };

    fn normalized(sign: u32, exponent: i32, fraction: u64) -> Self {
        match fraction.leading_zeros() {
            64 => Self::ZERO,
            shift => Self { sign, exponent: exponent - shift as i32, fraction: fraction << shift },
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn unpack(bits: u64) -> Self {
        match exponent(bits) {
            0 => Self::ZERO,
            exponent => Self { sign: (bits >> 63) as u32, exponent, fraction: bits << 8 | TOP },
        }
    }

    /// Cuts off the guard bits, and the exponent to eight bits.
    pub(super) fn pack(self) -> u64 {
        with_exponent(u64::from(self.sign) << 63 | self.fraction >> 8, self.exponent)
    }

    /// What [`Self::rounded`] and [`Self::pack`] give in `precision` bits, unless the number is zero or near the ends
    /// of the range. The first bit of the fraction, and any carry out of it, add to the exponent.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn round_and_pack(self, precision: u32) -> Option<u64> {
        let fraction = ((self.fraction >> 1) + (TOP >> 1 >> precision)) >> 7;
        let above = u64::from(self.sign << 8) | u64::from((self.exponent as u8).wrapping_sub(1));
        (1..255).contains(&self.exponent).then(|| (above << FRACTION_BITS) + fraction)
    }

    pub(super) fn from_integer(value: i32) -> Self {
        Self::normalized((value < 0).into(), BIAS + 64, value.unsigned_abs().into())
    }

    /// The whole part, if it fits in 32 bits.
    pub(super) fn to_integer(self) -> Option<i32> {
        let magnitude = match self.exponent - BIAS {
            ..=0 => 0,
            bits @ 1..=32 => (self.fraction >> (64 - bits)) as i64,
            _ => return None,
        };
        (if self.sign != 0 { -magnitude } else { magnitude }).try_into().ok()
    }

    pub(super) fn is_zero(self) -> bool {
        self.fraction == 0
    }

    /// Adds half of the last of `precision` bits, so that a tie goes away from zero.
    pub(super) fn rounded(self, precision: u32) -> Self {
        match self.fraction.overflowing_add(TOP >> precision) {
            _ if self.is_zero() => self,
            (fraction, false) => Self { fraction, ..self },
            (_, true) => Self { fraction: TOP, exponent: self.exponent + 1, ..self },
        }
    }

    pub(super) fn negated(self) -> Self {
        Self { sign: self.sign ^ u32::from(!self.is_zero()), ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plus(self, other: Self) -> Self {
        let magnitude = |float: Self| (float.exponent, float.fraction);
        let (large, small) =
            if magnitude(self) < magnitude(other) { (other, self) } else { (self, other) };
        let shift = large.exponent.abs_diff(small.exponent);
        let aligned = small.fraction.unbounded_shr(shift) & WORKING_BITS;
        if large.sign != small.sign {
            return Self::normalized(large.sign, large.exponent, large.fraction - aligned);
        }
        match large.fraction.overflowing_add(aligned) {
            (fraction, false) => Self { fraction, ..large },
            (low, true) => Self { fraction: TOP | low >> 1, exponent: large.exponent + 1, ..large },
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn times(self, other: Self) -> Self {
        let product = (u128::from(self.fraction) * u128::from(other.fraction)) >> 64;
        let exponent = self.exponent + other.exponent - BIAS;
        Self::normalized(self.sign ^ other.sign, exponent, product as u64 & WORKING_BITS)
    }

    /// `None` for a division by zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn over(self, divisor: Self) -> Option<Self> {
        let quotient = (u128::from(self.fraction) << 63).checked_div(divisor.fraction.into())?;
        let exponent = self.exponent - divisor.exponent + BIAS + 1;
        Some(Self::normalized(self.sign ^ divisor.sign, exponent, quotient as u64))
    }

    /// The whole part and the rest. A number too large to have a fraction within `precision` bits has no rest.
    pub(super) fn split(self, precision: u32) -> (Self, Self) {
        match self.exponent - BIAS {
            ..=0 => (Self::ZERO, self),
            bits if bits > precision as i32 => (self, Self::ZERO),
            bits => {
                let rest = self.fraction & u64::MAX >> bits;
                let whole = Self { fraction: self.fraction - rest, ..self };
                (whole, Self::normalized(self.sign, self.exponent, rest))
            }
        }
    }
}
