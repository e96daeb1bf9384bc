//! A running program: its data space, registers, calls and open units.

mod core_image;
mod execute;
mod state;
mod streams;
mod text;

use serde::{Deserialize, Serialize};

use std::sync::Arc;

use trapdoor_machine::Fault;
use trapdoor_machine::pdp11::{self, Errno, Pause, System};

pub use core_image::CORE_IMAGE;
pub(super) use execute::Core;
pub(super) use streams::{Input, Streams};
pub(super) use text::compare_padded;

use super::coverage::Counter;
use super::io::{Transfer, Units};
use super::library::{self, Call, Outcome};
use super::program::{Entry, FIRST_DUMMY, Op, Program, RESULT, Register, Routine};
use super::types::{Span, Type};
use super::{Launch, SMALL_MEMORY};

/// The room for a function's value: that of the largest type.
const RESULT_SIZE: usize = 16;

const MAX_REGISTERS: usize = 1 << 20;

/// Why an operation did not complete.
#[derive(Debug)]
pub(super) enum Halt {
    /// It has to wait, and is to be tried again.
    Blocked,
    Exit,
    Fault(String),
}

impl From<Errno> for Halt {
    fn from(errno: Errno) -> Self {
        match errno {
            Errno::WouldBlock => Self::Blocked,
            // The signal for this ends a Unix process without a word.
            Errno::BrokenPipe => Self::Exit,
            _ => Self::Fault(errno.to_string()),
        }
    }
}

impl Halt {
    #[cold]
    pub fn outside(address: usize) -> Self {
        let address = address as i64;
        Self::Fault(format!(
            "address {address} is outside the data space; is a subscript out of range?"
        ))
    }
}

