//! The languages: Applesoft and Integer BASIC on the Apple II, and FORTRAN on the 16-bit runtime.
//!
//! This crate is internal to Trapdoor and may change in any release; use `trapdoor-vm`.

pub mod applesoft;
pub mod basic;
pub mod fortran;
pub mod integer;
mod listing_error;
pub mod pasted;
mod revision;
mod tally;
