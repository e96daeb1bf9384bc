//! Routines that a program may call without defining them.
//!
//! A routine that has to wait for input is simply called again, so it changes nothing until it has all it needs.

mod call;
mod clock;
mod cms;
mod dec;
mod dungeon;
mod standard;
mod tops10;
mod unix;
mod vms;

use serde::{Deserialize, Serialize};

pub(super) use call::Call;

use super::Settings;
use super::run::Halt;
use super::types::{Span, Type, from_real};

/// A set of routines that a recipe can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Hash)]
#[serde(rename_all = "kebab-case")]
pub enum Library {
    /// INIRND and RND, on the `rand` of Seventh Edition Unix.
    UnixRandom,
    /// What Dungeon's three processes had in C.
    DungeonPipes,
    /// What every dialect has.
    Standard,
    /// That of Berkeley's f77, g77 and gfortran.
    Unix,
    /// What DEC's FORTRANs shared.
    Dec,
    /// The system services and run-time library of VMS.
    Vms,
    /// The PDP-10's FORLIB.
    Tops10,
    /// What a program under IBM's CMS could call.
    Cms,
}

type Body = fn(&mut Call<'_, '_>) -> Result<Outcome, Halt>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Builtin {
    body: Body,
    /// Its type as a byte machine has it, where that does not depend on the caller's declaration.
    result: Option<Type>,
    /// The names of its arguments, if a call may use them.
    pub keywords: &'static [&'static str],
    /// Whether only machines with 32 bits had it.
    recent: bool,
}

/// A subroutine, or a function that gives an integer or a logical.
fn routine(body: Body) -> Builtin {
    Builtin { body, result: None, keywords: &[], recent: false }
}

fn function(result: Type, body: Body) -> Builtin {
    Builtin { result: Some(result), ..routine(body) }
}

fn real_function(body: Body) -> Builtin {
    function(Type::Real(4), body)
}

impl Builtin {
    pub fn find(name: &str, settings: &Settings) -> Option<Self> {
        settings.libraries.iter().chain(settings.rules().libraries).find_map(
            |library| match library {
                Library::UnixRandom => standard::unix_random(name).map(routine),
                Library::DungeonPipes => dungeon::find(name).map(routine),
                Library::Standard => standard::find(name),
                Library::Unix => unix::find(name).map(|found| Self { recent: true, ..found }),
                Library::Dec => dec::find(name),
                Library::Vms => vms::find(name),
                Library::Tops10 => tops10::find(name),
                Library::Cms => cms::find(name),
            },
        )
    }

    pub fn needs_long_integers(&self) -> bool {
        self.recent
    }

    /// Every other function gives an integer or a logical, which are alike in a register.
    pub fn result(&self, declared: Option<Type>, settings: &Settings) -> Type {
        match (self.result, declared) {
            (Some(Type::Real(bytes)), _) => Type::Real(settings.sized(bytes)),
            (Some(ty), _) | (None, Some(ty @ Type::Logical(_))) => ty,
            (None, _) => settings.integer(),
        }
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

/// The value of a REAL function.
fn fraction(number: f64) -> Result<Outcome, Halt> {
    value(from_real((number as f32).into()))
}

fn done() -> Result<Outcome, Halt> {
    value(0)
}

/// What the routines remember.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct State {
    pub arguments: Vec<String>,
    /// The time of day, and the days since the usual date.
    seconds: u32,
    pub days: u32,
    /// How often the clock has been read since the keyboard was.
    pub readings: u32,
    /// That of the generators that programs do not seed, so that it comes from the clock.
    system_seed: u32,
    unix_seed: u32,
    minimal_seed: u32,
    /// Whether a routine that waits for the keyboard has sent what comes first.
    listening: bool,
}

impl State {
    pub fn new(arguments: Vec<String>, seconds: u32) -> Self {
        Self {
            arguments,
            seconds,
            days: 0,
            readings: 0,
            system_seed: 524_287 + seconds,
            unix_seed: 1,
            minimal_seed: 1,
            listening: false,
        }
    }

    /// Starts every generator from another number.
    pub fn seed_all(&mut self, dice: u32) {
        let seed = dice % 0x7FFF_FFFE + 1;
        (self.system_seed, self.unix_seed, self.minimal_seed) = (seed, seed, seed);
    }
}
