//! What a patch says, and how it is written.

use std::fmt;

use crate::hash::sha256;

pub(super) const HEADING: &str = "trapdoor patch";
pub(super) const VERSION: u32 = 1;
pub(super) const BYTES_PER_ROW: usize = 24;

/// Changes to the files of one disk, or to a listing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    /// A file that the disk must have, or its volume's name. Eamon games share much of their code.
    pub game: Option<String>,
    /// In the order in which they are made.
    pub changes: Vec<Change>,
}

/// What is done to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// As `disk ls` shows it. It is empty for a program that was on no disk.
    pub file: String,
    /// What is done.
    pub action: Action,
}

/// The kinds of change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Lines of BASIC are changed.
    Program {
        /// Each has its line's number.
        rows: Vec<Row>,
        /// The address that the links are to count from, if that changes.
        origin: Option<u16>,
        /// The bytes after the last line, if they change.
        tail: Option<Vec<u8>>,
    },
    /// Parts of any other file are replaced.
    Parts(Unit, Vec<Hunk>),
    /// An empty file is made.
    Add {
        /// As the file system has it.
        file_type: u8,
        /// The load address, or ProDOS's auxiliary type.
        address: u16,
    },
    /// A file is deleted, if its contents have this [`sum`].
    Remove(Option<String>),
}

/// What the places in a file count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Records of text of this length, from 0.
    Record(u16),
    /// Lines of text, from 1.
    Line,
    /// Bytes, from 0.
    Byte,
}

/// What stands at one place of a file, and what is to stand there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// In the file's [`Unit`], before any change.
    pub place: u32,
    /// A line of text each, or some bytes in hexadecimal.
    pub rows: Vec<Row>,
}

/// A line of BASIC or of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Whether it goes, comes or stays.
    pub sign: Sign,
    /// In ASCII, with no space at either end.
    pub text: String,
}

/// Whether a row goes, comes or stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Sign {
    Old = b'-' as isize,
    New = b'+' as isize,
    Same = b'=' as isize,
}

/// A short hash, which shows damage.
pub fn sum(bytes: impl AsRef<[u8]>) -> String {
    sha256(bytes)[..8].into()
}

pub(super) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
}

impl Action {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Program { rows, origin, tail } => {
                rows.is_empty() && origin.is_none() && tail.is_none()
            }
            Self::Parts(_, hunks) => hunks.is_empty(),
            Self::Add { .. } | Self::Remove(_) => false,
        }
    }
}

impl Unit {
    /// The words that begin a change and a hunk.
    pub(super) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Record(_) => ("records", "record"),
            Self::Line => ("text", "line"),
            Self::Byte => ("bytes", "at"),
        }
    }
}

impl Patch {
    /// The sum of all that it says, however its file was saved.
    pub(super) fn sum(&self) -> String {
        sum(self.body())
    }

    fn body(&self) -> String {
        let game = self.game.iter().map(|game| format!("for {}\n", spelt(game)));
        game.chain(self.changes.iter().map(|change| format!("\n{change}"))).collect()
    }
}

/// A name as a row can hold it.
fn spelt(name: &str) -> String {
    let indent = name.len() - name.trim_start().len();
    "%20".repeat(indent) + &name[indent..].replace(',', "%2C")
}

impl fmt::Display for Patch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{HEADING} {VERSION}\n{}\nend {}\n", self.body(), self.sum())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = spelt(&self.file);
        match &self.action {
            Action::Program { rows, origin, tail } => {
                writeln!(out, "{}", format!("program {name}").trim_end())?;
                rows.iter().try_for_each(|row| writeln!(out, "{row}"))?;
                origin.iter().try_for_each(|origin| writeln!(out, "origin ${origin:04X}"))?;
                if tail.as_ref().is_some_and(Vec::is_empty) {
                    writeln!(out, "tail")?;
                }
                let mut rows = tail.iter().flat_map(|tail| tail.chunks(BYTES_PER_ROW));
                rows.try_for_each(|bytes| writeln!(out, "tail {}", hexadecimal(bytes)))
            }
            Action::Parts(unit, hunks) => {
                let (kind, place) = unit.words();
                match unit {
                    Unit::Record(length) => writeln!(out, "{kind} {name}, length {length}")?,
                    _ => writeln!(out, "{kind} {name}")?,
                }
                hunks.iter().try_for_each(|hunk| {
                    writeln!(out, "{place} {}", hunk.place)?;
                    hunk.rows.iter().try_for_each(|row| writeln!(out, "{row}"))
                })
            }
            Action::Add { file_type, address } => {
                writeln!(out, "add {name}, type ${file_type:02X}, address ${address:04X}")
            }
            Action::Remove(Some(sum)) => writeln!(out, "remove {name}, sum {sum}"),
            Action::Remove(None) => writeln!(out, "remove {name}"),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(format!("{} {}", char::from(self.sign as u8), self.text).trim_end())
    }
}
