//! `trapdoor lint`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use trapdoor_archive::lint::{Finding, Mistake, References, Severity, Stock, examine};
use trapdoor_archive::{Opened, Subject};
use trapdoor_core::text::counted;
use trapdoor_core::{Error, Result};
use trapdoor_interp::basic::Program;

use super::report::{print_json, print_lines, remark, status};
use crate::host;

/// Find missing lines and files, bad statements and colliding names; exit with 1 if any is shown
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Images, listings, tokenized programs, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Examine only this program of an image
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
    /// The image on which a loose program expects its files
    #[arg(long, value_name = "IMAGE")]
    disk: Option<PathBuf>,
    /// Show only findings that are at least so severe
    #[arg(long, value_name = "LEVEL", default_value = "warning", value_parser = one_of(&Severity::NAMED))]
    severity: Severity,
    /// Show the notes too, such as a name and its abbreviation
    #[arg(long, conflicts_with = "severity")]
    all: bool,
    /// Show only findings of these kinds
    #[arg(long, value_delimiter = ',', value_parser = one_of(&Mistake::NAMED))]
    kind: Vec<Mistake>,
    /// Also show where each line and variable is used
    #[arg(long)]
    xref: bool,
    /// Print an object with `programs`, each with its `findings`
    #[arg(long)]
    json: bool,
}

fn one_of<T: Copy + Send + Sync>(named: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    let value = |typed: String| named.iter().find(|it| it.0 == typed).expect("it was offered").1;
    PossibleValuesParser::new(named.iter().map(|it| it.0)).map(value)
}

#[derive(Serialize)]
struct Examined {
    path: String,
    /// The program's name, if it is on an image.
    file: Option<String>,
    findings: BTreeSet<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xref: Option<References>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let (mut programs, mut all_opened) = (Vec::new(), true);
        for found in self.paths.iter().flat_map(|path| subjects(path)) {
            match found.and_then(|(path, subject)| self.examine(&path, subject)) {
                Ok(examined) => programs.extend(examined),
                Err(error) => {
                    remark(error);
                    all_opened = false;
                }
            }
        }
        let (least, mut hidden) = (if self.all { Severity::Note } else { self.severity }, 0);
        for Examined { findings, .. } in &mut programs {
            findings.retain(|it| self.kind.is_empty() || self.kind.contains(&it.kind));
            hidden += findings.extract_if(.., |it| it.severity < least).count();
        }
        let count = programs.iter().map(|program| program.findings.len()).sum();
        if self.json {
            print_json(&serde_json::json!({ "programs": programs, "hidden": hidden }))?;
        } else if all_opened || !programs.is_empty() {
            print_lines(programs.iter().flat_map(Examined::lines))?;
            let more = format!("; --all shows {hidden} more, less likely to be bugs");
            print_lines([format!(
                "{} in {}{}",
                counted(count, "finding"),
                counted(programs.len(), "program"),
                if hidden > 0 { more.as_str() } else { "" }
            )])?;
        }
        Ok(status(all_opened && count == 0))
    }

    fn examine(&self, path: &Path, subject: Subject) -> Result<Vec<Examined>> {
        let one = |file, program: &Program, stock: Option<&Stock>| {
            let (findings, references) = examine(program, stock);
            Examined {
                path: path.display().to_string(),
                file,
                findings,
                xref: self.xref.then_some(references),
            }
        };
        let files = host::files();
        match (subject, &self.file) {
            (Subject::Program(program), _) => {
                let disk = self.disk.as_deref().map(|disk| Opened::at(&files, disk)).transpose()?;
                Ok(vec![one(
                    None,
                    &program,
                    disk.map(|disk| Stock::of(&disk).with(&program)).as_ref(),
                )])
            }
            (Subject::Image(image), Some(name)) => {
                Ok(vec![one(Some(name.clone()), &image.program(name)?, Some(&Stock::of(&image)))])
            }
            (Subject::Image(image), None) => {
                let stock = Stock::of(&image);
                let programs = image.programs();
                Ok(programs
                    .map(|(file, program)| one(Some(file.name.clone()), &program, Some(&stock)))
                    .collect())
            }
        }
    }
}

/// What is at a path, or all under it if it is a folder.
fn subjects(path: &Path) -> Box<dyn Iterator<Item = Result<(PathBuf, Subject)>>> {
    let files = host::files();
    let only = if files.is_folder(path) {
        match Subject::under(&files, path).map(Iterator::peekable) {
            Ok(mut found) => match found.peek() {
                Some(_) => return Box::new(found),
                None => Err(Error::file(path, "this folder holds no disk image or BASIC program")),
            },
            Err(error) => Err(error),
        }
    } else {
        Subject::at(&files, path).map(|subject| (path.to_owned(), subject))
    };
    Box::new(std::iter::once(only))
}

impl Examined {
    fn lines(&self) -> Vec<String> {
        let place =
            self.file.as_ref().map_or(self.path.clone(), |file| format!("{}: {file}", self.path));
        let mut lines: Vec<String> =
            self.findings.iter().map(|finding| format!("{place}: {finding}")).collect();
        if let Some(references) = &self.xref {
            lines.push(format!("{place}: where lines and variables are used"));
            lines.extend(references.rows());
        }
        lines
    }
}
