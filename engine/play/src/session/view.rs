//! What a session shows.

use trapdoor_machine::console::{Screen, Style};
use trapdoor_machine::{KeyWait, Machine};

use super::Session;
use crate::dialog::{Dialog, Question};
use crate::game::Phase;
use crate::scrollback::put_row;
use crate::side::Side;
use crate::typing::Line;

impl Session {
    /// The character and the map, unless there is neither or the player has hidden them.
    pub fn side(&self) -> Option<Side> {
        let side = &self.true_game().side;
        (!self.hides_side && *side != Side::default()).then(|| side.clone())
    }

    /// The keys beyond [`crate::KEY_HINTS`] that are of use just now.
    pub fn more_hints(&self) -> Vec<&'static str> {
        let side = &self.game.side;
        let hints = [
            ("Ctrl-Y redo", self.game.can_redo()),
            ("Ctrl-T map", *side != Side::default()),
            ("Ctrl-N note", side.map.is_some() && !self.hides_side),
        ];
        hints.into_iter().filter_map(|(hint, is_of_use)| is_of_use.then_some(hint)).collect()
    }

    /// Whether all 24 rows are there to be read, so that none can give way to a status line.
    pub fn needs_every_row(&self) -> bool {
        let screen = self.screen();
        let is_full = screen.cursor.is_some_and(|(row, _)| row == Screen::ROWS - 1);
        let is_full = is_full && self.status.is_empty();
        self.reading.is_some() || is_full && screen.graphics.is_none() && self.pager.fills(&screen)
    }

    /// What is being typed, while the game reads a line. [`Self::screen`] shows it too.
    pub fn line(&self) -> Option<Line> {
        self.typing.edits(self.game.wait()).then(|| self.typing.line.clone())
    }

    /// All that the scroll-back holds.
    pub fn text(&self) -> &[u8] {
        self.game.scrollback.since(0)
    }

    /// What Trapdoor is asking, if it is.
    pub fn question(&self) -> Option<Question> {
        self.dialog.as_ref().map(Dialog::question)
    }

    /// Whether it is.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    /// How the machine is waiting, if it is.
    pub fn wait(&self) -> Option<KeyWait> {
        self.game.driver().wait()
    }

    /// Whether the machine has come to its end or to a fault.
    pub fn has_ended(&self) -> bool {
        self.game.driver().has_ended()
    }

    /// The machine's display, with the line that is being typed, or a page of something to read.
    pub fn screen(&self) -> Screen {
        let echo = self.echo.as_ref().map(|(_, screen)| screen.clone());
        let mut screen = echo.unwrap_or_else(|| self.game.driver().guest.screen());
        if self.game.phase == Phase::Empty {
            (0..Screen::ROWS).for_each(|row| put_row(&mut screen, row, b"", Style::Normal));
        } else if self.scrolled > 0 {
            let rows = self.scrollback_rows(screen.columns);
            let first = rows.len().saturating_sub(self.scrolled + Screen::ROWS);
            for row in 0..Screen::ROWS {
                put_row(&mut screen, row, rows.get(first + row).unwrap_or(&&[][..]), Style::Normal);
            }
            (screen.cursor, screen.graphics) = (None, None);
        } else if let Some(reading) = &self.reading {
            reading.draw_on(&mut screen);
        } else if self.pager.is_holding() {
            self.pager.draw_on(&mut screen);
        }
        screen
    }

    /// The same with any question drawn over it, for a front end that has only the machine's display.
    pub fn screen_with_dialog(&self) -> Screen {
        let mut screen = self.screen();
        self.dialog.iter().for_each(|dialog| dialog.draw_on(&mut screen));
        screen
    }

    pub(super) fn scrollback_rows(&self, columns: usize) -> Vec<&[u8]> {
        self.game.scrollback.rows(columns, self.game.driver().guest.apple().is_none())
    }
}
