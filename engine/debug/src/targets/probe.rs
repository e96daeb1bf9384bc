//! Reads a watched thing from any moment's machine, and says how it has changed.

use trapdoor_core::Guest;
use trapdoor_interp::applesoft::inspect::{Cell, Value};
use trapdoor_interp::fortran::Location;
use trapdoor_interp::integer::inspect as integer_basic;
use trapdoor_machine::pdp11::Pid;
use trapdoor_machine::pdp11::cpu::Cpu;

use super::showing::{quoted, quoted_integer};

/// A way to read one thing at any moment.
#[derive(Clone)]
pub struct Probe {
    /// Text from which the same probe can be made again.
    pub name: String,
    pub(crate) place: Place,
}

#[derive(Clone)]
pub(crate) enum Place {
    Cell(Cell),
    /// The BASIC array that the probe's name names.
    Array,
    /// An element of a variable of Integer BASIC, or all of them.
    Integer {
        variable: String,
        index: Option<usize>,
    },
    Byte(u16),
    Fortran(Location),
    Word(Pid, Word),
}

/// BASIC's are values, not bytes, so that garbage collection is no change.
#[derive(PartialEq)]
pub(crate) enum Reading {
    Value(Value),
    Elements(Vec<(Cell, Value)>),
    Integer(Vec<integer_basic::Value>),
    Bytes(Vec<u8>),
    Number(u16),
}

impl Probe {
    /// `None` while the thing does not exist.
    pub(crate) fn read(&self, guest: &Guest) -> Option<Reading> {
        Some(match (&self.place, guest) {
            (Place::Cell(_) | Place::Array, Guest::Apple(apple)) if apple.integer().is_some() => {
                return None;
            }
            (Place::Integer { variable, index }, Guest::Apple(apple)) => {
                Reading::Integer(read_integer(apple.integer()?, variable, *index)?)
            }
            (Place::Cell(cell), Guest::Apple(apple)) => Reading::Value(apple.value_of(cell)),
            (Place::Array, Guest::Apple(apple)) => {
                Reading::Elements(apple.elements(&apple.array(&self.name)?.ok()?).collect())
            }
            (Place::Byte(address), Guest::Apple(apple)) => {
                Reading::Number(apple.apple().memory.byte(*address).into())
            }
            (Place::Fortran(location), Guest::Fortran(fortran)) => {
                Reading::Bytes(fortran.bytes_at(location)?.to_vec())
            }
            (Place::Word(owner, word), Guest::Pdp11(runtime)) => {
                let (_, process) = runtime.processes().find(|(pid, _)| pid == owner)?;
                Reading::Number(word.get(process.cpu()))
            }
            _ => return None,
        })
    }

    pub(crate) fn change(&self, old: Option<&Reading>, new: Option<&Reading>) -> Option<String> {
        let (old, new) = old.zip(new).filter(|(old, new)| old != new)?;
        let (name, old, new) = match (old, new) {
            (Reading::Elements(old), Reading::Elements(new)) => {
                let (old, new) = old.iter().zip(new).find(|(old, new)| old != new)?;
                (new.0.to_string(), quoted(&old.1), quoted(&new.1))
            }
            (Reading::Integer(old), Reading::Integer(new)) => integer_change(&self.name, old, new)?,
            _ => (self.name.clone(), self.show(old), self.show(new)),
        };
        Some(format!("{name}: {old} -> {new}"))
    }

    fn show(&self, reading: &Reading) -> String {
        match (reading, &self.place) {
            (Reading::Value(value), _) => quoted(value),
            (Reading::Bytes(bytes), Place::Fortran(location)) => location.show(bytes),
            (Reading::Number(word), Place::Word(..)) => format!("{word:06o}"),
            (Reading::Number(byte), _) => byte.to_string(),
            _ => String::new(),
        }
    }
}

/// A word that can be read and changed.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    Register(usize),
    Memory(u16),
}

impl Word {
    fn get(self, cpu: &Cpu) -> u16 {
        match self {
            Self::Register(index) => cpu.registers[index],
            Self::Memory(address) => cpu.word(address),
        }
    }
}

/// What a probe finds: one element of a variable, or all of them. `None` if there is no such element yet.
fn read_integer(
    basic: integer_basic::Inspector,
    variable: &str,
    index: Option<usize>,
) -> Option<Vec<integer_basic::Value>> {
    let values = basic.values(variable);
    match index {
        Some(index) => Some(vec![values.get(index)?.clone()]),
        None => Some(values),
    }
}

/// The name, the old value and the new of the first element that differs.
fn integer_change(
    probe: &str,
    old: &[integer_basic::Value],
    new: &[integer_basic::Value],
) -> Option<(String, String, String)> {
    let index = old.iter().zip(new).position(|(old, new)| old != new)?;
    Some((
        probe.replace("()", &format!("({index})")),
        quoted_integer(&old[index]),
        quoted_integer(&new[index]),
    ))
}
