//! The file behind a unit, and its records.
//!
//! | file | a record |
//! | --- | --- |
//! | formatted, sequential | a line; CR before the LF is dropped on reading |
//! | unformatted, sequential | its length as a 4-byte integer, its bytes, and its length again; for DEC, see `blocks` |
//! | direct | RECL bytes, with nothing between |

use std::io::SeekFrom;

use serde::{Deserialize, Serialize};
use trapdoor_machine::pdp11::{Errno, Fd, System};

use super::blocks::Cursor;
use super::{Failure, MAX_RECORD};
use crate::fortran::Settings;
use crate::fortran::types::{Cell, Span};

const MARK: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Unit {
    /// `None` for the terminal.
    pub fd: Option<Fd>,
    /// `None` for the terminal and for a scratch file.
    pub name: Option<Vec<u8>>,
    /// `Some` for direct access.
    pub record_length: Option<usize>,
    pub unformatted: bool,
    pub blank_zero: bool,
    pub next_record: i64,
    /// DEC's variable that follows `next_record`.
    pub associated: Option<Span>,
    /// Whether the end-of-file record has been read or written.
    pub past_end: bool,
    /// Whether the file was not there when it was opened, and nothing has been written to it.
    pub absent: bool,
    /// Whether the terminal prints the first character of a record like any other.
    pub plain: bool,
    /// Known once an unformatted record has been read or written.
    pub framing: Option<Framing>,
}

/// How unformatted sequential records are told apart.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Framing {
    Marks(Cell),
    Blocks(Cursor),
}

impl Framing {
    fn of(settings: &Settings) -> Self {
        match settings.rules().blocked_records {
            true => Self::Blocks(Cursor::default()),
            false => Self::Marks(settings.integer_cell(MARK)),
        }
    }
}

fn read(system: &mut System<'_>, fd: Fd, length: usize) -> Result<Vec<u8>, Errno> {
    let mut bytes = vec![0; length];
    let count = system.read(fd, &mut bytes)?;
    bytes.truncate(count);
    Ok(bytes)
}

fn step_back(system: &mut System<'_>, fd: Fd, bytes: usize) -> Result<u32, Errno> {
    system.seek(fd, SeekFrom::Current(-(bytes as i64)))
}

impl Unit {
    fn file(&self) -> Result<Fd, Failure> {
        self.fd
            .ok_or_else(|| Failure::misuse("the terminal takes only formatted, sequential records"))
    }

    fn end(&mut self) -> Failure {
        self.past_end = true;
        Failure::End
    }

    pub fn read_line(&mut self, system: &mut System<'_>) -> Result<Vec<u8>, Failure> {
        let (fd, mut line) = (self.file()?, Vec::new());
        while line.len() <= MAX_RECORD {
            let chunk = read(system, fd, 128)?;
            let length = chunk.iter().position(|&byte| byte == b'\n');
            line.extend(&chunk[..length.unwrap_or(chunk.len())]);
            match length {
                Some(length) => step_back(system, fd, chunk.len() - length - 1).map(drop)?,
                None if !chunk.is_empty() => continue,
                None if line.is_empty() => return Err(self.end()),
                None => {}
            }
            line.pop_if(|last| *last == b'\r');
            return Ok(line);
        }
        Err(Failure::misuse("a record is too long"))
    }

    fn read_bytes(&mut self, length: usize, system: &mut System<'_>) -> Result<Vec<u8>, Failure> {
        let bytes = read(system, self.file()?, length)?;
        if bytes.len() < length { Err(self.end()) } else { Ok(bytes) }
    }

    /// Writes at the present place, where the file then ends.
    pub fn append(&mut self, bytes: &[u8], system: &mut System<'_>) -> Result<(), Failure> {
        system.write(self.file()?, bytes)?;
        self.past_end = false;
        Ok(system.truncate(self.file()?)?)
    }

