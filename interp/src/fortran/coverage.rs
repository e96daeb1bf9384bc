//! Which statements run. A site is the index of a statement's operation, counted through all the programs.

use std::sync::{Arc, Mutex, PoisonError};

use super::Fortran;
use super::program::Program;
use crate::tally::Tally;

/// A process's part of the tally.
#[derive(Clone, Debug)]
pub(super) struct Counter {
    tally: Arc<Mutex<Tally>>,
    first_site: usize,
}

impl Counter {
    /// What counts an operation, for the length of a run.
    pub(super) fn open(&self) -> impl FnMut(usize) {
        let mut tally = self.tally.lock().unwrap_or_else(PoisonError::into_inner);
        move |op| tally.count((self.first_site + op) as u32)
    }
}

impl Fortran {
    /// Each program with its first site.
    fn counted(&self) -> impl Iterator<Item = (&Program, usize)> {
        self.started.iter().scan(0, |next, (_, program)| {
            Some((&**program, std::mem::replace(next, *next + program.ops.len())))
        })
    }

    /// Counts from now on, together with all copies that are made later.
    pub fn count_coverage(&mut self) {
        let sites = self.counted().map(|(program, _)| program.ops.len()).sum();
        let tally = Arc::new(Mutex::new(Tally::of(sites)));
        let pids = self.started.iter().map(|started| started.0);
        let firsts: Vec<_> = pids.zip(self.counted().map(|counted| counted.1)).collect();
        for (pid, process) in self.runtime.processes_mut() {
            let first = firsts.iter().find(|first| first.0 == pid);
            process.counter =
                first.map(|&(_, first_site)| Counter { tally: tally.clone(), first_site });
        }
        self.tally = Some(tally);
    }

    /// Adds the statements that have been begun since the last call to `hits`.
    pub fn take_hits(&mut self, hits: &mut Vec<u32>) {
        if let Some(tally) = &self.tally {
            tally.lock().unwrap_or_else(PoisonError::into_inner).take(hits);
        }
    }

    /// The site, file and line of each executable statement.
    pub fn sites(&self) -> impl Iterator<Item = (u32, &str, u32)> {
        self.counted().flat_map(|(program, first)| {
            program.statements().map(move |(op, file, line)| ((first + op) as u32, file, line))
        })
    }

    /// The operations at which the calls of all processes stand. They tell one wait for input from another.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.runtime.processes().flat_map(|(_, process)| process.stack().map(|(_, op)| op))
    }

    /// The bytes of the processes' data, which each copy has for itself.
    pub fn data_size(&self) -> usize {
        self.runtime.processes().map(|(_, process)| process.memory.len()).sum()
    }
}
