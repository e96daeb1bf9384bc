//! Programs outside a machine: as DOS stores them, and as text.

mod read;
#[cfg(test)]
mod tests;
mod unwrap;
mod write;

pub use crate::listing_error::ListingError;
pub(crate) use read::read_line;
pub(super) use read::unescaped;

use super::lines::HEADER;
use super::token::Token;

/// The highest number that can be typed for a line.
const LAST_LINE_NUMBER: u16 = i16::MAX as u16;
/// Files taken from a disk by the sector run on past their length, by less than this.
const MOST_PADDING: usize = 512;

/// A tokenized program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    bytes: Vec<u8>,
}

/// One line of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// Its number.
    pub number: u16,
    /// Its tokens, without the one that ends it.
    pub tokens: &'a [u8],
    /// Where it starts in the program's bytes.
    pub offset: usize,
}

impl Line<'_> {
    /// The offset of whatever follows the line.
    fn end(&self) -> usize {
        self.offset + usize::from(HEADER) + self.tokens.len() + 1
    }

    /// The line as it stands in a listing, number first.
    pub fn text(&self) -> String {
        write::line_text(self.number, self.tokens)
    }
}

/// A line as memory holds it, unless it is too long for its byte of length.
pub(crate) fn stored_line(number: u16, tokens: &[u8]) -> Option<Vec<u8>> {
    let length = u8::try_from(usize::from(HEADER) + tokens.len() + 1).ok()?;
    Some([&[length], &number.to_le_bytes()[..], tokens, &[Token::EndOfLine as u8]].concat())
}

impl Program {
    /// Takes the bytes of an Integer BASIC file as they are, whatever they hold.
    pub fn from_tokenized(bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec() }
    }

    /// Finds a program in a loose file, which may start with DOS's two bytes of length.
    /// `None` unless it is lines in order, and nothing else.
    pub fn recognize(file: &[u8]) -> Option<Self> {
        let counted = file.split_first_chunk().and_then(|(length, rest)| {
            rest.get(..usize::from(u16::from_le_bytes(*length)))
                .filter(|program| rest.len() - program.len() < MOST_PADDING)
        });
        let candidates = [Some(file), counted].into_iter().flatten();
        let short = candidates.filter(|bytes| bytes.len() <= usize::from(u16::MAX));
        short.map(Self::from_tokenized).find(|program| {
            !program.bytes.is_empty() && program.tail().is_empty() && program.can_be_typed()
        })
    }

    fn can_be_typed(&self) -> bool {
        self.lines().all(|line| line.number <= LAST_LINE_NUMBER && !line.tokens.is_empty())
            && self.lines().is_sorted_by(|one, next| one.number < next.number)
    }

    /// The bytes as DOS stores them, after the length.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The lines in the order stored, as far as each ends where its length says.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        std::iter::successors(self.line_at(0), |line| self.line_at(line.end()))
    }

    /// The bytes after the last sound line, which are often machine code.
    pub(crate) fn tail(&self) -> &[u8] {
        &self.bytes[self.lines().last().map_or(0, |line| line.end())..]
    }

    fn line_at(&self, offset: usize) -> Option<Line<'_>> {
        let rest = &self.bytes[offset..];
        let (&[_, low, high], rest) = rest.get(..(*rest.first()?).into())?.split_first_chunk()?;
        let tokens = rest.strip_suffix(&[Token::EndOfLine as u8])?;
        Some(Line { number: u16::from_le_bytes([low, high]), tokens, offset })
    }
}
