//! Edit and go on: changing the lines of a running program, and writing down what was changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use trapdoor_core::drive::{self, Edited, Keys, Typist};
use trapdoor_core::files::MemoryFiles;
use trapdoor_core::patch::{Action, Change, Patch};
use trapdoor_core::recording::{Beginning, Recording, freeze};
use trapdoor_core::replay::Replay;
use trapdoor_core::{Error, Options, Result, refuse, sha256};
use trapdoor_eamon::conventions::start_program;
use trapdoor_interp::basic::{Basic, Parts, Program};

use super::Debugger;

/// Writes a file of the host's.
pub type Writer = fn(&Path, &[u8]) -> Result<()>;

/// The lines that differ between two programs, as they are in the second. One that has gone has no tokens.
fn differences(old: &Program, new: &Program) -> BTreeMap<u16, Vec<u8>> {
    let [old, mut new] = [old, new].map(|side| BTreeMap::from_iter(side.parts().lines));
    old.keys().for_each(|&number| _ = new.entry(number).or_default());
    new.retain(|number, tokens| old.get(number) != Some(tokens));
    new
}

fn with_lines(program: &Program, changed: BTreeMap<u16, Vec<u8>>) -> Result<Program> {
    let parts = program.parts();
    let lines: BTreeMap<_, _> = parts.lines.into_iter().rev().chain(changed).collect();
    let lines = lines.into_iter().filter(|(_, tokens)| !tokens.is_empty()).collect();
    Program::from_parts(program.basic(), &Parts { lines, ..parts })
        .ok_or_else(|| Error::new("the edited program is too long for its file"))
}

/// A listing that an editor has open.
pub(super) struct Followed {
    /// As it was last saved.
    program: Program,
    /// The lines that have been changed there.
    touched: BTreeSet<u16>,
}

impl Followed {
    pub(super) fn new(program: Program) -> Self {
        Self { program, touched: BTreeSet::new() }
    }
}

impl Debugger {
    /// Changes or adds a numbered line, or for a bare number deletes it. A refusal changes nothing.
    pub fn edit(&mut self, line: &str) -> Result<()> {
        self.history.edit_line(line)?;
        // The statement that failed deserves another try.
        self.reported = None;
        Ok(())
    }

    /// The command that would enter a line of the running program as it is, for the user to alter.
    pub fn edit_command(&self, number: &str) -> Result<String> {
        if self.guest().apple().is_none() {
            return refuse("only BASIC can be edited as it runs");
        }
        let number = if number.is_empty() { self.target().line() } else { number.parse().ok() };
        let listing = self.listing(None);
        let mut rows = listing.iter().flat_map(|listing| &listing.rows);
        let row = rows.find(|row| Some(row.0) == number);
        row.map(|row| format!("edit {}", row.1))
            .ok_or_else(|| Error::new("there is no such line; `edit LINE TEXT` adds one"))
    }

    /// The program as the last edit left it, if any edit has been made.
    pub fn edited(&self) -> Option<Arc<Program>> {
        self.history.now.edited.last().map(|edited| edited.after.clone())
    }

    pub(super) fn edit_rows(&mut self, text: &str) -> Result<Vec<String>> {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        if digits == text.len() {
            return Ok(vec![self.edit_command(text)?]);
        }
        self.edit(text)?;
        let row = self.edit_command(&text[..digits]).unwrap_or_default();
        Ok(vec![row.replacen("edit", "edited", 1)])
    }

    pub(super) fn erase_rows(&mut self, number: &str) -> Result<Vec<String>> {
        let Ok(number) = number.parse::<u16>() else { return refuse("write `erase LINE`") };
        self.edit(&number.to_string())?;
        Ok(vec![format!("erased {number}")])
    }

    /// The BASIC of the listing that was opened, if one was.
    pub fn followed_basic(&self) -> Option<Basic> {
        self.followed.as_ref().map(|followed| followed.program.basic())
    }

