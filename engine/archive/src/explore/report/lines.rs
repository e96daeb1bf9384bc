//! The game's programs by name, and which of their lines have run.

use std::collections::{BTreeMap, BTreeSet};

use trapdoor_core::Guest;
use trapdoor_core::files::file_name;
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing::{Line, Program};
use trapdoor_interp::basic::Basic;
use trapdoor_interp::fortran::Fortran;
use trapdoor_machine::disk::inventory::Inventory;

use super::model::Lines;
use crate::explore::play::{Crash, Ending};
use crate::explore::search::{Finding, Search};
use crate::file_type::Reading;

const REM: u8 = 0xB2;
const DATA: u8 = 0x83;

pub(super) struct Sources<'a> {
    search: &'a Search,
    /// The Applesoft programs on the game's disks.
    named: Vec<(String, Program)>,
}

/// A program's name, and each line that could run, with its text and whether it has.
type Listing = (String, BTreeMap<u32, (String, bool)>);

impl<'a> Sources<'a> {
    pub(super) fn of(search: &'a Search) -> Self {
        let mut named = Vec::new();
        let listing = search.game.entrances[0].driver.guest.apple().map(Applesoft::program);
        for disk in search.atlas.game_disks() {
            for file in Inventory::of(disk).files() {
                let is_ours = search
                    .game
                    .folder
                    .as_ref()
                    .is_none_or(|it| file.name.starts_with(&format!("{it}/")));
                if is_ours && Reading::of(file) == Reading::Program(Basic::Applesoft) {
                    named.push((file.name.clone(), Program::from_tokenized(&file.data.read(disk))));
                }
            }
        }
        // An adventure is started by a line of Trapdoor's own.
        let listing = listing
            .filter(|it| search.game.entrances[0].outing.is_none() && it.lines().next().is_some());
        named.extend(listing.map(|program| (file_name(&search.game.path), program)));
        Self { search, named }
    }

    /// A program that has changed itself is known by the numbers of its lines.
    fn name_of(&self, program: &Program) -> Option<&str> {
        let numbers =
            |program: &Program| program.lines().map(|line| line.number).collect::<Vec<_>>();
        let same = self.named.iter().find(|(_, named)| {
            named.lines().map(|it| it.tokens).eq(program.lines().map(|it| it.tokens))
        });
        let alike = || self.named.iter().find(|(_, named)| named.has_layout_of(program));
        let akin = || self.named.iter().find(|(_, named)| numbers(named) == numbers(program));
        same.or_else(alike).or_else(akin).map(|(name, _)| name.as_str())
    }

    /// The name of the program in which a crash happened, and the text of its line.
    pub(super) fn place(
        &self,
        crash: &Crash,
        program: Option<&Program>,
    ) -> (String, Option<String>) {
        let name = crash.file.as_deref().or_else(|| self.name_of(program?));
        let text = match (&self.search.player.now.driver.guest, program) {
            (Guest::Fortran(machine), _) => name.zip(crash.line).and_then(|(file, line)| {
                Some(
                    machine
                        .source(file)?
                        .lines()
                        .nth(line.checked_sub(1)? as usize)?
                        .trim()
                        .to_owned(),
                )
            }),
            (_, program) => program.and_then(|program| {
                Some(program.lines().find(|line| Some(line.number.into()) == crash.line)?.text())
            }),
        };
        (name.unwrap_or(&self.search.game.title).to_owned(), text)
    }

    /// How much of each program has run, and a listing of the rest.
    pub(super) fn coverage(&self) -> (Vec<Lines>, String) {
        let listings = match &self.search.player.now.driver.guest {
            Guest::Apple(basic) => self.basic_listings(basic),
            Guest::Fortran(machine) => self.fortran_listings(machine),
            Guest::Pdp11(_) => Vec::new(),
        };
        let mut text = format!("Lines never run in {}\n", self.search.game.title);
        let count = |(name, lines): Listing| {
            let missed: Vec<_> = lines.iter().filter(|(_, (_, has_run))| !has_run).collect();
            if !missed.is_empty() {
                text += &format!("\n{name}\n");
                missed.iter().for_each(|(_, (line, _))| text.extend([line, "\n"]));
            }
            let never_run: Vec<_> = missed.iter().map(|(number, _)| **number).collect();
            Lines {
                name,
                lines_reached: lines.len() - never_run.len(),
                lines: lines.len(),
                never_run,
            }
        };
        (listings.into_iter().map(count).collect(), trapdoor_core::text::printable(&text))
    }

    fn basic_listings(&self, basic: &Applesoft) -> Vec<Listing> {
        let sites = self.search.novelty.sites().filter_map(|site| basic.site(site));
        let mut run: BTreeSet<_> = sites.map(|site| (site.program, site.line)).collect();
        // A line that fails in its condition has not been counted.
        for Finding { ending, program, .. } in &self.search.findings.all {
            if let (Ending::Crash(Crash { line: Some(line), .. }), Some(program)) =
                (ending, program)
            {
                let index =
                    basic.counted_programs().iter().position(|it| it.has_layout_of(program));
                run.extend(index.map(|index| (index, *line as u16)));
            }
        }
        let mut listings: Vec<Listing> = Vec::new();
        for (index, program) in basic.counted_programs().iter().enumerate() {
            let Some(name) = self.name_of(program) else { continue };
            let at = listings.iter().position(|it| it.0 == name).unwrap_or_else(|| {
                listings.push((name.into(), BTreeMap::new()));
                listings.len() - 1
            });
            for line in program.lines().filter(can_run) {
                let entry = listings[at]
                    .1
                    .entry(line.number.into())
                    .or_insert_with(|| (line.text(), false));
                entry.1 |= run.contains(&(index, line.number));
            }
        }
        listings
    }

    fn fortran_listings(&self, machine: &Fortran) -> Vec<Listing> {
        let run: BTreeSet<_> = self.search.novelty.sites().collect();
        let mut files: BTreeMap<&str, BTreeMap<u32, bool>> = BTreeMap::new();
        for (site, file, line) in machine.sites() {
            *files.entry(file).or_default().entry(line).or_default() |= run.contains(&site);
        }
        let listing = |(file, lines): (&str, BTreeMap<u32, bool>)| {
            let source = machine.source(file).unwrap_or_default();
            let rows: Vec<_> = source.lines().collect();
            let text = |line: u32| {
                format!("{line}: {}", rows.get((line as usize).wrapping_sub(1)).unwrap_or(&""))
            };
            (
                file.to_owned(),
                lines.into_iter().map(|(line, has_run)| (line, (text(line), has_run))).collect(),
            )
        };
        files.into_iter().map(listing).collect()
    }
}

fn can_run(line: &Line) -> bool {
    line.tokens
        .iter()
        .find(|byte| !b" :".contains(byte))
        .is_some_and(|first| ![REM, DATA].contains(first))
}
