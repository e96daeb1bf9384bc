//! Words and numbers from a game's program, its data and what it prints.

use std::path::{Path, PathBuf};

use trapdoor_core::Guest;
use trapdoor_interp::applesoft::Applesoft;

use crate::explore::game::Game;

/// No parser looks at more of a word.
const LONGEST_WORD: usize = 14;
const LONGEST_NAME: usize = 30;
/// No more of a data file is read.
const MOST_DATA: usize = 1 << 20;
/// An answer is checked within so many lines of its question.
const NEAR_LINES: usize = 6;

/// The runs of letters in a text.
pub fn words_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = text.split(|byte| !byte.is_ascii_alphabetic());
    words.filter(|word| (1..=LONGEST_WORD).contains(&word.len()))
}

/// Whether it could be typed as a command or a name.
pub(super) fn is_name(text: &[u8]) -> bool {
    (1..=LONGEST_NAME).contains(&text.trim_ascii().len())
        && text.iter().all(|byte| (b' '..=b'~').contains(byte))
}

/// The short strings in one of a BASIC game's lists, such as `C$`.
pub(super) fn listed<'a>(basic: &'a Applesoft, name: &str) -> Vec<&'a [u8]> {
    let strings =
        basic.table(name).into_iter().flat_map(|it| (0..it.rows).map(move |row| it.string(row)));
    strings.flatten().filter(|string| is_name(string)).collect()
}

/// The same for all its lists.
pub(super) fn all_listed(basic: &Applesoft) -> Vec<&[u8]> {
    basic.arrays().flat_map(|array| listed(basic, &array.name())).collect()
}

/// All the text in which a game may have its vocabulary, the likeliest first.
pub(super) fn texts(game: &Game, guest: &Guest) -> Vec<Vec<u8>> {
    let read = |path: &PathBuf| game.files.start_of(path, MOST_DATA).ok();
    match guest {
        Guest::Apple(basic) => {
            let program = basic.integer().map_or_else(
                || basic.program().bytes().to_vec(),
                |_| {
                    let memory = basic.apple().memory.slice(0x800, 0x9000);
                    memory.iter().map(|byte| byte & 0x7F).collect()
                },
            );
            vec![all_listed(basic).join(&b' '), program]
        }
        Guest::Fortran(machine) => {
            let sources =
                machine.source_files().into_iter().filter_map(|file| machine.source(file));
            let names: Vec<_> = machine.source_files().into_iter().collect();
            let is_source = |path: &Path| names.iter().any(|name| path.ends_with(name));
            let literals = |source: String| {
                let rows = source.lines().filter(|row| !row.starts_with(['C', 'c', '*', '!']));
                let quoted = rows.flat_map(|row| row.split('\'').skip(1).step_by(2));
                quoted.collect::<Vec<_>>().join(" ").into_bytes()
            };
            // By now the game has read its tables into memory, where numbers also pass for short words.
            let loaded: Vec<_> = words_in(machine.data()).filter(|word| word.len() > 3).collect();
            let files = game.originals.iter().filter(|path| !is_source(path)).filter_map(read);
            sources.map(literals).chain([loaded.join(&b' ')]).chain(files).collect()
        }
        Guest::Pdp11(_) => game.originals.iter().filter_map(read).collect(),
    }
}

/// The numbers in the lines that follow a question.
pub fn numbers_near(basic: &Applesoft, line: u16) -> Vec<Vec<u8>> {
    let program = basic.program();
    let lines = program.lines().skip_while(|it| it.number != line).take(NEAR_LINES);
    let numbers = lines.flat_map(|line| line.tokens.split(|byte| !byte.is_ascii_digit()));
    numbers.filter(|digits| (1..10).contains(&digits.len())).map(<[u8]>::to_vec).collect()
}
