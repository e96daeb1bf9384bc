//! Input and output at run time.

mod blocks;
mod connect;
mod fields;
mod file;
mod format;
mod list;
mod namelist;
mod names;
mod read_field;
mod records;
mod transfer;
mod units;
mod write_field;

use serde::{Deserialize, Serialize};

use trapdoor_machine::pdp11::{Errno, System};

pub(super) use format::Format;
pub(super) use namelist::Group;
pub(super) use names::{resolve, until_zero};
pub(super) use records::read_terminal;
pub(super) use transfer::Transfer;
pub(super) use units::{Purpose, Units};

use super::Settings;
use super::program::Op;
use super::run::{Halt, Process};
use super::syntax::Verb;
use super::types::{Cell, Span, Type};

pub(super) const STANDARD_INPUT: i64 = 5;
pub(super) const STANDARD_OUTPUT: i64 = 6;

/// The longest record, in bytes.
const MAX_RECORD: usize = 1 << 22;

/// What a value in a control list means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Keyword {
    Unit,
    /// The first record of an internal file, and how many it has.
    Buffer,
    Records,
    /// The number of a compiled format.
    Format,
    FormatText,
    /// Where a format begins that ends by itself.
    FormatStart,
    /// The value of one `<expression>` of the format.
    FormatValue,
    List,
    Record,
    Advance,
    File,
    Status,
    Access,
    Form,
    RecordLength,
    Blank,
    Position,
    Device,
    CarriageControl,
    AssociateVariable,
    Exist,
    Opened,
    Number,
    Named,
    Name,
    Sequential,
    Direct,
    Formatted,
    Unformatted,
    NextRecord,
    /// Accepted, but of no meaning here.
    Ignored,
}

impl Keyword {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "UNIT" => Self::Unit,
            "BUFFER" => Self::Buffer,
            "FMT" => Self::Format,
            "REC" => Self::Record,
            "ADVANCE" => Self::Advance,
            "FILE" => Self::File,
            "DEVICE" => Self::Device,
            "STATUS" | "TYPE" | "DISP" | "DISPOSE" => Self::Status,
            "ACCESS" => Self::Access,
            "FORM" | "MODE" => Self::Form,
            "RECL" | "RECORDSIZE" => Self::RecordLength,
            "BLANK" => Self::Blank,
            "POSITION" => Self::Position,
            "CARRIAGECONTROL" => Self::CarriageControl,
            "ASSOCIATEVARIABLE" => Self::AssociateVariable,
            "EXIST" => Self::Exist,
            "OPENED" => Self::Opened,
            "NUMBER" => Self::Number,
            "NAMED" => Self::Named,
            "NAME" => Self::Name,
            "SEQUENTIAL" => Self::Sequential,
            "DIRECT" => Self::Direct,
            "FORMATTED" => Self::Formatted,
            "UNFORMATTED" => Self::Unformatted,
            "NEXTREC" => Self::NextRecord,
            "READONLY" | "SHARED" | "ACTION" | "MAXREC" | "BLOCKSIZE" | "BUFFERCOUNT"
            | "INITIALSIZE" | "EXTENDSIZE" | "NOSPANBLOCKS" | "RECORDTYPE" | "ORGANIZATION"
            | "DEFAULTFILE" | "DIRECTORY" | "PROTECTION" | "FILESIZE" | "VERSION" | "PAD"
            | "DELIM" | "IOMSG" => Self::Ignored,
            _ => return None,
        })
    }
}

/// The fixed part of an input or output statement.
#[derive(Debug, Hash)]
pub(super) struct Request {
    pub verb: Verb,
    /// One for each register after that of the status.
    pub keywords: Vec<Keyword>,
    pub namelist: Option<Group>,
    pub handles_error: bool,
    pub handles_end: bool,
}

/// A control list with its values.
struct Specifiers<'a> {
    keywords: &'a [Keyword],
    values: Vec<i64>,
}

