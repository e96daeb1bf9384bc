//! A compiled program: flat operations on registers, outside the data space.
//!
//! Variables are static and lie in the data space. Above them is a stack, which holds the value of each
//! running function and the temporaries of its present statement. Each call also has a window of registers.

use std::hash::Hash;
use std::sync::Arc;

use super::Settings;
use super::arithmetic::{Binary, ComplexFunction, Test, Unary};
use super::compile::{Doubt, Scope};
use super::io::{Format, ItemType, Request};
use super::library::Builtin;
use super::source::{Place, Sources};
use super::types::{Cell, Type};

pub(super) type Register = u16;

/// Always holds 0.
pub(super) const ZERO: Register = 0;
/// Holds the span of the function's value. Dummy arguments come next.
pub(super) const RESULT: Register = 1;
pub(super) const FIRST_DUMMY: Register = 2;

/// The address `offset + base + index * scale`, where `base` holds a span.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) struct At {
    pub offset: i32,
    pub scale: u32,
    pub base: Register,
    pub index: Register,
}

impl At {
    pub fn fixed(address: u32) -> Self {
        Self { offset: address as i32, scale: 0, base: ZERO, index: ZERO }
    }

    pub fn within(base: Register) -> Self {
        Self { base, ..Self::fixed(0) }
    }

    pub fn as_fixed(self) -> Option<u32> {
        (self.base == ZERO && self.index == ZERO).then_some(self.offset as u32)
    }
}

/// One operation. `bytes` is the size to which a result wraps or rounds.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Op {
    /// Begins a statement: counts a step and frees the temporaries.
    Statement,
    Constant {
        to: Register,
        value: i64,
    },
    Copy {
        to: Register,
        from: Register,
    },
    LoadShort {
        to: Register,
        address: u32,
    },
    LoadLong {
        to: Register,
        address: u32,
    },
    Load {
        cell: Cell,
        to: Register,
        at: At,
    },
    StoreShort {
        from: Register,
        address: u32,
    },
    StoreLong {
        from: Register,
        address: u32,
    },
    Store {
        cell: Cell,
        from: Register,
        at: At,
    },
    /// Makes a span.
    Locate {
        length: u8,
        to: Register,
        at: At,
    },
    /// Makes a temporary, and gives its span.
    Reserve {
        to: Register,
        length: u32,
    },
    Add {
        bytes: u8,
        to: Register,
        left: Register,
        right: Register,
    },
    AddConstant {
        bytes: u8,
        to: Register,
        left: Register,
        value: i32,
    },
    Binary {
        kind: Binary,
        bytes: u8,
        to: Register,
        left: Register,
        right: Register,
    },
    Unary {
        kind: Unary,
        bytes: u8,
        to: Register,
        from: Register,
    },
    /// Works on four registers, and leaves the result in the first two.
    Complex {
        kind: ComplexFunction,
        bytes: u8,
        first: Register,
    },
    Text {
        kind: TextOp,
        to: Register,
        left: Register,
        right: Register,
    },
    Jump {
        target: u32,
    },
    JumpIf {
        test: Test,
        left: Register,
        right: Register,
        target: u32,
    },
    JumpIfConstant {
        test: Test,
        left: Register,
        value: i32,
        target: u32,
    },
    /// Takes the jump that `choice` numbers, from 1, among the `count` that follow, or else none of them.
    Switch {
        choice: Register,
        count: u32,
    },
    /// Ends an integer DO loop. Three registers hold the variable's span, the last value and the step.
    Next {
        cell: Cell,
        state: Register,
        target: u32,
    },
    /// The result takes two registers. For a CHARACTER function the first holds its span beforehand.
    Call {
        routine: Register,
        first: Register,
        count: u16,
        result: Register,
    },
    Return {
        choice: Register,
    },
    /// Begins input or output. `first` takes the status, and the specifiers follow it.
    Begin {
        first: Register,
        request: u32,
        target: u32,
    },
    Item {
        ty: ItemType,
        span: Register,
        count: Register,
    },
    /// Ends one round of an implied DO.
    Round,
    Finish,
    /// Writes a string and a newline to the standard error.
    Report {
        text: Register,
    },
    Stop,
    /// An assigned GOTO or format whose variable holds no such label.
    NoLabel,
    /// The CALL of a routine that is missing.
    Undefined,
}

