//! Integer BASIC's errors, and the other ways in which a routine can fail to return.

use trapdoor_machine::apple2::Left;

macro_rules! errors {
    ($($name:ident = $code:literal $message:literal)*) => {
        /// Each one's value is what machine code puts in Y to report it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum BasicError { $($name = $code),* }

        /// What stands between `*** ` and ` ERR` for a code.
        pub(super) fn message(code: u8) -> &'static str {
            match code { $($code => $message,)* _ => "" }
        }
    };
}

errors! {
    Overflow = 0x00 ">32767"
    TooLong = 0x06 "TOO LONG"
    Syntax = 0x0E "SYNTAX"
    MemoryFull = 0x14 "MEM FULL"
    String = 0x2B "STRING"
    NoEnd = 0x31 "NO END"
    BadBranch = 0x37 "BAD BRANCH"
    Gosubs = 0x41 "16 GOSUBS"
    BadReturn = 0x4A "BAD RETURN"
    Fors = 0x54 "16 FORS"
    BadNext = 0x5B "BAD NEXT"
    // The original has no message for this, and shows the end of another.
    TooManyOperands = 0x66 "PPED AT "
    NotAByte = 0x77 ">255"
    Range = 0x7B "RANGE"
    Dim = 0x80 "DIM"
    StringOverflow = 0x83 "STR OVFL"
}

impl std::fmt::Display for BasicError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "*** {} ERR", message(*self as u8))
    }
}

/// Why a routine does not return to its caller yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    /// Control goes on at the program counter.
    Left,
    Error(BasicError),
    /// A chain in memory leads back to itself, so that a real machine would hang.
    Endless,
}

pub(super) type Flow<T = ()> = Result<T, Exit>;

impl From<Left> for Exit {
    fn from(_: Left) -> Self {
        Self::Left
    }
}

impl From<BasicError> for Exit {
    fn from(error: BasicError) -> Self {
        Self::Error(error)
    }
}

/// Fails with `error` unless the condition holds.
#[inline(always)]
pub(super) fn require(condition: bool, error: BasicError) -> Flow {
    if condition { Ok(()) } else { Err(error.into()) }
}
