//! A run with no display and no clock: at full speed, to the end of the program or of its keys.

use trapdoor_machine::Stop;
use trapdoor_machine::console::{Output, Screen};

use crate::drive::{Driver, Event, Inputs, Keys, Moment, Sink, Start, Typist};
use crate::error::{AboutFile, Error, Result};
use crate::open::open;
use crate::options::Options;
use crate::prompt_filter::PromptFilter;
use crate::recording::{Recording, Search};
use crate::source::{Content, Source};

/// Weeks of BASIC on a real Apple, and seconds here.
pub const DEFAULT_MAX_STEPS: u64 = 500_000_000;

/// Steps between looks at the output, so that it streams.
const SLICE: u64 = 100_000;

/// A program or a recording, and then these keys.
pub fn start<A>(source: &Source, options: &Options, keys: Keys) -> Result<Start<Typist<A>>> {
    let start = start_unchecked(source, options, keys.clone())?;
    start.check_patches(keys.floppies(&source.files))?;
    Ok(start)
}

/// The same, for a caller who knows of more disks that a patch could be for.
pub fn start_unchecked<A>(
    source: &Source,
    options: &Options,
    keys: Keys,
) -> Result<Start<Typist<A>>> {
    let typist = Typist::new(&source.files, keys);
    if let Content::Recording = source.content {
        let recording = Recording::parse(&source.bytes).about(&source.path)?;
        let search = Search::beside(&source.files, &source.path);
        return Ok(recording.open(&search, options)?.map(|()| typist));
    }
    Ok(Start::of(open(source, options)?, typist))
}

/// A machine with all that it is to be given.
pub struct Replay<A = ()> {
    now: Moment<Typist<A>>,
    events: Vec<Event>,
}

impl<A: Inputs> Replay<A> {
    /// A replay that has not begun.
    pub fn new(start: Start<Typist<A>>) -> Self {
        let (now, events) = Moment::first(start);
        Self { now, events }
    }

    /// The machine, as far as it has got.
    pub fn driver(&self) -> &Driver {
        &self.now
    }

    /// The screen at the end of the run, without BASIC's last prompt.
    pub fn final_screen(&self) -> Screen {
        self.now.guest.screen_before_prompt()
    }

    /// Runs to the end, and hands `sink` the output as it comes, also that before a fault.
    pub fn run(&mut self, max_steps: u64, sink: &mut Sink) -> Result<()> {
        let mut filter = PromptFilter::default();
        let ended = self.run_unfiltered(max_steps, &mut |output| {
            sink(Output { text: filter.pass(&output.text), ..output })
        });
        sink(Output { text: filter.finish(self.now.is_at_prompt()), ..Output::default() })?;
        ended
    }

    fn run_unfiltered(&mut self, max_steps: u64, sink: &mut Sink) -> Result<()> {
        // A recording ends where the player left, unless there are keys to go on with.
        let is_only_recorded = !self.events.is_empty() && !self.now.inputs.has_keys();
        let run_to = if is_only_recorded { Moment::play_back_to } else { Moment::run_to };
        loop {
            let step = max_steps.min(self.now.steps().saturating_add(SLICE));
            run_to(&mut self.now, step, &self.events, sink)?;
            match &self.now.block {
                Some(Stop::Fault(fault)) => return Err(fault.clone().into()),
                Some(_) => return Ok(()),
                None if is_only_recorded && self.now.given == self.events.len() => return Ok(()),
                None if self.now.steps() < max_steps => {}
                None => {
                    return Err(Error::new(format_args!(
                        "still running after {max_steps} steps; raise --max-steps if it is not endless"
                    )));
                }
            }
        }
    }
}
