//! What a session shows.

use trapdoor_core::text::printable;
use trapdoor_machine::console::{Screen, Style};
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::Session;
use crate::dialog::{Dialog, Question};
use crate::game::Phase;
use crate::scrollback::put_row;

impl Session {
    /// What the game is called.
    pub fn title(&self) -> String {
        printable(&self.game.subject.title)
    }

    /// The last notice, or what is the matter. It may be empty.
    pub fn status(&self) -> String {
        let keys = self.game.keys_to_catch_up();
        printable(&match (&self.game.driver().block, &self.game.save_failure) {
            _ if keys > 0 => format!("Running the saved game's keys again: {keys} to go."),
            _ if self.scrolled > 0 => "Scroll-back: PgUp, PgDn; any other key returns.".into(),
            _ if !self.status.is_empty() => self.status.clone(),
            (Some(Stop::Fault(fault)), _) => fault.to_string(),
            (_, Some(failure)) => format!("NOT SAVED. {failure}"),
            (Some(Stop::Ended), _) => "The program has ended.".into(),
            _ => String::new(),
        })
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

    /// The machine's display, or a page of the scroll-back.
    pub fn screen(&self) -> Screen {
        let mut screen = self.game.driver().guest.screen();
        if self.game.phase == Phase::Empty {
            (0..Screen::ROWS).for_each(|row| put_row(&mut screen, row, b"", Style::Normal));
        } else if self.scrolled > 0 {
            let rows = self.scrollback_rows(screen.columns);
            let first = rows.len().saturating_sub(self.scrolled + Screen::ROWS);
            for row in 0..Screen::ROWS {
                put_row(&mut screen, row, rows.get(first + row).unwrap_or(&&[][..]), Style::Normal);
            }
            (screen.cursor, screen.graphics) = (None, None);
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
