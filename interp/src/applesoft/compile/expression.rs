//! FRMEVL: operators by precedence.
//!
//! The ROM holds the precedence of each open operator on the stack. A sign or NOT is an operator
//! that has no left operand, and binds more tightly than `^`, so `-2^2` is 4.

use super::{Compiler, Parsed, Type, cost};
use crate::applesoft::Applesoft;
use crate::applesoft::error::BasicError;
use crate::applesoft::float::{Float, FloatError};
use crate::applesoft::op::{Access, Op, Operand, Relation};
use crate::applesoft::scan;
use crate::applesoft::token::Token;

/// Return addresses and the left operand lie between one operator's precedence and the next one's.
const LEVEL: u8 = 12;
const LEFT_OPERAND: u8 = 10;
const RELATIONAL: u8 = 4;
const UNARY: u8 = 8;

#[derive(Clone, Copy)]
enum Operator {
    Binary(fn(Operand) -> Op, u8),
    Relational(Relation, Type),
    Unary(Op),
}

impl Operator {
    fn precedence(self) -> u8 {
        match self {
            Self::Binary(_, precedence) => precedence,
            Self::Relational(..) => RELATIONAL,
            Self::Unary(_) => UNARY,
        }
    }
}

impl Compiler<'_> {
    /// FRMEVL.
    pub(super) fn expression(&mut self, depth: u8) -> Parsed<Type> {
        Ok(self.level(0, depth + 1)?.0)
    }

    /// FRMNUM.
    pub(super) fn number(&mut self, depth: u8) -> Parsed {
        let found = self.expression(depth + 2)?;
        self.expect_type(found, Type::Number, depth)
    }

    /// GETBYT.
    pub(super) fn byte(&mut self, depth: u8) -> Parsed {
        self.number(depth + 2)?;
        self.perform(Applesoft::fac_to_byte, depth);
        Ok(())
    }

    /// FRMNUM, then GETADR.
    pub(super) fn address(&mut self, depth: u8) -> Parsed {
        self.number(depth)?;
        self.perform(Applesoft::fac_to_address, depth);
        Ok(())
    }

    /// PARCHK.
    pub(super) fn parenthesized(&mut self, depth: u8) -> Parsed<Type> {
        self.expect(b'(', depth + 2)?;
        let found = self.expression(depth + 2)?;
        self.expect(b')', depth)?;
        Ok(found)
    }

    /// An operand and the operators after it that bind more tightly than `above`; also the next operator.
    fn level(&mut self, above: u8, depth: u8) -> Parsed<(Type, Option<Operator>)> {
        self.check_stack(depth + 2)?;
        let (mut found, mut next) = match self.prefix() {
            Some(op) => (Type::Number, self.apply(Operator::Unary(op), depth)?),
            None => {
                let found = self.operand(depth + 2)?;
                self.stale_relation = 0;
                self.operator_after(found, depth)?
            }
        };
        while let Some(operator) = next.filter(|operator| operator.precedence() > above) {
            self.expect_type(found, Type::Number, depth + 1)?;
            (found, next) = (Type::Number, self.apply(operator, depth)?);
        }
        Ok((found, next))
    }

    fn prefix(&mut self) -> Option<Op> {
        while self.accept(Token::Plus) {}
        [(Token::Minus, Op::Negate), (Token::Not, Op::Not)]
            .into_iter()
            .find_map(|(token, op)| self.accept(token).then_some(op))
    }

    /// Joins any strings that follow, and reads the next operator.
    fn operator_after(&mut self, found: Type, depth: u8) -> Parsed<(Type, Option<Operator>)> {
        while found == Type::String && self.accept(Token::Plus) {
            self.emit(Op::Keep, depth + 2);
            let right =
                if self.prefix().is_some() { Type::Number } else { self.operand(depth + 4)? };
            self.expect_type(right, Type::String, depth + 4)?;
            self.perform(Applesoft::concatenate, depth + 2);
        }
        let mut relation = std::mem::take(&mut self.stale_relation);
        while let Some(token @ (Token::Greater | Token::Equal | Token::Less)) = self.peek_token() {
            let bit = 1 << (token.byte() - Token::Greater.byte());
            if relation & bit != 0 {
                return self.fail(BasicError::Syntax, depth);
            }
            relation |= bit;
            self.skip(1);
        }
        if relation != 0 {
            // The operator takes the note that its left side is a string, which then passes for a number.
            return Ok((Type::Number, Some(Operator::Relational(Relation(relation), found))));
        }
        let operator = match self.peek_token() {
            Some(Token::Or) => Operator::Binary(Op::Or, 1),
            Some(Token::And) => Operator::Binary(Op::And, 2),
            Some(Token::Plus) => Operator::Binary(Op::Add, 5),
            Some(Token::Minus) => Operator::Binary(Op::Subtract, 5),
            Some(Token::Times) => Operator::Binary(Op::Multiply, 6),
            Some(Token::Divide) => Operator::Binary(Op::Divide, 6),
            Some(Token::Power) => Operator::Binary(Op::Power, 7),
            _ => return Ok((found, None)),
        };
        self.skip(1);
        Ok((found, Some(operator)))
    }

    /// Compiles an operator with its right side, and gives the operator after that.
    fn apply(&mut self, operator: Operator, depth: u8) -> Parsed<Option<Operator>> {
        let left = depth + LEFT_OPERAND;
        let push = self.instructions.len();
        if !matches!(operator, Operator::Unary(_)) {
            self.emit(Op::Push, left);
        }
        let (right, next) = self.level(operator.precedence(), depth + LEVEL)?;
        let op = match operator {
            Operator::Relational(relation, left_type) => {
                self.expect_type(right, left_type, depth + 4)?;
                match left_type {
                    Type::String => {
                        self.stale_relation = u8::MAX;
                        Op::CompareStrings(relation, left)
                    }
                    Type::Number => Op::Compare(relation, self.fused_operand(push, left)),
                }
            }
            _ if right == Type::String => {
                return self.fail(BasicError::TypeMismatch, depth + LEVEL + 1);
            }
            Operator::Binary(op, _) => op(self.fused_operand(push, left)),
            Operator::Unary(op) => op,
        };
        self.emit(op, depth + 2);
        Ok(next)
    }

    /// A lone constant or variable on the right needs no push of the left.
    fn fused_operand(&mut self, push: usize, left: u8) -> Operand {
        let operand = match &self.instructions[push + 1..] {
            [only] => match only.op {
                Op::Number(number) => Operand::Number(number),
                Op::Real(name) => Operand::Real(name),
                _ => return Operand::Pushed(left),
            },
            _ => return Operand::Pushed(left),
        };
        self.instructions.truncate(push);
        operand
    }

    pub(super) fn operand(&mut self, depth: u8) -> Parsed<Type> {
        match self.peek() {
            b'0'..=b'9' | b'.' => self.constant(depth),
            b'A'..=b'Z' => self.variable(Access::Read, depth + 2).map(Type::from),
            b'"' => {
                self.perform(Applesoft::take_literal, depth + 2);
                self.go_to(scan::quoted(self.rest()).map_or(&[], |(left, _)| left));
                Ok(Type::String)
            }
            byte if byte == Token::Fn.byte() => self.function_call(depth),
            byte if byte >= Token::Sgn.byte() => self.built_in(depth),
            _ => self.parenthesized(depth),
        }
    }

    fn constant(&mut self, depth: u8) -> Parsed<Type> {
        let text = self.rest();
        let parsed = Float::parse(text);
        let (Ok((_, length)) | Err((_, length))) = parsed;
        self.skip(length);
        let digits = |text: &[u8]| text.iter().filter(|byte| byte.is_ascii_digit()).count() as u32;
        let places = text[..length].split(|&byte| byte == b'.').nth(1).map_or(0, digits);
        let further = digits(&text[..length]).saturating_sub(1);
        self.spend(
            cost::FIRST_DIGIT + further * cost::FURTHER_DIGIT + places * cost::DECIMAL_PLACE,
        );
        match parsed {
            Ok((number, _)) => self.emit(Op::Number(number), depth),
            Err((FloatError::IllegalQuantity, _)) => {
                return self.fail(BasicError::IllegalQuantity, depth);
            }
            Err(_) => return self.fail(BasicError::Overflow, depth + 2),
        }
        Ok(Type::Number)
    }
}
