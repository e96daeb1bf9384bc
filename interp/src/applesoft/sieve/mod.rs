//! Passing over the rounds of a loop in which nothing happens.
//!
//! Most of an adventure's turn is loops like `FOR M = 1 TO NM: IF MD%(M,5) = ROOM THEN ...`. While
//! the elements differ from what is sought, a round changes only its variable, the clock, and scratch
//! bytes that the next such round writes again. So all but the last of those rounds are merely counted.

mod plan;

use trapdoor_machine::apple2::Memory;

pub(super) use plan::plan;

use super::Applesoft;
use super::float::Float;
use super::name::{Kind, Name};
use super::op::Operand;
use super::stack::{LIMIT, LOOP_TEXT, STEP, VARIABLE, top};
use super::token::Token;
use super::variables::{DIMENSION_COUNT, NAME_SIZE, first_element};

/// A step of 1 and its sign, as a frame holds them.
const STEP_OF_ONE: [u8; 6] = [0x81, 0x80, 0, 0, 0, 1];

/// The elements that a loop's variable picks: a column of integers, or a list of strings.
#[derive(Clone, Copy, PartialEq)]
struct Column {
    array: Name,
    index: u16,
}

/// What a column is searched for.
#[derive(Clone, Copy)]
enum Sought {
    Number(Operand),
    String(Name),
}

/// A loop, and what its idle round depends on.
pub(super) struct Sieve {
    variable: Name,
    /// The end of its FOR.
    head: u16,
    /// A round is idle if none of these columns has what is sought.
    guards: Vec<(Column, Sought)>,
    /// The other columns that the round reads.
    others: Vec<Column>,
    steps: u64,
    cycles: u64,
    least_stack_pointer: u8,
}

/// The frame of the newest loop and the end of its FOR, if nothing lies on top of it.
fn newest_loop(memory: &Memory, stack_pointer: u8) -> Option<(u16, u16)> {
    let frame = top(stack_pointer);
    let head = memory.word(frame + LOOP_TEXT).swap_bytes();
    (memory.byte(frame) == Token::For.byte()).then_some((frame, head))
}

/// A number as an integer, if it is exactly one.
#[inline]
fn whole(number: Float) -> Option<i16> {
    number.to_i16().ok().filter(|&it| Float::compare(Float::from_i16(it), number).is_eq())
}

impl Applesoft {
    /// At the start of a round. The count of steps stays below `limit` to the end of the round that is then run.
    /// If it passes over any, it gives FAC as their last NEXT would leave it.
    #[inline(never)]
    pub(super) fn sift(&mut self, sieve: &Sieve, limit: u64) -> Option<Float> {
        let (memory, stack_pointer) = (&self.apple.memory, self.apple.cpu.s);
        let (frame, head) = newest_loop(memory, stack_pointer)?;
        let variable = self.value_address(sieve.variable)?;
        let is_plain = (head, memory.word(frame + VARIABLE)) == (sieve.head, variable)
            && memory.array(frame + STEP) == STEP_OF_ONE
            && !self.is_direct()
            && stack_pointer >= sieve.least_stack_pointer;
        let row = u16::try_from(whole(self.real_at(variable)).filter(|_| is_plain)?).ok()?;
        let affordable = limit.saturating_sub(self.apple.clock.steps) / sieve.steps;
        let mut end = self.real_at(frame + LIMIT).to_index().ok()? + 1;
        end = end.min(row + affordable.min(0x7FFF) as u16);
        for &(column, sought) in &sieve.guards {
            end = self.first_match(column, sought, row, end)?;
            if end <= row + 1 {
                return None;
            }
        }
        for &column in &sieve.others {
            end = end.min(self.column(column)?.1);
        }
        let rounds = u64::from(end.checked_sub(row + 1).filter(|&rounds| rounds > 0)?);
        let fac = self.store_real(variable, Float::from_u16(end - 1)).ok()?;
        let clock = &mut self.apple.clock;
        clock.steps += rounds * sieve.steps;
        clock.spend(rounds * sieve.cycles);
        Some(fac)
    }

    #[inline]
    fn value_address(&self, name: Name) -> Option<u16> {
        Some(self.addresses.of_variable(name)?.wrapping_add(NAME_SIZE))
    }

    /// Where a column starts, and how many rows it has.
    #[inline]
    fn column(&self, Column { array: name, index }: Column) -> Option<(u16, u16)> {
        let array = self.addresses.of_array(name)?;
        let [dimensions, a, b, c, d] = self.apple.memory.array(array.wrapping_add(DIMENSION_COUNT));
        let (last, first) = (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d]));
        let start = first_element(array, dimensions);
        match (name.kind(), dimensions) {
            (Kind::String, 1) => Some((start, last)),
            (Kind::Integer, 2) if index < last => {
                Some((start.checked_add(index.checked_mul(first)?.checked_mul(2)?)?, first))
            }
            _ => None,
        }
    }

    /// The first row from `row` on that has what is sought. It is no further than `end`, or the column's.
    #[inline]
    fn first_match(&self, column: Column, sought: Sought, row: u16, end: u16) -> Option<u16> {
        let (start, rows) = self.column(column)?;
        let size = usize::from(column.array.element_size());
        let count = end.min(rows).checked_sub(row)?;
        let elements = self.apple.memory.tail(start).get(size * usize::from(row)..)?;
        let elements = elements.get(..size * usize::from(count))?;
        let found = match sought {
            Sought::Number(operand) => {
                let number = match operand {
                    Operand::Number(number) => number,
                    Operand::Real(name) => self.real_at(self.value_address(name)?),
                    Operand::Pushed(_) => return None,
                };
                let sought = whole(number)?.to_be_bytes();
                elements.as_chunks().0.iter().position(|&element| element == sought)
            }
            Sought::String(name) => {
                let sought = self.bytes_of(self.text_at(self.value_address(name)?));
                elements.as_chunks().0.iter().position(|&[length, low, high]| {
                    self.apple.memory.slice(u16::from_le_bytes([low, high]), length.into())
                        == sought
                })
            }
        };
        Some(row + found.map_or(count, |found| found as u16))
    }
}
