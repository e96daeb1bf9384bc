//! What the main program says of how it reads its data. Authors changed it freely, so nothing is taken from the version alone.

use std::collections::BTreeMap;
use std::ops::Range;

use trapdoor_interp::applesoft::listing::Program;

use crate::game_files::GameFiles;

/// Where the standard programs set up a game, before version 7 and from it.
const SETTING_UP: [Range<u16>; 2] = [1000..2000, 31000..32000];
/// Where they show what is in a room.
const LOOKING: Range<u16> = 100..300;

/// The program that moves the player. It has no lines if the disk lacks it.
#[derive(Default)]
pub(super) struct Code {
    pub program: Program,
    /// Without spaces or remarks.
    lines: Vec<(u16, String)>,
}

impl Code {
    pub fn find(files: &GameFiles) -> Self {
        let has = |program: &Program, text: &[u8]| {
            program.bytes().windows(text.len()).any(|window| window == text)
        };
        let rank = |(name, program): &(String, Program)| {
            (name.starts_with("MAIN"), has(program, b"ATTACK"), program.bytes().len())
        };
        let readers = files.programs().filter(|(_, it)| has(it, b"EAMON.ROOMS") || has(it, b"ER$"));
        let program = readers.max_by_key(rank).map(|(_, program)| program).unwrap_or_default();
        let squeezed = |text: String| {
            let code = text.trim_start_matches(|c: char| c.is_ascii_digit());
            code.split(" REM ").next().unwrap_or("").replace(' ', "")
        };
        let lines = program.lines().map(|line| (line.number, squeezed(line.text()))).collect();
        Self { program, lines }
    }

    pub fn is_missing(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn has(&self, text: &str) -> bool {
        self.lines.iter().any(|(_, code)| code.contains(text))
    }

    /// Each number that follows `before`, with its line and the rest of that.
    pub fn numbers_after<'a>(
        &'a self,
        before: &'a str,
    ) -> impl Iterator<Item = (i32, u16, &'a str)> {
        self.lines.iter().flat_map(move |(line, code)| {
            numbers_after(code, before).map(|(number, rest)| (number, *line, rest))
        })
    }

    /// The lengths of record with which it opens a file.
    pub fn record_lengths(&self, file: &str) -> Vec<usize> {
        let opening = format!("{},L", file.replace(' ', ""));
        self.numbers_after(&opening).map(|(length, ..)| length.unsigned_abs() as usize).collect()
    }

    /// What it adds to the number of a door's artifact to make an exit.
    pub fn door_base(&self) -> Option<i32> {
        let bases = ["GT=R2-", "A=R2-", "%(R2-"].into_iter().flat_map(|it| self.numbers_after(it));
        bases.map(|(base, ..)| base).find(|base| base % 100 == 0)
    }

    /// What it adds to the counter `M` or `A` to find a description.
    pub fn description_base(&self, counter: &str) -> Option<usize> {
        let mut votes = BTreeMap::new();
        for before in [format!("R={counter}+"), format!("DESC,R\";{counter}+")] {
            for (base, line, _) in
                self.numbers_after(&before).filter(|it| it.0 > 0 && it.0 % 100 == 0)
            {
                *votes.entry(base as usize).or_insert(0) +=
                    if LOOKING.contains(&line) { 9 } else { 1 };
            }
        }
        votes.into_iter().max_by_key(|(_, votes)| *votes).map(|(base, _)| base)
    }

    /// The room that it puts the player in while it sets up, unless that is the first.
    pub fn start(&self) -> Option<i32> {
        let setting_up =
            self.lines.iter().filter(|(line, _)| SETTING_UP.iter().any(|it| it.contains(line)));
        let statements = setting_up.flat_map(|(_, code)| {
            code.split(':').take_while(|statement| !statement.starts_with("IF"))
        });
        statements.filter_map(room_assigned).find(|&room| room > 1)
    }
}

/// The number in a statement such as `R2=7`, which sets the room that the player is in or is going to.
pub(super) fn room_assigned(statement: &str) -> Option<i32> {
    let (name, value) = statement.split_once('=')?;
    value.parse().ok().filter(|_| ["R2", "R2%", "RO", "ROOM", "RM%"].contains(&name))
}

fn numbers_after<'a>(code: &'a str, before: &'a str) -> impl Iterator<Item = (i32, &'a str)> {
    code.match_indices(before).filter_map(move |(at, _)| {
        let after = &code[at + before.len()..];
        let rest = after.strip_prefix('-').unwrap_or(after);
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        Some((after[..after.len() - rest.len()].parse().ok()?, rest))
    })
}
