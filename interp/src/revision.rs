//! Where the statements of a line have gone when the line is changed, in either BASIC.
//!
//! A running program holds places in its text. Each follows its statement, or the edit is refused.

use std::ops::Range;

/// Why a line cannot be changed while the program runs. It says what to do instead.
pub type Refusal = String;

pub(crate) const UNDER_WAY: &str =
    "the statement that is under way would change; go back to its start first";
pub(crate) const IN_MACHINE_CODE: &str = "machine code is running; step to a statement first";
pub(crate) const LOST_PLACE: &str =
    "it is not clear where the new line should go on; go back to the start of the line first";
pub(crate) const NO_ROOM: &str = "memory has no room for it; shorten this line or another";

/// The refusal of an edit that takes away a statement which the program will come back to.
pub(crate) fn still_needed(statement: &str) -> Refusal {
    format!("its {statement} is still in force; keep that in the line, or go back to before it ran")
}

/// The tokens of a line, cut at its colons.
pub(crate) struct Statements<'a> {
    pub tokens: &'a [u8],
    spans: Vec<Range<usize>>,
}

impl<'a> Statements<'a> {
    /// A line with no tokens has no statements.
    pub(crate) fn new(tokens: &'a [u8], colons: impl Iterator<Item = usize>) -> Self {
        let mut start = 0;
        let ends = colons.chain((!tokens.is_empty()).then_some(tokens.len()));
        Self {
            tokens,
            spans: ends.map(|end| std::mem::replace(&mut start, end + 1)..end).collect(),
        }
    }

    fn all(&self) -> Vec<&'a [u8]> {
        self.spans.iter().map(|span| &self.tokens[span.clone()]).collect()
    }

    /// The statement that an offset lies in or ends.
    fn index_at(&self, offset: usize) -> usize {
        self.spans.partition_point(|span| span.end < offset)
    }

    /// The same, as its place among the tokens.
    pub(crate) fn span_at(&self, offset: usize) -> Range<usize> {
        self.spans.get(self.index_at(offset)).cloned().unwrap_or_default()
    }
}

/// A line before and after.
pub(crate) struct Revision<'a> {
    pub old: Statements<'a>,
    pub new: Statements<'a>,
}

impl Revision<'_> {
    /// How many statements are the same at the start, and how many more at the end.
    fn unchanged(&self) -> (usize, usize) {
        let (old, new) = (self.old.all(), self.new.all());
        let first = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
        let rest = old[first..].iter().rev().zip(new[first..].iter().rev());
        (first, rest.take_while(|(one, other)| one == other).count())
    }

    fn follow(&self, index: usize, is_kind: impl Fn(&[u8]) -> bool) -> Option<usize> {
        let (old, new, (first, last)) = (self.old.all(), self.new.all(), self.unchanged());
        let statement = *old.get(index)?;
        if index < first {
            return Some(index);
        } else if index >= old.len() - last {
            return Some(index + new.len() - old.len());
        }
        // Among those that differ, the nth of a kind becomes the nth, if there are still as many.
        let nth = |is_like: &dyn Fn(&[u8]) -> bool| {
            let like = |side: &[&[u8]]| -> Vec<_> {
                (first..side.len() - last).filter(|&at| is_like(side[at])).collect()
            };
            let (before, after) = (like(&old), like(&new));
            let place = before.iter().position(|&at| at == index)?;
            (before.len() == after.len()).then(|| after[place])
        };
        nth(&|other| other == statement).or_else(|| nth(&is_kind))
    }

    /// What has become of the statement at an old offset. If it has changed, it must still be of its kind.
    pub(crate) fn counterpart(
        &self,
        offset: usize,
        is_kind: impl Fn(&[u8]) -> bool,
    ) -> Option<Range<usize>> {
        Some(self.new.spans[self.follow(self.old.index_at(offset), is_kind)?].clone())
    }

    /// The new offset of a place in a statement that has not changed.
    pub(crate) fn same_place(&self, offset: usize) -> Option<usize> {
        let span = self.counterpart(offset, |_| false)?;
        Some(span.start + offset - self.old.span_at(offset).start)
    }

    /// Where to go on instead of at the statement that starts at an old offset. `Ok(None)` is the next line.
    /// What was put in just there is run.
    pub(crate) fn resumption(&self, offset: usize) -> Result<Option<usize>, Refusal> {
        let index = self.old.index_at(offset);
        let next = match self.unchanged() {
            (first, _) if index <= first || self.new.spans.is_empty() => Some(index),
            _ => (self.follow(index, |_| true))
                .or_else(|| Some(self.follow(index - 1, |_| true)? + 1)),
        };
        Ok(self.new.spans.get(next.ok_or(LOST_PLACE)?).map(|span| span.start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn revision<'a>(old: &'a str, new: &'a str) -> Revision<'a> {
        let cut = |text: &'a str| {
            Statements::new(text.as_bytes(), text.match_indices(':').map(|found| found.0))
        };
        Revision { old: cut(old), new: cut(new) }
    }

    #[test]
    fn the_program_goes_on_at_what_stands_in_the_place_of_its_next_statement() {
        let at_b = |new| revision("A:B:C", new).resumption(2).map(|at| at.map(|at| &new[at..]));
        assert_eq!(at_b("A:X:B:C"), Ok(Some("X:B:C")));
        assert_eq!(at_b("X:A:B:C"), Ok(Some("B:C")));
        assert_eq!(at_b("X:Y:C"), Ok(Some("Y:C")));
        assert_eq!(at_b("X:A:Y:Z"), Ok(Some("Y:Z")));
        assert_eq!((at_b("A"), at_b("")), (Ok(None), Ok(None)));
        assert_eq!(at_b("X:C"), Err(LOST_PLACE.into()));
    }

    #[test]
    fn a_changed_statement_is_followed_by_its_kind() {
        let is_call = |statement: &[u8]| statement.starts_with(b"G");
        assert_eq!(revision("G1:G2", "X:G3:Y:G4:Z").counterpart(4, is_call), Some(7..9));
        assert_eq!(revision("G1:G2", "G1:X").counterpart(4, is_call), None);
    }
}