/// A call that has not returned.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Activation {
    pub routine: usize,
    /// The caller's operation.
    pub call: usize,
    /// Where the caller goes on.
    resume: usize,
    /// Where its window of registers begins.
    pub base: usize,
    /// The caller's register for the value, counted from the first of all.
    result: Option<usize>,
    /// The stack before the call, and with the value on it.
    stack: [usize; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Process {
    #[serde(skip)]
    pub program: Arc<Program>,
    pub name: Arc<str>,
    #[serde(with = "serde_bytes")]
    pub memory: Vec<u8>,
    pub registers: Vec<i64>,
    /// Never empty.
    pub calls: Vec<Activation>,
    /// The operation to do next.
    pub next: usize,
    /// The first free byte of the stack.
    pub top: usize,
    pub streams: Streams,
    pub units: Units,
    /// The READ and WRITE statements under way: a function in a list may have its own.
    pub transfers: Vec<Transfer>,
    pub library: library::State,
    /// Whether to pause before the next statement.
    pub pauses: bool,
    /// Whether to pause rather than end, so that a rehearsal can look at what is left.
    pub lingers: bool,
    /// Where its statements are counted, if they are.
    #[serde(skip)]
    pub counter: Option<Counter>,
    begun: bool,
    ending: bool,
}

impl Process {
    pub fn new(launch: Launch) -> Result<Self, String> {
        let Launch { name, program, arguments, seconds } = launch;
        let mut memory = program.image.clone();
        let top = memory.len();
        memory.resize((top + SMALL_MEMORY as usize).min(program.settings.memory as usize), 0);
        let mut process = Self {
            name: name.into(),
            memory,
            registers: Vec::new(),
            calls: Vec::new(),
            next: 0,
            top,
            streams: Streams::default(),
            units: Units::new(program.settings.dialect),
            transfers: Vec::new(),
            library: library::State::new(arguments, seconds % program.settings.rules().day_length),
            pauses: false,
            lingers: false,
            counter: None,
            begun: false,
            ending: false,
            program: program.clone(),
        };
        match process.enter(&program, program.main, 0..0, None, 0) {
            Err(Halt::Fault(why)) => Err(why),
            _ => Ok(process),
        }
    }

    pub fn base(&self) -> usize {
        self.calls.last().map_or(0, |call| call.base)
    }

    pub fn register(&self, register: Register) -> i64 {
        self.registers[self.base() + usize::from(register)]
    }

    pub fn bytes(&self, span: Span) -> Result<&[u8], Halt> {
        self.memory.get(span.range()).ok_or_else(|| Halt::outside(span.address))
    }

    pub fn bytes_mut(&mut self, span: Span) -> Result<&mut [u8], Halt> {
        self.memory.get_mut(span.range()).ok_or_else(|| Halt::outside(span.address))
    }

    /// The integer in a span, whose length gives its size.
    pub fn integer(&self, span: Span) -> Result<i64, Halt> {
        let cell = self.program.settings.integer_cell(span.length);
        cell.load(&self.memory, span.address).ok_or_else(|| Halt::outside(span.address))
    }

    pub fn set_integer(&mut self, span: Span, value: i64) -> Result<(), Halt> {
        let cell = self.program.settings.integer_cell(span.length);
        cell.store(&mut self.memory, span.address, value).ok_or_else(|| Halt::outside(span.address))
    }

    pub fn set_text(&mut self, span: Span, text: &[u8]) -> Result<(), Halt> {
        let room = self.bytes_mut(span)?;
        let length = room.len().min(text.len());
        room[..length].copy_from_slice(&text[..length]);
        room[length..].fill(b' ');
        Ok(())
    }

    /// A zeroed temporary.
    pub fn reserve(&mut self, length: usize) -> Result<Span, Halt> {
        let span = execute::reserve(&self.memory, &mut self.top, length)?;
        self.bytes_mut(span)?.fill(0);
        Ok(span)
    }

    /// Begins a compiled routine, whose arguments are in the registers `arguments`.
    fn enter(
        &mut self,
        program: &Program,
        routine: usize,
        arguments: std::ops::Range<usize>,
        result: Option<usize>,
        resume: usize,
    ) -> Result<(), Halt> {
        let Routine::Compiled(entry) = &program.routines[routine] else { return Ok(()) };
        let (unit, before) = (&program.units[entry.unit], self.top);
        let base = self.registers.len();
        if base + unit.registers > MAX_REGISTERS {
            return Err(execute::stack_full());
        }
        let mut value = self.reserve(RESULT_SIZE)?.pack();
        if let (Some(Type::Character(_)), Some(result)) = (entry.result, result) {
            value = self.registers[result];
        }
        // A dummy that was not passed reads as zero. The real machine gave it whatever lay on the stack.
        let dummies = base + usize::from(FIRST_DUMMY)..base + usize::from(unit.dummies_end);
        let all_passed = arguments.len().min(entry.dummies.len()) == dummies.len();
        let missing = if all_passed { 0 } else { self.reserve(RESULT_SIZE)?.pack() };
        self.registers.resize(base + unit.registers, 0);
        self.registers[base + usize::from(RESULT)] = value;
        self.registers[dummies].fill(missing);
        for (&dummy, argument) in entry.dummies.iter().zip(arguments) {
            self.registers[base + usize::from(dummy)] = self.registers[argument];
        }
        let stack = [before, self.top];
        self.calls.push(Activation { routine, call: self.next, resume, base, result, stack });
        self.next = entry.start as usize;
        Ok(())
    }

    fn leave(&mut self, program: &Program, choice: i64) -> Result<(), Halt> {
        let [_, .., call] = &self.calls[..] else { return Err(Halt::Exit) };
        if let Some(result) = call.result {
            match program.entry(call.routine).and_then(|entry| entry.result) {
                None => self.registers[result] = choice,
                Some(Type::Character(_)) => {}
                Some(ty) => {
                    let cell = program.settings.cell(ty);
                    for part in 0..2 {
                        let value = cell.load(&self.memory, call.stack[0] + part * cell.size());
                        self.registers[result + part] = value.unwrap_or(0);
                    }
                }
            }
        }
        self.registers.truncate(call.base);
        (self.next, self.top) = (call.resume, call.stack[0]);
        self.calls.pop();
        Ok(())
    }

    fn call(
        &mut self,
        program: &Program,
        system: &mut System<'_>,
        callee: Span,
        arguments: std::ops::Range<usize>,
        result: usize,
    ) -> Result<(), Halt> {
        let routine =
            program.routines.get(callee.address).filter(|_| callee.length == Span::ROUTINE);
        let builtin = match routine {
            Some(Routine::Builtin(builtin)) => builtin,
            Some(Routine::Compiled(_)) => {
                return self.enter(program, callee.address, arguments, Some(result), self.next + 1);
            }
            None => {
                let why =
                    "an argument is called, but no routine was passed: is an array not declared?";
                return Err(Halt::Fault(why.into()));
            }
        };
        let spans = self.registers[arguments].iter().map(|&span| Span::unpack(span));
        let (counts, arguments) = spans.partition(|span| span.length == Span::COUNT);
        let room = Span::unpack(self.registers[result]);
        let outcome = builtin.run(&mut Call { process: self, system, arguments, counts, room })?;
        let Outcome { value, callback, again } = outcome;
        self.registers[result] = value;
        let resume = self.next + usize::from(!again);
        let Some((name, argument)) = callback else {
            self.next = resume;
            return self.streams.flush(system);
        };
        let named = |routine| program.entry(routine).is_some_and(|entry| entry.name == name);
        let routine = (0..program.routines.len()).find(|&routine| named(routine));
        let routine =
            routine.ok_or_else(|| Halt::Fault(format!("the routine {name} is not defined")))?;
        // The second register of the result is free to carry the argument.
        self.registers[result + 1] = argument.pack();
        self.enter(program, routine, result + 1..result + 2, None, resume)
    }

    /// Runs until the budget is spent, a watched statement is next, or something halts it.
    fn advance(
        &mut self,
        program: &Program,
        system: &mut System<'_>,
        budget: &mut u64,
    ) -> Result<Pause<Self>, Halt> {
        self.streams.flush(system)?;
        if self.ending {
            return Err(Halt::Exit);
        }
        if !std::mem::replace(&mut self.begun, true) {
            self.load_core_image(system)?;
        }
        let mut has_much_output = false;
        let counter = self.counter.clone();
        let mut counting = counter.as_ref().map(Counter::open);
        loop {
            let (base, floor) = self.calls.last().map_or((0, 0), |call| (call.base, call.stack[1]));
            let stops_at_each = self.pauses || has_much_output || counting.is_some();
            let mut fuel = if stops_at_each { 0 } else { *budget };
            let granted = fuel;
            let mut core = Core {
                memory: &mut self.memory,
                registers: &mut self.registers[base..],
                top: &mut self.top,
                floor,
            };
            let ran = core.execute(&program.ops, &mut self.next, &mut fuel);
            *budget -= granted - fuel;
            ran?;
            match program.ops[self.next] {
                Op::Statement if *budget == 0 || has_much_output => return Ok(Pause::BudgetSpent),
                Op::Statement if self.pauses => return Ok(Pause::Breakpoint),
                Op::Statement => {
                    counting.iter_mut().for_each(|count| count(self.next));
                    (*budget, self.top, self.next) = (*budget - 1, floor, self.next + 1)
                }
                Op::Call { routine, first, count, result } => {
                    let (callee, first) = (self.register(routine), base + usize::from(first));
                    let (arguments, result) =
                        (first..first + usize::from(count), usize::from(result));
                    self.call(program, system, Span::unpack(callee), arguments, base + result)?;
                }
                Op::Return { choice } => self.leave(program, self.register(choice))?,
                Op::Report { text } => {
                    let text = self.bytes(Span::unpack(self.register(text)))?;
                    system.write(pdp11::STDERR, &[text, b"\n"].concat())?;
                    self.next += 1;
                }
                Op::Stop => return Err(Halt::Exit),
                Op::NoLabel => {
                    return Err(Halt::Fault("no such label was assigned to the variable".into()));
                }
                Op::Undefined => {
                    return Err(Halt::Fault("this calls a routine that is not defined".into()));
                }
                Op::Round => {
                    self.top = floor;
                    self.input_output(Op::Round, system)?;
                }
                op => {
                    self.input_output(op, system)?;
                    has_much_output = system.has_much_output();
                }
            }
        }
    }
}

impl Program {
    pub(super) fn entry(&self, routine: usize) -> Option<&Entry> {
        if let Routine::Compiled(entry) = &self.routines[routine] { Some(entry) } else { None }
    }
}

impl pdp11::Process for Process {
    const MICROSECONDS_PER_STEP: u64 = 20;

    fn run(&mut self, system: &mut System<'_>, budget: &mut u64) -> Pause<Self> {
        let program = self.program.clone();
        match self.advance(&program, system, budget) {
            Ok(pause) => pause,
            Err(Halt::Blocked) => Pause::Blocked,
            Err(Halt::Exit) => {
                self.ending = true;
                match self.streams.flush(system) {
                    Err(Halt::Blocked) => Pause::Blocked,
                    _ if self.lingers => Pause::Breakpoint,
                    _ => match self.save_core_image(system) {
                        Err(errno) => {
                            Pause::Fault(Fault(format!("cannot save the core image: {errno}")))
                        }
                        Ok(()) => Pause::Exited(0),
                    },
                }
            }
            Err(Halt::Fault(why)) => {
                let _ = self.streams.flush(system);
                Pause::Fault(Fault(why + &self.trace()))
            }
        }
    }

    fn describe(&self) -> String {
        format!("{}{}", self.name, self.trace())
    }
}
