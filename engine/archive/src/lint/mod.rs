//! Finds the mistakes in BASIC programs that show without running them.

mod files;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use trapdoor_interp::basic::Program;

pub use files::Stock;

/// The kinds of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Mistake {
    /// A statement that must fail.
    BadStatement,
    /// A jump to a line that is not there.
    MissingLine,
    /// A file that is not on the disk.
    MissingFile,
    /// Two names for what is one variable.
    NameCollision,
}

/// How likely a mistake is to spoil a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Severity {
    /// It is almost always meant, or harmless.
    Note,
    /// It is probably a bug.
    Warning,
    /// The program stops if it gets there.
    Error,
}

impl Mistake {
    /// Each with its name, which is also that in JSON and does not change.
    pub const NAMED: [(&str, Self); 4] = [
        ("bad-statement", Self::BadStatement),
        ("missing-line", Self::MissingLine),
        ("missing-file", Self::MissingFile),
        ("name-collision", Self::NameCollision),
    ];
}

impl Severity {
    /// Each with its name, which is also that in JSON and does not change.
    pub const NAMED: [(&str, Self); 3] =
        [("note", Self::Note), ("warning", Self::Warning), ("error", Self::Error)];
}

impl From<Mistake> for &str {
    fn from(kind: Mistake) -> Self {
        Mistake::NAMED[kind as usize].0
    }
}

impl From<Severity> for &str {
    fn from(severity: Severity) -> Self {
        Severity::NAMED[severity as usize].0
    }
}

/// A mistake in a line.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    line: u16,
    /// What kind.
    pub kind: Mistake,
    /// How bad.
    pub severity: Severity,
    message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [severity, kind]: [&str; 2] = [self.severity.into(), self.kind.into()];
        write!(f, "line {}: {} [{severity}, {kind}]", self.line, self.message)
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
    let mut spellings = BTreeMap::<String, Vec<(String, u16)>>::new();
    for (line, analysis) in program.lines().zip(program.analyse()) {
        let mut report = |kind, severity, message| {
            findings.insert(Finding { line: line.number, kind, severity, message })
        };
        for error in BTreeSet::from_iter(analysis.errors) {
            let message = format!("{} in {}", program.basic().report(error), line.text());
            report(Mistake::BadStatement, Severity::Error, message);
        }
        for target in analysis.targets {
            references.lines.entry(target).or_default().insert(line.number);
            if !numbers.contains(&target) {
                report(Mistake::MissingLine, Severity::Error, format!("there is no line {target}"));
            }
        }
        for variable in analysis.variables {
            let (written, known_as) = (variable.written, variable.known_as);
            let uses = references.variables.entry(written.clone()).or_default();
            if uses.is_empty() {
                let earlier = spellings.entry(known_as.clone()).or_default();
                let stranger = earlier.iter().find(|(other, _)| !is_abbreviation(&written, other));
                let severity = if stranger.is_some() { Severity::Warning } else { Severity::Note };
                if let Some((other, first_line)) = stranger.or(earlier.first()) {
                    let message =
                        format!("{written} and {other} (line {first_line}) are both {known_as}");
                    report(Mistake::NameCollision, severity, message);
                }
                earlier.push((written, line.number));
            }
            uses.insert(line.number);
        }
    }
    for (line, name, excuse) in stock.iter().flat_map(|stock| stock.lacking(program)) {
        findings.insert(Finding {
            line,
            kind: Mistake::MissingFile,
            severity: if excuse.is_some() { Severity::Note } else { Severity::Warning },
            message: format!("the disk has no file {name}{}", excuse.unwrap_or("")),
        });
    }
    (findings, references)
}

/// Whether one name is the start of the other, as RO is of ROOM. Authors shortened names to save memory.
fn is_abbreviation(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| name.trim_end_matches(['$', '%', '(', ')']));
    one.starts_with(other) || other.starts_with(one)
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
