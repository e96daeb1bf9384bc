//! A process that runs PDP-11 machine code, under either operating system.

use serde::{Deserialize, Serialize};

use super::cpu::{Cpu, PC};
use super::{Files, Pause, Process, Runtime, System, rt11, unix};
use crate::console::Teletype;
use crate::disk::{self, Disk};

/// Why a file cannot be started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// It lacks the marks of a program.
    #[error("not a PDP-11 program")]
    NotAProgram,
    /// It is shorter than its header says.
    #[error("the {kind} file is truncated: it needs {needed} bytes and has {present}")]
    Truncated {
        /// `a.out` or `.SAV`.
        kind: &'static str,
        /// The bytes that the header calls for.
        needed: usize,
        /// The bytes in the file.
        present: usize,
    },
    /// It needs more memory than there is.
    #[error("the program does not fit in a PDP-11's address space")]
    TooLarge,
    /// It is for a later Unix.
    #[error(
        "a 2.11BSD program, whose system calls Trapdoor lacks; only those of Seventh Edition Unix and RT-11 run"
    )]
    Berkeley,
    /// It cannot be read from its volume.
    #[error(transparent)]
    Volume(#[from] disk::rt11::Error),
}

/// A loaded program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Image {
    pub name: String,
    pub cpu: Cpu,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum State {
    Unix(unix::State),
    Rt11(rt11::State),
}

/// A machine-code process. One step is one instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binary {
    pub(super) image: Image,
    pub(super) state: State,
}

impl Binary {
    /// The name of the program that it runs.
    pub fn name(&self) -> &str {
        &self.image.name
    }

    /// Its registers and memory.
    pub fn cpu(&self) -> &Cpu {
        &self.image.cpu
    }

    /// The same, for a debugger to change.
    pub fn cpu_mut(&mut self) -> &mut Cpu {
        &mut self.image.cpu
    }
}

impl Process for Binary {
    const MICROSECONDS_PER_STEP: u64 = 2;

    fn run(&mut self, system: &mut System<'_>, budget: &mut u64) -> Pause<Self> {
        let image = &mut self.image;
        match &mut self.state {
            State::Unix(state) => unix::run(image, state, system, budget),
            State::Rt11(state) => rt11::run(image, state, system, budget),
        }
    }

    fn describe(&self) -> String {
        format!("{} at {:06o}", self.name(), self.cpu().registers[PC])
    }
}

impl Runtime<Binary> {
    /// Starts a Seventh Edition a.out file in `/`, adding /tmp, /dev/null and /dev/tty to the files.
    pub fn unix(
        name: &str,
        a_out: &[u8],
        mut files: Files,
        teletype: Teletype,
    ) -> Result<Self, LoadError> {
        unix::furnish(&mut files);
        Ok(Self::of_one(unix::start(name, a_out)?, files, teletype))
    }

    /// Starts a program on an RT-11 volume, as the command R does.
    pub fn rt11(
        volume: Disk,
        program: disk::rt11::Name,
        teletype: Teletype,
    ) -> Result<Self, LoadError> {
        let mut runtime = Self::of_one(rt11::start(&volume, program)?, Files::default(), teletype);
        runtime.kernel.volume = Some(volume);
        Ok(runtime)
    }

    fn of_one(process: Binary, files: Files, teletype: Teletype) -> Self {
        let mut runtime = Self::new(files, teletype);
        runtime.spawn_pipeline([process]).expect("a new machine has room for a process");
        runtime
    }
}
