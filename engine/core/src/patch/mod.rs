//! Patches: small, readable files that change a game by BASIC line and by text record.
//!
//! docs/patches.md has the format. A change that has been made already is passed over, so a disk
//! that comes back into a drive is not patched twice.

mod given;
mod lines;
mod model;
mod on_disk;
mod parts;
mod read;
#[cfg(test)]
mod tests;

pub use given::Patches;
pub use model::{Action, Change, Hunk, Patch, Row, Sign, Unit, sum};
pub use on_disk::{Misfit, text_of};
pub use parts::{record, text_lines, with_bit_7_turned};
