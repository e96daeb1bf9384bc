//! The 16-bit runtime: processes that share files, pipes and a teletype.
//!
//! A [`Runtime`] schedules any kind of [`Process`]. A process reaches the world through its [`System`], where a call
//! that would have to wait does nothing and gives [`Errno::WouldBlock`], so that it can be made again later.

mod binary;
pub mod clock;
pub mod cpu;
mod errno;
mod files;
mod kernel;
mod rt11;
mod runtime;
mod snapshot;
mod system;
#[cfg(test)]
mod tests;
mod unix;

pub use binary::{Binary, LoadError};
pub use errno::Errno;
pub use files::{Files, MAX_FILES, MAX_WRITTEN_BYTES, Written};
pub use kernel::{Fd, MAX_DESCRIPTORS, MAX_PROCESSES, PIPE_CAPACITY, Pid, STDERR, STDIN, STDOUT};
pub use rt11::is_save_image;
pub use runtime::{Pause, Process, Runtime};
pub use snapshot::{Snapshot, SnapshotError, fingerprint};
pub use system::{Open, System};
pub use unix::{NAME_LENGTH, is_a_out};
