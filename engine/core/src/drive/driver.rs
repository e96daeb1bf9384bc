//! A machine with its disks, and the loop that runs it.

use std::sync::Arc;

use trapdoor_interp::basic::Program;
use trapdoor_machine::console::Output;
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::input::{Event, Input};
use crate::error::Result;
use crate::floppy::{Drives, Floppy};
use crate::guest::Guest;
use crate::patch::Patches;

/// More than any request for a disk.
const REPLY_KEPT: usize = 1024;

/// Takes a machine's output as it comes. An error ends the run.
pub type Sink<'a> = dyn FnMut(Output) -> Result<()> + 'a;

/// Where a machine's keys and disks come from.
pub trait Inputs {
    /// Gives the machine all that is due. It is called before a run, and each time that the machine stops.
    fn feed(&mut self, _driver: &mut Driver) -> Result<()> {
        Ok(())
    }

    /// Called before another source gives a key, so that a disk can go in ahead of it.
    fn before_key(&mut self, _driver: &mut Driver, _key: u8) {}

    /// Sees all that the machine puts out.
    fn observe(&mut self, _driver: &Driver, _output: &Output) {}

    /// The step at which something is due though the machine does not wait.
    fn next_due(&self) -> u64 {
        u64::MAX
    }

    /// Whether the run is to end here.
    fn is_over(&self) -> bool {
        false
    }
}

/// No inputs.
impl Inputs for () {}

/// Where a program and its player stand in their turns.
#[derive(Clone, Default)]
pub struct Dialogue {
    /// The end of what was printed since the turn began.
    pub reply: Vec<u8>,
    /// Whether the next key begins a turn.
    pub is_between_turns: bool,
    /// Whether the line that is being typed began at BASIC's prompt.
    pub is_at_basic_prompt: bool,
    /// Changes whenever the machine is given something or prints. A program that polls stops many times in one turn.
    pub progress: (u64, u64),
}

impl Dialogue {
    fn note(&mut self, text: &[u8], wait: Option<KeyWait>) {
        self.progress.1 += text.len() as u64;
        self.reply.extend(&text[text.len().saturating_sub(REPLY_KEPT)..]);
        self.reply.drain(..self.reply.len().saturating_sub(REPLY_KEPT));
        let Some(wait) = wait else { return };
        self.is_at_basic_prompt =
            wait == KeyWait::Prompt || wait == KeyWait::RestOfLine && self.is_at_basic_prompt;
        // A program that reads a line key by key prints no more than the echo between them.
        self.is_between_turns |= match wait {
            KeyWait::Line | KeyWait::Prompt => true,
            KeyWait::Key | KeyWait::Polling => self.reply.contains(&b'\n'),
            KeyWait::RestOfLine => false,
        } || self.progress.0 == 0;
    }
}

/// A program in memory, before and after the edits that it has had since it was loaded.
#[derive(Clone)]
pub struct Edited {
    /// As it was loaded.
    pub before: Arc<Program>,
    /// As the last edit left it.
    pub after: Arc<Program>,
    /// The id of the disk and the name of the file that has had the same edits, if one held just that program.
    pub file: Option<(String, String)>,
}

/// A machine, its disks, and why it stands.
#[derive(Clone)]
pub struct Driver {
    /// The machine.
    pub guest: Guest,
    /// What keeps it from its next step, if anything does: a wait, its end or a fault.
    pub block: Option<Stop>,
    /// Its disks. Those in the machine are as of the last [`Self::read_drives`].
    pub drives: Drives,
    /// The turn under way.
    pub dialogue: Dialogue,
    /// Whether each run goes on to the very start of the next step, as a debugger needs.
    pub settles: bool,
    /// What is applied to each disk that it fits, from the first run on.
    pub patches: Patches,
    pub(super) is_patched: bool,
    /// The programs that edits have changed, oldest first.
    pub edited: Vec<Edited>,
    /// Whether it has been roused since it last ran.
    pub(super) is_roused: bool,
    /// What it has been given, while a history is listening.
    pub(super) log: Option<Vec<Event>>,
}

impl Driver {
    /// For a machine that holds the disks of `drives`.
    pub fn new(guest: Guest, drives: Drives) -> Self {
        let (dialogue, patches, edited) = Default::default();
        Self {
            guest,
            block: None,
            drives,
            dialogue,
            settles: false,
            patches,
            is_patched: false,
            edited,
            is_roused: false,
            log: None,
        }
    }

