//! A READ or WRITE under way. All its progress is here, so it can wait for a line at any point.

use serde::{Deserialize, Serialize};

use std::sync::Arc;

use trapdoor_machine::pdp11::System;

use super::format::{Edit, Field, Format};
use super::list::List;
use super::namelist::Namelist;
use super::records::{Device, Records};
use super::write_field::Modes;
use super::{BAD_FORMAT, Failure, ItemType, Keyword, Recovery, Specifiers};
use crate::fortran::dialect::Storage;
use crate::fortran::program::{Op, Program};
use crate::fortran::run::{Halt, Process};
use crate::fortran::types::Span;

/// The edits and rounds of one statement. It counts as a single step, so it must end by itself.
const MAX_WORK: u32 = 20_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Style {
    Formatted(Arc<Format>),
    List(List),
    Namelist(Namelist),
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

pub(super) fn bad_format(message: impl Into<String>) -> Failure {
    Failure::Error(BAD_FORMAT, message.into())
}

impl Style {
    fn of(given: &Specifiers<'_>, recovery: Recovery, process: &Process) -> Result<Self, Failure> {
        const LONGEST_FORMAT: usize = 1 << 15;
        let program = &process.program;
        let text = match (given.span(Keyword::FormatText), given.span(Keyword::FormatStart)) {
            (Some(text), _) => Some(process.bytes(text)?),
            (_, Some(Span { address, .. })) => {
                let length = process.memory.len().saturating_sub(address).min(LONGEST_FORMAT);
                Some(process.bytes(Span { address, length })?)
            }
            _ => None,
        };
        let format = match (given.get(Keyword::Format), text) {
            (Some(number), _) => {
                let pairs = given.keywords.iter().zip(&given.values);
                let values: Vec<_> = pairs
                    .filter(|pair| *pair.0 == Keyword::FormatValue)
                    .map(|pair| *pair.1)
                    .collect();
                match &program.formats[number as usize] {
                    format if values.is_empty() => return Ok(Self::Formatted(format.clone())),
                    format => format.with_values(&values),
                }
            }
            // IBM's run-time reported a text that is no format, and went on.
            (_, Some(text @ [b'A'..=b'Z', ..]))
                if program.settings.rules().storage == Storage::Ebcdic && text.len() < 133 =>
            {
                Format::parse(&[format!("(1X,{}H", text.len()).as_bytes(), text, b")"].concat())
            }
            (_, Some(text)) => Format::parse(text),
            _ if given.get(Keyword::List).is_some() => return Ok(Self::List(List::default())),
            _ if program.requests[recovery.request as usize].namelist.is_some() => {
                return Ok(Self::Namelist(Namelist::default()));
            }
            _ => return Ok(Self::Unformatted),
        };
        Ok(Self::Formatted(format.map_err(bad_format)?.into()))
    }
}

impl Transfer {
    pub(super) fn begin(
        writing: bool,
        given: &Specifiers<'_>,
        recovery: Recovery,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<Self, Failure> {
        let style = Style::of(given, recovery, process)?;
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

                let unit = process.connected(number, writing, system)?;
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
                    let rules = process.program.settings.rules();
                    let bytes = process.bytes_mut(part.step(self.done))?;
                    if self.writing {
                        self.records.write(field, ty, bytes, self.modes, rules)
                    } else {
                        self.records.read(field, ty, bytes, self.modes, rules)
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
            Style::Namelist(namelist) => namelist.add(ty, first, count),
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
        let program = process.program.clone();
        if let (Style::Namelist(namelist), Some(group)) =
            (&mut self.style, &program.requests[self.recovery.request as usize].namelist)
        {
            match self.writing {
                true => namelist.write(group, &mut self.records, process, system)?,
                false => namelist.read(group, &mut self.records, process, system)?,
            }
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
}
