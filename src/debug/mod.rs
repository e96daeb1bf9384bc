//! The debugger, apart from any front end.
//!
//! It runs a guest as play does, in budgets of one step when it has something to look for, so the
//! machines pay nothing for it. A moment is a count of steps. `tape` reaches any past moment from a
//! snapshot; `forward` and `backward` look for the moment to stop at; `targets` says what each kind
//! of machine shows.

mod backward;
mod command;
mod forward;
mod help;
mod points;
mod programs;
mod rows;
pub(crate) mod script;
mod state;
mod tape;
pub(crate) mod targets;
#[cfg(test)]
mod tests;
pub(crate) mod trace;

use std::path::Path;
use std::rc::Rc;

use trapdoor_machine::console::Screen;
use trapdoor_machine::{KeyWait, Machine, Stop};

pub(crate) use command::Reply;
pub(crate) use points::{Catching, Request};
pub(crate) use programs::Listing;
pub(crate) use state::Start;

use crate::error::{Error, Result};
use crate::guest::Guest;
use crate::open::Options;
use crate::replay::{Headless, Input, Typist};
use points::Points;
use programs::Programs;
use tape::Tape;
use targets::{Next, Target};

/// How far to go, in either direction. A breakpoint on the way ends a move forward too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    Instruction,
    Statement,
    Line,
    /// A statement, with any subroutine that it calls.
    Over,
    OverLine,
    Out,
    /// As far as a breakpoint.
    Continue,
}

/// Why the debugger has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Entry,
    Step,
    Breakpoint(usize),
    Watch,
    Error,
    Pause,
    /// The machine wants a key that nobody has given, or has ended.
    Blocked,
    /// A fault, or too many steps.
    Failure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Halt {
    pub reason: Reason,
    /// What there is to say about it, if anything.
    pub note: String,
}

impl Halt {
    fn new(reason: Reason, note: impl Into<String>) -> Self {
        Self { reason, note: note.into() }
    }
}

enum Task {
    Forward(forward::Run),
    Backward(backward::Search),
}

pub(crate) struct Debugger {
    tape: Tape,
    programs: Programs,
    pub points: Points,
    task: Option<Task>,
    /// The call whose variables commands see, counted from the newest.
    frame: usize,
    /// The step whose error the debugger has stopped for, so that going on passes it.
    reported: Option<u64>,
    /// What the guest has printed on the way forward, until a front end takes it.
    pub printed: Vec<u8>,
    pub shows_output: bool,
    pub max_steps: u64,
}

impl Start {
    /// Opens what `trapdoor replay` would, or else the bundled adventure.
    pub(crate) fn open(
        path: Option<&Path>,
        options: &Options,
        keys: Option<&Path>,
    ) -> Result<Self> {
        let typist = keys.map(Typist::read).transpose()?.unwrap_or_default();
        let Some(path) = path else {
            let mut apple = trapdoor_interp::applesoft::Applesoft::boot(crate::bundled::disk());
            options.seed.into_iter().for_each(|seed| apple.set_seed(seed));
            return Ok(Self { typist, ..Self::of(apple.into(), crate::bundled::TITLE) });
        };
        let headless = Headless::open(path, options, typist)?;
        Ok(Self::of_replay(&headless, path))
    }

    pub(crate) fn of_replay(headless: &Headless, path: &Path) -> Self {
        let title = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let (events, typist) = headless.inputs();
        Self { events, typist, ..Self::of(headless.guest.clone(), &title) }
    }
}

impl Debugger {
    /// A debugger on its way to the first statement.
    pub(crate) fn new(start: Start) -> Self {
        Self {
            programs: Programs::new(&start),
            tape: Tape::new(start),
            points: Points::default(),
            task: Some(Task::Forward(forward::Run::to_entry())),
            frame: 0,
            reported: None,
            printed: Vec::new(),
            shows_output: false,
            max_steps: u64::MAX,
        }
    }

    /// A debugger on its way to the moment of the last event.
    pub(crate) fn at_last_event(start: Start) -> Self {
        let step = start.events.last().map_or(0, |event| event.step);
        Self { task: Some(Task::Forward(forward::Run::to_step(step))), ..Self::new(start) }
    }

