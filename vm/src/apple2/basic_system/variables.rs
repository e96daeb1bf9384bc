//! Applesoft's variables as BASIC.SYSTEM handles them, for FRE, file buffers, STORE and CHAIN.
//!
//! Its garbage collector is not Applesoft's: it lays strings down in the order of their variables.
//!
//! A VAR file is the length of all variables, the length of the simple ones, the page of HIMEM, the
//! variables, and their strings. The descriptors point where the strings lay, just below HIMEM.

use trapdoor_roms::zp;

use super::error::{Error, Result};
use crate::apple2::Memory;

pub const HEADER: usize = 5;
const SIMPLE_VARIABLE: usize = 7;
const DESCRIPTOR: usize = 3;

/// A copy of all variables and arrays.
pub struct Variables {
    bytes: Vec<u8>,
    /// Where the arrays start.
    simple_length: usize,
    /// The strings, as they lie below `himem`.
    heap: Vec<u8>,
    himem: u16,
}

/// Collects the garbage, and puts HIMEM and the heap at `himem`. Fails if they do not fit there.
pub fn move_heap(memory: &mut Memory, himem: u16) -> Result<()> {
    let variables = Variables::gather(memory, himem, false).ok_or(Error::NO_BUFFERS)?;
    variables.lay_out(memory).ok_or(Error::NO_BUFFERS)
}

impl Variables {
    /// With copies of the strings that lie in the program, so that they can outlive it.
    pub fn capture(memory: &Memory) -> Result<Self> {
        Self::gather(memory, memory.word(zp::MEMSIZ), true).ok_or(Error::TOO_LARGE)
    }

    /// Makes these the variables of the program in memory.
    pub fn restore(mut self, memory: &mut Memory) -> Result<()> {
        let himem = memory.word(zp::MEMSIZ);
        let distance = himem.wrapping_sub(self.himem);
        for at in self.descriptors() {
            self.set_address(at, self.address(at).wrapping_add(distance));
        }
        Self { himem, ..self }.lay_out(memory).ok_or(Error::TOO_LARGE)
    }

    pub fn from_file(file: &[u8]) -> Result<Self> {
        let (&[a, b, c, d, page], rest) = file.split_first_chunk().ok_or(Error::END_OF_DATA)?;
        let (length, simple_length) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
        let (bytes, heap) = rest.split_at_checked(length.into()).ok_or(Error::END_OF_DATA)?;
        Ok(Self {
            bytes: bytes.to_vec(),
            simple_length: simple_length.min(length).into(),
            heap: heap.to_vec(),
            himem: u16::from(page) << 8,
        })
    }

    /// The file, and its auxiliary type: where the variables would start, packed below the strings.
    pub fn to_file(&self) -> (Vec<u8>, u16) {
        let mut moved = Self { bytes: self.bytes.clone(), heap: Vec::new(), ..*self };
        // The header holds a page only, whatever HIMEM: may have been given.
        for at in moved.descriptors() {
            moved.set_address(at, moved.address(at).wrapping_sub(self.himem & 0xFF));
        }
        let lengths = [self.bytes.len(), self.simple_length].map(|n| (n as u16).to_le_bytes());
        let page = [(self.himem >> 8) as u8];
        let file = [lengths.as_flattened(), &page, &moved.bytes, &self.heap].concat();
        let start = self.himem.wrapping_sub((file.len() - HEADER) as u16);
        (file, start)
    }

    fn gather(memory: &Memory, himem: u16, with_literals: bool) -> Option<Self> {
        let [start, arrays, end] = [zp::VARTAB, zp::ARYTAB, zp::STREND].map(|at| memory.word(at));
        let mut this = Self {
            bytes: memory.slice(start, end.checked_sub(start)?.into()).to_vec(),
            simple_length: arrays.min(end).checked_sub(start)?.into(),
            heap: Vec::new(),
            himem,
        };
        let old_heap = end..memory.word(zp::MEMSIZ);
        let (mut strings, literals): (Vec<_>, Vec<_>) =
            this.descriptors().into_iter().partition(|&at| old_heap.contains(&this.address(at)));
        if with_literals {
            strings.extend(literals);
        }
        let mut bottom = himem;
        for at in strings {
            let text = memory.slice(this.address(at), this.bytes[at].into());
            bottom = bottom.checked_sub(text.len() as u16)?;
            this.heap.extend(text.iter().rev());
            this.set_address(at, bottom);
        }
        this.heap.reverse();
        Some(this)
    }

    fn lay_out(&self, memory: &mut Memory) -> Option<()> {
        let start = memory.word(zp::VARTAB);
        let end = start.checked_add(self.bytes.len().try_into().ok()?)?;
        let bottom = self.himem.checked_sub(self.heap.len().try_into().ok()?)?;
        if end > bottom {
            return None;
        }
        memory.write(start, &self.bytes);
        memory.write(bottom, &self.heap);
        memory.set_word(zp::ARYTAB, start + self.simple_length as u16);
        memory.set_word(zp::STREND, end);
        memory.set_word(zp::FRETOP, bottom);
        memory.set_word(zp::MEMSIZ, self.himem);
        Some(())
    }

    /// Where in `bytes` each string that is not empty has its length and address.
    fn descriptors(&self) -> Vec<usize> {
        let is_string = |at: usize| self.bytes[at] < 0x80 && self.bytes[at + 1] >= 0x80;
        let simple = (0..self.simple_length / SIMPLE_VARIABLE).map(|index| index * SIMPLE_VARIABLE);
        let mut places: Vec<_> = simple.filter(|&at| is_string(at)).map(|at| at + 2).collect();
        let mut array = self.simple_length;
        while let Some(&[_, _, low, high, dimensions]) = self.bytes[array..].first_chunk() {
            let first = array + 5 + 2 * usize::from(dimensions);
            let end = array + usize::from(u16::from_le_bytes([low, high]));
            if !(first..=self.bytes.len()).contains(&end) {
                break;
            }
            if is_string(array) {
                places.extend((0..(end - first) / DESCRIPTOR).map(|n| first + n * DESCRIPTOR));
            }
            array = end;
        }
        places.retain(|&at| self.bytes[at] != 0);
        places
    }

    fn address(&self, descriptor: usize) -> u16 {
        u16::from_le_bytes([self.bytes[descriptor + 1], self.bytes[descriptor + 2]])
    }

    fn set_address(&mut self, descriptor: usize, address: u16) {
        self.bytes[descriptor + 1..][..2].copy_from_slice(&address.to_le_bytes());
    }
}
