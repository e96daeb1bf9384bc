//! Trapdoor's own firmware data. No byte of code here comes from Apple or DEC.
//!
//! This crate is internal to Trapdoor and may change in any release; use `trapdoor-vm`.

pub mod font;
