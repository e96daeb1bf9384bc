//! The calls of a process, as a fault reports them and as a snapshot must have them.

use std::fmt::Write;
use std::sync::Arc;

use super::{Activation, Process};
use crate::fortran::Program;

impl Process {
    /// Gives a process from a snapshot its program. False if it points outside that, or outside itself.
    pub fn adopt(&mut self, program: &Arc<Program>) -> bool {
        self.program = program.clone();
        let (ops, mut end) = (program.ops.len(), 0);
        let fits = |call: &Activation| {
            let entry =
                program.routines.get(call.routine).and_then(|_| program.entry(call.routine));
            let follows =
                call.base == end && call.result.is_none_or(|result| result < end.max(1) - 1);
            end += entry.map_or(0, |entry| program.units[entry.unit].registers);
            let stacked = call.stack.iter().all(|&top| top <= self.memory.len());
            entry.is_some() && follows && stacked && call.call.max(call.resume) < ops
        };
        !self.calls.is_empty()
            && self.calls.iter().all(fits)
            && end == self.registers.len()
            && self.next < ops
            && self.top <= self.memory.len()
            && self.transfers.iter().all(|transfer| transfer.fits(program, end))
    }

    /// Each call with the operation that it has reached, the newest first.
    pub fn stack(&self) -> impl Iterator<Item = (&Activation, usize)> {
        let calls = self.calls.iter().rev();
        calls.clone().zip(std::iter::once(self.next).chain(calls.map(|call| call.call)))
    }

    /// The call stack as lines of text, with the middle of a deep one left out.
    pub(super) fn trace(&self) -> String {
        const ENDS: usize = 6;
        let (program, depth, mut trace) = (&self.program, self.calls.len(), String::new());
        for (level, (call, op)) in self.stack().enumerate() {
            let Some((entry, place)) = program.entry(call.routine).zip(program.place(op)) else {
                continue;
            };
            if level < ENDS || level + ENDS >= depth {
                let (file, text) = (&program.sources.file(place).name, program.sources.text(place));
                let _ = write!(trace, "\n  in {} at {file}:{}: {text}", entry.name, place.line);
            } else if level == ENDS {
                let _ = write!(trace, "\n  ... {} more calls", depth - 2 * ENDS);
            }
        }
        trace
    }
}
