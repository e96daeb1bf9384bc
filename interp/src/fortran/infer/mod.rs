//! Tells the dialect, the size of integers and the memory from the source.
//!
//! A program is compiled as for a PDP-11 first, and stays so unless that fails or raises doubts. Then the
//! dialects are tried in the order that the clues give. The first that takes the source wins, unless it
//! loses text or digits that a later one with a clue of its own keeps.

mod clues;
mod outline;

use std::collections::BTreeSet;

pub use outline::{Outline, programs};

use self::clues::Clues;
use super::source::{ReadSource, SourceError, normalize};
use super::{Dialect, Program, Settings};

const WARNINGS_SHOWN: usize = 3;

/// A program, compiled by the settings that suit it.
#[derive(Debug)]
pub struct Inferred {
    /// The program.
    pub program: Program,
    /// What was chosen, in a line. `None` if the settings given were kept.
    pub choice: Option<String>,
}

impl Program {
    /// Compiles `files` with `given`, or with the dialect and the sizes that suit them better.
    ///
    /// For a `player`, it also obeys carriage control and turns keys into capitals where the source expects that.
    pub fn infer(
        files: &[String],
        read: ReadSource<'_>,
        given: &Settings,
        player: bool,
    ) -> Result<Inferred, SourceError> {
        let mut clues = Clues::default();
        files
            .iter()
            .filter_map(|name| read(name).ok())
            .for_each(|text| clues.add(&normalize(&text)));
        let plain =
            Self::compile(files, None, read, Settings { allows_missing: false, ..given.clone() });
        let settled = !clues.rules_out_f77();
        let plain = match plain {
            Ok(program) if settled && program.doubts.is_empty() => {
                return Ok(Inferred { program, choice: None });
            }
            plain => plain,
        };
        let (mut best, mut failures): (Option<Self>, _) = (None, Vec::new());
        for (dialect, has_clue) in clues.ranking() {
            if best.as_ref().is_some_and(|best| !has_clue || best.losses() == 0) {
                break;
            }
            let usual = Settings::of(dialect);
            let settings = Settings {
                backslashes: usual.backslashes && clues.has_escapes(),
                carriage_control: usual.carriage_control
                    || given.carriage_control
                    || player && clues.moves_paper(),
                capital_keys: player && !clues.lower_case,
                // The linkers of DEC and IBM only warned.
                allows_missing: given.allows_missing && has_clue && dialect != Dialect::Unix,
                long_integers: usual.long_integers,
                memory: usual.memory,
                dialect,
                ..given.clone()
            };
            match Self::compile_any_width(files, read, settings) {
                Ok(program)
                    if best.as_ref().is_none_or(|best| program.losses() < best.losses()) =>
                {
                    best = Some(program)
                }
                Ok(_) => {}
                Err(error) => failures.push((dialect, has_clue, error)),
            }
        }
        match (plain, best) {
            (Ok(program), best)
                if best
                    .as_ref()
                    .is_none_or(|best| settled && best.doubts.len() >= program.doubts.len()) =>
            {
                Ok(Inferred { program, choice: None })
            }
            (_, Some(program)) => Ok(Inferred { choice: Some(program.describe()), program }),
            (plain, None) => Err(match failures.swap_remove(0) {
                (_, _, error) if plain.err().as_ref() == Some(&error) => error,
                (Dialect::Unix, false, error) => error,
                (dialect, _, SourceError(error)) => SourceError(format!(
                    "{error}\n  It was read as {}; --recipe pdp10, vax, unix, ibm or dec chooses another.",
                    dialect.rules().title
                )),
            }),
        }
    }

    /// Later compilers could be told to read past column 72, and sources came to rely on it.
    pub fn compile_any_width(
        files: &[String],
        read: ReadSource<'_>,
        settings: Settings,
    ) -> Result<Self, SourceError> {
        let wide = Settings { long_lines: true, ..settings.clone() };
        Self::compile(files, None, read, settings).or_else(|error| {
            match error.0.contains("column 72") {
                true => Self::compile(files, None, read, wide).or(Err(error)),
                false => Err(error),
            }
        })
    }

    fn losses(&self) -> usize {
        self.doubts.iter().filter(|doubt| doubt.loses).count()
    }

    /// Whether it has a READ statement.
    pub fn reads(&self) -> bool {
        self.requests.iter().any(|request| request.verb == super::syntax::Verb::Read)
    }

    /// The dialect that it was compiled in.
    pub fn dialect(&self) -> Dialect {
        self.settings.dialect
    }

    fn describe(&self) -> String {
        let bits = super::types::bits_in(self.settings.integer().size() as u8);
        let (title, kilobytes) = (self.settings.rules().title, self.image.len().div_ceil(1024));
        format!(
            "Read as {title}, with {bits}-bit integers and {kilobytes}K of data (--recipe overrides)."
        )
    }

    /// A line for each of the first places where the program loses something that its source has.
    pub fn warnings(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let losses = self.doubts.iter().filter(|doubt| doubt.loses);
        let lines = losses.map(|doubt| {
            format!("Warning: {}: {}.", self.sources.position(doubt.place), doubt.reason)
        });
        lines.filter(|line| seen.insert(line.clone())).take(WARNINGS_SHOWN).collect()
    }
}
