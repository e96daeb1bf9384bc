//! `--trace` and `--profile`: a replay once more, a statement at a time.

use std::collections::BTreeMap;
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use trapdoor_core::{Guest, Result};
use trapdoor_roms::zp;

use super::programs::{Listing, Programs};
use super::start::Start;
use super::state::{State, Stepping, Tracked};
use super::targets::{self, Next};

const BUFFER: usize = 1 << 16;

/// How often each line of a program was begun.
struct Counts {
    listing: Rc<Listing>,
    by_line: BTreeMap<u32, u64>,
}

/// Takes the rows of a trace, many at a time.
pub type Rows<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Follows a run for its first `steps` steps. Gives its profile, which is only whole if it is wanted.
pub fn follow(
    start: Start,
    title: &str,
    steps: u64,
    mut trace: Option<Rows>,
    wants_profile: bool,
) -> Result<String> {
    let (mut state, events) = State::first(Tracked::start(start));
    let programs = Programs::new(&state.guest, title);
    let mut profiles = Profiles::new(&state, &programs);
    let names_files = profiles.counts.len() > 1;
    let (mut rows, mut step) = (Vec::new(), state.steps());
    loop {
        state.reach(step, &events)?;
        if state.block.is_some() || step >= steps {
            break;
        }
        step = state.steps() + 1;
        let _ = match state.next() {
            Next::Statement { line, is_first } => {
                if is_first && (wants_profile || names_files) {
                    let name = profiles.count(&state, &programs, line);
                    rows.extend(
                        name.filter(|_| names_files).iter().flat_map(|it| it.bytes().chain([b':'])),
                    );
                }
                writeln!(rows, "{line}")
            }
            Next::Instruction(address) if state.is_at_statement() => {
                profiles.count_instruction(&state, address);
                writeln!(rows, "{address:06o}")
            }
            _ => Ok(()),
        };
        if rows.len() > BUFFER {
            trace.iter_mut().try_for_each(|write| write(&rows))?;
            rows.clear();
        }
    }
    trace.iter_mut().try_for_each(|write| write(&rows))?;
    Ok(profiles.text(&state.guest))
}

struct Profiles {
    counts: Vec<Counts>,
    /// Which of them is in an Apple's memory, and what changes when another takes its place.
    running: Option<(usize, (usize, [u16; 2]))>,
    instructions: BTreeMap<u16, (u64, String)>,
}

impl Profiles {
    /// FORTRAN's files are all known from the start, also those that never run.
    fn new(state: &State, programs: &Programs) -> Self {
        let mut counts = Vec::new();
        if let Guest::Fortran(fortran) = &state.guest {
            for listing in programs.names(state).iter().filter_map(|it| programs.named(state, it)) {
                let lines = fortran.statement_lines(&listing.name).into_iter();
                counts.push(Counts { by_line: lines.map(|line| (line, 0)).collect(), listing });
            }
            counts.retain(|counts| !counts.by_line.is_empty());
        }
        Self { counts, running: None, instructions: BTreeMap::new() }
    }

    /// Counts a line, and gives the name of its program.
    fn count(&mut self, state: &State, programs: &Programs, line: u32) -> Option<&str> {
        let sign = state.guest.apple().map(|apple| {
            let ends = [zp::TXTTAB, zp::PRGEND].map(|pointer| apple.apple().memory.word(pointer));
            (Arc::as_ptr(&state.inputs.origin).addr(), ends)
        });
        let index = match self.running {
            Some((index, known)) if sign == Some(known) => index,
            _ => self.index_of(programs.running(state)?),
        };
        self.running = sign.map(|sign| (index, sign));
        let counts = &mut self.counts[index];
        *counts.by_line.entry(line).or_default() += 1;
        Some(&counts.listing.name)
    }

    fn index_of(&mut self, listing: Rc<Listing>) -> usize {
        let is_known = |Counts { listing: known, .. }: &Counts| {
            Rc::ptr_eq(known, &listing) || known.name == listing.name && known.rows == listing.rows
        };
        self.counts.iter().position(is_known).unwrap_or_else(|| {
            let by_line = listing.rows.iter().map(|row| (row.0, 0)).collect();
            self.counts.push(Counts { listing, by_line });
            self.counts.len() - 1
        })
    }

    fn count_instruction(&mut self, state: &State, address: u16) {
        let first = || (0, targets::of(&state.guest).disassemble(address).unwrap_or_default().0);
        self.instructions.entry(address).or_insert_with(first).0 += 1;
    }

    fn text(&self, guest: &Guest) -> String {
        let mut text = String::new();
        for Counts { listing, by_line } in &self.counts {
            let run = by_line.values().filter(|&&count| count > 0).count();
            text += &format!("# {}: {run} of {} lines run\n", listing.name, by_line.len());
            for (line, row) in &listing.rows {
                let count = by_line.get(line).map_or("-".into(), u64::to_string);
                let margin =
                    if guest.apple().is_some() { String::new() } else { format!("{line:4} ") };
                text += &format!("{count:>9}  {margin}{row}\n");
            }
        }
        for (address, (count, instruction)) in &self.instructions {
            text += &format!("{count:>9}  {address:06o}  {instruction}\n");
        }
        text
    }
}
