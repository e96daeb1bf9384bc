//! From one statement to the next, and the statements that start and stop a program.

use trapdoor_machine::Stop;
use trapdoor_machine::apple2::key;
use trapdoor_roms::{entry, zp};

use crate::applesoft::error::{BasicError, Exit, Flow, require};
use crate::applesoft::listing::HEADER;
use crate::applesoft::op::Phrase;
use crate::applesoft::token::Token;
use crate::applesoft::{Applesoft, lines};

/// The high byte of CURLIN in direct mode.
pub(super) const DIRECT: u8 = 0xFF;

impl Applesoft {
    #[inline(always)]
    pub(crate) fn current_line(&self) -> u16 {
        self.apple.memory.word(zp::CURLIN)
    }

    #[inline(always)]
    pub(crate) fn is_direct(&self) -> bool {
        self.apple.memory.byte(zp::CURLIN + 1) == DIRECT
    }

    /// ERRDIR.
    pub(crate) fn require_program_mode(&mut self) -> Flow {
        require(!self.is_direct(), BasicError::IllegalDirect)
    }

    pub(crate) fn is_break_pressed(&self) -> bool {
        self.apple.keyboard.waiting() == Some(key::BREAK)
    }

    fn is_tracing(&self) -> bool {
        self.apple.memory.byte(zp::TRCFLG) >= 0x80
    }

    /// Whether each statement has to start by way of [`Self::next_statement`].
    #[inline]
    pub(crate) fn statements_need_attention(&self) -> bool {
        self.is_break_pressed()
            || self.is_tracing()
            || !self.apple.has_plain_chrget()
            || self.apple.runs_prodos() && (self.is_direct() || self.apple.watches_statements())
    }

    /// The heart of NEWSTT: the byte before the statement that follows `end`, if one does.
    /// Doing it twice does no harm.
    #[inline(always)]
    pub(crate) fn begin_statement(&mut self, end: u16) -> Option<u16> {
        if !self.is_direct() {
            self.apple.memory.set_word(zp::OLDTEXT, end);
        }
        self.apple.memory.set_byte(zp::REMSTK, self.apple.cpu.s);
        let line = end.wrapping_add(1);
        match self.apple.memory.byte(end) {
            b':' => Some(end),
            0 if !lines::is_end_marker(&self.apple.memory, line) => {
                self.apple.memory.set_word(zp::CURLIN, lines::number_of(&self.apple.memory, line));
                Some(end.wrapping_add(HEADER as u16))
            }
            _ => None,
        }
    }

    /// NEWSTT.
    pub(crate) fn next_statement(&mut self) -> Flow {
        self.suspended.clear();
        if self.is_break_pressed() {
            self.apple.memory.set_byte(zp::REMSTK, self.apple.cpu.s);
            return self.take_break();
        }
        self.pass_to_next_statement()
    }

    /// The same, with no look for ctrl-C.
    pub(crate) fn pass_to_next_statement(&mut self) -> Flow {
        let end = self.text_pointer();
        match self.begin_statement(end) {
            Some(start) => self.start_statement(start),
            None if self.apple.memory.byte(end) == 0 => self.jump(entry::RESTART),
            None => Err(BasicError::Syntax.into()),
        }
    }

    /// Runs the statement that follows an address, unless the budget is spent.
    pub(crate) fn start_statement(&mut self, start: u16) -> Flow {
        self.set_text_pointer(start);
        if self.apple.clock.is_spent() {
            return Err(self.apple.stop_at(entry::STATEMENT, Stop::BudgetSpent).into());
        }
        self.apple.clock.steps += 1;
        if !self.is_direct() && self.is_label_due() {
            self.call(entry::TRACE_MARKED, |basic| basic.print_character(b'#'))?;
            return self.finish_label();
        }
        self.read_statement()
    }

    /// The rest of what TRACE prints, and then the statement.
    pub(crate) fn finish_label(&mut self) -> Flow {
        let label = format!("{} ", self.current_line());
        self.call(entry::STATEMENT_TRACED, |basic| basic.say(&label))?;
        self.read_statement()
    }

    fn is_label_due(&mut self) -> bool {
        match self.apple.runs_prodos() {
            true => self.apple.note_statement(self.text_pointer()),
            false => self.is_tracing(),
        }
    }

    /// Runs the statement after TXTPTR. A patched CHRGET gets to see its first byte.
    #[inline]
    pub(crate) fn read_statement(&mut self) -> Flow {
        if self.apple.has_plain_chrget() {
            return Err(Exit::Evaluate(Phrase::Statement));
        }
        self.apple.push_return(entry::STATEMENT_READ);
        self.jump(entry::CHRGET)
    }

