//! Arrays by name, for a reader that looks at them at every turn and so must not allocate.

use crate::applesoft::Applesoft;
use crate::applesoft::name::{Kind, Name};
use crate::applesoft::variables::{DIMENSION_COUNT, first_element};

/// An array of strings or integers, as rows and columns. A list has one column.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    basic: &'a Applesoft,
    name: Name,
    first: u16,
    /// How many values the first subscript has.
    pub rows: u16,
    /// The same for the second.
    pub columns: u16,
}

impl Applesoft {
    /// The array with a name such as `AN$` or `MD%`, unless it has more than two dimensions.
    pub fn table(&self, name: &str) -> Option<Table<'_>> {
        let (kind, letters) = match name.as_bytes() {
            [letters @ .., b'$'] => (Kind::String, letters),
            [letters @ .., b'%'] => (Kind::Integer, letters),
            _ => return None,
        };
        let (name, memory) =
            (Name::new(*letters.first()?, letters.get(1).copied(), kind), &self.apple.memory);
        let array = self.array_addresses().find(|&array| memory.word(array) == name.0)?;
        let length = |index| u16::from_be_bytes(memory.array(first_element(array, index)));
        let dimensions = memory.byte(array + DIMENSION_COUNT);
        let (rows, columns) = match dimensions {
            1 => (length(0), 1),
            2 => (length(1), length(0)),
            _ => return None,
        };
        Some(Table { basic: self, name, first: first_element(array, dimensions), rows, columns })
    }
}

impl<'a> Table<'a> {
    #[inline]
    fn address(&self, row: u16, column: u16, kind: Kind) -> Option<u16> {
        let index = column.wrapping_mul(self.rows).wrapping_add(row);
        let exists = row < self.rows && column < self.columns && self.name.kind() == kind;
        exists.then(|| self.first.wrapping_add(index.wrapping_mul(self.name.element_size())))
    }

    /// An element of an array of integers.
    #[inline]
    pub fn integer(&self, row: u16, column: u16) -> Option<i16> {
        let address = self.address(row, column, Kind::Integer)?;
        Some(i16::from_be_bytes(self.basic.apple.memory.array(address)))
    }

    /// An element of a list of strings.
    #[inline]
    pub fn string(&self, row: u16) -> Option<&'a [u8]> {
        let address = self.address(row, 0, Kind::String)?;
        Some(self.basic.bytes_of(self.basic.text_at(address)))
    }
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::Machine;
    use trapdoor_machine::disk::dos33;

    use super::*;
    use crate::applesoft::listing::Program;

    #[test]
    fn a_table_has_the_elements_that_the_program_set() {
        let listing = "1 DIM MD%(3,5),A$(2): MD%(2,4) = -7: A$(1) = \"LAMP\"";
        let program = Program::from_listing(listing).unwrap();
        let mut basic = Applesoft::run_program(&program, dos33::empty_disk()).unwrap();
        basic.run(100);
        let (numbers, names) = (basic.table("MD%").unwrap(), basic.table("A$").unwrap());
        assert_eq!((numbers.rows, numbers.columns, numbers.integer(2, 4)), (4, 6, Some(-7)));
        assert_eq!((numbers.integer(4, 0), numbers.string(0)), (None, None));
        assert_eq!(names.string(1), Some(&b"LAMP"[..]));
        assert!(basic.table("MD$").is_none());
    }
}
