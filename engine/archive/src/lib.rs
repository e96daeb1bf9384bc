//! Tools for a collection of disk images: opening, changing, checking and comparing them.
//!
//! They write nothing. What they make, they hand to the host.

mod change;
pub mod diff;
pub mod explore;
mod extract;
mod file_type;
mod incoming;
mod insert;
pub mod lint;
mod manifest;
pub mod map;
mod opened;
pub mod patch;
mod program;
pub mod site;
mod subject;
pub mod survey;
mod text;
pub mod verify;

pub use change::Editor;
pub use extract::{Export, Extracted, Extraction, export, extract_all};
pub use file_type::{Type, aux_type, type_name};
pub use insert::{Hints, put};
pub use opened::Opened;
pub use subject::Subject;
