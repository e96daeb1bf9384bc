//! Turns the player's keys into the machine's: editing, history, completion and capitals.

mod completion;
mod line;

use std::collections::VecDeque;

use trapdoor_machine::KeyWait;

use completion::Completion;
pub(crate) use completion::Vocabulary;
use line::ERASE_NEXT;
pub use line::Line;

use crate::key::{Key, control};

const BACK: u8 = 8;
pub(crate) const RETURN: u8 = 13;
const MOST_HISTORY: usize = 200;

const BREAK: char = control('C');
const ERASE_LINE: char = control('X');

/// Something typed that the machine has not taken yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stroke {
    Key(Key),
    /// A key that has turned a page, and counts again only as part of a command.
    Spare(Key),
    /// A byte from a pipe, which is only ever given at a wait.
    Piped(u8),
    /// One of the codes that a key stood for.
    Code(u8),
}

/// What a key means depends on these.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub wait: Option<KeyWait>,
    pub is_apple: bool,
    /// Whether the line began at BASIC's `]`.
    pub is_basic: bool,
}

#[derive(Default)]
pub(crate) struct Typing {
    pub queue: VecDeque<Stroke>,
    pub keeps_case: bool,
    /// Whether the front end edits lines itself.
    pub is_streamed: bool,
    /// What is being edited.
    pub line: Line,
    /// What the machine has been given of its line.
    given: String,
    /// Whether the rest of the line is the Apple's to edit, by its own keys.
    is_direct: bool,
    /// How far back in the history the line is from, and what was typed before that.
    recalled: (usize, String),
    completion: Option<Completion>,
}

impl Typing {
    /// Forgets the line, as when the machine has gone to another moment.
    pub(crate) fn start_line(&mut self) {
        (self.line, self.given, self.is_direct, self.recalled, self.completion) =
            Default::default();
    }

    /// Whether keys go to [`Self::line`] at this wait.
    pub(crate) fn edits(&self, wait: Option<KeyWait>) -> bool {
        reads_line(wait) && !self.is_direct && !self.is_streamed
    }

    /// Whether the next stroke asks for a word to be completed.
    pub(crate) fn needs_vocabulary(&self) -> bool {
        self.queue.front() == Some(&Stroke::Key(Key::Char('\t'))) && self.completion.is_none()
    }

    pub(crate) fn complete_from(&mut self, vocabulary: &Vocabulary) {
        self.completion = Some(Completion::of(&self.line, vocabulary));
    }

    /// The code for the next stroke, if it has one. A finished line goes into `history`.
    pub(crate) fn take(&mut self, context: Context, history: &mut Vec<String>) -> Option<u8> {
        let code = match self.queue.pop_front()? {
            Stroke::Code(code) => code,
            Stroke::Piped(code) => self.in_case(code, context),
            Stroke::Spare(_) if !self.edits(context.wait) => return None,
            Stroke::Key(key) | Stroke::Spare(key) => {
                let codes = match self.edits(context.wait) {
                    true => self.edit(key, context, history),
                    false => self.codes(key, context),
                };
                codes.iter().rev().for_each(|&code| self.queue.push_front(Stroke::Code(code)));
                return None;
            }
        };
        match code {
            RETURN => {
                if !self.given.trim().is_empty() && history.last() != Some(&self.given) {
                    history.push(self.given.clone());
                    history.drain(..history.len().saturating_sub(MOST_HISTORY));
                }
                self.start_line();
            }
            BACK => drop(self.given.pop()),
            b' '..=b'~' => self.given.push(code.into()),
            _ => {}
        }
        Some(code)
    }

    fn in_case(&self, code: u8, context: Context) -> u8 {
        let quotes = self.given.matches('"').count() + self.line.before().matches('"').count();
        let in_quotes = context.is_basic && quotes % 2 == 1;
        if context.is_apple && !self.keeps_case && !in_quotes {
            code.to_ascii_uppercase()
        } else {
            code
        }
    }

    fn insert(&mut self, code: u8, context: Context) {
        self.line.insert(self.in_case(code, context));
    }

    /// Changes the line, and gives what the machine is to get now.
    fn edit(&mut self, key: Key, context: Context, history: &[String]) -> Vec<u8> {
        let completion = self.completion.take();
        let line = &mut self.line;
        let end = line.text.len();
        match key {
            // An Apple's prompt has its own way to copy from the screen, which begins with these.
            Key::Escape | Key::Right if context.is_basic && end == 0 => {
                self.is_direct = true;
                return self.codes(key, context);
            }
            // A game that does not clear the keyboard has the key that ended its last pause in the line.
            Key::Backspace if end == 0 => return self.codes(key, context),
            _ if line.edit(key) => {}
            Key::Escape | Key::Char(ERASE_LINE) => self.start_line(),
            Key::Up | Key::Down => self.recall(key, history),
            Key::Char('\t') => {
                self.completion = completion;
                let word = self.completion.as_mut().map(|it| it.next(line)).unwrap_or_default();
                word.bytes().for_each(|code| self.insert(code, context));
            }
            Key::Char(BREAK) => {
                self.start_line();
                return self.codes(key, context);
            }
            Key::Char(letter) if !letter.is_control() => {
                ascii(letter).into_iter().for_each(|code| self.insert(code, context));
            }
            // DOS and Unix give other control keys a meaning, and a game has no use for them.
            Key::Char(letter)
                if !context.is_basic && (context.is_apple || letter != ERASE_NEXT) => {}
            Key::Enter | Key::Char(_) => {
                let text = std::mem::take(line).text;
                return [text.into_bytes(), self.codes(key, context)].concat();
            }
            _ => {}
        }
        Vec::new()
    }

    fn recall(&mut self, key: Key, history: &[String]) {
        let (back, draft) = &mut self.recalled;
        if *back == 0 {
            draft.clone_from(&self.line.text);
        }
        *back = if key == Key::Up { history.len().min(*back + 1) } else { back.saturating_sub(1) };
        self.line = Line::of(history.get(history.len() - *back).unwrap_or(draft));
    }

    /// What a key is to the machine itself.
    fn codes(&self, key: Key, context: Context) -> Vec<u8> {
        // An Apple's left arrow leaves the character on the screen.
        let erase: &[u8] = if context.is_apple { &[BACK, b' ', BACK] } else { &[BACK] };
        match key {
            Key::Char(letter) => {
                ascii(letter).map(|code| self.in_case(code, context)).into_iter().collect()
            }
            Key::Enter => vec![RETURN],
            Key::Backspace | Key::Delete if context.wait == Some(KeyWait::RestOfLine) => {
                erase.into()
            }
            Key::Backspace | Key::Delete if reads_line(context.wait) => Vec::new(),
            Key::Backspace | Key::Delete | Key::Left => vec![BACK],
            Key::Escape => vec![27],
            Key::Right => vec![21],
            Key::Up => vec![11],
            Key::Down => vec![10],
            _ => Vec::new(),
        }
    }
}

fn reads_line(wait: Option<KeyWait>) -> bool {
    matches!(wait, Some(KeyWait::Line | KeyWait::RestOfLine | KeyWait::Prompt))
}

/// The key for a character. Pasted text often has typographer's marks.
fn ascii(letter: char) -> Option<u8> {
    match letter {
        '\u{2018}' | '\u{2019}' => Some(b'\''),
        '\u{201c}' | '\u{201d}' => Some(b'"'),
        '\u{2010}'..='\u{2015}' => Some(b'-'),
        '\u{a0}' => Some(b' '),
        _ => letter.is_ascii().then_some(letter as u8),
    }
}

#[cfg(test)]
mod tests;
