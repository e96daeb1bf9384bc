//! BASIC programs off a disk.

use trapdoor_interp::basic::{Basic, ListingError, Program};

pub(crate) fn tokenize(basic: Basic, listing: &str) -> Result<Vec<u8>, ListingError> {
    Ok(Program::from_listing(Some(basic), listing)?.bytes().to_vec())
}

/// A tokenized program without the length that DOS puts before it, if it has that.
pub(crate) fn without_header(bytes: Vec<u8>) -> Vec<u8> {
    Program::recognize(&bytes).map_or(bytes, |program| program.bytes().to_vec())
}

/// Whether text is an Applesoft program, and not data that has numbers in it: most of its lines start with a keyword or assign.
pub fn is_listing(text: &str) -> bool {
    const FIRST_TOKEN: u8 = 0x80;
    const EQUALS: u8 = 0xD0;
    let Ok(program) = Program::from_listing(Some(Basic::Applesoft), text) else { return false };
    let statements = program.lines().filter(|line| {
        line.tokens.first().is_some_and(|&first| first >= FIRST_TOKEN)
            || line.tokens.contains(&EQUALS)
    });
    let statements = statements.count();
    2 * statements > program.lines().count() && 8 * statements >= text.lines().count()
}
