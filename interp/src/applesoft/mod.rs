//! Applesoft BASIC.

pub mod float;
