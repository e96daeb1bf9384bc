//! Where the host keeps what outlasts a run.

mod memory;

use std::any::Any;
use std::io;
use std::path::PathBuf;

pub use memory::MemoryStore;

/// One step of a batch. A name has `/` between its parts.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// Gives a name this content.
    Put(&'a str, &'a [u8]),
    /// Moves what has the first name, if anything has, to the second.
    Rename(&'a str, &'a str),
    /// Removes what has the name, if anything has.
    Remove(&'a str),
}

/// Something that is stored.
#[derive(Clone, Debug)]
pub struct Listed {
    /// Its whole name.
    pub name: String,
    /// Greater for what was put later. Renaming leaves it alone.
    pub written: u128,
    /// When that was, by the user's clock.
    pub time: String,
}

/// Keeps others out until it is dropped.
pub type Guard = Box<dyn Any>;

/// Named contents, which several running copies of Trapdoor may share.
pub trait Store {
    /// The content of a name, if it has any.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// All that is under a folder, at any depth.
    fn list(&self, folder: &str) -> Vec<Listed>;

    /// Makes the changes in order, each in one step, and none before all new content is safe.
    fn apply(&self, batch: &[Change]) -> io::Result<()>;

    /// Waits until no other copy is at what games share.
    fn lock(&self) -> io::Result<Guard>;

    /// Takes a name for this copy alone. `None` if it is taken.
    fn claim(&self, name: &str) -> io::Result<Option<Guard>>;

    /// Where a user would look for a name.
    fn place(&self, name: &str) -> PathBuf;
}
