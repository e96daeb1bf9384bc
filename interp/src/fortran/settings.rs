//! What a compiler's flags would say: the width of INTEGER, the room for data and the dialect.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::library::Library;
use super::types::{Cell, Type};

/// The data space of a PDP-11 process.
pub const SMALL_MEMORY: u32 = 1 << 16;

/// The most data space that a program can ask for.
pub const LARGEST_MEMORY: u32 = 64 << 20;

/// How one program is compiled and run.
#[derive(Clone, Debug, Hash)]
pub struct Settings {
    /// Whether INTEGER has 32 bits instead of 16.
    pub long_integers: bool,
    /// The bytes that variables and the stack may take.
    pub memory: u32,
    /// Whose compiler to follow where they disagree.
    pub dialect: Dialect,
    /// Whether the first character of a printed record moves the paper instead of being printed.
    pub carriage_control: bool,
    /// The preprocessor's symbols and their text.
    pub symbols: BTreeMap<String, String>,
    /// Run-time libraries that are searched before the standard one.
    pub libraries: Vec<Library>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            long_integers: false,
            memory: SMALL_MEMORY,
            dialect: Dialect::F77,
            carriage_control: false,
            symbols: BTreeMap::new(),
            libraries: Vec::new(),
        }
    }
}

/// A family of compilers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// FORTRAN 77 as on Unix.
    #[default]
    F77,
    /// DEC's FORTRAN IV for RT-11.
    Dec,
}

impl Settings {
    pub(super) fn integer(&self) -> Type {
        Type::Integer(if self.long_integers { 4 } else { 2 })
    }

    /// The part of a name that counts: FORTRAN IV looks at six characters.
    pub(super) fn significant<'a>(&self, name: &'a str) -> &'a str {
        if self.dialect == Dialect::Dec { &name[..name.len().min(6)] } else { name }
    }

    /// How a number, a logical or one part of a complex number lies in memory.
    pub(super) fn cell(&self, ty: Type) -> Cell {
        match ty {
            Type::Real(4) | Type::Complex(4) => Cell::Single,
            Type::Real(_) | Type::Complex(_) => Cell::Double,
            Type::Character(_) => Cell::Byte,
            Type::Integer(bytes) | Type::Logical(bytes) => self.integer_cell(bytes.into()),
        }
    }

    pub(super) fn integer_cell(&self, bytes: usize) -> Cell {
        match bytes {
            1 => Cell::Byte,
            4 if self.dialect == Dialect::F77 && !self.long_integers => Cell::HighWordFirst,
            4 => Cell::Long,
            8 => Cell::Quad,
            _ => Cell::Short,
        }
    }
}
