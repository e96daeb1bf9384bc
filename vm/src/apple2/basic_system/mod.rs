//! ProDOS's BASIC.SYSTEM: the commands that Applesoft programs print after ctrl-D.
//!
//! Like DOS 3.3 it sits in the input and output hooks. Unlike DOS it also sees each statement
//! begin, so a command is whatever a PRINT starts with ctrl-D, wherever the cursor is.

mod added;
mod catalog;
mod command;
mod dispatch;
mod entries;
mod error;
mod global;
mod hooks;
mod outcome;
mod statement;
mod text_files;
mod variables;
mod whole_files;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub(super) use entries::routine;
pub(super) use global::{INPUT_HOOK, OUTPUT_HOOK};

use super::Apple2;
use super::prodos::{Kernel, KernelState};

/// The state that does not lie in memory.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct BasicSystem {
    is_loaded: bool,
    kernel: KernelState,
    state: State,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    start: Start,
    /// From a program's first statement until a line is typed at the prompt.
    running: bool,
    statement: statement::Statement,
    mode: Mode,
    /// The command being printed, from after its ctrl-D.
    command: Option<Vec<u8>>,
    files: Vec<text_files::TextFile>,
    /// The reference number of the file being EXECed.
    exec: Option<u8>,
    /// A, X and Y of the hook's caller.
    registers: [u8; 3],
    /// What remains to be shown, and what then follows.
    unshown: VecDeque<u8>,
    sequel: hooks::Sequel,
}

/// How far a boot has come.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Start {
    WithGreeting,
    WithoutGreeting,
    #[default]
    Done,
}

/// Where INPUT and PRINT are led.
#[derive(Clone, Default, Serialize, Deserialize)]
enum Mode {
    #[default]
    Console,
    Read {
        number: u8,
    },
    Write {
        number: u8,
        pending: Vec<u8>,
    },
    /// The next INPUT gets this.
    Prefix(Vec<u8>),
}

/// What a command leaves for the hooks to do.
enum Outcome {
    Done,
    Print(Vec<u8>),
    Loaded,
    /// From the first line with at least this number.
    Run {
        line: u16,
    },
    Chain {
        line: u16,
    },
    Call(u16),
    Monitor,
    Reboot,
    Quit,
}

/// All that a command works on.
struct Session<'a> {
    state: &'a mut State,
    kernel: Kernel<'a>,
}

impl Apple2 {
    /// Whether ProDOS was booted, not DOS 3.3.
    #[inline]
    pub fn runs_prodos(&self) -> bool {
        self.basic_system.is_loaded
    }

    pub(super) fn kernel(&mut self) -> Kernel<'_> {
        self.session().kernel
    }

    fn session(&mut self) -> Session<'_> {
        let BasicSystem { kernel, state, .. } = &mut self.basic_system;
        Session {
            state,
            kernel: Kernel {
                state: kernel,
                memory: &mut self.memory,
                drives: &mut self.drives,
                keeps_seed: self.is_seeded,
            },
        }
    }
}
