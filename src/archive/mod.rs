//! Tools for a collection of disk images: finding, opening, changing, checking and comparing them.

mod change;
pub(crate) mod diff;
mod extract;
mod file_type;
mod insert;
pub(crate) mod lint;
mod manifest;
mod opened;
pub(crate) mod program;
pub(crate) mod shelf;
pub(crate) mod survey;
mod text;
pub(crate) mod verify;

pub(crate) use change::{Editor, write_new};
pub(crate) use extract::{export, extract_all};
pub(crate) use file_type::{Kind, aux_type, type_name};
pub(crate) use insert::{Hints, put};
pub(crate) use opened::Opened;

/// `count` and the noun that goes with it.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
