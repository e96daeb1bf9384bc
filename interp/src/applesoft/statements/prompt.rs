//! The cold start, the `]` prompt, and the reading of a line.

use trapdoor_machine::apple2::key;
use trapdoor_roms::image::{CHRGET, JMP};
use trapdoor_roms::{entry, zp};

use super::control::DIRECT;
use super::print::FULL_SPEED;
use crate::applesoft::error::Flow;
use crate::applesoft::listing::ORIGIN;
use crate::applesoft::tokenizer::{Origin, tokenize};
use crate::applesoft::{Applesoft, scan};

/// What is typed past this length is lost.
const LONGEST_LINE: u8 = 239;
const RAM_END: u16 = 0xC000;
/// The ROM copies one byte too few, so the seed's fifth byte stays as it was.
const FIRST_SEED: [u8; 4] = [0x80, 0x4F, 0xC7, 0x52];

impl Applesoft {
    pub(crate) fn cold_start(&mut self) -> Flow {
        let memory = &mut self.apple.memory;
        for (vector, target) in
            [(zp::GOWARM, entry::RESTART), (zp::GOSTROUT, entry::STROUT), (zp::USR, entry::IQERR)]
        {
            memory.set_byte(vector, JMP);
            memory.set_word(vector + 1, target);
        }
        memory.write(entry::CHRGET, &CHRGET);
        memory.set_byte(zp::CURLIN + 1, DIRECT);
        memory.set_array(zp::RNDSEED, FIRST_SEED);
        memory.set_array(zp::SPEEDZ, [FULL_SPEED, 0]);
        memory.set_byte(zp::LASTPT + 1, 0);
        memory.set_word(zp::MEMSIZ, RAM_END);
        memory.set_word(zp::TXTTAB, ORIGIN);
        memory.set_byte(ORIGIN - 1, 0);
        self.normal()?;
        self.apple.push_return(entry::RESTART);
        self.erase_program(2)?;
        self.new_line()
    }

    /// RESTART.
    pub(crate) fn prompt(&mut self) -> Flow {
        self.prompt_screen = Some(self.apple.screen().into());
        self.call(entry::RESTART_PROMPT, Self::new_line)?;
        self.read_command()
    }

    pub(crate) fn read_command(&mut self) -> Flow {
        self.call(entry::RESTART_READ, |basic| basic.read_line(b']' | key::HIGH_BIT))?;
        self.obey_command()
    }

    /// Runs the line in the input buffer, or enters it in the program.
    pub(crate) fn obey_command(&mut self) -> Flow {
        self.set_text_pointer(zp::INPUT_BUFFER - 1);
        self.apple.memory.set_byte(zp::ERRFLG, self.apple.memory.byte(zp::ERRFLG) >> 1);
        if !self.apple.has_plain_chrget() {
            self.apple.push_return(entry::RESTART_WEDGED);
            return self.jump(entry::CHRGET);
        }
        self.skip_text(1);
        self.obey_text()
    }

    /// The same for the line at TXTPTR.
    pub(crate) fn obey_text(&mut self) -> Flow {
        let first = self.current_byte();
        if first == 0 {
            return self.jump(entry::RESTART);
        }
        self.apple.memory.set_byte(zp::CURLIN + 1, DIRECT);
        let number = if first.is_ascii_digit() {
            self.apple.memory.set_word(zp::VARTAB, self.apple.memory.word(zp::PRGEND));
            Some(self.read_line_number()?)
        } else {
            None
        };
        if self.apple.memory.byte(zp::LOCK) >= 0x80 {
            return self.run_from_start();
        }
        let tokens = self.tokenize_text();
        match number {
            Some(number) => self.enter_line(number, &tokens),
            None => self.start_statement(zp::INPUT_BUFFER - 1),
        }
    }

    /// PARSE: tokenizes the line at TXTPTR, into the input buffer.
    pub(crate) fn tokenize_text(&mut self) -> Vec<u8> {
        let typed = self.rest_of_text();
        let length = scan::line_length(typed).min(u8::MAX.into());
        let tokens = tokenize(&typed[..length], Origin::Keyboard);
        let end = zp::INPUT_BUFFER + tokens.len() as u16;
        self.apple.memory.write(zp::INPUT_BUFFER, &tokens);
        // The second zero passes for the end marker of a program.
        self.apple.memory.set_byte(end, 0);
        self.apple.memory.set_byte(end + 2, 0);
        self.set_text_pointer(zp::INPUT_BUFFER - 1);
        tokens
    }

    pub(crate) fn run_from_start(&mut self) -> Flow {
        self.apple.push_return(entry::NEWSTT);
        self.rewind_and_clear()
    }

    /// INLIN.
    pub(crate) fn read_unprompted_line(&mut self) -> Flow {
        self.read_line(key::HIGH_BIT)
    }

    /// INLIN2.
    pub(crate) fn read_line(&mut self, prompt: u8) -> Flow {
        self.apple.memory.set_byte(zp::PROMPT, prompt);
        self.apple.call(entry::INLIN_READ, |apple| apple.read_line(entry::GETLN))?;
        self.cut_line()
    }

    pub(crate) fn cut_line(&mut self) -> Flow {
        self.apple.cpu.x = self.apple.cpu.x.min(LONGEST_LINE);
        self.end_buffer()
    }

    /// GDBUFS. Y,X is then the address before the buffer.
    pub(crate) fn end_buffer(&mut self) -> Flow {
        let end = zp::INPUT_BUFFER | u16::from(self.apple.cpu.x);
        for place in zp::INPUT_BUFFER..end {
            self.apple.memory.set_byte(place, self.apple.memory.byte(place) & !key::HIGH_BIT);
        }
        [self.apple.cpu.x, self.apple.cpu.y] = (zp::INPUT_BUFFER - 1).to_le_bytes();
        self.apple.cpu.a = 0;
        self.store(end, [0])
    }
}
