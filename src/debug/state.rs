//! A machine at one moment, and the keys and disks that lie ahead of it.

use std::sync::Arc;

use trapdoor_machine::console::Output;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::targets::{self, Next};
use crate::error::Result;
use crate::guest::Guest;
use crate::replay::{Event, Input, Typist};

/// A machine that has not run yet, and what it will be given.
pub(crate) struct Start {
    pub guest: Guest,
    /// The name of a program that is on no disk.
    pub title: String,
    pub events: Vec<Event>,
    pub typist: Typist,
    /// Whether standard input ends after the last key, as in a replay.
    pub input_ends: bool,
}

impl Start {
    pub(crate) fn of(guest: Guest, title: &str) -> Self {
        let (events, typist) = (Vec::new(), Typist::default());
        Self { guest, title: title.into(), events, typist, input_ends: false }
    }
}

/// What all moments share. Recorded events come first, then the key file, then what was typed.
pub(super) struct Inputs {
    pub events: Vec<Event>,
    /// How many keys of the file count.
    pub filed: usize,
    pub typed: Vec<Input>,
    ends: bool,
}

/// How much of each part of the [`Inputs`] has been given.
#[derive(Clone, Copy, Default)]
pub(super) struct Given {
    pub events: usize,
    pub filed: usize,
    pub typed: usize,
    pub end: bool,
}

/// The name and the drives at the last command that could load a program.
pub(super) struct Origin {
    pub name: String,
    pub disks: Vec<Disk>,
}

#[derive(Clone)]
pub(super) struct State {
    pub guest: Guest,
    /// What keeps the machine from its next step, if anything does.
    pub block: Option<Stop>,
    pub given: Given,
    pub origin: Arc<Origin>,
    pub last_disk_command: Option<String>,
    typist: Typist,
}

impl State {
    pub(super) fn new(Start { guest, events, typist, input_ends, .. }: Start) -> (Self, Inputs) {
        let origin = Arc::new(Origin { name: String::new(), disks: disks_of(&guest) });
        let given = Given::default();
        let state = Self { guest, block: None, given, origin, last_disk_command: None, typist };
        (state, Inputs { events, filed: usize::MAX, typed: Vec::new(), ends: input_ends })
    }

    pub(super) fn steps(&self) -> u64 {
        self.guest.steps()
    }

    #[inline]
    pub(super) fn next(&self) -> Next {
        if self.block.is_some() { Next::Rest } else { targets::of(&self.guest).next() }
    }

    /// Whether a step by statement can stop here. In a program with no source, any instruction will do.
    pub(super) fn is_at_statement(&self) -> bool {
        match self.next() {
            Next::Statement { .. } => true,
            Next::Instruction(_) => matches!(self.guest, Guest::Pdp11(_)),
            Next::Typed | Next::Rest => false,
        }
    }

    /// Runs until `step` steps have begun and the next is about to, or until the machine is blocked.
    /// The text and the errors are added to `output`.
    pub(super) fn run_to(&mut self, step: u64, inputs: &Inputs, output: &mut Output) -> Result<()> {
        let mut is_settled = false;
        loop {
            is_settled &= !self.feed(inputs)?;
            if self.block.is_some() || is_settled && self.steps() >= step {
                return Ok(());
            }
            let event = inputs.events.get(self.given.events).filter(|event| !event.waiting);
            let budget = event.map_or(step, |it| it.step.min(step)).saturating_sub(self.steps());
            self.block = match targets::of_mut(&mut self.guest).run_settled(budget) {
                Stop::BudgetSpent | Stop::Paused => None,
                stop => Some(stop),
            };
            is_settled = true;
            let more = self.guest.take_output();
            output.text.extend(more.text.into_iter().chain(more.errors));
            output.raised.extend(more.raised);
            more.disk_commands.into_iter().for_each(|command| self.note(command));
        }
    }

    /// Gives the machine all that is due. True if it has more to do as a result.
    fn feed(&mut self, inputs: &Inputs) -> Result<bool> {
        let mut is_woken = false;
        while let Some(event) = inputs.events.get(self.given.events) {
            let wait = self.block.as_ref().map(|block| match block {
                Stop::WantsKey(wait) => *wait,
                _ => KeyWait::Key,
            });
            if !event.is_due(self.steps(), wait) {
                // Only a poll is a wait in which the next event is not due, and it goes on.
                return Ok(self.block.take().is_some() || is_woken);
            }
            self.given.events += 1;
            is_woken |= self.give(&event.input);
        }
        while matches!(self.block, Some(Stop::WantsKey(_))) {
            if self.given.filed < inputs.filed && self.typist.has_keys() {
                self.typist.answer(&mut self.guest)?;
                self.given.filed += 1;
                (self.block, is_woken) = (None, true);
            } else if let Some(input) = inputs.typed.get(self.given.typed) {
                self.given.typed += 1;
                is_woken |= self.give(input);
            } else if inputs.ends && !self.given.end && self.give(&Input::EndOfFile) {
                (self.given.end, is_woken) = (true, true);
            } else {
                break;
            }
        }
        Ok(is_woken)
    }

    fn give(&mut self, input: &Input) -> bool {
        let goes_on = input.apply(&mut self.guest);
        self.block.take_if(|_| goes_on);
        goes_on
    }

    fn note(&mut self, command: String) {
        let loaded = ["RUN", "LOAD", "CHAIN", "-"].iter().find_map(|it| command.strip_prefix(it));
        if let Some(name) = loaded.and_then(|rest| rest.split(',').next()) {
            self.origin =
                Arc::new(Origin { name: name.trim().into(), disks: disks_of(&self.guest) });
        }
        self.last_disk_command = Some(command);
    }
}

pub(super) fn disks_of(guest: &Guest) -> Vec<Disk> {
    [1, 2].into_iter().filter_map(|drive| guest.apple()?.disk(drive).cloned()).collect()
}
