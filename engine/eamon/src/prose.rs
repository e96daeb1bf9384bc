//! Eamon's text as sentences. Most was typed for a screen that wraps at column 40, with no space where a word ends at the edge.

use trapdoor_core::text::printable;

const COLUMNS: usize = 40;
/// Stands for the character's name. Where the edge falls in a line that has one is not known.
pub(crate) const ANY_NAME: char = '\u{1}';

/// How an author's text was laid out.
#[derive(Clone, Copy)]
pub(crate) struct Prose {
    is_wrapped_by_hand: bool,
}

impl Prose {
    /// In text that takes no notice of the edge, only about one row in three ends beside a space.
    pub fn like<'a>(samples: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut edges, mut spaced) = (0, 0);
        for text in samples.into_iter().map(str::as_bytes) {
            for edge in (COLUMNS..text.len()).step_by(COLUMNS) {
                edges += 1;
                spaced +=
                    usize::from(text[edge - 1..=edge].iter().any(|it| !it.is_ascii_alphabetic()));
            }
        }
        Self { is_wrapped_by_hand: 9 * spaced >= 5 * edges }
    }

    /// The text with one space between words.
    pub fn flow(self, text: &str) -> String {
        let mut joined = String::new();
        for line in text.split('\n') {
            let is_wrapped = self.is_wrapped_by_hand && !line.contains(ANY_NAME);
            let width = if is_wrapped { COLUMNS } else { line.len().max(1) };
            for row in line.as_bytes().chunks(width).map(String::from_utf8_lossy) {
                let before_hyphen = joined.trim_end().strip_suffix('-').filter(|before| {
                    before.ends_with(char::is_alphabetic) && row.starts_with(char::is_alphabetic)
                });
                match before_hyphen.map(str::len) {
                    Some(length) => joined.truncate(length),
                    None => joined.push(' '),
                }
                joined += &row;
            }
        }
        // INPUT cannot read a quote, so later programs keep @ in its place.
        if joined.matches('@').count().is_multiple_of(2) {
            joined = joined.replace('@', "\"");
        }
        printable(&joined.replace(ANY_NAME, "ADVENTURER"))
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_meet_at_the_edge_are_parted_and_hyphened_ones_are_joined() {
        let rows = [
            "THE GROUND IS SOFT, AS THOUGH A BOX WERE",
            "BURIED HERE BY SOMEONE WHO HAD NOT COM- ",
            "PLETED THE JOB AND WAS IN A HURRY TO    ",
            "GO.",
        ];
        let text = rows.concat();
        let flowed = Prose::like([text.as_str()]).flow(&text);
        assert!(flowed.contains("WERE BURIED") && flowed.contains("NOT COMPLETED"), "{flowed}");
        assert!(flowed.ends_with("HURRY TO GO."));
    }

    #[test]
    fn text_that_ignores_the_edge_keeps_its_words_whole() {
        let text = "A very long and winding passage stretches away into the unfathomable darknesses below.";
        assert_eq!(Prose::like([text]).flow(text), text);
    }
}
