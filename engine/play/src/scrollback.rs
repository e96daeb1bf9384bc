//! The text that has been printed, for paging back through.

use trapdoor_machine::console::{Cell, Screen, Style};

const MOST_BYTES: usize = 1 << 20;
/// How much goes into a save.
const SAVED_BYTES: usize = 32 << 10;

#[derive(Default)]
pub(crate) struct Scrollback {
    text: Vec<u8>,
    dropped: usize,
}

impl Scrollback {
    pub(crate) fn add(&mut self, more: &[u8]) {
        self.text.extend(more);
        if self.text.len() > 2 * MOST_BYTES {
            self.dropped += self.text.drain(..self.text.len() - MOST_BYTES).len();
        }
    }

    pub(crate) fn replace(&mut self, text: &[u8]) {
        *self = Self { text: text.to_vec(), dropped: 0 };
    }

    /// The count of all bytes so far.
    pub(crate) fn printed(&self) -> usize {
        self.dropped + self.text.len()
    }

    pub(crate) fn truncate(&mut self, printed: usize) {
        self.dropped = self.dropped.min(printed);
        self.text.truncate(printed - self.dropped);
    }

    pub(crate) fn recent(&self) -> &[u8] {
        &self.text[self.text.len().saturating_sub(SAVED_BYTES)..]
    }

    /// What has come since the count stood at `printed`.
    pub(crate) fn since(&self, printed: usize) -> &[u8] {
        self.text.get(printed.saturating_sub(self.dropped)..).unwrap_or_default()
    }

    pub(crate) fn last_lines(&self, count: usize) -> &[u8] {
        let lines = self.text.rsplit(|&byte| byte == b'\n').take(count);
        &self.text[self.text.len() + 1 - lines.map(|line| line.len() + 1).sum::<usize>()..]
    }

    /// The text cut into rows: at the margin as an Apple does, or else between words.
    pub(crate) fn rows(&self, columns: usize, keeps_words: bool) -> Vec<&[u8]> {
        let mut rows = Vec::new();
        for mut line in self.text.split(|&byte| byte == b'\n') {
            while line.len() > columns {
                let space = line[..=columns].iter().rposition(|&byte| byte == b' ');
                let space = space.filter(|_| keeps_words);
                rows.push(&line[..space.unwrap_or(columns)]);
                line = &line[space.map_or(columns, |at| at + 1)..];
            }
            rows.push(line);
        }
        rows
    }
}

/// Writes over a whole row of a screen.
pub(crate) fn put_row(screen: &mut Screen, row: usize, text: &[u8], style: Style) {
    let cells = &mut screen.cells[row * screen.columns..][..screen.columns];
    for (cell, &byte) in cells.iter_mut().zip(text.iter().chain(std::iter::repeat(&b' '))) {
        *cell = Cell { character: if byte.is_ascii_graphic() { byte } else { b' ' }, style };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_break_at_the_margin_or_between_words() {
        let mut scrollback = Scrollback::default();
        scrollback.add(b"ONE TWO THREE\nX");
        assert_eq!(scrollback.rows(5, false), [&b"ONE T"[..], b"WO TH", b"REE", b"X"]);
        assert_eq!(scrollback.rows(5, true), [&b"ONE"[..], b"TWO", b"THREE", b"X"]);
    }

    #[test]
    fn old_text_is_dropped_and_positions_still_hold() {
        let mut scrollback = Scrollback::default();
        scrollback.add(&vec![b'A'; 3 * MOST_BYTES]);
        let mark = scrollback.printed();
        scrollback.add(b"B");
        scrollback.truncate(mark);
        assert_eq!((scrollback.text.len(), scrollback.text.last()), (MOST_BYTES, Some(&b'A')));
    }
}
