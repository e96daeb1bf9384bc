//! Who wrote an adventure and when, from its banner and from the remarks at the top of its programs.

use trapdoor_core::text::printable;
use trapdoor_interp::applesoft::listing::Program;

use super::{date, token};
use crate::game_files::GameFiles;

/// Credits come early in a program.
const FIRST_LINES: usize = 30;
const LONGEST_CREDIT: usize = 48;
const CREDITING: [&str; 6] = ["", "WRITTEN", "CREATED", "DESIGNED", "ADVENTURE", "AN ADVENTURE"];

#[derive(Default)]
pub(super) struct Credits {
    pub title: Option<String>,
    pub number: Option<u16>,
    pub author: Option<String>,
    pub date: Option<String>,
}

impl Credits {
    /// `start` is the program that the Hall runs.
    pub fn of(files: &GameFiles, start: Option<&str>) -> Self {
        let greeting = files.programs().next().map(|(_, program)| program).unwrap_or_default();
        let author = string_given_to(&greeting, b"A2$").map(|name| {
            name.trim_start_matches("WRITTEN ")
                .trim_start_matches("BY ")
                .trim_end_matches('.')
                .into()
        });
        let title = [&b"A$"[..], b"AN$"].into_iter().find_map(|it| string_given_to(&greeting, it));
        let number = [&b"NUM"[..], b"NU"].into_iter().find_map(|name| {
            let digits = given_to(&greeting, name)?.split(|&byte| byte == b':').next()?;
            str::from_utf8(digits).ok()?.parse().ok()
        });
        let others = files.introductions(start).into_iter().chain(files.program("MAIN PGM"));
        let phrases: Vec<_> = [greeting].into_iter().chain(others).map(|it| phrases(&it)).collect();
        // The standard programs say when they themselves were revised.
        let remarks = phrases.iter().take(2).flatten().filter(|it| !it.contains("REV"));
        Self {
            title: title.filter(|_| author.is_some()),
            number,
            date: remarks.filter(|it| it.len() <= LONGEST_CREDIT).find_map(|it| date::in_text(it)),
            author: author.or_else(|| phrases.iter().find_map(|phrases| byline(phrases))),
        }
    }
}

/// What follows the first assignment to a variable, to the end of its line.
fn given_to<'a>(program: &'a Program, name: &[u8]) -> Option<&'a [u8]> {
    let start = [name, &[token::EQUAL]].concat();
    program.lines().take(FIRST_LINES).find_map(|line| {
        let starts = (0..line.tokens.len()).filter(|&at| at == 0 || line.tokens[at - 1] == b':');
        starts.map(|at| &line.tokens[at..]).find_map(|rest| rest.strip_prefix(start.as_slice()))
    })
}

fn string_given_to(program: &Program, name: &[u8]) -> Option<String> {
    let text = given_to(program, name)?.strip_prefix(b"\"")?.split(|&byte| byte == b'"').next()?;
    Some(tidy(text)).filter(|text| !text.is_empty())
}

/// With single spaces, and without the stars and dashes that frame it.
fn tidy(text: &[u8]) -> String {
    let text = printable(&String::from_utf8_lossy(text));
    let text = text.trim_matches(|c: char| " *-=<>/:~_".contains(c));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The strings, and the rows of the remarks, at the top of a program.
fn phrases(program: &Program) -> Vec<String> {
    let mut phrases = Vec::new();
    for line in program.lines().take(FIRST_LINES) {
        let mut halves = line.tokens.splitn(2, |&byte| byte == token::REM);
        let strings = halves.next().unwrap_or(&[]).split(|&byte| byte == b'"').skip(1).step_by(2);
        let rows = halves.next().unwrap_or(&[]).split(|byte| b"\r\n".contains(byte));
        phrases.extend(strings.chain(rows).map(tidy).filter(|phrase| !phrase.is_empty()));
    }
    phrases
}

/// The name after a BY that opens a phrase, or follows a frame or a word such as WRITTEN.
fn byline(phrases: &[String]) -> Option<String> {
    (0..phrases.len()).find_map(|at| {
        let phrase = format!(" {} ", phrases[at].to_ascii_uppercase().replace("BY:", "BY "));
        let (before, after) = phrase.rsplit_once(" BY ").or_else(|| phrase.rsplit_once("*BY "))?;
        let lead = before.rsplit(['*', '-', ',']).next()?.trim();
        let is_of_eamon_itself =
            phrases[at.saturating_sub(1)..=at].iter().any(|it| it.contains("SYSTEM"));
        let next = || phrases.get(at + 1).map_or("", String::as_str);
        let mut name = if after.trim().is_empty() { next() } else { after.trim() }.to_owned();
        if name.ends_with(" AND") {
            name = format!("{name} {}", next());
        }
        let name = name.split(|c: char| c.is_ascii_digit() || "*(,=".contains(c)).next()?;
        let name = tidy(name.split(" - ").next()?.as_bytes());
        let is_name = (3..=LONGEST_CREDIT).contains(&name.len()) && name.split(' ').count() <= 5;
        let is_sentence = name.starts_with("THE ") || name.starts_with("A ") || name.ends_with('.');
        (CREDITING.contains(&lead) && is_name && !is_sentence && !is_of_eamon_itself)
            .then_some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byline_is_told_from_a_sentence() {
        for (listing, author) in [
            ("1 REM *** BY ***\n2 REM *** A. WRITER ***", Some("A. WRITER")),
            (
                "1 REM {$0D}THE PIT{$0D}BY ANN ONE AND{$0D}BO TWO - JAN 1980",
                Some("ANN ONE AND BO TWO"),
            ),
            ("1 PRINT \"THE SYSTEM WAS\": PRINT \"WRITTEN BY SOME ONE\"", None),
            ("1 PRINT \"YOU ARE SEIZED BY GUARDS\": PRINT \"BY THE SEA\"", None),
        ] {
            let phrases = phrases(&Program::from_listing(listing).unwrap());
            assert_eq!(byline(&phrases).as_deref(), author, "{listing}");
        }
    }
}
