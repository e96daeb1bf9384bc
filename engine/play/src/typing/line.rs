//! The line that the player is editing. The machine gets it only when it is finished.

use serde::Serialize;

/// An Apple throws away a longer one.
const LONGEST: usize = 254;

/// A line that is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Line {
    /// Printable ASCII.
    pub text: String,
    /// How many characters lie before the cursor.
    pub cursor: usize,
}

impl Line {
    pub(super) fn of(text: &str) -> Self {
        let mut line = Self::default();
        text.bytes().for_each(|code| line.insert(code));
        line
    }

    pub(super) fn insert(&mut self, code: u8) {
        if self.text.len() < LONGEST && (b' '..=b'~').contains(&code) {
            self.text.insert(self.cursor, code.into());
            self.cursor += 1;
        }
    }

    /// Erases between the cursor and a place on either side of it.
    pub(super) fn erase_to(&mut self, place: usize) {
        let (start, end) = (place.min(self.cursor), place.max(self.cursor));
        self.text.replace_range(start..end, "");
        self.cursor = start;
    }

    pub(super) fn before(&self) -> &str {
        &self.text[..self.cursor]
    }

    pub(super) fn left(&self) -> usize {
        self.cursor.saturating_sub(1)
    }

    pub(super) fn right(&self) -> usize {
        self.text.len().min(self.cursor + 1)
    }

    pub(super) fn word_left(&self) -> usize {
        self.before().trim_end().rfind(' ').map_or(0, |space| space + 1)
    }

    pub(super) fn word_right(&self) -> usize {
        let rest = self.text[self.cursor..].trim_start();
        self.text.len() - rest.len() + rest.find(' ').unwrap_or(rest.len())
    }
}
