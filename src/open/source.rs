//! A file or folder that the user named, read within a size limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::archive::shelf::Location;
use crate::error::{AboutFile, Error, Result};

/// Twice the largest ProDOS or RT-11 volume.
const MAX_FILE_MEGABYTES: u64 = 64;

/// What is at a path.
pub(crate) struct Source {
    path: PathBuf,
    bytes: Option<Vec<u8>>,
}

impl Source {
    /// Reads the file at `path` and unpacks it, or notes that it is a folder.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = if path.is_dir() { None } else { Some(Location::at(path)?.read()?) };
        if bytes.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::file(path, "the file is empty"));
        }
        Ok(Self { path: path.to_owned(), bytes })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The content of a file, or `None` for a folder.
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }
}

/// The bytes as they are, or as UTF-8 if a byte-order mark says that they are text.
pub(crate) fn decode_marked(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some(_) => Cow::Owned(encoding_rs::UTF_8.decode(bytes).0.into_owned().into_bytes()),
        None => Cow::Borrowed(bytes),
    }
}

/// Reads a whole file, refusing one that is past the size limit.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).about(path)?;
    let stated = file.metadata().about(path)?.len();
    read_within_limit(file, stated, path)
}

/// Reads the content of `path`, which is said to have `stated` bytes, unless it is past the size limit.
pub(crate) fn read_within_limit(file: impl Read, stated: u64, path: &Path) -> Result<Vec<u8>> {
    const LIMIT: u64 = MAX_FILE_MEGABYTES << 20;
    let mut bytes = Vec::new();
    if stated <= LIMIT {
        // A pipe or a device states no size, so the read has its own bound.
        bytes.reserve_exact(stated as usize);
        file.take(LIMIT + 1).read_to_end(&mut bytes).about(path)?;
    }
    if stated.max(bytes.len() as u64) > LIMIT {
        return Err(Error::file(path, format!("larger than the limit of {MAX_FILE_MEGABYTES} MB")));
    }
    Ok(bytes)
}
