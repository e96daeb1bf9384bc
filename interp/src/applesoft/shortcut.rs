//! One operation for the four that read an element such as `MD%(M,5)`, which is most of what a game's loops do.
//!
//! It stands before them, and leaves to them whatever is not plain: a first use, or an error.

use super::Applesoft;
use super::float::Float;
use super::name::{Kind, Name};
use super::op::{Access, Instruction, Op};
use super::variables::{DIMENSION_COUNT, NAME_SIZE, first_element};

/// How many operations a shortcut passes over.
pub(super) const SPAN: u8 = 4;

/// Puts shortcuts into the phrase whose operations are those from `first` on.
pub(super) fn insert(instructions: &mut Vec<Instruction>, first: usize) {
    for at in (first..instructions.len()).rev() {
        if let Some([variable, subscript, constant, element]) = instructions[at..].first_chunk()
            && let (Op::Real(row), Op::Subscript, Op::Number(column)) =
                (variable.op, subscript.op, constant.op)
            && let Op::Element { name: array, subscripts: 2, access: Access::Read } = element.op
            && array.kind() != Kind::String
            && let Ok(column) = column.to_index()
        {
            let shortcut = Instruction { op: Op::Shortcut { array, row, column }, ..*subscript };
            instructions.insert(at, shortcut);
        }
    }
}

impl Applesoft {
    /// The element, with all that the long way leaves in memory. `depth` is that of the first subscript.
    #[inline(always)]
    pub(super) fn take_shortcut(
        &mut self,
        name: Name,
        row: Name,
        column: u16,
        depth: u8,
    ) -> Option<Float> {
        let (variable, array) = (self.addresses.of_variable(row)?, self.addresses.of_array(name)?);
        let row = self.real_at(variable.wrapping_add(NAME_SIZE)).to_index().ok()?;
        let [dimensions, a, b, c, d] = self.apple.memory.array(array.wrapping_add(DIMENSION_COUNT));
        let (columns, rows) = (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d]));
        if dimensions != 2 || column >= columns || row >= rows {
            return None;
        }
        self.apple.memory.set_unwatched(self.slot(depth), row.to_le_bytes());
        let index = column.wrapping_mul(rows).wrapping_add(row);
        let address = first_element(array, 2).wrapping_add(index.wrapping_mul(name.element_size()));
        self.found(name, address);
        Some(match name.kind() {
            Kind::Integer => self.integer_at(address),
            _ => self.real_at(address),
        })
    }
}
