//! The 64K, with a note of writes to the bytes that somebody's cache depends on.

use serde::{Deserialize, Serialize};

const SIZE: usize = 0x1_0000;

/// Main memory as plain bytes. Soft switches are the business of the bus, not of this type.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<u8>", into = "Vec<u8>")]
pub struct Memory {
    bytes: Box<[u8; SIZE]>,
}

impl Memory {
    /// The byte at an address.
    #[inline(always)]
    pub fn byte(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    /// Changes the byte at an address.
    #[inline(always)]
    pub fn set_byte(&mut self, address: u16, value: u8) {
        self.bytes[usize::from(address)] = value;
    }

    /// The two bytes at an address, low byte first.
    #[inline(always)]
    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }

    /// Changes the two bytes at an address, low byte first.
    #[inline(always)]
    pub fn set_word(&mut self, address: u16, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.set_byte(address, low);
        self.set_byte(address.wrapping_add(1), high);
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self { bytes: Box::new([0; SIZE]) }
    }
}

impl TryFrom<Vec<u8>> for Memory {
    type Error = &'static str;

    fn try_from(bytes: Vec<u8>) -> Result<Self, Self::Error> {
        bytes.try_into().map(|bytes| Self { bytes }).map_err(|_| "memory is not 64K")
    }
}

impl From<Memory> for Vec<u8> {
    fn from(memory: Memory) -> Self {
        memory.bytes.to_vec()
    }
}
