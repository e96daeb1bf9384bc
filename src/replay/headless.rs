//! The loop of a run with no display: at full speed, to the end of the program or of its keys.

use std::path::Path;

use trapdoor_machine::console::{Output, Screen};
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::Typist;
use crate::error::{Error, Result};
use crate::guest::Guest;
use crate::open::{Options, open};

/// Weeks of BASIC on a real Apple, and seconds here.
pub(crate) const DEFAULT_MAX_STEPS: u64 = 500_000_000;

/// Steps between looks at the output, so that it streams and takes little memory.
const SLICE: u64 = 100_000;

/// What BASIC prints for its prompt. The last one is no part of a transcript.
const PROMPT: &[u8] = b"\n]";

/// A guest with the keys that it is to be given.
pub(crate) struct Headless {
    pub guest: Guest,
    typist: Typist,
    at_prompt: bool,
}

impl Headless {
    pub(crate) fn open(path: &Path, options: &Options, typist: Typist) -> Result<Self> {
        Ok(Self { guest: open(path, options)?, typist, at_prompt: false })
    }

    /// Runs to the end, and hands `sink` the output as it comes, also that before a fault.
    pub(crate) fn run(
        &mut self,
        max_steps: u64,
        mut sink: impl FnMut(Output) -> Result<()>,
    ) -> Result<()> {
        let mut held_back = Vec::new();
        loop {
            let goes_on = self.advance(max_steps);
            let mut output = self.guest.take_output();
            output.text.splice(..0, held_back);
            let last = output.text.len();
            held_back = match goes_on {
                Ok(true) => output.text.split_off(last - possible_prompt(&output.text)),
                Ok(false) if self.at_prompt && output.text.ends_with(PROMPT) => {
                    output.text.split_off(last - PROMPT.len())
                }
                _ => Vec::new(),
            };
            sink(output)?;
            if !goes_on? {
                return Ok(());
            }
        }
    }

    /// The screen at the end of the run, without BASIC's last prompt.
    pub(crate) fn final_screen(&self) -> Screen {
        if self.at_prompt { self.guest.prompt_screen() } else { self.guest.screen() }
    }

    /// Runs one slice, answering any waits in it. False at the end.
    fn advance(&mut self, max_steps: u64) -> Result<bool> {
        let slice_end = max_steps.min(self.guest.steps().saturating_add(SLICE));
        loop {
            match self.guest.run(slice_end.saturating_sub(self.guest.steps())) {
                Stop::WantsKey(wait) => {
                    if !self.typist.answer(&mut self.guest)? {
                        self.at_prompt = wait == KeyWait::Prompt;
                        return Ok(false);
                    }
                }
                Stop::Ended => return Ok(false),
                Stop::Fault(fault) => return Err(fault.into()),
                Stop::BudgetSpent | Stop::Paused if self.guest.steps() < max_steps => {
                    return Ok(true);
                }
                Stop::BudgetSpent | Stop::Paused => {
                    return Err(Error::new(format_args!(
                        "still running after {max_steps} steps; raise --max-steps if it is not endless"
                    )));
                }
            }
        }
    }
}

/// How many bytes at the end of `text` could be all or the start of a prompt.
fn possible_prompt(text: &[u8]) -> usize {
    (1..=PROMPT.len()).find(|&length| text.ends_with(&PROMPT[..length])).unwrap_or(0)
}
