//! Trapdoor's own firmware data. No byte of code here comes from Apple or DEC.
//!
//! This crate is internal to Trapdoor and may change in any release; use `trapdoor-vm`.

/// Declares addresses, one a row, each with its meaning.
macro_rules! addresses {
    ($($name:ident = $address:literal $meaning:literal)*) => {
        $(#[doc = $meaning] pub const $name: u16 = $address;)*
    };
}

pub mod card;
pub mod dos;
pub mod entry;
pub mod font;
pub mod image;
pub mod integer;
pub mod tables;
pub mod zp;
