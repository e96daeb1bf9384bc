//! Programs joined in a pipeline, as a machine that the host can drive and a debugger can stop.

use std::sync::{Arc, Mutex, OnceLock};

use trapdoor_machine::console::{Output, Screen, Teletype};
use trapdoor_machine::pdp11::{
    Files, Pid, Runtime, STDOUT, Snapshot, SnapshotError, Written, fingerprint,
};
use trapdoor_machine::{Fault, Machine, Stop};

use super::program::{Op, Program};
use super::run::Process;
use crate::tally::Tally;

/// How to start one process.
#[derive(Clone, Debug)]
pub struct Launch {
    /// What the process is called.
    pub name: String,
    /// What it runs.
    pub program: Arc<Program>,
    /// Its command line, after the name.
    pub arguments: Vec<String>,
    /// The time of day at which its clock stands, in seconds.
    pub seconds: u32,
}

/// How a run with no player went.
#[derive(Clone, Debug)]
pub struct Rehearsal {
    /// Where it came to.
    pub outcome: Outcome,
    /// The files that it tried to read, and that are not there.
    pub missing: Vec<String>,
    /// The files that it made.
    pub written: Written,
}

/// Where a [`Rehearsal`] came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It wants a key.
    Prompts,
    /// It stopped by itself.
    Ends,
    /// It cannot go on, for this reason.
    Fails(String),
    /// It has used all its steps.
    Busy,
}

/// A PDP-11 that runs FORTRAN. A step is one statement.
#[derive(Clone, Debug)]
pub struct Fortran {
    pub(super) runtime: Runtime<Process>,
    /// Every process that was started, in the order of the pipeline.
    pub(super) started: Arc<[(Pid, Arc<Program>)]>,
    /// What has been announced, and is yet to go to the transcript.
    notice: Vec<u8>,
    /// Where the processes count their statements, if they do.
    pub(super) tally: Option<Arc<Mutex<Tally>>>,
    /// Worked out for the first snapshot.
    fingerprint: Arc<OnceLock<u32>>,
}

impl Fortran {
    /// Starts `a | b | c`. What the last but one sends to the last is copied to [`Output::wire`].
    pub fn new(pipeline: Vec<Launch>, files: Files, teletype: Teletype) -> Result<Self, Fault> {
        let programs: Vec<_> = pipeline.iter().map(|launch| launch.program.clone()).collect();
        let processes: Vec<_> =
            pipeline.into_iter().map(Process::new).collect::<Result<_, _>>().map_err(Fault)?;
        let mut runtime = Runtime::new(files, teletype);
        let refused = |errno| Fault(format!("cannot start the processes: {errno}"));
        let pids = runtime.spawn_pipeline(processes).map_err(refused)?;
        if let [.., sender, _] = pids[..] {
            runtime.tap(sender, STDOUT).map_err(refused)?;
        }
        Ok(Self {
            runtime,
            started: pids.into_iter().zip(programs).collect(),
            notice: Vec::new(),
            tally: None,
            fingerprint: Arc::default(),
        })
    }

    /// Ends the keyboard's file.
    pub fn end_input(&mut self) {
        self.runtime.end_input();
    }

    /// The files that the programs have made or changed.
    pub fn written(&self) -> Written {
        self.runtime.written()
    }

    /// Puts back what an earlier run wrote. Call it before the first run.
    pub fn restore_written(
        &mut self,
        written: &Written,
    ) -> Result<(), trapdoor_machine::pdp11::Errno> {
        self.runtime.restore_written(written)
    }

    /// The state of the machine, without the compiled code and the files that it has not written to.
    pub fn snapshot(&self) -> Snapshot {
        self.runtime.snapshot_of(self.fingerprint())
    }

    /// Goes on from a snapshot, in a machine just built from the same sources. It keeps its width.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let (fingerprint, started) = (self.fingerprint(), &self.started);
        self.runtime.restore_of(snapshot, fingerprint, |pid, process| {
            started.iter().any(|(known, program)| *known == pid && process.adopt(program))
        })?;
        self.notice.clear();
        Ok(())
    }

    fn fingerprint(&self) -> u32 {
        let programs = self.started.iter().map(|(_, program)| program.identity());
        *self.fingerprint.get_or_init(|| fingerprint(programs.collect::<Vec<_>>()))
    }

    /// Shows the player a text ahead of all that the programs print, and transcribes another. Call it before the first run.
    pub fn announce(&mut self, shown: &str, transcribed: &str) {
        self.teletype_mut().print(shown.as_bytes());
        self.notice.extend(transcribed.bytes());
    }

    /// Runs a copy of a single process, for at most so many steps. It is given `keys`, and then no more.
    pub fn rehearse(&self, keys: &[u8], most_steps: u64) -> Rehearsal {
        let mut runtime = self.runtime.clone();
        runtime.processes_mut().for_each(|(_, process)| process.lingers = true);
        keys.iter().for_each(|&key| runtime.press(key));
        let outcome = loop {
            match runtime.run(most_steps.saturating_sub(runtime.steps())) {
                Stop::BudgetSpent if runtime.steps() < most_steps => drop(runtime.take_output()),
                Stop::BudgetSpent => break Outcome::Busy,
                Stop::WantsKey(_) => break Outcome::Prompts,
                Stop::Fault(fault) => break Outcome::Fails(fault.0),
                _ => break Outcome::Ends,
            }
        };
        let missing =
            runtime.processes().flat_map(|(_, process)| process.units.missing.clone()).collect();
        Rehearsal { outcome, missing, written: runtime.written() }
    }

    /// The teletype, to change its width.
    pub fn teletype_mut(&mut self) -> &mut Teletype {
        self.runtime.teletype_mut()
    }

    /// Whether the process whose turn it is stands just before a statement.
    pub fn at_statement(&self) -> bool {
        let current = self.runtime.current();
        current
            .is_some_and(|(_, process)| matches!(process.program.ops[process.next], Op::Statement))
    }

    /// Finishes what is under way without beginning a statement. [`Stop::Paused`] means that one is next.
    pub fn settle(&mut self) -> Stop {
        self.runtime.processes_mut().for_each(|(_, process)| process.pauses = true);
        let stop = self.run(1);
        self.runtime.processes_mut().for_each(|(_, process)| process.pauses = false);
        stop
    }
}

impl Machine for Fortran {
    fn run(&mut self, budget: u64) -> Stop {
        let stop = self.runtime.run(budget);
        // Once the end of the pipeline is gone, a key could have no effect.
        let last = self.started.last().map(|last| last.0);
        let heard = || self.runtime.processes().any(|(pid, _)| Some(pid) == last);
        if matches!(stop, Stop::WantsKey(_)) && !heard() { Stop::Ended } else { stop }
    }

    fn press(&mut self, key: u8) {
        self.runtime.press(key);
    }

    fn steps(&self) -> u64 {
        self.runtime.steps()
    }

    fn microseconds(&self) -> u64 {
        self.runtime.microseconds()
    }

    fn screen(&self) -> Screen {
        self.runtime.screen()
    }

    fn take_output(&mut self) -> Output {
        let mut output = self.runtime.take_output();
        output.text.splice(..0, std::mem::take(&mut self.notice));
        output
    }
}
