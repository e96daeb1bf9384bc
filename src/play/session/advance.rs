//! How a session's time passes: when the machine runs, gets a key, stands still and is saved.

use std::time::{Duration, Instant};

use trapdoor_machine::KeyWait;

use super::Session;
use crate::play::menu::Action;
use crate::play::typing::{Context, Stroke};
use crate::play::{Next, Speed};
use crate::saves::Left;

/// The longest that a front end goes without seeing to its keys.
const TIME_SLICE: Duration = Duration::from_millis(20);
/// While keys are waiting, a prompt is passed without a save if there was one this recently.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// A program that has only polled the keyboard for this long is left to stand until a key comes.
const LONGEST_POLL: Duration = Duration::from_secs(120);

impl Session {
    /// Lets the game go on for a moment.
    pub(crate) fn advance(&mut self) -> Next {
        let started = Instant::now();
        let next = loop {
            let now = Instant::now();
            if let Some(next) = self.step(now) {
                break next;
            }
            let has_news = self.stream.is_some() && !self.game.keeper.notices.is_empty();
            let is_at_rest = self.game.wait.is_some() && self.typing.queue.is_empty();
            if (has_news || now > started + TIME_SLICE) && !is_at_rest {
                break Next::Busy;
            }
        };
        // The player sees no prompt that is not saved.
        if self.has_unsaved_turn && next != Next::Busy {
            self.save(Left::Cut);
        }
        let notices = std::mem::take(&mut self.game.keeper.notices);
        if !notices.is_empty() {
            self.status = notices.join(" ");
            self.stream.iter_mut().for_each(|stream| stream.notices.extend_from_slice(&notices));
        }
        next
    }

    fn step(&mut self, now: Instant) -> Option<Next> {
        let has_keys = !self.typing.queue.is_empty();
        if self.is_leaving || self.error.is_some() {
            return Some(Next::Quit);
        } else if self.dialog.is_some() {
            return self.step_dialog();
        } else if self.scrolled > 0 || self.game.end.is_some() {
            return Some(Next::Input);
        }
        match self.game.wait {
            Some(_) if has_keys => self.deliver(now),
            Some(KeyWait::Polling) if self.keeps_polling() => return self.run(now),
            Some(_) => return Some(Next::Input),
            None => return self.run(now),
        }
        None
    }

    /// A poll may be a delay that runs out.
    fn keeps_polling(&self) -> bool {
        self.pacer.speed != Speed::Instant && self.pacer.since_key < LONGEST_POLL
    }

    fn step_dialog(&mut self) -> Option<Next> {
        let queue = &mut self.typing.queue;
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

    fn deliver(&mut self, now: Instant) {
        let game = &mut self.game;
        if std::mem::take(&mut self.is_skipping) && game.wait.is_some_and(|w| w != KeyWait::Polling)
        {
            self.typing.queue.pop_front();
            return;
        }
        let is_apple = game.guest.apple().is_some();
        let context = Context { wait: game.wait, is_apple, is_basic: game.is_at_basic_prompt };
        if let Some(code) = self.typing.take(context, &mut game.history) {
            game.press(code);
            self.polls = game.guest.keyboard().0;
            self.pacer.skip(now);
        }
    }

    fn run(&mut self, now: Instant) -> Option<Next> {
        let (polls, is_latched) = self.game.guest.keyboard();
        let next_key = self.typing.queue.front().filter(|key| !matches!(key, Stroke::Piped(_)));
        if next_key.is_some() && polls > self.polls && !is_latched {
            self.deliver(now);
            return None;
        }
        // A key that the program has not taken yet ends every pause.
        let is_hurried = next_key.is_some() || is_latched;
        if is_hurried {
            self.pacer.skip(now);
        } else if let Some(pause) = self.pacer.pause(now) {
            return Some(Next::Sleep(pause));
        }
        let clock = self.pacer.clock(&self.game.guest);
        let output = self.game.run(self.pacer.slice());
        self.pacer.charge(self.pacer.clock(&self.game.guest).saturating_sub(clock), now);
        if !is_hurried && self.pacer.speed != Speed::Instant && !output.speaker.is_empty() {
            self.speaker.play(&output.speaker);
        }
        self.put_out(&output);
        if self.game.end.is_some() {
            self.typing.queue.clear();
            self.has_unsaved_turn = true;
        } else if self.game.wait.is_some()
            && self.game.is_between_turns
            && self.last_turn != Some(self.game.progress())
        {
            self.at_turn(now);
            self.last_turn = Some(self.game.progress());
        }
        None
    }

    fn at_turn(&mut self, now: Instant) {
        self.typing.start_line();
        if self.game.on_wait() {
            self.notify("The game asks for a disk that Trapdoor cannot find.");
            if !self.settings.piped {
                self.act(Action::AskForDisk(1));
            }
        }
        self.offer_adventures();
        let has_saved =
            self.game.wait == Some(KeyWait::Prompt) && self.game.ledger.quest.saved_on.is_some();
        if has_saved && !self.settings.piped {
            self.notify("The game is saved. The menu resumes it, and so does the next start.");
        }
        self.has_unsaved_turn = true;
        if now > self.saved_at + SAVE_INTERVAL || self.game.has_unshared_writes() {
            self.save(Left::Cut);
        }
    }
}
