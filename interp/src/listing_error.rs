//! Why a text is no program in either BASIC, and the limits that both have.

/// What DOS can record as a program's length.
pub(crate) const MOST_BYTES: usize = 0xFFFF;
/// Room for the longest program with every byte a keyword.
pub(crate) const MAX_TEXT_MEGABYTES: usize = 1;

/// Why a text is no program. A row is a line of the file, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ListingError {
    #[error("no line starts with a line number")]
    NoLines,
    #[error("row {row} has no line number; add one, or join it to the row above")]
    Unnumbered { row: usize },
    #[error("row {row} has a line number above {highest}; renumber it")]
    NumberTooHigh { row: usize, highest: u16 },
    #[error("row {row} has {character:?}, which an Apple II lacks; replace it")]
    Character { row: usize, character: char },
    #[error("row {row} is not Integer BASIC, which would refuse it with {error}; {advice}")]
    Refused { row: usize, error: String, advice: &'static str },
    #[error("row {row} needs hexadecimal numbers, as in `#tail 4C 00 08`")]
    Directive { row: usize },
    #[error("the program is longer than an Apple II's 64K")]
    TooLong,
    #[error("larger than the limit of {MAX_TEXT_MEGABYTES} MB for a listing")]
    TooMuchText,
}

impl ListingError {
    /// Whether the text is no listing at all.
    pub fn has_no_lines(&self) -> bool {
        *self == Self::NoLines
    }
}
