//! Units and the files behind them.
//!
//! | file | a record |
//! | --- | --- |
//! | formatted, sequential | a line; CR before the LF is dropped on reading |
//! | unformatted, sequential | its length as a 4-byte integer, its bytes, and its length again; for DEC, see `blocks` |
//! | direct | RECL bytes, with nothing between |

use serde::{Deserialize, Serialize};

use std::collections::BTreeMap;
use std::io::SeekFrom;

use trapdoor_machine::pdp11::{Errno, Fd, Open, System};

use super::blocks::Cursor;
use super::{Failure, MAX_RECORD, STANDARD_INPUT, STANDARD_OUTPUT};
use crate::fortran::types::{Cell, Span};
use crate::fortran::{Dialect, Settings};

pub(super) const STANDARD_ERROR: i64 = 0;

/// The terminal of DEC's TYPE.
const DEC_TERMINAL: i64 = 7;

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
    /// Known once an unformatted record has been read or written.
    framing: Option<Framing>,
}

/// How unformatted sequential records are told apart.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Framing {
    Marks(Cell),
    Blocks(Cursor),
}

impl Framing {
    fn of(settings: &Settings) -> Self {
        match settings.dialect {
            Dialect::F77 => Self::Marks(settings.integer_cell(MARK)),
            Dialect::Dec => Self::Blocks(Cursor::default()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::fortran) struct Units {
    dialect: Dialect,
    open: BTreeMap<i64, Unit>,
    /// Whether `$` has left the terminal's line unfinished.
    pub(super) line_open: bool,
    /// Whether the last read of the keyboard met the end of the file.
    pub(super) keyboard_ended: bool,
}

/// The name in the program's folder that a guest's name leads to.
///
/// An absolute path, or one with a DEC device, gives its last part. Letter case counts only where it has to.
pub(in crate::fortran) fn resolve(name: &[u8], system: &System<'_>) -> Vec<u8> {
    let name = name.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii();
    let absolute = name.starts_with(b"/") || name.contains(&b':');
    let last = name.rsplit(|byte| b"/:]".contains(byte)).next().unwrap_or_default();
    let name = if absolute { last } else { name };
    let files = system.files();
    let alike = || files.names("").find(|known| known.eq_ignore_ascii_case(name));
    if files.get(name).is_some() { name } else { alike().unwrap_or(name) }.to_vec()
}

impl Units {
    pub fn new(dialect: Dialect) -> Self {
        let dec = (dialect == Dialect::Dec).then_some(DEC_TERMINAL);
        let numbers = [STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT].into_iter().chain(dec);
        Self {
            dialect,
            open: numbers.map(|number| (number, Unit::default())).collect(),
            line_open: false,
            keyboard_ended: false,
        }
    }

    pub(super) fn existing(&mut self, number: i64) -> Option<&mut Unit> {
        self.open.get_mut(&number)
    }

    /// The units that have a named file.
    pub fn names(&self) -> impl Iterator<Item = (i64, &[u8])> {
        self.open.iter().filter_map(|(&number, unit)| Some((number, unit.name.as_deref()?)))
    }

    pub(super) fn holder_of(&self, name: &[u8]) -> Option<i64> {
        self.open
            .iter()
            .find(|(_, unit)| unit.name.as_deref() == Some(name))
            .map(|(&number, _)| number)
    }

    pub(super) fn is_terminal(&self, number: i64) -> bool {
        self.open.get(&number).is_some_and(|unit| unit.fd.is_none())
    }

    pub(super) fn describe(&self, number: i64) -> String {
        match self.open.get(&number).and_then(|unit| unit.name.as_ref()) {
            Some(name) => format!("unit {number} ({})", String::from_utf8_lossy(name)),
            None => format!("unit {number}"),
        }
    }

    pub(super) fn default_name(&self, number: i64) -> Vec<u8> {
        match self.dialect {
            Dialect::F77 => format!("fort.{number}").into(),
            Dialect::Dec => format!("FTN{number}.DAT").into(),
        }
    }

    /// A unit, which is connected to its default file if it has none.
    pub(super) fn connected(
        &mut self,
        number: i64,
        create: bool,
        system: &mut System<'_>,
    ) -> Result<&mut Unit, Failure> {
        if !self.open.contains_key(&number) {
            let name = resolve(&self.default_name(number), system);
            self.connect(number, name, create, system)?;
        }
        Ok(self.open.entry(number).or_default())
    }

    /// Connects a unit to a file as it is, after closing any that it had.
    pub(super) fn connect(
        &mut self,
        number: i64,
        name: Vec<u8>,
        create: bool,
        system: &mut System<'_>,
    ) -> Result<&mut Unit, Failure> {
        if number < 0 {
            return Err(Failure::misuse("a unit number cannot be negative"));
        }
        self.close(number, false, system)?;
        let opened = match system.open(&name, Open::Update) {
            Err(Errno::NotFound) if create => system.open(&name, Open::Create),
            opened => opened,
        };
        let fd = opened.map_err(|errno| {
            let name = String::from_utf8_lossy(&name);
            Failure::Error(
                errno as i64,
                format!("cannot open {name} in the program's folder: {errno}"),
            )
        })?;
        let unit = Unit { fd: Some(fd), name: Some(name), next_record: 1, ..Unit::default() };
        Ok(self.open.entry(number).insert_entry(unit).into_mut())
    }

    /// DEC's CALL ASSIGN.
    pub fn assign(
        &mut self,
        number: i64,
        name: &[u8],
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        if name.to_ascii_uppercase().starts_with(b"TT:") {
            self.close(number, false, system)?;
            self.open.insert(number, Unit::default());
            return Ok(());
        }
        self.connect(number, resolve(name, system), true, system).map(drop)
    }

    /// The terminal stays connected, and comes back to its units when their files are closed.
    pub fn close(
        &mut self,
        number: i64,
        delete: bool,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        let closed = self.open.remove(&number);
        self.open.extend(Self::new(self.dialect).open.remove_entry(&number));
        let Some(Unit { fd: Some(fd), name, .. }) = closed else { return Ok(()) };
        system.close(fd)?;
        Ok(name.filter(|_| delete).map_or(Ok(()), |name| system.unlink(name))?)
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
