//! A variable's name as its table entry holds it: two characters, whose top bits give the kind.

use std::fmt;

const FLAG: u8 = 0x80;

/// What a name holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A 40-bit float. Neither top bit is set.
    Real,
    /// A 16-bit integer, high byte first. Both top bits are set.
    Integer,
    /// A descriptor: length and address. The second top bit is set.
    String,
    /// What DEF FN made. The first top bit is set.
    Function,
}

/// The two bytes of a name, read as a word of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub u16);

impl Name {
    pub(super) fn new(first: u8, second: Option<u8>, kind: Kind) -> Self {
        let flag = |set: bool| if set { FLAG } else { 0 };
        let first = first | flag(matches!(kind, Kind::Integer | Kind::Function));
        let second = second.unwrap_or(0) | flag(matches!(kind, Kind::Integer | Kind::String));
        Self(u16::from_le_bytes([first, second]))
    }

    /// The same name after FN.
    pub(super) fn as_function(self) -> Self {
        Self(self.0 | u16::from(FLAG))
    }

    /// What the name holds.
    #[inline(always)]
    pub fn kind(self) -> Kind {
        let [first, second] = self.0.to_le_bytes();
        match [first & FLAG != 0, second & FLAG != 0] {
            [false, false] => Kind::Real,
            [true, true] => Kind::Integer,
            [false, true] => Kind::String,
            [true, false] => Kind::Function,
        }
    }

    /// The bytes in one element of an array of this name.
    #[inline(always)]
    pub(super) fn element_size(self) -> u16 {
        5 - (self.0 >> 7 & 1) - 2 * (self.0 >> 15)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bytes = self.0.to_le_bytes().map(|byte| byte & !FLAG);
        let letters = bytes[..if bytes[1] == 0 { 1 } else { 2 }].escape_ascii();
        match self.kind() {
            Kind::Real => write!(formatter, "{letters}"),
            Kind::Integer => write!(formatter, "{letters}%"),
            Kind::String => write!(formatter, "{letters}$"),
            Kind::Function => write!(formatter, "FN {letters}"),
        }
    }
}
