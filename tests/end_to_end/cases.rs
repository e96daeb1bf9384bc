//! Replays recorded cases, and compares with what the real machine printed.
//!
//! A case is `NAME.out` (the transcript), `NAME.screen` (the last screen) or `NAME.expect` (lines that must come in
//! order, however they are spaced). `NAME.bas` is its program and `NAME.keys` its typing, if they exist. A file
//! `ARGS` gives more arguments for its whole folder.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::support::{BINARY, shared};

/// Runs every case under `folder`, and fails with the first difference of each that differs.
#[track_caller]
pub fn assert_cases(folder: &Path) {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter();
    let cases: Vec<PathBuf> = paths
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| ["out", "screen", "expect"].contains(&kind(path)))
        .collect();
    assert!(!cases.is_empty(), "no cases in {}", folder.display());
    let report = |case: &PathBuf| Some(format!("{}: {}", case.display(), difference(case)?));
    let failures: Vec<String> = cases.par_iter().filter_map(report).collect();
    assert!(
        failures.is_empty(),
        "{} of {} differ\n{}",
        failures.len(),
        cases.len(),
        failures.join("\n")
    );
}

fn kind(case: &Path) -> &str {
    case.extension().and_then(|kind| kind.to_str()).unwrap_or_default()
}

fn difference(case: &Path) -> Option<String> {
    let folder = case.parent().unwrap();
    let beside = |extension| Some(case.with_extension(extension)).filter(|path| path.exists());
    let arguments = fs::read_to_string(folder.join("ARGS")).unwrap_or_default();
    let originals = env::var("ORIGINALS").unwrap_or_default();
    let mut command = Command::new(BINARY);
    command.current_dir(folder).stdin(Stdio::null()).arg("replay").args(beside("bas"));
    command.args(arguments.split_whitespace().map(|word| word.replace("$ORIGINALS", &originals)));
    if let Some(keys) = beside("keys") {
        command.arg("--keys").arg(keys);
    }
    let run = command.args((kind(case) == "screen").then_some("--screen")).output().unwrap();
    if !run.status.success() {
        return Some(format!("{}: {}", run.status, String::from_utf8_lossy(&run.stderr).trim()));
    }
    let text = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
    let (expected, printed) = (text(&fs::read(case).unwrap()), text(&run.stdout));
    match kind(case) {
        "expect" => first_missing(&expected, &printed),
        // What DOS prints while it boots differs from one DOS to another.
        "out" if beside("bas").is_none() => {
            let boot = ['\n', ']'];
            first_unlike(expected.trim_start_matches(boot), printed.trim_start_matches(boot))
        }
        _ => first_unlike(&expected, &printed),
    }
}

fn first_unlike(expected: &str, printed: &str) -> Option<String> {
    let [expected, printed] =
        [expected, printed].map(|text| text.split('\n').map(Some).chain([None]));
    let (number, (expected, printed)) =
        (1..).zip(expected.zip(printed)).find(|(_, (a, b))| a != b)?;
    Some(format!("line {number}: expected {expected:?}, printed {printed:?}"))
}

fn first_missing(expected: &str, printed: &str) -> Option<String> {
    let printed = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    let after = |rest: &'_ str, line: &str| rest.find(line).map(|at| at + line.len());
    let mut at = 0;
    let missing =
        expected.lines().find(|line| after(&printed[at..], line).map(|end| at += end).is_none());
    missing.map(|line| format!("missing {line:?}"))
}

#[test]
fn the_runner_sees_each_kind_of_difference() {
    assert_eq!(first_unlike("A\nB\n", "A\nB\n"), None);
    assert!(first_unlike("A\nB\n", "A\nC\n").unwrap().starts_with("line 2"));
    assert!(first_unlike("A\n", "A").is_some() && first_unlike("A", "A\n").is_some());
    assert_eq!(first_missing("A B\nC\n", "A\n  B  C"), None);
    assert_eq!(first_missing("C\nA\n", "A B C").unwrap(), "missing \"A\"");
}

/// A test for each folder of `tests/cases`.
macro_rules! areas {
    ($($area:ident)*) => {$(
        #[test]
        fn $area() {
            assert_cases(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(stringify!($area)));
        }
    )*};
}

areas!(control differential direct dos eighty errors firmware graphics input integer memory numbers prodos screen strings tokenizer);

#[test]
#[ignore = "needs the Eamon recordings in $TRAPDOOR_SHARED"]
fn shared_eamon_synonym_routine_runs_as_printed() {
    assert_cases(&shared("eamon/article"));
}

#[test]
#[ignore = "needs the Eamon disks and recordings in $TRAPDOOR_SHARED"]
fn shared_eamon_first_games_play_as_recorded() {
    assert_cases(&shared("eamon/first"));
}

#[test]
#[ignore = "needs the Eamon disks and recordings in $TRAPDOOR_SHARED"]
fn shared_eamon_library_plays_as_recorded() {
    assert_cases(&shared("eamon/library"));
}
