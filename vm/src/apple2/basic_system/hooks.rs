//! BASIC.SYSTEM's hooks for output and input.
//!
//! CSW and KSW hold the true hooks only while one of those is called. Whatever it leaves there is
//! kept as the true hooks, which is how the 80-column firmware installs itself.

use serde::{Deserialize, Serialize};
use trapdoor_roms::{entry, zp};

use super::added::Source;
use super::command::{self, Verb};
use super::error::Error;
use super::statement::{Hush, Statement};
use super::{Mode, Start, State, global};
use crate::apple2::key::{HIGH_BIT, RETURN, SPACE};
use crate::apple2::{Apple2, Flow};

const CONTROL_D: u8 = 0x84;
const PROMPT: u8 = b']' | HIGH_BIT;
pub const LONGEST_COMMAND: usize = 0xFF;
const CYCLES_PER_HOOK: u64 = 120;

/// What follows once some text has been shown.
#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Sequel {
    #[default]
    Return,
    /// Carry out a line that was typed.
    Obey(Vec<u8>),
    /// Hand an error to Applesoft.
    Raise(u8),
    Jump(u16),
}

impl Apple2 {
    pub(in crate::apple2) fn basic_system_output(&mut self) -> Flow {
        self.enter_basic_system();
        let character = self.cpu.a;
        if self.basic_system.state.start != Start::Done {
            return self.leave_basic_system();
        }
        if character == PROMPT
            && self.is_called_from(&[entry::GETLN1, entry::INLIN_READ, entry::RESTART_READ])
        {
            return self.show_prompt();
        }
        if character == RETURN && self.is_called_from(&[entry::INLIN_READ, entry::RESTART_READ]) {
            return self.end_typed_line();
        }
        let State { statement, command, mode, .. } = &mut self.basic_system.state;
        if statement.is_being_traced {
            statement.is_being_traced = character != SPACE;
            return self.show_unchanged(&[character], Sequel::Return);
        }
        let is_first = std::mem::take(&mut statement.may_be_command);
        match (&mut *command, mode) {
            (Some(_), _) if character == RETURN => {
                let line = command.take().unwrap_or_default();
                if self.may_be_added_command(&line) {
                    return self.offer_line(&line, Source::Printed);
                }
                return self.obey(&line, Sequel::Return);
            }
            (Some(line), _) if line.len() >= LONGEST_COMMAND => return self.fail(Error::SYNTAX),
            (Some(line), _) => line.push(character),
            (None, _) if is_first && character == CONTROL_D => *command = Some(Vec::new()),
            (None, Mode::Write { .. }) if statement.prints => {
                if let Err(error) = self.session().write_byte(character) {
                    return self.fail(error);
                }
            }
            (None, Mode::Read { .. } | Mode::Prefix(_)) if statement.hush != Hush::Nothing => {
                if statement.hush == Hush::OneCharacter {
                    statement.hush = Hush::Nothing;
                }
            }
            (None, _) => return self.show_unchanged(&[character], Sequel::Return),
        }
        self.leave_basic_system()
    }

    fn show_prompt(&mut self) -> Flow {
        let written = self.session().end_transfer();
        let state = &mut self.basic_system.state;
        (state.statement, state.command) = (Statement::default(), None);
        let has_ended = state.running && state.exec.is_none();
        state.running &= !has_ended;
        let warning =
            written.err().or((has_ended && !state.files.is_empty()).then_some(Error::STILL_OPEN));
        self.say(
            &[warning.map(Error::text).unwrap_or_default(), vec![PROMPT]].concat(),
            Sequel::Return,
        )
    }

    /// With the echo of the RETURN that ends a line at the prompt.
    fn end_typed_line(&mut self) -> Flow {
        let line = self.memory.slice(zp::INPUT_BUFFER, self.cpu.x.into()).to_vec();
        if self.may_be_added_command(&line) {
            return self.offer_line(&line, Source::Typed);
        }
        self.pass_typed_line(&line)
    }

    pub(super) fn pass_typed_line(&mut self, line: &[u8]) -> Flow {
        let state = &self.basic_system.state;
        let first = line.iter().map(|byte| byte & !HIGH_BIT).find(|&byte| byte != b' ');
        if command::is_plain_run(line) {
            self.say(if state.exec.is_some() { b"\r" } else { b"\r\r" }, Sequel::Return)
        } else if let Some(verb) = command::verb(line) {
            // Applesoft gets an empty line in its place.
            self.basic_system.state.registers[1] = 0;
            self.say(if verb == Verb::Mtr { b"" } else { b"\r" }, Sequel::Obey(line.to_vec()))
        } else if first.is_none_or(|first| first.is_ascii_digit()) && !state.running {
            self.leave_basic_system()
        } else {
            self.say(b"\r", Sequel::Return)
        }
    }

