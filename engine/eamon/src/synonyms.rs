//! The synonyms that version 7 of Eamon keeps from line 4600, by which a word of a room's description finds an artifact.
//!
//! Each is a line such as `4620 IF RO = 21 THEN SY$ = "RUG":SY = 17: GOSUB 4680`.

use std::ops::Range;

use serde::Serialize;
use trapdoor_interp::applesoft::listing::Program;

const ROUTINE: Range<u16> = 4600..4700;

/// A word that stands for an artifact.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Synonym {
    /// The line that knows it.
    pub line: u16,
    /// What the player types.
    pub word: String,
    /// The rooms that the line tests for.
    pub rooms: Vec<u16>,
    /// The number of the artifact.
    pub artifact: Option<u16>,
}

/// Those that a program has.
pub fn read(program: &Program) -> Vec<Synonym> {
    let mut synonyms = Vec::new();
    for line in program.lines().filter(|line| ROUTINE.contains(&line.number)) {
        let text = line.text();
        let (mut rooms, mut is_remark) = (Vec::new(), false);
        // Code and strings take turns.
        let parts: Vec<&str> = text.split('"').collect();
        for at in (0..parts.len().saturating_sub(2)).step_by(2) {
            let (before, after) = (parts[at].replace(' ', ""), parts[at + 2].replace(' ', ""));
            rooms.extend(numbers_after(&before, "RO="));
            is_remark |= before.contains("REM");
            if before.ends_with("SY$=") && after.contains("GOSUB") && !is_remark {
                let artifact =
                    numbers_after(&after, "SY=").chain(numbers_after(&before, "SY=")).next();
                let word = parts[at + 1].to_owned();
                synonyms.push(Synonym { line: line.number, word, rooms: rooms.clone(), artifact });
            }
        }
    }
    synonyms
}

fn numbers_after<'a>(code: &'a str, start: &'a str) -> impl Iterator<Item = u16> + 'a {
    code.split(start)
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_live_lines_of_the_routine_count() {
        let listing = r#"100 SY$ = "EARLY": GOSUB 4680
4610 REM IF RO = 1 THEN SY$ = "EXAMPLE":SY = 1: GOSUB 4680
4620 IF RO = 21 OR RO = 22 THEN SY$ = "OLD RUG":SY = 17: GOSUB 4680"#;
        assert_eq!(
            read(&Program::from_listing(listing).unwrap()),
            [Synonym {
                line: 4620,
                word: "OLD RUG".into(),
                rooms: vec![21, 22],
                artifact: Some(17)
            }]
        );
    }
}
