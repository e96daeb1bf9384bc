//! Applesoft BASIC.

pub mod float;
pub mod listing;
mod name;
mod scan;
mod token;
mod tokenizer;
