//! Running forward until there is a reason to stop.

use trapdoor_core::open::apple::is_starting;
use trapdoor_core::{Result, refuse};
use trapdoor_machine::console::{Output, Raised};

use super::Debugger;
use crate::halt::{Halt, Reason, Stride};
use crate::points::Watcher;
use crate::state::{State, Stepping};
use crate::targets::{self, Next};

/// Steps between a front end's looks at its keys.
const SLICE: u64 = 20_000;

/// Where a run ends if nothing stops it sooner.
enum Goal {
    Entry,
    Moment(u64),
    Nowhere,
    Instruction,
    /// An instruction at which the machine's stack has shrunk to this, perhaps only after a return.
    Unwound {
        stack_pointer: u16,
        after_return: bool,
    },
    /// A statement no deeper than this in one process, perhaps only in another line.
    Statement {
        deepest: usize,
        process: Option<String>,
        leaving: Option<u32>,
    },
}

impl Goal {
    fn new(state: &State, stride: Stride) -> Result<Self> {
        let target = targets::of(&state.guest);
        let (depth, line) = (target.depth(), target.line());
        let into = |leaving| Self::Statement { deepest: usize::MAX, process: None, leaving };
        let within =
            |deepest, leaving| Self::Statement { deepest, process: target.process(), leaving };
        let unwound = |stack_pointer, after_return| Self::Unwound { stack_pointer, after_return };
        Ok(match (stride, target.machine_code().filter(|_| state.block.is_none())) {
            (Stride::Continue, _) => Self::Nowhere,
            (Stride::Instruction, _) => Self::Instruction,
            (Stride::Statement, _) => into(None),
            (Stride::Line, _) => into(line),
            (Stride::Out, Some(code)) => unwound(code.stack_pointer.saturating_add(1), true),
            (_, Some(code)) if code.is_call => unwound(code.stack_pointer, false),
            (_, Some(_)) => Self::Instruction,
            (Stride::Over, None) => within(depth, None),
            (Stride::OverLine, None) => within(depth, line),
            (Stride::Out, None) if depth == 0 => return refuse("no subroutine is running"),
            (Stride::Out, None) => within(depth - 1, None),
        })
    }

    fn is_reached(&self, state: &State, has_returned: bool) -> bool {
        let (target, next) = (targets::of(&state.guest), state.next());
        match self {
            Self::Entry => state.is_at_statement() && !state.guest.apple().is_some_and(is_starting),
            Self::Moment(step) => state.steps() >= *step,
            Self::Nowhere => false,
            Self::Instruction => matches!(next, Next::Statement { .. } | Next::Instruction(_)),
            Self::Unwound { stack_pointer, after_return } => match target.machine_code() {
                Some(code) => code.stack_pointer >= *stack_pointer && has_returned >= *after_return,
                None => state.is_at_statement(),
            },
            Self::Statement { deepest, process, leaving } => {
                let stays = matches!(next, Next::Statement { line, is_first: false } if Some(line) == *leaving);
                state.is_at_statement()
                    && !stays
                    && (*deepest == usize::MAX
                        || target.depth() <= *deepest && target.process() == *process)
            }
        }
    }
}

pub struct Run {
    goal: Goal,
    /// The stride, and how many more of it follow this one.
    repeat: (Stride, u64),
    watcher: Option<Watcher>,
    /// The line of the statement under way.
    line: Option<u32>,
    /// The step whose error is no reason to stop.
    passes: Option<u64>,
    /// Whether to go a step at a time though there are no breakpoints.
    is_careful: bool,
    is_settled: bool,
    /// The last error that was passed.
    note: String,
}

impl Run {
    fn toward(goal: Goal) -> Self {
        Self {
            is_careful: !matches!(goal, Goal::Nowhere | Goal::Moment(_)),
            goal,
            repeat: (Stride::Continue, 0),
            watcher: None,
            line: None,
            passes: None,
            is_settled: false,
            note: String::new(),
        }
    }

    pub(crate) fn to_entry() -> Self {
        Self::toward(Goal::Entry)
    }

    pub(crate) fn to_step(step: u64) -> Self {
        Self::toward(Goal::Moment(step))
    }

    pub fn new(debugger: &Debugger, stride: Stride, times: u64) -> Result<Self> {
        let now = &debugger.history.now;
        let first = Some(now.steps() + 1);
        Ok(Self {
            repeat: (stride, times.saturating_sub(1)),
            watcher: Some(Watcher::new(debugger.points.probes(), &now.guest)),
            line: debugger.target().line(),
            passes: first.filter(|_| stride != Stride::Continue || debugger.reported == first),
            is_settled: true,
            ..Self::toward(Goal::new(now, stride)?)
        })
    }

