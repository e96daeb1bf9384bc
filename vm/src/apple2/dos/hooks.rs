//! DOS's input and output hooks.
//!
//! While DOS works, CSW and KSW hold the true hooks. On the way out it takes whatever is there as
//! the true hooks, which is how PR# and IN# take effect, and puts its own back.

use trapdoor_roms::{dos, zp};

use super::errors::Error;
use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flow};

/// What the output hook expects, as DOS numbers it.
pub(super) mod state {
    pub const LINE_START: u8 = 0;
    pub const COMMAND: u8 = 1;
    pub const TEXT: u8 = 2;
    pub const ECHO_OF_KEY: u8 = 3;
    pub const WRITING: u8 = 4;
    pub const WRITING_LINE_START: u8 = 5;
    pub const ECHO_OF_FILE: u8 = 6;
}

/// The bits of MON.
pub(super) mod shown {
    pub const COMMANDS: u8 = 0x40;
    pub const INPUT: u8 = 0x20;
    pub const OUTPUT: u8 = 0x10;
}

pub(super) const CYCLES_PER_HOOK: u64 = 190;
const QUESTION_MARK: u8 = b'?' | HIGH_BIT;
const LOWER_CASE: u8 = b'`' | HIGH_BIT;

impl Apple2 {
    #[inline]
    pub(super) fn connect_dos(&mut self) {
        let hooks =
            [(zp::KSW, dos::TRUE_KSW, dos::INPUT_HOOK), (zp::CSW, dos::TRUE_CSW, dos::OUTPUT_HOOK)];
        for (vector, kept, own) in hooks {
            let hook = self.memory.word(vector);
            if hook >> 8 != own >> 8 {
                self.memory.set_word(kept, hook);
                self.memory.set_word(vector, own);
            }
        }
    }

    #[inline]
    fn enter_dos(&mut self) {
        self.keep_registers();
        self.memory.set_word(zp::CSW, self.memory.word(dos::TRUE_CSW));
        self.memory.set_word(zp::KSW, self.memory.word(dos::TRUE_KSW));
        self.clock.spend(CYCLES_PER_HOOK);
    }

    #[inline]
    fn keep_registers(&mut self) {
        self.memory.set_array(dos::SAVED_X, [self.cpu.x, self.cpu.y, self.cpu.a]);
    }

    #[inline]
    fn restore_registers(&mut self) {
        [self.cpu.x, self.cpu.y, self.cpu.a] = self.memory.array(dos::SAVED_X);
    }

    #[inline]
    fn leave_dos(&mut self) -> Flow {
        self.connect_dos();
        self.restore_registers();
        Ok(())
    }

    #[inline]
    pub(super) fn expect(&mut self, state: u8) {
        self.memory.set_byte(dos::OUTPUT_STATE, state);
    }

    /// Ends READ and WRITE.
    pub(super) fn end_transfer(&mut self) {
        self.memory.set_byte(dos::INPUT_STATE, 0);
        self.expect(state::LINE_START);
    }

    pub(in crate::apple2) fn dos_output(&mut self) -> Flow {
        self.enter_dos();
        let character = self.cpu.a;
        match self.memory.byte(dos::OUTPUT_STATE) {
            state::TEXT => self.pass_text(character),
            state::COMMAND => self.collect(character, self.memory.byte(dos::COMMAND_LENGTH)),
            state::ECHO_OF_KEY => self.pass_typed(character),
            state::ECHO_OF_FILE => self.swallow_input(),
            state::WRITING_LINE_START if self.is_command_character(character) => {
                self.start_line(character)
            }
            state::WRITING_LINE_START if character == key::DOWN => {
                self.write_text(character, state::WRITING_LINE_START)
            }
            state::WRITING | state::WRITING_LINE_START => {
                self.write_text(character, state::WRITING)
            }
            _ => self.start_line(character),
        }
    }

    pub(super) fn is_command_character(&self, character: u8) -> bool {
        character == self.memory.byte(dos::COMMAND_CHARACTER)
    }

    fn start_line(&mut self, character: u8) -> Flow {
        if self.memory.byte(dos::RUN_PENDING) != 0 {
            return self.run_loaded_program();
        }
        if self.memory.byte(dos::INPUT_STATE) != 0 {
            if character == QUESTION_MARK {
                return self.swallow_input();
            }
            if character == self.memory.byte(zp::PROMPT) {
                self.expect(state::LINE_START);
                return self.echo();
            }
        }
        if self.is_command_character(character) {
            self.expect(state::COMMAND);
            return self.collect(character, 0);
        }
        self.pass_text(character)
    }

