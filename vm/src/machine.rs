//! What a host needs of any machine: run it a while, give it keys, and see what it shows.

use serde::{Deserialize, Serialize};

use crate::console::{Output, Screen};

/// A computer as a value. A clone is cheap and independent, and the same calls give the same result.
pub trait Machine: Clone {
    /// Runs at most `budget` steps. How a run is cut into budgets never changes what it does.
    fn run(&mut self, budget: u64) -> Stop;

    /// Presses a key, given as ASCII with 13 for RETURN. It replaces a key that is not yet taken.
    fn press(&mut self, key: u8);

    /// The statements and machine instructions begun so far.
    fn steps(&self) -> u64;

    /// About how many microseconds the original machine would have run for, waits for keys and disks left out.
    fn microseconds(&self) -> u64;

    /// What the display shows now.
    fn screen(&self) -> Screen;

    /// Hands over all that has come out since the last call.
    fn take_output(&mut self) -> Output;
}

/// Why [`Machine::run`] returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The guest is waiting for [`Machine::press`].
    WantsKey(KeyWait),
    /// The guest is over and takes no more keys. An Apple never is: it waits at its prompt.
    Ended,
    /// The budget ran out, or the run was cut short after [`Output::BATCH`] bytes of output.
    BudgetSpent,
    /// The machine stopped where the host asked it to, and goes on at the next run.
    Paused,
    /// The guest did something that Trapdoor cannot carry on from.
    Fault(Fault),
}

/// How a guest is waiting for a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum KeyWait {
    /// For the first key of a line.
    Line,
    /// For a further key of a line.
    RestOfLine,
    /// For the first key of a line at BASIC's `]` prompt: no program is running.
    Prompt,
    /// For a single key.
    Key,
    /// By reading the keyboard over and over. Running on without a key lets it poll some more.
    Polling,
}

/// Trapdoor's own reason for giving up, as opposed to an error that the guest reports itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);
