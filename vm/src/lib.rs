//! The machines, their console and their disks. Nothing here knows a language, does I/O or reads a clock.
//!
//! This crate is internal to Trapdoor and may change in any release; use `trapdoor-vm`.

pub mod apple2;
pub mod console;
pub mod disk;
mod machine;
pub mod pdp11;

pub use machine::{Fault, KeyWait, Machine, Stop};
