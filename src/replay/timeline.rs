//! All that a machine was given from outside, and when. With its start, that is the whole of a game.

use serde::{Deserialize, Serialize};
use trapdoor_machine::{KeyWait, Machine, Stop};

use crate::guest::Guest;
use crate::saves::Floppy;

/// Something done to a machine. `D` stands for a disk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input<D = Box<Floppy>> {
    Key(u8),
    Insert {
        drive: u8,
        disk: D,
    },
    Reboot,
    EndOfFile,
    /// Nothing: it marks how far the machine ran.
    Mark,
}

impl Input {
    /// Does it. True if that ends a wait.
    pub(crate) fn apply(&self, guest: &mut Guest) -> bool {
        match (self, guest.apple_mut()) {
            (Self::Key(key), _) => guest.press(*key),
            (Self::EndOfFile, _) => return guest.end_input(),
            (Self::Reboot, Some(apple)) => apple.reboot(),
            (Self::Insert { drive: drive @ 1..=2, disk }, Some(apple)) => {
                apple.insert_disk(*drive, disk.disk.clone());
                return false;
            }
            _ => return false,
        }
        true
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Event<D = Box<Floppy>> {
    /// The machine's count of steps at that moment.
    pub step: u64,
    /// Whether the machine was waiting for a key, as opposed to being between two steps.
    pub waiting: bool,
    pub input: Input<D>,
}

impl<D> Event<D> {
    /// Whether it is next to be given to a machine that has begun `steps` and is perhaps waiting.
    pub(crate) fn is_due(&self, steps: u64, wait: Option<KeyWait>) -> bool {
        match wait {
            None => steps >= self.step && !self.waiting,
            Some(KeyWait::Polling) => steps >= self.step,
            Some(_) => true,
        }
    }

    /// The same event, with its disk in another form.
    pub(crate) fn map<T, E>(&self, form: impl FnOnce(&D) -> Result<T, E>) -> Result<Event<T>, E> {
        let input = match &self.input {
            Input::Key(key) => Input::Key(*key),
            Input::Insert { drive, disk } => Input::Insert { drive: *drive, disk: form(disk)? },
            Input::Reboot => Input::Reboot,
            Input::EndOfFile => Input::EndOfFile,
            Input::Mark => Input::Mark,
        };
        Ok(Event { step: self.step, waiting: self.waiting, input })
    }
}

/// Gives a machine its events again, each at its moment.
#[derive(Clone)]
pub(crate) struct Cue {
    events: Vec<Event>,
    given: usize,
    wait: Option<KeyWait>,
}

impl Cue {
    /// For a machine that is in `wait`, or between two steps.
    pub(crate) fn new(events: Vec<Event>, wait: Option<KeyWait>) -> Self {
        Self { events, given: 0, wait }
    }

    /// Runs at most `budget` steps. After the last event it gives the machine's wait, or [`Stop::Paused`].
    pub(crate) fn run(&mut self, guest: &mut Guest, budget: u64) -> Stop {
        let limit = guest.steps().saturating_add(budget);
        while let Some(event) = self.events.get(self.given) {
            if event.is_due(guest.steps(), self.wait) {
                self.given += 1;
                if event.input.apply(guest) {
                    self.wait = None;
                }
                continue;
            }
            if guest.steps() >= limit {
                return Stop::BudgetSpent;
            }
            let until = if event.waiting { limit } else { limit.min(event.step) };
            self.wait = match guest.run(until - guest.steps()) {
                Stop::WantsKey(wait) => Some(wait),
                Stop::BudgetSpent | Stop::Paused => None,
                end => return end,
            };
        }
        self.wait.map_or(Stop::Paused, Stop::WantsKey)
    }

    /// The events that have not been given.
    pub(crate) fn events(&self) -> &[Event] {
        &self.events[self.given..]
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.given == self.events.len()
    }

    /// Runs through all the events, or until the machine is clearly past the last one's moment.
    pub(crate) fn finish(mut self, guest: &mut Guest) -> Stop {
        let last = self.events.last().map_or(0, |event| event.step);
        self.run(guest, last.saturating_sub(guest.steps()) + 2)
    }
}
