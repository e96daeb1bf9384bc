//! What the fuzz target needs of this crate.

use trapdoor_core::Guest;
use trapdoor_core::drive::{Driver, Keys, Typist};
use trapdoor_core::files::MemoryFiles;

use crate::{Debugger, Start, script};

/// Obeys debugger commands, a line each.
pub fn debug(guest: Guest, commands: &str) {
    let typist = Typist::new(&MemoryFiles::of([("", ""); 0]), Keys::default());
    let mut debugger =
        Debugger::new(Start::new(Driver::new(guest, Default::default()), typist), "fuzz");
    debugger.max_steps = 300;
    let commands = commands.lines().map(|line| Ok(line.into()));
    let _ = script::run(&mut debugger, commands, &mut std::io::sink(), |_| ());
}
