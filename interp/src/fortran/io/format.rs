//! The text of a FORMAT as a flat list of edits.

use serde::{Deserialize, Serialize};

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take};
use nom::character::complete::{anychar, char, one_of, satisfy, space0};
use nom::combinator::{opt, value};
use nom::multi::{fold_many0, fold_many1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

const MAX_NUMBER: u32 = 32767;

/// An edit descriptor that transfers an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Hash)]
pub(super) struct Field {
    /// One of `IOZBFEDGLARQ`.
    pub letter: u8,
    pub width: Option<usize>,
    pub digits: Option<usize>,
    pub exponent_digits: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Hash)]
pub(super) enum Edit {
    Open {
        repeat: u32,
    },
    Close,
    Field {
        repeat: u32,
        field: Field,
    },
    Text(Vec<u8>),
    Right(usize),
    Left(usize),
    Column(usize),
    NextRecord {
        repeat: u32,
    },
    /// `:`
    StopIfDone,
    /// `$`
    StayOnLine,
    Scale(i32),
    PlusSigns(bool),
    BlankZero(bool),
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Hash)]
pub(in crate::fortran) struct Format {
    /// Without the outermost parentheses.
    pub(super) edits: Vec<Edit>,
    /// Where to go on when the edits run out before the items.
    pub(super) reversion: usize,
    /// The text around its `<expression>`s, if it has any.
    pieces: Vec<Vec<u8>>,
}

type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

impl Format {
    /// A format with a number between each two pieces, which is known when a statement begins.
    pub fn variable(pieces: Vec<Vec<u8>>) -> Result<Self, String> {
        Ok(Self { pieces: pieces.clone(), ..Self::parse(&pieces.join(&b'1'))? })
    }

    pub(super) fn with_values(&self, values: &[i64]) -> Result<Self, String> {
        let numbers = values.iter().map(|value| value.max(&0).to_string()).chain([String::new()]);
        let text = self
            .pieces
            .iter()
            .zip(numbers)
            .flat_map(|(piece, number)| [piece, number.as_bytes()].concat());
        Self::parse(&text.collect::<Vec<_>>())
    }

    /// Commas are optional, and whatever follows the last parenthesis is ignored.
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        let mut format = Self { edits: Vec::new(), reversion: 0, pieces: Vec::new() };
        let mut text =
            text.trim_ascii_start().strip_prefix(b"(").ok_or("a format begins with (")?;
        let mut depth = 0;
        loop {
            text = &text[text.iter().take_while(|byte| b", \t".contains(byte)).count()..];
            let Ok((rest, edit)) = edit(text) else {
                let shown = String::from_utf8_lossy(&text[..text.len().min(12)]);
                return Err(match shown.trim() {
                    "" => "the format has no closing )".into(),
                    shown => format!("the format has an error at {shown}"),
                });
            };
            match edit {
                Edit::Close if depth == 0 => return Ok(format),
                Edit::Close => depth -= 1,
                Edit::Open { .. } if depth == 0 => {
                    (depth, format.reversion) = (1, format.edits.len())
                }
                Edit::Open { .. } => depth += 1,
                _ => {}
            }
            format.edits.push(edit);
            text = rest;
        }
    }
}

fn letter<'a>(letters: &'static str) -> impl Parser<&'a [u8], Output = char, Error = ()> {
    let upper = anychar.map(|c| c.to_ascii_uppercase());
    preceded(space0, upper.map_opt(move |c| letters.contains(c).then_some(c)))
}

fn number(text: &[u8]) -> Parsed<'_, u32> {
    let digit = preceded(space0, satisfy(|c| c.is_ascii_digit()));
    let add =
        |sum: u32, digit| sum.saturating_mul(10).saturating_add(digit as u32 - u32::from(b'0'));
    fold_many1(digit, || 0, add).map_opt(|sum| (sum <= MAX_NUMBER).then_some(sum)).parse(text)
}

fn size(text: &[u8]) -> Parsed<'_, usize> {
    number.map(|number| number as usize).parse(text)
}

fn string(text: &[u8]) -> Parsed<'_, Vec<u8>> {
    let (_, quote) = one_of("'\"").parse(text)?;
    let character = alt((satisfy(|c| c != quote), preceded(char(quote), char(quote))));
    let content = fold_many0(character, Vec::new, |mut content, c| {
        content.push(c as u8);
        content
    });
    delimited(char(quote), content, char(quote)).parse(text)
}

fn edit(text: &[u8]) -> Parsed<'_, Edit> {
    let scale = (opt(one_of("+-")), number, letter("P"))
        .map(|(sign, scale, _)| Edit::Scale(scale as i32 * if sign == Some('-') { -1 } else { 1 }));
    let tab = preceded(letter("T"), (opt(letter("LR")), size)).map(|(way, count)| match way {
        Some('L') => Edit::Left(count),
        Some(_) => Edit::Right(count),
        None => Edit::Column(count.saturating_sub(1)),
    });
    alt((
        string.map(Edit::Text),
        value(Edit::Close, char(')')),
        value(Edit::StopIfDone, char(':')),
        value(Edit::StayOnLine, one_of("$\\")),
        preceded(letter("S"), opt(letter("PS"))).map(|which| Edit::PlusSigns(which == Some('P'))),
        value(Edit::BlankZero(false), tag_no_case("BN")),
        value(Edit::BlankZero(true), tag_no_case("BZ")),
        scale,
        tab,
        counted,
    ))
    .parse(text)
}

/// An edit that can have a count before it.
fn counted(text: &[u8]) -> Parsed<'_, Edit> {
    let (text, count) = opt(number).parse(text)?;
    let repeat = count.unwrap_or(1);
    let (text, which) = letter("(/XHIOZBFEDGLARQ").parse(text)?;
    match which {
        '(' | '/' | 'H' if repeat == 0 => Err(nom::Err::Error(())),
        '(' => Ok((text, Edit::Open { repeat })),
        '/' => Ok((text, Edit::NextRecord { repeat })),
        'X' => Ok((text, Edit::Right(repeat as usize))),
        'H' => take(repeat).map(|text: &[u8]| Edit::Text(text.into())).parse(text),
        _ => {
            let (text, (width, digits)) =
                (opt(size), opt(preceded(letter("."), size))).parse(text)?;
            let (text, exponent_digits) = match which {
                'E' | 'G' => opt(preceded(letter("E"), size)).parse(text)?,
                _ => (text, None),
            };
            let field = Field { letter: which as u8, width, digits, exponent_digits };
            Ok((text, if repeat == 0 { Edit::Right(0) } else { Edit::Field { repeat, field } }))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_case_and_commas_change_nothing() {
        assert_eq!(
            Format::parse(b" ( 1 0 i 5 'a''b' 2h x/) junk"),
            Format::parse(b"(10I5,3Ha'b,' x',/)")
        );
    }

    #[test]
    fn reversion_goes_to_the_last_outer_group() {
        assert_eq!(Format::parse(b"((I1),2(I2,(I3)),I4)").unwrap().reversion, 3);
    }

    #[test]
    fn a_mistake_is_quoted() {
        assert_eq!(Format::parse(b"(I5,Y2)").unwrap_err(), "the format has an error at Y2)");
        assert_eq!(Format::parse(b"(I5").unwrap_err(), "the format has no closing )");
    }
}
