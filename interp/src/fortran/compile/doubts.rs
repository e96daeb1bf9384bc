//! Signs that a program was written for other sizes than those it is being compiled with.

use super::Compiler;
use super::scope::{Value, Word};
use crate::fortran::source::Place;
use crate::fortran::types::{Type, wrap};

/// Inference compares counts, for which this many are enough.
const MOST_DOUBTS: usize = 1000;

#[derive(Debug)]
pub(in crate::fortran) struct Doubt {
    pub place: Place,
    pub reason: String,
    /// Whether something in the source is lost, which the player is warned of.
    pub loses: bool,
}

impl Compiler<'_> {
    pub(super) fn doubt(&mut self, loses: bool, reason: String) {
        if self.program.doubts.len() < MOST_DOUBTS {
            self.program.doubts.push(Doubt { place: self.place, reason, loses });
        }
    }

    /// Notes a constant that is wider than the integer which it goes into or meets.
    pub(super) fn check_width(&mut self, value: &Value, other: Type, loses: bool) {
        if let (&Value::Word(Type::Integer(_), Word::Constant(number)), Type::Integer(bytes @ 2..)) =
            (value, other)
            && wrap(number, bytes) != number
        {
            // All ones in the top half is how programs write a mask for a short integer.
            let loses = loses && number as u64 >> (8 * bytes).min(63) != 0;
            self.doubt(loses, format!("{number} does not fit in {other}"));
        }
    }

    /// Notes text of which a number has room for only a part.
    pub(super) fn check_text(&mut self, text: &[u8], ty: Type) {
        if text.trim_ascii_end().len() > ty.size() as usize {
            let shown = text[..text.len().min(20)].escape_ascii();
            self.doubt(true, format!("'{shown}' does not fit in {ty}"));
        }
    }
}
