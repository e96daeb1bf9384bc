//! Writes files so that at any moment each is wholly the old one or wholly the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};
use trapdoor_core::{AboutFile, Error, Result};

/// Who else may be writing the same file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writers {
    /// Nobody, so the draft has one name, and what a crash leaves is used again.
    One,
    Any,
}

/// Writes the bytes through to the disk, in a draft beside `path` that is removed unless it is persisted.
pub(super) fn draft(path: &Path, bytes: &[u8], writers: Writers) -> io::Result<TempPath> {
    let (folder, name) =
        (path.parent().unwrap_or(path), path.file_name().unwrap_or(path.as_os_str()));
    let mut builder = tempfile::Builder::new();
    let mut draft: NamedTempFile = match writers {
        Writers::One => builder
            .prefix(name)
            .suffix(".partial")
            .rand_bytes(0)
            .make_in(folder, |path| File::create(path)),
        Writers::Any => builder.make_in(folder, |path| File::create_new(path)),
    }?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path())
}

/// Writes a file, but never in the place of another.
pub(crate) fn new(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() {
        return Err(Error::file(
            path,
            "a file has this name already, and what exists is never replaced; choose a new name",
        ));
    }
    draft(path, bytes, Writers::Any).about(path)?.persist_noclobber(path).about(path)
}

/// Writes a file, or replaces it and keeps its permissions. Through a link, it is the file that changes and not the link.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let Ok(old) = fs::metadata(path) else { return new(path, bytes) };
    if !old.is_file() {
        return fs::write(path, bytes).about(path);
    } else if old.permissions().readonly() {
        return Err(Error::file(path, "the file is read-only; write to another"));
    }
    let real = fs::canonicalize(path).about(path)?;
    let draft = draft(&real, bytes, Writers::Any).about(path)?;
    fs::set_permissions(&draft, old.permissions()).about(path)?;
    draft.persist(&real).about(path)
}

/// Fails now if [`replace`] would later, for want of a folder to write in.
pub(crate) fn expect_room(path: &Path) -> Result<()> {
    draft(path, b"", Writers::Any).map(drop).about(path)
}
