//! A READ or WRITE under way. All its progress is here, so it can wait for a line at any point.

use serde::{Deserialize, Serialize};

use std::sync::Arc;

use trapdoor_machine::pdp11::System;

use super::format::{Edit, Field, Format};
use super::list::List;
use super::records::{Device, Records};
use super::write_field::{self, Modes};
use super::{BAD_FORMAT, Failure, ItemType, Keyword, Kind, Recovery, Specifiers, read_field};

use crate::fortran::program::{Op, Program};
use crate::fortran::run::{Halt, Process};
use crate::fortran::types::{Cell, Span, from_real, real};

/// The edits and rounds of one statement. It counts as a single step, so it must end by itself.
const MAX_WORK: u32 = 20_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Style {
    Formatted(Arc<Format>),
    List(List),
    Unformatted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::fortran) struct Transfer {
    pub(super) recovery: Recovery,
    writing: bool,
    style: Style,
    records: Records,
    /// How many elements or parts of the present item are done.
    done: usize,
    work: u32,
    /// The next edit, and how often it has been used.
    edit: (usize, u32),
    /// Each open group's first edit, and how many rounds it has left.
    groups: Vec<(usize, u32)>,
    /// Whether a field has come since the format was last begun again.
    fruitful: bool,
    modes: Modes,
    ends_line: bool,
}

fn bad_format(message: impl Into<String>) -> Failure {
    Failure::Error(BAD_FORMAT, message.into())
}

