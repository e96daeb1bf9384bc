//! The console terminal. A program gets CR and LF for RETURN, and capitals unless it asks for lower case.

use super::{Failure, Monitor, Request, job};
use crate::console::Modes;
use crate::pdp11::{STDIN, STDOUT};

const CTRL_C: u8 = 3;
/// `BCS .-2`, by which .TTYIN waits.
const RETRY_IF_NO_KEY: u16 = 0o103776;
/// A program that only looks for a key is made to wait for one at this look.
pub(super) const MAX_POLLS: u16 = 1000;
/// Ends a string for .PRINT without ending the line.
const NO_NEW_LINE: u8 = 0o200;

impl Monitor<'_, '_> {
    pub(super) fn print(&mut self, bytes: &[u8]) {
        let text: Vec<u8> = without_padding(bytes).collect();
        // The teletype is always open, and never full.
        self.system.write(STDOUT, &text).ok();
    }

    pub(super) fn print_string(&mut self, address: u16) {
        let (text, end) = self.text_at(address, |byte| byte & !NO_NEW_LINE == 0);
        self.print(&text);
        if end != NO_NEW_LINE {
            self.print(b"\n");
        }
    }

    /// Takes ctrl-C as a key if the program has asked to. If not, it is the end of the job.
    pub(super) fn interrupt(&mut self) -> bool {
        self.state.typed.push_back(CTRL_C);
        self.state.keeps_ctrl_c
    }

    pub(super) fn read_key(&mut self) -> Request {
        if self.state.typed.is_empty() {
            self.state.polls = self.state.polls.saturating_add(1);
            if self.next_instruction() != RETRY_IF_NO_KEY && self.state.polls < MAX_POLLS {
                return Err(Failure::Code(0));
            }
        }
        loop {
            if let Some(key) = self.state.typed.pop_front() {
                self.state.polls = 0;
                self.set_r0(key.into());
                return Ok(());
            }
            self.take_typing(self.job_has(job::SINGLE_KEYS))?;
        }
    }

    /// The next line, without its end.
    pub(super) fn read_line(&mut self, prompt: impl FnOnce(&mut Self)) -> Request<Vec<u8>> {
        if !std::mem::replace(&mut self.state.prompted, true) {
            prompt(self);
        }
        loop {
            if let Some(end) = self.state.typed.iter().position(|&key| key == b'\n') {
                self.state.prompted = false;
                return Ok(self
                    .state
                    .typed
                    .drain(..=end)
                    .filter(|key| !b"\r\n".contains(key))
                    .collect());
            }
            self.take_typing(false)?;
        }
    }

    /// A console has no end of file, so the job ends with the last key.
    pub(super) fn take_typing(&mut self, single_keys: bool) -> Request {
        self.system.kernel.teletype.modes = Modes { single_keys, no_echo: single_keys };
        let mut keys = [0; 256];
        let count = self.system.read(STDIN, &mut keys).map_err(|_| Failure::Wait)?;
        if count == 0 && self.system.kernel.teletype.has_ended() {
            return Err(Failure::Exit);
        }
        let lower_case = self.job_has(job::LOWER_CASE);
        for key in keys[..count].iter().map(|key| key & 0x7F) {
            match key {
                b'\n' => self.state.typed.extend(b"\r\n"),
                CTRL_C if !self.state.keeps_ctrl_c => return Err(Failure::Exit),
                _ => self.state.typed.push_back(if lower_case {
                    key
                } else {
                    key.to_ascii_uppercase()
                }),
            }
        }
        Ok(())
    }
}

/// Text as a transcript has it: seven bits, and neither CR nor NUL.
pub(super) fn without_padding(bytes: &[u8]) -> impl Iterator<Item = u8> {
    bytes.iter().map(|byte| byte & 0x7F).filter(|byte| !matches!(byte, 0 | b'\r'))
}
