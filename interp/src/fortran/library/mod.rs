//! Routines that a program may call without defining them.
//!
//! A routine that has to wait for input is simply called again, so it changes nothing until it has all it needs.

mod dungeon;
mod standard;

use serde::{Deserialize, Serialize};
use trapdoor_machine::pdp11::System;

use super::Settings;
use super::run::{Halt, Input, Process};
use super::types::{Span, Type};

/// A set of routines that a recipe can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Hash)]
#[serde(rename_all = "kebab-case")]
pub enum Library {
    /// INIRND and RND, on the `rand` of Seventh Edition Unix.
    UnixRandom,
    /// What Dungeon's three processes had in C.
    DungeonPipes,
}

type Body = fn(&mut Call<'_, '_>) -> Result<Outcome, Halt>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Builtin {
    body: Body,
    /// Its type, where that does not depend on the caller's declaration.
    result: Option<Type>,
}

impl Builtin {
    pub fn find(name: &str, settings: &Settings) -> Option<Self> {
        let asked_for = settings.libraries.iter().find_map(|library| match library {
            Library::UnixRandom => standard::unix_random(name),
            Library::DungeonPipes => dungeon::find(name),
        });
        let body = asked_for.or_else(|| standard::find(name))?;
        Some(Self { body, result: standard::REAL_FUNCTIONS.contains(&name).then_some(Type::REAL) })
    }

    /// Every other function gives an integer or a logical, which are alike in a register.
    pub fn result(&self, declared: Option<Type>, settings: &Settings) -> Type {
        let logical = declared.filter(|ty| matches!(ty, Type::Logical(_)));
        self.result.or(logical).unwrap_or(settings.integer())
    }

    pub fn run(&self, call: &mut Call<'_, '_>) -> Result<Outcome, Halt> {
        (self.body)(call)
    }
}

/// What a routine leaves for the process to do.
#[derive(Default)]
pub(super) struct Outcome {
    pub value: i64,
    /// A routine of the program to call, with its argument.
    pub callback: Option<(&'static str, Span)>,
    /// Whether to come back to this routine rather than go on.
    pub again: bool,
}

fn value(value: i64) -> Result<Outcome, Halt> {
    Ok(Outcome { value, ..Outcome::default() })
}

fn done() -> Result<Outcome, Halt> {
    value(0)
}

/// What the routines remember.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct State {
    arguments: Vec<String>,
    /// The time of day.
    seconds: u32,
    unix_seed: u32,
    minimal_seed: u32,
    /// Whether `listen` has sent the files that come before the keyboard.
    listening: bool,
}

impl State {
    pub fn new(arguments: Vec<String>, seconds: u32) -> Self {
        Self { arguments, seconds, unix_seed: 1, minimal_seed: 1, listening: false }
    }
}

/// A call on a routine.
pub(super) struct Call<'a, 's> {
    pub process: &'a mut Process,
    pub system: &'a mut System<'s>,
    pub arguments: Vec<Span>,
}

impl<'s> Call<'_, 's> {
    fn argument(&self, index: usize) -> Result<Span, Halt> {
        let missing =
            || Halt::Fault(format!("the library routine needs an argument {}", index + 1));
        self.arguments.get(index).copied().ok_or_else(missing)
    }

    fn integer(&self, index: usize) -> Result<i64, Halt> {
        self.process.integer(self.argument(index)?)
    }

    fn integers<const N: usize>(&self) -> Result<[i64; N], Halt> {
        let mut values = [0; N];
        for (index, value) in values.iter_mut().enumerate() {
            *value = self.integer(index)?;
        }
        Ok(values)
    }

    fn set_integer(&mut self, index: usize, value: i64) -> Result<(), Halt> {
        self.process.set_integer(self.argument(index)?, value)
    }

    /// The `length` bytes at an argument, whatever its own size.
    fn bytes(&self, index: usize, length: i64) -> Result<&[u8], Halt> {
        self.process.bytes(Span::new(self.argument(index)?.address as i64, length))
    }

    fn input(&mut self) -> Input<'_, 's> {
        self.process.streams.input(self.system)
    }

    fn print(&mut self, text: impl AsRef<[u8]>) -> Result<Outcome, Halt> {
        self.process.streams.print(text.as_ref())?;
        done()
    }

    fn complain(&mut self, line: &str) -> Result<(), Halt> {
        Ok(self.system.write(trapdoor_machine::pdp11::STDERR, format!("{line}\n").as_bytes())?)
    }
}
