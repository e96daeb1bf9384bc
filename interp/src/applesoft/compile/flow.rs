//! The statements that choose what runs next: IF, GOTO, GOSUB, ON, RETURN, FOR and NEXT.

use super::statement::{IN_STATEMENT, Sequel};
use super::{Compiler, Parsed, Type, cost};
use crate::applesoft::error::BasicError;
use crate::applesoft::float::Float;
use crate::applesoft::lines::{self, Search};
use crate::applesoft::listing::LAST_LINE_NUMBER;
use crate::applesoft::op::{Access, Op};
use crate::applesoft::token::Token;
use crate::applesoft::{Applesoft, scan};

impl Compiler<'_> {
    /// IF looks only at FAC's exponent, which a string variable leaves as it was.
    pub(super) fn condition(&mut self) -> Parsed<Sequel> {
        self.expression(IN_STATEMENT + 2)?;
        if self.peek_token() != Some(Token::Goto) {
            self.expect(Token::Then, IN_STATEMENT + 2)?;
        }
        let end = self.line_end();
        self.emit(Op::ContinueIfFalse(end), 0);
        if !self.peek().is_ascii_digit() {
            return Ok(Sequel::Then);
        }
        self.go_to_line(IN_STATEMENT).map(|()| Sequel::None)
    }

    fn line_end(&mut self) -> u16 {
        // A line of many IFs is scanned once.
        let known = (self.compiled.text.end.max(1) - 1) as u16;
        let from = self.at.max(known);
        let end = from.saturating_add(scan::line_length(self.memory.tail(from)) as u16);
        self.depend_on(end);
        end
    }

    /// LINGET.
    fn line_number(&mut self, depth: u8) -> Parsed<u16> {
        let (left, number) = scan::line_number(self.rest());
        self.go_to(left);
        if number > LAST_LINE_NUMBER.into() {
            return self.fail(BasicError::Syntax, depth);
        }
        self.compiled.lines_named.push(number as u16);
        Ok(number as u16)
    }

    /// GOTO, as one operation. Whatever follows the number is never looked at.
    pub(super) fn go_to_line(&mut self, depth: u8) -> Parsed {
        let number = self.line_number(depth + 2)?;
        let first = lines::start_of_search(self.memory, number, self.line_end());
        let search = lines::find(self.memory, first, number);
        let searched = &mut self.compiled.lines_searched;
        let start = if searched.end == 0 { search.passed.start } else { searched.start };
        *searched = start.min(search.passed.start)..searched.end.max(search.passed.end);
        self.spend(cost::LINE_SEARCHED * search.lines);
        let op = match search {
            Search { line, found: Ok(true), .. } => Op::Continue(line.wrapping_sub(1)),
            Search { found: Ok(false), .. } => Op::Fail(BasicError::UndefinedStatement),
            Search { found: Err(_), .. } => Op::Jump(Applesoft::endless),
        };
        self.emit(op, depth);
        Ok(())
    }

    pub(super) fn gosub(&mut self) -> Parsed {
        self.emit(Op::Gosub, IN_STATEMENT + 2);
        self.go_to_line(2)
    }

    pub(super) fn on(&mut self) -> Parsed {
        self.byte(IN_STATEMENT + 2)?;
        let is_gosub = self.accept(Token::Gosub);
        if !is_gosub {
            self.expect(Token::Goto, IN_STATEMENT + 1)?;
        }
        let cycles = self.cycles;
        // The ROM counts down in a byte, so 0 would choose the 256th line.
        for x in (1..=u8::MAX).chain([0]) {
            self.emit(Op::SkipUnless { x, count: 1 + u8::from(is_gosub) }, 0);
            self.cycles = cycles + 10 * cost::BYTE_OF_TEXT * u32::from(x);
            let chosen = if is_gosub { self.gosub() } else { self.go_to_line(IN_STATEMENT) };
            if chosen.is_err() {
                return self.fail(BasicError::Syntax, IN_STATEMENT + 3);
            }
            if !self.accept(b',') {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn return_or_pop(&mut self, token: Token) -> Sequel {
        match token {
            _ if !self.at_end() => {}
            Token::Pop => self.perform(Applesoft::pop, 0),
            _ => {
                self.emit(Op::Return, 0);
                return Sequel::None;
            }
        }
        Sequel::Next
    }

    pub(super) fn for_loop(&mut self) -> Parsed {
        let name = self.simple_name(IN_STATEMENT + 4)?;
        self.emit(Op::Variable(name, Access::Assign), IN_STATEMENT + 8);
        self.assigned_value(name.kind(), IN_STATEMENT + 2)?;
        self.perform(Applesoft::begin_loop, 0);
        self.pushed += 4;
        self.expect(Token::To, 2)?;
        self.expect_type(name.kind().into(), Type::Number, 2)?;
        self.number(2)?;
        self.perform(Applesoft::push_limit, 0);
        self.pushed += 5;
        if self.accept(Token::Step) {
            self.number(2)?;
        } else {
            self.emit(Op::Number(Float::ONE), 0);
        }
        self.perform(Applesoft::push_step, 0);
        Ok(())
    }

    pub(super) fn next(&mut self) -> Parsed {
        loop {
            let named = !self.at_end();
            if named {
                self.variable(Access::Assign, IN_STATEMENT + 2)?;
            }
            self.emit(Op::Next { named, start: self.place.start }, IN_STATEMENT);
            if !self.accept(b',') {
                return Ok(());
            }
        }
    }
}
