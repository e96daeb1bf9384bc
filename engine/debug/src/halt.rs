//! How far a move goes, and why it has stopped.

/// How far to go, in either direction. A breakpoint on the way ends a move forward too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// One machine instruction.
    Instruction,
    /// One statement.
    Statement,
    /// One line.
    Line,
    /// A statement, with any subroutine that it calls.
    Over,
    /// A line, likewise.
    OverLine,
    /// To the return of this subroutine.
    Out,
    /// As far as a breakpoint.
    Continue,
}

/// Why the debugger has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The first statement.
    Entry,
    /// The end of a move.
    Step,
    /// The breakpoint of this number.
    Breakpoint(usize),
    /// A change to what is watched.
    Watch,
    /// An error of the guest's.
    Error,
    /// The user's wish.
    Pause,
    /// The machine wants a key that nobody has given, or has ended.
    Blocked,
    /// A fault, or too many steps.
    Failure,
}

/// A stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Halt {
    /// Why.
    pub reason: Reason,
    /// What there is to say about it, if anything.
    pub note: String,
}

impl Halt {
    pub(crate) fn new(reason: Reason, note: impl Into<String>) -> Self {
        Self { reason, note: note.into() }
    }
}
