//! List-directed input and output. The widths of the output are gfortran's.

use serde::{Deserialize, Serialize};

use trapdoor_machine::pdp11::System;

use super::format::Field;
use super::records::Records;
use super::write_field::{self, Modes};
use super::{Failure, ItemType, Kind, MAX_RECORD, read_field};
use crate::fortran::run::Process;
use crate::fortran::types::{Cell, Span, from_real, real};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct List {
    /// Whether a string was the last thing written. No blank comes between two.
    after_text: bool,
    /// Whether a value was the last thing read, so that a comma only ends it.
    after_value: bool,
    /// The value being read, which may go on in the next record.
    token: Vec<u8>,
    /// The quote or parenthesis that will close it.
    closer: Option<u8>,
    /// A value with the times that it is yet to be used. `None` leaves a variable as it is.
    repeated: (u64, Option<Vec<u8>>),
}

fn real_text(value: f64, ItemType { kind, cell }: ItemType) -> String {
    let (width, digits, places) = if cell.size() < 8 { (16, 9, 2) } else { (25, 17, 3) };
    let decimals = digits - usize::from(kind != Kind::Complex);
    let modes = Modes { scale: 1, ..Modes::default() };
    let field = Field {
        letter: b'E',
        width: Some(width),
        digits: Some(decimals),
        exponent_digits: Some(places),
    };
    let plain =
        value.is_finite().then(|| write_field::general(value, width, digits, Some(places), modes));
    plain.flatten().unwrap_or_else(|| write_field::real(value, field, modes))
}

impl List {
    pub fn write(
        &mut self,
        ty: ItemType,
        element: Span,
        records: &mut Records,
        process: &Process,
    ) -> Result<(), Failure> {
        let (bytes, is_text) = (process.bytes(element)?, ty.kind == Kind::Text);
        if !(std::mem::replace(&mut self.after_text, is_text) && is_text) {
            records.put(b" ")?;
        }
        let part = |index| ty.cell.load(bytes, index * ty.cell.size()).unwrap_or(0);
        let text = match ty.kind {
            Kind::Text => return records.put(bytes),
            Kind::Logical => {
                (if process.program.settings.rules().truth.holds(part(0)) { "T" } else { "F" })
                    .to_owned()
            }
            Kind::Integer => {
                let width = match ty.cell {
                    Cell::Byte => 4,
                    Cell::Short if process.program.settings.long_integers => 6,
                    Cell::Quad => 20,
                    _ => 11,
                };
                format!("{:width$}", part(0))
            }
            Kind::Real => real_text(real(part(0)), ty),
            Kind::Complex => {
                let [x, y] = [0, 1].map(|index| real_text(real(part(index)), ty));
                format!("{:>1$}", format!("({},{})", x.trim(), y.trim()), x.len() + y.len() + 3)
            }
        };
        records.put(text.as_bytes())
    }

    pub fn read(
        &mut self,
        ty: ItemType,
        element: Span,
        records: &mut Records,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        while self.repeated.0 == 0 {
            records.fetch(process, system)?;
            self.scan(records)?;
        }
        self.repeated.0 -= 1;
        let Some(token) = &self.repeated.1 else { return Ok(()) };
        let modes = Modes::default();
        let number = |text| read_field::real(text, 0, ty.cell.is_single(), modes).map(from_real);
        let values = match ty.kind {
            Kind::Text => return Ok(process.set_text(element, &unquote(token))?),
            Kind::Integer => vec![read_field::integer(token, b'I', modes)?],
            Kind::Logical => {
                vec![process.program.settings.rules().truth.value(read_field::logical(token)?)]
            }
            Kind::Real => vec![number(token)?],
            Kind::Complex => {
                let inside = token.strip_prefix(b"(").and_then(|token| token.strip_suffix(b")"));
                let inside = inside.ok_or_else(|| Failure::bad_data("a complex number", token))?;
                inside.splitn(2, |&byte| byte == b',').map(number).collect::<Result<_, _>>()?
            }
        };
        for (index, value) in values.into_iter().enumerate() {
            ty.cell.store(process.bytes_mut(element)?, index * ty.cell.size(), value);
        }
        Ok(())
    }

    /// Reads on until a value is complete or the record ends.
    fn scan(&mut self, records: &mut Records) -> Result<(), Failure> {
        while let Some(&byte) = records.rest().first() {
            match (byte, self.closer) {
                (_, Some(closer)) => self.closer = self.closer.filter(|_| byte != closer),
                (b' ' | b'\t' | b',' | b'/', None) if !self.token.is_empty() => {
                    return self.complete();
                }
                (b'/', None) => {
                    self.repeated = (u64::MAX, None);
                    return Ok(());
                }
                (b' ' | b'\t' | b',', None) => {
                    records.position += 1;
                    if byte == b',' && !std::mem::take(&mut self.after_value) {
                        self.repeated = (1, None);
                        return Ok(());
                    }
                    continue;
                }
                (b'\'' | b'"' | b'(', None) => {
                    let opens =
                        split_count(&self.token).1.first().is_none_or(|&first| first == byte);
                    self.closer = opens.then_some(if byte == b'(' { b')' } else { byte });
                }
                _ => {}
            }
            self.token.push(byte);
            records.position += 1;
        }
        if self.token.len() > MAX_RECORD {
            return Err(Failure::bad_data("a closing quote", &self.token));
        }
        if self.closer.is_none() && !self.token.is_empty() {
            return self.complete();
        }
        records.wanted = true;
        Ok(())
    }

    fn complete(&mut self) -> Result<(), Failure> {
        let token = std::mem::take(&mut self.token);
        let (count, value) = split_count(&token);
        if count == 0 {
            return Err(Failure::bad_data("a repeat count above 0", &token));
        }
        self.repeated = (count, (!value.is_empty()).then(|| value.to_vec()));
        self.after_value = true;
        Ok(())
    }
}

/// Takes the `3*` off a value.
fn split_count(token: &[u8]) -> (u64, &[u8]) {
    let (digits, rest) =
        token.split_at(token.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let count = String::from_utf8_lossy(digits).parse().ok();
    count.zip(rest.strip_prefix(b"*")).unwrap_or((1, token))
}

fn unquote(token: &[u8]) -> Vec<u8> {
    let [quote @ (b'\'' | b'"'), inside @ .., _] = token else { return token.to_vec() };
    let mut second = false;
    let single = inside.iter().filter(|&byte| {
        second = byte == quote && !second;
        byte != quote || second
    });
    single.copied().collect()
}
