//! Breakpoints, watchpoints, and which errors to stop at.

use std::fmt;

use trapdoor_core::Guest;
use trapdoor_machine::console::Raised;

use super::halt::{Halt, Reason};
use super::programs::{Programs, is_same_name};
use super::state::{State, Stepping};
use super::targets::{self, Next, Probe, Reading};

/// The errors that stop a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Catching {
    /// None.
    Nothing,
    /// Those that ONERR misses.
    #[default]
    Untrapped,
    /// Every one.
    All,
}

impl Catching {
    pub(crate) fn covers(self, error: &Raised) -> bool {
        self == Self::All || self == Self::Untrapped && !error.is_trapped
    }
}

/// A breakpoint as the user asks for it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The program or file. With none, a BASIC line counts in every program.
    pub source: Option<String>,
    /// A line, or the address of an instruction.
    pub place: u32,
    /// Whether `place` is an address.
    pub is_address: bool,
    /// An expression that has to be true.
    pub condition: Option<String>,
    /// The first pass to stop at; 0 and 1 are the same.
    pub count: u64,
}

pub struct Breakpoint {
    pub id: usize,
    pub request: Request,
    /// The passes up to the count, and the step of the last of them, so that going back counts none twice.
    pub passes: (u64, u64),
}

#[derive(Default)]
pub struct Points {
    pub breakpoints: Vec<Breakpoint>,
    pub watches: Vec<(usize, Probe)>,
    last_id: usize,
    pub catching: Catching,
}

impl Points {
    pub fn is_empty(&self) -> bool {
        self.breakpoints.is_empty() && self.watches.is_empty()
    }

    /// False if there is no such point.
    pub fn delete(&mut self, id: usize) -> bool {
        let count = self.breakpoints.len() + self.watches.len();
        self.breakpoints.retain(|breakpoint| breakpoint.id != id);
        self.watches.retain(|watch| watch.0 != id);
        self.breakpoints.len() + self.watches.len() < count
    }

    pub fn clear(&mut self) {
        (self.breakpoints, self.watches) = Default::default();
    }

    pub(crate) fn probes(&self) -> Vec<Probe> {
        self.watches.iter().map(|(_, probe)| probe.clone()).collect()
    }

    /// Whether a line of a listing has a breakpoint.
    pub fn marks(&self, source: &str, line: u32) -> bool {
        self.breakpoints.iter().any(|Breakpoint { request, .. }| {
            (request.place, request.is_address) == (line, false)
                && request.source.as_ref().is_none_or(|name| is_same_name(name, source))
        })
    }

    /// The breakpoint that a machine stands at, if it does.
    pub fn hit(&mut self, state: &State, programs: &Programs, counts: bool) -> Option<Halt> {
        let here = match state.next() {
            Next::Statement { line, is_first: true } => (line, false),
            Next::Instruction(address) => (address.into(), true),
            _ => return None,
        };
        let mut halt = None;
        for Breakpoint { id, request, passes } in &mut self.breakpoints {
            let is_running = |name: &String| {
                programs.running(state).is_some_and(|it| is_same_name(name, &it.name))
            };
            if (request.place, request.is_address) != here || !request.source.iter().all(is_running)
            {
                continue;
            }
            let holds = |condition| targets::of(&state.guest).holds(condition);
            let note = match request.condition.as_deref().map_or(Ok(true), holds) {
                Ok(false) => continue,
                Ok(true) => format!("breakpoint {id}"),
                Err(error) => format!("breakpoint {id}, whose condition fails: {error}"),
            };
            if counts && passes.0 < request.count && state.steps() > passes.1 {
                *passes = (passes.0 + 1, state.steps());
            }
            if request.count <= 1 || passes.0 == request.count && state.steps() >= passes.1 {
                halt = halt.or(Some(Halt::new(Reason::Breakpoint(*id), note)));
            }
        }
        halt
    }

    pub(crate) fn new_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }
}

/// Some probes, with what they last read.
pub struct Watcher {
    probes: Vec<Probe>,
    readings: Vec<Option<Reading>>,
}

impl Watcher {
    pub fn new(probes: Vec<Probe>, guest: &Guest) -> Self {
        Self { readings: probes.iter().map(|probe| probe.read(guest)).collect(), probes }
    }

    /// The same probes, read on another machine.
    pub fn on(&self, guest: &Guest) -> Self {
        Self::new(self.probes.clone(), guest)
    }

    /// Reads again, and says what has changed.
    pub fn look(&mut self, guest: &Guest) -> Option<String> {
        let mut changes = Vec::new();
        for (probe, last) in self.probes.iter().zip(&mut self.readings) {
            let reading = probe.read(guest);
            changes.extend(probe.change(last.as_ref(), reading.as_ref()));
            *last = reading;
        }
        (!changes.is_empty()).then(|| changes.join(", "))
    }

    /// What has changed between this one's readings and a later one's.
    pub(crate) fn change_to(&self, later: &Self) -> Option<String> {
        let mut pairs = self.probes.iter().zip(self.readings.iter().zip(&later.readings));
        pairs.find_map(|(probe, (old, new))| probe.change(old.as_ref(), new.as_ref()))
    }
}

/// What follows the place in a `break` command.
impl fmt::Display for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.source.iter().try_for_each(|source| write!(formatter, " in {source}"))?;
        if self.count > 1 {
            write!(formatter, " count {}", self.count)?;
        }
        self.condition.iter().try_for_each(|condition| write!(formatter, " if {condition}"))
    }
}
