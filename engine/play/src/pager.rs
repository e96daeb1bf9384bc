//! Holds back text that would scroll off unread.
//!
//! The machine is let run until something has scrolled off. What the player then sees is the screen as it was just before.

use std::collections::VecDeque;

use trapdoor_machine::console::{Cell, Output, Screen, Style, Teletype};

use crate::scrollback::put_row;

const PROMPT: &[u8] = b"[MORE]";

type Row = Vec<Cell>;

#[derive(Default)]
pub(crate) struct Pager {
    /// Whether nothing is held back until the next key.
    is_skipping: bool,
    /// What lies above the screen.
    unread: VecDeque<Row>,
    /// The first row of the part of the screen that scrolls.
    top: usize,
    /// The rows of an Apple's screen that the player has read.
    read: Vec<Row>,
    /// All that a teletype has printed since the last key.
    text: Vec<u8>,
    /// How many rows have scrolled off an Apple since `read` was taken, or have been read of `text`.
    passed: usize,
}

fn is_blank(row: &[Cell]) -> bool {
    row.iter().all(|cell| cell.character == b' ')
}

/// What an Apple shows as it starts is no part of the game.
fn is_banner(row: &[Cell]) -> bool {
    row.iter().map(|cell| cell.character).filter(|&it| it != b' ').eq(*b"Apple//e")
}

impl Pager {
    /// For a player who has read this screen.
    pub(crate) fn after(screen: &Screen) -> Self {
        Self { read: screen.rows().map(Row::from).collect(), ..Self::default() }
    }

    pub(crate) fn count_as_read(&mut self, screen: &Screen) {
        *self = Self { is_skipping: self.is_skipping, ..Self::after(screen) };
    }

    pub(crate) fn is_holding(&self) -> bool {
        !self.unread.is_empty()
    }

    /// Whether even the top row of this screen has yet to be read.
    pub(crate) fn fills(&self, screen: &Screen) -> bool {
        let top = &screen.cells[..screen.columns];
        let is_new = match self.text.is_empty() {
            true => self.read.get(self.passed).is_none_or(|read| read != top),
            false => {
                Teletype::lay_out(&self.text, screen.columns).len()
                    >= self.first_row() + Screen::ROWS
            }
        };
        self.is_holding() || !self.is_skipping && is_new && !is_blank(top)
    }

    /// The first row of `text` that has not been read. After a key, row 0 is the player's own command.
    fn first_row(&self) -> usize {
        self.passed.max((!self.read.is_empty()).into())
    }

    pub(crate) fn skip(&mut self) {
        *self = Self { is_skipping: true, ..Self::default() };
    }

    pub(crate) fn watch_apple(&mut self, output: &mut Output) {
        for (top, row) in output.scrolled.drain(..).filter(|_| !self.is_skipping) {
            let is_read =
                is_blank(&row) || is_banner(&row) || self.read.get(top + self.passed) == Some(&row);
            if !is_read || !self.unread.is_empty() {
                self.unread.push_back(row);
            }
            (self.top, self.passed) = (top, self.passed + 1);
        }
    }

    pub(crate) fn watch_teletype(&mut self, text: &[u8], columns: usize) {
        if !self.is_skipping && !text.is_empty() {
            self.text.extend(text);
            self.lay_out(columns);
        }
    }

    fn lay_out(&mut self, columns: usize) {
        let mut rows = Teletype::lay_out(&self.text, columns);
        rows.truncate(rows.len().saturating_sub(Screen::ROWS));
        let first = self.first_row();
        let blank = rows.iter().skip(first).take_while(|row| row.trim_ascii().is_empty()).count();
        let cells = |mut row: Vec<u8>| {
            row.resize(columns, b' ');
            row.into_iter().map(|character| Cell { character, style: Style::Normal }).collect()
        };
        self.unread = rows.into_iter().skip(first + blank).map(cells).collect();
        if self.is_holding() {
            self.passed = first + blank;
        }
    }

    /// The rows of a page, but for the prompt's.
    fn page_rows(&self) -> usize {
        (Screen::ROWS - 1).saturating_sub(self.top).max(1)
    }

    /// The player has read the page that lies above this screen.
    pub(crate) fn turn_page(&mut self, screen: &Screen) {
        let rows = self.page_rows();
        if self.text.is_empty() {
            let on_screen = rows.saturating_sub(self.unread.len());
            self.unread.drain(..rows - on_screen);
            self.read = screen.rows().take(self.top + on_screen).map(Row::from).collect();
            self.passed = 0;
        } else {
            self.passed += rows;
            self.lay_out(screen.columns);
        }
    }

    /// Turns the machine's screen into the page that is held.
    pub(crate) fn draw_on(&self, screen: &mut Screen) {
        let (columns, last) = (screen.columns, Screen::ROWS - 1);
        let blank = Cell { character: b' ', style: Style::Normal };
        let fitted =
            |row: &Row| row.iter().copied().chain([blank; 80]).take(columns).collect::<Row>();
        let unread = self.unread.iter().take(Screen::ROWS).flat_map(fitted);
        screen.cells.splice(self.top * columns..self.top * columns, unread);
        screen.cells.truncate(Screen::ROWS * columns);
        put_row(screen, last, PROMPT, Style::Normal);
        let prompt = &mut screen.cells[last * columns..][..PROMPT.len()];
        prompt.iter_mut().for_each(|cell| cell.style = Style::Inverse);
        screen.cursor = Some((last, PROMPT.len()));
    }
}
