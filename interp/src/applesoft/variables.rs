//! Simple variables and arrays, where Applesoft keeps them.
//!
//! A simple variable is its name and five bytes. An array is its name, its size in bytes, its
//! number of dimensions, their lengths (last first, high byte first), and its elements, with the
//! first subscript varying fastest. The arrays move up for each new simple variable.

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::{entry, zp};

use super::Applesoft;
use super::error::{BasicError, Exit, Flow, require};
use super::fac::as_integer;
use super::float::Float;
use super::name::Name;
use super::op::Access;

pub(super) const ENTRY_SIZE: u16 = 7;
pub(super) const NAME_SIZE: u16 = 2;
pub(super) const DIMENSION_COUNT: u16 = 4;
const DIMENSIONS: u16 = 5;
/// An array that is used before any DIM has subscripts 0 to 10.
const DEFAULT_LENGTH: u16 = 11;
/// This cache's mark on the bytes that it watches.
const NAMES: u8 = 2;
/// Where the arrays start in the cache.
const ARRAYS: usize = 0x1_0000;

/// The entries found so far, by name. A write to one of their names or to the table's pointers empties it.
#[derive(Default)]
pub(super) struct Addresses {
    by_name: Vec<u16>,
    filled: Vec<usize>,
    pointers: [u8; 6],
}

/// A copy starts empty, like the watch on a copy of memory.
impl Clone for Addresses {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Addresses {
    #[inline(always)]
    fn get(&self, key: usize) -> Option<u16> {
        self.by_name.get(key).copied().filter(|&address| address != 0)
    }

    /// The entry of a simple variable, if it has been found before.
    #[inline(always)]
    pub(super) fn of_variable(&self, name: Name) -> Option<u16> {
        self.get(name.0.into())
    }

    /// The same for an array.
    #[inline(always)]
    pub(super) fn of_array(&self, name: Name) -> Option<u16> {
        self.get(ARRAYS + usize::from(name.0))
    }
}

/// Where an array's elements start.
#[inline(always)]
pub(super) fn first_element(array: u16, dimensions: u8) -> u16 {
    array.wrapping_add(DIMENSIONS + 2 * u16::from(dimensions))
}

impl Applesoft {
    /// Drops the cached addresses if anything but this module has moved the variables.
    #[inline]
    pub(super) fn check_variables(&mut self) {
        let memory = &self.apple.memory;
        if memory.disturbed() & NAMES != 0 || memory.array(zp::VARTAB) != self.addresses.pointers {
            self.forget_addresses();
        }
    }

    fn forget_addresses(&mut self) {
        self.forget_addresses_from(0);
    }

    /// For when the table is as it was up to `first`.
    fn forget_addresses_from(&mut self, first: u16) {
        let (Addresses { by_name, filled, pointers }, memory) =
            (&mut self.addresses, &mut self.apple.memory);
        filled.retain(|&key| {
            let is_kept = by_name[key] < first;
            if !is_kept {
                let entry = usize::from(std::mem::take(&mut by_name[key]));
                memory.unwatch(entry..entry + usize::from(NAME_SIZE), NAMES);
            }
            is_kept
        });
        *pointers = memory.array(zp::VARTAB);
    }

    /// For a cache that was filled from the `previous` memory.
    pub(super) fn keep_addresses_alike(&mut self, previous: &Memory) {
        let memory = &self.apple.memory;
        let is_alike = |address| memory.word(address) == previous.word(address);
        let is_sound = memory.disturbed() & NAMES == 0
            && previous.array(zp::VARTAB) == self.addresses.pointers
            && is_alike(zp::VARTAB);
        let end = memory.word(zp::ARYTAB).min(previous.word(zp::ARYTAB));
        let mut entries = (memory.word(zp::VARTAB)..end).step_by(ENTRY_SIZE.into());
        let mut first = entries.find(|&entry| !is_alike(entry)).unwrap_or(end);
        if first == end && is_alike(zp::ARYTAB) && is_alike(zp::STREND) {
            let is_same = |&array: &u16| is_alike(array) && is_alike(array + NAME_SIZE);
            first = self.array_addresses().find(|array| !is_same(array)).unwrap_or(u16::MAX);
        }
        self.forget_addresses_from(if is_sound { first } else { 0 });
    }

    fn remember(&mut self, key: usize, entry: u16) -> u16 {
        if self.addresses.by_name.is_empty() {
            self.addresses.by_name = vec![0; 2 * ARRAYS];
        }
        if entry >= zp::INPUT_BUFFER {
            self.addresses.by_name[key] = entry;
            self.addresses.filled.push(key);
            self.apple
                .memory
                .watch(entry.into()..usize::from(entry) + usize::from(NAME_SIZE), NAMES);
        }
        entry
    }

