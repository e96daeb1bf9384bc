//! When a session waits at `[MORE]`, and what a key does there.

use trapdoor_machine::Machine;
use trapdoor_machine::console::Output;

use super::Session;
use crate::key::Key;
use crate::typing::{RETURN, Stroke};

/// In microseconds of the pacer's clock.
const TIME_TO_READ: u64 = 2_000_000;

impl Session {
    /// What stays on the screen through a long pause of the program's own needs no `[MORE]`.
    pub(super) fn count_as_read_if_it_has_stood(&mut self, clock: u64) {
        let has_stood = clock > self.printed_at + TIME_TO_READ;
        if self.pages && has_stood && self.game.driver().guest.apple().is_some() {
            self.pager.count_as_read(&self.game.driver().guest.screen());
            self.printed_at = clock;
        }
    }

    /// Holds back what would scroll off unread.
    pub(super) fn page(&mut self, output: &mut Output, has_polled: bool) {
        let guest = &self.game.driver().guest;
        if !output.text.is_empty() {
            self.printed_at = self.pacer.clock(guest);
        }
        let is_command =
            |stroke: &Stroke| matches!(stroke, Stroke::Key(Key::Enter) | Stroke::Code(RETURN));
        // A program that watches the keyboard sets its own pace, and a player who has typed ahead is not reading.
        if !self.pages
            || has_polled
            || !self.is_skipping && self.typing.queue.iter().any(is_command)
        {
            self.pager.skip();
        } else if guest.apple().is_none() && !output.text.is_empty() {
            self.pager.watch_teletype(&output.text, guest.screen().columns);
        } else if !output.scrolled.is_empty() && guest.screen().graphics.is_none() {
            self.pager.watch_apple(output);
        }
        output.scrolled.clear();
    }

    /// A letter may be the start of the next command, so it is kept.
    pub(super) fn turn_page(&mut self, key: Key) {
        let has_typed = self.typing.queue.iter().any(|stroke| matches!(stroke, Stroke::Spare(_)));
        match key {
            Key::Escape => return self.pager.skip(),
            Key::Char(' ') | Key::Enter if !has_typed => {}
            Key::Char(letter) if letter.is_control() => {}
            Key::Char(_) | Key::Enter => self.typing.queue.push_back(Stroke::Spare(key)),
            _ => {}
        }
        self.pager.turn_page(&self.game.driver().guest.screen());
    }
}