impl Transfer {
    pub(super) fn begin(
        writing: bool,
        given: &Specifiers<'_>,
        recovery: Recovery,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<Self, Failure> {
        let style = match (given.get(Keyword::Format), given.span(Keyword::FormatText)) {
            (Some(number), _) => Style::Formatted(process.program.formats[number as usize].clone()),
            (_, Some(text)) => {
                Style::Formatted(Format::parse(process.bytes(text)?).map_err(bad_format)?.into())
            }
            _ if given.get(Keyword::List).is_some() => Style::List(List::default()),
            _ => Style::Unformatted,
        };
        let (formatted, mut modes) = (!matches!(style, Style::Unformatted), Modes::default());
        let device = match (given.span(Keyword::Buffer), given.get(Keyword::RecordLength)) {
            (Some(buffer), Some(length)) => {
                Device::Memory(Span::new(buffer.address as i64, length), 1)
            }
            (Some(buffer), None) => {
                Device::Memory(buffer, given.get(Keyword::Records).unwrap_or(1))
            }
            (None, _) => {
                let number = given.get(Keyword::Unit).unwrap_or(-1);

                let unit = process.units.connected(number, writing, system)?;
                modes.blank_zero = unit.blank_zero;
                match (given.get(Keyword::Record), unit.record_length) {
                    (Some(record), Some(_)) => unit.next_record = record,
                    (Some(_), None) => return Err(Failure::misuse("REC needs direct access")),

                    (None, _) => {}
                }
                Device::Unit(number)
            }
        };

        Ok(Self {
            recovery,
            writing,
            style,
            records: Records {
                device,
                formatted,
                bytes: Vec::new(),
                position: 0,
                wanted: !writing,
            },
            done: 0,
            work: 0,
            edit: (0, 0),
            groups: Vec::new(),
            fruitful: false,
            modes,
            ends_line: given.word(Keyword::Advance, process)? != "NO",
        })
    }

    /// Whether it can belong to `program`, in a process with so many registers.
    pub fn fits(&self, program: &Program, registers: usize) -> bool {
        let Recovery { request, status, target } = self.recovery;
        (request as usize) < program.requests.len()
            && status < registers
            && target < program.ops.len()
    }

    pub(super) fn unit(&self) -> Option<i64> {
        if let Device::Unit(number) = self.records.device { Some(number) } else { None }
    }

    pub(super) fn perform(
        &mut self,
        op: Op,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        match op {
            Op::Item { ty, span, count } => {
                let (first, count) =
                    (Span::unpack(process.register(span)), process.register(count));
                self.item(ty, first, count.max(0) as usize, process, system)?;
                self.done = 0;
                Ok(())
            }
            Op::Finish => self.finish(process, system),
            _ => self.count_work(),
        }
    }

    fn count_work(&mut self) -> Result<(), Failure> {
        self.work += 1;
        if self.work > MAX_WORK {
            return Err(
                Halt::Fault(format!("one statement transfers more than {MAX_WORK} items")).into()
            );
        }
        Ok(())
    }

    fn item(
        &mut self,
        ty: ItemType,
        first: Span,
        count: usize,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        let whole = Span { length: first.length.saturating_mul(count), ..first };
        process.bytes(whole)?;
        match &mut self.style {
            Style::Formatted(format) => {
                let (format, part) =
                    (format.clone(), Span { length: first.length / ty.parts(), ..first });
                while self.done < count * ty.parts() {
                    let Some(field) = self.next_field(&format, true, process, system)? else {
                        break;
                    };
                    let bytes = process.bytes_mut(part.step(self.done))?;
                    if self.writing {
                        self.write(field, ty, bytes)
                    } else {
                        self.read(field, ty, bytes)
                    }?;
                    self.done += 1;
                }
            }
            Style::List(list) => {
                while self.done < count {
                    let element = first.step(self.done);
                    if self.writing {
                        list.write(ty, element, &mut self.records, process)?;
                    } else {
                        list.read(ty, element, &mut self.records, process, system)?;
                    }
                    self.done += 1;
                }
            }
            Style::Unformatted if self.writing => self.records.put(process.bytes(whole)?)?,
            Style::Unformatted => {
                self.records.fetch(process, system)?;
                let bytes = self.records.take(whole.length);
                if bytes.len() < whole.length {
                    return Err(Failure::misuse("the record is shorter than the list"));
                }
                process.set_text(whole, bytes)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, process: &mut Process, system: &mut System<'_>) -> Result<(), Failure> {
        if let Style::Formatted(format) = &self.style {
            self.next_field(&format.clone(), false, process, system)?;
        }
        if self.writing {
            self.records.send(self.ends_line, process, system)?;
        }
        self.records.fetch(process, system)?;
        let unit = self.unit().and_then(|number| process.units.existing(number));
        if let Some((variable, next)) =
            unit.and_then(|unit| Some((unit.associated?, unit.next_record)))
        {
            process.set_integer(variable, next)?;
        }
        Ok(())
    }

    fn next_record(
        &mut self,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        self.records.wanted = !self.writing;
        if self.writing { self.records.send(true, process, system) } else { Ok(()) }
    }

    /// Obeys edits up to the next field. With no item in hand, it stops there or at the end.
    fn next_field(
        &mut self,
        format: &Format,
        has_item: bool,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<Option<Field>, Failure> {
        loop {
            self.records.fetch(process, system)?;
            self.count_work()?;
            let (index, used) = self.edit;
            let after = |repeat| if used + 1 < repeat { (index, used + 1) } else { (index + 1, 0) };
            let edit = format.edits.get(index);
            if !has_item && matches!(edit, None | Some(Edit::Field { .. } | Edit::StopIfDone)) {
                return Ok(None);
            }
            let Some(edit) = edit else {
                if !std::mem::take(&mut self.fruitful) {
                    return Err(bad_format("the format has no field for an item"));
                }
                self.edit = (format.reversion, 0);
                self.next_record(process, system)?;
                continue;
            };
            self.edit = (index + 1, 0);
            let position = &mut self.records.position;
            match *edit {
                Edit::Field { repeat, field } => {
                    (self.edit, self.fruitful) = (after(repeat), true);
                    return Ok(Some(field));
                }
                Edit::NextRecord { repeat } => {
                    self.edit = after(repeat);
                    self.next_record(process, system)?;
                }
                Edit::Open { repeat } => self.groups.push((index + 1, repeat - 1)),
                Edit::Close => {
                    if let Some((start, left @ 1..)) = self.groups.pop() {
                        self.groups.push((start, left - 1));
                        self.edit = (start, 0);
                    }
                }
                Edit::Text(ref text) if self.writing => self.records.put(text)?,
                Edit::Text(ref text) => *position += text.len(),
                Edit::Right(count) => *position += count,
                Edit::Left(count) => *position = position.saturating_sub(count),
                Edit::Column(column) => *position = column,
                Edit::StopIfDone => {}
                Edit::StayOnLine => self.ends_line = false,
                Edit::Scale(scale) => self.modes.scale = scale,
                Edit::PlusSigns(on) => self.modes.plus_signs = on,
                Edit::BlankZero(on) => self.modes.blank_zero = on,
            }
        }
    }

    fn write(&mut self, field: Field, ty: ItemType, bytes: &[u8]) -> Result<(), Failure> {
        let value = ty.cell.load(bytes, 0).unwrap_or(0);
        let text = match treatment(field, ty)? {
            Kind::Text => {
                let width = field.width.unwrap_or(bytes.len());
                self.records.put(&vec![b' '; width.saturating_sub(bytes.len())])?;
                return self.records.put(&bytes[..width.min(bytes.len())]);
            }
            Kind::Integer => write_field::integer(value, ty.cell.size(), field, self.modes),
            Kind::Logical => write_field::logical(value != 0, field),
            Kind::Real | Kind::Complex => write_field::real(real(value), field, self.modes),
        };
        self.records.put(text.as_bytes())
    }

    fn read(&mut self, field: Field, ty: ItemType, bytes: &mut [u8]) -> Result<(), Failure> {
        let kind = treatment(field, ty)?;
        if kind == Kind::Text {
            let width = field.width.unwrap_or(bytes.len());
            let text = self.records.take(width).get(width.saturating_sub(bytes.len())..);
            bytes.fill(b' ');
            bytes.iter_mut().zip(text.unwrap_or_default()).for_each(|(to, from)| *to = *from);
            return Ok(());
        }
        // A comma ends a field early.
        let width = field.width.unwrap_or(self.records.rest().len());
        let comma = self.records.rest().iter().take(width).position(|&byte| byte == b',');
        let text = self.records.take(comma.map_or(width, |comma| comma + 1));
        let text = &text[..comma.unwrap_or(text.len())];
        let value = match kind {
            Kind::Integer => read_field::integer(text, field.letter, self.modes)?,
            Kind::Logical => read_field::logical(text)?,
            _ => {
                let (decimals, single) = (field.digits.unwrap_or(0), ty.cell == Cell::Single);
                from_real(read_field::real(text, decimals, single, self.modes)?)
            }
        };
        ty.cell.store(bytes, 0, value);
        Ok(())
    }
}

/// What a field makes of an item. A takes anything as characters, and integers and logicals mix.
fn treatment(field: Field, ty: ItemType) -> Result<Kind, Failure> {
    match (field.letter, ty.kind) {
        (b'A', _) => Ok(Kind::Text),
        (b'G', kind) | (b'F' | b'E' | b'D', kind @ (Kind::Real | Kind::Complex)) => Ok(kind),
        (b'L', Kind::Integer | Kind::Logical) => Ok(Kind::Logical),
        (b'I' | b'O' | b'Z' | b'B', Kind::Integer | Kind::Logical) => Ok(Kind::Integer),
        (letter, kind) => {
            let kind = format!("{kind:?}").to_lowercase();
            Err(bad_format(format!(
                "the format has {} where the item is {kind}",
                char::from(letter)
            )))
        }
    }
}
