//! This computer's file system: what the engine reads and keeps through it, and what the commands write to it.

mod files;
mod output;
mod store;
pub(crate) mod write;

pub(crate) use files::files;
pub(crate) use output::{Expected, Originals, OutputFile, write_for_debugger};
pub(crate) use store::data_folder;
