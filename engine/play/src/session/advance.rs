//! How a session's time passes: when the machine runs, gets a key, stands still and is saved.

use std::time::Duration;

use trapdoor_core::Result;
use trapdoor_eamon::Policy;
use trapdoor_machine::console::Output;
use trapdoor_machine::{KeyWait, Machine};

use super::Session;
use super::action::Action;
use crate::pace::Speed;
use crate::pager::Pager;
use crate::saves::Left;
use crate::typing::{Context, RETURN, Stroke};

/// A call ends after about this many of the machine's steps, so that a front end can see to its keys.
const STEPS_PER_CALL: u64 = 20_000;
/// What a key counts for against that.
const STEPS_PER_KEY: u64 = 500;
/// While keys are waiting, a prompt is passed without a save if there was one this recently.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// About a hundred turns.
const LINES_TO_COMPLETE_FROM: usize = 1000;
/// A program that has only polled the keyboard for this long is left to stand until a key comes.
const LONGEST_POLL: Duration = Duration::from_secs(120);

/// When a front end should call [`Session::advance`] again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Next {
    /// At once.
    #[default]
    Busy,
    /// After this long, or after a key.
    Sleep(Duration),
    /// After a key.
    Input,
    /// Never.
    Quit,
}

/// What has happened since the last [`Session::advance`].
#[derive(Default)]
pub struct Progress {
    /// When to call again.
    pub next: Next,
    /// If the game has gone to another moment, the last lines that had been printed then.
    pub recap: Option<Vec<u8>>,
    /// What the machine has put out, with only the sound that is to be heard.
    pub output: Output,
    /// Its text, with a remark wherever the game went to another moment.
    pub transcript: Vec<u8>,
    /// What the player is told, which is also the status.
    pub notices: Vec<String>,
    /// Whether earlier sound that has not been heard yet is to be dropped.
    pub hushes: bool,
    /// Whether the game was saved, so that a recording of it is due too.
    pub has_saved: bool,
}

impl Session {
    /// Lets the game go on for a moment. `now` is the time since any fixed instant.
    pub fn advance(&mut self, now: Duration) -> Progress {
        self.now = now;
        let mut work = 0;
        let next = loop {
            let before = self.game.driver().steps();
            match self.step() {
                Ok(Some(next)) => break next,
                Ok(None) => {}
                Err(error) => self.fail(error),
            }
            work += self
                .game
                .driver()
                .steps()
                .checked_sub(before)
                .filter(|&steps| steps > 0)
                .unwrap_or(STEPS_PER_KEY);
            let has_news =
                !self.game.data.notices.is_empty() || self.progress.output.size() >= Output::BATCH;
            let is_at_rest =
                self.wait().is_some() && self.typing.queue.is_empty() && !self.is_turn_due;
            if (has_news || work >= STEPS_PER_CALL) && !is_at_rest {
                break Next::Busy;
            }
        };
        // The player sees no prompt that is not saved.
        if self.has_unsaved_turn && next != Next::Busy {
            self.save(Left::Cut);
        }
        if self.wait().is_some() || next == Next::Input {
            self.listened_at = now;
        }
        self.echo_line();
        let notices = self.game.data.notices.take();
        if let Some((last, earlier)) = notices.split_last() {
            let gap = |notice: &String| if notice.ends_with(['.', '?', '!']) { " " } else { ". " };
            self.status = earlier
                .iter()
                .flat_map(|notice| [notice, gap(notice)])
                .chain([&last[..]])
                .collect();
        }
        Progress { next, notices, ..std::mem::take(&mut self.progress) }
    }

    fn step(&mut self) -> Result<Option<Next>> {
        if self.is_leaving || self.error.is_some() {
            return Ok(Some(Next::Quit));
        } else if self.is_asking()
            && (self.game.keys_to_catch_up() == 0 || !self.typing.queue.is_empty())
        {
            return Ok(self.step_dialog());
        } else if self.game.keys_to_catch_up() > 0 {
            self.has_unsaved_turn = true;
            return self.game.catch_up().map(|()| None);
        } else if self.scrolled > 0 || self.reading.is_some() || self.pager.is_holding() {
            return Ok(Some(Next::Input));
        } else if self.is_turn_due {
            self.take_turn_if_due();
            return Ok(None);
        } else if self.has_ended() {
            return Ok(Some(Next::Input));
        }
        match self.game.wait() {
            Some(_) if !self.typing.queue.is_empty() => self.deliver(),
            Some(KeyWait::Polling) if self.keeps_polling() => return self.run(),
            Some(_) => return Ok(Some(Next::Input)),
            None => return self.run(),
        }
        Ok(None)
    }

    /// A poll may be a delay that runs out.
    fn keeps_polling(&self) -> bool {
        self.pacer.speed != Speed::Instant && self.pacer.since_key < LONGEST_POLL
    }

