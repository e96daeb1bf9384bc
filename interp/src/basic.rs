//! A program in either of the Apple's BASICs, for the tools that treat them alike.

use serde::{Deserialize, Serialize};

use crate::applesoft::analysis::{Analyser, Analysis};
use crate::applesoft::listing as applesoft;
use crate::integer::{self, listing as integer_listing};
pub use crate::listing_error::ListingError;

/// One of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Basic {
    Applesoft,
    Integer,
}

impl Basic {
    /// An error as this BASIC reports it.
    pub fn report(self, error: &str) -> String {
        match self {
            Self::Applesoft => format!("?{error} ERROR"),
            Self::Integer => format!("*** {error} ERR"),
        }
    }

    /// The number and the tokens of one line, as [`Line::text`] gives it. A bare number has no tokens.
    pub fn read_line(self, text: &str) -> Result<(u16, Vec<u8>), String> {
        let text = crate::pasted::plain(text.trim_start()).replace('\t', " ");
        if let Some(stranger) = text.chars().find(|it| !it.is_ascii() || it.is_control()) {
            return Err(format!("an Apple II lacks {stranger:?}; replace it"));
        }
        match self {
            _ if !text.starts_with(|first: char| first.is_ascii_digit()) => {
                Err("a line starts with its number".into())
            }
            Self::Applesoft => applesoft::read_line(&text),
            Self::Integer => integer_listing::read_line(&text),
        }
    }
}

/// A tokenized program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Program {
    Applesoft(applesoft::Program),
    Integer(integer_listing::Program),
}

/// One line of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// Its number.
    pub number: u16,
    /// Its tokens, without the byte that ends them.
    pub tokens: &'a [u8],
    stored: Stored<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stored<'a> {
    Applesoft(applesoft::Line<'a>),
    Integer(integer_listing::Line<'a>),
}

impl Line<'_> {
    /// The line as it stands in a listing, number first.
    pub fn text(&self) -> String {
        match self.stored {
            Stored::Applesoft(line) => line.text(),
            Stored::Integer(line) => line.text(),
        }
    }
}

/// A program taken apart, to be changed line by line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parts {
    /// The address that Applesoft's links count from.
    pub origin: u16,
    /// The number and the tokens of each line, in the order stored.
    pub lines: Vec<(u16, Vec<u8>)>,
    /// The bytes after the last line.
    pub tail: Vec<u8>,
}

impl Program {
    /// Takes it apart.
    pub fn parts(&self) -> Parts {
        let (origin, tail) = match self {
            Self::Applesoft(program) => (program.origin(), program.tail()),
            Self::Integer(program) => (0, program.tail()),
        };
        let lines = self.lines().map(|line| (line.number, line.tokens.to_vec())).collect();
        Parts { origin, lines, tail: tail.to_vec() }
    }

    /// Puts one together. `None` if it, or a line of it, is too long.
    pub fn from_parts(basic: Basic, Parts { origin, lines, tail }: &Parts) -> Option<Self> {
        let mut bytes = Vec::new();
        for (number, tokens) in lines {
            bytes.extend(match basic {
                Basic::Integer => integer_listing::stored_line(*number, tokens)?,
                Basic::Applesoft => {
                    let end = bytes.len() + applesoft::HEADER + tokens.len() + 1;
                    let link = origin.checked_add(end.try_into().ok()?)?;
                    [&link.to_le_bytes(), &number.to_le_bytes(), &tokens[..], &[0]].concat()
                }
            });
        }
        bytes.extend(tail);
        (bytes.len() <= u16::MAX.into()).then(|| Self::from_tokenized(basic, &bytes))
    }

    /// Takes the bytes of a file as they are, whatever they hold.
    pub fn from_tokenized(basic: Basic, bytes: &[u8]) -> Self {
        match basic {
            Basic::Applesoft => Self::Applesoft(applesoft::Program::from_tokenized(bytes)),
            Basic::Integer => Self::Integer(integer_listing::Program::from_tokenized(bytes)),
        }
    }

    /// Finds a program in a loose file, which may start with DOS's two bytes of length.
    pub fn recognize(file: &[u8]) -> Option<Self> {
        let integer = || integer_listing::Program::recognize(file).map(Self::Integer);
        applesoft::Program::recognize(file).map(Self::Applesoft).or_else(integer)
    }

    /// Tokenizes a listing. With no BASIC given it is Applesoft, unless its text shows otherwise.
    pub fn from_listing(basic: Option<Basic>, text: &str) -> Result<Self, ListingError> {
        Ok(match basic {
            Some(Basic::Integer) => Self::Integer(integer_listing::Program::from_listing(text)?),
            None if let Some(program) = integer::analysis::evident_program(text) => {
                Self::Integer(program)
            }
            _ => Self::Applesoft(applesoft::Program::from_listing(text)?),
        })
    }

    /// The BASIC that it is in.
    pub fn basic(&self) -> Basic {
        if matches!(self, Self::Integer(_)) { Basic::Integer } else { Basic::Applesoft }
    }

    /// The program, if it is in Applesoft.
    pub fn applesoft(&self) -> Option<&applesoft::Program> {
        if let Self::Applesoft(program) = self { Some(program) } else { None }
    }

    /// The bytes as DOS stores them, after the length.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Applesoft(program) => program.bytes(),
            Self::Integer(program) => program.bytes(),
        }
    }

    /// The listing, from which [`Program::from_listing`] makes the same bytes.
    pub fn to_listing(&self) -> String {
        match self {
            Self::Applesoft(program) => program.to_listing(),
            Self::Integer(program) => program.to_listing(),
        }
    }

    /// The lines in the order stored.
    pub fn lines(&self) -> Box<dyn Iterator<Item = Line<'_>> + '_> {
        let line = |number, tokens, stored| Line { number, tokens, stored };
        match self {
            Self::Applesoft(program) => Box::new(
                program.lines().map(move |it| line(it.number, it.tokens, Stored::Applesoft(it))),
            ),
            Self::Integer(program) => Box::new(
                program.lines().map(move |it| line(it.number, it.tokens, Stored::Integer(it))),
            ),
        }
    }

    /// What can be told of each line in turn without running it.
    pub fn analyse(&self) -> Vec<Analysis> {
        match self {
            Self::Applesoft(program) => {
                let mut analyser = Analyser::default();
                program.lines().map(|line| analyser.line(&line)).collect()
            }
            Self::Integer(program) => integer::analysis::analyse(program),
        }
    }
}
