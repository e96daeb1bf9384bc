//! The operations on numbers, shared by running code and by the folding of constants.

use super::foreign::{WORD, round_to_word};
use super::types::{Span, from_real, real, unsigned, wrap};

/// The outcomes of a comparison that count as true, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Test(u8);

impl Test {
    pub const LESS: Self = Self(1);
    pub const EQUAL: Self = Self(2);
    pub const LESS_OR_EQUAL: Self = Self(3);
    pub const GREATER: Self = Self(4);
    pub const NOT_EQUAL: Self = Self(5);
    pub const GREATER_OR_EQUAL: Self = Self(6);

    #[inline(always)]
    pub fn holds(self, left: i64, right: i64) -> bool {
        self.0 >> (left.cmp(&right) as i8 + 1) & 1 != 0
    }

    fn holds_for_reals(self, left: f64, right: f64) -> bool {
        left.partial_cmp(&right)
            .map_or(self == Self::NOT_EQUAL, |order| self.holds(order as i64, 0))
    }

    /// The test that holds when this one gives `outcome`.
    pub fn giving(self, outcome: bool) -> Self {
        if outcome { self } else { Self(self.0 ^ 7) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Min,
    Max,
    Sign,
    Excess,
    And,
    Or,
    Xor,
    /// Left, or right with zeros coming in for a negative count.
    Shift,
    /// Right, keeping the sign.
    Halve,
    Test(Test),
    /// Gives a span another length.
    Resize,
    Real(RealBinary),
    RealTest(Test),
    /// A real to an integer power.
    RealPower,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum RealBinary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Min,
    Max,
    Sign,
    Excess,
    Atan2,
    Hypot,
}

#[inline(always)]
fn round(value: f64, bytes: u8) -> f64 {
    match bytes {
        4 => f64::from(value as f32),
        WORD => round_to_word(value),
        _ => value,
    }
}

impl Binary {
    /// `None` for an integer division by zero.
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64, bytes: u8) -> Option<i64> {
        let integer = match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => (right != 0).then(|| left.wrapping_div(right))?,
            Self::Modulo => (right != 0).then(|| left.wrapping_rem(right))?,
            Self::Power => integer_power(left, right)?,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Sign if (left < 0) == (right < 0) => left,
            Self::Sign => left.wrapping_neg(),
            Self::Excess => left.wrapping_sub(left.min(right)),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Shift => shift(left, right, bytes),
            Self::Halve => left >> right.clamp(0, 63),
            Self::Test(test) => test.holds(left, right).into(),
            Self::Resize => return Some(Span::new((left as u32).into(), right).pack()),
            Self::RealTest(test) => test.holds_for_reals(real(left), real(right)).into(),
            Self::Real(kind) => {
                return Some(from_real(round(kind.apply(real(left), real(right)), bytes)));
            }
            Self::RealPower => {
                let product = power(real(left), 1.0, right, |a, b| round(a * b, bytes));
                let value = if right < 0 { 1.0 / product } else { product };
                return Some(from_real(round(value, bytes)));
            }
        };
        Some(wrap(integer, bytes))
    }
}

fn shift(value: i64, count: i64, bytes: u8) -> i64 {
    let distance = count.unsigned_abs().min(64) as u32;
    let bits = unsigned(value, bytes);
    (if count < 0 { bits.unbounded_shr(distance) } else { bits.unbounded_shl(distance) }) as i64
}

fn integer_power(base: i64, exponent: i64) -> Option<i64> {
    match base {
        0 if exponent < 0 => None,
        _ if exponent < 0 && base.unsigned_abs() > 1 => Some(0),
        _ => Some(power(base, 1, exponent, i64::wrapping_mul)),
    }
}

/// Raises to the magnitude of `exponent` by squaring.
fn power<T: Copy>(mut base: T, one: T, exponent: i64, multiply: impl Fn(T, T) -> T) -> T {
    let (mut product, mut bits) = (one, exponent.unsigned_abs());
    while bits != 0 {
        if bits & 1 != 0 {
            product = multiply(product, base);
        }
        base = multiply(base, base);
        bits >>= 1;
    }
    product
}