impl Specifiers<'_> {
    fn get(&self, keyword: Keyword) -> Option<i64> {
        self.keywords.iter().position(|&given| given == keyword).map(|index| self.values[index])
    }

    fn span(&self, keyword: Keyword) -> Option<Span> {
        self.get(keyword).map(Span::unpack)
    }

    /// A word such as OLD, trimmed and in capitals. Empty if it is not given.
    fn word(&self, keyword: Keyword, process: &Process) -> Result<String, Halt> {
        let text = self.span(keyword).map_or(Ok(&[][..]), |span| process.bytes(span))?;
        Ok(String::from_utf8_lossy(until_zero(text)).to_ascii_uppercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Kind {
    Integer,
    Logical,
    Real,
    Complex,
    Text,
}

/// The type of an item in a list. The length of a string is in its span.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(super) struct ItemType {
    kind: Kind,
    cell: Cell,
}

impl ItemType {
    pub fn of(ty: Type, settings: &Settings) -> Self {
        let kind = match ty {
            Type::Integer(_) => Kind::Integer,
            Type::Logical(_) => Kind::Logical,
            Type::Real(_) => Kind::Real,
            Type::Complex(_) => Kind::Complex,
            Type::Character(_) => Kind::Text,
        };
        Self { kind, cell: settings.cell(ty) }
    }

    /// How many numbers make one item.
    fn parts(self) -> usize {
        1 + usize::from(self.kind == Kind::Complex)
    }
}

/// Why a statement did not complete.
#[derive(Debug)]
pub(super) enum Failure {
    /// The program cannot catch it.
    Halt(Halt),
    End,
    /// With the value for IOSTAT.
    Error(i64, String),
}

/// IOSTAT for a mistake in a format, in the data, or in the use of a unit. A system call gives its own number.
const BAD_FORMAT: i64 = 100;
const BAD_DATA: i64 = 115;
const BAD_USE: i64 = 101;

impl Failure {
    fn misuse(message: impl Into<String>) -> Self {
        Self::Error(BAD_USE, message.into())
    }

    fn bad_data(what: &str, field: &[u8]) -> Self {
        let field = String::from_utf8_lossy(&field[..field.len().min(40)]);
        Self::Error(BAD_DATA, format!("'{}' was read where {what} is needed", field.trim()))
    }

    pub fn into_halt(self) -> Halt {
        match self {
            Self::Halt(halt) => halt,
            Self::End => Halt::Fault("end of file".into()),
            Self::Error(_, message) => Halt::Fault(message),
        }
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<Errno> for Failure {
    fn from(errno: Errno) -> Self {
        Self::Error(errno as i64, errno.to_string())
    }
}

/// Where a statement goes when it fails.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Recovery {
    request: u32,
    status: usize,
    target: usize,
}

impl Process {
    /// Does one operation of an input or output statement.
    pub(super) fn input_output(&mut self, op: Op, system: &mut System<'_>) -> Result<(), Halt> {
        let program = self.program.clone();
        let (recovery, outcome, unit) = if let Op::Begin { first, request, target } = op {
            let status = self.base() + usize::from(first);
            let recovery = Recovery { request, status, target: target as usize };
            let Request { verb, keywords, .. } = &program.requests[request as usize];
            let values = self.registers[status + 1..][..keywords.len()].to_vec();
            let given = Specifiers { keywords, values };
            (recovery, self.begin(*verb, &given, recovery, system), given.get(Keyword::Unit))
        } else {
            let Some(mut transfer) = self.transfers.pop() else { return Err(Halt::Exit) };
            let outcome = transfer.perform(op, self, system);
            let (recovery, unit) = (transfer.recovery, transfer.unit());
            match (&outcome, op) {
                (Ok(()), Op::Finish) | (Err(Failure::End | Failure::Error(..)), _) => {}
                _ => self.transfers.push(transfer),
            }
            (recovery, outcome, unit)
        };
        let request = &program.requests[recovery.request as usize];
        (self.registers[recovery.status], self.next) = match outcome {
            Ok(()) => (0, self.next + 1),
            Err(Failure::Halt(halt)) => return Err(halt),
            Err(Failure::End) if request.handles_end => (-1, recovery.target),
            Err(Failure::Error(code, _)) if request.handles_error => (code, recovery.target),
            // A game that is left without keys is over, and has done nothing wrong.
            Err(Failure::End) if unit.is_some_and(|unit| self.units.is_terminal(unit)) => {
                return Err(Halt::Exit);
            }
            Err(failure) => {
                let absent = unit.and_then(|unit| self.units.absent(unit));
                let failure = absent.filter(|_| matches!(failure, Failure::End)).unwrap_or(failure);
                let Halt::Fault(why) = failure.into_halt() else { return Err(Halt::Exit) };
                let unit = unit.map(|unit| self.units.describe(unit) + ": ").unwrap_or_default();
                return Err(Halt::Fault(unit + &why));
            }
        };
        self.streams.flush(system)
    }

    fn begin(
        &mut self,
        verb: Verb,
        given: &Specifiers<'_>,
        recovery: Recovery,
        system: &mut System<'_>,
    ) -> Result<(), Failure> {
        let number = given.get(Keyword::Unit).unwrap_or(-1);
        match verb {
            Verb::Read | Verb::Write => {
                let transfer = Transfer::begin(verb == Verb::Write, given, recovery, self, system)?;
                self.transfers.push(transfer);
                Ok(())
            }
            Verb::Open => self.open(number, given, system),
            Verb::Close => {
                let delete = given.word(Keyword::Status, self)? == "DELETE";
                self.units.close(number, delete, system)
            }
            Verb::Inquire => self.inquire(given, system),
            Verb::DefineFile => self.define_file(number, given, system),
            Verb::Rewind => self.units.existing(number).map_or(Ok(()), |unit| unit.rewind(system)),
            Verb::Backspace => self.connected(number, true, system)?.backspace(system),
            Verb::EndFile => self.connected(number, true, system)?.end_file(system),
        }
    }
}
