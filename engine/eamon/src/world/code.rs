//! What the main program says of how it reads its data. Authors changed it freely, so nothing is taken from the version alone.

use std::collections::BTreeMap;

use trapdoor_interp::applesoft::listing::Program;

use crate::game_files::GameFiles;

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
        let is_main =
            |name: &str| name.split([' ', '.']).next() == Some("MAIN") && !name.contains("HALL");
        let rank = |(name, program): &(String, Program)| {
            (is_main(name), has(program, b"ATTACK"), program.bytes().len())
        };
        let candidates =
            files.programs().filter(|(name, it)| is_main(name) || has(it, b"EAMON.ROOMS"));
        let program = candidates.max_by_key(rank).map(|(_, program)| program).unwrap_or_default();
        let squeezed = |text: String| {
            let code = text.trim_start_matches(|c: char| c.is_ascii_digit());
            code.split(" REM ").next().unwrap_or("").replace(' ', "")
        };
        let lines = program.lines().map(|line| (line.number, squeezed(line.text()))).collect();
        let mut code = Self { program, lines };
        // One family of programs calls the room R1, which in the others is a spare variable.
        if code.has("NAMES,R\";R1") {
            code.lines.iter_mut().for_each(|(_, text)| *text = text.replace("R1=", "RO="));
        }
        code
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

    /// What it adds to the counter `M` or `A` where it reads a description itself, and not through a subroutine.
    pub fn description_base(&self, counter: &str) -> Option<usize> {
        let mut votes = BTreeMap::new();
        for before in [format!("DESC,R\"{counter}+"), format!("DESC,R\";{counter}+")] {
            for (base, ..) in self.numbers_after(&before) {
                *votes.entry(base.unsigned_abs() as usize).or_insert(0) += 1;
            }
        }
        votes.into_iter().max_by_key(|(_, votes)| *votes).map(|(base, _)| base)
    }

    /// The last room that it puts the player in while it sets up: from where it reads the character, to its first jump away.
    pub fn start(&self) -> Option<i32> {
        let reads_character =
            |(_, code): &(u16, String)| code.replace('.', "").contains("READFRESHMEAT");
        let from = self.lines.iter().position(reads_character)?;
        let thousand = self.lines[from].0 / 1000;
        let lines = self.lines[from..].iter().take_while(|(line, _)| line / 1000 == thousand);
        let certain =
            lines.flat_map(|(_, code)| code.split(':').take_while(|it| !it.starts_with("IF")));
        let goes_on = |statement: &&str| {
            let target = statement.strip_prefix("GOTO").and_then(|line| line.parse::<u16>().ok());
            target.is_none_or(|line| line / 1000 == thousand)
        };
        let rooms = certain
            .take_while(goes_on)
            .filter_map(|it| Some((it.starts_with("R2"), room_assigned(it)?)));
        // A move to R2 follows, if that is set.
        rooms
            .filter(|(_, room)| *room > 0)
            .max_by_key(|(is_move, _)| *is_move)
            .map(|(_, room)| room)
    }

    /// Every room that some statement sends the player to.
    pub fn destinations(&self) -> impl Iterator<Item = i32> {
        let statements = self.lines.iter().flat_map(|(_, code)| code.split(':'));
        statements.filter_map(|statement| room_assigned(statement.rsplit("THEN").next()?))
    }
}

/// The number in a statement such as `R2=7`, which sets the room that the player is in or is going to.
pub(super) fn room_assigned(statement: &str) -> Option<i32> {
    let (name, value) = statement.split_once('=')?;
    value
        .parse::<i16>()
        .ok()
        .map(i32::from)
        .filter(|_| ["R2", "R2%", "RO", "ROOM", "RM%"].contains(&name))
}

fn numbers_after<'a>(code: &'a str, before: &'a str) -> impl Iterator<Item = (i32, &'a str)> {
    code.match_indices(before).filter_map(move |(at, _)| {
        let after = &code[at + before.len()..];
        let rest = after.strip_prefix('-').unwrap_or(after);
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        Some((after[..after.len() - rest.len()].parse::<i16>().ok()?.into(), rest))
    })
}
