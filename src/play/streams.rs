//! The files that a game is written to as it goes: the transcript, the printer and the recording.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{AboutFile, Error, Result};
use crate::printable::printable;
use crate::replay::{Recording, is_recording};

/// A text file that is added to. It is made at the first write.
pub(super) struct TextFile {
    path: PathBuf,
    file: Option<File>,
}

impl TextFile {
    pub(super) fn later(path: PathBuf) -> Self {
        Self { path, file: None }
    }

    /// Opens it now. A slip in the arguments must not add text to a disk image, or to the program in play.
    pub(super) fn open(path: &Path, played: Option<&Path>) -> Result<Self> {
        let is_played = played.is_some_and(|played| {
            fs::canonicalize(played)
                .is_ok_and(|played| fs::canonicalize(path).is_ok_and(|p| p == played))
        });
        let start = start_of(path)?;
        let is_text = start.iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace());
        if is_played || !is_text {
            return Err(another_kind(path));
        }
        let mut text_file = Self::later(path.to_owned());
        text_file.add(b"").map(|()| text_file)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn add(&mut self, text: &[u8]) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let opened = File::options().create(true).append(true).open(&self.path);
                self.file.insert(opened.about(&self.path)?)
            }
        };
        file.write_all(printable(&String::from_utf8_lossy(text)).as_bytes()).about(&self.path)
    }
}

/// A recording, which is replaced as a whole.
pub(super) struct RecordFile(PathBuf);

impl RecordFile {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let start = start_of(path)?;
        if !start.is_empty() && !is_recording(&start) || path.exists() && !path.is_file() {
            return Err(another_kind(path));
        }
        let record = Self(std::path::absolute(path).about(path)?);
        record.draft().about(path).map(|_| record)
    }

    fn draft(&self) -> io::Result<tempfile::NamedTempFile> {
        let folder = self.0.parent().unwrap_or(&self.0);
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
    }

    pub(super) fn write(&self, recording: &Recording) -> Result<()> {
        let mut draft = self.draft().about(&self.0)?;
        draft.write_all(recording.to_json()?.as_bytes()).about(&self.0)?;
        draft.persist(&self.0).about(&self.0).map(drop)
    }
}

fn start_of(path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(1 << 18).read_to_end(&mut start)).about(path)?;
    }
    Ok(start)
}

fn another_kind(path: &Path) -> Error {
    Error::file(path, "a file of another kind has this name; choose a new name")
}
