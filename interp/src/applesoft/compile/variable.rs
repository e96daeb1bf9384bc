//! PTRGET and LET.

use super::{Compiler, Parsed};
use crate::applesoft::Applesoft;
use crate::applesoft::error::BasicError;
use crate::applesoft::name::{Kind, Name};
use crate::applesoft::op::{Access, Op};
use crate::applesoft::scan;
use crate::applesoft::token::Token;

impl Compiler<'_> {
    fn name(&mut self, depth: u8) -> Parsed<Name> {
        self.peek();
        let Ok((left, name)) = scan::name(self.rest()) else {
            return self.fail(BasicError::Syntax, depth);
        };
        self.go_to(left);
        Ok(name)
    }

    /// A name for FOR or DEF, which allow no integer and look for no subscript.
    pub(super) fn simple_name(&mut self, depth: u8) -> Parsed<Name> {
        let name = self.name(depth)?;
        if name.kind() == Kind::Integer { self.fail(BasicError::Syntax, depth) } else { Ok(name) }
    }

    /// PTRGET.
    pub(super) fn variable(&mut self, access: Access, depth: u8) -> Parsed<Kind> {
        let name = self.name(depth)?;
        if self.accept(b'(') {
            self.element(name, access, depth)?;
        } else {
            let op = match (access, name.kind()) {
                (Access::Read, Kind::Integer) => Op::Integer(name),
                (Access::Read, Kind::String) => Op::String(name),
                (Access::Read, _) => Op::Real(name),
                _ => Op::Variable(name, access),
            };
            self.emit(op, depth + 4);
        }
        Ok(name.kind())
    }

    fn element(&mut self, name: Name, access: Access, mut depth: u8) -> Parsed {
        let first = self.instructions.len();
        self.emit(Op::Name(name), depth);
        let mut subscripts = 1;
        loop {
            depth += 2;
            self.number(depth + 7)?;
            if self.peek() != b')' {
                self.emit(Op::Subscript, depth);
            }
            if !self.accept(b',') {
                break;
            }
            subscripts += 1;
        }
        self.expect(b')', depth + 4)?;
        if !self.instructions[first..].iter().any(|it| matches!(it.op, Op::Peek(_))) {
            self.instructions.remove(first);
        }
        self.emit(Op::Element { name, subscripts, access }, depth);
        Ok(())
    }

    /// LET.
    pub(super) fn assignment(&mut self, depth: u8) -> Parsed {
        let kind = self.variable(Access::Assign, depth + 2)?;
        self.assigned_value(kind, depth)
    }

    pub(super) fn assigned_value(&mut self, kind: Kind, depth: u8) -> Parsed {
        self.expect(Token::Equal, depth + 2)?;
        let found = self.expression(depth + 4)?;
        self.expect_type(found, kind.into(), depth + 3)?;
        match kind {
            Kind::String => self.perform(Applesoft::assign_string, depth),
            Kind::Integer => self.emit(Op::StoreInteger, depth + 2),
            _ => self.emit(Op::StoreReal, depth + 2),
        }
        Ok(())
    }
}