    /// Leaves the name and address in the zero page, as PTRGET does.
    #[inline(always)]
    pub(super) fn found(&mut self, name: Name, value: u16) -> u16 {
        self.apple.memory.set_word(zp::VARNAM, name.0);
        self.apple.memory.set_word(zp::VARPNT, value);
        value
    }

    #[inline(always)]
    fn variable_entry(&mut self, name: Name) -> Option<u16> {
        self.addresses.of_variable(name).or_else(|| self.search_variables(name))
    }

    #[inline(never)]
    fn search_variables(&mut self, name: Name) -> Option<u16> {
        let memory = &self.apple.memory;
        let end = memory.word(zp::ARYTAB);
        let mut entry = memory.word(zp::VARTAB);
        self.apple.memory.set_word(zp::VARNAM, name.0);
        while entry != end {
            if self.apple.memory.word(entry) == name.0 {
                return Some(self.remember(name.0.into(), entry));
            }
            let (next, is_past_memory) = entry.overflowing_add(ENTRY_SIZE);
            if is_past_memory {
                // A search that stepped over ARYTAB stops here, and its pointer passes for the value's.
                return Some(next.wrapping_sub(NAME_SIZE));
            }
            entry = next;
        }
        None
    }

    /// The address of a variable's value, or of a zero if there is no such variable.
    #[inline(always)]
    pub(super) fn find_variable(&mut self, name: Name) -> u16 {
        self.variable_entry(name)
            .map_or(entry::ZERO, |entry| self.found(name, entry.wrapping_add(NAME_SIZE)))
    }

    #[inline(always)]
    pub(super) fn find_or_create_variable(&mut self, name: Name) -> Flow<u16> {
        let entry = match self.variable_entry(name) {
            Some(entry) => entry,
            None => self.create_variable(name)?,
        };
        Ok(self.found(name, entry.wrapping_add(NAME_SIZE)))
    }

    #[inline(never)]
    fn create_variable(&mut self, name: Name) -> Flow<u16> {
        self.check_variables();
        let entry = self.apple.memory.word(zp::ARYTAB);
        self.open_gap(entry, ENTRY_SIZE)?;
        let [first, second] = name.0.to_le_bytes();
        self.apple.memory.write(entry, &[first, second, 0, 0, 0, 0, 0]);
        self.apple.memory.set_word(zp::ARYTAB, entry.wrapping_add(ENTRY_SIZE));
        self.forget_addresses_from(entry);
        Ok(entry)
    }

    /// BLTU: moves up all that lies between `start` and the end of the arrays.
    pub(super) fn open_gap(&mut self, start: u16, size: u16) -> Flow {
        let end = self.apple.memory.word(zp::STREND);
        let new_end = end.checked_add(size).ok_or(BasicError::OutOfMemory)?;
        self.make_room(new_end)?;
        self.apple.memory.copy_backward(
            start,
            start.wrapping_add(size),
            end.saturating_sub(start).into(),
        );
        self.store(zp::STREND, new_end.to_le_bytes())
    }

    /// REASON: makes sure that the string heap lies above an address.
    pub(super) fn make_room(&mut self, end: u16) -> Flow {
        if end >= self.apple.memory.word(zp::FRETOP) {
            self.collect_garbage()?;
        }
        require(end < self.apple.memory.word(zp::FRETOP), BasicError::OutOfMemory)
    }

    #[inline(always)]
    pub(super) fn find_array(&mut self, name: Name) -> Flow<Option<u16>> {
        match self.addresses.of_array(name) {
            None => self.search_arrays(name),
            known => Ok(known),
        }
    }

    #[inline(never)]
    fn search_arrays(&mut self, name: Name) -> Flow<Option<u16>> {
        let memory = &self.apple.memory;
        let mut array = memory.word(zp::ARYTAB);
        while array != memory.word(zp::STREND) {
            if memory.word(array) == name.0 {
                return Ok(Some(self.remember(ARRAYS + usize::from(name.0), array)));
            }
            array = match memory.word(array.wrapping_add(NAME_SIZE)) {
                0 => return Err(Exit::Endless),
                size => array.checked_add(size).ok_or(BasicError::BadSubscript)?,
            };
        }
        Ok(None)
    }

