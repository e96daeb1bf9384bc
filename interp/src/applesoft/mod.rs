//! Applesoft BASIC, on an Apple //e.
//!
//! `dispatch` runs what the program counter points at. A statement is compiled (`compile`) to flat
//! operations (`op`) when first reached, cached (`code`) and run (`execute`). All that a program
//! can see lies in the 64K, as the ROM has it.

pub mod analysis;
#[cfg(test)]
mod boot_tests;
mod card;
mod code;
mod compile;
mod coverage;
mod dispatch;
mod entries;
mod error;
mod execute;
mod fac;
pub mod float;
mod functions;
mod heap;
#[cfg(test)]
mod inherit_tests;
pub mod inspect;
mod lines;
pub mod listing;
mod name;
mod op;
mod revise;
mod scan;
mod second_start;
mod shortcut;
mod sieve;
mod stack;
mod start;
mod statements;
mod strings;
#[cfg(test)]
mod tests;
mod text;
mod token;
mod tokenizer;
mod variables;

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trapdoor_machine::apple2::Apple2;
use trapdoor_machine::console::{Output, Screen};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::{Machine, Stop};
use trapdoor_roms::zp;

pub use coverage::Site;
pub use start::TooLarge;

/// A routine of the ROM's. It finds its arguments in the registers and the zero page.
type Routine = fn(&mut Applesoft) -> error::Flow;

/// An Apple //e running Applesoft.
#[derive(Clone, Serialize, Deserialize)]
pub struct Applesoft {
    apple: Apple2,
    suspended: Vec<execute::Suspension>,
    unsaid: VecDeque<statements::Piece>,
    /// What Integer BASIC has yet to print.
    #[serde(default)]
    integer: crate::integer::Unsaid,
    #[serde(skip)]
    prompt_screen: Option<Arc<Screen>>,
    #[serde(skip)]
    code: code::Code,
    #[serde(skip)]
    addresses: variables::Addresses,
    #[serde(skip)]
    counts: coverage::Counts,
}

impl Applesoft {
    /// The machine below BASIC.
    pub fn apple(&self) -> &Apple2 {
        &self.apple
    }

    /// Has its output tell of the rows that scroll off the screen.
    pub fn note_scrolling(&mut self) {
        self.apple.notes_scrolling = true;
    }

    /// Takes the compiled code and the counts of a machine whose place it takes, as far as they fit its own memory.
    /// What it does is not changed by that, but a copy that is restored at every turn runs several times as fast.
    pub fn inherit(&mut self, previous: &mut Self) {
        self.code = std::mem::take(&mut previous.code);
        self.addresses = std::mem::take(&mut previous.addresses);
        self.counts = std::mem::take(&mut previous.counts);
        self.apple.memory.take_watch(&mut previous.apple.memory);
        self.code.keep_if_alike(&mut self.apple.memory, &previous.apple.memory);
        self.keep_addresses_alike(&previous.apple.memory);
    }

    /// The disk in drive 1 or 2.
    pub fn disk(&self, drive: u8) -> Option<&Disk> {
        self.apple.drives[usize::from(drive == 2)].as_ref()
    }

    /// Puts a disk in drive 1 or 2, and gives the one that was there.
    pub fn insert_disk(&mut self, drive: u8, disk: Disk) -> Option<Disk> {
        self.apple.drives[usize::from(drive == 2)].replace(disk)
    }

    /// Sets the counter from which games seed RND, and stirs RND's own seed for programs that never do.
    pub fn set_seed(&mut self, seed: u16) {
        self.apple.memory.set_word(zp::RND, seed);
        (self.apple.is_seeded, self.apple.seed) = (true, seed);
        if self.apple.runs_integer() {
            return;
        }
        let middle = self.apple.memory.word(zp::RNDSEED + 2);
        self.apple.memory.set_word(zp::RNDSEED + 2, middle ^ seed);
    }

    /// The screen as it stood before the last `]` prompt.
    pub fn prompt_screen(&self) -> Screen {
        self.prompt_screen.as_deref().cloned().unwrap_or_else(|| self.screen())
    }

    /// The part of [`Machine::microseconds`] spent in delay loops, polls, SPEED= and sound.
    pub fn idle_microseconds(&self) -> u64 {
        self.apple.clock.idle_microseconds()
    }
}

impl Machine for Applesoft {
    fn run(&mut self, budget: u64) -> Stop {
        self.run_steps(budget)
    }

    fn press(&mut self, key: u8) {
        self.apple.press(key);
    }

    fn steps(&self) -> u64 {
        self.apple.clock.steps
    }

    fn microseconds(&self) -> u64 {
        self.apple.clock.microseconds()
    }

    fn screen(&self) -> Screen {
        self.apple.screen()
    }

    fn take_output(&mut self) -> Output {
        std::mem::take(&mut self.apple.output)
    }
}
