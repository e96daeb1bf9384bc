//! Finds the lines of a program in a text file, and joins those that LIST has wrapped.
//!
//! LIST puts two spaces between a line's number and a keyword. It breaks a line once the cursor
//! has reached column 33 (73 in 80 columns), and goes on at column 5.

use super::ListingError;
use crate::applesoft::tokenizer::{Origin, keyword};

const INDENT: usize = 5;
/// A screen's width, and the column at which LIST wraps on it.
const MARGINS: [(usize, usize); 2] = [(40, 33), (80, 73)];

/// A program line or a directive, and the row of the file where it starts.
pub(super) struct Entry {
    pub row: usize,
    pub text: String,
}

pub(super) fn entries(text: &str) -> Result<(Vec<Entry>, Origin), ListingError> {
    let mut rows: Vec<(usize, &str)> = (1..).zip(text.lines()).collect();
    rows.retain(|(_, row)| !row.trim().is_empty());
    let title = rows.iter().take_while(|(_, row)| !is_numbered(row) && !is_directive(row)).count();
    rows.drain(..title);
    // A space at the end of an unclosed string counts, unless it is padding that all rows have.
    if rows.len() > 1 && rows.iter().all(|(_, row)| row.ends_with([' ', '\t'])) {
        rows.iter_mut().for_each(|(_, row)| *row = row.trim_end());
    }

    let listed = is_list_output(&rows);
    let widest = rows.iter().map(|(_, row)| row.trim_end().len()).max().unwrap_or(0);
    let margin = MARGINS.iter().find(|&&(width, _)| listed && widest <= width).map(|pair| pair.1);
    let first_indent = rows.first().map_or(0, |(_, row)| indent(row));
    // A transcript lacks the indent, since LIST makes it by moving the cursor.
    let indented = rows.iter().any(|(_, row)| indent(row) >= INDENT);

    let mut entries: Vec<Entry> = Vec::new();
    let mut previous_width = 0;
    for (number, row) in rows.into_iter().filter(|(_, row)| margin.is_some() || !is_comment(row)) {
        let after_full_row = previous_width + INDENT >= margin.unwrap_or(MARGINS[0].1);
        let out_of_column =
            if indented { indent(row) >= INDENT } else { indent(row) < first_indent };
        let continues = if is_numbered(row) {
            margin.is_some() && after_full_row && out_of_column
        } else {
            !is_directive(row)
        };
        let mut width = row.len();
        match entries.last_mut().filter(|_| continues) {
            None => entries.push(Entry { row: number, text: row.trim_start().into() }),
            Some(entry) if margin.is_some() => {
                let trimmed = margin.unwrap_or(0).saturating_sub(previous_width);
                entry.text.extend(std::iter::repeat_n(' ', trimmed));
                let skipped = if indented { indent(row).min(INDENT) } else { 0 };
                entry.text.push_str(&row[skipped..]);
                width += INDENT - skipped;
            }
            Some(entry) if after_full_row || indent(row) > first_indent => {
                entry.text.push_str(row.trim_start());
            }
            // Magazines gave each statement a row of its own.
            Some(entry) if row.trim_start().starts_with(':') || entry.text.ends_with(':') => {
                entry.text.push_str(row.trim_start());
            }
            Some(_) => return Err(ListingError::Unnumbered { row: number }),
        }
        previous_width = width;
    }
    Ok((entries, if listed { Origin::ListOutput } else { Origin::File }))
}

fn is_list_output(rows: &[(usize, &str)]) -> bool {
    let after_numbers = rows.iter().filter(|(_, row)| is_numbered(row) && indent(row) < INDENT);
    let gaps: Vec<usize> = after_numbers
        .map(|(_, row)| row.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|rest| keyword(rest.trim_start().as_bytes()).is_some())
        .map(indent)
        .collect();
    4 * gaps.iter().filter(|&&gap| gap == 2).count() > 3 * gaps.len()
}

/// A note between the lines, which would do nothing if it were typed.
fn is_comment(row: &str) -> bool {
    let word = row.split(char::is_whitespace).next().unwrap_or_default();
    word.eq_ignore_ascii_case("REM") || word == "#" || word.starts_with("//")
}

fn is_numbered(row: &str) -> bool {
    row.trim_start().starts_with(|first: char| first.is_ascii_digit())
}

fn is_directive(row: &str) -> bool {
    let word = row.split_whitespace().next().unwrap_or_default();
    ["#origin", "#unsorted", "#link", "#tail"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

fn indent(row: &str) -> usize {
    row.len() - row.trim_start().len()
}
