//! The built-in functions, and those of DEF FN.

use super::{Compiler, Parsed, Type, cost};
use crate::applesoft::error::BasicError;
use crate::applesoft::float::Float;
use crate::applesoft::name::{Kind, Name};
use crate::applesoft::op::{Access, Function, Op};
use crate::applesoft::token::Token;
use crate::applesoft::{Applesoft, Routine, scan};

impl Compiler<'_> {
    pub(super) fn built_in(&mut self, depth: u8) -> Parsed<Type> {
        let Some(token) = self.peek_token() else { return self.fail(BasicError::Syntax, depth) };
        self.skip(1);
        match token {
            Token::Scrn => return self.screen_colour(depth),
            Token::Left | Token::Right | Token::Mid => return self.substring(token, depth),
            _ => {}
        }
        let argument = self.parenthesized(depth + 3)?;
        let depth = depth + 2;
        let (op, takes, gives) = match token {
            Token::Len => (Op::Do(Applesoft::length), Type::String, Type::Number),
            Token::Val => (Op::Do(Applesoft::value), Type::String, Type::Number),
            Token::Asc => (Op::Do(Applesoft::first_code), Type::String, Type::Number),
            Token::Str => (Op::Do(Applesoft::number_to_string), Type::Number, Type::String),
            Token::Chr => (Op::Do(Applesoft::character), Type::Number, Type::String),
            Token::Usr => (Op::Usr(self.place, argument.into()), argument, Type::Number),
            Token::Fre if argument == Type::String => {
                self.perform(Applesoft::length, depth);
                (Op::Do(Applesoft::free_memory), argument, Type::Number)
            }
            // The ROM checks only the result of these, so one that ignores its argument takes a string.
            Token::Pos => (Op::Do(Applesoft::cursor_position), argument, Type::Number),
            _ => (self.numeric_function(token), Type::Number, Type::Number),
        };
        if argument != takes && matches!(token, Token::Peek | Token::Pdl) {
            self.emit(op, depth);
            return Ok(gives);
        }
        self.expect_type(argument, takes, depth)?;
        self.emit(op, depth);
        Ok(gives)
    }

    fn numeric_function(&mut self, token: Token) -> Op {
        let (function, series): (Function, u32) = match token {
            Token::Int => return Op::Int,
            Token::Peek => return Op::Peek(self.place),
            Token::Fre => return Op::Do(Applesoft::free_memory),
            Token::Pdl => return Op::Do(Applesoft::paddle),
            Token::Rnd => return Op::Do(Applesoft::random),
            Token::Sgn => (|number| Ok(number.sgn()), 0),
            Token::Abs => (|number| Ok(number.abs()), 0),
            Token::Sqr => (Float::sqr, 2),
            Token::Log => (Float::log, 1),
            Token::Exp => (Float::exp, 1),
            Token::Cos => (Float::cos, 1),
            Token::Sin => (Float::sin, 1),
            Token::Tan => (Float::tan, 2),
            _ => (Float::atn, 2),
        };
        self.spend(series * cost::SERIES);
        Op::Function(function)
    }

    fn substring(&mut self, token: Token, depth: u8) -> Parsed<Type> {
        self.expect(b'(', depth + 3)?;
        let found = self.expression(depth + 3)?;
        self.expect(b',', depth + 3)?;
        self.expect_type(found, Type::String, depth + 3)?;
        self.emit(Op::Keep, depth + 2);
        self.byte(depth + 5)?;
        let routine: Routine = match token {
            Token::Left => Applesoft::left,
            Token::Right => Applesoft::right,
            _ if self.peek() == b')' => Applesoft::middle_to_end,
            _ => {
                self.emit(Op::Keep, depth + 4);
                self.expect(b',', depth + 7)?;
                self.byte(depth + 7)?;
                Applesoft::middle
            }
        };
        self.expect(b')', depth + 9)?;
        self.perform(routine, depth + 2);
        Ok(Type::String)
    }

    /// FN and a name. Even a call creates the function's entry.
    fn function_name(&mut self, depth: u8) -> Parsed<Name> {
        self.expect(Token::Fn, depth + 2)?;
        let name = self.simple_name(depth + 2)?;
        self.emit(Op::Variable(name.as_function(), Access::Locate), depth + 6);
        self.expect_type(name.kind().into(), Type::Number, depth)?;
        Ok(name.as_function())
    }

    pub(super) fn function_call(&mut self, depth: u8) -> Parsed<Type> {
        let name = self.function_name(depth + 2)?;
        let argument = self.parenthesized(depth + 4)?;
        self.expect_type(argument, Type::Number, depth + 4)?;
        self.emit(Op::CallFunction(self.place, name), depth);
        Ok(Type::Number)
    }

    pub(super) fn function_body(&mut self) -> Parsed {
        self.number(2)?;
        if !self.at_end() {
            return self.fail(BasicError::Syntax, 0);
        }
        self.emit(Op::EndFunction, 0);
        Ok(())
    }

    /// DEF. The body is not looked at until it is called.
    pub(super) fn definition(&mut self, depth: u8) -> Parsed {
        self.function_name(depth + 2)?;
        self.perform(Applesoft::begin_definition, depth + 2);
        self.expect(b'(', depth + 2)?;
        let parameter = self.simple_name(depth + 2)?;
        self.emit(Op::Variable(parameter, Access::Locate), depth + 6);
        if parameter.kind() == Kind::String {
            return self.fail(BasicError::TypeMismatch, depth + 2);
        }
        self.expect(b')', depth + 2)?;
        self.expect(Token::Equal, depth + 2)?;
        self.emit(Op::Define, depth);
        self.skip(scan::statement_length(self.rest()));
        Ok(())
    }
}
