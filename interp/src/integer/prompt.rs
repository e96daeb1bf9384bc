//! The cold start, the `>` prompt, and the errors that lead back to it.

use trapdoor_machine::apple2::key::{self, HIGH_BIT};
use trapdoor_roms::entry::NXTCHAR;
use trapdoor_roms::integer::{entry, zp};
use trapdoor_roms::zp::{INPUT_BUFFER, INVFLG, PROMPT};

use super::Integer;
use super::error::{BasicError, Flow, message, require};
use super::grammar::{self, Origin, Typed};
use super::lines::HEADER;
use super::listing::{Program, stored_line};
use super::nouns::NO_NOUNS;
use super::token::Token;

const FIRST_LOMEM: u16 = 0x0800;
const RAM_END: u16 = 0xC000;
/// A typed line and its tokens share the input buffer.
const BUFFER_SIZE: usize = 256;

impl Integer<'_> {
    pub(super) fn initialize(&mut self) -> Flow {
        for flag in [zp::TRACING, zp::CRFLAG, zp::RUNFLAG, zp::AUTOFLAG] {
            self.set_byte(flag, 0);
        }
        self.set_word(zp::PN, 0);
        self.set_word(zp::LOMEM, FIRST_LOMEM);
        self.set_word(zp::HIMEM, RAM_END);
        self.erase_program()
    }

    /// At the prompt, enters a program and acts as if RUN had been typed. False if there is no room for it.
    pub(crate) fn enter_and_run(&mut self, program: &Program) -> bool {
        const RUN: [u8; 4] = [b'R' | HIGH_BIT, b'U' | HIGH_BIT, b'N' | HIGH_BIT, key::RETURN];
        self.apple.memory.write(INPUT_BUFFER, &RUN);
        self.apple.cpu.pc = entry::COMMAND_READ;
        self.place_program(self.word(zp::HIMEM), program.bytes()).is_ok()
    }

    pub(super) fn restart(&mut self) -> Flow {
        *self.prompt_screen = Some(self.apple.screen().into());
        self.call(entry::PROMPT, |basic| Ok(basic.apple.send(key::RETURN)?))?;
        self.prompt()
    }

    pub(super) fn prompt(&mut self) -> Flow {
        self.apple.cpu.s = u8::MAX;
        self.set_flag(zp::RUNFLAG, false);
        self.set_byte(PROMPT, b'>' | HIGH_BIT);
        self.call(entry::PROMPTED, |basic| Ok(basic.apple.send(b'>' | HIGH_BIT)?))?;
        self.offer_number()
    }

    /// What AUTO types for the user.
    fn automatic_number(&self) -> String {
        if self.flag(zp::AUTOFLAG) { format!("{} ", self.word(zp::AUTOLN)) } else { String::new() }
    }

    pub(super) fn offer_number(&mut self) -> Flow {
        self.call(entry::NUMBERED, |basic| basic.say(&basic.automatic_number()))?;
        self.read_command()
    }

    pub(super) fn read_command(&mut self) -> Flow {
        // The digits are taken as they were shown, so inverse ones are lost.
        let shown = |byte| if self.flag(INVFLG) { byte | HIGH_BIT } else { key::SPACE };
        let typed: Vec<u8> = self.automatic_number().bytes().map(shown).collect();
        self.apple.memory.write(INPUT_BUFFER, &typed);
        self.call(entry::COMMAND_READ, |basic| basic.read_line(typed.len() as u8))?;
        self.obey_command()
    }

    /// Reads the rest of a line, of which the buffer has some keys already.
    pub(super) fn read_line(&mut self, length: u8) -> Flow {
        self.apple.cpu.x = length;
        self.call(entry::LINE_READ, |basic| Ok(basic.apple.read_line(NXTCHAR)?))
    }

    /// The line in the input buffer, as ASCII.
    pub(super) fn typed_line(&self) -> Vec<u8> {
        let buffer = self.apple.memory.slice(INPUT_BUFFER, BUFFER_SIZE - 1).iter();
        buffer.take_while(|&&byte| byte != key::RETURN).map(|byte| byte & !HIGH_BIT).collect()
    }

    /// Runs the line in the input buffer, or enters it in the program.
    pub(super) fn obey_command(&mut self) -> Flow {
        let text = self.typed_line();
        let fits =
            |stored: usize| require(text.len() + 1 + stored <= BUFFER_SIZE, BasicError::TooLong);
        match grammar::parse(&text, Origin::Keyboard)? {
            Typed::Command(mut tokens) => {
                tokens.push(Token::EndOfLine as u8);
                fits(tokens.len())?;
                let end = INPUT_BUFFER + text.len() as u16;
                self.apple.memory.write(end + 1, &tokens);
                self.set_word(zp::PX, end);
                self.set_byte(zp::XSAVE, NO_NOUNS);
                self.next_statement()
            }
            Typed::Line { number, tokens } => {
                fits(usize::from(HEADER) + tokens.len() + 1)?;
                let old = self.find_line(self.word(zp::PP), number)?;
                if tokens.is_empty() {
                    self.replace_lines(old, &[])?;
                } else {
                    self.replace_lines(
                        old,
                        &stored_line(number, &tokens).ok_or(BasicError::TooLong)?,
                    )?;
                    self.set_word(
                        zp::AUTOLN,
                        self.word(zp::AUTOLN).wrapping_add(self.word(zp::AUTOINC)),
                    );
                }
                *self.prompt_screen = Some(self.apple.screen().into());
                self.prompt()
            }
        }
    }

    /// ERRMESS.
    pub(super) fn report_error(&mut self) -> Flow {
        let message = message(self.apple.cpu.y);
        self.apple.note_error(format_args!("{message} ERR"));
        self.call(entry::ERROR_ENDED, |basic| basic.say(&format!("\x07*** {message} ERR")))?;
        self.report_place("\r")
    }

    /// Says in which line a program has stopped, if one was running, and goes to the prompt.
    pub(super) fn report_place(&mut self, before: &str) -> Flow {
        if self.flag(zp::RUNFLAG) {
            let place = format!("{before}STOPPED AT {}", self.current_line());
            self.call(entry::RESTART, |basic| basic.say(&place))?;
        }
        self.restart()
    }
}
