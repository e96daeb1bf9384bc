//! All that a machine was given from outside, and when. With its start, that is the whole of a game.

use serde::{Deserialize, Serialize};
use trapdoor_machine::{KeyWait, Machine};

use crate::floppy::Floppy;
use crate::guest::Guest;
use crate::open::apple::run_in;
use crate::options::Options;

/// Something done to a machine. `D` stands for a disk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input<D = Box<Floppy>> {
    /// A key, as ASCII with 13 for RETURN.
    Key(u8),
    /// A disk is put in.
    Insert {
        /// 1 or 2.
        drive: u8,
        /// As it is at that moment.
        disk: D,
    },
    /// An Apple starts drive 1 afresh.
    Reboot,
    /// An Apple is started again with the DOS of the disk in drive 1, seeds its dice, and runs a program from there.
    Run {
        /// The ProDOS folder that it is in, which may be empty.
        folder: String,
        /// The program.
        name: String,
    },
    /// A PDP-11 program is told that no more keys will come.
    EndOfFile,
    /// The random numbers start from this seed.
    Dice(u32),
    /// A line of the running BASIC program is changed, added or, by its bare number, deleted.
    Edit(String),
    /// Nothing: it marks how far the machine ran.
    Mark,
}

impl Input {
    /// Does it. True if that ends a wait.
    pub(super) fn apply(&self, guest: &mut Guest) -> bool {
        match (self, guest.apple_mut()) {
            (Self::Key(key), _) => guest.press(*key),
            (Self::EndOfFile, _) => return guest.end_input(),
            (Self::Reboot, Some(apple)) => apple.reboot(),
            (Self::Run { folder, name }, Some(apple)) => {
                let start = |disk| run_in(folder, name, disk, &Options::default()).ok();
                let Some(fresh) = apple.disk(1).cloned().and_then(start) else { return false };
                apple.restart_as(fresh);
            }
            (Self::Insert { drive: drive @ 1..=2, disk }, Some(apple)) => {
                apple.insert_disk(*drive, disk.disk.clone());
                return false;
            }
            (Self::Dice(dice), _) => {
                guest.throw_dice(*dice);
                return false;
            }
            _ => return false,
        }
        true
    }
}

/// An input at its moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event<D = Box<Floppy>> {
    /// The machine's count of steps at that moment.
    pub step: u64,
    /// Whether the machine was waiting for a key, as opposed to being between two steps.
    pub waiting: bool,
    /// What it was given.
    pub input: Input<D>,
}

impl<D> Event<D> {
    /// Whether it is next to be given to a machine that has begun `steps` and is perhaps waiting.
    pub(super) fn is_due(&self, steps: u64, wait: Option<KeyWait>) -> bool {
        match wait {
            None => steps >= self.step && !self.waiting,
            Some(KeyWait::Polling) => steps >= self.step,
            Some(_) => true,
        }
    }

    pub(super) fn is_edit(&self) -> bool {
        matches!(self.input, Input::Edit(_))
    }

    /// The same event, with its disk in another form.
    pub fn map<T, E>(&self, form: impl FnOnce(&D) -> Result<T, E>) -> Result<Event<T>, E> {
        let input = match &self.input {
            Input::Key(key) => Input::Key(*key),
            Input::Insert { drive, disk } => Input::Insert { drive: *drive, disk: form(disk)? },
            Input::Reboot => Input::Reboot,
            Input::Run { folder, name } => {
                Input::Run { folder: folder.clone(), name: name.clone() }
            }
            Input::EndOfFile => Input::EndOfFile,
            Input::Dice(dice) => Input::Dice(*dice),
            Input::Edit(line) => Input::Edit(line.clone()),
            Input::Mark => Input::Mark,
        };
        Ok(Event { step: self.step, waiting: self.waiting, input })
    }
}