    /// Makes in the running program all the changes that its listing has had in an editor, or else none of them.
    /// Gives the lines that it has edited.
    pub fn follow_listing(&mut self, saved: Program) -> Result<Vec<u16>> {
        let is_running = self.listing(None).is_some_and(|it| self.programs.is_opened(&it.name));
        let (Some(followed), Some(apple), true) =
            (&mut self.followed, self.history.now.guest.apple(), is_running)
        else {
            return Ok(Vec::new());
        };
        followed.touched.extend(differences(&followed.program, &saved).into_keys());
        followed.program = saved;
        let mut due = differences(&apple.basic_program(), &followed.program);
        due.retain(|number, _| followed.touched.contains(number));
        let text = |number: &u16| {
            let line = followed.program.lines().find(|line| line.number == *number);
            line.map_or(number.to_string(), |line| line.text())
        };
        let (lines, mut trial): (Vec<_>, _) =
            (due.keys().map(text).collect(), self.guest().clone());
        lines.iter().try_for_each(|line| trial.edit_line(line))?;
        lines.iter().try_for_each(|line| self.edit(line))?;
        Ok(due.into_keys().collect())
    }

    /// The edits so far as a patch for the original, so after any that the game was started with.
    pub fn patch(&self) -> Result<String> {
        let now = &self.history.now;
        let mut files = BTreeMap::<_, (Program, BTreeMap<_, _>)>::new();
        for Edited { before, after, file } in &now.edited {
            let index = |id: &str| now.drives.disks.iter().position(|floppy| floppy.label.id == id);
            let (place, stored) = match file {
                Some((id, name)) => ((index(id), name.clone()), Program::clone(before)),
                // The file counts and not memory, for a program may have rewritten itself.
                None => self.programs.file_of(now, before),
            };
            files
                .entry(place)
                .or_insert((stored, BTreeMap::new()))
                .1
                .extend(differences(before, after));
        }
        let mut patches = BTreeMap::<_, Patch>::new();
        for ((disk, file), (stored, changed)) in files {
            let action = Action::between(&stored, &with_lines(&stored, changed)?);
            if !action.is_empty() {
                let disk = disk.map(|index: usize| (index, &now.drives.disks[index].disk));
                let named = || disk.map(|(_, disk)| Patch::naming(start_program(disk), disk));
                let patch = patches
                    .entry(disk.map(|it| it.0))
                    .or_insert_with(|| named().unwrap_or_default());
                patch.changes.push(Change { file, action });
            }
        }
        if patches.is_empty() {
            return refuse("no line is changed at this moment; `edit LINE TEXT` changes one");
        }
        Ok(now.patches.iter().chain(patches.values()).map(Patch::to_string).collect())
    }

    /// The run so far as a recording, with its edits.
    pub fn recording(&self) -> Result<String> {
        let first = self.history.start();
        let Some(apple) = first.guest.apple() else {
            return refuse("the debugger records only an Apple; `--record` in play takes any game");
        };
        if self.history.last_edit(u64::MAX).is_some() {
            return refuse("a recording cannot hold what `set` did; go back to before it");
        }
        let (files, events) = (MemoryFiles::of([("", ""); 0]), self.history.retrace()?);
        let typist = Typist::<()>::new(&files, Keys::default());
        let mut driver = first.clone();
        driver.settles = false;
        let mut replay = Replay::new(drive::Start {
            events: events.clone(),
            ..drive::Start::new(driver, typist)
        });
        let mut transcript = Vec::new();
        replay.run(u64::MAX, &mut |output| {
            transcript.extend(output.text);
            Ok(())
        })?;
        let options = Options { patches: first.patches.clone(), ..Options::default() };
        let beginning = Beginning::Saved(freeze(apple, &first.drives).into());
        let recording = Recording::new(&files, &options, &beginning, &first.drives)?;
        recording.after(&events, sha256(transcript)).to_json()
    }

    pub(super) fn write_rows(&self, path: &str, contents: &str) -> Result<Vec<String>> {
        let Some(write) = self.writer else { return refuse("no file can be written from here") };
        let path = path.trim_matches('"');
        write(Path::new(path), contents.as_bytes())?;
        Ok(vec![format!("wrote {path}")])
    }
}
