//! One item of a list, to or from its field of a formatted record.

use super::format::Field;
use super::records::Records;
use super::transfer::bad_format;
use super::write_field::{self, Modes};
use super::{Failure, ItemType, Kind, read_field};
use crate::fortran::dialect::{Rules, Storage};
use crate::fortran::types::{from_real, real};

const TAB_WIDTH: usize = 8;

impl Records {
    pub fn write(
        &mut self,
        field: Field,
        ty: ItemType,
        bytes: &[u8],
        modes: Modes,
        rules: &Rules,
    ) -> Result<(), Failure> {
        let value = ty.cell.load(bytes, 0).unwrap_or(0);
        let text = match treatment(field, ty)? {
            _ if field.letter == b'Q' => return Ok(()),
            Kind::Text => {
                let width = field.width.unwrap_or(bytes.len());
                let shown = width.min(bytes.len());
                let mut text = if field.letter == b'R' {
                    &bytes[bytes.len() - shown..]
                } else {
                    &bytes[..shown]
                }
                .to_vec();
                if rules.storage == Storage::Words36 {
                    text.iter_mut().for_each(|byte| *byte &= 0x7F);
                }
                self.put(&vec![b' '; width - shown])?;
                return self.put(&text);
            }
            Kind::Integer => write_field::integer(value, ty.cell.size(), field, modes),
            Kind::Logical => write_field::logical(rules.truth.holds(value), field),
            Kind::Real | Kind::Complex => write_field::real(real(value), field, modes),
        };
        self.put(text.as_bytes())
    }

    pub fn read(
        &mut self,
        field: Field,
        ty: ItemType,
        bytes: &mut [u8],
        modes: Modes,
        rules: &Rules,
    ) -> Result<(), Failure> {
        let kind = treatment(field, ty)?;
        if kind == Kind::Text {
            let width = field.width.unwrap_or(bytes.len());
            let text = self.take(width).get(width.saturating_sub(bytes.len())..);
            let start = if field.letter == b'R' { bytes.len().saturating_sub(width) } else { 0 };
            bytes[..start].fill(0);
            bytes[start..].fill(b' ');
            bytes[start..]
                .iter_mut()
                .zip(text.unwrap_or_default())
                .for_each(|(to, from)| *to = *from);
            return Ok(());
        } else if field.letter == b'Q' {
            ty.cell.store(bytes, 0, self.rest().len() as i64);
            return Ok(());
        }
        let text = match field.width {
            None if rules.lenient => self.free_field(),
            width => self.fixed_field(width),
        };
        let value = match kind {
            Kind::Integer => read_field::integer(text, field.letter, modes)?,
            Kind::Logical => rules.truth.value(read_field::logical(text)?),
            _ => from_real(read_field::real(
                text,
                field.digits.unwrap_or(0),
                ty.cell.is_single(),
                modes,
            )?),
        };
        ty.cell.store(bytes, 0, value);
        Ok(())
    }

    /// A comma ends a field early.
    fn fixed_field(&mut self, width: Option<usize>) -> &[u8] {
        let width = width.unwrap_or(self.rest().len());
        let comma = self.rest().iter().take(width).position(|&byte| byte == b',');
        let text = self.take(comma.map_or(width, |comma| comma + 1));
        &text[..comma.unwrap_or(text.len())]
    }

    /// A field with no width runs to a blank, a tab or a comma, which it takes too.
    fn free_field(&mut self) -> &[u8] {
        self.position += self.rest().iter().take_while(|byte| b" \t".contains(byte)).count();
        let start = self.position.min(self.bytes.len());
        let end = start + self.rest().iter().take_while(|byte| !b" \t,".contains(byte)).count();
        // Many copies of a data file have blanks where it had a tab.
        let stop = (end + 1).next_multiple_of(TAB_WIDTH);
        let was_tab =
            self.bytes.get(end..stop).is_some_and(|gap| gap.iter().all(|&byte| byte == b' '));
        self.position = if was_tab { stop } else { end + 1 };
        &self.bytes[start..end]
    }
}

/// What a field makes of an item. A takes anything as characters, and integers and logicals mix.
fn treatment(field: Field, ty: ItemType) -> Result<Kind, Failure> {
    match (field.letter, ty.kind) {
        (b'A' | b'R', _) => Ok(Kind::Text),
        (b'G', kind) | (b'F' | b'E' | b'D', kind @ (Kind::Real | Kind::Complex)) => Ok(kind),
        (b'L', Kind::Integer | Kind::Logical) => Ok(Kind::Logical),
        (b'I' | b'O' | b'Z' | b'B' | b'Q', Kind::Integer | Kind::Logical) => Ok(Kind::Integer),
        (letter, kind) => {
            let kind = format!("{kind:?}").to_lowercase();
            Err(bad_format(format!(
                "the format has {} where the item is {kind}",
                char::from(letter)
            )))
        }
    }
}
