//! Applesoft's errors, and the other ways in which a routine can fail to return.

use trapdoor_machine::apple2::Left;

use super::float::FloatError;
use super::op::Phrase;

macro_rules! errors {
    ($($name:ident = $code:literal $message:literal)*) => {
        /// Each one's value is the code that ONERR finds at 222.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum BasicError { $($name = $code),* }

        /// What stands between `?` and ` ERROR` for a code.
        pub(super) fn message(code: u8) -> &'static str {
            match code { $($code => $message,)* _ => "" }
        }
    };
}

errors! {
    NextWithoutFor = 0 "NEXT WITHOUT FOR"
    Syntax = 16 "SYNTAX"
    ReturnWithoutGosub = 22 "RETURN WITHOUT GOSUB"
    OutOfData = 42 "OUT OF DATA"
    IllegalQuantity = 53 "ILLEGAL QUANTITY"
    Overflow = 69 "OVERFLOW"
    OutOfMemory = 77 "OUT OF MEMORY"
    UndefinedStatement = 90 "UNDEF'D STATEMENT"
    BadSubscript = 107 "BAD SUBSCRIPT"
    Redimensioned = 120 "REDIM'D ARRAY"
    DivisionByZero = 133 "DIVISION BY ZERO"
    IllegalDirect = 149 "ILLEGAL DIRECT"
    TypeMismatch = 163 "TYPE MISMATCH"
    StringTooLong = 176 "STRING TOO LONG"
    FormulaTooComplex = 191 "FORMULA TOO COMPLEX"
    CannotContinue = 210 "CAN'T CONTINUE"
    UndefinedFunction = 224 "UNDEF'D FUNCTION"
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
