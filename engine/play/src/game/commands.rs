//! Tells a player's commands from the keys that only let a game go on.

use trapdoor_core::Guest;
use trapdoor_core::drive::Driver;
use trapdoor_machine::console::{Output, Screen};
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::Game;

/// A game that reads single keys may go on for ever in one turn.
const LONGEST_COMMAND: usize = 80;
/// What a pause says. The last are Eamon's, after a disk is swapped.
const PAUSES: [&str; 7] =
    ["ANY KEY", "A KEY TO", "TO CONTINUE", "TO GO ON", "MORE]", "HIT 'C'", "'C' KEY"];
/// Enough for a page of text.
const STEPS_AHEAD: u64 = 20_000;

impl Game {
    /// Lets undo come back to before a command, and notes what the command is.
    pub(super) fn note_key(&mut self, key: u8) {
        self.undone.clear();
        if self.driver().dialogue.is_between_turns {
            self.is_in_command = !only_goes_on(self.driver(), key);
            if self.is_in_command {
                self.mark_turn();
            }
        }
        let Some(turn) = self.turns.last_mut().filter(|_| self.is_in_command) else { return };
        match key {
            b'\x08' => drop(turn.command.pop()),
            b' '..=b'~' if turn.command.len() < LONGEST_COMMAND => turn.command.push(key.into()),
            _ => {}
        }
    }

    /// Notes an error that ends a program, unless the player has just started that from BASIC's prompt.
    pub(super) fn note_crash(&mut self, output: &Output) {
        let error = output.raised.iter().rfind(|error| !error.is_trapped);
        let is_own_doing = || {
            self.turns
                .last()
                .is_some_and(|turn| turn.dialogue.as_ref().is_some_and(|it| it.is_at_basic_prompt))
        };
        if let Some(error) =
            error.filter(|error| !error.message.contains("BREAK") && !is_own_doing())
        {
            self.standing.crash = Some(error.message.trim_start_matches('?').to_owned());
        }
    }
}

/// Whether `key`, which begins a turn, answers nothing but PRESS ANY KEY or its like.
fn only_goes_on(driver: &Driver, key: u8) -> bool {
    let reply = String::from_utf8_lossy(&driver.dialogue.reply).to_ascii_uppercase();
    let prompt = reply.trim_end().rsplit('\n').next().unwrap_or_default();
    let says_any = |words: &[&str]| words.iter().any(|word| prompt.contains(word));
    let is_question = says_any(&["?", "Y/N"]);
    match driver.wait() {
        Some(KeyWait::Line) => {
            key == b'\r'
                && says_any(&["PRESS", "HIT ", "PUSH"])
                && says_any(&["RETURN", "ENTER", "KEY"])
        }
        Some(KeyWait::Key | KeyWait::Polling) if !is_question => {
            b" \r\x1b".contains(&key)
                || says_any(&PAUSES)
                || is_as_good_as_a_space(&driver.guest, key)
        }
        _ => prompt.contains("ANY KEY") && driver.wait() != Some(KeyWait::Prompt),
    }
}

fn is_as_good_as_a_space(guest: &Guest, key: u8) -> bool {
    let outcome = |key| -> Option<Screen> {
        let mut guest = guest.clone();
        guest.press(key);
        matches!(guest.run(STEPS_AHEAD), Stop::WantsKey(_)).then(|| guest.screen())
    };
    outcome(key).is_some_and(|screen| outcome(b' ') == Some(screen))
}
