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
/// Enough for a page of text, or a key's beep.
const STEPS_AHEAD: u64 = 100_000;

impl Game {
    /// How the machine waits, where a program that gathers a line key by key counts as reading a line.
    pub(crate) fn wait(&self) -> Option<KeyWait> {
        self.driver().wait().map(|wait| if self.gathers_line { KeyWait::Line } else { wait })
    }

    /// Whether it reads a line that is more than a pause.
    pub(super) fn wants_command(&self) -> bool {
        matches!(self.wait(), Some(KeyWait::Line | KeyWait::RestOfLine))
            && (self.gathers_line || !only_goes_on(self.driver(), b'\r'))
    }

    /// Finds out what the wait that the machine has come to is for.
    pub(crate) fn examine_wait(&mut self) {
        let driver = self.driver();
        // Elsewhere, a program that polls may be counting the time.
        let may_gather = driver.wait() == Some(KeyWait::Key)
            || driver.wait() == Some(KeyWait::Polling) && self.policy.whereabouts.away.is_some();
        self.gathers_line = may_gather && driver.dialogue.is_between_turns && gathers_line(driver);
    }

    /// A key that a program left in the keyboard begins its next line, and that is a new turn all the same.
    pub(super) fn note_stray_key(&mut self) {
        let is_in_line = self.driver().wait() == Some(KeyWait::RestOfLine);
        let dialogue = &mut self.history.now.dialogue;
        dialogue.is_between_turns |= is_in_line && dialogue.reply.contains(&b'\n');
    }

    /// Lets undo come back to before a command, and notes what the command is.
    pub(super) fn note_key(&mut self, key: u8) {
        self.undone.clear();
        self.standing.has_chosen_disk = false;
        // A key that a question ignores leaves the turn open for the one that answers it.
        if self.driver().dialogue.is_between_turns
            || !self.is_in_command && self.driver().wait().is_some()
        {
            self.is_in_command = self.gathers_line || !only_goes_on(self.driver(), key);
            if self.is_in_command {
                self.mark_turn();
            }
        }
        self.gathers_line = false;
        let Some(turn) = self.turns.last_mut().filter(|_| self.is_in_command) else { return };
        match key {
            b'\x08' => drop(turn.command.pop()),
            b' '..=b'~' if turn.command.len() < LONGEST_COMMAND => turn.command.push(key.into()),
            _ => {}
        }
    }

    /// Notes an error that may end a program, unless the player has just started that from BASIC's prompt.
    ///
    /// Some games trap BASIC's errors only to print them and end. Those of DOS they trap to look for files.
    pub(super) fn note_crash(&mut self, output: &Output) {
        let error =
            output.raised.iter().rfind(|error| !error.is_trapped || error.message.starts_with('?'));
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
        Some(KeyWait::Line | KeyWait::RestOfLine) => {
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

/// Whether it echoes a whole word and does nothing else.
fn gathers_line(driver: &Driver) -> bool {
    let mut guest = driver.guest.clone();
    b"QZQZQZQZ".iter().all(|&key| {
        guest.press(key);
        let stop = guest.run(STEPS_AHEAD);
        let mut echo = guest.take_output().text;
        // It may draw a cursor of its own.
        echo.retain(|byte| byte.is_ascii_alphanumeric() || *byte == b'\n');
        Some(stop) == driver.block && echo.eq_ignore_ascii_case(&[key])
    })
}

fn is_as_good_as_a_space(guest: &Guest, key: u8) -> bool {
    let outcome = |key| -> Option<Screen> {
        let mut guest = guest.clone();
        guest.press(key);
        matches!(guest.run(STEPS_AHEAD), Stop::WantsKey(_)).then(|| guest.screen())
    };
    outcome(key).is_some_and(|screen| outcome(b' ') == Some(screen))
}
