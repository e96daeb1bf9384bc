//! The PDP-11's terminal: a keyboard that gathers lines, and the last of what was printed, fitted to the screen.

mod layout;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Cell, Screen, Style};
use crate::KeyWait;

/// Refilling can put two lines on one row, and a block of indented lines moves as a whole.
const LINES_KEPT: usize = 3 * Screen::ROWS;
/// Printing goes on in a new line after this many characters.
const LONGEST_LINE: usize = 960;
/// The longest line that a person can type.
const LONGEST_INPUT: usize = 255;
const TAB_WIDTH: usize = 8;

const CTRL_C: u8 = 3;
const CTRL_D: u8 = 4;
const BACKSPACE: u8 = 8;
const CTRL_W: u8 = 23;
const CTRL_X: u8 = 24;
const ESCAPE: u8 = 27;
const DELETE: u8 = 127;

/// A line as a wide terminal would show it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Line {
    text: Vec<u8>,
    /// Whether it holds typing, so that it is part of no paragraph.
    typed: bool,
}

/// What a key came to.
pub(crate) enum Typed {
    Nothing,
    Input,
    Interrupt,
}

/// How a program has set the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Modes {
    /// Each key can be read at once, with no editing.
    pub single_keys: bool,
    pub no_echo: bool,
}

/// A terminal. Only a live one echoes and edits; in a replay the keys are plain data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teletype {
    live: bool,
    wide: bool,
    pub(crate) modes: Modes,
    finished: VecDeque<Line>,
    line: Line,
    column: usize,
    /// The line being typed.
    typing: Vec<u8>,
    /// What can be read, a line at a time. An empty one is an end of file that was typed.
    ready: VecDeque<VecDeque<u8>>,
    input_ended: bool,
}

impl Teletype {
    /// A terminal of 40 columns, or of 80 if `columns` is more than 40.
    pub fn new(live: bool, columns: usize) -> Self {
        Self {
            live,
            wide: columns > 40,
            modes: Modes::default(),
            finished: VecDeque::new(),
            line: Line::default(),
            column: 0,
            typing: Vec::new(),
            ready: VecDeque::new(),
            input_ended: false,
        }
    }

    /// Whether a person is at it.
    pub fn is_live(&self) -> bool {
        self.live
    }

    /// 40 or 80.
    pub fn columns(&self) -> usize {
        if self.wide { 80 } else { 40 }
    }

    /// Changes the width, also of what has been printed. The guest cannot tell.
    pub fn set_columns(&mut self, columns: usize) {
        self.wide = columns > 40;
    }

    /// Shows text, without adding it to the transcript.
    pub fn print(&mut self, bytes: &[u8]) {
        let mut bytes = bytes.iter().map(|byte| byte & 0x7F).peekable();
        while let Some(byte) = bytes.next() {
            match byte {
                // Paper has no use for what was meant for a VT52 or a VT100.
                ESCAPE => match bytes.next_if(u8::is_ascii_graphic) {
                    Some(b'[') => drop(bytes.find(|byte| !(b' '..=b'?').contains(byte))),
                    Some(b'Y') => drop(bytes.nth(1)),
                    Some(b'(' | b')' | b'#') => drop(bytes.next()),
                    _ => {}
                },
                b'\n' => self.new_line(),
                b'\r' => self.column = 0,
                BACKSPACE => self.column = self.column.saturating_sub(1),
                b'\t' => self.column = (self.column + 1).next_multiple_of(TAB_WIDTH),
                b' '..=b'~' => self.strike(byte),
                _ => {}
            }
        }
    }

    fn strike(&mut self, character: u8) {
        if self.column >= LONGEST_LINE {
            self.new_line();
        }
        let text = &mut self.line.text;
        text.resize(text.len().max(self.column + 1), b' ');
        // On paper neither a space nor an underline hides what is there.
        if text[self.column] == b' ' || !b" _".contains(&character) {
            text[self.column] = character;
        }
        self.column += 1;
    }

    fn new_line(&mut self) {
        if self.finished.len() >= LINES_KEPT {
            self.finished.pop_front();
        }
        self.finished.push_back(std::mem::take(&mut self.line));
        self.column = 0;
    }

