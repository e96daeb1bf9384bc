//! Trapdoor's own errors, as opposed to those that a guest reports on its screen.

use std::fmt::Display;
use std::io;
use std::path::Path;

use trapdoor_machine::Fault;

use crate::text::printable;

/// A value, or one of Trapdoor's own errors.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why Trapdoor could not go on. It displays as a message for the user, free of control characters.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable(.message))]
pub struct Error {
    message: String,
    closed_pipe: bool,
}

impl Error {
    /// An error with this message.
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), closed_pipe: false }
    }

    /// An error that names a file and the cause.
    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }

    /// A failure to write to standard output.
    pub fn output(cause: io::Error) -> Self {
        let closed_pipe = cause.kind() == io::ErrorKind::BrokenPipe;
        Self { message: format!("cannot write the output: {cause}"), closed_pipe }
    }

    /// Whether the reader of our output has gone, which is no failure of ours.
    pub fn is_closed_pipe(&self) -> bool {
        self.closed_pipe
    }
}

/// Fails with this message.
pub fn refuse<T>(why: impl Display) -> Result<T> {
    Err(Error::new(why))
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::new(fault)
    }
}

/// Puts a file's name in front of any error.
pub trait AboutFile<T> {
    /// The same result, with an error that names `path`.
    fn about(self, path: &Path) -> Result<T>;
}

impl<T, E: Display> AboutFile<T> for Result<T, E> {
    fn about(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::file(path, cause))
    }
}