    /// What follows THEN starts with a byte that only a patched CHRGET could have a use for.
    pub(crate) fn offer_to_chrget(&mut self) -> Flow {
        if self.apple.has_plain_chrget() {
            return Ok(());
        }
        self.set_text_pointer(self.text_pointer().wrapping_sub(1));
        self.read_statement()
    }

    /// Runs the statement whose first byte is in A, and at TXTPTR unless CHRGET has replaced it.
    pub(crate) fn run_read_statement(&mut self) -> Flow {
        if self.apple.cpu.a != self.apple.memory.byte(self.text_pointer()) {
            self.apple.push_return(entry::STATEMENT_DONE);
            return self.call_statement();
        }
        self.set_text_pointer(self.text_pointer().wrapping_sub(1));
        Err(Exit::Evaluate(Phrase::Statement))
    }

    /// The same as a subroutine. RETURN's routine tells POP by Y.
    pub(crate) fn call_statement(&mut self) -> Flow {
        let first = self.apple.cpu.a;
        let routine = match first {
            0 | b':' => return Ok(()),
            ..0x80 => return self.jump(entry::LET),
            _ => Token::from_byte(first).and_then(Token::routine).ok_or(BasicError::Syntax)?,
        };
        self.apple.cpu.y = first << 1;
        self.next_byte();
        self.jump(routine)
    }

    /// The rest of ISCNTC, which takes the key through the input hook.
    pub(crate) fn take_break(&mut self) -> Flow {
        self.apple.pad_stack(2);
        self.call(entry::BREAK, |basic| Ok(basic.apple.read_key()?))?;
        self.interrupt()
    }

    /// Keeps the place for CONT, and drops the statement's return address.
    pub(super) fn halt(&mut self) {
        if !self.is_direct() {
            self.apple.memory.set_word(zp::OLDTEXT, self.text_pointer());
            self.apple.memory.set_word(zp::OLDLIN, self.current_line());
        }
        self.apple.discard(2);
    }

    pub(crate) fn end(&mut self) -> Flow {
        if !self.at_end_of_statement() {
            return Ok(());
        }
        self.halt();
        self.jump(entry::RESTART)
    }

    pub(crate) fn stop(&mut self) -> Flow {
        if self.at_end_of_statement() { self.report_break() } else { Ok(()) }
    }

    pub(crate) fn cont(&mut self) -> Flow {
        if !self.at_end_of_statement() {
            return Ok(());
        }
        let place = self.apple.memory.word(zp::OLDTEXT);
        require(place >= zp::STACK, BasicError::CannotContinue)?;
        self.set_text_pointer(place);
        self.store(zp::CURLIN, self.apple.memory.word(zp::OLDLIN).to_le_bytes())
    }

    pub(crate) fn run_statement(&mut self) -> Flow {
        // This is all that takes the ROM out of direct mode.
        let high = self.apple.memory.byte(zp::CURLIN + 1);
        self.apple.memory.set_byte(zp::CURLIN + 1, high.wrapping_sub(1));
        if self.at_end_of_statement() {
            return self.rewind_and_clear();
        }
        self.clear()?;
        self.call(entry::NEWSTT, Self::go_to_number)?;
        self.jump(entry::NEWSTT)
    }

    /// GOTO, for the callers that are not compiled.
    pub(crate) fn go_to_number(&mut self) -> Flow {
        self.read_line_number()?;
        self.go_to_linnum()
    }

    pub(crate) fn go_to_linnum(&mut self) -> Flow {
        let memory = &self.apple.memory;
        self.go_to_linnum_from(lines::start_of_search(
            memory,
            memory.word(zp::LINNUM),
            self.line_end(),
        ))
    }

    pub(crate) fn go_to_linnum_from(&mut self, first: u16) -> Flow {
        let search = lines::find(&self.apple.memory, first, self.apple.memory.word(zp::LINNUM));
        require(search.found?, BasicError::UndefinedStatement)?;
        self.set_text_pointer(search.line.wrapping_sub(1));
        self.store(zp::LOWTR, search.line.to_le_bytes())
    }

    pub(crate) fn set_trace(&mut self, on: bool) -> Flow {
        self.store(zp::TRCFLG, [self.apple.memory.byte(zp::TRCFLG) >> 1 | u8::from(on) << 7])
    }

    pub(crate) fn endless(&mut self) -> Flow {
        Err(Exit::Endless)
    }
}
