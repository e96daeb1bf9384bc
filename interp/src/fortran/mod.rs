//! FORTRAN 77, with what Unix and DEC added to it, as a process of the 16-bit runtime.
//!
//! [`Program::compile`] takes sources through `source`, `syntax` and `compile` to flat operations.
//! A [`Fortran`] machine runs one or more programs as a pipeline.

mod arithmetic;
mod compile;
mod inspect;
mod io;
mod library;
mod machine;
mod program;
mod run;
mod settings;
mod source;
mod syntax;
mod types;

pub use inspect::{Block, Frame, Location, Position, Variable};
pub use library::Library;
pub use machine::{Fortran, Launch};
pub use program::Program;
pub use settings::{Dialect, LARGEST_MEMORY, SMALL_MEMORY, Settings};
pub use source::{ReadSource, SourceError, normalize};

#[cfg(test)]
mod tests;
