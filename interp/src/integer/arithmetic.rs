//! Sixteen-bit arithmetic with the original's checks.
//!
//! -32768 can be reached and stored, but most things negate it on the way, and so fail.

use super::error::BasicError;

pub(super) type Outcome = Result<i16, BasicError>;

/// RND moves its register on by this many bits.
const SHIFTS: usize = 17;

pub(super) fn add(left: i16, right: i16) -> Outcome {
    left.checked_add(right).ok_or(BasicError::Overflow)
}

pub(super) fn negate(number: i16) -> Outcome {
    number.checked_neg().ok_or(BasicError::Overflow)
}

pub(super) fn absolute(number: i16) -> Outcome {
    number.checked_abs().ok_or(BasicError::Overflow)
}

/// Comparisons subtract too, so `20000 > -20000` is an error.
pub(super) fn subtract(left: i16, right: i16) -> Outcome {
    add(left, negate(right)?)
}

/// Works on the magnitudes, and gives the result a product's sign: `7 MOD -3` is -1.
fn by_magnitude(left: i16, right: i16, operation: fn(i16, i16) -> Option<i16>) -> Outcome {
    let magnitude = operation(absolute(left)?, absolute(right)?).ok_or(BasicError::Overflow)?;
    Ok(if (left < 0) == (right < 0) { magnitude } else { -magnitude })
}

pub(super) fn multiply(left: i16, right: i16) -> Outcome {
    by_magnitude(left, right, i16::checked_mul)
}

pub(super) fn divide(left: i16, right: i16) -> Outcome {
    by_magnitude(left, right, i16::checked_div)
}

pub(super) fn modulo(left: i16, right: i16) -> Outcome {
    by_magnitude(left, right, i16::checked_rem)
}

pub(super) fn power(base: i16, exponent: u32) -> Outcome {
    if exponent == 0 {
        return Ok(1);
    }
    let magnitude = absolute(base)?.checked_pow(exponent).ok_or(BasicError::Overflow)?;
    Ok(if base < 0 && exponent % 2 == 1 { -magnitude } else { magnitude })
}

/// RND's number for a seed, and the next seed: a shift register of 15 bits.
pub(super) fn random(seed: u16) -> (i16, u16) {
    let number = if seed == 0 { 0x100 } else { seed & 0x7FFF };
    let next = (0..SHIFTS).fold(number, |bits, _| bits << 1 | (bits >> 14 ^ bits >> 13) & 1);
    (number.cast_signed(), next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_number_can_be_made_but_not_used() {
        assert_eq!(subtract(-32767, 1), Ok(i16::MIN));
        assert_eq!(add(i16::MIN, 1), Ok(-32767));
        for outcome in [subtract(-1, i16::MIN), multiply(i16::MIN, 0), multiply(-256, 128)] {
            assert_eq!(outcome, Err(BasicError::Overflow));
        }
    }

    #[test]
    fn rnd_gives_its_seed_and_leaves_zero_behind() {
        assert_eq!(random(0x1234), (0x1234, 0xD972));
        assert_eq!(random(0), (0x100, 0x0C00));
    }
}
