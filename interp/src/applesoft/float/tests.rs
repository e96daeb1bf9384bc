//! Literal results are those of a real Apple //e.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Float, FloatError, Result, plain};

fn number(text: &str) -> Float {
    Float::parse(text.as_bytes()).unwrap().0
}

fn apply(operation: fn(Float, Float) -> Result<Float>, left: &str, right: &str) -> Float {
    operation(number(left).rounded().unwrap(), number(right)).unwrap()
}

/// Numbers rich in zero and full bytes, with exponents that are close together or extreme.
fn any_float() -> impl Strategy<Value = Float> {
    let byte = || prop_oneof![Just(0), Just(0xFF), any::<u8>(), any::<u8>()];
    let exponent = prop_oneof![4 => 0x7E..0x84_u8, 1 => 0..3_u8, 1 => 0xFE..=0xFF_u8, 3 => byte()];
    (exponent, [byte(), byte(), byte(), byte(), byte(), byte()]).prop_map(
        |(exponent, [a, b, c, d, sign, guard])| {
            Float::from_registers([exponent, a | 0x80, b, c, d, sign], guard)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(6502),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn word_arithmetic_gives_the_bits_of_byte_arithmetic(left in any_float(), right in any_float()) {
        let left = left.without_guard();
        prop_assert_eq!(right.rounded(), plain::round(right));
        prop_assert_eq!(Float::add(left, right), plain::add(left, right));
        prop_assert_eq!(Float::mul(left, right), plain::mul(left, right));
        prop_assert_eq!(Float::div(left, right), plain::div(left, right));
    }

    #[test]
    fn whole_numbers_need_no_scaling_to_print(value in 1..1_000_000_000_u32, shift in 0..30_u32) {
        let value = (value >> shift).max(1);
        let (digits, power) = Float::from_whole(value.into()).scaled().unwrap();
        prop_assert_eq!(digits, value * 10_u32.pow(power.unsigned_abs()));
        prop_assert_eq!(number(&value.to_string()).to_string(), value.to_string());
    }

    #[test]
    fn digits_read_as_if_each_were_multiplied_and_added(digits in "[0-9]{1,14}") {
        let expected = digits.bytes().fold(Float::ZERO, |sum, digit| {
            let tens = sum.times_ten().unwrap().rounded().unwrap();
            plain::add(tens, Float::from_u8(digit - b'0')).unwrap()
        });
        prop_assert_eq!(number(&digits), expected);
    }

    #[test]
    fn any_bytes_in_the_registers_give_a_result_or_an_error(left: u64, right: u64, shift in 0..40_u32) {
        let (left, right) = (Float(left), Float(right & !(0xFF_FFFF_FFFF >> shift << shift)));
        for operation in [Float::add, Float::sub, Float::mul, Float::div, Float::pow] {
            let result = operation(left, right).unwrap_or(right);
            prop_assert!(!result.format().is_empty());
        }
        for function in [Float::sqr, Float::log, Float::exp, Float::cos, Float::tan, Float::atn] {
            prop_assert!(!function(right).unwrap_or(left).int().format().is_empty());
        }
    }
}

#[test]
fn two_zero_bytes_in_the_multiplier_lose_a_bit() {
    assert_eq!(apply(Float::mul, "1", "16777217").to_string(), "16777216.5");
    assert_eq!(apply(Float::mul, "16777217", "1").to_string(), "16777217");
}

#[test]
fn powers_go_through_logarithms() {
    assert_eq!(apply(Float::pow, "7", "2").to_string(), "49.0000001");
    assert_eq!(apply(Float::pow, "-2", "3").to_string(), "-8");
    assert_eq!(Float::pow(number("-2"), number(".5")), Err(FloatError::IllegalQuantity));
    let root = number("25").sqr().unwrap().rounded().unwrap();
    assert_eq!(Float::sub(root, number("5")).unwrap().to_string(), "1.86264515E-09");
}

#[test]
fn int_sees_the_guard_byte() {
    assert_eq!(apply(Float::mul, ".7", "10").int().to_string(), "6");
    assert_eq!(number("-.5").int().to_string(), "-1");
}

#[test]
fn comparison_rounds_only_the_last_byte_of_the_right_operand() {
    let equals_itself = |value: Float| Float::compare(value.rounded().unwrap(), value).is_eq();
    assert!(equals_itself(apply(Float::div, "1", "3")));
    assert!(!equals_itself(apply(Float::mul, ".7", "10")));
    let ascending = ["-1E30", "-2", "-1E-30", "0", ".5", "1", "1E30"].map(number);
    for (i, left) in ascending.iter().enumerate() {
        for (j, right) in ascending.iter().enumerate() {
            assert_eq!(Float::compare(left.rounded().unwrap(), *right), i.cmp(&j));
        }
    }
}

#[test]
fn a_zero_can_keep_its_mantissa() {
    assert_eq!(apply(Float::mul, "0", "10").pack(), Ok([0, 0x20, 0, 0, 0]));
    assert_eq!(apply(Float::mul, "10", "0").pack(), Ok([0; 5]));
}

#[test]
fn conversions_keep_to_their_ranges() {
    assert_eq!(number("-32767.5").to_i16(), Ok(-32768));
    assert_eq!(number("-32768").to_i16(), Err(FloatError::IllegalQuantity));
    assert_eq!(number("255.9").to_byte(), Ok(255));
    assert_eq!(number("256").to_byte(), Err(FloatError::IllegalQuantity));
    assert_eq!(number("-.1").to_index(), Err(FloatError::IllegalQuantity));
    assert_eq!(number("-936").to_address(), Ok(0xFC58));
    assert_eq!(number("65536").to_address(), Err(FloatError::IllegalQuantity));
}

#[test]
fn numbers_print_in_full_from_a_hundredth_to_nine_digits() {
    for text in ["0", ".01", "9E-03", "-12.5", "999999999", "1E+09", "-1.23456789E-10"] {
        assert_eq!(number(text).to_string(), text);
    }
}

#[test]
fn reading_skips_spaces_and_stops_at_the_first_byte_that_does_not_fit() {
    let read = |text: &[u8]| Float::parse(text).map(|(number, end)| (number.to_string(), end));
    assert_eq!(read(b" - 1 2 . 5 . 3"), Ok(("-12.5".into(), 11)));
    assert_eq!(read(b"1E\xC92:"), Ok((".01".into(), 4)));
    assert_eq!(read(b"X"), Ok(("0".into(), 0)));
    assert_eq!(read(b"1E-999"), Ok(("0".into(), 6)));
    assert_eq!(read(b"1E100"), Err((FloatError::Overflow, 4)));
}

#[test]
fn functions_give_the_digits_of_the_real_machine() {
    let functions = [Float::sin, Float::cos, Float::tan, Float::atn, Float::log, Float::exp];
    let results = functions.map(|function| function(number("2")).unwrap().to_string());
    assert_eq!(
        results.join(" "),
        ".909297427 -.416146836 -2.18503987 1.10714872 .693147181 7.3890561"
    );
    assert!(number("1E-10").sin().unwrap().is_zero());
}

#[test]
fn rnd_repeats_at_zero_and_starts_again_from_a_negative_argument() {
    let mut seed = [0x80, 0x4F, 0xC7, 0x52, 0x58];
    let results = ["1", "0", "1", "-1", "1"]
        .map(|argument| Float::rnd(number(argument), &mut seed).unwrap().to_string());
    assert_eq!(results.join(" "), ".512199496 .512199496 .362071259 2.99196472E-08 .738207502");
}
