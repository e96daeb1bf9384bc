//! The loop of a run with no display: at full speed, to the end of the program or of its keys.

use std::path::Path;

use trapdoor_machine::console::{Output, Screen};
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::{Cue, Recording, Trimmer, Typist, is_recording};
use crate::error::{AboutFile, Error, Result};
use crate::guest::Guest;
use crate::open::{Options, Source, open_source};
use crate::saves::lasting;

/// Weeks of BASIC on a real Apple, and seconds here.
pub(crate) const DEFAULT_MAX_STEPS: u64 = 500_000_000;

/// Steps between looks at the output, so that it streams and takes little memory.
const SLICE: u64 = 100_000;

/// A guest with the keys that it is to be given.
pub(crate) struct Headless {
    pub guest: Guest,
    /// The events of a recording. They come before the typist's keys.
    cue: Option<Cue>,
    typist: Typist,
    at_prompt: bool,
}

impl Headless {
    pub(crate) fn open(path: &Path, options: &Options, mut typist: Typist) -> Result<Self> {
        typist.start_with(options.disk.as_deref().unwrap_or(path));
        let source = Source::read(path)?;
        if let Some(bytes) = source.bytes().filter(|bytes| is_recording(bytes)) {
            let folder = lasting(path).with_file_name("");
            let recorded = Self::of_recording(&Recording::parse(bytes).about(path)?, &folder)?;
            return Ok(Self { typist, ..recorded });
        }
        let mut guest = open_source(&source, options)?;
        if let Some((apple, seed)) = guest.apple_mut().zip(options.seed) {
            apple.set_seed(seed);
        }
        Ok(Self { guest, cue: None, typist, at_prompt: false })
    }

    /// Files that are no longer where they were recorded are looked for under `folder`.
    pub(crate) fn of_recording(recording: &Recording, folder: &Path) -> Result<Self> {
        let (guest, cue) = recording.open(folder)?;
        Ok(Self { guest, cue: Some(cue), typist: Typist::default(), at_prompt: false })
    }

    /// All that the guest has yet to be given.
    pub(crate) fn inputs(&self) -> (Vec<super::Event>, Typist) {
        (self.cue.iter().flat_map(Cue::events).cloned().collect(), self.typist.clone())
    }

    /// Runs to the end, and hands `sink` the output as it comes, also that before a fault.
    pub(crate) fn run(
        &mut self,
        max_steps: u64,
        mut sink: impl FnMut(Output) -> Result<()>,
    ) -> Result<()> {
        let mut trimmer = Trimmer::default();
        loop {
            let goes_on = self.advance(max_steps);
            let mut output = self.guest.take_output();
            output.text = trimmer.pass(&output.text);
            if !matches!(goes_on, Ok(true)) {
                output.text.extend(trimmer.finish(self.at_prompt));
            }
            sink(output)?;
            if !goes_on? {
                return Ok(());
            }
        }
    }

    /// The screen at the end of the run, without BASIC's last prompt.
    pub(crate) fn final_screen(&self) -> Screen {
        self.guest.screen_before_prompt()
    }

    /// Runs one slice, answering any waits in it. False at the end.
    fn advance(&mut self, max_steps: u64) -> Result<bool> {
        let slice_end = max_steps.min(self.guest.steps().saturating_add(SLICE));
        loop {
            let budget = slice_end.saturating_sub(self.guest.steps());
            let stop = match &mut self.cue {
                Some(cue) => cue.run(&mut self.guest, budget),
                None => self.guest.run(budget),
            };
            // A recording ends where the player left, unless there are keys to go on with.
            if self.cue.take_if(|cue| cue.is_spent()).is_some() && !self.typist.has_keys() {
                self.at_prompt = stop == Stop::WantsKey(KeyWait::Prompt);
                return Ok(false);
            }
            match stop {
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
