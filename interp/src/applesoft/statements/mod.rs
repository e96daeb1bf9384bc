//! What statements do once their arguments are evaluated, and the prompt that they start from.
//!
//! A routine here starts with its caller's return address on the stack. `Ok` returns there.

mod control;
mod display;
mod edit;
mod errors;
mod input;
mod list;
mod memory;
mod message;
mod print;
mod prompt;

pub(super) use memory::EMPTY_STACK;
pub(super) use message::Piece;
