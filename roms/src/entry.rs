//! The ROM's entry points, by their historical names. A jump to one of them runs Rust.
//!
//! Some are not entries but places in the middle of a routine, after a call that may have to wait
//! or run machine code. They are what the stack holds meanwhile, as it does on a real machine.

mod arithmetic;
mod display;
mod evaluation;
mod monitor;
mod program;

pub use arithmetic::*;
pub use display::*;
pub use evaluation::*;
pub use monitor::*;
pub use program::*;

/// The places of an RTS that ends a routine. Programs call them for a delay, or to find where they are.
pub const RETURNS: [u16; 28] = [
    0xD392, 0xD3D5, 0xD648, 0xD696, 0xD857, 0xD96A, 0xD9A2, 0xDB02, 0xE79F, 0xF600, 0xF831, 0xF961,
    0xFB2E, 0xFBD8, 0xFBEF, 0xFBFC, 0xFEC2, 0xFEC4, 0xFCB3, 0xFCC8, 0xFDC5, 0xFE17, IDROUTINE,
    0xFE7F, 0xFE88, 0xFF49, IORTS, 0xFFCB,
];
