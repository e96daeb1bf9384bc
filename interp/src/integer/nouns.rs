//! The stack of operands, which the original calls nouns. Each has a byte in three rows of the zero page.
//!
//! A noun is a number, or the address of one. A string is two: an address with an offset from it, and a length.

use trapdoor_roms::integer::zp;

use super::Integer;
use super::error::{BasicError, Flow, require};

/// The index of the newest noun while there is none.
pub(super) const NO_NOUNS: u8 = 0x20;
const LAST_PLACE: u8 = 0x27;

/// Characters in memory.
#[derive(Clone, Copy)]
pub(super) struct Text {
    /// The first character of the literal or variable that they are part of.
    pub base: u16,
    pub offset: u8,
    pub length: u8,
}

impl Text {
    pub(super) fn start(self) -> u16 {
        self.base.wrapping_add(self.offset.into())
    }
}

impl Integer<'_> {
    #[inline(always)]
    fn push_noun(&mut self, bytes: [u8; 3]) -> Flow {
        let index = self.byte(zp::XSAVE).checked_sub(1).ok_or(BasicError::TooManyOperands)?;
        self.set_byte(zp::XSAVE, index);
        for (row, byte) in [zp::NOUN_LOW, zp::NOUN_PAGE, zp::NOUN_HIGH].into_iter().zip(bytes) {
            self.set_byte(row + u16::from(index), byte);
        }
        Ok(())
    }

    /// A range of lines, or a line that was patched, takes more nouns than it gave.
    #[inline(always)]
    fn pull_noun(&mut self) -> [u8; 3] {
        let index = self.byte(zp::XSAVE).min(LAST_PLACE);
        self.set_byte(zp::XSAVE, index + 1);
        [zp::NOUN_LOW, zp::NOUN_PAGE, zp::NOUN_HIGH].map(|row| self.byte(row + u16::from(index)))
    }

    #[inline(always)]
    pub(super) fn push_number(&mut self, number: i16) -> Flow {
        let [low, high] = number.to_le_bytes();
        self.push_noun([low, 0, high])
    }

    /// `extra` is a variable's DSP flag, or a string's offset.
    #[inline(always)]
    pub(super) fn push_address(&mut self, address: u16, extra: u8) -> Flow {
        let [low, page] = address.to_le_bytes();
        self.push_noun([low, page, extra])
    }

    pub(super) fn push_text(&mut self, text: Text) -> Flow {
        self.push_address(text.base, text.offset)?;
        self.push_number(text.length.into())
    }

    #[inline(always)]
    pub(super) fn pull_number(&mut self) -> i16 {
        let value = match self.pull_noun() {
            [low, 0, high] => u16::from_le_bytes([low, high]),
            [low, page, _] => self.word(u16::from_le_bytes([low, page])),
        };
        self.set_word(zp::ACC, value);
        value.cast_signed()
    }

    pub(super) fn pull_unsigned(&mut self) -> u16 {
        self.pull_number().cast_unsigned()
    }

    pub(super) fn pull_byte(&mut self) -> Flow<u8> {
        Ok(self.pull_number().try_into().or(Err(BasicError::NotAByte))?)
    }

    /// A byte that must be less than a limit.
    pub(super) fn pull_below(&mut self, limit: u8) -> Flow<u8> {
        let byte = self.pull_byte()?;
        require(byte < limit, BasicError::Range).map(|()| byte)
    }

    #[inline(always)]
    pub(super) fn pull_address(&mut self) -> (u16, u8) {
        let [low, page, extra] = self.pull_noun();
        (u16::from_le_bytes([low, page]), extra)
    }

    pub(super) fn pull_text(&mut self) -> Text {
        let length = self.pull_noun()[0];
        let (base, offset) = self.pull_address();
        Text { base, offset, length }
    }

    pub(super) fn characters_of(&self, text: Text) -> &[u8] {
        self.apple.memory.slice(text.start(), text.length.into())
    }
}
