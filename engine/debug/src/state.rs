//! A machine at one moment, with what the debugger follows beside it.

use std::sync::Arc;

use trapdoor_core::drive::{self, Driver, Inputs, Moment, Typist};
use trapdoor_core::{Guest, Result};
use trapdoor_eamon::Policy;
use trapdoor_machine::console::Output;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::{Fault, Stop};

use super::start::Start;
use super::targets::{self, Next};

pub type State = Moment<Tracked>;

/// The name and the drives at the last command that could load a program.
pub struct Origin {
    pub name: String,
    pub disks: Vec<Disk>,
}

/// The keys that follow the events, and what the disk commands have told so far.
#[derive(Clone)]
pub struct Tracked {
    pub typist: Typist<Policy>,
    /// The events hold what Eamon's policy did on the way, so it joins in only after them.
    has_taken_over: bool,
    pub origin: Arc<Origin>,
    pub last_disk_command: Option<String>,
}

impl Tracked {
    pub fn start(mut start: Start) -> drive::Start<Self> {
        start.driver.settles = true;
        // Listings are to show the patched game from the first.
        if let Err(error) = start.driver.apply_patches() {
            start.driver.block = Some(Stop::Fault(Fault(error.to_string())));
        }
        let origin = Arc::new(Origin { name: String::new(), disks: disks_of(&start.driver.guest) });
        start.map(|typist| Self { typist, has_taken_over: false, origin, last_disk_command: None })
    }
}

impl Inputs for Tracked {
    fn feed(&mut self, driver: &mut Driver) -> Result<()> {
        self.has_taken_over = true;
        self.typist.feed(driver)
    }

    fn observe(&mut self, driver: &Driver, output: &Output) {
        if self.has_taken_over {
            self.typist.observe(driver, output);
        }
        for command in &output.disk_commands {
            let loaded =
                ["RUN", "LOAD", "CHAIN", "-"].iter().find_map(|it| command.strip_prefix(it));
            if let Some(name) = loaded.and_then(|rest| rest.split(',').next()) {
                self.origin =
                    Arc::new(Origin { name: name.trim().into(), disks: disks_of(&driver.guest) });
            }
            self.last_disk_command = Some(command.clone());
        }
    }
}

/// Where a machine stands, for one who steps through it.
pub trait Stepping {
    fn next(&self) -> Next;

    /// Whether a step by statement can stop here. In a program with no source, any instruction will do.
    fn is_at_statement(&self) -> bool;
}

impl Stepping for Driver {
    #[inline]
    fn next(&self) -> Next {
        if self.block.is_some() { Next::Rest } else { targets::of(&self.guest).next() }
    }

    fn is_at_statement(&self) -> bool {
        match self.next() {
            Next::Statement { .. } => true,
            Next::Instruction(_) => matches!(self.guest, Guest::Pdp11(_)),
            Next::Typed | Next::Rest => false,
        }
    }
}

pub(crate) fn disks_of(guest: &Guest) -> Vec<Disk> {
    [1, 2].into_iter().filter_map(|drive| guest.apple()?.disk(drive).cloned()).collect()
}
