//! Applesoft's errors, and the other ways in which a routine can fail to return.

use trapdoor_machine::apple2::Left;
use trapdoor_roms::tables::ERRORS;

use super::float::FloatError;
use super::op::Phrase;

/// Each one's value is the code that ONERR finds at 222.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BasicError {
    NextWithoutFor = 0,
    Syntax = 16,
    ReturnWithoutGosub = 22,
    OutOfData = 42,
    IllegalQuantity = 53,
    Overflow = 69,
    OutOfMemory = 77,
    UndefinedStatement = 90,
    BadSubscript = 107,
    Redimensioned = 120,
    DivisionByZero = 133,
    IllegalDirect = 149,
    TypeMismatch = 163,
    StringTooLong = 176,
    FormulaTooComplex = 191,
    CannotContinue = 210,
    UndefinedFunction = 224,
}

/// What stands between `?` and ` ERROR` for a code, which is a place in the run of all messages.
pub(super) fn message(code: u8) -> &'static str {
    let mut place = usize::from(code);
    for message in ERRORS {
        match place.checked_sub(message.len()) {
            Some(further) => place = further,
            None => return &message[place..],
        }
    }
    ""
}

/// Why a routine does not return to its caller yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Control goes on at the program counter.
    Left,
    Error(BasicError),
    /// The rest of the routine is the phrase at TXTPTR.
    Evaluate(Phrase),
    /// The newest suspended phrase goes on.
    Resume,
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

impl From<FloatError> for Exit {
    fn from(error: FloatError) -> Self {
        Self::Error(match error {
            FloatError::Overflow => BasicError::Overflow,
            FloatError::DivisionByZero => BasicError::DivisionByZero,
            FloatError::IllegalQuantity => BasicError::IllegalQuantity,
        })
    }
}

/// Fails with `error` unless the condition holds.
#[inline(always)]
pub(super) fn require(condition: bool, error: BasicError) -> Flow {
    if condition { Ok(()) } else { Err(error.into()) }
}
