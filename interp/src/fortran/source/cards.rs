//! The layout of a line, and the joining of lines into statements.
//!
//! | form | label | continuation | statement |
//! | --- | --- | --- | --- |
//! | fixed | columns 1-5 | column 6, not blank or 0 | columns 7-72, padded with blanks |
//! | tab | before the tab | a digit 1-9 after the tab, or `&` in column 1 | the rest, however long |

use super::Place;
use super::squeeze::{Squeezer, Statement};
use crate::fortran::Settings;

const FIELD_WIDTH: usize = 66;

type Refusal = (Place, String);

/// Gathers statements from lines.
pub(super) struct Deck<'a> {
    settings: &'a Settings,
    statements: Vec<Statement>,
    open: Option<Squeezer>,
}

struct Card<'a> {
    label: &'a [u8],
    continues: bool,
    field: &'a [u8],
    fixed: bool,
}

/// `D` marks DEC's debugging lines, which are left out.
pub(in crate::fortran) fn is_comment(line: &[u8]) -> bool {
    let indent = line.len() - line.trim_ascii_start().len();
    match line.get(indent) {
        None => true,
        Some(b'!') => indent != 5 || line[..indent].contains(&b'\t'),
        Some(first) => indent == 0 && b"Cc*Dd".contains(first),
    }
}

fn split(line: &[u8]) -> Card<'_> {
    if let Some(field) = line.strip_prefix(b"&") {
        return Card { label: b"", continues: true, field, fixed: false };
    }
    if let Some(tab) = line.iter().take(6).position(|&byte| byte == b'\t') {
        let (label, field) = (&line[..tab], &line[tab + 1..]);
        let continues = label.trim_ascii().is_empty() && matches!(field, [b'1'..=b'9', ..]);
        return Card { label, continues, field: &field[continues.into()..], fixed: false };
    }
    let continues = !matches!(line.get(5), None | Some(b' ' | b'0'));
    let field = line.get(6..).unwrap_or_default();
    Card { label: &line[..line.len().min(5)], continues, field, fixed: true }
}

/// The statement field of a line that is no comment, and whether it continues a statement.
pub(in crate::fortran) fn code_of(line: &[u8]) -> (&[u8], bool) {
    let Card { field, continues, fixed, .. } = split(line);
    (if fixed { &field[..field.len().min(FIELD_WIDTH)] } else { field }, continues)
}

fn label(field: &[u8]) -> Result<Option<u32>, String> {
    field.iter().filter(|&&byte| byte != b' ').try_fold(None, |label: Option<u32>, byte| {
        let digit = char::from(*byte).to_digit(10).ok_or(
            "columns 1 to 5 are for a label: begin the statement in column 7 or after a tab",
        )?;
        Ok(Some(label.unwrap_or(0) * 10 + digit))
    })
}

impl<'a> Deck<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, statements: Vec::new(), open: None }
    }

    /// Takes a line that is no comment.
    pub fn add(&mut self, line: &[u8], place: Place) -> Result<(), Refusal> {
        if line.first().is_some_and(|first| self.settings.rules().comments.contains(first)) {
            return Ok(());
        }
        let card = split(line);
        let width = match card.fixed {
            true if self.settings.long_lines => card.field.len().max(FIELD_WIDTH),
            true => FIELD_WIDTH,
            false => card.field.len(),
        };
        let (field, beyond) = card.field.split_at(card.field.len().min(width));
        let label = label(card.label).map_err(|message| (place, message))?;
        if !card.continues {
            if label.is_none() && field.trim_ascii().is_empty() {
                return Ok(());
            }
            self.close()?;
            self.open = Some(Squeezer::new(label, self.settings));
        }
        let open = self.open.as_mut().ok_or((place, "this line continues nothing".to_owned()))?;
        let padding = std::iter::repeat_n(b' ', width - field.len());
        let cut = !beyond.trim_ascii().is_empty();
        open.add(field.iter().copied().chain(padding), place, cut).map_err(|why| (place, why))
    }

    pub fn finish(mut self) -> Result<Vec<Statement>, Refusal> {
        self.close()?;
        Ok(self.statements)
    }

    fn close(&mut self) -> Result<(), Refusal> {
        let finished = self.open.take().map(Squeezer::finish).transpose()?;
        finished.into_iter().for_each(|statement| statement.split_into(&mut self.statements));
        Ok(())
    }
}
