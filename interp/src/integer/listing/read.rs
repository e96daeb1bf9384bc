//! Enters a text listing as if it were typed, with no limit on the length of a row.

use std::collections::BTreeMap;

use trapdoor_machine::apple2::key::{self, HIGH_BIT};

use super::unwrap::{Entry, digits, entries};
use super::{Program, stored_line, write};
use crate::integer::error::BasicError;
use crate::integer::grammar::{self, Origin, Typed};
use crate::integer::token::{Item, Token, items};
use crate::listing_error::{ListingError, MAX_TEXT_MEGABYTES, MOST_BYTES};
use crate::pasted;

#[derive(Default)]
struct Reader {
    /// The number of each line, and the line as it is stored, or nothing for a bare number.
    lines: Vec<(u16, Vec<u8>)>,
    is_listed: bool,
    is_unsorted: bool,
    next_tokens: Option<Vec<u8>>,
    tail: Vec<u8>,
}

impl Program {
    /// Tokenizes a listing. Lines may come in any order, below a title, or wrapped by LIST.
    pub fn from_listing(text: &str) -> Result<Self, ListingError> {
        if text.len() > MAX_TEXT_MEGABYTES << 20 {
            return Err(ListingError::TooMuchText);
        }
        let (entries, is_listed) = entries(&pasted::tidy(text, '>'))?;
        if entries.is_empty() {
            return Err(ListingError::NoLines);
        }
        let mut reader = Reader { is_listed, ..Reader::default() };
        for entry in &entries {
            if entry.text.starts_with('#') {
                reader.directive(&entry.text).ok_or(ListingError::Directive { row: entry.row })?;
            } else {
                reader.line(entry)?;
            }
        }
        reader.finish()
    }
}

/// The number and the tokens of a line of a file.
pub(super) fn tokenize(text: &str) -> Result<(u16, Vec<u8>), BasicError> {
    match grammar::parse(&unescaped(text), Origin::File)? {
        Typed::Line { number, tokens } => Ok((number, tokens)),
        Typed::Command(_) => Err(BasicError::Syntax),
    }
}

/// The same, with the error as the machine reports it.
pub(crate) fn read_line(text: &str) -> Result<(u16, Vec<u8>), String> {
    tokenize(text).map_err(|error| format!("Integer BASIC refuses it with {error}"))
}

/// Text for the parser, in which what `{$04}` stands for has bit 7 set.
pub(in crate::integer) fn unescaped(text: &str) -> Vec<u8> {
    let mut parts = text.split("{$");
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let escape = part.split_once('}').filter(|(digits, _)| digits.len() == 2);
        match escape.and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([&[byte | HIGH_BIT], rest.as_bytes()].concat()),
            None => bytes.extend(["{$", part].concat().bytes()),
        }
    }
    bytes
}

impl Reader {
    fn directive(&mut self, text: &str) -> Option<()> {
        let mut words = text.split_whitespace();
        let name = words.next()?.to_ascii_lowercase();
        let bytes: Option<Vec<u8>> = words.map(|word| u8::from_str_radix(word, 16).ok()).collect();
        match name.as_str() {
            "#unsorted" => self.is_unsorted = true,
            "#tokens" => self.next_tokens = Some(bytes?),
            _ => self.tail.extend(bytes?),
        }
        Some(())
    }

    fn line(&mut self, &Entry { row, ref text }: &Entry) -> Result<(), ListingError> {
        if let Some(character) = text.chars().find(|&it| !it.is_ascii() || it == '\0') {
            return Err(ListingError::Character { row, character });
        }
        let refused = |error| {
            let advice = match error {
                BasicError::Overflow => "keep its numbers below 32768",
                BasicError::TooLong => "split it",
                _ => "correct it, or try `--basic applesoft`",
            };
            ListingError::Refused { row, error: error.to_string(), advice }
        };
        let given = text[..digits(text)].parse().ok().zip(self.next_tokens.take());
        let (number, mut tokens) = match given {
            Some((number, tokens)) if write::line_text(number, &tokens) == text.trim_end() => {
                (number, tokens)
            }
            _ => tokenize(&text.replace('\t', " ")).map_err(refused)?,
        };
        if self.is_listed {
            drop_space_after_rem(&mut tokens);
        }
        let stored = stored_line(number, &tokens).ok_or_else(|| refused(BasicError::TooLong))?;
        self.lines.push((
            number,
            if tokens.is_empty() && !self.is_unsorted { Vec::new() } else { stored },
        ));
        Ok(())
    }

    fn finish(mut self) -> Result<Program, ListingError> {
        if !self.is_unsorted {
            // As at the keyboard, a line replaces its namesake, and a bare number deletes it.
            self.lines = BTreeMap::from_iter(self.lines).into_iter().collect();
        }
        let bytes: Vec<u8> =
            self.lines.into_iter().flat_map(|line| line.1).chain(self.tail).collect();
        if bytes.len() > MOST_BYTES { Err(ListingError::TooLong) } else { Ok(Program { bytes }) }
    }
}

/// LIST adds one.
fn drop_space_after_rem(tokens: &mut Vec<u8>) {
    let remark = items(tokens).find(|(item, _)| *item == Item::Token(Token::Rem)).map(|it| it.1);
    if let Some(start) = remark.filter(|&start| tokens.get(start) == Some(&key::SPACE)) {
        tokens.remove(start);
    }
}