    pub fn advance(&mut self, debugger: &mut Debugger) -> Result<Option<Halt>> {
        let mut end = debugger.max_steps.min(debugger.history.now.steps() + SLICE);
        if let Goal::Moment(step) = self.goal {
            end = end.min(step);
        }
        let mut output = Output::default();
        loop {
            let now = &debugger.history.now;
            let before = now.steps();
            let is_careful = self.is_careful || !debugger.points.is_empty();
            // What a key or the start leads to has to be looked at before it is run.
            let steps = match is_careful {
                _ if now.block.is_some() || !self.is_settled => 0,
                true => 1,
                false => end.saturating_sub(before),
            };
            let has_returned = matches!(self.goal, Goal::Unwound { .. })
                && debugger.target().machine_code().is_some_and(|code| code.is_return);
            debugger.history.advance(steps, &mut |more| {
                output.text.extend(more.text.into_iter().chain(more.errors));
                output.raised.extend(more.raised);
                Ok(())
            })?;
            self.is_settled = true;

            let text = std::mem::take(&mut output.text);
            match self.caught(debugger, &mut output.raised) {
                Some(_) if steps > 1 && self.watcher.is_some() => {
                    debugger.history.rewind(before)?;
                    self.is_careful = true;
                    continue;
                }
                Some(error) => {
                    let note = describe(&error, &debugger.history.now);
                    debugger.history.rewind(error.step - 1)?;
                    debugger.reported = Some(error.step);
                    return Ok(Some(Halt::new(Reason::Error, note)));
                }
                None => debugger.printed.extend(text),
            }
            if let Some(halt) = self.check(debugger, has_returned) {
                return Ok(Some(halt));
            } else if debugger.history.now.steps() >= debugger.max_steps {
                let steps = debugger.max_steps;
                return refuse(format_args!(
                    "still running after {steps} steps; raise --max-steps"
                ));
            } else if debugger.history.now.steps() >= end {
                return Ok(None);
            }
        }
    }

    /// The first of some errors that stops the run.
    fn caught(&mut self, debugger: &Debugger, raised: &mut Vec<Raised>) -> Option<Raised> {
        for error in raised.drain(..) {
            if let Goal::Moment(step) = self.goal {
                // Of the errors on the way to a moment, only one that ended the program just there is news.
                if error.step == step && !error.is_trapped {
                    return Some(error);
                }
            } else if self.watcher.is_none() {
                continue;
            } else if debugger.points.catching.covers(&error) && self.passes != Some(error.step) {
                return Some(error);
            } else if !error.is_trapped || !matches!(self.goal, Goal::Nowhere) {
                self.note = format!("after {}", describe(&error, &debugger.history.now));
            }
        }
        None
    }

    fn check(&mut self, debugger: &mut Debugger, has_returned: bool) -> Option<Halt> {
        let Debugger { history, points, programs, .. } = debugger;
        let (now, next) = (&history.now, history.now.next());
        if let Some(watcher) = &mut self.watcher
            && (now.block.is_some() || now.is_at_statement())
            && let Some(change) = watcher.look(&now.guest)
        {
            points.hit(now, programs, true);
            let culprit = self.line.map(|line| format!(", by line {line}")).unwrap_or_default();
            return Some(Halt::new(Reason::Watch, change + &culprit));
        }
        match next {
            Next::Statement { line, .. } => self.line = Some(line),
            Next::Typed => self.line = None,
            _ => {}
        }
        if now.block.is_some() {
            let halt = debugger.standing();
            let note = std::mem::take(&mut self.note);
            return Some(if halt.note.is_empty() { Halt { note, ..halt } } else { halt });
        }
        let halt = points.hit(now, programs, true).or_else(|| {
            let reason = if self.watcher.is_some() { Reason::Step } else { Reason::Entry };
            self.goal.is_reached(now, has_returned).then(|| Halt::new(reason, self.note.clone()))
        })?;
        let (stride, left) = &mut self.repeat;
        if *left > 0
            && (halt.reason == Reason::Step || *stride == Stride::Continue)
            && let Ok(goal) = Goal::new(now, *stride)
        {
            (self.goal, *left) = (goal, *left - 1);
            return None;
        }
        Some(halt)
    }
}

/// An error of the DOS, which has no `?`, is named with the command that it concerns.
pub fn describe(error: &Raised, after: &State) -> String {
    let command =
        after.inputs.last_disk_command.as_ref().filter(|_| !error.message.starts_with('?'));
    let command = command.map(|it| format!(" in {}", it.escape_debug())).unwrap_or_default();
    let trapped = if error.is_trapped { ", which ONERR traps" } else { "" };
    format!("{}{command}{trapped}", error.message)
}
