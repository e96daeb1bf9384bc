//! Statements. Each has a row in [`Compiler::keyword`]; what it does is in `statements`.

use trapdoor_roms::zp;

use super::{Compiler, Parsed, Type, cost};
use crate::applesoft::error::BasicError;
use crate::applesoft::float::Float;
use crate::applesoft::lines::{self, Search};
use crate::applesoft::listing::LAST_LINE_NUMBER;
use crate::applesoft::op::{Access, Op};
use crate::applesoft::token::Token;
use crate::applesoft::{Applesoft, Routine, scan};

/// The depth in a statement's own routine.
pub(super) const IN_STATEMENT: u8 = 2;

#[rustfmt::skip]
const NEVER_WAIT: [Token; 11] = [
    Token::Vtab, Token::Normal, Token::Inverse, Token::Flash, Token::Speed, Token::Color, Token::Plot,
    Token::Hcolor, Token::Rot, Token::Scale, Token::Restore,
];

/// What comes after a statement's operations so far.
pub(super) enum Sequel {
    /// The next statement, which must start at TXTPTR.
    Next,
    /// The statement after THEN.
    Then,
    /// A routine that may wait, read the rest of the statement, or change what is cached.
    Call(Routine),
    /// A routine that does none of that, and so need not leave the loop; then the next statement.
    Do(Routine),
    /// Nothing: they end in a jump.
    None,
}

