//! Variables and arrays, read straight from memory.

use std::fmt;

use trapdoor_roms::zp;

use crate::applesoft::Applesoft;
use crate::applesoft::float::Float;
use crate::applesoft::name::{Kind, Name};
use crate::applesoft::variables::{DIMENSION_COUNT, ENTRY_SIZE, NAME_SIZE, first_element};

/// A number or a string. It displays as PRINT shows it, with `{$0D}` for a control character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub(super) kind: Kind,
    /// Empty for zero, as for the empty string.
    pub(super) bytes: Vec<u8>,
}

impl Value {
    /// Whether it is a string.
    pub fn is_string(&self) -> bool {
        self.kind == Kind::String
    }

    /// Whether it is other than zero or the empty string.
    pub fn is_true(&self) -> bool {
        !self.bytes.is_empty()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.kind, &self.bytes[..]) {
            (Kind::String, bytes) => bytes.iter().try_for_each(|&byte| match byte {
                b' '..=b'~' => write!(formatter, "{}", char::from(byte)),
                _ => write!(formatter, "{{${byte:02X}}}"),
            }),
            (_, &[high, low]) => i16::from_be_bytes([high, low]).fmt(formatter),
            (_, bytes) => Float::unpack(bytes.try_into().unwrap_or_default()).fmt(formatter),
        }
    }
}

/// A variable or an element, by name, so that it can be found again wherever it has moved to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub(super) name: Name,
    pub(super) subscripts: Vec<u16>,
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let subscripts: Vec<_> = self.subscripts.iter().map(u16::to_string).collect();
        match subscripts[..] {
            [] => self.name.fmt(formatter),
            _ => write!(formatter, "{}({})", self.name, subscripts.join(",")),
        }
    }
}

/// An array that exists. It displays as its DIM.
#[derive(Clone, Debug)]
pub struct Array {
    name: Name,
    address: u16,
    /// Of each dimension, first subscript first.
    lengths: Vec<u16>,
}

impl Array {
    /// Its name, without parentheses.
    pub fn name(&self) -> String {
        self.name.to_string()
    }

    pub(super) fn cell(&self, mut index: u16) -> Cell {
        let subscript = |&length: &u16| {
            let subscript = index % length.max(1);
            index /= length.max(1);
            subscript
        };
        Cell { name: self.name, subscripts: self.lengths.iter().map(subscript).collect() }
    }

    pub(super) fn cell_at(&self, address: u16) -> Cell {
        self.cell(address.wrapping_sub(self.first()) / self.name.element_size())
    }

    fn first(&self) -> u16 {
        first_element(self.address, self.lengths.len() as u8)
    }

    fn address_of(&self, subscripts: &[u16]) -> Option<u16> {
        let mut pairs = subscripts.iter().zip(&self.lengths).rev();
        let index = pairs.try_fold(0u16, |index, (&subscript, &length)| {
            (subscript < length).then(|| index.wrapping_mul(length).wrapping_add(subscript))
        })?;
        let offset = index.wrapping_mul(self.name.element_size());
        (subscripts.len() == self.lengths.len()).then(|| self.first().wrapping_add(offset))
    }
}

impl fmt::Display for Array {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let subscripts = self.lengths.iter().map(|length| length.wrapping_sub(1)).collect();
        Cell { name: self.name, subscripts }.fmt(formatter)
    }
}

impl Applesoft {
    fn entries(&self) -> impl Iterator<Item = (Name, u16)> {
        let memory = &self.apple.memory;
        let entries = (memory.word(zp::VARTAB)..memory.word(zp::ARYTAB)).step_by(ENTRY_SIZE.into());
        entries.map(|entry| (Name(memory.word(entry)), entry.wrapping_add(NAME_SIZE)))
    }

    pub(in crate::applesoft) fn array_addresses(&self) -> impl Iterator<Item = u16> {
        let memory = &self.apple.memory;
        let next = |&array: &u16| {
            array.checked_add(Some(memory.word(array + NAME_SIZE)).filter(|&size| size > 0)?)
        };
        let end = memory.word(zp::STREND);
        let first = Some(memory.word(zp::ARYTAB));
        let sound = move |array: &u16| *array < end.min(u16::MAX - 0x400);
        std::iter::successors(first.filter(sound), move |array| next(array).filter(sound))
    }

    pub(super) fn array_named(&self, name: Name) -> Option<Array> {
        let found = self.array_addresses().find(|&array| self.apple.memory.word(array) == name.0);
        found.map(|address| self.array_at(address))
    }

    fn array_at(&self, address: u16) -> Array {
        let memory = &self.apple.memory;
        let length = |index| u16::from_be_bytes(memory.array(first_element(address, index)));
        let lengths = (0..memory.byte(address + DIMENSION_COUNT)).rev().map(length).collect();
        Array { name: Name(memory.word(address)), address, lengths }
    }

    /// The simple variables, in the order in which they were made.
    pub fn variables(&self) -> impl Iterator<Item = (Cell, Value)> {
        let variables = self.entries().filter(|(name, _)| name.kind() != Kind::Function);
        variables.map(|(name, address)| {
            (Cell { name, subscripts: Vec::new() }, self.value_at(name.kind(), address))
        })
    }

    /// The arrays, in the order in which they were made.
    pub fn arrays(&self) -> impl Iterator<Item = Array> {
        self.array_addresses().map(|address| self.array_at(address))
    }

    /// The elements of an array, in the order of memory.
    pub fn elements(&self, array: &Array) -> impl Iterator<Item = (Cell, Value)> {
        let count = array.lengths.iter().fold(1, |count: u16, &it| count.saturating_mul(it));
        (0..count).map(|index| {
            let address = array.first().wrapping_add(index.wrapping_mul(array.name.element_size()));
            (array.cell(index), self.value_at(array.name.kind(), address))
        })
    }

    /// What a variable or element holds. One that does not exist holds zero or the empty string.
    pub fn value_of(&self, Cell { name, subscripts }: &Cell) -> Value {
        let address = match subscripts[..] {
            [] => self.entries().find(|entry| entry.0 == *name).map(|entry| entry.1),
            _ => self.array_named(*name).and_then(|array| array.address_of(subscripts)),
        };
        let nothing = || Value { kind: name.kind(), bytes: Vec::new() };
        address.map_or_else(nothing, |address| self.value_at(name.kind(), address))
    }

    pub(super) fn value_at(&self, kind: Kind, address: u16) -> Value {
        let memory = &self.apple.memory;
        let bytes = match kind {
            Kind::String => self.bytes_of(self.text_at(address)),
            Kind::Integer if memory.word(address) != 0 => memory.slice(address, 2),
            Kind::Real if memory.byte(address) != 0 => memory.slice(address, 5),
            _ => &[],
        };
        Value { kind, bytes: bytes.to_vec() }
    }
}
