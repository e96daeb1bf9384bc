//! Applesoft's entry points: which routine a jump to each address runs.
//!
//! To add one, name it in `trapdoor_roms::entry` and give it a row in the table for its subject.

/// A routine that always returns, from an expression in the machine and its registers.
macro_rules! returning {
    (|$basic:ident, $cpu:pat_param| $body:expr) => {
        |$basic| {
            let $cpu = $basic.apple.cpu;
            $body;
            Ok(())
        }
    };
}

mod arithmetic;
mod evaluation;
mod graphics;
mod program;
mod statements;
mod strings;
#[cfg(test)]
mod tests;

use trapdoor_roms::entry;

use super::error::{Exit, Flow};
use super::op::Phrase;
use super::{Applesoft, Routine};

/// Applesoft ends here.
const MONITOR: u16 = 0xF800;

#[inline(always)]
pub(super) fn routine(address: u16) -> Option<Routine> {
    match address {
        // Every PRINT ends there.
        entry::STATEMENT_DONE => Some(Applesoft::next_statement),
        MONITOR.. => None,
        _ => look_up(address),
    }
}

fn look_up(address: u16) -> Option<Routine> {
    program::routine(address)
        .or_else(|| evaluation::routine(address))
        .or_else(|| strings::routine(address))
        .or_else(|| arithmetic::routine(address))
        .or_else(|| graphics::routine(address))
        .or_else(|| statements::routine(address))
}

impl Applesoft {
    /// Runs the routine that was called as a phrase: see `compile::routine`.
    fn compile_routine(&mut self) -> Flow {
        Err(Exit::Evaluate(Phrase::Routine(self.apple.cpu.pc)))
    }

    /// The address with its high byte in X and its low byte in A.
    fn xa(&self) -> u16 {
        u16::from_le_bytes([self.apple.cpu.a, self.apple.cpu.x])
    }
}
