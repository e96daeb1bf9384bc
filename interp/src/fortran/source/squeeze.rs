//! Takes the blanks out of a statement, since outside strings they mean nothing.
//!
//! What is left is upper-case ASCII, with a blank only in DEC's `PARAMETER N=3`.
//! A string becomes its bytes in hexadecimal between apostrophes,
//! and a Hollerith constant the same between double quotes, so no later stage has to step over one.

use std::fmt::Write;
use std::iter::Peekable;

use super::Place;
use crate::fortran::Settings;

/// Far more than the standard's 19 continuation lines.
const MAX_LENGTH: usize = 200_000;

/// A statement with its continuation lines joined.
#[derive(Debug)]
pub(in crate::fortran) struct Statement {
    pub label: Option<u32>,
    pub text: String,
    /// Each line, with where it begins in `text`. Never empty.
    lines: Vec<(usize, Place)>,
    /// Whether text past column 72 was left out.
    cut: bool,
}

impl Statement {
    pub fn place(&self) -> Place {
        self.lines[0].1
    }

    /// The line that holds the character at `offset`.
    pub fn place_of(&self, offset: usize) -> Place {
        let after = self.lines.partition_point(|&(start, _)| start <= offset);
        self.lines[after.saturating_sub(1)].1
    }

    /// Adds it to `statements`, as several if it has semicolons.
    pub(super) fn split_into(self, statements: &mut Vec<Self>) {
        if !self.text.contains(';') {
            return statements.push(self);
        }
        let (mut label, mut offset) = (self.label, 0);
        for text in self.text.split(';') {
            let lines = vec![(0, self.place_of(offset))];
            offset += text.len() + 1;
            if !text.is_empty() {
                statements.push(Self {
                    label: label.take(),
                    text: text.into(),
                    lines,
                    cut: self.cut,
                });
            }
        }
    }

    /// A syntax error's message, with the likely cause if a line was too long.
    pub fn explain(&self, message: &str) -> String {
        let hint = if self.cut { " (text past column 72 is ignored)" } else { "" };
        format!("{message}{hint}")
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Code,
    Quoted(u8),
    /// Just past a quote, which ends the string unless another follows at once.
    Closing(u8),
    Hollerith(usize),
}

pub(super) struct Squeezer {
    statement: Statement,
    state: State,
    octal_quote: bool,
    backslashes: bool,
    after_blank: bool,
    /// Where the last string began.
    opened: usize,
}

impl Squeezer {
    pub fn new(label: Option<u32>, settings: &Settings) -> Self {
        let statement = Statement { label, text: String::new(), lines: Vec::new(), cut: false };
        let (octal_quote, backslashes) = (settings.rules().octal_quote, settings.backslashes);
        Self {
            statement,
            state: State::Code,
            octal_quote,
            backslashes,
            after_blank: false,
            opened: 0,
        }
    }

