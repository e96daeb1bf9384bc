//! What follows a command: text to show, a program to start, or an error to hand over.

use trapdoor_roms::{entry, zp};

use super::error::Error;
use super::hooks::Sequel;
use super::statement::Statement;
use super::{Outcome, command, global};
use crate::Stop;
use crate::apple2::key::HIGH_BIT;
use crate::apple2::{Apple2, Flow, Left};

impl Apple2 {
    /// Carries out a command. `sequel` follows unless it fails or starts something else.
    pub(super) fn obey(&mut self, line: &[u8], sequel: Sequel) -> Flow {
        match self.run_command(line) {
            Ok(outcome) => self.follow(outcome, sequel),
            Err(error) if error.is_refusal() && !self.basic_system.state.running => {
                let _ = self.session().end_exec();
                self.say(&error.text(), sequel)
            }
            Err(error) => self.fail(error),
        }
    }

    pub(super) fn run_command(&mut self, line: &[u8]) -> Result<Outcome, Error> {
        if command::verb(line).is_some() {
            self.output
                .disk_commands
                .push(line.iter().map(|byte| char::from(byte & !HIGH_BIT)).collect());
        }
        let result = self.session().execute(line);
        self.select_true_hooks();
        result
    }

    pub(super) fn follow(&mut self, outcome: Outcome, sequel: Sequel) -> Flow {
        let (routine, then) = match outcome {
            Outcome::Done => return self.say(b"", sequel),
            Outcome::Print(text) => return self.say(&text, sequel),
            Outcome::Monitor => return self.say(b"", Sequel::Jump(entry::MONZ)),
            Outcome::Reboot => return Err(self.jump(entry::BOOT)),
            Outcome::Quit => return Err(self.quit_prodos()),
            Outcome::Loaded => (entry::SETPTRS, entry::RESTART_PROMPT),
            Outcome::Run { line } => (self.prepare_run(line, entry::CLEARC), entry::NEWSTT),
            Outcome::Chain { line } => (self.prepare_run(line, entry::STKINI), entry::NEWSTT),
            Outcome::Call(address) => {
                // The program may well print, and so come through the hooks again.
                self.push_return(if let Sequel::Jump(next) = sequel { next } else { entry::IORTS });
                self.basic_system.state.registers.into_iter().for_each(|byte| self.push(byte));
                (address, global::BRUN_DONE)
            }
        };
        self.push_return(then);
        self.say(b"", Sequel::Jump(routine))
    }

    pub(super) fn brun_done(&mut self) -> Flow {
        [self.cpu.y, self.cpu.x, self.cpu.a] = [self.pull(), self.pull(), self.pull()];
        Ok(())
    }

    /// Points at the first line with at least that number, and passes on the routine that clears.
    fn prepare_run(&mut self, line: u16, routine: u16) -> u16 {
        let start = self.memory.word(zp::TXTTAB);
        let mut at = start;
        while self.memory.word(at) > at && self.memory.word(at.wrapping_add(2)) < line {
            at = self.memory.word(at);
        }
        self.memory.set_word(zp::TXTPTR, at.wrapping_sub(1));
        self.memory.set_word(zp::DATPTR, start.wrapping_sub(1));
        self.memory.set_byte(zp::ERRFLG, 0);
        routine
    }

    pub(super) fn quit_prodos(&mut self) -> Left {
        self.stop_at(global::QUIT, Stop::Ended)
    }

    /// Abandons whatever BASIC.SYSTEM was doing. ONERR counts only while a program runs.
    pub(super) fn fail(&mut self, error: Error) -> Flow {
        if self.basic_system.state.running {
            self.note_error(error.text().trim_ascii().escape_ascii());
        }
        let _ = self.session().end_transfer();
        self.memory.set_byte(global::ERRCODE, error.0);
        let state = &mut self.basic_system.state;
        (state.statement, state.command) = (Statement::default(), None);
        if state.running && self.memory.byte(zp::ERRFLG) >= HIGH_BIT {
            return self.say(b"", Sequel::Raise(error.0));
        }
        let sequel = if state.running {
            Sequel::Raise(error.0)
        } else {
            Sequel::Jump(entry::RESTART_PROMPT)
        };
        if !state.running {
            self.memory.set_byte(zp::ERRNUM, error.0);
        }
        let _ = self.session().end_exec();
        self.cpu.s = self.memory.byte(zp::REMSTK);
        self.say(&error.text(), sequel)
    }
}
