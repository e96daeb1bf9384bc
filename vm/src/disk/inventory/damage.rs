//! What can be wrong with a disk.

use std::fmt;

use serde::Serialize;

/// The kinds of damage. Their names in JSON do not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DamageKind {
    /// The file is truncated, fails its checksum or is no image at all.
    BadImage,
    /// The disk is not blank, but has no file system that Trapdoor knows.
    NoFileSystem,
    /// A list, index or directory loops, or points off the disk.
    BadChain,
    /// The image could not capture a sector.
    Unreadable,
    /// Two files have the same sector, or one has it twice.
    CrossLinked,
    /// A sector is in use but marked as free, so the next write may take it.
    MarkedFree,
    /// A file has fewer bytes than its length says.
    ShortFile,
    /// The lines of a program do not link up.
    GarbledProgram,
    /// A sector is marked as used, but nothing has it.
    Lost,
    /// A whole blank track is lost, as some formatting programs leave it. This is only a note.
    SetAside,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Damage {
    /// What kind of thing.
    pub kind: DamageKind,
    /// The file that it is wrong with, if it is one.
    pub file: Option<String>,
    /// What and where, for a person.
    pub message: String,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        f.write_str(&self.message)
    }
}
