//! The line that the player is editing. The machine gets it only when it is finished.

use serde::Serialize;

use crate::key::{Key, control};

const TO_START: char = control('A');
const TO_LEFT: char = control('B');
const TO_END: char = control('E');
const TO_RIGHT: char = control('F');
const ERASE_REST: char = control('K');
const ERASE_START: char = control('U');
const ERASE_WORD: char = control('W');
pub(super) const ERASE_NEXT: char = control('D');

/// An Apple throws away a longer one.
const LONGEST: usize = 254;

/// A line that is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Line {
    /// For a machine, printable ASCII.
    pub text: String,
    /// How many bytes lie before the cursor.
    pub cursor: usize,
}

impl Line {
    /// Moves the cursor or erases, as a key says. False if it is no such key.
    pub fn edit(&mut self, key: Key) -> bool {
        let end = self.text.len();
        match key {
            Key::Left | Key::Char(TO_LEFT) => self.cursor = self.left(),
            Key::Right | Key::Char(TO_RIGHT) => self.cursor = self.right(),
            Key::WordLeft => self.cursor = self.word_left(),
            Key::WordRight => self.cursor = self.word_right(),
            Key::Home | Key::Char(TO_START) => self.cursor = 0,
            Key::End | Key::Char(TO_END) => self.cursor = end,
            Key::Backspace => self.erase_to(self.left()),
            Key::Delete => self.erase_to(self.right()),
            Key::Char(ERASE_NEXT) if self.cursor < end => self.erase_to(self.right()),
            Key::Char(ERASE_WORD) => self.erase_to(self.word_left()),
            Key::Char(ERASE_START) => self.erase_to(0),
            Key::Char(ERASE_REST) => self.erase_to(end),
            _ => return false,
        }
        true
    }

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
        self.before().char_indices().next_back().map_or(0, |(offset, _)| offset)
    }

    pub(super) fn right(&self) -> usize {
        self.cursor + self.text[self.cursor..].chars().next().map_or(0, char::len_utf8)
    }

    pub(super) fn word_left(&self) -> usize {
        self.before().trim_end().rfind(' ').map_or(0, |space| space + 1)
    }

    pub(super) fn word_right(&self) -> usize {
        let rest = self.text[self.cursor..].trim_start();
        self.text.len() - rest.len() + rest.find(' ').unwrap_or(rest.len())
    }
}