    /// Takes the statement field of one line.
    pub fn add(
        &mut self,
        field: impl Iterator<Item = u8>,
        place: Place,
        cut: bool,
    ) -> Result<(), String> {
        self.statement.lines.push((self.statement.text.len(), place));
        self.statement.cut |= cut;
        let mut field = field.peekable();
        while let Some(byte) = field.next() {
            if self.statement.text.len() > MAX_LENGTH {
                return Err("this statement is too long".into());
            }
            match self.state {
                State::Quoted(quote) if byte == quote => self.state = State::Closing(quote),
                State::Quoted(_) if byte == b'\\' && self.backslashes => {
                    self.literal(escaped(&mut field))
                }
                State::Quoted(_) => self.literal(byte),
                State::Closing(quote) if byte == quote => {
                    self.literal(byte);
                    self.state = State::Quoted(quote);
                }
                State::Hollerith(left) => {
                    self.literal(byte);
                    self.state = State::Hollerith(left - 1);
                    if left == 1 {
                        self.end_literal();
                    }
                }
                State::Code | State::Closing(_) => {
                    self.end_literal();
                    // The second is Prime's.
                    if byte == b'!' || byte == b'/' && field.peek() == Some(&b'*') {
                        break;
                    }
                    self.code(byte, field.peek().copied())?;
                }
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Statement, (Place, String)> {
        let unfinished = match self.state {
            State::Quoted(_) => "a string has no closing quote",
            State::Hollerith(_) => "a Hollerith constant is shorter than its count",
            State::Code | State::Closing(_) => {
                self.end_literal();
                return Ok(self.statement);
            }
        };
        Err((self.statement.place_of(self.opened), self.statement.explain(unfinished)))
    }

    fn literal(&mut self, byte: u8) {
        let _ = write!(self.statement.text, "{byte:02x}");
    }

    fn end_literal(&mut self) {
        match std::mem::replace(&mut self.state, State::Code) {
            State::Code => {}
            State::Hollerith(_) => self.statement.text.push('"'),
            State::Quoted(_) | State::Closing(_) => self.statement.text.push('\''),
        }
    }

    fn code(&mut self, byte: u8, next: Option<u8>) -> Result<(), String> {
        let octal =
            self.octal_quote && next.is_some_and(|next| next.is_ascii_digit() || next == b'-');
        let text = &mut self.statement.text;
        let after_blank = std::mem::replace(&mut self.after_blank, matches!(byte, b' ' | b'\t'));
        if after_blank && byte.is_ascii_alphabetic() && text == "PARAMETER" {
            text.push(' ');
        }
        self.opened = text.len();
        match byte.to_ascii_uppercase() {
            b' ' | b'\t' => {}
            b'\'' if ends_in_unit(text) => text.push_str(",REC="),
            // DEC writes octal as "17.
            b'"' if octal && !text.starts_with("FORMAT(") && !text.ends_with(['O', 'Z']) => {
                text.push('#')
            }
            b'\'' | b'"' => {
                text.push('\'');
                self.state = State::Quoted(byte);
            }
            b'H' => match hollerith_count(text) {
                Some((start, count)) => {
                    text.truncate(start);
                    text.push('"');
                    self.state = State::Hollerith(count);
                }
                None => text.push('H'),
            },
            upper @ b'#'..=b'~' => text.push(upper.into()),
            _ => {
                return Err(format!(
                    "the byte {byte:#04x} is allowed only in strings and comments"
                ));
            }
        }
        Ok(())
    }
}

/// The character that a C escape stands for. Before any other character, the backslash is itself.
fn escaped(rest: &mut Peekable<impl Iterator<Item = u8>>) -> u8 {
    const NAMES: &[u8] = b"abfnrtv\\'\"";
    const CHARACTERS: &[u8] = b"\x07\x08\x0C\n\r\t\x0B\\'\"";
    if let Some(known) = rest.peek().and_then(|next| NAMES.iter().position(|name| name == next)) {
        rest.next();
        return CHARACTERS[known];
    }
    let (radix, most) = if rest.next_if_eq(&b'x').is_some() { (16, 2) } else { (8, 3) };
    let digit =
        || char::from(rest.next_if(|&next| char::from(next).is_digit(radix))?).to_digit(radix);
    std::iter::from_fn(digit)
        .take(most)
        .reduce(|code, digit| code * radix + digit)
        .map_or(b'\\', |code| code as u8)
}

/// Whether an apostrophe here is that of DEC's `READ(2'N)`.
fn ends_in_unit(text: &str) -> bool {
    let before = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    before.len() < text.len() && ["READ(", "WRITE(", "FIND("].iter().any(|&s| before.ends_with(s))
}

/// If an `H` after `text` begins a Hollerith constant, where its count starts and what it is.
fn hollerith_count(text: &str) -> Option<(usize, usize)> {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let count = text[before.len()..].parse().ok().filter(|&count| count > 0)?;
    let begins = match before.chars().next_back()? {
        // Not REAL*8 H.
        '*' => text.starts_with("DATA") || text.contains('/'),
        'X' | 'P' | '$' | ':' | ')' | '>' | '\'' | '"' => text.starts_with("FORMAT("),
        last => "(,/=.+-".contains(last),
    };
    begins.then_some((before.len(), count))
}

/// The bytes of a squeezed string, given without its quotes.
pub(in crate::fortran) fn literal_bytes(hex: &str) -> Vec<u8> {
    let pairs = (0..hex.len()).step_by(2).filter_map(|at| hex.get(at..at + 2));
    pairs.filter_map(|pair| u8::from_str_radix(pair, 16).ok()).collect()
}

/// Squeezed text with its strings written out again, each followed by a blank to keep them apart.
pub(in crate::fortran) fn restore_literals(text: &str) -> Vec<u8> {
    let mut restored = Vec::new();
    for (index, piece) in text.split(['\'', '"']).enumerate() {
        if index % 2 == 0 {
            restored.extend(piece.bytes());
            continue;
        }
        restored.push(b'\'');
        for byte in literal_bytes(piece) {
            restored.extend(std::iter::repeat_n(byte, if byte == b'\'' { 2 } else { 1 }));
        }
        restored.extend(b"' ");
    }
    restored
}
