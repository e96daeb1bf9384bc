//! The flat form in which statements and expressions run.
//!
//! Operations work on FAC. What an expression has to keep goes on the 6502's stack, where the ROM
//! would put it, but the stack pointer stays at the phrase's level: each instruction knows how
//! much deeper the ROM would be. That depth places operands, and is what a trapped error leaks.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Routine;
use super::error::BasicError;
use super::float::{Float, FloatError};
use super::name::{Kind, Name};

pub(super) type Function = fn(Float) -> Result<Float, FloatError>;

/// What can be compiled on its own, starting at TXTPTR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phrase {
    /// What follows TXTPTR, up to the jump to the next statement.
    Statement,
    /// What remains of a PRINT. This and the next three end by returning, as with RTS.
    PrintItems,
    Expression,
    Variable,
    Assignment,
    /// What follows the `=` of DEF FN. It ends by resuming the phrase that called it.
    FunctionBody,
    /// What the ROM's routine at this address reads, for machine code that calls it.
    Routine(u16),
}

impl Phrase {
    /// A number that no other phrase has.
    pub(super) fn key(self) -> u16 {
        match self {
            Self::Statement => 0,
            Self::PrintItems => 1,
            Self::Expression => 2,
            Self::Variable => 3,
            Self::Assignment => 4,
            Self::FunctionBody => 5,
            Self::Routine(address) => address,
        }
    }
}

/// A phrase and the address at which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Place {
    pub phrase: Phrase,
    pub start: u16,
}

/// Text that a USR routine has read for itself, so that its phrase goes on after that.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Detour {
    pub from: u16,
    pub to: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub op: Op,
    /// Where TXTPTR would be.
    pub text: u16,
    /// How many bytes the ROM would have on the stack, beyond those at the phrase's level.
    pub depth: u8,
    /// About how long the ROM would have taken, from the start of the phrase.
    pub cycles: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Op {
    Number(Float),
    /// These three read a simple variable, and do not create it.
    Real(Name),
    Integer(Name),
    String(Name),
    /// Finds or creates a simple variable.
    Variable(Name, Access),
    /// Finds an element. Its last subscript is in FAC, and any others on the stack.
    Element {
        name: Name,
        subscripts: u8,
        access: Access,
    },
    /// Reads an element of two subscripts and passes over the operations that would, if it can.
    Shortcut {
        array: Name,
        row: Name,
        column: u16,
    },
    /// Leaves an array's name in VARNAM, for a PEEK among its subscripts.
    Name(Name),
    /// Keeps FAC as a subscript.
    Subscript,
    StoreReal,
    StoreInteger,

    /// Rounds FAC and keeps it as a left operand.
    Push,
    /// Keeps the descriptor or integer in FAC.
    Keep,
    Add(Operand),
    Subtract(Operand),
    Multiply(Operand),
    Divide(Operand),
    Power(Operand),
    And(Operand),
    Or(Operand),
    Compare(Relation, Operand),
    /// The left string is at this depth.
    CompareStrings(Relation, u8),
    Negate,
    Not,
    Int,
    Function(Function),

    /// These three can suspend the phrase that they are in.
    Peek(Place),
    Usr(Place, Kind),
    CallFunction(Place, Name),
    EndFunction,
    /// Completes DEF FN, whose parameter was the last variable found.
    Define,
    Poke,

    /// Goes on after the statement that ends at this address.
    Continue(u16),
    /// The same, if FAC is zero.
    ContinueIfFalse(u16),
    /// Passes over some instructions unless X has a value.
    SkipUnless {
        x: u8,
        count: u8,
    },
    Gosub,
    Return,
    /// NEXT of the last variable found or of the newest loop, in a statement that starts here.
    Next {
        named: bool,
        start: u16,
    },
    /// Stands first in a loop, and passes over its idle rounds by the sieve with this index.
    Sift(u32),
    /// Runs a routine that cannot wait.
    Do(Routine),
    /// Pushes the address to which statements return.
    PushReturn,
    /// Drops the address to which a called statement would return.
    DropReturn,
    /// Ends the phrase with a routine.
    Jump(Routine),
    /// Ends the phrase by returning a value or variable of this kind.
    Finish(Kind),
    /// OUT OF MEMORY, unless the stack has room for another operand.
    CheckStack,
    Fail(BasicError),

    /// These are there only while coverage is counted. The first starts a line that has no IF to count it.
    Count(u16),
    /// [`Op::ContinueIfFalse`], with a site for each way.
    CountedIf {
        end: u16,
        sites: u16,
    },
    /// [`Op::And`] of a pushed operand, with a site for each pair of truths.
    CountedAnd {
        left: u8,
        sites: u16,
    },
    /// The same of a variable.
    CountedAndReal {
        right: Name,
        sites: u16,
    },
    /// Stands before [`Op::CompareStrings`].
    NoteStrings {
        left: u8,
        site: u16,
    },
}

impl Op {
    pub(super) fn can_suspend(self) -> bool {
        matches!(self, Self::Peek(_) | Self::Usr(..) | Self::CallFunction(..))
    }
}

/// What becomes of a variable or element once it is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    /// Its address goes to FORPNT, for the value that follows.
    Assign,
    /// Its address is left in VARPNT.
    Locate,
    Dimension,
}

/// Where the operands of a binary operation are.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    /// The left is on the stack at this depth, and the right in FAC.
    Pushed(u8),
    /// The left is still in FAC, and this is the right.
    Number(Float),
    Real(Name),
}

/// Any mix of `>`, `=` and `<`, as bits 0, 1 and 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Relation(pub u8);

impl Relation {
    #[inline(always)]
    pub(super) fn holds(self, ordering: Ordering) -> bool {
        self.0 >> (1 - ordering as i8) & 1 != 0
    }
}