impl Op {
    /// Where the operation can jump to.
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { target }
            | Self::JumpIf { target, .. }
            | Self::JumpIfConstant { target, .. }
            | Self::Next { target, .. }
            | Self::Begin { target, .. } => Some(target),
            _ => None,
        }
    }
}

/// An operation on the strings in two spans.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum TextOp {
    /// Copies the right to the left, cut or padded.
    Assign,
    Join,
    /// Gives -1, 0 or 1.
    Compare,
    CompareEbcdic,
    Index,
    /// The span of the left without its trailing blanks.
    Trim,
    /// Copies the right to the left, over and over.
    Fill,
    AdjustLeft,
    AdjustRight,
    /// The first position in the left of a character that is in the right.
    Scan,
    /// The same for one that is not.
    Verify,
}

/// What a call can reach.
#[derive(Clone, Debug)]
pub(super) enum Routine {
    Compiled(Entry),
    Builtin(Builtin),
}

impl Routine {
    pub fn as_builtin(&self) -> Option<Builtin> {
        if let Self::Builtin(builtin) = self { Some(*builtin) } else { None }
    }
}

/// A way into a program unit.
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Entry {
    pub name: String,
    pub unit: usize,
    pub start: u32,
    /// The register of each argument.
    pub dummies: Vec<Register>,
    pub result: Option<Type>,
}

/// A main program, subroutine or function.
#[derive(Debug, Default)]
pub(super) struct Unit {
    pub scope: Scope,
    /// The first register after those of the dummy arguments.
    pub dummies_end: Register,
    pub registers: usize,
}

/// A COMMON block, which is as long as its longest declaration.
#[derive(Debug)]
pub(super) struct Common {
    pub name: String,
    pub address: u32,
    pub size: u64,
}

/// A program, compiled and linked.
#[derive(Debug, Default)]
pub struct Program {
    pub(super) settings: Settings,
    pub(super) sources: Sources,
    pub(super) ops: Vec<Op>,
    /// Where each statement's operations begin, in order.
    pub(super) places: Vec<(u32, Place)>,
    pub(super) units: Vec<Unit>,
    pub(super) routines: Vec<Routine>,
    pub(super) main: usize,
    pub(super) commons: Vec<Common>,
    pub(super) formats: Vec<Arc<Format>>,
    pub(super) requests: Vec<Request>,
    /// The variables and strings as they start.
    pub(super) image: Vec<u8>,
    /// What suggests that the settings are not those that the source was written for.
    pub(super) doubts: Vec<Doubt>,
}

impl Program {
    /// Everything that the state of a process refers to.
    pub(super) fn identity(&self) -> impl Hash {
        let entries: Vec<_> = (0..self.routines.len()).map(|routine| self.entry(routine)).collect();
        let settings = Settings { advises: false, ..self.settings.clone() };
        (settings, &self.ops, &self.formats, &self.requests, &self.image, entries)
    }

    /// The first operation, file and line of each executable statement.
    pub(super) fn statements(&self) -> impl Iterator<Item = (usize, &str, u32)> {
        // A header has no operation of its own, unless it works out bounds.
        let last_at_each =
            self.places.chunk_by(|one, next| one.0 == next.0).filter_map(<[_]>::last);
        let places = last_at_each.filter(|(op, _)| matches!(self.ops[*op as usize], Op::Statement));
        places.map(|&(op, place)| (op as usize, &self.sources.file(place).name[..], place.line))
    }

    /// The statement that holds an operation.
    pub(super) fn place(&self, op: usize) -> Option<Place> {
        let after = self.places.partition_point(|&(start, _)| start as usize <= op);
        Some(self.places.get(after.checked_sub(1)?)?.1)
    }
}
