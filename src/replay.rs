//! Runs a program with no display and no clock, so that the same keys always give the same output.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use trapdoor_core::drive::Keys;
use trapdoor_core::replay::{self, DEFAULT_MAX_STEPS};
use trapdoor_core::{Dos, Options, Source, refuse};

use crate::error::Error;
use crate::host;

/// An [`Outcome`] is held in memory, and an endless program may print without end.
const MAX_OUTCOME_MEGABYTES: usize = 64;

/// A run of a program with no display, as by `trapdoor replay`. It writes to no file.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("endless.bas");
/// use trapdoor_vm::Replay;
///
/// std::fs::write(&path, "10 GOTO 10")?;
/// let error = Replay::new(&path).max_steps(1000).run().unwrap_err();
/// assert!(error.to_string().contains("still running after 1000 steps"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a replay does nothing until it is run"]
pub struct Replay {
    path: PathBuf,
    options: Options,
    typing: Typing,
    max_steps: u64,
}

#[derive(Clone, Debug)]
enum Typing {
    Given(Vec<u8>),
    File(PathBuf),
}

impl Replay {
    /// Prepares to run a disk image, a BASIC program, FORTRAN source or a PDP-11 program.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            options: Options::default(),
            typing: Typing::Given(Vec::new()),
            max_steps: DEFAULT_MAX_STEPS,
        }
    }

    /// Sets the typing: each byte is a key, a newline is RETURN, and `@@disk1 PATH` swaps a disk.
    pub fn keys(mut self, keys: impl AsRef<[u8]>) -> Self {
        self.typing = Typing::Given(keys.as_ref().to_vec());
        self
    }

    /// Takes the typing from a file. The disks that it names are relative to the file.
    pub fn keys_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.typing = Typing::File(path.into());
        self
    }

    /// Runs a listing under ProDOS instead of DOS 3.3.
    pub fn prodos(mut self) -> Self {
        self.options.dos = Dos::Prodos;
        self
    }

    /// Puts a disk image in the drive for a listing's data files.
    pub fn disk(mut self, image: impl Into<PathBuf>) -> Self {
        self.options.disk = Some(image.into());
        self
    }

    /// Chooses the program to start on a disk image.
    pub fn program(mut self, name: impl Into<String>) -> Self {
        self.options.run = Some(name.into());
        self
    }

    /// Sets the folder that a Unix program sees as `/`.
    pub fn root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.root = Some(folder.into());
        self
    }

    /// Sets how many statements and machine instructions may run before the program counts as endless.
    pub fn max_steps(mut self, steps: u64) -> Self {
        self.max_steps = steps;
        self
    }

    /// Runs until the program ends, or wants a key when none is left.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or run, the machine faults, the steps run out, or the output passes
    /// 64 MB. An error that the program's own language reports, such as `?SYNTAX ERROR`, is only part
    /// of the transcript.
    pub fn run(&self) -> Result<Outcome, Error> {
        self.outcome().map_err(Error)
    }

    fn outcome(&self) -> trapdoor_core::Result<Outcome> {
        let files = host::files();
        let keys = match &self.typing {
            Typing::Given(keys) => Keys::parse(keys, Path::new(""))?,
            Typing::File(path) => Keys::read(&files, Some(path))?,
        };
        let start = replay::start::<()>(&Source::read(&files, &self.path)?, &self.options, keys)?;
        let (mut replay, mut output, mut errors) =
            (replay::Replay::new(start), Vec::new(), Vec::new());
        replay.run(self.max_steps, &mut |more| {
            output.extend(more.text);
            errors.extend(more.errors);
            if output.len() + errors.len() > MAX_OUTCOME_MEGABYTES << 20 {
                let limit = format_args!("the limit of {MAX_OUTCOME_MEGABYTES} MB");
                return refuse(format_args!("the program has printed more than {limit}"));
            }
            Ok(())
        })?;
        Ok(Outcome { output, errors, screen: replay.final_screen().text() })
    }
}

/// What a [`Replay`] printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    output: Vec<u8>,
    errors: Vec<u8>,
    screen: String,
}

impl Outcome {
    /// All that was printed, as text.
    pub fn transcript(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.output)
    }

    /// All that was printed, byte for byte. A PDP-11 program may write any byte.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// What a PDP-11 program wrote to standard error.
    pub fn errors(&self) -> &[u8] {
        &self.errors
    }

    /// The 24 rows of the last screen, each without trailing spaces and ended by a newline.
    pub fn screen(&self) -> &str {
        &self.screen
    }
}
