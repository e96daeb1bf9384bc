//! INPUT, GET and READ, which share one loop: find a variable, find a field, assign it.
//!
//! TXTPTR goes back and forth between the statement and the fields. The one not in use is kept in
//! TXPSV or INPTR.

use trapdoor_machine::apple2::key;
use trapdoor_roms::{entry, zp};

use crate::applesoft::Applesoft;
use crate::applesoft::error::{BasicError, Exit, Flow, require};
use crate::applesoft::heap::Text;
use crate::applesoft::lines;
use crate::applesoft::listing::HEADER;
use crate::applesoft::name::Kind;
use crate::applesoft::op::Phrase;
use crate::applesoft::token::Token;

/// The values of INPUTFLG.
const INPUT: u8 = 0x00;
const GET: u8 = 0x40;
const READ: u8 = 0x98;
/// The code that ONERR finds after a bad reply.
const BAD_REPLY_CODE: u8 = 254;
const EXTRA: &str = "?EXTRA IGNORED\r";
/// Where the ROM has that message.
const EXTRA_ADDRESS: u16 = 0xDCDF;
const BEFORE_BUFFER: u16 = zp::INPUT_BUFFER - 1;

impl Applesoft {
    pub(crate) fn restore(&mut self) -> Flow {
        self.store(zp::DATPTR, self.apple.memory.word(zp::TXTTAB).wrapping_sub(1).to_le_bytes())
    }

    pub(crate) fn read(&mut self) -> Flow {
        self.start_fields(READ, self.apple.memory.word(zp::DATPTR))
    }

    pub(crate) fn get(&mut self) -> Flow {
        self.require_program_mode()?;
        self.apple.memory.set_byte(zp::INPUT_BUFFER + 1, 0);
        self.apple.push_return(entry::IORTS);
        self.start_fields(GET, zp::INPUT_BUFFER + 1)
    }

    pub(crate) fn input(&mut self) -> Flow {
        if self.current_byte() == b'"' {
            self.take_literal()?;
            self.expect_byte(b';')?;
            self.call(entry::INPUT_PROMPTED, Self::print_string)?;
        } else {
            self.call(entry::INPUT_PROMPTED, |basic| basic.print_character(b'?'))?;
        }
        self.input_line()
    }

    pub(crate) fn input_line(&mut self) -> Flow {
        self.require_program_mode()?;
        self.apple.memory.set_byte(BEFORE_BUFFER, b',');
        self.call(entry::INPUT_READ, Self::read_unprompted_line)?;
        self.take_first_line()
    }

    pub(crate) fn take_first_line(&mut self) -> Flow {
        if self.apple.memory.byte(zp::INPUT_BUFFER) == key::BREAK & !key::HIGH_BIT {
            return self.interrupt();
        }
        self.start_fields(INPUT, BEFORE_BUFFER)
    }

    fn start_fields(&mut self, statement: u8, before_field: u16) -> Flow {
        self.apple.memory.set_byte(zp::INPUTFLG, statement);
        self.apple.memory.set_word(zp::INPTR, before_field);
        self.find_next_variable()
    }

    fn find_next_variable(&mut self) -> Flow {
        self.apple.push_return(entry::INPUT_VARIABLE_FOUND);
        Err(Exit::Evaluate(Phrase::Variable))
    }

    fn reading_statement(&self) -> u8 {
        self.apple.memory.byte(zp::INPUTFLG)
    }

    pub(crate) fn find_field(&mut self) -> Flow {
        let memory = &mut self.apple.memory;
        for (from, to) in
            [(zp::VARPNT, zp::FORPNT), (zp::TXTPTR, zp::TXPSV), (zp::INPTR, zp::TXTPTR)]
        {
            memory.set_word(to, memory.word(from));
        }
        if !self.at_end_of_statement() {
            return self.assign_field();
        }
        match self.reading_statement() {
            GET => {
                self.apple.cpu.x = self.apple.memory.byte(zp::INPTR);
                self.call(entry::GET_READ, |basic| Ok(basic.apple.read_key()?))?;
                self.take_key()
            }
            READ => self.find_data().and_then(|()| self.assign_field()),
            _ => {
                self.call(entry::INPUT_MORE, |basic| basic.say("??"))?;
                self.input_further_line()
            }
        }
    }

