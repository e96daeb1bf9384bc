//! The debugger, apart from any front end.
//!
//! It runs a guest as play does, in budgets of one step when it has something to look for, so the
//! machines pay nothing for it. A moment is a count of steps. The history reaches any past moment from a
//! snapshot; `forward` and `backward` look for the moment to stop at; `targets` says what each kind
//! of machine shows.

mod debugger;
#[cfg(fuzzing)]
pub mod fuzzing;
mod halt;
mod points;
mod programs;
pub mod script;
mod start;
mod state;
pub mod targets;
pub mod trace;

pub use debugger::{Debugger, Reply, Writer};
pub use halt::{Halt, Reason, Stride};
pub use points::{Catching, Request};
pub use programs::Listing;
pub use start::{Start, Subject};
