//! Runs statements. A token waits on the 6502's stack until one comes that binds less tightly.
//!
//! Any token's routine may be left, for a key or a hook. It then returns to VERB_DONE, where the
//! waiting tokens, the nouns and the token last read say all that remains to be done.

use trapdoor_machine::Stop;
use trapdoor_machine::apple2::key::{self, HIGH_BIT};
use trapdoor_roms::integer::{entry, zp};

use super::error::{BasicError, Exit, Flow, require};
use super::lines::{HEADER, number_of};
use super::nouns::{NO_NOUNS, Text};
use super::token::{FIRST_LETTER, Role, Token, characters};
use super::{Integer, verbs};

/// The stack pointer while no token waits.
pub(super) const NONE_WAITING: u8 = 0xFC;
/// Below this the stack would run into the tables of FOR. No line that was parsed gets there.
const MOST_WAITING: u8 = 0xC0;

/// About what the original spends. Only the pacing of live play depends on these.
const CYCLES_PER_TOKEN: u64 = 210;
const CYCLES_PER_NOUN: u64 = 140;

impl Integer<'_> {
    pub(super) fn current_line(&self) -> u16 {
        number_of(&self.apple.memory, self.word(zp::PR))
    }

    pub(super) fn start_line(&mut self, line: u16) -> Flow {
        // Programs lower HIMEM as they run, and go on in the copy of themselves that lies above it.
        if line == self.word(zp::HIMEM) {
            self.set_flag(zp::RUNFLAG, false);
            return Err(BasicError::NoEnd.into());
        }
        self.go_on_at(line, line.wrapping_add(HEADER - 1))
    }

    /// Goes on after a byte of a line. Only here does the original look for ctrl-C, and TRACE.
    pub(super) fn go_on_at(&mut self, line: u16, place: u16) -> Flow {
        self.set_word(zp::PR, line);
        self.set_word(zp::PX, place);
        self.set_byte(zp::RUNFLAG, u8::MAX);
        self.set_byte(zp::XSAVE, NO_NOUNS);
        self.apple.cpu.s = NONE_WAITING;
        if self.apple.keyboard.waiting() == Some(key::BREAK) {
            self.apple.keyboard.clear_strobe();
            self.set_word(zp::PN, place);
            return self.jump(entry::ERROR_SHOWN);
        }
        if self.flag(zp::TRACING) {
            self.call(entry::TRACED, |basic| basic.say(&format!("#{} ", basic.current_line())))?;
        }
        self.next_statement()
    }

    /// Goes on with whatever follows PX, where an empty statement is no step.
    pub(super) fn next_statement(&mut self) -> Flow {
        let mut next = self.word(zp::PX).wrapping_add(1);
        if self.byte(next) == Token::Colon as u8 {
            self.set_word(zp::PX, next);
            next = next.wrapping_add(1);
        }
        self.jump(if self.byte(next) == Token::EndOfLine as u8 {
            entry::LINE_DONE
        } else {
            entry::STATEMENT
        })
    }

    pub(super) fn next_line(&mut self) -> Flow {
        if !self.flag(zp::RUNFLAG) {
            return self.jump(entry::RESTART);
        }
        let line = self.word(zp::PR);
        self.start_line(line.wrapping_add(self.byte(line).into()))
    }

    /// Runs the statement after PX, unless the budget is spent.
    pub(super) fn statement(&mut self) -> Flow {
        if self.apple.clock.is_spent() {
            return Err(self.apple.stop_at(entry::STATEMENT, Stop::BudgetSpent).into());
        }
        self.apple.clock.steps += 1;
        self.apple.cpu.s = NONE_WAITING;
        self.set_flag(zp::CRFLAG, false);
        self.read_token(false)?;
        self.rest_of_statement()
    }

    /// Goes on from the token last read.
    pub(super) fn rest_of_statement(&mut self) -> Flow {
        loop {
            let token = self.last_token();
            match token.role() {
                Role::Immediate if token == Token::Rem => return self.next_line(),
                Role::Immediate => {}
                Role::Open | Role::Prefix => self.hold(token)?,
                role @ (Role::Close | Role::Separator) => {
                    self.act_on_waiting(Role::Or)?;
                    self.act_on_newest(Role::Open)?;
                    if role == Role::Separator {
                        self.hold(token)?;
                    }
                }
                role => {
                    self.act_on_waiting(role)?;
                    // A false IF has skipped to the end.
                    if self.last_token().role() == Role::End {
                        return self.end_statement();
                    }
                    self.hold(token)?;
                }
            }
            self.read_token(false)?;
        }
    }

    fn end_statement(&mut self) -> Flow {
        if self.flag(zp::CRFLAG) {
            self.set_flag(zp::CRFLAG, false);
            self.call(entry::VERB_DONE, |basic| Ok(basic.apple.send(key::RETURN)?))?;
        }
        if self.last_token() == Token::Colon { self.next_statement() } else { self.next_line() }
    }

    /// Machine code may move PX, to pass over arguments of its own.
    #[inline(always)]
    pub(super) fn last_token(&self) -> Token {
        Token::of(self.byte(self.word(zp::PX)))
    }

    #[inline(always)]
    fn hold(&mut self, token: Token) -> Flow {
        self.apple.push(token as u8);
        require(self.apple.cpu.s >= MOST_WAITING, BasicError::TooLong)
    }

    #[inline(always)]
    fn act_on_waiting(&mut self, loosest: Role) -> Flow {
        while self.act_on_newest(loosest)? {}
        Ok(())
    }

    /// Acts on the newest waiting token, if there is one that binds at least so tightly.
    #[inline]
    fn act_on_newest(&mut self, loosest: Role) -> Flow<bool> {
        let pointer = self.apple.cpu.s;
        let token = Token::of(self.byte(trapdoor_roms::zp::STACK + u16::from(pointer) + 1));
        if pointer >= NONE_WAITING || token.role() < loosest {
            return Ok(false);
        }
        self.apple.discard(1);
        self.call(entry::VERB_DONE, verbs::routine(token))?;
        Ok(true)
    }

    /// Reads up to the next token, and pushes the nouns on the way.
    #[inline]
    fn read_token(&mut self, is_skipping: bool) -> Flow {
        let mut place = self.word(zp::PX);
        loop {
            let at = place.checked_add(1).ok_or(Exit::Endless)?;
            let length = match self.byte(at) {
                FIRST_LETTER.. => self.push_variable(at)?,
                HIGH_BIT.. => {
                    self.push_number(self.word(at.wrapping_add(1)).cast_signed())?;
                    // A number that is skipped takes two places.
                    if is_skipping {
                        self.push_number(0)?;
                    }
                    3
                }
                quote if quote == Token::OpenQuote as u8 => {
                    let base = at.wrapping_add(1);
                    let length = characters(self.apple.memory.slice(base, u8::MAX.into())).len();
                    self.push_text(Text { base, offset: 0, length: length as u8 })?;
                    1 + length as u16
                }
                _ => {
                    self.set_word(zp::PX, at);
                    self.apple.clock.spend(CYCLES_PER_TOKEN);
                    return Ok(());
                }
            };
            self.apple.clock.spend(CYCLES_PER_NOUN);
            place = place.saturating_add(length);
        }
    }

    /// The original runs any statement for machine code, but what programs want of it is a variable.
    pub(super) fn look_up(&mut self) -> Flow {
        self.set_word(zp::PX, self.word(zp::PX).wrapping_sub(1));
        self.set_byte(zp::XSAVE, NO_NOUNS);
        self.read_token(false)?;
        self.apple.cpu.x = self.byte(zp::XSAVE);
        if self.last_token() as u8 <= Token::Colon as u8 {
            return Ok(());
        }
        let cause =
            "Trapdoor's Integer BASIC takes only a variable's name at $E679, which was called";
        Err(self.apple.fault(cause.into()).into())
    }

    /// A false IF passes over one statement, not the line. The variables there are made all the
    /// same, and the text of a REM is taken for names and numbers. The nouns stay until the line ends.
    pub(super) fn skip_statement(&mut self) -> Flow {
        while self.last_token().role() != Role::End {
            self.read_token(true)?;
        }
        Ok(())
    }
}
