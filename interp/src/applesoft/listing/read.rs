//! Enters a text listing as if it were typed, with no limit on the length of a line.

use std::collections::BTreeMap;

use super::unwrap::{Entry, entries};
use super::{HEADER, LAST_LINE_NUMBER, ORIGIN, Program};
use crate::applesoft::scan::line_number;
use crate::applesoft::token::Token;
use crate::applesoft::tokenizer::{Origin, tokenize};
use crate::listing_error::{ListingError, MAX_TEXT_MEGABYTES, MOST_BYTES};
use crate::pasted;

const PROMPT: char = ']';

struct Typed {
    number: u16,
    tokens: Vec<u8>,
    link: Option<u16>,
}

#[derive(Default)]
struct Reader {
    lines: Vec<Typed>,
    origin: Option<u16>,
    unsorted: bool,
    next_link: Option<u16>,
    tail: Option<Vec<u8>>,
}

impl Program {
    /// Tokenizes a listing. Lines may come in any order, below a title, wrapped by LIST, or pasted from a page.
    pub fn from_listing(text: &str) -> Result<Self, ListingError> {
        if text.len() > MAX_TEXT_MEGABYTES << 20 {
            return Err(ListingError::TooMuchText);
        }
        let (entries, origin) = entries(&pasted::tidy(text, PROMPT))?;
        if entries.is_empty() {
            return Err(ListingError::NoLines);
        }
        let mut reader = Reader::default();
        for entry in &entries {
            if entry.text.starts_with('#') {
                reader.directive(&entry.text).ok_or(ListingError::Directive { row: entry.row })?;
            } else {
                reader.line(entry, origin)?;
            }
        }
        reader.finish()
    }
}

/// The number and the tokens of one line in ASCII.
pub(crate) fn read_line(text: &str) -> Result<(u16, Vec<u8>), String> {
    let (rest, number) = line_number(text.as_bytes());
    match tokenize(rest, Origin::File) {
        _ if number > LAST_LINE_NUMBER.into() => {
            Err(format!("no line has a number above {LAST_LINE_NUMBER}"))
        }
        tokens if tokens.contains(&0) => Err("a line cannot hold {$00}".into()),
        tokens => Ok((number as u16, tokens)),
    }
}

/// The line in ASCII. A character that an Apple II lacks does no harm in a remark, where it becomes `?`.
fn ascii(&Entry { row, ref text }: &Entry) -> Result<String, ListingError> {
    let is_lacking = |character: char| !character.is_ascii() || character == '\0';
    if let Some((at, character)) = text.char_indices().find(|&(_, found)| is_lacking(found)) {
        let is_remark =
            tokenize(&text.as_bytes()[..at], Origin::Keyboard).contains(&Token::Rem.byte());
        if !is_remark || text.contains('\0') {
            return Err(ListingError::Character { row, character });
        }
    }
    Ok(text.replace(is_lacking, "?").replace('\t', " "))
}

impl Reader {
    fn directive(&mut self, text: &str) -> Option<()> {
        let mut words = text.split_whitespace();
        let name = words.next()?.to_ascii_lowercase();
        let mut numbers = words.map(|word| u16::from_str_radix(word.trim_matches('$'), 16).ok());
        match name.as_str() {
            "#origin" => self.origin = Some(numbers.next()??),
            "#link" => self.next_link = Some(numbers.next()??),
            "#unsorted" => self.unsorted = true,
            _ => {
                let bytes: Option<Vec<u8>> =
                    numbers.map(|number| number?.try_into().ok()).collect();
                self.tail.get_or_insert_default().extend(bytes?);
            }
        }
        Some(())
    }

    fn line(&mut self, entry: &Entry, origin: Origin) -> Result<(), ListingError> {
        let text = ascii(entry)?;
        let (rest, number) = line_number(text.as_bytes());
        let highest = if self.unsorted { u16::MAX } else { LAST_LINE_NUMBER };
        if number > highest.into() {
            return Err(ListingError::NumberTooHigh { row: entry.row, highest });
        }
        let (tokens, link) = (tokenize(rest, origin), self.next_link.take());
        self.lines.push(Typed { number: number as u16, tokens, link });
        Ok(())
    }

    fn finish(mut self) -> Result<Program, ListingError> {
        if !self.unsorted {
            // As at the keyboard, a line replaces its namesake, and a bare number deletes it.
            let latest: BTreeMap<_, _> =
                self.lines.into_iter().map(|line| (line.number, line)).collect();
            self.lines = latest.into_values().filter(|line| !line.tokens.is_empty()).collect();
        }
        let mut bytes = Vec::new();
        for line in &self.lines {
            let end = bytes.len() + HEADER + line.tokens.len() + 1;
            let link = line.link.unwrap_or(self.origin.unwrap_or(ORIGIN).wrapping_add(end as u16));
            bytes.extend(link.to_le_bytes());
            bytes.extend(line.number.to_le_bytes());
            bytes.extend(&line.tokens);
            bytes.push(0);
        }
        bytes.extend(self.tail.unwrap_or(vec![0, 0]));
        if bytes.len() > MOST_BYTES { Err(ListingError::TooLong) } else { Ok(Program { bytes }) }
    }
}
