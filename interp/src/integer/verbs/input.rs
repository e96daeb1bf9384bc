//! INPUT. One line can hold the numbers for several variables, but a string takes a line of its own.

use trapdoor_machine::apple2::key::{self, HIGH_BIT};
use trapdoor_roms::integer::{entry, zp};
use trapdoor_roms::zp::{INPUT_BUFFER, PROMPT};

use crate::integer::error::Flow;
use crate::integer::nouns::Text;
use crate::integer::{Integer, grammar};

const QUESTION_MARK: u8 = b'?' | HIGH_BIT;

impl Integer<'_> {
    /// Drops any numbers that are left of the last reply.
    pub(super) fn forget_reply(&mut self) -> &mut Self {
        self.set_byte(zp::TXTNDX, 0);
        self
    }

    pub(super) fn input_number(&mut self) -> Flow {
        if self.byte(zp::TXTNDX) == 0 { self.ask_for_numbers() } else { self.take_number() }
    }

    pub(in crate::integer) fn ask_for_numbers(&mut self) -> Flow {
        self.call(entry::INPUT_ASKED, |basic| Ok(basic.apple.send(QUESTION_MARK)?))?;
        self.read_numbers()
    }

    pub(in crate::integer) fn read_numbers(&mut self) -> Flow {
        self.forget_reply().read_reply(entry::INPUT_READ)?;
        self.restore_prompt().take_number()
    }

    /// A line that is cancelled starts again after the character that follows the prompt's: `?` for `>`.
    fn read_reply(&mut self, resume: u16) -> Flow {
        self.set_byte(PROMPT, self.byte(PROMPT).wrapping_add(1));
        self.call(resume, |basic| basic.read_line(0))
    }

    pub(in crate::integer) fn restore_prompt(&mut self) -> &mut Self {
        self.set_byte(PROMPT, self.byte(PROMPT).wrapping_sub(1));
        self
    }

    /// The whole of the reply must be sound before any of it is taken.
    pub(in crate::integer) fn take_number(&mut self) -> Flow {
        let (reply, start) = (self.reply()?, usize::from(self.byte(zp::TXTNDX)));
        self.set_byte(zp::RUNFLAG, u8::MAX);
        match grammar::numbers(reply.get(start..).unwrap_or_default()) {
            Ok(numbers) => {
                let (number, end) = numbers[0];
                self.set_byte(zp::TXTNDX, if numbers.len() > 1 { (start + end) as u8 } else { 0 });
                self.push_number(number)?;
                self.assign()
            }
            Err(error) => {
                // So DOS takes the next reply for a command, if it can.
                self.set_flag(zp::RUNFLAG, false);
                self.call(entry::INPUT_ASK, |basic| {
                    basic.say(&format!("\x07{error}\rRETYPE LINE\r"))
                })?;
                self.jump(entry::INPUT_ASK)
            }
        }
    }

    pub(super) fn input_string(&mut self) -> Flow {
        self.read_reply(entry::STRING_READ)?;
        self.restore_prompt().take_string()
    }

    pub(in crate::integer) fn take_string(&mut self) -> Flow {
        let length = self.reply()?.len() as u8;
        self.push_text(Text { base: INPUT_BUFFER, offset: 0, length })?;
        self.assign_string()
    }

    /// A ctrl-C anywhere in the reply ends the program, with no message.
    fn reply(&mut self) -> Flow<Vec<u8>> {
        let reply = self.typed_line();
        if reply.contains(&(key::BREAK & !HIGH_BIT)) {
            self.jump(entry::RESTART)
        } else {
            Ok(reply)
        }
    }
}
