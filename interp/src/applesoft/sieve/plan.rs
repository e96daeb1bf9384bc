//! Follows a loop's round on the assumption that nothing sought is found, to see whether it then does nothing.

use std::ops::Range;

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::zp;

use super::{Column, Sieve, Sought, newest_loop};
use crate::applesoft::compile::{Checking, compile};
use crate::applesoft::listing::HEADER;
use crate::applesoft::name::{Kind, Name};
use crate::applesoft::op::{Access, Instruction, Op, Operand, Phrase, Place, Relation};
use crate::applesoft::stack::VARIABLE;
use crate::applesoft::variables::NAME_SIZE;
use crate::applesoft::{lines, shortcut};

const MOST_STATEMENTS: u64 = 8;
const EQUAL: Relation = Relation(2);
const UNEQUAL: Relation = Relation(5);

/// What is known of a value in an idle round.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Truth(bool),
    /// The loop's variable.
    Row,
    Element(Column),
    String(Name),
    Nothing,
}

/// Where a statement leads.
enum Exit {
    After(u16),
    Next,
}

/// The sieve for the statement after `start`, if that is the first in the newest loop, and the text that it depends on.
pub(in crate::applesoft) fn plan(
    memory: &mut Memory,
    start: u16,
    stack_pointer: u8,
) -> Option<(Sieve, Vec<Range<usize>>)> {
    let (frame, head) = newest_loop(memory, stack_pointer)?;
    if statement_after(memory, head)?.0 != start {
        return None;
    }
    let variable = Name(memory.word(memory.word(frame + VARIABLE).wrapping_sub(NAME_SIZE)));
    let (guards, others, steps, cycles, least_stack_pointer) = Default::default();
    let mut sieve = Sieve { variable, head, guards, others, steps, cycles, least_stack_pointer };
    // How GOTO looks for a line depends on the line that it is in.
    let line = memory.word(zp::CURLIN);
    let texts = sieve.follow_round(memory, start);
    memory.set_word(zp::CURLIN, line);
    texts.filter(|_| !sieve.guards.is_empty()).map(|texts| (sieve, texts))
}

/// The byte before the statement that follows `end`, and the number of its line if that is another.
fn statement_after(memory: &Memory, end: u16) -> Option<(u16, Option<u16>)> {
    let line = end.checked_add(1)?;
    match memory.byte(end) {
        b':' => Some((end, None)),
        0 if !lines::is_end_marker(memory, line) => {
            Some((end.checked_add(HEADER as u16)?, Some(lines::number_of(memory, line))))
        }
        _ => None,
    }
}

impl Sieve {
    fn follow_round(&mut self, memory: &mut Memory, mut start: u16) -> Option<Vec<Range<usize>>> {
        let (mut texts, mut instructions) = (Vec::new(), Vec::new());
        while self.steps < MOST_STATEMENTS {
            instructions.clear();
            let place = Place { phrase: Phrase::Statement, start };
            let compiled = compile(memory, place, Checking::Ahead, &mut instructions);
            shortcut::insert(&mut instructions, 0);
            texts.extend([compiled.text, compiled.lines_searched]);
            self.least_stack_pointer = self.least_stack_pointer.max(compiled.least_stack_pointer);
            self.steps += 1;
            let Exit::After(end) = self.follow_statement(&instructions)? else {
                return Some(texts);
            };
            let (next, line) = statement_after(memory, end)?;
            texts.push(end.into()..usize::from(next) + 1);
            line.into_iter().for_each(|line| memory.set_word(zp::CURLIN, line));
            start = next;
        }
        None
    }

    /// `None` if the statement may do anything, or go more than one way.
    fn follow_statement(&mut self, instructions: &[Instruction]) -> Option<Exit> {
        let (mut value, mut pushed, mut named) = (Known::Nothing, Vec::new(), None);
        let mut rest = instructions.iter();
        loop {
            let instruction = rest.next()?;
            let mut leave = |exit| {
                self.cycles += u64::from(instruction.cycles);
                Some(exit)
            };
            value = match (instruction.op, value) {
                (Op::ContinueIfFalse(end), Known::Truth(false)) | (Op::Continue(end), _) => {
                    return leave(Exit::After(end));
                }
                (Op::ContinueIfFalse(_), Known::Truth(true)) => Known::Nothing,
                (Op::Variable(name, Access::Assign), _) if name == self.variable => {
                    named = Some(name);
                    Known::Nothing
                }
                (Op::Next { named: is_named, .. }, _) if is_named == named.is_some() => {
                    return leave(Exit::Next);
                }
                (Op::Push, _) => {
                    pushed.push(value);
                    Known::Nothing
                }
                (Op::Shortcut { array, row, column }, _)
                    if row == self.variable && array.kind() == Kind::Integer =>
                {
                    rest.nth(usize::from(shortcut::SPAN) - 1);
                    self.read(Column { array, index: column })
                }
                (op, _) => self.evaluate(op, value, &mut pushed)?,
            };
        }
    }

    fn read(&mut self, column: Column) -> Known {
        if !self.others.contains(&column) {
            self.others.push(column);
        }
        Known::Element(column)
    }

    /// The operations that can neither fail nor change anything.
    fn evaluate(&mut self, op: Op, value: Known, pushed: &mut Vec<Known>) -> Option<Known> {
        let mut operands = |operand| match operand {
            Operand::Pushed(_) => Some((pushed.pop()?, value)),
            _ => Some((value, Known::Nothing)),
        };
        Some(match op {
            Op::Real(name) if name == self.variable => Known::Row,
            Op::Real(_) | Op::Number(_) | Op::Integer(_) | Op::Negate => Known::Nothing,
            Op::String(name) => Known::String(name),
            Op::Element { name, subscripts: 1, access: Access::Read }
                if value == Known::Row && name.kind() == Kind::String =>
            {
                self.read(Column { array: name, index: 0 })
            }
            Op::Not => match value {
                Known::Truth(truth) => Known::Truth(!truth),
                _ => Known::Nothing,
            },
            Op::And(operand) | Op::Or(operand) => {
                let (left, right) = operands(operand)?;
                let decisive = Known::Truth(matches!(op, Op::Or(_)));
                match (left, right) {
                    _ if left == decisive || right == decisive => decisive,
                    (Known::Truth(_), Known::Truth(_)) => left,
                    _ => Known::Nothing,
                }
            }
            Op::Compare(relation, operand) => match (operands(operand)?.0, operand) {
                (_, Operand::Real(name)) if name == self.variable => Known::Nothing,
                (Known::Element(column), Operand::Real(_) | Operand::Number(_)) => {
                    self.guard(relation, column, Sought::Number(operand))
                }
                _ => Known::Nothing,
            },
            Op::CompareStrings(relation, _) => match (pushed.pop()?, value) {
                (Known::Element(column), Known::String(name))
                | (Known::String(name), Known::Element(column)) => {
                    self.guard(relation, column, Sought::String(name))
                }
                _ => Known::Nothing,
            },
            _ => return None,
        })
    }

    /// Many an element is 0 or 1, so only the first comparison with a constant is taken to fail.
    fn guard(&mut self, relation: Relation, column: Column, sought: Sought) -> Known {
        let is_further_constant =
            matches!(sought, Sought::Number(Operand::Number(_))) && !self.guards.is_empty();
        if relation != EQUAL && relation != UNEQUAL || is_further_constant {
            return Known::Nothing;
        }
        self.guards.push((column, sought));
        Known::Truth(relation == UNEQUAL)
    }
}
