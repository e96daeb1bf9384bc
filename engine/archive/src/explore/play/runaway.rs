//! Tells an endless loop from a long wait. Each loop is run to the limit only once.

use foldhash::fast::FixedState;
use std::collections::HashMap;
use std::hash::BuildHasher;

use trapdoor_core::Guest;

use super::ending::{Crash, running_line};

/// The steps between two looks at a turn, and the looks after which it is endless.
/// For BASIC that is over an hour on a real Apple.
const BASIC: (u64, u32) = (5_000, 400);
const OTHER: (u64, u32) = (200_000, 500);
/// Machine code takes this many steps in the time of a statement, and more.
const INSTRUCTIONS_IN_A_STATEMENT: u32 = 20;
/// How many of the last slices show what the loop is.
const TELLING_SLICES: usize = 100;

pub(super) fn slice(guest: &Guest) -> u64 {
    if guest.apple().is_some() { BASIC.0 } else { OTHER.0 }
}

/// The loops that are known to be endless, by the places that a slice of each passes.
#[derive(Default)]
pub(super) struct Loops(HashMap<u64, Crash, FixedState>);

/// The slices of one wait for the machine.
#[derive(Default)]
pub(super) struct Watch {
    /// Each with its signature and its lowest site or line.
    slices: Vec<(u64, Option<u32>)>,
    work: u32,
}

impl Watch {
    /// Takes in a slice in which these places were passed.
    pub(super) fn judge(
        &mut self,
        loops: &mut Loops,
        guest: &Guest,
        hits: &[u32],
    ) -> Option<Crash> {
        let hash = |value: u32| FixedState::default().hash_one(value);
        let line = running_line(guest).map(u32::from);
        let sites = hits.iter().map(|&hit| hash(hit)).reduce(u64::wrapping_add);
        let signature = sites.unwrap_or_else(|| !hash(line.unwrap_or(0)));
        // What the turn did before it came to the loop is in its first slice.
        if let Some(known) = loops.0.get(&signature).filter(|_| !self.slices.is_empty()) {
            return Some(known.clone());
        }
        let lowest = match guest.apple() {
            Some(basic) => {
                let lines = hits.iter().filter_map(|&hit| basic.site(hit));
                lines.map(|site| site.line.into()).min().or(line)
            }
            None => hits.iter().copied().min(),
        };
        self.slices.push((signature, lowest));
        let is_machine_code = guest.apple().is_some_and(|basic| {
            basic.integer().is_none() && !basic.apple().is_firmware(basic.apple().cpu.pc)
        });
        self.work += if is_machine_code { 1 } else { INSTRUCTIONS_IN_A_STATEMENT };
        let most = if guest.apple().is_some() { BASIC.1 } else { OTHER.1 };
        (self.work >= most * INSTRUCTIONS_IN_A_STATEMENT).then(|| self.condemn(loops, guest))
    }

    fn condemn(&self, loops: &mut Loops, guest: &Guest) -> Crash {
        let last = &self.slices[self.slices.len().saturating_sub(TELLING_SLICES)..];
        let lowest = last.iter().filter_map(|slice| slice.1).min();
        let crash = match guest {
            Guest::Fortran(machine) => {
                let site = machine.sites().find(|site| Some(site.0) == lowest);
                let (file, line) = site.map(|(_, file, line)| (file.to_owned(), line)).unzip();
                Crash::endless(guest, file, line)
            }
            _ => Crash::endless(guest, None, lowest),
        };
        loops.0.extend(last.iter().map(|slice| (slice.0, crash.clone())));
        crash
    }
}
