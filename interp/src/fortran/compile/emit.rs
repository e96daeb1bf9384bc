//! Registers, jumps and single operations. An operation on constants is done here and now.

use super::scope::Word;
use super::{Checked, Compiler};
use crate::fortran::arithmetic::{Binary, ComplexFunction, Test, Unary};
use crate::fortran::program::{At, Op, Register, TextOp, ZERO};
use crate::fortran::types::Cell;

/// A point in the code. Jumps hold its number until the unit ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mark(pub u32);

impl Compiler<'_> {
    pub(super) fn emit(&mut self, op: Op) {
        self.program.ops.push(op);
    }

    pub(super) fn here(&self) -> u32 {
        self.program.ops.len() as u32
    }

    /// The first of `count` registers that last until the statement ends.
    pub(super) fn registers(&mut self, count: usize) -> Checked<Register> {
        let first = self.unit.next_register;
        let end = Register::try_from(usize::from(first) + count);
        self.unit.next_register = end.map_err(|_| "this statement is too complicated")?;
        self.unit.most_registers = self.unit.most_registers.max(self.unit.next_register);
        Ok(first)
    }

    /// Emits an operation that fills a new register.
    pub(super) fn compute(&mut self, op: impl FnOnce(Register) -> Op) -> Checked<Word> {
        let to = self.registers(1)?;
        self.emit(op(to));
        Ok(Word::In(to))
    }

    pub(super) fn set(&mut self, to: Register, word: Word) {
        self.emit(match word {
            Word::Constant(value) => Op::Constant { to, value },
            Word::In(from) => Op::Copy { to, from },
        });
    }

    pub(super) fn register(&mut self, word: Word) -> Checked<Register> {
        match word {
            Word::In(register) => Ok(register),
            Word::Constant(0) => Ok(ZERO),
            Word::Constant(_) => self.gather(&[word]),
        }
    }

    /// Copies words to new registers in a row, and gives the first.
    pub(super) fn gather(&mut self, words: &[Word]) -> Checked<Register> {
        let first = self.registers(words.len())?;
        for (&word, to) in words.iter().zip(first..) {
            self.set(to, word);
        }
        Ok(first)
    }

    pub(super) fn binary(
        &mut self,
        kind: Binary,
        left: Word,
        right: Word,
        bytes: u8,
    ) -> Checked<Word> {
        use Word::{Constant, In};
        let addend = match (kind, left, right) {
            (_, Constant(left), Constant(right)) => {
                if let Some(value) = kind.apply(left, right, bytes) {
                    return Ok(Constant(value));
                }
                None
            }
            (Binary::Add, In(_), Constant(0)) | (Binary::Multiply, In(_), Constant(1)) => {
                return Ok(left);
            }
            (Binary::Add, Constant(_), In(_)) => return self.binary(kind, right, left, bytes),
            (Binary::Add, _, Constant(value)) => i32::try_from(value).ok(),
            (Binary::Subtract, _, Constant(value)) => i32::try_from(value.wrapping_neg()).ok(),
            _ => None,
        };
        let left = self.register(left)?;
        if let Some(value) = addend {
            return self.compute(|to| Op::AddConstant { bytes, to, left, value });
        }
        let right = self.register(right)?;
        self.compute(|to| match kind {
            Binary::Add => Op::Add { bytes, to, left, right },
            _ => Op::Binary { kind, bytes, to, left, right },
        })
    }

    /// Arithmetic on subscripts and lengths, which does not wrap at the size of INTEGER.
    pub(super) fn wide(&mut self, kind: Binary, left: Word, right: Word) -> Checked<Word> {
        self.binary(kind, left, right, 8)
    }

    /// How many integers run from `first` to `last`.
    pub(super) fn distance(&mut self, first: Word, last: Word) -> Checked<Word> {
        let difference = self.wide(Binary::Subtract, last, first)?;
        self.wide(Binary::Add, difference, Word::Constant(1))
    }

    pub(super) fn unary(&mut self, kind: Unary, word: Word, bytes: u8) -> Checked<Word> {
        match word {
            Word::Constant(value) => Ok(Word::Constant(kind.apply(value, bytes))),
            Word::In(from) => self.compute(|to| Op::Unary { kind, bytes, to, from }),
        }
    }

    pub(super) fn complex(
        &mut self,
        kind: ComplexFunction,
        parts: [Word; 4],
        bytes: u8,
    ) -> Checked<[Word; 2]> {
        use Word::Constant;
        if let [Constant(a), Constant(b), Constant(c), Constant(d)] = parts {
            return Ok(kind.apply([a, b, c, d], bytes).map(Constant));
        }
        let first = self.gather(&parts)?;
        self.emit(Op::Complex { kind, bytes, first });
        Ok([Word::In(first), Word::In(first + 1)])
    }

    pub(super) fn text(&mut self, kind: TextOp, left: Word, right: Word) -> Checked<Word> {
        let (left, right) = (self.register(left)?, self.register(right)?);
        self.compute(|to| Op::Text { kind, to, left, right })
    }

    pub(super) fn load(&mut self, cell: Cell, at: At) -> Checked<Word> {
        self.compute(|to| match (cell, at.as_fixed()) {
            (Cell::Short, Some(address)) => Op::LoadShort { to, address },
            (Cell::Long, Some(address)) => Op::LoadLong { to, address },
            _ => Op::Load { cell, to, at },
        })
    }

    pub(super) fn store(&mut self, cell: Cell, at: At, word: Word) -> Checked<()> {
        let from = self.register(word)?;
        self.emit(match (cell, at.as_fixed()) {
            (Cell::Short, Some(address)) => Op::StoreShort { from, address },
            (Cell::Long, Some(address)) => Op::StoreLong { from, address },
            _ => Op::Store { cell, from, at },
        });
        Ok(())
    }

    pub(super) fn mark(&mut self) -> Mark {
        self.unit.marks.push(0);
        Mark(self.unit.marks.len() as u32 - 1)
    }

    pub(super) fn bind(&mut self, mark: Mark) {
        self.unit.marks[mark.0 as usize] = self.here();
    }

    pub(super) fn mark_here(&mut self) -> Mark {
        let mark = self.mark();
        self.bind(mark);
        mark
    }

    pub(super) fn jump(&mut self, to: Mark) {
        self.emit(Op::Jump { target: to.0 });
    }

    pub(super) fn jump_if(&mut self, test: Test, left: Word, right: Word, to: Mark) -> Checked<()> {
        let (left, target) = (self.register(left)?, to.0);
        let op = match right {
            Word::Constant(value) if i32::try_from(value).is_ok() => {
                Op::JumpIfConstant { test, left, value: value as i32, target }
            }
            _ => Op::JumpIf { test, left, right: self.register(right)?, target },
        };
        self.emit(op);
        Ok(())
    }

    /// Jumps to the mark that `choice` numbers from 1, or goes on if there is none.
    pub(super) fn switch(&mut self, choice: Word, marks: &[Mark]) -> Checked<()> {
        let choice = self.register(choice)?;
        self.emit(Op::Switch { choice, count: marks.len() as u32 });
        marks.iter().for_each(|&mark| self.jump(mark));
        Ok(())
    }

    /// Turns the marks in the operations from `start` on into positions.
    pub(super) fn resolve_marks(&mut self, start: u32) {
        for target in self.program.ops[start as usize..].iter_mut().filter_map(Op::target_mut) {
            *target = self.unit.marks[*target as usize];
        }
    }
}
