//! `trapdoor diff`.

use std::path::PathBuf;
use std::process::ExitCode;

use trapdoor_archive::{Subject, diff};
use trapdoor_core::Result;
use trapdoor_interp::basic::Program;

use super::report::{print_lines, remark, status};
use crate::host;

/// As with diff(1), since 1 means that there are differences.
const TROUBLE: u8 = 2;

/// Compare two images or programs, by file and by BASIC line; exit with 1 if they differ
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// An image, a listing or a tokenized program
    old: PathBuf,
    /// Another
    new: PathBuf,
    /// Compare only this file of an image
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let Ok(report) = self.compare().inspect_err(|error| remark(error)) else {
            return Ok(TROUBLE.into());
        };
        print_lines(&report)?;
        Ok(status(report.is_empty()))
    }

    fn compare(&self) -> Result<Vec<String>> {
        let files = host::files();
        Ok(match (Subject::at(&files, &self.old)?, Subject::at(&files, &self.new)?, &self.file) {
            (Subject::Image(old), Subject::Image(new), None) => diff::disks(&old, &new),
            (Subject::Image(old), Subject::Image(new), Some(name)) => diff::files(
                (old.find(name, false)?.1, old.disk()),
                (new.find(name, false)?.1, new.disk()),
            ),
            (old, new, _) => diff::programs(&self.program(old)?, &self.program(new)?),
        })
    }

    fn program(&self, subject: Subject) -> Result<Program> {
        match (subject, &self.file) {
            (Subject::Program(program), _) => Ok(program),
            (Subject::Image(image), None) => {
                Err(image.error("name the program to compare, with --file"))
            }
            (Subject::Image(image), Some(name)) => image.program(name),
        }
    }
}