    #[inline]
    fn pass_text(&mut self, character: u8) -> Flow {
        self.expect(if character == key::RETURN { state::LINE_START } else { state::TEXT });
        self.echo()
    }

    fn collect(&mut self, character: u8, length: u8) -> Flow {
        self.memory.set_byte(zp::INPUT_BUFFER | u16::from(length), character);
        self.memory.set_byte(dos::COMMAND_LENGTH, length.wrapping_add(1));
        if character == key::RETURN { self.obey_line() } else { self.echo_if(shown::COMMANDS) }
    }

    /// The character after a key is taken for its echo. At the prompt, a RETURN ends what may be a command.
    fn pass_typed(&mut self, character: u8) -> Flow {
        self.expect(state::LINE_START);
        let from_exec = self.dos.exec.is_some();
        if character == key::RETURN && (from_exec || self.is_at_prompt()) {
            self.collect(character, self.memory.byte(dos::SAVED_X))
        } else if from_exec {
            self.echo_if(shown::INPUT)
        } else {
            self.echo()
        }
    }

    fn swallow_input(&mut self) -> Flow {
        self.expect(state::LINE_START);
        self.echo_if(shown::INPUT)
    }

    fn write_text(&mut self, character: u8, then: u8) -> Flow {
        self.expect(if character == key::RETURN { state::WRITING_LINE_START } else { then });
        if self.is_at_prompt() {
            return self.abandon_transfer();
        }
        self.write_current(character).map_err(|error| self.transfer_error(error, 2))?;
        self.echo_if(shown::OUTPUT)
    }

    /// READ and WRITE do not outlast the program.
    fn abandon_transfer(&mut self) -> Flow {
        self.close_buffer(self.dos.current);
        self.end_transfer();
        self.leave_dos()
    }

    fn transfer_error(&mut self, error: Error, depth: u8) -> crate::apple2::Left {
        self.pad_stack(depth);
        self.dos_error(error)
    }

    #[inline]
    pub(super) fn echo_if(&mut self, kind: u8) -> Flow {
        if self.memory.byte(dos::MON) & kind == 0 { self.leave_dos() } else { self.echo() }
    }

    #[inline]
    pub(super) fn echo(&mut self) -> Flow {
        self.restore_registers();
        self.call(dos::ECHOED, Self::output_to_device)?;
        self.dos_echoed()
    }

    #[inline]
    pub(super) fn dos_echoed(&mut self) -> Flow {
        self.keep_registers();
        self.leave_dos()
    }

    pub(super) fn dos_command_done(&mut self) -> Flow {
        // BASIC gets an empty line in place of a typed command.
        if !self.is_command_character(self.memory.byte(zp::INPUT_BUFFER)) {
            self.memory.set_byte(zp::INPUT_BUFFER, key::RETURN);
            self.memory.set_byte(dos::SAVED_X, 0);
        }
        self.echo_if(shown::COMMANDS)
    }

    pub(in crate::apple2) fn dos_input(&mut self) -> Flow {
        self.enter_dos();
        match self.memory.byte(dos::INPUT_STATE) {
            0 => {}
            HIGH_BIT.. => self.finish_cold_start()?,
            _ if self.is_at_prompt() => return self.abandon_transfer(),
            _ => {
                self.expect(state::ECHO_OF_FILE);
                return match self.read_text(self.dos.current) {
                    Ok(Some(byte)) => self.give_from_file(byte),
                    Ok(None) => Err(self.dos_error(Error::EndOfData)),
                    Err(error) => Err(self.transfer_error(error, 4)),
                };
            }
        }
        self.expect(state::ECHO_OF_KEY);
        if let Some(buffer) = self.dos.exec
            && let Some(byte) =
                self.read_text(buffer).map_err(|error| self.transfer_error(error, 6))?
        {
            return self.give_from_file(byte);
        }
        self.restore_registers();
        self.call(dos::KEY_READ, Self::input_from_device)?;
        self.dos_key_read()
    }

    pub(super) fn dos_key_read(&mut self) -> Flow {
        self.cpu.y = self.memory.byte(dos::SAVED_Y);
        self.dos_echoed()
    }

    /// Older monitors made capitals of typed lower case. So DOS hands it over with bit 7 clear, and
    /// sets that bit in the buffer at the next character.
    fn give_from_file(&mut self, byte: u8) -> Flow {
        self.memory
            .set_byte(dos::SAVED_A, if byte >= LOWER_CASE { byte & !HIGH_BIT } else { byte });
        if let Some(previous) = self.memory.byte(dos::SAVED_X).checked_sub(1) {
            let place = zp::INPUT_BUFFER | u16::from(previous);
            self.memory.set_byte(place, self.memory.byte(place) | HIGH_BIT);
        }
        self.leave_dos()
    }
}
