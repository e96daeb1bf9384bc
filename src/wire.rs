//! The file of `--wire`: the bytes that pass between the last two processes of a pipeline.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{AboutFile, Error, Result};

pub(crate) struct WireFile {
    path: PathBuf,
    file: File,
}

impl WireFile {
    /// Replaces only plain text that is no part of the `inputs`, so that a slip cannot cost an original.
    pub(crate) fn create(path: &Path, inputs: &[&Path]) -> Result<Self> {
        if let Some(existing) = path.canonicalize().ok().filter(|path| path.is_file()) {
            let mut start = Vec::new();
            File::open(path)
                .and_then(|file| file.take(4096).read_to_end(&mut start))
                .about(path)?;
            let is_text =
                start.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
            let holds =
                |input: &&Path| input.canonicalize().is_ok_and(|input| existing.starts_with(input));
            if !is_text || inputs.iter().any(holds) {
                return Err(Error::file(path, "another file has this name; choose a new name"));
            }
        }
        Ok(Self { path: path.to_owned(), file: File::create(path).about(path)? })
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).about(&self.path)
    }
}
