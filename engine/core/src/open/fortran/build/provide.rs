//! Gives a program the files that it cannot start without. A rehearsal shows which those are.
//!
//! Such a file is made by another program in the folder, or is there under another name.

use std::cmp::Reverse;

use trapdoor_interp::fortran::{Fortran, Launch, Outcome, Rehearsal};
use trapdoor_machine::console::Teletype;
use trapdoor_machine::pdp11::Files;

use super::{Build, Built};
use crate::error::Result;
use crate::source::fortran::has_end;

/// The statements that a game may take to reach its first prompt, and a set-up program to end.
const GAME_STEPS: u64 = 10_000_000;
const SET_UP_STEPS: u64 = 100_000_000;

/// How many files are looked for, and how many are tried for each.
const MOST_MISSING: usize = 6;
const MOST_TRIED: usize = 6;

/// Parts of the names of files that are for people or for other tools.
const NOT_DATA: [&str; 16] = [
    "readme", "read.me", "make", "licen", "copying", ".md", ".doc", ".toml", ".com", ".mic", ".sh",
    ".py", ".htm", ".keys", ".json", ".inc",
];

fn rehearse(launch: &Launch, files: &Files, keys: &[u8], steps: u64) -> Result<Rehearsal> {
    // The seed is left out, so that every start finds the same.
    let launch = Launch { seconds: 0, ..launch.clone() };
    Ok(Fortran::new(vec![launch], files.clone(), Teletype::new(false, 80))?.rehearse(keys, steps))
}

fn is_stuck(trial: &Rehearsal) -> bool {
    !trial.missing.is_empty() && matches!(trial.outcome, Outcome::Ends | Outcome::Fails(_))
}

/// How many characters two names share at their starts and at their ends.
fn likeness(one: &str, other: &str) -> usize {
    let same = |pair: &(u8, u8)| pair.0.eq_ignore_ascii_case(&pair.1);
    one.bytes().zip(other.bytes()).take_while(same).count()
        + one.bytes().rev().zip(other.bytes().rev()).take_while(same).count()
}

impl Build<'_> {
    /// `tools` builds the folder's other programs.
    pub(super) fn provide(
        &self,
        game: Launch,
        main: &str,
        mut remarks: Vec<String>,
        tools: &dyn Fn() -> Vec<(String, Launch)>,
    ) -> Result<Built> {
        let mut files = self.files()?;
        if !game.program.reads() {
            return Ok(Built { pipeline: vec![game], files, remarks, prompts: false, ends: true });
        }
        let mut trial = rehearse(&game, &files, b"", GAME_STEPS)?;
        if is_stuck(&trial) {
            let tools = tools();
            // Their sources may have named more files.
            files = self.files()?;
            for (name, tool) in tools {
                if self.set_up(&tool, &trial.missing, &mut files)? {
                    remarks.push(format!(
                        "{name} ran first, to make {}.",
                        trial.missing.join(" and ")
                    ));
                    trial = rehearse(&game, &files, b"", GAME_STEPS)?;
                }
            }
        }
        let mut spare = if is_stuck(&trial) { self.spare_files(&files) } else { Vec::new() };
        let unaided = (files.clone(), trial.clone(), remarks.len());
        for _ in 0..MOST_MISSING {
            let Some(wanted) = trial.missing.last().filter(|_| is_stuck(&trial)).cloned() else {
                break;
            };
            spare.sort_by_key(|name| {
                let is_data = name.to_ascii_lowercase().contains("dat");
                Reverse((
                    likeness(name, main) + 2 * likeness(name, &wanted) + 3 * usize::from(is_data),
                    files.get(name).map(<[u8]>::len),
                ))
            });
            let Some((index, with, better)) = stand_in(&game, &files, &wanted, &spare)? else {
                break;
            };
            self.named.borrow_mut().extend(self.folder.find(&spare[index]));
            remarks.push(format!("{} stands in for {wanted}.", spare.remove(index)));
            (files, trial) = (with, better);
        }
        // Only a prompt shows that the guesses were right.
        if trial.outcome != Outcome::Prompts {
            (files, trial) = (unaided.0, unaided.1);
            remarks.truncate(unaided.2);
        }
        let (prompts, ends) = (
            trial.outcome == Outcome::Prompts,
            trial.outcome == Outcome::Ends && trial.missing.is_empty(),
        );
        Ok(Built { pipeline: vec![game], files, remarks, prompts, ends })
    }

    /// Runs a tool, and keeps what it wrote if any of that is `missing`. Its questions get RETURN.
    fn set_up(&self, tool: &Launch, missing: &[String], files: &mut Files) -> Result<bool> {
        if missing.is_empty() {
            return Ok(false);
        }
        let Rehearsal { outcome, written, .. } = rehearse(tool, files, b"\r\r\r\r", SET_UP_STEPS)?;
        let is_missing =
            |name: &[u8]| missing.iter().any(|wanted| wanted.as_bytes().eq_ignore_ascii_case(name));
        let helps = outcome == Outcome::Ends
            && written.iter().any(|(name, bytes)| is_missing(name) && !bytes.is_empty());
        for (name, bytes) in written.iter().filter(|_| helps) {
            // A file that the folder has already stays as it is.
            let _ = files.add_file(name, bytes.to_vec());
        }
        Ok(helps)
    }

    /// The files that no source names, and that could be data.
    fn spare_files(&self, files: &Files) -> Vec<String> {
        let mentioned = self.mentioned.borrow();
        let names = files.names("").filter(|name| {
            files.get(name).is_some_and(|bytes| !bytes.is_empty() && !has_end(bytes))
        });
        let spare = |name: &String| {
            let name = name.to_ascii_lowercase();
            !mentioned.contains(&name) && !NOT_DATA.iter().any(|part| name.contains(part))
        };
        names.map(|name| String::from_utf8_lossy(name).into_owned()).filter(spare).collect()
    }
}

/// The first of `spare` with which the game gets to its prompt, or on to another missing file.
fn stand_in(
    game: &Launch,
    files: &Files,
    wanted: &str,
    spare: &[String],
) -> Result<Option<(usize, Files, Rehearsal)>> {
    for (index, name) in spare.iter().enumerate().take(MOST_TRIED) {
        let mut with = files.clone();
        if with.add_file(wanted, files.get(name).unwrap_or_default().to_vec()).is_ok() {
            let trial = rehearse(game, &with, b"", GAME_STEPS)?;
            if trial.outcome == Outcome::Prompts || !trial.missing.is_empty() {
                return Ok(Some((index, with, trial)));
            }
        }
    }
    Ok(None)
}
