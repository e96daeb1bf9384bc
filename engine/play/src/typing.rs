//! Turns the player's keys into the machine's: editing, history and capitals.

use std::collections::VecDeque;

use trapdoor_machine::KeyWait;

use crate::key::Key;

const BACK: u8 = 8;
const RETURN: u8 = 13;
const MOST_HISTORY: usize = 200;

/// Something typed that the machine has not taken yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stroke {
    Key(Key),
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
    /// The line so far.
    line: String,
    /// How far back in the history the line is from.
    recalled: usize,
}

impl Typing {
    /// Forgets the line, as when the machine has gone to another moment.
    pub(crate) fn start_line(&mut self) {
        self.line.clear();
        self.recalled = 0;
    }

    /// The code for the next stroke, if it has one. A finished line goes into `history`.
    pub(crate) fn take(&mut self, context: Context, history: &mut Vec<String>) -> Option<u8> {
        let code = match self.queue.pop_front()? {
            Stroke::Code(code) => code,
            Stroke::Piped(code) => self.in_case(code, context),
            Stroke::Key(key) => {
                let codes = self.codes(key, context, history);
                codes.iter().rev().for_each(|&code| self.queue.push_front(Stroke::Code(code)));
                return None;
            }
        };
        match code {
            RETURN => {
                if !self.line.trim().is_empty() && history.last() != Some(&self.line) {
                    history.push(self.line.clone());
                    history.drain(..history.len().saturating_sub(MOST_HISTORY));
                }
                self.start_line();
            }
            BACK => drop(self.line.pop()),
            b' '..=b'~' => self.line.push(code.into()),
            _ => {}
        }
        Some(code)
    }

    fn in_case(&self, code: u8, context: Context) -> u8 {
        let in_quotes = context.is_basic && self.line.matches('"').count() % 2 == 1;
        if context.is_apple && !self.keeps_case && !in_quotes {
            code.to_ascii_uppercase()
        } else {
            code
        }
    }

    fn codes(&mut self, key: Key, context: Context, history: &[String]) -> Vec<u8> {
        let reads_line =
            matches!(context.wait, Some(KeyWait::Line | KeyWait::RestOfLine | KeyWait::Prompt));
        // An Apple's left arrow leaves the character on the screen.
        let erase: &[u8] = if context.is_apple { &[BACK, b' ', BACK] } else { &[BACK] };
        match key {
            Key::Char(letter) => {
                ascii(letter).map(|code| self.in_case(code, context)).into_iter().collect()
            }
            Key::Enter => vec![RETURN],
            Key::Backspace if reads_line => erase.repeat(self.line.len().min(1)),
            Key::Up | Key::Down if reads_line => {
                self.recalled = match key {
                    Key::Up => history.len().min(self.recalled + 1),
                    _ => self.recalled.saturating_sub(1),
                };
                let recalled =
                    history.get(history.len() - self.recalled).map_or("", String::as_str);
                [&erase.repeat(self.line.len()), recalled.as_bytes()].concat()
            }
            Key::Backspace | Key::Left => vec![BACK],
            Key::Escape => vec![27],
            Key::Right => vec![21],
            Key::Up => vec![11],
            Key::Down => vec![10],
            Key::PageUp | Key::PageDown | Key::Menu => Vec::new(),
        }
    }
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
mod tests {
    use super::*;

    const APPLE: Context = Context { wait: Some(KeyWait::Line), is_apple: true, is_basic: false };

    fn typed(keys: impl IntoIterator<Item = Key>, context: Context) -> String {
        let queue = keys.into_iter().map(Stroke::Key).collect();
        let (mut typing, mut history) = (Typing { queue, ..Typing::default() }, Vec::new());
        let mut codes = Vec::new();
        while !typing.queue.is_empty() {
            codes.extend(typing.take(context, &mut history));
        }
        String::from_utf8(codes).unwrap()
    }

    #[test]
    fn an_apple_gets_capitals_except_in_a_string_at_the_prompt() {
        let keys = || "? \"a\" b".chars().map(Key::Char);
        assert_eq!(typed(keys(), APPLE), "? \"A\" B");
        assert_eq!(typed(keys(), Context { is_basic: true, ..APPLE }), "? \"a\" B");
        assert_eq!(typed(keys(), Context { is_apple: false, ..APPLE }), "? \"a\" b");
    }

    #[test]
    fn history_replaces_the_line_and_backspace_stops_at_its_start() {
        let keys = [Key::Backspace, Key::Char('n'), Key::Enter, Key::Char('x'), Key::Up, Key::Down];
        assert_eq!(typed(keys, APPLE), "N\rX\x08 \x08N\x08 \x08");
    }
}
