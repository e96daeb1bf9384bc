//! Numbers as text. Where the standard leaves a choice, it is made as gfortran makes it.

use serde::{Deserialize, Serialize};

use super::format::Field;
use crate::fortran::foreign::WORD;
use crate::fortran::types::unsigned;

/// What earlier edits have set for later fields.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Modes {
    pub scale: i32,
    pub plus_signs: bool,
    pub blank_zero: bool,
}

/// Right-justifies, or fills the field with asterisks. A width of 0 fits anything.
fn fit(text: &str, width: usize) -> String {
    if width > 0 && text.len() > width { "*".repeat(width) } else { format!("{text:>width$}") }
}

fn sign(negative: bool, modes: Modes) -> &'static str {
    match (negative, modes.plus_signs) {
        (true, _) => "-",
        (false, true) => "+",
        (false, false) => "",
    }
}

/// `bytes` is the size of the integer, whose bits the octal, hexadecimal and binary forms show.
pub(super) fn integer(value: i64, bytes: usize, field: Field, modes: Modes) -> String {
    let bits = unsigned(value, bytes as u8);
    let (sign, digits) = match field.letter {
        b'O' => ("", format!("{bits:o}")),
        b'Z' => ("", format!("{bits:X}")),
        b'B' => ("", format!("{bits:b}")),
        _ => (sign(value < 0, modes), value.unsigned_abs().to_string()),
    };
    let width = field.width.unwrap_or(match bytes as u8 {
        ..=2 => 7,
        WORD => 15,
        _ => 12,
    });
    match field.digits.filter(|_| field.letter != b'G') {
        Some(0) if value == 0 => fit("", width),
        least => fit(&format!("{sign}{digits:0>0$}", least.unwrap_or(0)), width),
    }
}

pub(super) fn logical(truth: bool, field: Field) -> String {
    fit(if truth { "T" } else { "F" }, field.width.unwrap_or(2))
}

pub(super) fn real(value: f64, field: Field, modes: Modes) -> String {
    let width = field.width.unwrap_or(15);
    let digits = field.digits.unwrap_or(if field.width.is_some() { 0 } else { 7 });
    if !value.is_finite() {
        return not_finite(value, width, modes);
    }
    match field.letter {
        b'F' => fixed(value * 10f64.powi(modes.scale), width, digits, modes),
        b'G' => general(value, width, digits, field.exponent_digits, modes)
            .unwrap_or_else(|| exponential(value, width, digits, field, modes)),
        _ => exponential(value, width, digits, field, modes),
    }
}

fn not_finite(value: f64, width: usize, modes: Modes) -> String {
    let sign = sign(value < 0.0, modes);
    let word = if width >= 8 + sign.len() { "Infinity" } else { "Inf" };
    if value.is_nan() { fit("NaN", width) } else { fit(&format!("{sign}{word}"), width) }
}

/// Fits a number, leaving out a zero before the point if there is no room for it.
fn fit_real(negative: bool, number: &str, width: usize, modes: Modes) -> String {
    let sign = sign(negative, modes);
    let optional =
        number.starts_with("0.") && number.len() > 2 && sign.len() + number.len() > width;
    fit(&format!("{sign}{}", &number[optional.into()..]), width)
}

fn fixed(value: f64, width: usize, digits: usize, modes: Modes) -> String {
    let point = if digits == 0 { "." } else { "" };
    fit_real(value.is_sign_negative(), &format!("{:.digits$}{point}", value.abs()), width, modes)
}

/// The first `count` digits, rounded, and the power of ten that goes with a point before them.
fn significant(value: f64, count: usize) -> (String, i32) {
    let text = format!("{:.1$e}", value.abs(), count.saturating_sub(1));
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.replace('.', ""), exponent.parse().unwrap_or(0) + 1)
}

/// The fixed form that G takes for a moderate value.
pub(super) fn general(
    value: f64,
    width: usize,
    digits: usize,
    exponent_digits: Option<usize>,
    modes: Modes,
) -> Option<String> {
    let whole = usize::try_from(significant(value, digits).1).ok()?;
    let (decimals, blanks) = (digits.checked_sub(whole)?, exponent_digits.unwrap_or(2) + 2);
    let number = fixed(value, width.saturating_sub(blanks).max(1), decimals, modes);
    Some(if number.starts_with('*') { "*".repeat(width) } else { number + &" ".repeat(blanks) })
}

fn exponential(value: f64, width: usize, digits: usize, field: Field, modes: Modes) -> String {
    let scale = modes.scale;
    let count = digits as i32 + scale.min(1);
    if count < 1 || scale > count {
        return "*".repeat(width);
    }
    let (figures, exponent) = significant(value, count as usize);
    let mantissa = match usize::try_from(scale) {
        Ok(whole @ 1..) => format!("{}.{}", &figures[..whole], &figures[whole..]),
        _ => format!("0.{figures:0>digits$}"),
    };
    let exponent = if value == 0.0 { 0 } else { exponent - scale };
    let letter = if field.letter == b'D' { "D" } else { "E" };
    let (letter, places) = match field.exponent_digits {
        None if exponent.abs() > 99 => ("", 3),
        places => (letter, places.unwrap_or(2)),
    };
    let exponent = format!("{exponent:+00$}", places + 1);
    if exponent.len() > places + 1 {
        return "*".repeat(width);
    }
    fit_real(value.is_sign_negative(), &format!("{mantissa}{letter}{exponent}"), width, modes)
}
