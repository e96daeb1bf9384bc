//! `trapdoor patch`.

use std::path::PathBuf;
use std::process::ExitCode;

use trapdoor_archive::{Editor, Subject, patch};
use trapdoor_core::patch::Patches;
use trapdoor_core::{Result, Source};
use trapdoor_interp::basic::Program;

use super::destination::Destination;
use crate::host;

const EXAMPLES: &str = "\
Examples:
  trapdoor diff lair.dsk mended.dsk --patch > fix.patch
  trapdoor patch lair.dsk fix.patch -o lair-fixed.dsk
  trapdoor replay crash.json --patch fix.patch

The last applies it in memory only, as play, `debug` and `explore` also can.";

/// Apply a patch to a copy of an image or a program, or refuse one that it does not fit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// An image, a listing or a tokenized program
    image: PathBuf,
    /// The patch, from `diff --patch` or the debugger
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let files = host::files();
        let patches = Patches::read(&files, &self.file)?;
        match Subject::at(&files, &self.image)? {
            Subject::Image(_) => {
                let mut editor = Editor::open(&files, &self.image, false, true)?;
                patch::apply(&mut editor, &patches, &self.file)?;
                self.destination.save(editor)?;
            }
            Subject::Program(old) => {
                let new = patch::apply_to_program(old, &self.image, &patches, &self.file)?;
                let is_tokenized =
                    Program::recognize(&Source::read(&files, &self.image)?.bytes).is_some();
                let bytes =
                    if is_tokenized { new.bytes().into() } else { new.to_listing().into_bytes() };
                self.destination.save_file(&self.image, &bytes)?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