    fn step_dialog(&mut self) -> Option<Next> {
        let queue = &mut self.typing.queue;
        queue.retain(|stroke| !matches!(stroke, Stroke::Spare(_)));
        if let Some(&Stroke::Key(key)) = queue.front() {
            queue.pop_front();
            let action = self.dialog.as_mut()?.key(key)?;
            self.act(action);
            return None;
        }
        let Some(end) = queue.iter().position(|&stroke| stroke == Stroke::Piped(b'\r')) else {
            return Some(Next::Input);
        };
        let code = |stroke| if let Stroke::Piped(code) = stroke { Some(code) } else { None };
        let line: Vec<u8> = queue.drain(..=end).filter_map(code).collect();
        self.answer(String::from_utf8_lossy(&line).trim());
        None
    }

    fn deliver(&mut self) {
        let (driver, wait) = (self.game.driver(), self.game.wait());
        if std::mem::take(&mut self.is_skipping)
            && wait.is_some_and(|wait| wait != KeyWait::Polling)
        {
            self.typing.queue.pop_front();
            return;
        }
        let (is_apple, is_basic) =
            (driver.guest.apple().is_some(), driver.dialogue.is_at_basic_prompt);
        if self.typing.needs_vocabulary() {
            let printed = self.last_lines(LINES_TO_COMPLETE_FROM);
            self.typing.complete_from(&self.game.vocabulary(&printed));
        }
        if let Some(code) =
            self.typing.take(Context { wait, is_apple, is_basic }, &mut self.game.typed_lines)
        {
            if self.pages && (code == RETURN || wait != Some(KeyWait::RestOfLine)) {
                self.pager = Pager::after(&self.game.driver().guest.screen());
            }
            self.listened_at = self.now;
            self.game.press(code);
            self.polls = self.game.driver().guest.keyboard().0;
            self.pacer.skip(self.now);
        }
    }

    fn run(&mut self) -> Result<Option<Next>> {
        let (polls, is_latched) = self.game.driver().guest.keyboard();
        let next_key = self.typing.queue.front().filter(|key| !matches!(key, Stroke::Piped(_)));
        if next_key.is_some() && polls > self.polls && !is_latched {
            self.deliver();
            return Ok(None);
        }
        // The polls that make a turn would take ten seconds, before which no list could be offered.
        let is_due_to_ask =
            polls > self.polls && self.game.policy.hall_is_about_to_ask(self.game.driver());
        // A key that the program has not taken yet ends every pause.
        let is_hurried = next_key.is_some() || is_latched || is_due_to_ask;
        if is_hurried {
            self.pacer.skip(self.now);
        } else if let Some(pause) = self.pacer.pause(self.now) {
            return Ok(Some(Next::Sleep(pause)));
        }
        let clock = self.pacer.clock(&self.game.driver().guest);
        self.count_as_read_if_it_has_stood(clock);
        let slice = self.pacer.slice(&self.game.driver().guest);
        let slice = if is_due_to_ask { STEPS_PER_CALL } else { slice };
        let mut output = self.game.run(slice, !self.settings.piped)?;
        let has_polled = self.game.driver().guest.keyboard().0 > polls;
        if has_polled {
            self.listened_at = self.now;
        }
        self.page(&mut output, has_polled);
        self.pacer
            .charge(self.pacer.clock(&self.game.driver().guest).saturating_sub(clock), self.now);
        if is_hurried || self.pacer.speed == Speed::Instant {
            output.speaker.clear();
        }
        self.narrate(output, has_polled);
        let dialogue = &self.game.driver().dialogue;
        if self.has_ended() {
            self.typing.queue.clear();
            self.has_unsaved_turn = true;
        } else {
            self.is_turn_due = self.wait().is_some()
                && dialogue.is_between_turns
                && self.last_turn != Some(dialogue.progress);
        }
        Ok(None)
    }

    pub(super) fn take_turn_if_due(&mut self) {
        if std::mem::take(&mut self.is_turn_due) {
            self.at_turn();
            self.last_turn = Some(self.game.driver().dialogue.progress);
        }
    }

    fn at_turn(&mut self) {
        self.typing.start_line();
        self.game.examine_wait();
        if self.is_aside() {
            return;
        }
        // A game that is resumed asks again for what the player has just answered.
        let is_answered = self.game.standing.has_chosen_disk || self.game.act(Policy::at_turn);
        if !is_answered && !self.settings.piped {
            self.act(Action::AskForDisk(1));
        }
        self.game.look_around();
        if let Some(line) = self.game.act(|policy, driver| policy.take_restoring_line(driver)) {
            self.type_for_player(&line);
        }
        self.offer_eamon();
        if let Some(report) = self.crash_report().filter(|_| !self.settings.piped) {
            self.notify(report);
        }
        if self.has_own_saved_game() && !self.settings.piped {
            self.notify("The game is saved. The menu resumes it, and so does the next start.");
        }
        self.has_unsaved_turn = true;
        if self.now > self.saved_at + SAVE_INTERVAL || self.game.has_unshared_writes() {
            self.save(Left::Cut);
        }
    }
}
