//! Turns a phrase of tokenized text into operations, taking the ROM's path through it.
//!
//! Compiling never fails. Where the ROM would stop with an error, an operation that raises it ends
//! the phrase, so whatever comes before still has its effect.
//!
//! A `depth` counts the bytes that the ROM has on the stack on entering the routine in question.
//! Each JSR adds two.

mod cost;
mod display;
mod expression;
mod flow;
mod function;
mod routine;
mod statement;
mod variable;

use std::ops::Range;

use trapdoor_machine::apple2::Memory;

use super::Routine;
use super::error::BasicError;
use super::name::Kind;
use super::op::{Access, Detour, Instruction, Op, Phrase, Place};
use super::scan::skip_spaces;
use super::stack::LEAST_FOR_OPERAND;
use super::token::Token;

/// When a phrase makes sure of room on the stack.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Checking {
    /// Once, before it starts.
    Ahead,
    /// At each operand, so that OUT OF MEMORY comes at the ROM's moment.
    AsItGoes,
}

/// What a phrase's operations depend on.
pub(super) struct Compiled {
    /// Its own bytes.
    pub text: Range<usize>,
    /// The lines passed in looking for those that it names.
    pub lines_searched: Range<usize>,
    /// The numbers of the lines that it names.
    pub lines_named: Vec<u16>,
    pub least_stack_pointer: u8,
}

/// The phrase has ended in an error.
struct Failed;

type Parsed<T = ()> = Result<T, Failed>;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Number,
    String,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        if kind == Kind::String { Self::String } else { Self::Number }
    }
}

impl From<Type> for Kind {
    fn from(value: Type) -> Self {
        if value == Type::String { Self::String } else { Self::Real }
    }
}

struct Compiler<'a> {
    memory: &'a Memory,
    instructions: &'a mut Vec<Instruction>,
    place: Place,
    checking: Checking,
    /// Those that are still to come.
    detours: &'a [Detour],
    /// TXTPTR.
    at: u16,
    cycles: u32,
    /// The bytes that the operations so far have really pushed.
    pushed: u8,
    /// A comparison of strings leaves a relation noted, and joining strings forgets to clear it.
    /// So `"A"+STR$(A$=B$)` wants another operand.
    stale_relation: u8,
    compiled: Compiled,
}

/// Appends the operations of a phrase.
pub(super) fn compile(
    memory: &Memory,
    place: Place,
    checking: Checking,
    instructions: &mut Vec<Instruction>,
) -> Compiled {
    compile_with_detours(memory, place, checking, &[], instructions)
}

/// The same, for a phrase in which USR has moved TXTPTR.
pub(super) fn compile_with_detours(
    memory: &Memory,
    place: Place,
    checking: Checking,
    detours: &[Detour],
    instructions: &mut Vec<Instruction>,
) -> Compiled {
    let start = usize::from(place.start);
    let compiled = Compiled {
        text: start..start,
        lines_searched: 0..0,
        lines_named: Vec::new(),
        least_stack_pointer: 0,
    };
    let mut compiler = Compiler {
        memory,
        instructions,
        place,
        checking,
        detours,
        at: place.start,
        cycles: 0,
        pushed: 0,
        stale_relation: 0,
        compiled,
    };
    let (Ok(()) | Err(Failed)) = compiler.phrase();
    compiler.depend_on(compiler.at);
    compiler.compiled
}

impl<'a> Compiler<'a> {
    fn phrase(&mut self) -> Parsed {
        let kind = match self.place.phrase {
            Phrase::Statement => return self.statement(),
            Phrase::PrintItems => return self.print_items(),
            Phrase::FunctionBody => return self.function_body(),
            Phrase::Routine(address) => return self.routine(address),
            Phrase::Expression => self.expression(0)?.into(),
            Phrase::Variable => self.variable(Access::Locate, 0)?,
            Phrase::Assignment => self.assignment(0).map(|()| Kind::Real)?,
        };
        self.emit(Op::Finish(kind), 0);
        Ok(())
    }

    fn rest(&self) -> &'a [u8] {
        self.memory.tail(self.at)
    }

    /// Moves on to what a scanner has left of [`Self::rest`].
    fn go_to(&mut self, left: &[u8]) {
        self.skip(self.rest().len() - left.len());
    }

    fn skip(&mut self, length: usize) {
        self.at = self.at.saturating_add(length as u16);
        self.spend(cost::BYTE_OF_TEXT * length as u32);
    }

    /// CHRGOT. The top of memory ends a line too.
    fn peek(&mut self) -> u8 {
        self.go_to(skip_spaces(self.rest()));
        if self.at == u16::MAX { 0 } else { self.memory.byte(self.at) }
    }

    fn peek_token(&mut self) -> Option<Token> {
        Token::from_byte(self.peek())
    }

    fn at_end(&mut self) -> bool {
        matches!(self.peek(), 0 | b':')
    }

    fn accept(&mut self, wanted: impl Into<u8>) -> bool {
        let found = self.peek() == wanted.into();
        self.skip(found.into());
        found
    }

    /// SYNCHR.
    fn expect(&mut self, wanted: impl Into<u8>, depth: u8) -> Parsed {
        if self.accept(wanted) { Ok(()) } else { self.fail(BasicError::Syntax, depth) }
    }

    /// CHKVAL.
    fn expect_type(&mut self, found: Type, wanted: Type, depth: u8) -> Parsed {
        if found == wanted { Ok(()) } else { self.fail(BasicError::TypeMismatch, depth) }
    }

    fn fail<T>(&mut self, error: BasicError, depth: u8) -> Parsed<T> {
        self.emit(Op::Fail(error), depth);
        Err(Failed)
    }

    /// CHKMEM, for an operand. This also bounds the compiler's own recursion.
    fn check_stack(&mut self, depth: u8) -> Parsed {
        let Some(least) = (LEAST_FOR_OPERAND + self.pushed).checked_add(depth) else {
            return self.fail(BasicError::OutOfMemory, depth);
        };
        match self.checking {
            Checking::Ahead => {
                self.compiled.least_stack_pointer = self.compiled.least_stack_pointer.max(least)
            }
            Checking::AsItGoes => self.emit(Op::CheckStack, depth),
        }
        Ok(())
    }

    fn emit(&mut self, op: Op, depth: u8) {
        self.peek();
        self.spend(cost::of(op));
        self.instructions.push(Instruction { op, text: self.at, depth, cycles: self.cycles });
        if let (Op::Usr(..), [detour, rest @ ..]) = (op, self.detours)
            && detour.from == self.at
        {
            (self.at, self.detours) = (detour.to, rest);
        }
    }

    fn perform(&mut self, routine: Routine, depth: u8) {
        self.emit(Op::Do(routine), depth);
    }

    fn spend(&mut self, cycles: u32) {
        self.cycles = self.cycles.saturating_add(cycles);
    }

    fn depend_on(&mut self, address: u16) {
        self.compiled.text.end = self.compiled.text.end.max(usize::from(address) + 1);
    }
}
