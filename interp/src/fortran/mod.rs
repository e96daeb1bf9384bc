//! FORTRAN 66 and 77 in the [`Dialect`]s of several makers, as a process of the 16-bit runtime.
//!
//! [`Outline`] tells which files make a program, and [`Program::infer`] in which dialect it is.
//! [`Program::compile`] takes sources through `source`, `syntax` and `compile` to flat operations.
//! A [`Fortran`] machine runs one or more programs as a pipeline.

mod arithmetic;
mod compile;
mod coverage;
mod dialect;
mod foreign;
mod infer;
mod inspect;
mod io;
mod library;
mod machine;
mod notation;
mod playing;
mod program;
mod run;
mod settings;
mod source;
mod syntax;
mod types;

pub use dialect::Dialect;
pub use infer::{Inferred, Outline, programs};
pub use inspect::{Block, Frame, Location, Position, Variable};
pub use library::Library;
pub use machine::{Fortran, Launch, Outcome, Rehearsal};
pub use program::Program;
pub use run::CORE_IMAGE;
pub use settings::{LARGEST_MEMORY, SMALL_MEMORY, Settings};
pub use source::{ReadSource, SourceError, normalize};

#[cfg(test)]
mod tests;
