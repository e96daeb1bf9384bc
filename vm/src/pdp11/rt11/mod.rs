//! RT-11's single-job monitor, as a program sees it: the programmed requests, which are EMT instructions.
//!
//! A request that fails sets C and leaves a code in byte 52. All transfers finish at once.

mod channels;
mod console;
mod csi;
mod load;
mod registers;
mod requests;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use channels::Channel;
pub use load::is_save_image;

use super::binary::{self, Image};
use super::cpu::{Flags, PC, Trap};
use super::{Binary, LoadError, Pause, System};
use crate::disk::Disk;
use crate::disk::rt11::Name;

/// Addresses in the first block, where a program and the monitor leave word for each other.
mod low {
    pub const BUS_ERROR_VECTOR: u16 = 0o4;
    pub const ILLEGAL_VECTOR: u16 = 0o10;
    pub const BREAKPOINT_VECTOR: u16 = 0o14;
    pub const IOT_VECTOR: u16 = 0o20;
    pub const EMT_VECTOR: u16 = 0o30;
    pub const TRAP_VECTOR: u16 = 0o34;
    pub const START: u16 = 0o40;
    pub const STACK: u16 = 0o42;
    pub const JOB_STATUS: u16 = 0o44;
    pub const HIGH_LIMIT: u16 = 0o50;
    pub const ERROR: u16 = 0o52;
    pub const MONITOR: u16 = 0o54;
    pub const FLOAT_VECTOR: u16 = 0o244;
    pub const BLOCK_MAP: u16 = 0o360;
    pub const CHAIN_AREA: u16 = 0o500;
}

/// Bits of the job status word.
mod job {
    pub const CHAINED: u16 = 0o400;
    pub const OVERLAID: u16 = 0o1000;
    pub const SINGLE_KEYS: u16 = 0o10000;
    pub const LOWER_CASE: u16 = 0o40000;
}

/// What the monitor keeps about the job.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct State {
    /// Until the first step, the program, which is read again then in case the host has changed the volume.
    starting: Option<Name>,
    channels: BTreeMap<u8, Channel>,
    /// Keys that have been taken from the teletype, with CR LF for RETURN.
    typed: VecDeque<u8>,
    /// Whether the request that waits for a line has printed its prompt.
    prompted: bool,
    /// How often the keyboard has been looked at in vain since the last key.
    polls: u16,
    trap_handler: u16,
    float_handler: u16,
    /// .SCCA: ctrl-C is a key like any other.
    keeps_ctrl_c: bool,
    /// .SERR: a fatal error comes back as a negative code.
    soft_errors: bool,
}

/// Why a request did not simply succeed.
enum Failure {
    /// The code for byte 52.
    Code(u8),
    /// An error that ends the job unless it has asked to be told: its negative code, and the cause.
    Fatal(i8, &'static str),
    Unsupported(String),
    /// It has to wait for a key, and is made again.
    Wait,
    Exit,
}

type Request<T = ()> = Result<T, Failure>;

/// The job during its turn.
struct Monitor<'a, 'b> {
    image: &'a mut Image,
    state: &'a mut State,
    system: &'a mut System<'b>,
}

pub(super) fn start(volume: &Disk, program: Name) -> Result<Binary, LoadError> {
    let state = State { starting: Some(program), ..State::default() };
    Ok(Binary { image: load::load(volume, program)?.0, state: binary::State::Rt11(state) })
}

pub(super) fn run(
    image: &mut Image,
    state: &mut State,
    system: &mut System<'_>,
    budget: &mut u64,
) -> Pause<Binary> {
    let mut monitor = Monitor { image, state, system };
    let granted = *budget;
    let mut outcome =
        monitor.state.starting.take().map_or(Ok(()), |name| monitor.run_program(name));
    loop {
        if let Some(pause) = outcome.err().and_then(|failure| monitor.fail(failure)) {
            return pause;
        }
        if monitor.system.take_signal().is_some() && !monitor.interrupt() {
            return monitor.exit();
        }
        if (1..granted).contains(budget) && monitor.system.has_much_output() {
            return Pause::BudgetSpent;
        }
        let Some(trap) = monitor.image.cpu.run(budget) else { return Pause::BudgetSpent };
        outcome = monitor.trap(trap);
    }
}

impl Monitor<'_, '_> {
    fn trap(&mut self, trap: Trap) -> Request {
        match trap {
            Trap::NoMemory(address) if registers::ADDRESSES.contains(&address) => {
                self.use_register(address)
            }
            _ => self.take_vector(trap),
        }
    }

