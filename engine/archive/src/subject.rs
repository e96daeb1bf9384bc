//! What a path holds, for a command that takes an image or a program.

use std::path::{Path, PathBuf};

use trapdoor_core::files::{Location, SharedFiles, find};
use trapdoor_core::text::decode_listing;
use trapdoor_core::{AboutFile, Content, Result, Source};
use trapdoor_interp::basic::Program;

use super::opened::Opened;
use super::program::is_listing;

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

    /// The images and programs under a folder, one at a time. Files of other kinds are passed over.
    pub fn under(
        files: &SharedFiles,
        folder: &Path,
    ) -> Result<impl Iterator<Item = Result<(PathBuf, Self)>> + use<>> {
        let named = |location: Location| {
            Some(Self::found(&location).transpose()?.map(|it| (location.path().into(), it)))
        };
        Ok(find(files, folder)?.into_iter().filter_map(named))
    }

    fn found(location: &Location) -> Result<Option<Self>> {
        let (path, bytes) = (location.path(), location.read()?);
        let is_named =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bas"));
        // A README with a numbered list would pass for a listing.
        let is_meant = || {
            is_named || Program::recognize(&bytes).is_some() || is_listing(&decode_listing(&bytes))
        };
        Ok(match Content::of(path, &bytes) {
            Content::Basic(program) if matches!(program, Program::Integer(_)) || is_meant() => {
                Some(Self::Program(program))
            }
            Content::BadListing(cause) if is_named => return Err(cause).about(path),
            Content::AppleDisk(_) | Content::BadImage(_) => {
                Some(Self::Image(Box::new(Opened::read(path, &bytes).about(path)?)))
            }
            _ => None,
        })
    }
}
