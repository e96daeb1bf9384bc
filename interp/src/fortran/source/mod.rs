//! From files to statements: the C preprocessor, INCLUDE, and the card layout.

mod cards;
mod condition;
mod include;
mod preprocess;
mod squeeze;

use std::fmt::Write;
use std::sync::Arc;

pub(super) use cards::{code_of, is_comment};
pub(super) use squeeze::{Statement, literal_bytes, restore_literals};

use super::Settings;

/// Gives the content of a source file, named from the program's folder, or says why it cannot.
pub type ReadSource<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// Why a program cannot be built, with the file, line and text where there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SourceError(pub(super) String);

/// A line of a file, as reached through one chain of includes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    visit: u32,
    pub line: u32,
}

/// A source file. Its lines end in LF alone.
#[derive(Debug)]
pub(super) struct File {
    pub name: String,
    pub text: Arc<[u8]>,
}

/// One reading of a file.
#[derive(Debug)]
struct Visit {
    file: usize,
    included_at: Option<Place>,
}

/// All the files of a program.
#[derive(Debug, Default)]
pub(super) struct Sources {
    pub files: Vec<File>,
    visits: Vec<Visit>,
    bytes_read: usize,
    code_lines: usize,
}

impl Sources {
    /// Reads a file with all that it includes.
    pub fn statements(
        &mut self,
        name: &str,
        read: ReadSource<'_>,
        settings: &Settings,
    ) -> Result<Vec<Statement>, SourceError> {
        let mut deck = cards::Deck::new(settings);
        preprocess::read_file(self, name, read, settings, &mut deck)?;
        deck.finish().map_err(|(place, message)| self.error(place, &message))
    }

    pub fn file(&self, place: Place) -> &File {
        &self.files[self.visits[place.visit as usize].file]
    }

    pub fn text(&self, place: Place) -> String {
        let mut lines = self.file(place).text.split(|&byte| byte == b'\n');
        let line = lines.nth(place.line as usize - 1).unwrap_or_default();
        String::from_utf8_lossy(&line[..line.len().min(160)]).trim().replace('\t', " ")
    }

    /// As `file:line`.
    pub fn position(&self, place: Place) -> String {
        format!("{}:{}", self.file(place).name, place.line)
    }

    /// An error that quotes its line, and names the includes that led there.
    pub fn error(&self, place: Place, message: &str) -> SourceError {
        const INCLUDES_SHOWN: usize = 8;
        let mut report = format!("{}: {message}\n    {}", self.position(place), self.text(place));
        let parent = |place: &Place| self.visits[place.visit as usize].included_at;
        for from in std::iter::successors(parent(&place), parent).take(INCLUDES_SHOWN) {
            let _ = write!(report, "\n  included from {}", self.position(from));
        }
        SourceError(report)
    }
}

/// A line that is no card, such as a debugger's expression, with its blanks taken out.
pub(super) fn squeeze(line: &str, settings: &Settings) -> Result<String, String> {
    let mut squeezer = squeeze::Squeezer::new(None, settings);
    squeezer.add(line.bytes(), Place { visit: 0, line: 1 }, false)?;
    squeezer.finish().map(|statement| statement.text).map_err(|(_, why)| why)
}

/// Gives a text LF line ends, and drops the padding that ends a DEC or CP/M file.
pub fn normalize(text: &[u8]) -> Vec<u8> {
    const END_OF_FILE: u8 = 26;
    let mut bytes = text.iter().copied().take_while(|&byte| byte != END_OF_FILE).peekable();
    let mut clean = Vec::with_capacity(text.len());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\r' if bytes.peek() != Some(&b'\n') => clean.push(b'\n'),
            b'\r' | b'\x0C' | 0 => {}
            _ => clean.push(byte),
        }
    }
    // ITS fills a file's last word with ctrl-C.
    clean.truncate(clean.iter().rposition(|&byte| byte != 3).map_or(0, |last| last + 1));
    clean
}

#[cfg(test)]
mod tests;
