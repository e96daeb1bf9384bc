//! Text as numbers.

use super::Failure;
use super::write_field::Modes;

/// A field without its blanks, or with those after its start as zeros.
fn compact(field: &[u8], modes: Modes) -> String {
    let kept = field.trim_ascii_start().iter().filter_map(|&byte| match byte {
        b' ' | b'\t' => modes.blank_zero.then_some('0'),
        _ => Some(char::from(byte.to_ascii_uppercase())),
    });
    kept.collect()
}

/// A value that is too large for its variable wraps when it is stored.
pub(super) fn integer(field: &[u8], letter: u8, modes: Modes) -> Result<i64, Failure> {
    let radix = match letter {
        b'O' => 8,
        b'Z' => 16,
        b'B' => 2,
        _ => 10,
    };
    match compact(field, modes).as_str() {
        "" => Ok(0),
        digits => {
            i64::from_str_radix(digits, radix).map_err(|_| Failure::bad_data("an integer", field))
        }
    }
}

pub(super) fn logical(field: &[u8]) -> Result<bool, Failure> {
    let text = field.trim_ascii_start();
    match text.strip_prefix(b".").unwrap_or(text).first().map(u8::to_ascii_uppercase) {
        Some(b'T') => Ok(true),
        Some(b'F') => Ok(false),
        _ => Err(Failure::bad_data("T or F", field)),
    }
}

/// `decimals` are implied if there is no point, and the scale applies if there is no exponent.
pub(super) fn real(
    field: &[u8],
    decimals: usize,
    single: bool,
    modes: Modes,
) -> Result<f64, Failure> {
    let text = compact(field, modes);
    let parse = || {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
        let split = unsigned.find(|c: char| c != '.' && !c.is_ascii_digit());
        let (mantissa, exponent) = unsigned.split_at(split.unwrap_or(unsigned.len()));
        let exponent: i32 = match exponent {
            "" => -modes.scale,
            _ => exponent.strip_prefix(['E', 'D', 'Q']).unwrap_or(exponent).parse().ok()?,
        };
        let implied = if mantissa.contains('.') { 0 } else { decimals as i32 };
        let sign = if text.starts_with('-') { "-" } else { "" };
        let number = format!("{sign}0{mantissa}e{}", exponent.saturating_sub(implied));
        if single { number.parse::<f32>().ok().map(f64::from) } else { number.parse().ok() }
    };
    parse().ok_or_else(|| Failure::bad_data("a number", field))
}