    pub(crate) fn guest(&self) -> &Guest {
        &self.tape.now.guest
    }

    pub(crate) fn target(&self) -> &dyn Target {
        targets::of(self.guest())
    }

    pub(crate) fn screen(&self) -> Screen {
        self.guest().screen()
    }

    pub(crate) fn frame(&self) -> usize {
        self.frame
    }

    /// How the guest is waiting for a key, if it is.
    pub(crate) fn wait(&self) -> Option<KeyWait> {
        if let Some(Stop::WantsKey(wait)) = self.tape.now.block { Some(wait) } else { None }
    }

    /// Whether the program has come to its end or to a fault.
    pub(crate) fn has_ended(&self) -> bool {
        self.tape.now.block.is_some() && self.wait().is_none_or(|wait| wait == KeyWait::Prompt)
    }

    /// The listing of a program or file, or else of the one that is running.
    pub(crate) fn listing(&self, name: Option<&str>) -> Option<Rc<Listing>> {
        match name {
            Some(name) => self.programs.named(&self.tape.now, name),
            None => self.programs.running(&self.tape.now),
        }
    }

    /// The names of the source files, or of the programs in memory and in the drives.
    pub(crate) fn sources(&self) -> Vec<String> {
        self.programs.names(&self.tape.now)
    }

    pub(crate) fn go(&mut self, stride: Stride, times: u64) -> Result<()> {
        self.task = Some(Task::Forward(forward::Run::new(self, stride, times)?));
        Ok(())
    }

    pub(crate) fn go_back(&mut self, stride: Stride, times: u64) -> Result<()> {
        self.task = Some(Task::Backward(backward::Search::new(self, stride, times)?));
        Ok(())
    }

    /// Sets out for the statement that last changed a variable.
    pub(crate) fn who(&mut self, variable: &str) -> Result<()> {
        let probe = self.target().probe(self.frame, variable)?;
        self.task = Some(Task::Backward(backward::Search::for_change(self, probe)));
        Ok(())
    }

    /// Goes a little further on the move that was begun. `None` means that there is more to do.
    /// After [`Reason::Blocked`] it can be called again, once there are keys.
    pub(crate) fn advance(&mut self) -> Option<Halt> {
        let mut task = self.task.take();
        let outcome = match &mut task {
            Some(Task::Forward(run)) => run.advance(self),
            Some(Task::Backward(search)) => search.advance(self),
            None => Ok(Some(self.standing())),
        };
        let halt = outcome.unwrap_or_else(|e| Some(Halt::new(Reason::Failure, e.to_string())));
        if halt.as_ref().is_none_or(|halt| halt.reason == Reason::Blocked) {
            self.task = task;
        }
        self.frame = 0;
        halt
    }

    /// Gives up the move. A search for a past moment has not left the present.
    pub(crate) fn pause(&mut self) -> Halt {
        self.task = None;
        self.standing()
    }

    fn standing(&self) -> Halt {
        match &self.tape.now.block {
            Some(Stop::Fault(fault)) => Halt::new(Reason::Failure, fault.to_string()),
            Some(_) => Halt::new(Reason::Blocked, ""),
            None => Halt::new(Reason::Pause, ""),
        }
    }

    /// Queues keys, with a newline for RETURN. Small letters reach an Apple as capitals.
    pub(crate) fn type_keys(&mut self, text: &str) -> Result<()> {
        let is_apple = self.guest().apple().is_some();
        let code = |key| match key {
            b'\n' => b'\r',
            _ if is_apple => u8::to_ascii_uppercase(&key),
            _ => key,
        };
        text.bytes().filter(u8::is_ascii).try_for_each(|key| self.tape.queue(Input::Key(code(key))))
    }

    /// Carries out `NAME = VALUE`.
    pub(crate) fn assign(&mut self, frame: usize, assignment: &str) -> Result<()> {
        self.tape.edit(|guest| targets::of_mut(guest).assign(frame, assignment))
    }

    /// Whether machine code is next, so that steps go by instruction.
    pub(crate) fn is_in_machine_code(&self) -> bool {
        matches!(self.tape.now.next(), Next::Instruction(_))
    }
}

fn refuse<T>(why: impl std::fmt::Display) -> Result<T> {
    Err(Error::new(why))
}
