//! FORTRAN's types, and how their values lie in memory and in registers.
//!
//! A register has 64 bits. It holds an integer or a logical sign-extended, a real of either size as
//! the bits of an `f64`, or a [`Span`]. A complex number takes two registers.

use serde::{Deserialize, Serialize};

use std::fmt;

use super::foreign::{Foreign, WORD};

/// A type, with its size in bytes. That of a complex number is the size of one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Integer(u8),
    Logical(u8),
    Real(u8),
    Complex(u8),
    /// With no length when that is known only at run time.
    Character(Option<u32>),
}

impl Type {
    /// The type of subscripts and counts, which must not wrap.
    pub const WIDE: Self = Self::Integer(8);

    pub fn size(self) -> u32 {
        match self {
            Self::Integer(bytes) | Self::Logical(bytes) | Self::Real(bytes) => bytes.into(),
            Self::Complex(bytes) => 2 * u32::from(bytes),
            Self::Character(length) => length.unwrap_or(0),
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Character(_))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Character(None) => return f.write_str("CHARACTER*(*)"),
            Self::Character(_) => "CHARACTER",
            Self::Integer(_) => "INTEGER",
            Self::Logical(_) => "LOGICAL",
            Self::Real(_) => "REAL",
            Self::Complex(_) => "COMPLEX",
        };
        match *self {
            Self::Integer(WORD) | Self::Logical(WORD) | Self::Real(WORD) | Self::Complex(WORD) => {
                f.write_str(name)
            }
            Self::Real(bytes) if bytes == 2 * WORD => f.write_str("DOUBLE PRECISION"),
            _ => write!(f, "{name}*{}", self.size()),
        }
    }
}

/// The layout of one number in memory. The plain ones are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Hash)]
pub(super) enum Cell {
    Byte,
    Short,
    Long,
    /// The `long` of Unix on the PDP-11: two little-endian words, the high one first.
    HighWordFirst,
    Quad,
    Single,
    Double,
    Foreign(Foreign),
}

impl Cell {
    /// The number at `address`, or `None` outside `memory`.
    #[inline(always)]
    pub fn load(self, memory: &[u8], address: usize) -> Option<i64> {
        let bytes = memory.get(address..)?;
        Some(match self {
            Self::Byte => i8::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Short => i16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::Long => i32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::HighWordFirst => i32::from_le_bytes(*bytes.first_chunk()?).rotate_left(16).into(),
            Self::Quad | Self::Double => i64::from_le_bytes(*bytes.first_chunk()?),
            Self::Single => from_real(widen(u32::from_le_bytes(*bytes.first_chunk()?))),
            Self::Foreign(cell) => cell.load(bytes)?,
        })
    }

    /// Stores the bits of `value` that fit. `None` outside `memory`.
    #[inline(always)]
    pub fn store(self, memory: &mut [u8], address: usize, value: i64) -> Option<()> {
        let bytes = memory.get_mut(address..)?;
        match self {
            Self::Byte => *bytes.first_mut()? = value as u8,
            Self::Short => *bytes.first_chunk_mut()? = (value as i16).to_le_bytes(),
            Self::Long => *bytes.first_chunk_mut()? = (value as i32).to_le_bytes(),
            Self::HighWordFirst => {
                *bytes.first_chunk_mut()? = (value as i32).rotate_left(16).to_le_bytes();
            }
            Self::Quad | Self::Double => *bytes.first_chunk_mut()? = value.to_le_bytes(),
            Self::Single => *bytes.first_chunk_mut()? = (real(value) as f32).to_le_bytes(),
            Self::Foreign(cell) => cell.store(bytes, value)?,
        }
        Some(())
    }

    pub fn size(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Short => 2,
            Self::Long | Self::HighWordFirst | Self::Single => 4,
            Self::Quad | Self::Double => 8,
            Self::Foreign(cell) => cell.size(),
        }
    }

    /// Whether a real in it has no more digits than an `f32`.
    pub fn is_single(self) -> bool {
        self.size() == 4
    }
}

#[inline(always)]
fn widen(single: u32) -> f64 {
    f32::from_bits(single).into()
}

/// A register read as a real.
#[inline(always)]
pub(super) fn real(register: i64) -> f64 {
    f64::from_bits(register as u64)
}

/// A real as a register holds it.
#[inline(always)]
pub(super) fn from_real(value: f64) -> i64 {
    value.to_bits() as i64
}

/// The bits of an integer that takes so many bytes.
#[inline(always)]
pub(super) fn bits_in(bytes: u8) -> u32 {
    if bytes == WORD { 36 } else { 8 * u32::from(bytes) }
}

/// An integer's bits, without copies of its sign above them.
pub(super) fn unsigned(value: i64, bytes: u8) -> u64 {
    value as u64 & u64::MAX >> 64u32.saturating_sub(bits_in(bytes))
}

/// Keeps the low `bytes` of an integer, as overflow does.
#[inline(always)]
pub(super) fn wrap(value: i64, bytes: u8) -> i64 {
    let unused = 64u32.wrapping_sub(bits_in(bytes));
    value.wrapping_shl(unused).wrapping_shr(unused)
}

/// A piece of memory: a string, or an argument with the size of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Span {
    pub address: usize,
    pub length: usize,
}

impl Span {
    /// In place of a length, marks the address as the number of a routine.
    pub const ROUTINE: usize = u32::MAX as usize;
    /// In place of a length, marks the address as the number of elements in an argument of a library routine.
    pub const COUNT: usize = Self::ROUTINE - 1;
    /// An argument that is left empty.
    pub const OMITTED: Self = Self { address: 0, length: 0 };

    /// An address that is out of range stays so, to fault when it is used.
    #[inline(always)]
    pub fn new(address: i64, length: i64) -> Self {
        const FAR: u64 = i32::MAX as u64;
        Self {
            address: (address as u64).min(FAR) as usize,
            length: length.clamp(0, FAR as i64) as usize,
        }
    }

    #[inline(always)]
    pub fn unpack(register: i64) -> Self {
        Self { address: register as u32 as usize, length: (register as u64 >> 32) as usize }
    }

    #[inline(always)]
    pub fn pack(self) -> i64 {
        self.address as i64 | (self.length as i64) << 32
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.address..self.address.saturating_add(self.length)
    }

    /// The span of the same length that lies `count` elements on.
    pub fn step(self, count: usize) -> Self {
        Self { address: self.address.saturating_add(count.saturating_mul(self.length)), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unix_long_has_its_high_word_first() {
        let mut memory = [0; 4];
        Cell::HighWordFirst.store(&mut memory, 0, 0x0102_0304).unwrap();
        assert_eq!(memory, [2, 1, 4, 3]);
        assert_eq!(Cell::HighWordFirst.load(&memory, 0), Some(0x0102_0304));
    }

    #[test]
    fn a_cell_that_crosses_the_end_of_memory_is_refused() {
        assert_eq!(Cell::Short.load(&[0; 4], 3), None);
        assert_eq!(Cell::Byte.store(&mut [0; 4], 4, 1), None);
    }
}
