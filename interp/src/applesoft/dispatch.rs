//! The outer loop: runs whatever the program counter points at, be it machine code or firmware.

use trapdoor_machine::console::Output;
use trapdoor_machine::{Fault, Stop};
use trapdoor_roms::entry;

use super::code::Code;
use super::error::{Exit, Flow};
use super::{Applesoft, entries};

/// Firmware that passes control around this often without a step is in a loop that it cannot leave.
const MOST_JUMPS_IN_A_STEP: u32 = if cfg!(fuzzing) { 3000 } else { 1_000_000 };

impl Applesoft {
    pub(super) fn run_steps(&mut self, budget: u64) -> Stop {
        self.apple.clock.limit = self.apple.clock.steps.saturating_add(budget);
        let mut code = std::mem::take(&mut self.code);
        let mut jumps = 0;
        let full = self.apple.output.size() + Output::BATCH;
        let printed = self.apple.output.text.len();
        let stop = loop {
            let steps = self.apple.clock.steps;
            self.dispatch(&mut code);
            if self.apple.wants_second_start() {
                self.apple.note_printed(printed);
                return self.start_again(code);
            }
            jumps = if self.apple.clock.steps == steps { jumps + 1 } else { 0 };
            if jumps > MOST_JUMPS_IN_A_STEP {
                self.hang();
            }
            if self.apple.output.size() > full {
                self.apple.clock.limit = self.apple.clock.steps;
            }
            match self.apple.stop.take() {
                Some(Stop::Fault(fault)) => break Stop::Fault(self.with_line(fault)),
                Some(stop) => break stop,
                None => {}
            }
        };
        self.code = code;
        self.apple.note_printed(printed);
        stop
    }

    pub(super) fn dispatch(&mut self, code: &mut Code) {
        let address = self.apple.cpu.pc;
        let mut flow = if !self.apple.is_firmware(address) {
            return self.apple.run_machine_code();
        } else if self.apple.runs_integer() && self.dispatch_in_card() {
            return;
        } else if let Some(routine) = entries::routine(address) {
            routine(self)
        } else if let Some(routine) = self.apple.routine(address) {
            routine(&mut self.apple).map_err(Exit::from)
        } else {
            Err(self.apple.lacks_routine(address).into())
        };
        loop {
            flow = match flow {
                Err(Exit::Evaluate(phrase)) => self.evaluate(code, phrase),
                Err(Exit::Resume) => self.resume(code),
                Err(Exit::Error(error)) => {
                    self.apple.cpu.x = error as u8;
                    self.jump(entry::ERROR)
                }
                Err(Exit::Endless) => return self.hang(),
                Err(Exit::Left) => return,
                Ok(()) => return self.apple.return_from_subroutine(),
            };
        }
    }

    fn hang(&mut self) {
        self.apple.fault("the program has put BASIC in a loop that would hang a real Apple".into());
    }

    fn with_line(&self, Fault(cause): Fault) -> Fault {
        let place = if !self.apple.has_builtin_dos() && self.prompt_screen.is_none() {
            return Fault(cause);
        } else {
            let line = self.integer().map_or_else(|| self.line(), |integer| integer.line());
            line.map_or("at the prompt".into(), |line| format!("in line {line}"))
        };
        Fault(format!("{cause} {place}"))
    }

    /// JSR to a routine of ours. If control leaves it, its RTS comes to `resume`.
    #[inline(always)]
    pub(super) fn call(&mut self, resume: u16, routine: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.apple.push_return(resume);
        routine(self)?;
        self.apple.discard(2);
        Ok(())
    }

    /// JMP.
    #[inline]
    pub(super) fn jump(&mut self, address: u16) -> Flow {
        Err(self.apple.jump(address).into())
    }

    /// Ends a routine by changing a few bytes.
    #[inline(always)]
    pub(super) fn store<const N: usize>(&mut self, address: u16, bytes: [u8; N]) -> Flow {
        self.apple.memory.set_array(address, bytes);
        Ok(())
    }
}
