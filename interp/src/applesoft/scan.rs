//! The small pieces of a tokenized line. Like CHRGET, these pass over spaces wherever they are.
//!
//! Each takes the text from some place to the end of memory, and gives back what is left of it.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while};
use nom::character::complete::{char, satisfy};
use nom::combinator::{opt, success, value};
use nom::multi::{fold_many0, many0_count};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use super::name::{Kind, Name};

type Scanned<'a, T> = IResult<&'a [u8], T, ()>;

pub(super) fn skip_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| byte == b' ').count()..]
}

fn spaced<'a>(wanted: fn(&char) -> bool) -> impl Parser<&'a [u8], Output = u8, Error = ()> {
    terminated(satisfy(move |c| c.is_ascii() && wanted(&c)), take_while(|byte| byte == b' '))
        .map(|c| c as u8)
}

/// LINGET: any digits, where none means 0. A number that overflows stays at the top of the range.
pub(super) fn line_number(text: &[u8]) -> (&[u8], u32) {
    let append =
        |number: u32, digit: u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
    fold_many0(spaced(char::is_ascii_digit), || 0, append)
        .parse(skip_spaces(text))
        .unwrap_or((text, 0))
}

/// A variable's name, of which two characters count.
pub(super) fn name(text: &[u8]) -> Scanned<'_, Name> {
    let letter_or_digit = || spaced(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    let kind =
        alt((value(Kind::String, char('$')), value(Kind::Integer, char('%')), success(Kind::Real)));
    (spaced(char::is_ascii_uppercase), opt(letter_or_digit()), many0_count(letter_or_digit()), kind)
        .map(|(first, second, _, kind)| Name::new(first, second, kind))
        .parse(text)
}

/// The inside of a quoted string. The end of the line closes it too.
pub(super) fn quoted(text: &[u8]) -> Scanned<'_, &[u8]> {
    delimited(tag("\""), take_till(|byte| byte == b'"' || byte == 0), opt(tag("\""))).parse(text)
}

/// DATAN: how far it is to the end of the line or to a colon outside quotes.
#[inline]
pub(super) fn statement_length(text: &[u8]) -> usize {
    let mut quoted = false;
    let ends = |&byte: &u8| {
        quoted ^= byte == b'"';
        byte == 0 || byte == b':' && !quoted
    };
    text.iter().position(ends).unwrap_or(text.len())
}

/// REMN: how far it is to the end of the line.
pub(super) fn line_length(text: &[u8]) -> usize {
    text.iter().position(|&byte| byte == 0).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_characters_and_the_kind_tell_names_apart() {
        let parsed = |text: &[u8]| name(text).unwrap().1;
        assert_eq!(parsed(b"WOODS%("), parsed(b"W O DDS%"));
        assert_ne!(parsed(b"WO$"), parsed(b"WO%"));
        assert!(name(b"1A").is_err());
    }

    #[test]
    fn a_line_number_may_hold_spaces_or_nothing() {
        assert_eq!(line_number(b" 4 0 X"), (&b"X"[..], 40));
        assert_eq!(line_number(b"X"), (&b"X"[..], 0));
    }

    #[test]
    fn a_colon_in_quotes_ends_no_statement() {
        assert_eq!(statement_length(b"\"A:B\":C\0"), 5);
        assert_eq!(statement_length(b"\"A:B\0:"), 4);
    }
}
