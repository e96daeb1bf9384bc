//! Finding a past moment, by running ever earlier and longer stretches again a step at a time.

use trapdoor_core::{Result, refuse};

use super::Debugger;
use super::forward::describe;
use crate::halt::{Halt, Reason, Stride};
use crate::points::Watcher;
use crate::state::{State, Stepping};
use crate::targets::{self, Next, Probe};

const FIRST_STRETCH: u64 = 32;
const LONGEST_STRETCH: u64 = 100_000;

enum Wanted {
    Instruction,
    /// A statement no deeper than this, perhaps only in one process or at the start of a line.
    Statement {
        deepest: usize,
        process: Option<String>,
        starts_line: bool,
    },
    /// A breakpoint, a change to what is watched, or a caught error.
    Point,
    /// A change to the variable of this name.
    Change(String),
}

pub struct Search {
    wanted: Wanted,
    /// How many more such moments to go back by.
    times: u64,
    /// All from this step on has been searched.
    end: u64,
    stretch: u64,
    /// What the probes read at the first statement that has been searched.
    later: Watcher,
    /// The first statement of the run, as far as is known.
    earliest: Option<u64>,
}

impl Search {
    fn toward(debugger: &Debugger, wanted: Wanted, probes: Vec<Probe>, times: u64) -> Self {
        let now = &debugger.history.now;
        let later = Watcher::new(probes, &now.guest);
        Self { wanted, times, end: now.steps(), stretch: FIRST_STRETCH, later, earliest: None }
    }

    pub fn new(debugger: &Debugger, stride: Stride, times: u64) -> Result<Self> {
        let target = debugger.target();
        let starts_line = matches!(stride, Stride::Line | Stride::OverLine);
        let within =
            |deepest| Wanted::Statement { deepest, process: target.process(), starts_line };
        let wanted = match stride {
            Stride::Continue => Wanted::Point,
            Stride::Instruction => Wanted::Instruction,
            Stride::Statement | Stride::Line => {
                Wanted::Statement { deepest: usize::MAX, process: None, starts_line }
            }
            Stride::Over | Stride::OverLine => within(target.depth()),
            Stride::Out if target.depth() == 0 => return refuse("no subroutine is running"),
            Stride::Out => within(target.depth() - 1),
        };
        let probes = if stride == Stride::Continue { debugger.points.probes() } else { Vec::new() };
        Ok(Self::toward(debugger, wanted, probes, times.max(1)))
    }

    pub(crate) fn for_change(debugger: &Debugger, probe: Probe) -> Self {
        Self::toward(debugger, Wanted::Change(probe.name.clone()), vec![probe], 1)
    }

    pub fn advance(&mut self, debugger: &mut Debugger) -> Result<Option<Halt>> {
        let first = debugger.history.start().steps();
        if self.end <= first {
            return self.give_up(debugger).map(Some);
        }
        // Running again does not make the user's changes, so no stretch passes one.
        let floor = debugger.history.last_edit(self.end - 1).unwrap_or(first);
        let start = self.end.saturating_sub(self.stretch).max(floor);
        for (step, halt) in self.scan(debugger, start)?.into_iter().rev() {
            self.times -= 1;
            if self.times == 0 {
                debugger.history.rewind(step)?;
                debugger.reported = (halt.reason == Reason::Error).then_some(step + 1);
                return Ok(Some(halt));
            }
        }
        (self.end, self.stretch) = (start, LONGEST_STRETCH.min(4 * self.stretch));
        Ok(None)
    }

    fn give_up(&self, debugger: &mut Debugger) -> Result<Halt> {
        if let Wanted::Change(name) = &self.wanted {
            return Ok(Halt::new(Reason::Step, format!("no statement has changed {name}")));
        }
        self.earliest.map_or(Ok(()), |step| debugger.history.rewind(step))?;
        Ok(Halt::new(Reason::Entry, "the start of the run"))
    }

    /// The wanted moments from `start` to the end of what is left, in order.
    fn scan(&mut self, debugger: &mut Debugger, start: u64) -> Result<Vec<(u64, Halt)>> {
        let mut state = debugger.history.moment_at(start)?;
        let mut found = Moments::default();
        // The first statement, and the one under way, each with what the probes read before it.
        let (mut first, mut current): (Option<Watcher>, Option<(u64, Watcher)>) = (None, None);
        while state.steps() < self.end && state.block.is_none() {
            let step = state.steps();
            if state.is_at_statement() || state.next() == Next::Typed {
                first.get_or_insert_with(|| self.later.on(&state.guest));
                let (begun, watcher) =
                    current.get_or_insert_with(|| (step, self.later.on(&state.guest)));
                let begun = std::mem::replace(begun, step);
                found.add(begun, watcher.look(&state.guest).map(changed));
            }
            if state.is_at_statement() {
                self.earliest = Some(self.earliest.map_or(step, |earliest| earliest.min(step)));
            }
            found.add(step, self.judge(debugger, &state));
            let mut raised = Vec::new();
            state.run_to(step + 1, debugger.history.events(), &mut |output| {
                raised.extend(output.raised);
                Ok(())
            })?;
            for error in raised {
                if matches!(self.wanted, Wanted::Point) && debugger.points.catching.covers(&error) {
                    found.add(step, Some(Halt::new(Reason::Error, describe(&error, &state))));
                }
            }
        }
        if debugger.history.last_edit(self.end) == Some(self.end) {
            self.later = self.later.on(&state.guest);
        }
        if let Some(((begun, watcher), first)) = current.zip(first) {
            found.add(begun, watcher.change_to(&self.later).map(changed));
            self.later = first;
        }
        Ok(found.0.into_iter().collect())
    }

    fn judge(&self, debugger: &mut Debugger, state: &State) -> Option<Halt> {
        let (target, next) = (targets::of(&state.guest), state.next());
        let is_wanted = match &self.wanted {
            Wanted::Point => return debugger.points.hit(state, &debugger.programs, false),
            Wanted::Change(_) => false,
            Wanted::Instruction => matches!(next, Next::Statement { .. } | Next::Instruction(_)),
            Wanted::Statement { deepest, process, starts_line } => {
                state.is_at_statement()
                    && !(*starts_line && matches!(next, Next::Statement { is_first: false, .. }))
                    && (*deepest == usize::MAX
                        || target.depth() <= *deepest && target.process() == *process)
            }
        };
        is_wanted.then(|| Halt::new(Reason::Step, ""))
    }
}

/// Reasons to stop, by step.
#[derive(Default)]
struct Moments(std::collections::BTreeMap<u64, Halt>);

impl Moments {
    fn add(&mut self, step: u64, halt: Option<Halt>) {
        self.0.extend(halt.map(|halt| (step, halt)));
    }
}

fn changed(change: String) -> Halt {
    Halt::new(Reason::Watch, format!("about to change {change}"))
}
