//! A machine part of the way through its inputs.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use trapdoor_machine::console::Output;
use trapdoor_machine::{KeyWait, Stop};

use super::driver::{Driver, Inputs, Sink};
use super::input::{Event, Input};
use crate::error::Result;
use crate::floppy::Floppy;
use crate::notices::Notices;
use crate::open::Opened;

/// A machine that has not run yet, and all that it will be given.
#[derive(Clone)]
pub struct Start<S> {
    /// The machine and its disks.
    pub driver: Driver,
    /// These come first, each at its moment.
    pub events: Vec<Event>,
    /// These come after them.
    pub inputs: S,
    /// What the user should be told about it, now and as it runs.
    pub notices: Notices,
    /// The files that it is built from or known to read.
    pub originals: Vec<PathBuf>,
}

impl<S> Start<S> {
    /// With no events and nothing to tell.
    pub fn new(driver: Driver, inputs: S) -> Self {
        Self {
            driver,
            events: Vec::new(),
            inputs,
            notices: Notices::default(),
            originals: Vec::new(),
        }
    }

    /// A program that has just been opened.
    pub fn of(
        Opened { guest, drives, originals, notices, patches, .. }: Opened,
        inputs: S,
    ) -> Self {
        let mut start = Self { originals, ..Self::new(Driver::new(guest, drives), inputs) };
        start.driver.patches = patches;
        start.notices.tell_all(notices);
        start
    }

    /// Refuses a patch that fits nothing which the game starts with or is given, nor any of some `others`.
    pub fn check_patches(&self, others: impl Iterator<Item = Floppy>) -> Result<()> {
        let given = self.events.iter().filter_map(|event| match &event.input {
            Input::Insert { disk, .. } => Some(&**disk),
            _ => None,
        });
        let floppies = self.driver.drives.disks.iter().chain(given).cloned().chain(others);
        self.driver.patches.check(self.driver.listing(), floppies.map(|floppy| floppy.disk))
    }

    /// The same, with other inputs after the events.
    pub fn map<T>(self, change: impl FnOnce(S) -> T) -> Start<T> {
        let Self { driver, events, inputs, notices, originals } = self;
        Start { driver, events, inputs: change(inputs), notices, originals }
    }
}

/// All that it takes to go on from one moment, apart from the events, which all moments share.
#[derive(Clone)]
pub struct Moment<S> {
    driver: Driver,
    /// What follows the events, as far as it has got.
    pub inputs: S,
    /// How many of the events have been given.
    pub(crate) given: usize,
}

impl<S> Deref for Moment<S> {
    type Target = Driver;

    fn deref(&self) -> &Driver {
        &self.driver
    }
}

impl<S> DerefMut for Moment<S> {
    fn deref_mut(&mut self) -> &mut Driver {
        &mut self.driver
    }
}

impl<S: Inputs> Moment<S> {
    /// The first moment, and the events that lie ahead of it.
    pub fn first(Start { driver, events, inputs, .. }: Start<S>) -> (Self, Vec<Event>) {
        (Self { driver, inputs, given: 0 }, events)
    }

    /// As [`Driver::run_to`], on the events and then on the inputs.
    pub fn run_to(&mut self, step: u64, events: &[Event], sink: &mut Sink) -> Result<()> {
        let mut playback =
            Playback { events, given: &mut self.given, then: &mut self.inputs, stops: false };
        self.driver.run_to(step, &mut playback, sink)
    }

    /// The same, but it ends with the last event.
    pub(crate) fn play_back_to(
        &mut self,
        step: u64,
        events: &[Event],
        sink: &mut Sink,
    ) -> Result<()> {
        let mut playback =
            Playback { events, given: &mut self.given, then: &mut self.inputs, stops: true };
        self.driver.run_to(step, &mut playback, sink)
    }

    /// Runs all the way to `step`, or until the machine is blocked, and drops the output.
    pub fn reach(&mut self, step: u64, events: &[Event]) -> Result<()> {
        loop {
            self.run_to(step, events, &mut |_| Ok(()))?;
            if self.block.is_some() || self.steps() >= step {
                return Ok(());
            }
        }
    }
}

/// Gives a machine its events again, each at its moment.
struct Playback<'a, S> {
    events: &'a [Event],
    given: &'a mut usize,
    then: &'a mut S,
    stops: bool,
}

impl<S: Inputs> Inputs for Playback<'_, S> {
    fn feed(&mut self, driver: &mut Driver) -> Result<()> {
        while let Some(event) = self.events.get(*self.given) {
            // A machine that has ended takes no keys, but may still be rebooted.
            if driver.has_ended() && matches!(event.input, Input::Key(_) | Input::EndOfFile) {
                return Ok(());
            }
            if event.is_edit() {
                // An edit needs its very moment, and a debugger's keys go on meanwhile, as they are no events.
                let has_come = driver.steps() >= event.step
                    && event.waiting == driver.block.is_some()
                    && (event.waiting || !driver.is_roused);
                if !has_come && !self.stops && self.events[*self.given..].iter().all(Event::is_edit)
                {
                    return self.then.feed(driver);
                } else if !has_come && driver.block.is_none() {
                    return Ok(());
                }
            }
            let wait = driver.block.as_ref().map(|_| driver.wait().unwrap_or(KeyWait::Key));
            if !event.is_due(driver.steps(), wait) {
                if driver.block == Some(Stop::WantsKey(KeyWait::Polling)) {
                    driver.go_on();
                }
                return Ok(());
            }
            *self.given += 1;
            driver.give(event.input.clone());
        }
        if self.stops { Ok(()) } else { self.then.feed(driver) }
    }

    fn observe(&mut self, driver: &Driver, output: &Output) {
        self.then.observe(driver, output);
    }

    fn next_due(&self) -> u64 {
        match self.events.get(*self.given) {
            Some(event) if event.waiting => u64::MAX,
            Some(event) => event.step,
            None => self.then.next_due(),
        }
    }

    fn is_over(&self) -> bool {
        *self.given == self.events.len() && (self.stops || self.then.is_over())
    }
}