impl RealBinary {
    #[inline(always)]
    fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Modulo => left % right,
            Self::Power => left.powf(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Sign => left.copysign(right),
            Self::Excess => (left - right).max(0.0),
            Self::Atan2 => left.atan2(right),
            Self::Hypot => left.hypot(right),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Unary {
    Wrap,
    Abs,
    /// From integer to real.
    Float,
    /// From real to integer, towards zero.
    Fix,
    /// The length of a span.
    Length,
    Real(RealUnary),
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum RealUnary {
    Same,
    Negate,
    Abs,
    Whole,
    Floor,
    Ceiling,
    Nearest,
    Sqrt,
    Exp,
    Log,
    Log10,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, value: i64, bytes: u8) -> i64 {
        match self {
            Self::Wrap => wrap(value, bytes),
            Self::Abs => wrap(value.wrapping_abs(), bytes),
            Self::Float => from_real(round(value as f64, bytes)),
            Self::Fix => wrap(real(value) as i64, bytes),
            Self::Length => Span::unpack(value).length as i64,
            Self::Real(kind) => from_real(round(kind.apply(real(value)), bytes)),
        }
    }
}

impl RealUnary {
    fn apply(self, x: f64) -> f64 {
        match self {
            Self::Same => x,
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Whole => x.trunc(),
            Self::Floor => x.floor(),
            Self::Ceiling => x.ceil(),
            Self::Nearest => x.round(),
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Log10 => x.log10(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum ComplexFunction {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
}

type Complex = [f64; 2];

impl ComplexFunction {
    /// Takes the parts of two operands, of which a function ignores the second.
    pub fn apply(self, parts: [i64; 4], bytes: u8) -> [i64; 2] {
        let [a, b, c, d] = parts.map(real);
        self.compute([a, b], [c, d]).map(|part| from_real(round(part, bytes)))
    }

    fn compute(self, z @ [a, b]: Complex, w @ [c, d]: Complex) -> Complex {
        match self {
            Self::Add => [a + c, b + d],
            Self::Subtract => [a - c, b - d],
            Self::Multiply => [a * c - b * d, a * d + b * c],
            // Smith's method, which does not overflow on the way.
            Self::Divide if c.abs() < d.abs() => Self::Divide.compute([b, -a], [d, -c]),
            Self::Divide => {
                let (ratio, divisor) = (d / c, c + d * (d / c));
                [(a + b * ratio) / divisor, (b - a * ratio) / divisor]
            }
            Self::Power if d == 0.0 && c.fract() == 0.0 => {
                let product = power(z, [1.0, 0.0], c as i64, |x, y| Self::Multiply.compute(x, y));
                if c < 0.0 { Self::Divide.compute([1.0, 0.0], product) } else { product }
            }
            Self::Power | Self::Sqrt if z == [0.0; 2] => z,
            Self::Power => Self::Exp.compute(Self::Multiply.compute(Self::Log.compute(z, w), w), w),
            Self::Sqrt => {
                let larger = a.hypot(b).midpoint(a.abs()).sqrt();
                let smaller = b.abs() / (2.0 * larger);
                if a < 0.0 { [smaller, larger.copysign(b)] } else { [larger, smaller.copysign(b)] }
            }
            Self::Exp => [a.exp() * b.cos(), a.exp() * b.sin()],
            Self::Log => [a.hypot(b).ln(), b.atan2(a)],
            Self::Sin => [a.sin() * b.cosh(), a.cos() * b.sinh()],
            Self::Cos => [a.cos() * b.cosh(), -a.sin() * b.sinh()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_wrap_at_their_own_size() {
        assert_eq!(Binary::Multiply.apply(16807, 7, 2), Some(-13423));
        assert_eq!(Binary::Divide.apply(i64::MIN, -1, 8), Some(i64::MIN));
        assert_eq!(Binary::Shift.apply(-1, -1, 2), Some(32767));
    }

    #[test]
    fn a_negative_power_is_a_quotient() {
        let powers = [2, 1, -1, 0].map(|base| Binary::Power.apply(base, -3, 2));
        assert_eq!(powers, [Some(0), Some(1), Some(-1), None]);
    }

    #[test]
    fn not_a_number_is_only_unequal() {
        assert!(Test::NOT_EQUAL.holds_for_reals(f64::NAN, 0.0));
        assert!(!Test::LESS_OR_EQUAL.holds_for_reals(f64::NAN, 0.0));
    }
}
