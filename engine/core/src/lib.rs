//! What all of Trapdoor's features stand on: reading files, telling what they are, and driving a machine.
//!
//! Nothing here touches a file, a clock or a thread. The host lends its files through [`files::Files`].

pub mod drive;
mod error;
pub mod files;
mod floppy;
mod guest;
mod hash;
pub mod merge;
mod notices;
pub mod on_disk;
pub mod open;
mod options;
pub mod patch;
mod prompt_filter;
pub mod recording;
pub mod replay;
mod source;
pub mod text;

pub use error::{AboutFile, Error, Result, refuse};
pub use floppy::{Drives, Floppy, Label, disk_id};
pub use guest::Guest;
pub use hash::{TranscriptHash, sha256};
pub use notices::Notices;
pub use options::{Basic, Boot, Columns, Dos, Options};
pub use prompt_filter::PromptFilter;
pub use source::{Content, Source};
