//! The processor as a user program sees it: an 11/70, with the few instructions that only smaller models had.
//!
//! It runs until something traps. What a trap means is for the operating system to say.

mod disassemble;
mod dispatch;
mod execute;
mod fpu;
mod operand;
mod retry;
#[cfg(test)]
mod tests;

use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteArray;

pub use disassemble::{Instruction, REGISTERS};
pub use fpu::Fpu;
use operand::State;

use crate::Fault;

/// The stack pointer's register.
pub const SP: usize = 6;
/// The program counter's register.
pub const PC: usize = 7;

/// The bytes in an address space.
pub(super) const SPACE: usize = 1 << 16;

/// Data space, and after it the instruction space of a program that has the two apart.
type Memory = [u8; 2 * SPACE];

/// Why the processor left the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum Trap {
    #[error("odd address {0:06o}")]
    OddAddress(u16),
    #[error("no memory at address {0:06o}")]
    NoMemory(u16),
    #[error("illegal instruction")]
    Illegal,
    #[error("HALT instruction")]
    Halt,
    #[error("breakpoint trap")]
    Breakpoint,
    #[error("IOT instruction")]
    Iot,
    #[error("unsupported call EMT {0:o}")]
    Emt(u8),
    #[error("unsupported call TRAP {0:o}")]
    Call(u8),
    #[error("floating-point exception")]
    Float,
}

/// The condition codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flags {
    /// Negative.
    pub n: bool,
    /// Zero.
    pub z: bool,
    /// Overflow.
    pub v: bool,
    /// Carry.
    pub c: bool,
}

impl Flags {
    /// The codes in the low four bits of a status word.
    pub fn from_bits(bits: u16) -> Self {
        Self { n: bits & 8 != 0, z: bits & 4 != 0, v: bits & 2 != 0, c: bits & 1 != 0 }
    }

    /// The low four bits of the status word.
    pub fn bits(self) -> u16 {
        [self.n, self.z, self.v, self.c].into_iter().fold(0, |bits, set| bits << 1 | u16::from(set))
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let codes = [(self.n, 'N'), (self.z, 'Z'), (self.v, 'V'), (self.c, 'C')];
        codes.into_iter().try_for_each(|(set, letter)| f.write_char(if set { letter } else { '-' }))
    }
}

/// A processor with its memory. A clone shares the memory until one of the two runs.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    /// R0 to R5, [`SP`] and [`PC`].
    pub registers: [u16; 8],
    /// The condition codes.
    pub flags: Flags,
    /// The floating-point unit.
    pub fpu: Fpu,
    /// Where the instruction that trapped last began.
    trapped_at: u16,
    split: bool,
    /// The highest address that has memory.
    top: u16,
    memory: Arc<ByteArray<{ 2 * SPACE }>>,
}

impl Cpu {
    /// A processor with zeros in memory up to `top`. With `split`, instructions have a space of their own.
    pub(super) fn new(split: bool, top: u16) -> Self {
        Self {
            registers: [0; 8],
            flags: Flags::default(),
            fpu: Fpu::default(),
            trapped_at: 0,
            split,
            top,
            memory: Arc::new(ByteArray::new([0; 2 * SPACE])),
        }
    }

    /// Runs until a trap, or until the budget of instructions is spent.
    pub(super) fn run(&mut self, budget: &mut u64) -> Option<Trap> {
        let mut state = self.state();
        let memory = Arc::make_mut(&mut self.memory);
        let trapped_at = dispatch::run(&mut state, memory, budget);
        (self.registers, self.flags, self.fpu) = (state.r, state.flags, state.fpu);
        self.trapped_at = trapped_at?;
        state.trap
    }

    fn state(&self) -> State {
        State {
            r: self.registers,
            flags: self.flags,
            fpu: self.fpu.clone(),
            code: self.code_range().start,
            top: self.top,
            last_word: self.top / 2,
            trap: None,
        }
    }

    /// Goes back to the instruction that trapped, so that it runs again.
    pub(super) fn repeat_instruction(&mut self) {
        self.registers[PC] = self.trapped_at;
    }

    /// Whether instructions and data are in separate spaces.
    pub fn is_split(&self) -> bool {
        self.split
    }

    /// The 64K of data space.
    pub fn data(&self) -> &[u8] {
        &self.memory[..SPACE]
    }

    /// The same, to change.
    pub fn data_mut(&mut self) -> &mut [u8] {
        &mut Arc::make_mut(&mut self.memory)[..SPACE]
    }

    /// The 64K of instruction space, which is the data space unless they are split.
    pub fn code(&self) -> &[u8] {
        &self.memory[self.code_range()]
    }

    /// The same, to change.
    pub fn code_mut(&mut self) -> &mut [u8] {
        let range = self.code_range();
        &mut Arc::make_mut(&mut self.memory)[range]
    }

    fn code_range(&self) -> Range<usize> {
        if self.split { SPACE..2 * SPACE } else { 0..SPACE }
    }

    /// The word of data space that holds this address.
    pub fn word(&self, address: u16) -> u16 {
        word_at(self.data(), address)
    }

    /// Changes the word of data space that holds this address.
    pub fn set_word(&mut self, address: u16, value: u16) {
        self.data_mut()[usize::from(address & !1)..][..2].copy_from_slice(&value.to_le_bytes());
    }

    /// Consecutive words of data space.
    pub(super) fn words<const N: usize>(&self, address: u16) -> [u16; N] {
        std::array::from_fn(|index| self.word(address.wrapping_add(2 * index as u16)))
    }

    pub(super) fn set_words(&mut self, address: u16, words: &[u16]) {
        for (index, &word) in words.iter().enumerate() {
            self.set_word(address.wrapping_add(2 * index as u16), word);
        }
    }

    /// Takes the next word from the instruction stream.
    pub(super) fn fetch(&mut self) -> u16 {
        let address = self.registers[PC];
        self.registers[PC] = address.wrapping_add(2);
        word_at(self.code(), address)
    }

    pub(super) fn push(&mut self, value: u16) {
        self.registers[SP] = self.registers[SP].wrapping_sub(2);
        self.set_word(self.registers[SP], value);
    }

    pub(super) fn pop(&mut self) -> u16 {
        let address = self.registers[SP];
        self.registers[SP] = address.wrapping_add(2);
        self.word(address)
    }

    /// Enters a handler that will return with RTI.
    pub(super) fn interrupt(&mut self, handler: u16) {
        self.push(self.flags.bits());
        self.push(self.registers[PC]);
        self.registers[PC] = handler;
    }

    /// The instructions from this address on.
    pub fn disassemble(&self, address: u16) -> impl Iterator<Item = Instruction> {
        let at = |address| Instruction::decode(self.code(), address);
        std::iter::successors(Some(at(address)), move |last| Some(at(last.next_address())))
    }

    /// Gives up on the instruction that trapped, and shows it with the registers.
    pub(super) fn fault(&self, program: &str, cause: impl fmt::Display) -> Fault {
        let address = self.trapped_at;
        let lines = self.disassemble(address).take(3).map(|line| format!("\n  {line}"));
        let lines: String = lines.collect();
        Fault(format!("{program}: {cause} at {address:06o}\n  {self}{lines}"))
    }
}

/// Shows the registers and condition codes on one line, in octal.
impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in REGISTERS.iter().zip(self.registers) {
            write!(f, "{name}={value:06o} ")?;
        }
        write!(f, "{}", self.flags)
    }
}

impl fmt::Debug for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cpu({self})")
    }
}

pub(super) fn word_at(bytes: &[u8], address: u16) -> u16 {
    let at = usize::from(address & !1);
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}
