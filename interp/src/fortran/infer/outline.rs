//! Which files make which program, told without knowing the dialect.

use std::collections::BTreeSet;

use super::clues::{Token, statements, tokens};
use crate::fortran::normalize;

const TYPES: [&str; 8] = [
    "INTEGER",
    "LOGICAL",
    "REAL",
    "DOUBLEPRECISION",
    "DOUBLECOMPLEX",
    "COMPLEX",
    "CHARACTER",
    "BYTE",
];

/// What a source file defines and uses.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The name of the file.
    pub name: String,
    /// Whether it has the END of a unit. A file without one is there to be included.
    pub has_end: bool,
    /// Whether it has a main program.
    pub has_main: bool,
    /// Whether it is laid out as Fortran 90's free form.
    pub free_form: bool,
    /// How many statements it has.
    pub size: usize,
    block_data: bool,
    defines: BTreeSet<String>,
    words: BTreeSet<String>,
}

fn leading_name(text: &str) -> String {
    text.chars().take_while(|c| c.is_ascii_alphanumeric() || "_$".contains(*c)).collect()
}

/// The name of the subroutine or function that a squeezed first statement begins.
fn header(text: &str) -> Option<String> {
    let text = text.strip_prefix("RECURSIVE").unwrap_or(text);
    let untyped = TYPES.iter().find_map(|ty| text.strip_prefix(ty)).unwrap_or(text);
    let function =
        untyped.trim_start_matches(|c: char| !c.is_ascii_alphabetic()).strip_prefix("FUNCTION");
    text.strip_prefix("SUBROUTINE").or(function).filter(|_| !text.contains('=')).map(leading_name)
}

impl Outline {
    /// Reads a file.
    pub fn of(name: &str, text: &[u8]) -> Self {
        let text = normalize(text);
        let mut outline =
            Self { name: name.into(), free_form: is_free_form(&text), ..Self::default() };
        let (mut inside, mut in_main) = (false, false);
        for statement in statements(&text) {
            let statement = statement.to_ascii_uppercase();
            let squeezed: String = statement
                .iter()
                .filter(|byte| byte.is_ascii_graphic())
                .map(|&byte| char::from(byte))
                .collect();
            if squeezed.is_empty() || !inside && squeezed.starts_with("INCLUDE") {
                continue;
            } else if !std::mem::replace(&mut inside, true) {
                let (name, block_data) = (header(&squeezed), squeezed.starts_with("BLOCKDATA"));
                in_main = name.is_none() && !block_data;
                outline.block_data |= block_data;
                outline.defines.extend(name);
            }
            let ends = ["ENDPROGRAM", "ENDSUBROUTINE", "ENDFUNCTION", "ENDBLOCKDATA"];
            if squeezed == "END" || ends.iter().any(|end| squeezed.starts_with(end)) {
                (inside, outline.has_end) = (false, true);
                outline.has_main |= in_main;
            }
            outline.size += 1;
            outline.defines.extend(
                squeezed.strip_prefix("ENTRY").filter(|rest| !rest.contains('=')).map(leading_name),
            );
            let words = tokens(&statement).into_iter().filter(|token| token.0 == Token::Word);
            for word in words.map(|token| String::from_utf8_lossy(token.1)) {
                let word = word
                    .strip_prefix("CALL")
                    .filter(|rest| !rest.is_empty() && squeezed.starts_with("CALL"))
                    .unwrap_or(&word);
                if !outline.words.contains(word) {
                    outline.words.insert(word.into());
                }
            }
        }
        outline
    }
}

/// Fixed form has only labels and comments in its first columns.
fn is_free_form(text: &[u8]) -> bool {
    let lines = || text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let starts_early = |line: &&[u8]| {
        let indent = line.iter().take_while(|&&byte| byte == b' ').count();
        indent < 5
            && line[indent].is_ascii_alphabetic()
            && !(indent == 0 && b"CcDd".contains(&line[0]))
    };
    let opens_unit = |line: &[u8]| {
        let word = leading_name(&String::from_utf8_lossy(line.trim_ascii()).to_ascii_uppercase());
        ["PROGRAM", "MODULE", "SUBROUTINE", "FUNCTION", "IMPLICIT", "END"].contains(&&*word)
    };
    lines().filter(starts_early).filter(|line| opens_unit(line)).count() >= 2
}

/// The files of each program, with the file of its main program first. Of two that define a routine, the earlier counts.
pub fn programs(files: &[Outline]) -> Vec<Vec<&Outline>> {
    let linked = |main| {
        let mut chosen: Vec<&Outline> = vec![main];
        loop {
            let wanted = |file: &&Outline| {
                let used = |name| chosen.iter().any(|other| other.words.contains(name));
                let clashes = |other: &&Outline| {
                    other.name == file.name || !other.defines.is_disjoint(&file.defines)
                };
                let twin = |other: &&Outline| other.block_data && other.words == file.words;
                let gives_data = file.block_data && !chosen.iter().any(twin);
                !file.has_main
                    && file.has_end
                    && !chosen.iter().any(clashes)
                    && (gives_data || file.defines.iter().any(used))
            };
            match files.iter().find(wanted) {
                Some(file) => chosen.push(file),
                None => return chosen,
            }
        }
    };
    files.iter().filter(|file| file.has_main).map(linked).collect()
}
