//! What a debugger can see and change: the place in the program, the stack, variables and expressions.

mod evaluate;
mod table;
mod values;

use std::ops::Range;

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::{entry, zp};

pub use table::Table;
pub use values::{Array, Cell, Value};

use super::float::Float;
use super::listing::{HEADER, Line, Program};
use super::name::Name;
use super::stack::{GOSUB_SIZE, LIMIT, LOOP_LINE, LOOP_SIZE, STEP, VARIABLE, top};
use super::statements::EMPTY_STACK;
use super::token::Token;
use super::tokenizer::Context;
use super::variables::NAME_SIZE;
use super::{Applesoft, lines};
use crate::basic;

/// What a machine whose budget is spent does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upcoming {
    /// A statement of the program.
    Statement {
        /// The number of its line.
        line: u16,
        /// Whether it is the first of that line.
        is_first: bool,
    },
    /// A statement that was typed at the prompt.
    Typed,
    /// The machine instruction at an address.
    Instruction(u16),
    /// More of a statement that has begun.
    Rest,
}

/// Something on BASIC's stack.
#[derive(Clone, Copy)]
pub enum Frame {
    /// A subroutine that has not returned.
    Gosub {
        /// The caller's line.
        line: u16,
    },
    /// An open loop.
    For {
        /// Its variable.
        variable: Name,
        /// The line of the FOR.
        line: u16,
        /// The variable's value now.
        value: Float,
        /// What followed TO.
        limit: Float,
        /// What followed STEP.
        step: Float,
    },
    /// This many bytes that a trapped error left. NEXT and RETURN do not see past them.
    Debris(u8),
}

impl Applesoft {
    /// What the next step is.
    #[inline]
    pub fn upcoming(&self) -> Upcoming {
        match self.apple.cpu.pc {
            entry::STATEMENT if self.is_direct() => Upcoming::Typed,
            entry::STATEMENT => {
                let line = self.current_line();
                let is_first = starts_line(&self.apple.memory, self.text_pointer(), line);
                Upcoming::Statement { line, is_first }
            }
            address if self.apple.is_firmware(address) => Upcoming::Rest,
            address => Upcoming::Instruction(address),
        }
    }

    /// The line that is running, unless the machine is in direct mode.
    pub fn line(&self) -> Option<u16> {
        (!self.is_direct()).then(|| self.current_line())
    }

    /// The program in memory.
    pub fn program(&self) -> Program {
        program_in(&self.apple.memory)
    }

    /// The program in memory, in the BASIC that is switched in.
    pub fn basic_program(&self) -> basic::Program {
        let applesoft = || basic::Program::Applesoft(self.program());
        self.integer().map_or_else(applesoft, |integer| basic::Program::Integer(integer.program()))
    }

    /// The text of the running line, and the part of it that is the statement next or under way.
    pub fn statement(&self) -> Option<(String, Range<usize>)> {
        let (number, memory) = (self.line()?, &self.apple.memory);
        let before = if self.apple.cpu.pc == entry::STATEMENT { zp::TXTPTR } else { zp::OLDTEXT };
        let offset = usize::from(memory.word(before).wrapping_sub(memory.word(zp::TXTTAB)));
        let program = self.program();
        let line = program.lines().find(|line| line.number == number)?;
        let (text, span) = (line.text(), statement_at(&line, offset));
        // Tokens are shown from left to right, so a line's start is shown as the start of its text.
        let column = |length| line.cut(length).text().len().min(text.len());
        let (start, end) = (column(span.start), column(span.end));
        let start = end - text.get(start..end)?.trim_start().len();
        Some((text, start..end))
    }

    /// The stack, newest first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        let newest = match self.upcoming() {
            Upcoming::Statement { .. } | Upcoming::Typed => self.apple.cpu.s,
            _ if self.is_direct() => EMPTY_STACK,
            _ => self.apple.memory.byte(zp::REMSTK),
        };
        self.frames_from(newest).map(|(_, frame)| frame)
    }

    /// The frames from a stack pointer on, each with the stack pointer at which it is on top.
    pub(super) fn frames_from(&self, mut pointer: u8) -> impl Iterator<Item = (u8, Frame)> {
        std::iter::from_fn(move || {
            let (frame, size) = self.frame_at(pointer).or_else(|| {
                let is_frame = |&below: &u8| self.frame_at(below).is_some();
                let size = (pointer..EMPTY_STACK).find(is_frame)? - pointer;
                Some((Frame::Debris(size), size))
            })?;
            pointer += size;
            Some((pointer - size, frame))
        })
    }

    fn frame_at(&self, pointer: u8) -> Option<(Frame, u8)> {
        let (memory, frame) = (&self.apple.memory, top(pointer));
        let fits = |size| pointer.checked_add(size).is_some();
        match Token::from_byte(memory.byte(frame))? {
            Token::Gosub if fits(GOSUB_SIZE) => {
                let returns = memory.word(frame + 5).wrapping_add(1);
                let is_sound = returns == entry::STATEMENT_DONE || returns == entry::NEWSTT;
                is_sound.then_some((Frame::Gosub { line: memory.word(frame + 1) }, GOSUB_SIZE))
            }
            Token::For if fits(LOOP_SIZE) => {
                let address = memory.word(frame + VARIABLE);
                let variables = memory.word(zp::VARTAB)..memory.word(zp::ARYTAB);
                let frame = Frame::For {
                    variable: Name(memory.word(address.wrapping_sub(NAME_SIZE))),
                    line: memory.word(frame + LOOP_LINE),
                    value: self.real_at(address),
                    limit: self.real_at(frame + LIMIT),
                    step: Float::from_registers(memory.array(frame + STEP), 0),
                };
                variables.contains(&address).then_some((frame, LOOP_SIZE))
            }
            _ => None,
        }
    }
}

pub(super) fn program_in(memory: &Memory) -> Program {
    let start = memory.word(zp::TXTTAB);
    let end = lines::find(memory, start, u16::MAX).line;
    Program::from_tokenized(memory.slice(start, usize::from(end.saturating_sub(start)) + 2))
}

/// Whether the statement that follows an address is the first of the line with this number.
#[inline]
pub(super) fn starts_line(memory: &Memory, before: u16, line: u16) -> bool {
    let [end, _, _, low, high] = memory.array(before.wrapping_sub(HEADER as u16));
    end == 0 && [low, high] == line.to_le_bytes()
}

/// The tokens of the statement that follows the byte at an offset in the program.
fn statement_at(line: &Line, offset: usize) -> Range<usize> {
    let start = (offset + 1).checked_sub(line.offset + HEADER);
    let start = start.filter(|&start| start <= line.tokens.len()).unwrap_or(0);
    let mut context = Context::default();
    let ends = |&byte: &u8| {
        context.advance(byte);
        byte == b':' && context.is_code()
    };
    let rest = &line.tokens[start..];
    start..start + rest.iter().position(ends).unwrap_or(rest.len())
}