    /// The address of an element. All subscripts but the last lie on the stack, up to `depth`.
    #[inline(always)]
    pub(super) fn element(
        &mut self,
        name: Name,
        count: u8,
        last: u16,
        depth: u8,
        access: Access,
    ) -> Flow<u16> {
        let array = match self.find_array(name)? {
            Some(array) if access != Access::Dimension => array,
            Some(_) => return Err(BasicError::Redimensioned.into()),
            None => self.create_array(name, count, last, depth, access)?,
        };
        if access == Access::Dimension {
            // DIM finds no element, so VARPNT stays.
            self.apple.memory.set_word(zp::VARNAM, name.0);
            return Ok(array);
        }
        let memory = &self.apple.memory;
        let length = |index: u16| {
            u16::from_be_bytes(memory.array(array.wrapping_add(DIMENSIONS + 2 * index)))
        };
        let fits = memory.byte(array.wrapping_add(DIMENSION_COUNT)) == count && last < length(0);
        require(fits, BasicError::BadSubscript)?;
        let mut offset = last;
        for index in 1..count {
            let (subscript, length) =
                (memory.word(self.slot(depth - 2 * index)), length(index.into()));
            require(subscript < length, BasicError::BadSubscript)?;
            offset = offset.wrapping_mul(length).wrapping_add(subscript);
        }
        let address =
            first_element(array, count).wrapping_add(offset.wrapping_mul(name.element_size()));
        Ok(self.found(name, address))
    }

    #[inline(never)]
    fn create_array(
        &mut self,
        name: Name,
        count: u8,
        last: u16,
        depth: u8,
        access: Access,
    ) -> Flow<u16> {
        let array = self.apple.memory.word(zp::STREND);
        let length = |index: u8| match index {
            _ if access != Access::Dimension => DEFAULT_LENGTH,
            0 => last + 1,
            _ => self.apple.memory.word(self.slot(depth - 2 * index)).wrapping_add(1),
        };
        let lengths: Vec<u16> = (0..count).map(length).collect();
        // An array that turns out too large leaves this much of its header behind.
        let elements = array.checked_add(first_element(0, count)).ok_or(BasicError::OutOfMemory)?;
        self.make_room(elements)?;
        let shape: Vec<u8> = lengths.iter().flat_map(|length| length.to_be_bytes()).collect();
        self.apple.memory.set_word(array, name.0);
        self.apple.memory.write(array + DIMENSION_COUNT, &[&[count], &shape[..]].concat());
        let bytes =
            lengths.iter().try_fold(name.element_size(), |size, &length| size.checked_mul(length));
        let end =
            bytes.and_then(|bytes| elements.checked_add(bytes)).ok_or(BasicError::OutOfMemory)?;
        self.make_room(end)?;
        self.apple.memory.set_word(array + NAME_SIZE, end - array);
        self.apple.memory.fill(elements, (end - elements).into(), 0);
        self.apple.memory.set_word(zp::STREND, end);
        self.forget_addresses();
        Ok(array)
    }

    #[inline(always)]
    pub(super) fn real_at(&self, address: u16) -> Float {
        let memory = &self.apple.memory;
        Float::unpack_parts(
            memory.byte(address),
            u32::from_be_bytes(memory.array(address.wrapping_add(1))),
        )
    }

    #[inline(always)]
    pub(super) fn integer_at(&self, address: u16) -> Float {
        Float::from_i16(i16::from_be_bytes(self.apple.memory.array(address)))
    }

    /// MOVMF. It gives FAC as that leaves it: rounded.
    #[inline(always)]
    pub(super) fn store_real(&mut self, address: u16, value: Float) -> Flow<Float> {
        let rounded = value.rounded()?;
        let (exponent, rest) = rounded.packed_parts();
        self.apple.memory.set_byte(address, exponent);
        self.apple.memory.set_array(address.wrapping_add(1), rest.to_be_bytes());
        Ok(rounded)
    }

    #[inline(always)]
    pub(super) fn assign_real(&mut self, value: Float) -> Flow<Float> {
        self.store_real(self.apple.memory.word(zp::FORPNT), value)
    }

    #[inline(always)]
    pub(super) fn assign_integer(&mut self, value: Float) -> Flow<Float> {
        // Rounding only shifts the guard byte, and what is left of it takes a negative number down by 1.
        let ((exponent, mantissa, sign, _), guard) = (value.rounded()?.parts(), value.parts().3);
        let rounded = Float::from_parts(exponent, mantissa, sign, guard << 1);
        let integer = rounded.to_i16()?;
        self.apple.memory.set_array(self.apple.memory.word(zp::FORPNT), integer.to_be_bytes());
        Ok(as_integer(rounded, integer.into()))
    }
}