    pub fn read_unformatted(
        &mut self,
        settings: &Settings,
        system: &mut System<'_>,
    ) -> Result<Vec<u8>, Failure> {
        let fd = self.file()?;
        let marks = match self.framing.get_or_insert(Framing::of(settings)) {
            Framing::Marks(marks) => *marks,
            Framing::Blocks(cursor) => {
                return cursor.read(fd, system).inspect_err(|_| self.past_end = true);
            }
        };
        let length = marks.load(&self.read_bytes(MARK, system)?, 0).unwrap_or(0) as usize;
        let damaged = || Failure::misuse("this is not a file of unformatted records");
        if length > MAX_RECORD {
            return Err(damaged());
        }
        let mut record = self.read_bytes(length + MARK, system).map_err(|_| damaged())?;
        record.truncate(length);
        Ok(record)
    }

    pub fn write_unformatted(
        &mut self,
        record: &[u8],
        settings: &Settings,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        let (fd, mut mark) = (self.file()?, [0; MARK]);
        self.past_end = false;
        let marks = match self.framing.get_or_insert(Framing::of(settings)) {
            Framing::Marks(marks) => *marks,
            Framing::Blocks(cursor) => return Ok(cursor.write(record, fd, system)?),
        };
        marks.store(&mut mark, 0, record.len() as i64);
        self.append(&[&mark, record, &mark].concat(), system)
    }

    /// Goes to the next record of a direct file, and counts it.
    fn seek_record(&mut self, length: usize, system: &mut System<'_>) -> Result<Fd, Failure> {
        let before =
            u32::try_from(self.next_record.wrapping_sub(1)).map_err(|_| self.no_record())?;
        system.seek(self.file()?, SeekFrom::Start(u64::from(before) * length as u64))?;
        self.file()
    }

    fn no_record(&self) -> Failure {
        Failure::misuse(format!("there is no record {}", self.next_record))
    }

    pub fn read_direct(
        &mut self,
        length: usize,
        system: &mut System<'_>,
    ) -> Result<Vec<u8>, Failure> {
        let fd = self.seek_record(length, system)?;
        let mut record = read(system, fd, length)?;
        if record.is_empty() {
            return Err(self.no_record());
        }
        record.resize(length, 0);
        self.next_record += 1;
        Ok(record)
    }

    pub fn write_direct(&mut self, record: &[u8], system: &mut System<'_>) -> Result<(), Failure> {
        let fd = self.seek_record(record.len(), system)?;
        system.write(fd, record)?;
        self.next_record += 1;
        Ok(())
    }

    pub fn rewind(&mut self, system: &mut System<'_>) -> Result<(), Failure> {
        (self.past_end, self.next_record, self.framing) = (false, 1, None);
        Ok(self.fd.map_or(Ok(0), |fd| system.seek(fd, SeekFrom::Start(0))).map(drop)?)
    }

    pub fn end_file(&mut self, system: &mut System<'_>) -> Result<(), Failure> {
        self.past_end = true;
        Ok(self.fd.map_or(Ok(()), |fd| system.truncate(fd))?)
    }

    pub fn backspace(&mut self, system: &mut System<'_>) -> Result<(), Failure> {
        let Some(fd) = self.fd else { return Ok(()) };
        let mut start = step_back(system, fd, 0)? as usize;
        if std::mem::take(&mut self.past_end) || start == 0 {
            return Ok(());
        }
        if let Some(Framing::Blocks(cursor)) = &mut self.framing {
            return Ok(cursor.back(fd, system)?);
        } else if let Some(Framing::Marks(marks)) = self.framing {
            step_back(system, fd, MARK)?;
            let length = marks.load(&self.read_bytes(MARK, system)?, 0).unwrap_or(0) as u32;
            start = start.saturating_sub(length as usize + 2 * MARK);
        } else {
            // Past the line's own LF, and then back to the one before.
            start -= 1;
            while start > 0 {
                system.seek(fd, SeekFrom::Start(start as u64 - 1))?;
                if read(system, fd, 1)? == b"\n" {
                    break;
                }
                start -= 1;
            }
        }
        Ok(system.seek(fd, SeekFrom::Start(start as u64)).map(drop)?)
    }
}
