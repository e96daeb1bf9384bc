//! Seventh Edition Unix, as a program sees it: the `sys` instruction, and signals.
//!
//! `sys N` is TRAP N. Its first arguments may be in R0 and R1, and the rest follow it. `sys 0` is followed instead by
//! the address of such a call in data space. The result comes in R0 and R1, or an error number in R0 with C set.

mod a_out;
mod calls;
mod files;
mod terminal;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use a_out::is_a_out;
use calls::{Call, Done};
pub use files::NAME_LENGTH;

use super::binary::{self, Image};
use super::cpu::Trap;
use super::files::Content;
use super::{Binary, Errno, Files, LoadError, Pause, System};

const ENVIRONMENT: [&[u8]; 2] = [b"HOME=/", b"PATH=/bin:/usr/bin:/usr/games:."];

const SIGILL: u16 = 4;
const SIGTRAP: u16 = 5;
const SIGIOT: u16 = 6;
const SIGEMT: u16 = 7;
const SIGFPE: u16 = 8;
const SIGKILL: u16 = 9;
const SIGBUS: u16 = 10;
const SIGSEGV: u16 = 11;
const SIGSYS: u16 = 12;
const SIGPIPE: u16 = 13;
const SIGNALS: usize = 17;

/// What Unix keeps about a process, besides its descriptors.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct State {
    /// For each signal, 0 to die, an odd number to ignore it, or the address of a handler.
    handlers: [u16; SIGNALS],
    /// The end of the data that has been asked for.
    program_break: u16,
    umask: u16,
    /// A bit for each descriptor.
    close_on_exec: u32,
    /// The call that it waits in.
    waiting: Option<Call>,
    /// Whether it came from a fork, so that its parent deals with a crash.
    forked: bool,
}

/// A process during its turn.
struct Unix<'a, 'b> {
    image: &'a mut Image,
    state: &'a mut State,
    system: &'a mut System<'b>,
}

/// Adds what every root has, unless the originals have taken the names.
pub(super) fn furnish(files: &mut Files) {
    files.add_folder("tmp").ok();
    files.add_folder("usr/tmp").ok();
    files.add(b"dev/null", Content::Null, 0o666).ok();
    files.add(b"dev/tty", Content::Terminal, 0o666).ok();
}

pub(super) fn start(name: &str, bytes: &[u8]) -> Result<Binary, LoadError> {
    let (mut cpu, program_break) = a_out::load(bytes)?;
    a_out::push_arguments(&mut cpu, &[name.as_bytes()], &ENVIRONMENT)
        .map_err(|_| LoadError::TooLarge)?;
    let state = State { program_break, umask: 0o22, ..State::default() };
    Ok(Binary { image: Image { name: name.to_owned(), cpu }, state: binary::State::Unix(state) })
}

pub(super) fn run(
    image: &mut Image,
    state: &mut State,
    system: &mut System<'_>,
    budget: &mut u64,
) -> Pause<Binary> {
    let mut unix = Unix { image, state, system };
    let granted = *budget;
    loop {
        if let Some(pause) = unix.advance(budget) {
            return pause;
        } else if (1..granted).contains(budget) && unix.system.has_much_output() {
            return Pause::BudgetSpent;
        }
    }
}

impl Unix<'_, '_> {
    /// Takes a signal, or finishes a call, or runs up to the next trap.
    fn advance(&mut self, budget: &mut u64) -> Option<Pause<Binary>> {
        if let Some(signal) = self.system.take_signal() {
            return self.deliver(signal);
        }
        if let Some(call) = self.state.waiting.take() {
            return self.make_call(call);
        }
        let Some(trap) = self.image.cpu.run(budget) else { return Some(Pause::BudgetSpent) };
        let signal = match trap {
            Trap::Call(number) => match Call::decode(number, &mut self.image.cpu) {
                Ok(call) => return self.make_call(call),
                Err(number) => {
                    return self.crash(SIGSYS, &format!("unsupported system call {number}"));
                }
            },
            Trap::OddAddress(_) | Trap::Halt => SIGBUS,
            Trap::NoMemory(_) => SIGSEGV,
            Trap::Illegal => SIGILL,
            Trap::Breakpoint => SIGTRAP,
            Trap::Iot => SIGIOT,
            Trap::Emt(_) => SIGEMT,
            Trap::Float => SIGFPE,
        };
        self.crash(signal, &trap.to_string())
    }

    fn make_call(&mut self, mut call: Call) -> Option<Pause<Binary>> {
        match self.call(&mut call) {
            Ok(Done::Pause(pause)) => return Some(pause),
            Ok(Done::Nothing) => {}
            Ok(Done::Word(word)) => self.image.cpu.registers[0] = word,
            Ok(Done::Pair(pair)) => self.image.cpu.registers[..2].copy_from_slice(&pair),
            Err(Errno::WouldBlock) => {
                self.state.waiting = Some(call);
                return Some(Pause::Blocked);
            }
            Err(error) => self.fail(error),
        }
        None
    }

    fn fail(&mut self, error: Errno) {
        self.image.cpu.registers[0] = error as u16;
        self.image.cpu.flags.c = true;
        if error == Errno::BrokenPipe {
            self.system.kernel.signal(Some(self.system.pid), SIGPIPE);
        }
    }

    /// A trap that nothing handles ends a child, whose parent goes on. In the first process it is a fault.
    fn crash(&mut self, signal: u16, cause: &str) -> Option<Pause<Binary>> {
        if self.state.handlers[usize::from(signal)] == 0 {
            let fault = self.image.cpu.fault(&self.image.name, cause);
            if !self.state.forked {
                return Some(Pause::Fault(fault));
            }
            self.system.kernel.print_error(format!("{fault}\n").as_bytes());
        }
        self.deliver(signal)
    }

    fn deliver(&mut self, signal: u16) -> Option<Pause<Binary>> {
        let slot = self.state.handlers.get_mut(usize::from(signal))?;
        let handler = *slot;
        if handler == 0 {
            return Some(Pause::Exited(signal));
        }
        if handler & 1 == 0 {
            if !matches!(signal, SIGILL | SIGTRAP) {
                *slot = 0;
            }
            if self.state.waiting.take().is_some() {
                self.fail(Errno::Interrupted);
            }
            self.image.cpu.interrupt(handler);
        }
        None
    }

    /// The string at an address, up to its NUL.
    fn string(&self, address: u16) -> Result<&[u8], Errno> {
        let rest = &self.image.cpu.data()[address.into()..];
        rest.iter().position(|&byte| byte == 0).map(|end| &rest[..end]).ok_or(Errno::BadAddress)
    }
}
