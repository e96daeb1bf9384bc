//! The files that flags name for output. A slip in the arguments must never cost an original.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use trapdoor_core::text::printable;
use trapdoor_core::{AboutFile, Content, Error, Result};

use super::files::files;

/// How much of an existing file is looked at.
const SAMPLE: usize = 1 << 18;
/// A text file with one of these endings is somebody's program, whether or not it is in play.
const SOURCE_ENDINGS: [&str; 6] = ["bas", "f", "for", "ftn", "f77", "toml"];

/// What a file must be, if it is there already, for an output to go to it.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'a> {
    /// Text, which is added to.
    Log,
    /// Text that is replaced, so it must not lie in a folder that is in play either.
    Text,
    Recording,
    /// A file that starts with these bytes.
    Signature(&'a [u8]),
}

/// The files and folders that a command reads, by their real paths.
#[derive(Default)]
pub(crate) struct Originals(Vec<PathBuf>);

impl Originals {
    pub(crate) fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(paths.into_iter().flat_map(fs::canonicalize).collect())
    }

    /// Refuses to let an output go to an original, or to a file of another kind.
    pub(crate) fn check(&self, path: &Path, expected: Expected) -> Result<()> {
        let start = files().start_of(path, SAMPLE)?;
        if start.is_empty() {
            return Ok(());
        }
        let real = fs::canonicalize(path).about(path)?;
        let ending = path
            .extension()
            .filter(|end| SOURCE_ENDINGS.iter().any(|it| end.eq_ignore_ascii_case(it)));
        let is_text = ending.is_none()
            && start.iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace());
        let is_expected = match expected {
            Expected::Log => is_text,
            Expected::Text => is_text && !self.0.iter().any(|folder| real.starts_with(folder)),
            Expected::Recording => matches!(Content::of(path, &start), Content::Recording),
            Expected::Signature(signature) => {
                start.iter().zip(signature).all(|(found, wanted)| found == wanted)
            }
        };
        if !is_expected {
            Err(Error::file(path, "a file of another kind has this name; choose a new name"))
        } else if self.0.contains(&real) && !matches!(expected, Expected::Recording) {
            Err(Error::file(
                path,
                "the game needs this file, and an original is never written to; choose a new name",
            ))
        } else {
            Ok(())
        }
    }

    /// Opens a [`Expected::Log`] or a [`Expected::Text`], if a flag names one.
    pub(crate) fn open(
        &self,
        path: Option<&Path>,
        expected: Expected,
    ) -> Result<Option<OutputFile>> {
        let Some(path) = path else { return Ok(None) };
        self.check(path, expected)?;
        let mut output = OutputFile::later(path.to_owned());
        if matches!(expected, Expected::Text) {
            output.file = Some(File::create(path).about(path)?);
        }
        output.add(b"").map(|()| Some(output))
    }
}

/// A file that is written as a game goes.
pub(crate) struct OutputFile {
    pub path: PathBuf,
    file: Option<File>,
}

impl OutputFile {
    /// One that is made, or else added to, at the first write.
    pub(crate) fn later(path: PathBuf) -> Self {
        Self { path, file: None }
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(
                File::options().create(true).append(true).open(&self.path).about(&self.path)?,
            ),
        };
        file.write_all(bytes).about(&self.path)
    }

    /// Adds a guest's text, without its control characters.
    pub(crate) fn add_text(&mut self, text: &[u8]) -> Result<()> {
        self.add(printable(&String::from_utf8_lossy(text)).as_bytes())
    }
}

/// Writes the debugger's patch or recording, in the place of nothing but another of its kind.
pub(crate) fn write_for_debugger(path: &Path, contents: &[u8]) -> Result<()> {
    const SIGNATURE: usize = "trapdoor patch".len();
    Originals::default().check(path, Expected::Signature(&contents[..SIGNATURE]))?;
    super::write::replace(path, contents)
}
