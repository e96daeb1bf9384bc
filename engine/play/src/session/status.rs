//! What a session says of where the player is, and of what the game is doing.

use std::time::Duration;

use serde::Serialize;
use trapdoor_core::text::printable;
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::Session;
use crate::game::Phase;

/// A game that has not looked for a key for this long is said to be busy.
const PATIENCE: Duration = Duration::from_millis(400);

const PRESS_A_KEY: &str = "Press a key.";

/// What the game is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    /// It wants a key, or did a moment ago.
    Waiting,
    /// It is working or pausing.
    Busy,
    /// It stands at `[MORE]`.
    More,
    /// It takes no more keys.
    Ended,
}

impl Session {
    /// What the game is called.
    pub fn title(&self) -> String {
        printable(&self.true_game().subject.title)
    }

    /// The same, or the adventure to which an Eamon character has gone.
    pub fn adventure(&self) -> String {
        printable(self.true_game().adventure())
    }

    /// The adventure, the character and the room, as far as they are known.
    pub fn place(&self) -> String {
        self.true_game().place()
    }

    /// What the game is doing.
    pub fn activity(&self) -> Activity {
        let is_running = self.wait().is_none() && !self.is_asking() && self.reading.is_none();
        match () {
            () if self.pager.is_holding() => Activity::More,
            () if self.has_ended() => Activity::Ended,
            () if is_running && self.now > self.listened_at + PATIENCE => Activity::Busy,
            () => Activity::Waiting,
        }
    }

    /// The last notice, or what is the matter, or what to do. It may be empty.
    pub fn status(&self) -> String {
        let keys = self.game.keys_to_catch_up();
        printable(&match (&self.game.driver().block, &self.true_game().save_failure) {
            _ if keys > 0 => format!("Running the saved game's keys again: {keys} to go."),
            _ if self.scrolled > 0 => "Scroll-back: PgUp, PgDn; any other key returns.".into(),
            _ if !self.status.is_empty() && !self.is_asking() && self.pauses_at_picture() => {
                format!("{} {PRESS_A_KEY}", self.status)
            }
            _ if !self.status.is_empty() => self.status.clone(),
            (Some(Stop::Fault(fault)), _) => {
                format!("The game has crashed. {}{fault}", self.way_back())
            }
            (_, Some(failure)) => format!("NOT SAVED. {failure}"),
            _ => self.advice(),
        })
    }

    fn way_back(&self) -> &'static str {
        if self.game.can_undo() { "Ctrl-Z takes the turn back. " } else { "" }
    }

    /// What to say when an error has stopped the program.
    pub(super) fn crash_report(&self) -> Option<String> {
        let error = self
            .game
            .standing
            .crash
            .as_ref()
            .filter(|error| self.game.driver().is_at_prompt() || error.starts_with("BRK"))?;
        let report =
            format!("The game has crashed of a bug of its own: {error}. {}", self.way_back());
        Some(report.trim_end().to_owned())
    }

    fn advice(&self) -> String {
        let (guest, wait) = (&self.game.driver().guest, self.wait());
        let has_program = || {
            guest
                .apple()
                .is_some_and(|it| it.integer().is_some() || it.program().lines().next().is_some())
        };
        match self.activity() {
            _ if self.is_asking() || self.reading.is_some() => "",
            Activity::More => "Space turns the page; Esc lets the rest go by.",
            _ if self.is_aside() && wait == Some(KeyWait::Prompt) => "That is all. Any key goes back to the game.",
            _ if self.is_aside() => "These are the disk's own notes. Esc goes back to the game.",
            Activity::Ended => "The program has ended. Ctrl-Z goes back, and the menu starts afresh.",
            Activity::Busy if self.pacer.since_key > PATIENCE / 2 => "Busy; a key hurries it.",
            Activity::Busy => "Busy; Ctrl-C breaks in.",
            Activity::Waiting if wait == Some(KeyWait::Prompt) => {
                if let Some(report) = self.crash_report() {
                    return report;
                } else if self.has_own_saved_game() {
                    "The game is saved. The menu resumes it, and so does the next start."
                } else if self.game.policy.whereabouts.away.is_some() {
                    "The adventure has stopped at BASIC's prompt. Ctrl-Z goes back; the menu can abandon it."
                } else if self.game.policy.whereabouts.home.is_some() {
                    "The game has ended at BASIC's prompt. Ctrl-Z goes back, and the menu starts afresh."
                } else if has_program() {
                    "This is BASIC's prompt: RUN starts the program, LIST shows it, CATALOG lists the disk."
                } else {
                    "This is BASIC's prompt: CATALOG lists the disk, and RUN with a name starts a program."
                }
            }
            Activity::Waiting if self.pauses_at_picture() => {
                PRESS_A_KEY
            }
            Activity::Waiting => "",
        }
        .into()
    }

    /// Once another game than Eamon is under way, its pictures are what is played.
    fn pauses_at_picture(&self) -> bool {
        let (game, guest) = (&self.game, &self.game.driver().guest);
        let wants_key = game.wait() == Some(KeyWait::Key) || guest.keyboard().0 > self.polls;
        let is_title = !game.can_undo() || game.policy.whereabouts.away.is_some();
        wants_key && is_title && guest.screen().graphics.is_some() && !guest.screen().mixed
    }

    /// What to tell a player who has left, once [`Self::close`] has worked.
    pub fn farewell(&self) -> Option<String> {
        let game = &self.game;
        let is_under_way = !self.has_ended() && !game.driver().is_at_prompt();
        let can_go_on = is_under_way || game.policy.whereabouts.away.is_some();
        let is_saved = game.phase == Phase::Playing && game.save_failure.is_none();
        (is_saved && can_go_on && !self.settings.piped)
            .then(|| format!("Saved: {}. The same command goes on from here.", self.place()))
    }
}
