//! What a path holds, for a command that takes an image or a program.

use std::path::Path;

use trapdoor_core::files::SharedFiles;
use trapdoor_core::{Content, Result, Source};
use trapdoor_interp::basic::Program;

use super::opened::Opened;

/// An image or a program.
pub enum Subject {
    /// A disk with a file system.
    Image(Box<Opened>),
    /// A listing or a tokenized file.
    Program(Program),
}

impl Subject {
    /// Reads what is at `path`.
    pub fn at(files: &SharedFiles, path: &Path) -> Result<Self> {
        let source = Source::read(files, path)?;
        match source.content {
            Content::Basic(program) => Ok(Self::Program(program)),
            Content::BadListing(ref cause) => Err(source.error(cause)),
            Content::AppleDisk(_) | Content::Rt11Volume(_) | Content::BadImage(_) => {
                Ok(Self::Image(Box::new(Opened::at(files, path)?)))
            }
            Content::Folder => {
                Err(source.error("this is a folder; name the images or programs in it"))
            }
            _ => Err(source.error("not a disk image or a BASIC program")),
        }
    }
}
