//! The record that a statement is reading or writing, and where records come from and go to.

use serde::{Deserialize, Serialize};

use trapdoor_machine::pdp11::{STDERR, System};

use super::units::STANDARD_ERROR;
use super::{Failure, MAX_RECORD};
use crate::fortran::dialect::Storage;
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
    /// A record that is all there is to read.
    pub fn of_text(bytes: Vec<u8>) -> Self {
        Self {
            device: Device::Memory(Span::OMITTED, 0),
            formatted: true,
            bytes,
            position: 0,
            wanted: false,
        }
    }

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
                let (program, unit) =
                    (process.program.clone(), process.connected(number, false, system)?);
                if let Some(name) = unit.name.clone().filter(|_| unit.absent) {
                    process.units.note_missing(&name);
                }
                let unit = process.connected(number, false, system)?;
                match (unit.record_length, self.formatted) {
                    (Some(length), _) => unit.read_direct(length, system)?,
                    (None, false) => unit.read_unformatted(&program.settings, system)?,
                    (None, true) if unit.fd.is_some() => {
                        let mut line = unit.read_line(system)?;
                        // DEC's systems passed over the form feeds between pages, and the zeros that filled words.
                        line.retain(|byte| {
                            !(program.settings.rules().typed_files && b"\0\x0C".contains(byte))
                        });
                        line
                    }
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

        let (program, unit) = (process.program.clone(), process.connected(number, true, system)?);
        unit.absent = false;
        match (unit.record_length, self.formatted) {
            (Some(length), _) if record.len() > length => Err(too_long()),
            (Some(length), _) => {
                record.resize(length, if self.formatted { b' ' } else { 0 });
                unit.write_direct(&record, system)
            }
            (None, false) => unit.write_unformatted(&record, &program.settings, system),
            (None, true) if unit.fd.is_none() && number != STANDARD_ERROR => {
                let controls = program.settings.carriage_control && !unit.plain;
                print(record, ends_line, controls, process)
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

pub(in crate::fortran) fn read_terminal(
    process: &mut Process,
    system: &mut System<'_>,
) -> Result<Vec<u8>, Failure> {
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
    let settings = &process.program.settings;
    if settings.capital_keys || settings.rules().capital_keys {
        line.make_ascii_uppercase();
    }
    (process.units.line_open, process.units.asks_for_core) = (false, false);
    process.library.readings = 0;
    Ok(line)
}

/// With `controls`, the first character moves the paper.
fn print(
    mut record: Vec<u8>,
    mut ends_line: bool,
    controls: bool,
    process: &mut Process,
) -> Result<(), Failure> {
    let rules = process.program.settings.rules();
    if controls {
        let control = (!record.is_empty()).then(|| record.remove(0));
        let open = usize::from(process.units.line_open);
        let newlines = match control {
            Some(b'+') => 0,
            Some(b'0' | b'1') => open + 1,
            Some(b'-') if rules.storage == Storage::Ebcdic => open + 2,
            _ => open,
        };
        ends_line &= !(rules.dollar_prompts && control == Some(b'$'));
        process.streams.print(&b"\n\n\n"[..newlines])?;
    }
    if rules.text_ends_in_zero {
        record.retain(|&byte| byte != 0);
    }
    if rules.core_images {
        let text = String::from_utf8_lossy(&record).to_ascii_uppercase().replace('-', " ");
        process.units.asks_for_core |= text.contains("CORE IMAGE");
    }
    process.units.line_open = !ends_line;
    process.streams.print(&record)?;
    Ok(process.streams.print(&b"\n"[..ends_line.into()])?)
}