    /// The statements and machine instructions begun so far.
    pub fn steps(&self) -> u64 {
        self.guest.steps()
    }

    /// How the machine is waiting for a key, if it is.
    pub fn wait(&self) -> Option<KeyWait> {
        if let Some(Stop::WantsKey(wait)) = self.block { Some(wait) } else { None }
    }

    /// Whether it waits for the first key of a line at BASIC's prompt.
    pub fn is_at_prompt(&self) -> bool {
        self.wait() == Some(KeyWait::Prompt)
    }

    /// Whether it has come to its end or to a fault.
    pub fn has_ended(&self) -> bool {
        self.block.is_some() && self.wait().is_none()
    }

    /// An input at the present moment.
    pub fn event(&self, input: Input) -> Event {
        Event { step: self.steps(), waiting: self.block.is_some(), input }
    }

    /// Does something to the machine. True if that ends its wait.
    pub fn give(&mut self, input: Input) -> bool {
        let event = self.event(input);
        match &event.input {
            Input::Insert { drive: drive @ 1..=2, disk } => {
                self.read_drives();
                self.drives.insert(*drive, Floppy::clone(disk));
            }
            Input::Key(_) if std::mem::take(&mut self.dialogue.is_between_turns) => {
                self.dialogue.reply.clear()
            }
            Input::Reboot | Input::Run { .. } => self.dialogue.reply.clear(),
            _ => {}
        }
        self.dialogue.progress.0 += 1;
        let goes_on = event.input.apply(&mut self.guest);
        match &event.input {
            _ if goes_on => self.go_on(),
            Input::Insert { disk, .. } => self.patch_disk(&disk.label.id),
            Input::Edit(line) => self.edit(line),
            _ => {}
        }
        if let Some(log) = &mut self.log {
            log.push(event);
        }
        goes_on
    }

    /// Lets a machine that polls the keyboard go on without a key.
    pub fn go_on(&mut self) {
        (self.block, self.is_roused) = (None, true);
    }

    /// Puts a disk into drive 1 or 2, exactly as it is given, and takes it out of the other.
    pub fn insert(&mut self, drive: u8, floppy: Floppy) {
        if let Some(other) = self.drives.drive_of(&floppy.label.id).filter(|&other| other != drive)
        {
            self.give(Input::Insert { drive: other, disk: Box::new(Floppy::none()) });
        }
        self.give(Input::Insert { drive, disk: Box::new(floppy) });
    }

    /// Brings [`Self::drives`] up to date with what the machine has written.
    pub fn read_drives(&mut self) {
        let Some(apple) = self.guest.apple() else { return };
        let Drives { disks, inserted } = &mut self.drives;
        for (drive, id) in (1..).zip(inserted) {
            let floppy = disks.iter_mut().find(|floppy| Some(&floppy.label.id) == id.as_ref());
            if let Some((floppy, disk)) = floppy.zip(apple.disk(drive)) {
                floppy.disk = disk.clone();
            }
        }
    }

    /// Runs until `step` steps have begun, the machine is blocked with nothing to give it, or the inputs are over.
    /// It also returns after [`Output::BATCH`] bytes of output, so that a caller can pass them on.
    pub fn run_to(&mut self, step: u64, inputs: &mut impl Inputs, sink: &mut Sink) -> Result<()> {
        self.apply_patches()?;
        // What a key or the start leads to is run even with no steps to spare, so that the next step is known.
        self.is_roused = true;
        let mut put_out = 0;
        loop {
            inputs.feed(self)?;
            let has_arrived = !self.is_roused && (self.steps() >= step || put_out >= Output::BATCH);
            if self.block.is_some() || has_arrived || inputs.is_over() {
                return Ok(());
            }
            let output = self.run(inputs.next_due().min(step).saturating_sub(self.steps()));
            put_out += output.size();
            inputs.observe(self, &output);
            sink(output)?;
        }
    }

    fn run(&mut self, budget: u64) -> Output {
        let stop =
            if self.settles { self.guest.run_settled(budget) } else { self.guest.run(budget) };
        self.block = Some(stop).filter(|stop| !matches!(stop, Stop::BudgetSpent | Stop::Paused));
        self.is_roused = false;
        let (output, wait) = (self.guest.take_output(), self.wait());
        self.dialogue.note(&output.text, wait);
        output
    }
}
