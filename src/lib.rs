//! Runs original Eamon adventures and PDP-11 programs, unmodified and with no ROM.
//!
//! [`Replay`] runs a disk image, a listing or a PDP-11 program with no display, types keys at it,
//! and gives back what the real machine would have printed:
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("greet.bas");
//! std::fs::write(&path, r#"10 INPUT "NAME? ";N$: PRINT "HAIL, ";N$"#)?;
//!
//! let outcome = trapdoor_vm::Replay::new(&path).keys("SAM\n").run()?;
//! assert_eq!(outcome.transcript(), "NAME? SAM\nHAIL, SAM\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cli;
mod dap;
mod error;
mod flags;
mod guarded;
mod host;
mod player;
mod replay;
mod sound;
mod terminal;
mod window;

#[doc(hidden)]
pub use cli::run_command_line;
pub use error::Error;
pub use replay::{Outcome, Replay};
