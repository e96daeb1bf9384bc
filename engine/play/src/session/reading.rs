//! Leaves the game standing while the player reads something else, and comes back to it.

use trapdoor_core::Result;
use trapdoor_machine::console::{Screen, Style, Teletype};

use super::Session;
use crate::key::Key;
use crate::notes::Note;
use crate::scrollback::put_row;

/// The last row says how to go on.
const PAGE: usize = Screen::ROWS - 1;

/// A text that is on show.
pub(super) struct Reading {
    rows: Vec<Vec<u8>>,
    first: usize,
}

impl Reading {
    fn last_first(&self) -> usize {
        self.rows.len().saturating_sub(PAGE)
    }

    /// False if the key closes it.
    pub(super) fn key(&mut self, key: Key) -> bool {
        let first = match key {
            Key::PageUp => self.first.saturating_sub(PAGE),
            Key::Up => self.first.saturating_sub(1),
            Key::Down => self.first + 1,
            Key::Home => 0,
            Key::End => usize::MAX,
            Key::PageDown => self.first + PAGE,
            Key::Char(' ') | Key::Enter if self.first < self.last_first() => self.first + PAGE,
            _ => return false,
        };
        self.first = first.min(self.last_first());
        true
    }

    pub(super) fn draw_on(&self, screen: &mut Screen) {
        for row in 0..PAGE {
            put_row(
                screen,
                row,
                self.rows.get(self.first + row).map_or(&[], |it| it),
                Style::Normal,
            );
        }
        let more = if self.first < self.last_first() { "Space: more." } else { "The end." };
        put_row(screen, PAGE, format!(" {more}  Esc: the game.").as_bytes(), Style::Inverse);
        (screen.cursor, screen.graphics) = (None, None);
    }
}

impl Session {
    /// A program runs on a machine and a disk of its own, of which nothing is kept.
    pub(super) fn read(&mut self, note: Note) -> Result<()> {
        match note {
            Note::Text(text) if self.settings.streams => {
                self.notify(String::from_utf8_lossy(&text))
            }
            Note::Text(text) => {
                let rows = Teletype::lay_out(&text, self.screen().columns);
                self.reading = Some(Reading { rows, first: 0 });
            }
            Note::Program(floppy, name) => {
                let aside = self.game.aside(*floppy, &name)?;
                self.waiting_game = Some(std::mem::replace(&mut self.game, aside));
                self.jumped(&format!("reading {name}"));
            }
        }
        Ok(())
    }

    /// Whether a disk's own program of notes is on show.
    pub(super) fn is_aside(&self) -> bool {
        self.waiting_game.is_some()
    }

    pub(super) fn come_back(&mut self) {
        if let Some(game) = self.waiting_game.take() {
            self.game = game;
            self.typing.queue.clear();
            self.jumped("back in the game");
        }
    }
}