    pub(crate) fn input_further_line(&mut self) -> Flow {
        self.call(entry::INPUT_MORE_READ, Self::read_unprompted_line)?;
        self.take_buffer()
    }

    pub(crate) fn take_key(&mut self) -> Flow {
        self.apple.memory.set_byte(zp::INPUT_BUFFER, self.apple.cpu.a & !key::HIGH_BIT);
        self.take_buffer()
    }

    pub(crate) fn take_buffer(&mut self) -> Flow {
        self.set_text_pointer(BEFORE_BUFFER);
        self.assign_field()
    }

    /// Moves TXTPTR to the next DATA token that is the very first byte of a statement.
    fn find_data(&mut self) -> Flow {
        loop {
            let end = self.statement_end();
            let mut start = end.checked_add(1).ok_or(BasicError::OutOfData)?;
            if self.apple.memory.byte(end) == 0 {
                require(!lines::is_end_marker(&self.apple.memory, start), BasicError::OutOfData)?;
                self.apple.memory.set_word(zp::DATLIN, lines::number_of(&self.apple.memory, start));
                start = start.checked_add(HEADER as u16).ok_or(BasicError::OutOfData)?;
            }
            self.set_text_pointer(start);
            if self.apple.memory.byte(start) == Token::Data.byte() {
                return Ok(());
            }
        }
    }

    /// Assigns the field after TXTPTR, and goes on to the next variable.
    fn assign_field(&mut self) -> Flow {
        let start = self.text_pointer().wrapping_add(1);
        let (first, statement) = (self.next_byte(), self.reading_statement());
        let kind = self.noted_kind();
        if kind == Kind::String {
            let end = match first {
                _ if statement == GET => self.take_text(start, [0; 2]),
                b'"' => self.take_text(self.text_pointer().wrapping_add(1), [b'"'; 2]),
                _ => self.take_text(self.text_pointer(), [b':', b',']),
            }?;
            self.set_text_pointer(end);
            self.assign_string()?;
        } else if statement == INPUT && self.apple.memory.byte(zp::INPUT_BUFFER) == 0 {
            return self.reject_field();
        } else {
            let number = self.read_number()?;
            let stored = if kind == Kind::Integer {
                self.assign_integer(number)
            } else {
                self.assign_real(number)
            }?;
            self.set_fac(stored);
        }
        if !self.at_end_of_statement() && self.current_byte() != b',' {
            return self.reject_field();
        }
        let field_end = self.text_pointer();
        self.apple.memory.set_word(zp::INPTR, field_end);
        self.set_text_pointer(self.apple.memory.word(zp::TXPSV));
        if !self.at_end_of_statement() {
            self.expect_byte(b',')?;
            self.find_next_variable()
        } else if statement == READ {
            self.store(zp::DATPTR, field_end.to_le_bytes())
        } else if self.apple.memory.byte(field_end) != 0 {
            // The message passes through FAC as a string, which VAL("") then shows.
            self.set_text_at(zp::FAC, Text { length: EXTRA.len() as u8, address: EXTRA_ADDRESS });
            self.say(EXTRA)
        } else {
            Ok(())
        }
    }

    /// A bad DATA item is an error in its own line, and a bad key for GET one in direct mode.
    fn reject_field(&mut self) -> Flow {
        let line = match self.reading_statement() {
            INPUT if self.is_trapping_errors() => return self.trap_error(BAD_REPLY_CODE),
            INPUT => {
                self.call(entry::INPUT_REENTER, |basic| basic.say("?REENTER\r"))?;
                return self.repeat_statement();
            }
            READ => self.apple.memory.word(zp::DATLIN),
            _ => u16::from_le_bytes([GET, super::control::DIRECT]),
        };
        self.apple.memory.set_word(zp::CURLIN, line);
        Err(BasicError::Syntax.into())
    }

    pub(crate) fn repeat_statement(&mut self) -> Flow {
        self.store(zp::TXTPTR, self.apple.memory.word(zp::OLDTEXT).to_le_bytes())
    }
}
