//! Finds the mistakes in BASIC programs that show without running them.

mod files;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use trapdoor_interp::basic::Program;

pub use files::Stock;

/// The kinds of mistake. Their names in JSON do not change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Mistake {
    BadStatement,
    MissingLine,
    MissingFile,
    NameCollision,
}

/// A mistake in a line.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    line: u16,
    kind: Mistake,
    message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// The lines that name each line and each variable.
#[derive(Default, Serialize)]
pub struct References {
    lines: BTreeMap<u16, BTreeSet<u16>>,
    variables: BTreeMap<String, BTreeSet<u16>>,
}

/// The findings in order of line. Files are looked for only if there is a `stock`.
pub fn examine(program: &Program, stock: Option<&Stock>) -> (BTreeSet<Finding>, References) {
    let numbers: BTreeSet<u16> = program.lines().map(|line| line.number).collect();
    let (mut findings, mut references) = (BTreeSet::new(), References::default());
    let mut first_spellings = BTreeMap::new();
    for (line, analysis) in program.lines().zip(program.analyse()) {
        let mut report =
            |kind, message| findings.insert(Finding { line: line.number, kind, message });
        for error in BTreeSet::from_iter(analysis.errors) {
            report(
                Mistake::BadStatement,
                format!("{} in {}", program.basic().report(error), line.text()),
            );
        }
        for target in analysis.targets {
            references.lines.entry(target).or_default().insert(line.number);
            if !numbers.contains(&target) {
                report(Mistake::MissingLine, format!("there is no line {target}"));
            }
        }
        for variable in analysis.variables {
            let (written, known_as) = (variable.written, variable.known_as);
            let uses = references.variables.entry(written.clone()).or_default();
            let first = first_spellings
                .entry(known_as.clone())
                .or_insert_with(|| (written.clone(), line.number));
            if uses.is_empty() && first.0 != written {
                report(
                    Mistake::NameCollision,
                    format!("{written} and {} (line {}) are both {known_as}", first.0, first.1),
                );
            }
            uses.insert(line.number);
        }
    }
    for (line, name) in stock.iter().flat_map(|stock| stock.lacking(program)) {
        findings.insert(Finding {
            line,
            kind: Mistake::MissingFile,
            message: format!("the disk has no file {name}"),
        });
    }
    (findings, references)
}

impl References {
    /// A row for each line and variable, with the lines that name it.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let lines = self.lines.iter().map(|(number, uses)| (format!("line {number}"), uses));
        lines.chain(self.variables.iter().map(|(name, uses)| (name.clone(), uses))).map(
            |(name, uses)| {
                format!(
                    "  {name:11} {}",
                    uses.iter().map(u16::to_string).collect::<Vec<_>>().join(" ")
                )
            },
        )
    }
}
