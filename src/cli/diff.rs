//! `trapdoor diff`.

use std::path::PathBuf;
use std::process::ExitCode;

use trapdoor_archive::{Subject, diff, patch};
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
    /// Print a patch that makes NEW out of OLD, for `trapdoor patch` and --patch; exit with 0
    #[arg(long)]
    patch: bool,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let report = if self.patch { self.patch() } else { self.compare() };
        let Ok(report) = report.inspect_err(|error| remark(error)) else {
            return Ok(TROUBLE.into());
        };
        print_lines(&report)?;
        Ok(status(self.patch || report.is_empty()))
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

    fn patch(&self) -> Result<Vec<String>> {
        let files = host::files();
        let patch = match (Subject::at(&files, &self.old)?, Subject::at(&files, &self.new)?) {
            (Subject::Image(old), Subject::Image(new)) => {
                patch::between(&old, &new, self.file.as_deref())?
            }
            (Subject::Image(old), Subject::Program(new)) if let Some(name) = &self.file => {
                patch::for_program_on(&old, name, &new)?
            }
            (old, new) => patch::between_programs(&self.program(old)?, &self.program(new)?)?,
        };
        if patch.is_none() {
            remark("there is no difference to make a patch of");
        }
        Ok(patch.map(|it| it.to_string()).unwrap_or_default().lines().map(Into::into).collect())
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
