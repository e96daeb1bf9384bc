//! The debugger itself: a history, the points to stop at, and the move that is under way.

mod backward;
mod command;
mod editing;
mod forward;
mod help;
mod placing;
mod rows;
#[cfg(test)]
mod tests;
mod turns;

use std::rc::Rc;

use trapdoor_core::drive::{History, Spacing};
use trapdoor_core::text::counted;
use trapdoor_core::{Guest, Notices, Result};
use trapdoor_machine::console::Screen;
use trapdoor_machine::{KeyWait, Machine, Stop};

pub use command::Reply;
pub use editing::Writer;

use crate::halt::{Halt, Reason, Stride};
use crate::points::Points;
use crate::programs::{Listing, Programs};
use crate::start::Start;
use crate::state::{Stepping, Tracked};
use crate::targets::{self, Next, Target};

const SPACING: Spacing = Spacing { gap: 20_000, most: 200 };

enum Task {
    Forward(forward::Run),
    Backward(backward::Search),
}

/// A machine that can be moved through its run, and looked at.
pub struct Debugger {
    history: History<Tracked>,
    programs: Programs,
    /// Where to stop.
    pub points: Points,
    task: Option<Task>,
    /// The call whose variables commands see, counted from the newest.
    frame: usize,
    /// The step whose error the debugger has stopped for, so that going on passes it.
    reported: Option<u64>,
    /// What the guest has printed on the way forward, until a front end takes it.
    pub printed: Vec<u8>,
    /// What the user should be told, such as that a disk was swapped.
    pub notices: Notices,
    /// Whether a script shows what the guest prints.
    pub shows_output: bool,
    /// The step at which a move gives up.
    pub max_steps: u64,
    /// How `patch` and `record` write their files, where the host has any.
    pub writer: Option<Writer>,
    followed: Option<editing::Followed>,
}

impl Debugger {
    /// A debugger on its way to the first statement. A program that is on no disk is called `title`.
    pub fn new(start: Start, title: &str) -> Self {
        let followed = start.driver.listing().map(editing::Followed::new);
        let start = Tracked::start(start);
        Self {
            programs: Programs::new(&start.driver.guest, title),
            notices: start.notices.clone(),
            history: History::new(start, SPACING),
            points: Points::default(),
            task: Some(Task::Forward(forward::Run::to_entry())),
            frame: 0,
            reported: None,
            printed: Vec::new(),
            shows_output: false,
            max_steps: u64::MAX,
            writer: None,
            followed,
        }
    }

    /// A debugger on its way to the moment of the last event, or to the error that has just ended the program there.
    pub fn at_last_event(mut start: Start, title: &str) -> Self {
        let step = start.events.last().map_or(0, |event| event.step);
        start.inputs.ends_input = false;
        Self { task: Some(Task::Forward(forward::Run::to_step(step))), ..Self::new(start, title) }
    }

    /// The machine at the present moment.
    pub fn guest(&self) -> &Guest {
        &self.history.now.guest
    }

    /// The same, as the debugger sees it.
    pub fn target(&self) -> &dyn Target {
        targets::of(self.guest())
    }

    /// Its display.
    pub fn screen(&self) -> Screen {
        self.guest().screen()
    }

    /// The call whose variables commands see, counted from the newest.
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// How the guest is waiting for a key, if it is.
    pub fn wait(&self) -> Option<KeyWait> {
        self.history.now.wait()
    }

    /// Whether the program has come to its end or to a fault.
    pub fn has_ended(&self) -> bool {
        self.history.now.block.is_some() && self.wait().is_none_or(|wait| wait == KeyWait::Prompt)
    }

    /// The listing of a program or file, or else of the one that is running.
    pub fn listing(&self, name: Option<&str>) -> Option<Rc<Listing>> {
        match name {
            Some(name) => self.programs.named(&self.history.now, name),
            None => self.programs.running(&self.history.now),
        }
    }

    /// The names of the source files, or of the programs in memory and in the drives.
    pub fn sources(&self) -> Vec<String> {
        self.programs.names(&self.history.now)
    }

    /// Sets out forward, by so many strides.
    pub fn go(&mut self, stride: Stride, times: u64) -> Result<()> {
        self.task = Some(Task::Forward(forward::Run::new(self, stride, times)?));
        Ok(())
    }

    /// Sets out backward.
    pub fn go_back(&mut self, stride: Stride, times: u64) -> Result<()> {
        self.task = Some(Task::Backward(backward::Search::new(self, stride, times)?));
        Ok(())
    }

    /// Sets out for the statement that last changed a variable.
    pub fn who(&mut self, variable: &str) -> Result<()> {
        let probe = self.target().probe(self.frame, variable)?;
        self.task = Some(Task::Backward(backward::Search::for_change(self, probe)));
        Ok(())
    }

    /// Goes a little further on the move that was begun. `None` means that there is more to do.
    /// After [`Reason::Blocked`] it can be called again, once there are keys.
    pub fn advance(&mut self) -> Option<Halt> {
        let (mut task, edits) = (self.task.take(), self.history.edits_made());
        let outcome = match &mut task {
            Some(Task::Forward(run)) => run.advance(self),
            Some(Task::Backward(search)) => {
                let outcome = search.advance(self);
                // The user has heard these on the way forward.
                self.notices.take();
                outcome
            }
            None => Ok(Some(self.standing())),
        };
        let halt = outcome.unwrap_or_else(|e| Some(Halt::new(Reason::Failure, e.to_string())));
        if halt.as_ref().is_none_or(|halt| halt.reason == Reason::Blocked) {
            self.task = task;
        }
        if let undone @ 1.. = edits - self.history.edits_made() {
            self.notices.tell(format!("Going back has undone {}.", counted(undone, "edit")));
        }
        self.frame = 0;
        halt
    }

    /// Gives up the move. A search for a past moment has not left the present.
    pub fn pause(&mut self) -> Halt {
        self.task = None;
        self.standing()
    }

    fn standing(&self) -> Halt {
        match &self.history.now.block {
            Some(Stop::Fault(fault)) => Halt::new(Reason::Failure, fault.to_string()),
            Some(_) => Halt::new(Reason::Blocked, ""),
            None => Halt::new(Reason::Pause, ""),
        }
    }

    /// Queues keys, with a newline for RETURN. Small letters reach an Apple as capitals.
    pub fn type_keys(&mut self, text: &str) -> Result<()> {
        let is_apple = self.guest().apple().is_some();
        let code = |key| match key {
            b'\n' => b'\r',
            _ if is_apple => u8::to_ascii_uppercase(&key),
            _ => key,
        };
        self.history.now.inputs.typist.add_keys(text.bytes().filter(u8::is_ascii).map(code))
    }

    /// Carries out `NAME = VALUE`.
    pub fn assign(&mut self, frame: usize, assignment: &str) -> Result<()> {
        self.history.edit(|guest| targets::of_mut(guest).assign(frame, assignment))
    }

    /// Whether machine code is next, so that steps go by instruction.
    pub fn is_in_machine_code(&self) -> bool {
        matches!(self.history.now.next(), Next::Instruction(_))
    }
}
