//! The record that a statement is reading or writing, and where records come from and go to.

use serde::{Deserialize, Serialize};

use trapdoor_machine::pdp11::{STDERR, System};

use super::units::STANDARD_ERROR;
use super::{Failure, MAX_RECORD};
use crate::fortran::run::{Halt, Process};
use crate::fortran::types::Span;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Device {
    Unit(i64),
    /// An internal file: its next record, and how many are left.
    Memory(Span, i64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Records {
    pub device: Device,
    pub formatted: bool,
    pub bytes: Vec<u8>,
    pub position: usize,
    /// Whether the next record has yet to be read. This is the only place where reading waits.
    pub wanted: bool,
}

impl Records {
    pub fn put(&mut self, text: &[u8]) -> Result<(), Failure> {
        let end = self.position.saturating_add(text.len());
        if end > MAX_RECORD {
            return Err(Failure::misuse("a record is too long"));
        }
        self.bytes.resize(self.bytes.len().max(end), b' ');
        self.bytes[self.position..end].copy_from_slice(text);
        self.position = end;
        Ok(())
    }

    pub fn rest(&self) -> &[u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    /// The next `width` bytes, or as many as the record has.
    pub fn take(&mut self, width: usize) -> &[u8] {
        let start = self.position.min(self.bytes.len());
        self.position += width;
        &self.bytes[start..self.position.min(self.bytes.len())]
    }

    fn next_in_memory(&mut self) -> Option<Span> {
        let Device::Memory(record, left @ 1..) = self.device else { return None };
        self.device = Device::Memory(record.step(1), left - 1);
        Some(record)
    }

    pub fn fetch(&mut self, process: &mut Process, system: &mut System<'_>) -> Result<(), Failure> {
        if !self.wanted {
            return Ok(());
        }
        self.bytes = match self.device {
            Device::Memory(..) => {
                process.bytes(self.next_in_memory().ok_or(Failure::End)?)?.to_vec()
            }
            Device::Unit(number) => {
                let unit = process.units.connected(number, false, system)?;
                match (unit.record_length, self.formatted) {
                    (Some(length), _) => unit.read_direct(length, system)?,
                    (None, false) => unit.read_unformatted(&process.program.settings, system)?,
                    (None, true) if unit.fd.is_some() => unit.read_line(system)?,
                    (None, true) => read_terminal(process, system)?,
                }
            }
        };
        (self.position, self.wanted) = (0, false);
        Ok(())
    }

    /// Writes the record out and begins another. Unless `ends_line`, a sequential one gets no newline.
    pub fn send(
        &mut self,
        ends_line: bool,
        process: &mut Process,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        if !ends_line {
            self.put(b"")?;
        }
        let mut record = std::mem::take(&mut self.bytes);
        self.position = 0;
        let too_long = || Failure::misuse("the output does not fit in the record");
        let Device::Unit(number) = self.device else {
            let room = self.next_in_memory().filter(|room| room.length >= record.len());
            return Ok(process.set_text(room.ok_or_else(too_long)?, &record)?);
        };

        let unit = process.units.connected(number, true, system)?;
        match (unit.record_length, self.formatted) {
            (Some(length), _) if record.len() > length => Err(too_long()),
            (Some(length), _) => {
                record.resize(length, if self.formatted { b' ' } else { 0 });
                unit.write_direct(&record, system)
            }
            (None, false) => unit.write_unformatted(&record, &process.program.settings, system),
            (None, true) if unit.fd.is_none() && number != STANDARD_ERROR => {
                print(&record, ends_line, process)
            }
            (None, true) => {
                record.extend(ends_line.then_some(b'\n'));
                match unit.fd {
                    Some(_) => unit.append(&record, system),
                    None => Ok(system.write(STDERR, &record)?),
                }
            }
        }
    }
}

fn read_terminal(process: &mut Process, system: &mut System<'_>) -> Result<Vec<u8>, Failure> {
    let mut input = process.streams.input(system);
    let (mut line, end) = input.until(b"\n")?;
    input.commit();
    let ended = line.is_empty() && end.is_none();
    match (std::mem::replace(&mut process.units.keyboard_ended, ended), ended) {
        // Asking again after the end would go on for ever.
        (true, true) => return Err(Halt::Exit.into()),
        (false, true) => return Err(Failure::End),
        (_, false) => {}
    }
    line.pop_if(|last| *last == b'\r');
    process.units.line_open = false;
    Ok(line)
}

fn print(mut record: &[u8], ends_line: bool, process: &mut Process) -> Result<(), Failure> {
    if process.program.settings.carriage_control {
        let newlines = match record.split_off_first() {
            Some(b'+') => 0,
            Some(b'0' | b'1') => 1 + usize::from(process.units.line_open),
            _ => process.units.line_open.into(),
        };
        process.streams.print(&b"\n\n"[..newlines])?;
    }
    process.units.line_open = !ends_line;
    process.streams.print(record)?;
    Ok(process.streams.print(&b"\n"[..ends_line.into()])?)
}