    pub(in crate::apple2) fn basic_system_input(&mut self) -> Flow {
        self.enter_basic_system();
        if self.basic_system.state.start != Start::Done {
            return self.finish_start();
        }
        let state = &mut self.basic_system.state;
        match &mut state.mode {
            Mode::Prefix(prefix) => {
                let prefix = std::mem::take(prefix);
                state.mode = Mode::Console;
                return self.give_line(&prefix);
            }
            &mut Mode::Read { number } => {
                if !state.statement.shows_echo {
                    state.statement.hush = Hush::All;
                }
                return match self.read_input(number) {
                    Ok(()) => self.leave_basic_system(),
                    Err(error) => self.fail(error),
                };
            }
            _ => {}
        }
        let at_prompt = self.is_called_from(&[
            entry::RDCHAR_READ,
            entry::GETLN_READ,
            entry::INLIN_READ,
            entry::RESTART_READ,
        ]);
        if let Some(number) = self.basic_system.state.exec {
            match self.read_input(number) {
                Ok(()) if at_prompt => return self.exec_line(),
                Ok(()) => return self.leave_basic_system(),
                Err(Error::END_OF_DATA) => _ = self.session().end_exec(),
                Err(error) => return self.fail(error),
            }
        }
        self.basic_system.state.running &= !at_prompt;
        self.call(global::KEY_READ, Self::input_from_device)?;
        self.basic_system_key_read()
    }

    pub(super) fn basic_system_key_read(&mut self) -> Flow {
        self.basic_system.state.registers[0] = self.cpu.a;
        self.leave_basic_system()
    }

    /// A command from an EXEC file is carried out with no echo and no new prompt.
    fn exec_line(&mut self) -> Flow {
        let line = self
            .memory
            .slice(zp::INPUT_BUFFER, self.basic_system.state.registers[1].into())
            .to_vec();
        if self.may_be_added_command(&line) {
            return self.offer_line(&line, Source::Exec);
        }
        if command::verb(&line).is_none() || command::is_plain_run(&line) {
            return self.leave_basic_system();
        }
        self.basic_system.state.registers[1] = 0;
        self.obey(&line, Sequel::Jump(global::INPUT_HOOK))
    }

    /// Gives GET a character. Anything else gets a RETURN, with a whole line already in its buffer.
    fn read_input(&mut self, number: u8) -> Result<(), Error> {
        if self.basic_system.state.statement.is_get {
            self.basic_system.state.registers[0] = self.session().read_key(number)?;
        } else {
            let line = self.session().read_line(number)?;
            self.put_line(&line);
        }
        Ok(())
    }

    fn give_line(&mut self, line: &[u8]) -> Flow {
        self.put_line(line);
        self.leave_basic_system()
    }

    fn put_line(&mut self, line: &[u8]) {
        self.memory.write(zp::INPUT_BUFFER, line);
        self.basic_system.state.registers[..2].copy_from_slice(&[RETURN, line.len() as u8]);
    }

    pub(super) fn say(&mut self, text: &[u8], sequel: Sequel) -> Flow {
        self.show_unchanged(&text.iter().map(|byte| byte | HIGH_BIT).collect::<Vec<_>>(), sequel)
    }

    fn show_unchanged(&mut self, text: &[u8], sequel: Sequel) -> Flow {
        self.basic_system.state.unshown.extend(text);
        self.basic_system.state.sequel = sequel;
        self.show_unshown()
    }

    pub(super) fn show_unshown(&mut self) -> Flow {
        while let Some(character) = self.basic_system.state.unshown.pop_front() {
            self.cpu.a = character;
            self.call(global::SHOWN, Self::output_to_device)?;
        }
        self.leave_basic_system()?;
        match std::mem::take(&mut self.basic_system.state.sequel) {
            Sequel::Return => Ok(()),
            Sequel::Jump(address) => Err(self.jump(address)),
            Sequel::Obey(line) => {
                self.select_true_hooks();
                self.obey(&line, Sequel::Return)
            }
            Sequel::Raise(code) => {
                // One return address stays, and hides any open FOR or GOSUB from the handler.
                self.cpu.s = self.memory.byte(zp::REMSTK);
                self.pad_stack(2);
                self.cpu.x = code;
                Err(self.jump(entry::DOS_ERROR))
            }
        }
    }

    pub(super) fn enter_basic_system(&mut self) {
        self.basic_system.state.registers = [self.cpu.a, self.cpu.x, self.cpu.y];
        self.select_true_hooks();
        self.clock.spend(CYCLES_PER_HOOK);
    }

    pub(super) fn select_true_hooks(&mut self) {
        self.memory.set_array::<4>(zp::CSW, self.memory.array(global::VECTOUT));
    }

    pub(super) fn leave_basic_system(&mut self) -> Flow {
        self.connect_basic_system();
        [self.cpu.a, self.cpu.x, self.cpu.y] = self.basic_system.state.registers;
        Ok(())
    }

    pub(in crate::apple2) fn connect_basic_system(&mut self) {
        let hooks = [
            (zp::CSW, global::VECTOUT, global::OUTPUT_HOOK),
            (zp::KSW, global::VECTIN, global::INPUT_HOOK),
        ];
        for (vector, kept, own) in hooks {
            if self.memory.word(vector) != own {
                self.memory.set_word(kept, self.memory.word(vector));
                self.memory.set_word(vector, own);
            }
        }
    }

    /// Whether the stack's newest return addresses lead to these places.
    fn is_called_from(&self, places: &[u16]) -> bool {
        (1..).step_by(2).zip(places).all(|(depth, place)| {
            self.memory.word(zp::STACK | u16::from(self.cpu.s.wrapping_add(depth))) == place - 1
        })
    }
}