    fn take_vector(&mut self, trap: Trap) -> Request {
        let vector = match trap {
            Trap::Emt(code) => return self.request(code),
            Trap::OddAddress(_) | Trap::NoMemory(_) => low::BUS_ERROR_VECTOR,
            Trap::Illegal => low::ILLEGAL_VECTOR,
            Trap::Breakpoint => low::BREAKPOINT_VECTOR,
            Trap::Iot => low::IOT_VECTOR,
            Trap::Call(_) => low::TRAP_VECTOR,
            Trap::Float => low::FLOAT_VECTOR,
            Trap::Halt => return Err(Failure::Unsupported(trap.to_string())),
        };
        let cpu = &mut self.image.cpu;
        let (handler, status) = match (cpu.words(vector), vector) {
            // A handler from .TRPSET or .SFPA is good for one trap. C tells the two kinds of the first apart.
            ([0, _], low::BUS_ERROR_VECTOR | low::ILLEGAL_VECTOR) => {
                (std::mem::take(&mut self.state.trap_handler), (trap == Trap::Illegal).into())
            }
            ([0, _], low::FLOAT_VECTOR) => (std::mem::take(&mut self.state.float_handler), 0),
            ([handler, status], _) => (handler, status),
        };
        if handler == 0 || handler & 1 != 0 {
            return Err(Failure::Unsupported(trap.to_string()));
        }
        cpu.interrupt(handler);
        cpu.flags = Flags::from_bits(status);
        Ok(())
    }

    fn fail(&mut self, failure: Failure) -> Option<Pause<Binary>> {
        let Image { name, cpu } = &mut *self.image;
        let code = match failure {
            Failure::Code(code) => code,
            Failure::Fatal(code, _) if self.state.soft_errors => code as u8,
            Failure::Fatal(_, cause) => return Some(Pause::Fault(cpu.fault(name, cause))),
            Failure::Unsupported(cause) => return Some(Pause::Fault(cpu.fault(name, cause))),
            Failure::Wait => {
                cpu.repeat_instruction();
                return Some(Pause::Blocked);
            }
            Failure::Exit => return Some(self.exit()),
        };
        cpu.data_mut()[usize::from(low::ERROR)] = code;
        cpu.flags.c = true;
        None
    }

    fn exit(&mut self) -> Pause<Binary> {
        self.purge_all();
        Pause::Exited(0)
    }

    fn job_has(&self, bit: u16) -> bool {
        self.image.cpu.word(low::JOB_STATUS) & bit != 0
    }

    fn set_r0(&mut self, value: u16) {
        self.image.cpu.registers[0] = value;
    }

    /// The instruction after the request.
    fn next_instruction(&self) -> u16 {
        self.image.cpu.word(self.image.cpu.registers[PC])
    }

    /// The bytes from an address up to the first that is `end`, and that one.
    fn text_at(&self, address: u16, end: impl Fn(u8) -> bool) -> (Vec<u8>, u8) {
        let rest = &self.image.cpu.data()[address.into()..];
        let length = rest.iter().position(|&byte| end(byte)).unwrap_or(rest.len());
        (rest[..length].to_vec(), rest.get(length).copied().unwrap_or(0))
    }

    fn put_bytes(&mut self, address: u16, bytes: &[u8]) {
        let rest = &mut self.image.cpu.data_mut()[address.into()..];
        rest.iter_mut().zip(bytes).for_each(|(place, byte)| *place = *byte);
    }
}
