//! Statements. Each has a row in [`Compiler::keyword`]; what it does is in `statements`.

use trapdoor_roms::zp;

use super::{Compiler, Parsed};
use crate::applesoft::error::BasicError;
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
