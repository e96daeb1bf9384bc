//! What a compiler's flags would say: the width of INTEGER, the room for data and the dialect.

use std::collections::BTreeMap;

use super::Dialect;
use super::dialect::{Rules, Storage};
use super::foreign::{Foreign, WORD};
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
    /// Whether a backslash in a string begins a C escape.
    pub backslashes: bool,
    /// Whether a line in fixed form goes on past column 72.
    pub long_lines: bool,
    /// Whether what is typed is turned into capitals, also where the dialect's system did not.
    pub capital_keys: bool,
    /// Whether a CALL of a routine that is nowhere defined is a fault when it is reached, rather than an error.
    pub allows_missing: bool,
    /// Whether a routine that tells the player what to type at a shell adds what to type here.
    pub advises: bool,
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
            backslashes: false,
            long_lines: false,
            capital_keys: false,
            allows_missing: false,
            advises: false,
            symbols: BTreeMap::new(),
            libraries: Vec::new(),
        }
    }
}

impl Settings {
    /// The usual settings of a dialect's compiler.
    pub fn of(dialect: Dialect) -> Self {
        Self {
            dialect,
            long_integers: !dialect.is_small(),
            memory: if dialect.is_small() { SMALL_MEMORY } else { LARGEST_MEMORY },
            carriage_control: !matches!(dialect, Dialect::F77 | Dialect::Unix),
            backslashes: dialect == Dialect::Unix,
            ..Self::default()
        }
    }

    pub(super) fn rules(&self) -> &'static Rules {
        self.dialect.rules()
    }

    /// The bytes of a number that a byte machine gives `bytes`. A word machine has only whole words.
    pub(super) fn sized(&self, bytes: u8) -> u8 {
        if self.rules().storage == Storage::Words36 { bytes.div_ceil(4) * WORD } else { bytes }
    }

    pub(super) fn integer(&self) -> Type {
        Type::Integer(self.sized(if self.long_integers { 4 } else { 2 }))
    }

    pub(super) fn logical(&self) -> Type {
        Type::Logical(self.sized(4))
    }

    pub(super) fn real(&self) -> Type {
        Type::Real(self.sized(4))
    }

    pub(super) fn double(&self) -> Type {
        Type::Real(self.sized(8))
    }

    /// The part of a name that counts: FORTRAN IV looks at six characters.
    pub(super) fn significant<'a>(&self, name: &'a str) -> &'a str {
        &name[..name.len().min(self.rules().name_length)]
    }

    /// How a number, a logical or one part of a complex number lies in memory.
    pub(super) fn cell(&self, ty: Type) -> Cell {
        match ty {
            Type::Real(bytes) | Type::Complex(bytes) => self.real_cell(bytes.into()),
            Type::Character(_) => Cell::Byte,
            Type::Integer(bytes) | Type::Logical(bytes) => self.integer_cell(bytes.into()),
        }
    }

    pub(super) fn real_cell(&self, bytes: usize) -> Cell {
        let (single, double) = match self.rules().storage {
            Storage::UnixPdp11 | Storage::LittleEndian => {
                return if bytes < 8 { Cell::Single } else { Cell::Double };
            }
            Storage::Vax => (Foreign::VaxSingle, Foreign::VaxDouble),
            Storage::Words36 => (Foreign::WordSingle, Foreign::WordDouble),
            Storage::Ebcdic => (Foreign::IbmSingle, Foreign::IbmDouble),
        };
        Cell::Foreign(if bytes < 8 { single } else { double })
    }

    pub(super) fn integer_cell(&self, bytes: usize) -> Cell {
        match (self.rules().storage, bytes) {
            (Storage::Words36, 5) => Cell::Foreign(Foreign::Word),
            (Storage::Ebcdic, 1) => Cell::Foreign(Foreign::IbmByte),
            (Storage::Ebcdic, 2) => Cell::Foreign(Foreign::IbmHalf),
            (Storage::Ebcdic, 4) => Cell::Foreign(Foreign::IbmFull),
            (Storage::UnixPdp11, 4) if !self.long_integers => Cell::HighWordFirst,
            (_, 1) => Cell::Byte,
            (_, 4) => Cell::Long,
            (_, 8) => Cell::Quad,
            _ => Cell::Short,
        }
    }

    /// The number that ICHAR gives for a character.
    pub(super) fn code_of(&self, character: u8) -> i64 {
        self.integer_cell(1).load(&[character], 0).unwrap_or(0) & 0xFF
    }

    pub(super) fn character_of(&self, code: i64) -> u8 {
        let mut character = [0];
        self.integer_cell(1).store(&mut character, 0, code);
        character[0]
    }
}
