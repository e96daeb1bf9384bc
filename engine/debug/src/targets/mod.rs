//! What each kind of machine shows to the debugger.

mod basic;
mod binary;
mod fortran;
mod integer;
mod probe;
mod showing;

use std::ops::Range;

pub use probe::Probe;
pub(crate) use probe::Reading;

use trapdoor_core::Guest;
use trapdoor_core::{Result, refuse};

/// What a machine's next step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// A statement of the program.
    Statement {
        /// Its line.
        line: u32,
        /// Whether it is the first of its line.
        is_first: bool,
    },
    /// A statement that was typed at BASIC's prompt.
    Typed,
    /// The machine instruction at this address.
    Instruction(u16),
    /// Nothing to stop at: the rest of a statement, or a process with no source.
    Rest,
}

/// A name with its value.
pub struct Variable {
    /// As an expression has it. An array's ends in `()`.
    pub name: String,
    /// As text.
    pub value: String,
    /// Whether it has elements.
    pub is_array: bool,
}

impl Variable {
    /// One that is no array.
    pub fn simple(name: impl ToString, value: impl ToString) -> Self {
        Self { name: name.to_string(), value: value.to_string(), is_array: false }
    }
}

/// Variables under a heading.
pub struct Group {
    /// The heading.
    pub name: String,
    /// In order.
    pub variables: Vec<Variable>,
}

/// An entry of the stack.
pub struct Frame {
    /// How it is shown.
    pub row: String,
    /// The statement that it returns to, if it is a call.
    pub caller: Option<Caller>,
}

/// The place of a call.
pub struct Caller {
    /// What to call it.
    pub name: String,
    /// `None` for the program that is running.
    pub source: Option<String>,
    /// Its line.
    pub line: u32,
}

/// The instruction that is next.
pub struct MachineCode {
    /// Where it is.
    pub address: u16,
    /// The stack's top before it.
    pub stack_pointer: u16,
    /// Whether it calls a subroutine.
    pub is_call: bool,
    /// Whether it returns from one.
    pub is_return: bool,
}

/// A machine under the debugger. Only [`Target::assign`] changes it.
/// A `frame` counts calls from the newest.
pub trait Target {
    /// What the next step is.
    fn next(&self) -> Next;

    /// The line of the statement that is next or under way.
    fn line(&self) -> Option<u32>;

    /// That line's text and the statement's part of it, where a line can hold several.
    fn statement(&self) -> Option<(String, Range<usize>)> {
        None
    }

    /// How many subroutines have not returned.
    fn depth(&self) -> usize;

    /// The stack, newest first.
    fn frames(&self) -> Vec<Frame>;

    /// The name of the process whose turn it is, if there can be several.
    fn process(&self) -> Option<String> {
        None
    }

    /// The name of the routine that is running, if routines have names and variables of their own.
    fn routine(&self) -> Option<String> {
        None
    }

    /// The variables, under their headings.
    fn groups(&self, frame: usize) -> Vec<Group>;

    /// The elements of `NAME()`. `None` if the text is not of that form.
    fn elements(&self, _frame: usize, _array: &str) -> Option<Result<Vec<Variable>>> {
        None
    }

    /// The value of an expression, as text.
    fn evaluate(&self, frame: usize, expression: &str) -> Result<String>;

    /// Whether a breakpoint's condition is true now.
    fn holds(&self, condition: &str) -> Result<bool>;

    /// Fails if a condition could never be evaluated.
    fn check(&self, condition: &str) -> Result<()>;

    /// A way to read a variable, element or address at any moment.
    fn probe(&self, frame: usize, variable: &str) -> Result<Probe>;

    /// Carries out `NAME = VALUE`, or else changes nothing.
    fn assign(&mut self, frame: usize, assignment: &str) -> Result<()>;

    /// A row for each open file.
    fn files(&self) -> Result<Vec<String>>;

    /// All that can be addressed.
    fn memory(&self) -> &[u8];

    /// The address that some text stands for, in the machine's own notation.
    fn address(&self, text: &str) -> Result<u32>;

    /// An address in the machine's own notation.
    fn show_address(&self, address: u32) -> String;

    /// The next instruction, if machine code is running.
    fn machine_code(&self) -> Option<MachineCode> {
        None
    }

    /// An instruction in assembler, and its length.
    fn disassemble(&self, _address: u16) -> Option<(String, u16)> {
        None
    }

    /// The processor's registers, if it has any.
    fn registers(&self) -> Vec<Variable> {
        Vec::new()
    }
}

#[inline]
pub(crate) fn of(guest: &Guest) -> &dyn Target {
    match guest {
        Guest::Apple(machine) => &**machine,
        Guest::Pdp11(machine) => &**machine,
        Guest::Fortran(machine) => &**machine,
    }
}

#[inline]
pub(crate) fn of_mut(guest: &mut Guest) -> &mut dyn Target {
    match guest {
        Guest::Apple(machine) => &mut **machine,
        Guest::Pdp11(machine) => &mut **machine,
        Guest::Fortran(machine) => &mut **machine,
    }
}

/// The two sides of `NAME = VALUE`.
fn sides(assignment: &str) -> Result<(&str, &str)> {
    match assignment.split_once('=') {
        Some((name, value)) => Ok((name.trim(), value.trim())),
        None => refuse("write `set VAR = EXPR`"),
    }
}
