//! What the player gives a session.

use std::path::Path;
use std::time::Duration;

use trapdoor_core::Error;
use trapdoor_core::drive::Input;
use trapdoor_machine::console::Screen;

use super::Session;
use super::action::Action;
use crate::game::Phase;
use crate::key::{Key, control};
use crate::saves::Left;
use crate::typing::Stroke;

const BREAK: char = control('C');
const NOTE: char = control('N');
const MENU: char = control('O');
const QUIT: char = control('Q');
const SIDE: char = control('T');
const REDO: char = control('Y');
const UNDO: char = control('Z');

/// A space or RETURN that ends a pause this long was meant for nothing else.
const NOTICEABLE_PAUSE: Duration = Duration::from_millis(400);
const SCROLL_ROWS: usize = Screen::ROWS - 4;

impl Session {
    /// Takes a key from the keyboard.
    pub fn key(&mut self, key: Key) {
        self.status.clear();
        let key = if key == Key::Char(MENU) { Key::Menu } else { key };
        let scrolled = std::mem::take(&mut self.scrolled);
        let moves_in_time = self.game.phase == Phase::Playing
            && (key == Key::Char(UNDO) && self.game.can_undo()
                || key == Key::Char(REDO) && self.game.can_redo());
        match key {
            Key::Char(QUIT) => self.is_leaving = true,
            // After a death the desk is soon asking, and must not stand in the way of undo.
            _ if self.is_asking() && !moves_in_time => {
                self.typing.queue.push_back(Stroke::Key(key))
            }
            Key::Char(SIDE) => self.hides_side = !self.hides_side,
            _ if self.reading.is_some() => {
                self.reading = self.reading.take().and_then(|mut it| it.key(key).then_some(it))
            }
            Key::PageDown if scrolled == 0 && self.pager.is_holding() => self.turn_page(key),
            Key::Menu | Key::Char(UNDO | REDO | BREAK) if self.game.keys_to_catch_up() > 0 => {}
            Key::PageUp => {
                let rows = self.scrollback_rows(self.screen().columns).len();
                self.scrolled =
                    (scrolled + SCROLL_ROWS).min(rows.saturating_sub(Screen::ROWS).max(1));
            }
            Key::PageDown => self.scrolled = scrolled.saturating_sub(SCROLL_ROWS),
            Key::Escape if scrolled > 0 => {}
            Key::Escape | Key::Menu | Key::Char(UNDO | REDO | NOTE) if self.is_aside() => {
                self.come_back()
            }
            Key::Menu => {
                self.typing.queue.clear();
                self.dialog = Some(self.main_menu());
            }
            Key::Char(letter @ (UNDO | REDO | NOTE)) => {
                self.typing.queue.clear();
                self.act(match letter {
                    UNDO => Action::Undo,
                    REDO => Action::Redo,
                    _ => Action::AskForRoomNote,
                });
            }
            _ if self.pager.is_holding() && (key != Key::Char(BREAK) || self.wait().is_some()) => {
                self.turn_page(key)
            }
            _ if self.is_aside() && self.game.driver().is_at_prompt() => self.come_back(),
            _ if self.has_ended() => self.pager.skip(),
            Key::Char(BREAK) if self.wait().is_none() => {
                self.typing.queue.clear();
                self.pager.skip();
                self.game.press(BREAK as u8);
            }
            _ => {
                self.is_skipping = matches!(key, Key::Char(' ') | Key::Enter)
                    && self.typing.queue.is_empty()
                    && self.wait().is_none()
                    && self.pacer.since_key > NOTICEABLE_PAUSE;
                self.progress.hushes = true;
                self.typing.queue.push_back(Stroke::Key(key));
            }
        }
    }

    /// Types a text, as fast as the game reads it.
    pub fn paste(&mut self, text: &str) {
        let key = |letter: char| match letter {
            '\r' | '\n' => Some(Key::Enter),
            '\t' => Some(Key::Char(' ')),
            _ => (!letter.is_control()).then_some(Key::Char(letter)),
        };
        (self.scrolled, self.reading) = (0, None);
        self.pager.skip();
        self.typing
            .queue
            .extend(text.replace("\r\n", "\n").chars().filter_map(key).map(Stroke::Key));
    }

    /// Takes keys from a pipe: each byte is one, with 13 for RETURN.
    pub fn pipe(&mut self, codes: &[u8]) {
        self.typing.queue.extend(codes.iter().copied().map(Stroke::Piped));
    }

    /// Moves the question's highlight to a place among its labels.
    pub fn highlight(&mut self, place: usize) {
        self.dialog.iter_mut().for_each(|dialog| dialog.highlight(place));
    }

    /// Puts this in the place of what has been typed at the question.
    pub fn filter(&mut self, text: &str) {
        self.dialog.iter_mut().for_each(|dialog| dialog.narrow(text));
    }

    /// Answers the question with a whole line.
    pub fn answer(&mut self, line: &str) {
        let Some(dialog) = &mut self.dialog else { return };
        match dialog.line(line, self.settings.piped) {
            Some(action) => self.act(action),
            None if self.settings.piped => {
                let title = dialog.question().title;
                self.error = Some(Error::new(format_args!("{title} Nothing matches {line:?}")));
            }
            None => {}
        }
    }

    /// No more keys will come. False if the program has nothing more to do.
    pub fn end_input(&mut self) -> bool {
        let is_first = !std::mem::replace(&mut self.input_has_ended, true);
        if !is_first || self.is_asking() || self.game.driver().guest.apple().is_some() {
            return false;
        }
        self.save(Left::InputEnded);
        self.game.give(Input::EndOfFile)
    }

    /// Puts a disk image in drive 1.
    pub fn insert_file(&mut self, path: &Path) {
        if self.game.driver().guest.apple().is_some() && self.game.phase == Phase::Playing {
            self.act(Action::InsertImage(1, path.to_owned()));
        }
    }
}
