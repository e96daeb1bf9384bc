//! Programs outside a machine: as DOS stores them, and as text.
//!
//! A stored line is the address of the next, its number, its tokens and a zero. A link whose high
//! byte is zero ends the program, though a file may hold more bytes after that.

mod read;
mod unwrap;
mod write;

pub use crate::listing_error::ListingError;
pub(crate) use read::read_line;

/// Where a program normally starts in memory.
pub(super) const ORIGIN: u16 = 0x0801;
/// The highest number that the ROM accepts for a line.
pub(super) const LAST_LINE_NUMBER: u16 = 63999;
/// A line's link and number.
pub(crate) const HEADER: usize = 4;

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
    /// Its tokens, without the closing zero.
    pub tokens: &'a [u8],
    /// Where it starts in the program's bytes.
    pub offset: usize,
    link: u16,
}

impl Line<'_> {
    /// The offset of whatever follows the line.
    fn end(&self) -> usize {
        self.offset + HEADER + self.tokens.len() + 1
    }

    /// The line with only its first tokens.
    pub(super) fn cut(&self, length: usize) -> Self {
        Self { tokens: &self.tokens[..length], ..*self }
    }

    /// The line as it stands in a listing, number first.
    pub fn text(&self) -> String {
        write::line_text(self)
    }
}

impl Program {
    /// Takes the bytes of an Applesoft file as they are, whatever they hold.
    pub fn from_tokenized(bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec() }
    }

    /// Finds a program in a loose file, which may start with DOS's two bytes of length.
    /// `None` if the links do not show it to be one.
    pub fn recognize(file: &[u8]) -> Option<Self> {
        let counted = file.split_first_chunk().and_then(|(length, rest)| {
            // Files taken from a disk by the sector run on past their length.
            rest.get(..usize::from(u16::from_le_bytes(*length)))
                .filter(|program| rest.len() - program.len() < 512)
        });
        let candidates = [Some(file), counted].into_iter().flatten();
        let short = candidates.filter(|bytes| bytes.len() <= usize::from(u16::MAX));
        short.map(Self::from_tokenized).find(Self::has_sound_links)
    }

    fn has_sound_links(&self) -> bool {
        let count = self.lines().count();
        let sound_count = count - self.unlinked_lines().count();
        // A single link agrees with some origin, so it proves something only for the usual one.
        2 * sound_count > count && (sound_count > 1 || self.origin() == ORIGIN)
    }

    /// The lines whose links do not point at the line after them, which is a sign of damage.
    pub fn unlinked_lines(&self) -> impl Iterator<Item = Line<'_>> {
        let origin = self.origin();
        self.lines().filter(move |line| line.link != origin.wrapping_add(line.end() as u16))
    }

    /// The bytes as DOS stores them, after the length.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The lines in the order stored. Like LOAD, this goes by the zeros and not by the links.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        std::iter::successors(self.line_at(0), |line| self.line_at(line.end()))
    }

    /// The bytes after the last line, from the end marker on.
    pub(crate) fn tail(&self) -> &[u8] {
        &self.bytes[self.lines().last().map_or(0, |line| line.end())..]
    }

    fn line_at(&self, offset: usize) -> Option<Line<'_>> {
        let (&[link_low, link_high, low, high], rest) = self.bytes[offset..].split_first_chunk()?;
        let tokens = &rest[..rest.iter().position(|&byte| byte == 0)?];
        let link = u16::from_le_bytes([link_low, link_high]);
        let number = u16::from_le_bytes([low, high]);
        (link_high != 0).then_some(Line { number, tokens, offset, link })
    }

    /// The address at which the program lay when it was saved.
    pub(crate) fn origin(&self) -> u16 {
        self.line_at(0).map_or(ORIGIN, |line| line.link.wrapping_sub(line.end() as u16))
    }
}

#[cfg(test)]
mod tests;