impl Compiler<'_> {
    pub(super) fn statement(&mut self) -> Parsed {
        self.skip(1);
        let sequel = self.first_part()?;
        self.end_statement(sequel)
    }

    fn first_part(&mut self) -> Parsed<Sequel> {
        match (self.peek(), self.peek_token()) {
            (0 | b':', _) => Ok(Sequel::Next),
            (..0x80, _) => self.assignment(IN_STATEMENT).map(|()| Sequel::Next),
            (_, Some(token)) if token <= Token::New => {
                self.skip(1);
                self.keyword(token)
            }
            _ => self.fail(BasicError::Syntax, IN_STATEMENT),
        }
    }

    pub(super) fn end_statement(&mut self, mut sequel: Sequel) -> Parsed {
        loop {
            match sequel {
                Sequel::Then => {
                    if !matches!(self.peek(), 0 | b':' | b'A'..=b'Z' | 0x80..) {
                        self.perform(Applesoft::offer_to_chrget, 0);
                    }
                    sequel = self.first_part()?;
                    continue;
                }
                Sequel::Next => {
                    self.peek();
                    self.emit(Op::Continue(self.at), 0);
                }
                Sequel::Call(routine) => {
                    self.emit(Op::PushReturn, 0);
                    self.emit(Op::Jump(routine), 0);
                }
                Sequel::Do(routine) => {
                    self.emit(Op::PushReturn, 0);
                    let cycles = self.cycles;
                    self.perform(routine, 0);
                    self.emit(Op::DropReturn, 0);
                    // It takes the ROM no longer than a call does.
                    self.cycles = cycles;
                    self.emit(Op::Continue(self.at), 0);
                }
                Sequel::None => {}
            }
            return Ok(());
        }
    }

    pub(super) fn keyword(&mut self, token: Token) -> Parsed<Sequel> {
        let next = |()| Sequel::Next;
        let routine: Routine = match token {
            Token::Let => return self.assignment(IN_STATEMENT).map(next),
            Token::If => return self.condition(),
            Token::Goto => return self.go_to_line(IN_STATEMENT).map(|()| Sequel::None),
            Token::Gosub => return self.gosub().map(|()| Sequel::None),
            Token::On => return self.on().map(next),
            Token::For => return self.for_loop().map(next),
            Token::Next => return self.next().map(next),
            Token::Return | Token::Pop => return Ok(self.return_or_pop(token)),
            Token::Dim => return self.dim().map(next),
            Token::Def => return self.definition(IN_STATEMENT).map(next),
            Token::Poke => return self.poke().map(next),
            Token::Hplot => return self.hplot().map(next),
            Token::Hlin => return self.block_line(Applesoft::horizontal_line).map(next),
            Token::Vlin => return self.block_line(Applesoft::vertical_line).map(next),
            Token::Draw => return self.shape(Applesoft::draw_shape).map(next),
            Token::Xdraw => return self.shape(Applesoft::invert_shape).map(next),
            Token::Data | Token::Rem => {
                let length =
                    if token == Token::Rem { scan::line_length } else { scan::statement_length };
                self.skip(length(self.rest()));
                return Ok(Sequel::Next);
            }
            Token::Print if !self.at_end() => {
                self.emit(Op::PushReturn, 0);
                self.pushed += IN_STATEMENT;
                return self.print_items().map(|()| Sequel::None);
            }

            Token::Print => Applesoft::new_line,
            Token::Input => Applesoft::input,
            Token::Get => Applesoft::get,
            Token::Read => Applesoft::read,
            Token::Restore => Applesoft::restore,
            Token::End => Applesoft::end,
            Token::Stop => Applesoft::stop,
            Token::Cont => Applesoft::cont,
            Token::Run => Applesoft::run_statement,
            Token::Onerr => Applesoft::on_error,
            Token::Resume => Applesoft::resume_statement,
            Token::Clear => Applesoft::clear_statement,
            Token::New => Applesoft::new_statement,
            Token::List => Applesoft::list,
            Token::Del => Applesoft::delete_lines,
            Token::Trace => |basic| basic.set_trace(true),
            Token::Notrace => |basic| basic.set_trace(false),
            Token::Ampersand => Applesoft::ampersand,
            Token::Save => |_| Ok(()),
            Token::Store => Applesoft::find_named_array,
            Token::Load | Token::Shload => Applesoft::read_tape,
            Token::Recall => |basic| basic.find_named_array().and_then(|()| basic.read_tape()),
            Token::Home => Applesoft::home,
            Token::Text => Applesoft::text,
            Token::Gr => Applesoft::lo_res,
            Token::Hgr => Applesoft::hi_res,
            Token::Hgr2 => Applesoft::hi_res_2,
            Token::Normal => Applesoft::normal,
            Token::Inverse => Applesoft::inverse,
            Token::Flash => Applesoft::flash,
            Token::Plot => self.block(IN_STATEMENT + 2).map(|()| Applesoft::plot_block)?,
            Token::Wait => self.wait_arguments().map(|()| Applesoft::wait)?,

            Token::Call => self.call()?,
            Token::Himem => self.with_address(Applesoft::set_himem)?,
            Token::Lomem => self.with_address(Applesoft::set_lomem)?,

            Token::Htab => self.with_byte(Applesoft::htab)?,
            Token::Vtab => self.with_byte(Applesoft::vtab)?,
            Token::Speed => self.with_byte(Applesoft::set_speed)?,
            Token::PrSlot => self.with_byte(Applesoft::output_slot)?,
            Token::InSlot => self.with_byte(Applesoft::input_slot)?,
            Token::Color => self.with_byte(Applesoft::set_block_colour)?,
            Token::Hcolor => self.with_byte(Applesoft::set_dot_colour)?,
            Token::Rot => self.with_byte(Applesoft::set_rotation)?,
            Token::Scale => self.with_byte(Applesoft::set_scale)?,
            _ => return self.fail(BasicError::Syntax, IN_STATEMENT),
        };
        Ok(if NEVER_WAIT.contains(&token) { Sequel::Do(routine) } else { Sequel::Call(routine) })
    }

    /// For a routine that takes its argument in X.
    fn with_byte(&mut self, routine: Routine) -> Parsed<Routine> {
        self.byte(IN_STATEMENT + 2).map(|()| routine)
    }

    /// For a routine that takes its argument in LINNUM.
    fn with_address(&mut self, routine: Routine) -> Parsed<Routine> {
        self.address(IN_STATEMENT + 2).map(|()| routine)
    }

    fn call(&mut self) -> Parsed<Routine> {
        let first = self.instructions.len();
        let routine = self.with_address(Applesoft::call_address)?;
        let constants =
            self.instructions[first..].iter().filter(|it| matches!(it.op, Op::Number(_)));
        if let Some(depth) = constants.map(|constant| constant.depth).max() {
            self.perform(Applesoft::overwrite_dropped_frames, depth);
        }
        Ok(routine)
    }

    /// IF looks only at FAC's exponent, which a string variable leaves as it was.
    fn condition(&mut self) -> Parsed<Sequel> {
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
    fn go_to_line(&mut self, depth: u8) -> Parsed {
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

    fn gosub(&mut self) -> Parsed {
        self.emit(Op::Gosub, IN_STATEMENT + 2);
        self.go_to_line(2)
    }

    fn on(&mut self) -> Parsed {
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

    fn return_or_pop(&mut self, token: Token) -> Sequel {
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

    fn for_loop(&mut self) -> Parsed {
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

    fn next(&mut self) -> Parsed {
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

    fn dim(&mut self) -> Parsed {
        loop {
            self.variable(Access::Dimension, IN_STATEMENT + 2)?;
            if self.at_end() {
                return Ok(());
            }
            self.expect(b',', IN_STATEMENT + 2)?;
        }
    }

    fn poke(&mut self) -> Parsed {
        self.address(IN_STATEMENT + 4)?;
        self.expect(b',', IN_STATEMENT + 4)?;
        self.number(IN_STATEMENT + 4)?;
        self.emit(Op::Poke, IN_STATEMENT + 2);
        Ok(())
    }

    /// WAIT leaves its two masks in FORPNT.
    fn wait_arguments(&mut self) -> Parsed {
        self.address(IN_STATEMENT + 4)?;
        self.expect(b',', IN_STATEMENT + 4)?;
        self.byte(IN_STATEMENT + 2)?;
        self.perform(|basic| basic.store(zp::FORPNT, [basic.apple.cpu.x, 0]), 0);
        if !self.at_end() {
            self.expect(b',', IN_STATEMENT + 4)?;
            self.byte(IN_STATEMENT + 2)?;
            self.perform(|basic| basic.store(zp::FORPNT + 1, [basic.apple.cpu.x]), 0);
        }
        Ok(())
    }
}
