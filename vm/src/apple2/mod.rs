//! An enhanced Apple //e, with its firmware and DOS written in Rust.

pub mod graphics;
mod memory;

pub use memory::Memory;