    /// Takes a key. A line is echoed to the transcript once it is finished, so no editing shows there.
    pub(crate) fn press(&mut self, key: u8, transcript: &mut Vec<u8>) -> Typed {
        let key = if key == b'\r' { b'\n' } else { key };
        if self.live && key == CTRL_C {
            self.typing.clear();
            return Typed::Interrupt;
        }
        if key == b'\n' || self.modes.single_keys {
            self.typing.push(key);
            return self.finish_typing(transcript);
        }
        match key {
            _ if !self.live => self.typing.push(key),
            CTRL_D => return self.finish_typing(transcript),
            BACKSPACE | DELETE => drop(self.typing.pop()),
            CTRL_X => self.typing.clear(),
            CTRL_W => {
                let space = self.typing.trim_ascii_end().iter().rposition(|&key| key == b' ');
                self.typing.truncate(space.map_or(0, |space| space + 1));
            }
            b'\t' | b' '..=b'~' if self.typing.len() < LONGEST_INPUT => self.typing.push(key),
            _ => {}
        }
        Typed::Nothing
    }

    fn finish_typing(&mut self, transcript: &mut Vec<u8>) -> Typed {
        let typed = std::mem::take(&mut self.typing);
        if self.live && !self.modes.no_echo {
            self.line.typed = true;
            self.print(&typed);
            transcript.extend(&typed);
        }
        self.ready.push_back(typed.into());
        Typed::Input
    }

    pub(crate) fn end_input(&mut self) {
        if !self.typing.is_empty() {
            self.ready.push_back(std::mem::take(&mut self.typing).into());
        }
        self.input_ended = true;
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.input_ended
    }

    /// Reads at most a line, or gives `None` if that has to wait.
    pub(crate) fn read(&mut self, buffer: &mut [u8]) -> Option<usize> {
        let Some(line) = self.ready.front_mut() else { return self.input_ended.then_some(0) };
        let count = line.len().min(buffer.len());
        buffer.iter_mut().zip(line.drain(..count)).for_each(|(place, key)| *place = key);
        if line.is_empty() {
            self.ready.pop_front();
        }
        Some(count)
    }

    pub(crate) fn key_wait(&self) -> KeyWait {
        match (self.modes.single_keys, self.typing.is_empty()) {
            (true, _) => KeyWait::Key,
            (false, true) => KeyWait::Line,
            (false, false) => KeyWait::RestOfLine,
        }
    }

    /// The rows that a text fills, however long it is. Its first line is the end of one that was typed.
    pub fn lay_out(text: &[u8], columns: usize) -> Vec<Vec<u8>> {
        let (mut paper, mut lines) = (Self::new(false, columns), Vec::new());
        paper.line.typed = true;
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            paper.print(line);
            lines.extend(paper.finished.drain(..));
        }
        let mut rows = layout::rows(&lines, columns);
        rows.extend(layout::open_line(&paper.line.text, columns));
        rows
    }

    /// The last 24 rows, with the line being typed.
    pub(crate) fn screen(&self, with_cursor: bool) -> Screen {
        let columns = self.columns();
        let mut shown = self.clone();
        if self.live && !self.modes.no_echo {
            shown.print(&self.typing);
        }
        let mut rows = layout::rows(shown.finished.make_contiguous(), columns);
        let mut last = shown.line.text;
        last.resize(last.len().max(shown.column.min(LONGEST_LINE)), b' ');
        rows.extend(layout::open_line(&last, columns));
        let rows = &rows[rows.len().saturating_sub(Screen::ROWS)..];
        let mut cells =
            vec![Cell { character: b' ', style: Style::Normal }; columns * Screen::ROWS];
        for (cells, row) in cells.chunks_mut(columns).zip(rows) {
            for (cell, character) in cells.iter_mut().zip(row) {
                cell.character = *character.clamp(&b' ', &b'~');
            }
        }
        let cursor = rows.last().filter(|_| with_cursor).map(|row| (rows.len() - 1, row.len()));
        Screen { columns, cells, cursor, graphics: None, mixed: false }
    }
}
