//! Breakpoints, watchpoints, and which errors to stop at.

use std::fmt;

use trapdoor_machine::console::Raised;

use super::programs::{Programs, is_same_name};
use super::state::State;
use super::targets::{self, Next, Probe, Reading};
use super::{Debugger, Halt, Reason, refuse};
use crate::error::Result;
use crate::guest::Guest;

/// The errors that stop a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Catching {
    Nothing,
    #[default]
    Untrapped,
    All,
}

impl Catching {
    pub(super) fn covers(self, error: &Raised) -> bool {
        self == Self::All || self == Self::Untrapped && !error.is_trapped
    }
}

/// A breakpoint as the user asks for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// The program or file. With none, a BASIC line counts in every program.
    pub source: Option<String>,
    /// A line, or the address of an instruction.
    pub place: u32,
    pub is_address: bool,
    pub condition: Option<String>,
    /// The first pass to stop at; 0 and 1 are the same.
    pub count: u64,
}

struct Breakpoint {
    id: usize,
    request: Request,
    /// The passes up to the count, and the step of the last of them, so that going back counts none twice.
    passes: (u64, u64),
}

#[derive(Default)]
pub(crate) struct Points {
    breakpoints: Vec<Breakpoint>,
    watches: Vec<(usize, Probe)>,
    last_id: usize,
    pub catching: Catching,
}

impl Points {
    pub(super) fn is_empty(&self) -> bool {
        self.breakpoints.is_empty() && self.watches.is_empty()
    }

    /// False if there is no such point.
    pub(crate) fn delete(&mut self, id: usize) -> bool {
        let count = self.breakpoints.len() + self.watches.len();
        self.breakpoints.retain(|breakpoint| breakpoint.id != id);
        self.watches.retain(|watch| watch.0 != id);
        self.breakpoints.len() + self.watches.len() < count
    }

    pub(super) fn clear(&mut self) {
        (self.breakpoints, self.watches) = Default::default();
    }

    pub(super) fn probes(&self) -> Vec<Probe> {
        self.watches.iter().map(|(_, probe)| probe.clone()).collect()
    }

    /// Whether a line of a listing has a breakpoint.
    pub(crate) fn marks(&self, source: &str, line: u32) -> bool {
        self.breakpoints.iter().any(|Breakpoint { request, .. }| {
            (request.place, request.is_address) == (line, false)
                && request.source.as_ref().is_none_or(|name| is_same_name(name, source))
        })
    }

    /// The breakpoint that a machine stands at, if it does.
    pub(super) fn hit(&mut self, state: &State, programs: &Programs, counts: bool) -> Option<Halt> {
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

    fn new_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }
}

/// Some probes, with what they last read.
pub(super) struct Watcher {
    probes: Vec<Probe>,
    readings: Vec<Option<Reading>>,
}

impl Watcher {
    pub(super) fn new(probes: Vec<Probe>, guest: &Guest) -> Self {
        Self { readings: probes.iter().map(|probe| probe.read(guest)).collect(), probes }
    }

    /// The same probes, read on another machine.
    pub(super) fn on(&self, guest: &Guest) -> Self {
        Self::new(self.probes.clone(), guest)
    }

    /// Reads again, and says what has changed.
    pub(super) fn look(&mut self, guest: &Guest) -> Option<String> {
        let mut changes = Vec::new();
        for (probe, last) in self.probes.iter().zip(&mut self.readings) {
            let reading = probe.read(guest);
            changes.extend(probe.change(last.as_ref(), reading.as_ref()));
            *last = reading;
        }
        (!changes.is_empty()).then(|| changes.join(", "))
    }

    /// What has changed between this one's readings and a later one's.
    pub(super) fn change_to(&self, later: &Self) -> Option<String> {
        let mut pairs = self.probes.iter().zip(self.readings.iter().zip(&later.readings));
        pairs.find_map(|(probe, (old, new))| probe.change(old.as_ref(), new.as_ref()))
    }
}

impl Debugger {
    /// Sets a breakpoint, and gives its number and where it has come to lie.
    pub(crate) fn add_breakpoint(&mut self, mut request: Request) -> Result<(usize, Request)> {
        request.condition.iter().try_for_each(|condition| self.target().check(condition))?;
        match self.guest() {
            Guest::Fortran(_) if request.is_address => {
                return refuse("FORTRAN has no machine code");
            }
            Guest::Fortran(fortran) => {
                let Some(listing) = self.listing(request.source.as_deref()) else {
                    return refuse("there is no such file; `sources` lists them");
                };
                let lines = fortran.statement_lines(&listing.name);
                let Some(&line) = lines.range(request.place..).next() else {
                    return refuse(format_args!("{} runs nothing from that line on", listing.name));
                };
                (request.source, request.place) = (Some(listing.name.clone()), line);
            }
            Guest::Pdp11(_) => (request.source, request.is_address) = (None, true),
            Guest::Apple(_) if request.place > u16::MAX.into() => {
                return refuse("no line has so high a number");
            }
            Guest::Apple(_) => {}
        }
        let id = self.points.new_id();
        self.points.breakpoints.push(Breakpoint { id, request: request.clone(), passes: (0, 0) });
        Ok((id, request))
    }

    pub(crate) fn add_watch(&mut self, frame: usize, variable: &str) -> Result<usize> {
        let probe = self.target().probe(frame, variable)?;
        let id = self.points.new_id();
        self.points.watches.push((id, probe));
        Ok(id)
    }

    /// A row for each point, with its number.
    pub(super) fn point_rows(&self) -> Vec<(usize, String)> {
        let breakpoints =
            self.points.breakpoints.iter().map(|Breakpoint { id, request, .. }| {
                let place = match request.is_address {
                    true => format!("*{}", self.target().show_address(request.place)),
                    false => request.place.to_string(),
                };
                (*id, format!("breakpoint {id} at {place}{request}"))
            });
        let watches = self.points.watches.iter();
        let watches =
            watches.map(|(id, probe)| (*id, format!("watchpoint {id} on {}", probe.name)));
        breakpoints.chain(watches).collect()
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
