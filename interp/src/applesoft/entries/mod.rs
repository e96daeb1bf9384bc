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

use super::Routine;

pub(super) fn routine(address: u16) -> Option<Routine> {
    let tables = [program::routine, evaluation::routine, arithmetic::routine, graphics::routine];
    tables.into_iter().find_map(|table| table(address))
}
