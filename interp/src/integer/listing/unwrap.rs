//! Finds the lines of a program in a text file, and joins those that LIST or a page has wrapped.
//!
//! LIST ends a line's number in column 5, and goes on at column 7. It breaks text at column 38.

use super::ListingError;

const NUMBER_WIDTH: usize = 5;
const INDENT: usize = 6;
const MARGIN: usize = 33;
const TEXT_MARGIN: usize = 38;
/// The longest keyword may start just before the margin.
const WIDEST_LISTED: usize = 44;

/// A program line or a directive, and the row of the file where it starts.
pub(super) struct Entry {
    pub row: usize,
    pub text: String,
}

/// The entries, and whether they are LIST's output.
pub(super) fn entries(text: &str) -> Result<(Vec<Entry>, bool), ListingError> {
    let rows = (1..).zip(text.lines()).filter(|(_, row)| !row.trim().is_empty());
    let rows: Vec<(usize, &str)> =
        rows.skip_while(|(_, row)| digits(row) == 0 && !is_directive(row)).collect();
    let is_listed = is_list_output(&rows);
    let first_indent = rows.first().map_or(0, |(_, row)| indent(row));

    let mut entries: Vec<Entry> = Vec::new();
    let mut previous_width = 0;
    for (number, row) in rows {
        let starts = if is_listed { indent(row) < INDENT } else { digits(row) > 0 };
        match entries.last_mut().filter(|_| !starts && !is_directive(row)) {
            None => entries.push(Entry { row: number, text: row.trim_start().into() }),
            Some(entry) if is_listed => {
                // Spaces count only in text, and only there can they have been trimmed.
                entry
                    .text
                    .extend(std::iter::repeat_n(' ', TEXT_MARGIN.saturating_sub(previous_width)));
                entry.text.push_str(row.get(INDENT..).unwrap_or(row));
            }
            Some(entry) if previous_width >= MARGIN || indent(row) > first_indent => {
                entry.text.push_str(row.trim_start());
            }
            Some(_) => return Err(ListingError::Unnumbered { row: number }),
        }
        previous_width = row.len();
    }
    Ok((entries, is_listed))
}

fn is_list_output(rows: &[(usize, &str)]) -> bool {
    let is_in_place = |row: &str| {
        let is_numbered = digits(row) > 0 && indent(row) + digits(row) == NUMBER_WIDTH;
        row.trim_end().len() <= WIDEST_LISTED && (is_numbered || indent(row) >= INDENT)
    };
    rows.iter().all(|(_, row)| is_in_place(row))
        && rows.iter().any(|(_, row)| indent(row) > 0)
        && rows.first().is_some_and(|(_, row)| indent(row) < INDENT)
}

/// How many digits a row starts with.
pub(super) fn digits(row: &str) -> usize {
    row.trim_start().bytes().take_while(u8::is_ascii_digit).count()
}

fn is_directive(row: &str) -> bool {
    let word = row.split_whitespace().next().unwrap_or_default();
    ["#tokens", "#unsorted", "#tail"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

fn indent(row: &str) -> usize {
    row.len() - row.trim_start().len()
}
