//! The differences between two files that are no programs, as a patch has them.

use std::ops::Range;

use trapdoor_core::patch::{Hunk, Row, Sign, record, text_lines};

use crate::diff::differing;

/// Fewer equal bytes than this between two changes are not worth a hunk's heading.
const SMALLEST_GAP: usize = 8;

/// The rows for some lines and for those that take their place, after so many that stay.
fn rows(old: &[&[u8]], new: &[&[u8]], kept: usize) -> Vec<Row> {
    let signed = [(Sign::Same, &old[..kept]), (Sign::Old, &old[kept..]), (Sign::New, &new[kept..])];
    let rows = |(sign, lines): (_, &[&[u8]])| -> Vec<_> {
        lines.iter().map(|line| Row::of_text(sign, line)).collect()
    };
    signed.into_iter().flat_map(rows).collect()
}

/// Each record that differs, as far as its last line that does.
pub(super) fn of_records(old: &[u8], new: &[u8], length: u16) -> Vec<Hunk> {
    let count = old.len().max(new.len()).div_ceil(length.into()) as u32;
    let hunk = |place| {
        let [old, new] = [old, new].map(|text| record(text, length, place));
        let [mut old, mut new] =
            Some([old, new]).filter(|_| old != new)?.map(|it| Vec::from_iter(text_lines(it)));
        while old.len().min(new.len()) > 1 && old.last() == new.last() {
            (_, _) = (old.pop(), new.pop());
        }
        let kept = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
        Some(Hunk { place, rows: rows(&old, &new, kept) })
    };
    (0..count).filter_map(hunk).collect()
}

/// Each run of lines that differs. One that only comes or goes is shown with a line beside it.
pub(super) fn of_lines(allowance: &mut u64, old: &[u8], new: &[u8]) -> Vec<Hunk> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text_lines(text)));
    let mut runs: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for (mut gone, mut come) in differing(allowance, &old, &new) {
        if gone.is_empty() || come.is_empty() {
            match gone.start.min(come.start) {
                1.. => (gone.start, come.start) = (gone.start - 1, come.start - 1),
                0 => {
                    (gone.end, come.end) =
                        (old.len().min(gone.end + 1), new.len().min(come.end + 1))
                }
            }
        }
        match runs.last_mut().filter(|last| last.0.end >= gone.start) {
            Some(last) => (last.0.end, last.1.end) = (gone.end, come.end),
            None => runs.push((gone, come)),
        }
    }
    let hunk = |(gone, come): (Range<usize>, Range<usize>)| {
        let (place, old, new) = (gone.start as u32 + 1, &old[gone], &new[come]);
        let kept = old.iter().zip(new).take_while(|(one, other)| one == other).count();
        Hunk { place, rows: rows(old, new, kept) }
    };
    runs.into_iter().map(hunk).collect()
}

/// Each run of bytes that differs. A change of length is at the end, with the byte before it.
pub(super) fn of_bytes(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    let (shorter, longer) = (old.len().min(new.len()), old.len().max(new.len()));
    let is_different =
        |&at: &usize| old.get(at) != new.get(at) || at + 1 == shorter && longer > shorter;
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..longer).filter(is_different) {
        match runs.last_mut().filter(|last| at < last.end + SMALLEST_GAP) {
            Some(last) => last.end = at + 1,
            None => runs.push(at..at + 1),
        }
    }
    let hunk = |run: Range<usize>| {
        let [old, new] = [old, new].map(|side| &side[run.start..run.end.min(side.len())]);
        let rows = Row::of_bytes(Sign::Old, old).chain(Row::of_bytes(Sign::New, new));
        Hunk { place: run.start as u32, rows: rows.collect() }
    };
    runs.into_iter().map(hunk).collect()
}
