//! How the archive commands speak: results on standard output, remarks on standard error, and a status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;
use trapdoor_core::text::printable;
use trapdoor_core::{Error, Result};

/// Prints lines of a result, without any control characters that a name brought with it.
pub(super) fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    for line in lines {
        writeln!(stdout, "{}", printable(&line.to_string())).map_err(Error::output)?;
    }
    stdout.flush().map_err(Error::output)
}

/// JSON has to escape only the first 32 control characters, but a terminal acts on the others too.
pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(Error::new)?;
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\x7F'..='\u{9F}' => escaped += &format!("\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    print_lines([escaped])
}

/// Tells the user something that is no part of the result.
pub(super) fn remark(text: impl Display) {
    // With standard error closed there is no one to tell.
    let _ = writeln!(io::stderr(), "trapdoor: {}", printable(&text.to_string()));
}

/// 0 if all is well, and 1 if the command found something.
pub(super) fn status(all_is_well: bool) -> ExitCode {
    if all_is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// What `work` gives for the items, in their order. All cores share it, and a terminal shows its progress.
pub(super) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Option<R> + Sync,
) -> Vec<R> {
    let progress = ProgressBar::new(items.len() as u64);
    let results = items
        .par_iter()
        .with_max_len(1)
        .map(&work)
        .inspect(|_| progress.inc(1))
        .flatten()
        .collect();
    progress.finish_and_clear();
    results
}
