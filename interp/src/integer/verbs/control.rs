//! GOTO, GOSUB, FOR, and the statements that start and stop a program.
//!
//! Subroutines and loops have a table each, so NEXT can close a loop that its caller opened.

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::integer::{entry, zp};

use crate::integer::Integer;
use crate::integer::arithmetic::{add, subtract};
use crate::integer::error::{BasicError, Flow, require};
use crate::integer::lines::HEADER;
use crate::integer::token::Token;

/// The entries of each table, and so the length of its rows.
pub(in crate::integer) const MOST_OPEN: u8 = 16;
const CYCLES_FOR_NEXT: u64 = 650;

/// A column of a table: a row of low bytes, and one of high bytes.
#[derive(Clone, Copy)]
pub(in crate::integer) struct Field(u16);

impl Field {
    const SIZE: u16 = 2 * MOST_OPEN as u16;
    pub const RETURN_PLACE: Self = Self(zp::GOSUBS);
    pub const RETURN_LINE: Self = Self(zp::GOSUBS + Self::SIZE);
    pub const VARIABLE: Self = Self(zp::LOOPS);
    pub const STEP: Self = Self(zp::LOOPS + Self::SIZE);
    pub const LOOP_LINE: Self = Self(zp::LOOPS + 2 * Self::SIZE);
    pub const LOOP_PLACE: Self = Self(zp::LOOPS + 3 * Self::SIZE);
    pub const LIMIT: Self = Self(zp::LOOPS + 4 * Self::SIZE);
    const OF_LOOP: [Self; 5] =
        [Self::VARIABLE, Self::STEP, Self::LOOP_LINE, Self::LOOP_PLACE, Self::LIMIT];

    fn places(self, index: u8) -> [u16; 2] {
        [0, MOST_OPEN.into()].map(|row| self.0 + row + u16::from(index))
    }

    pub fn get(self, memory: &Memory, index: u8) -> u16 {
        u16::from_le_bytes(self.places(index).map(|place| memory.byte(place)))
    }

    pub fn set(self, memory: &mut Memory, index: u8, value: u16) {
        for (place, byte) in self.places(index).into_iter().zip(value.to_le_bytes()) {
            memory.set_byte(place, byte);
        }
    }
}

impl Integer<'_> {
    pub(super) fn go_to_noun(&mut self) -> Flow {
        self.pull_number();
        self.go_to_accumulator()
    }

    pub(in crate::integer) fn go_to_accumulator(&mut self) -> Flow {
        let (start, end) = self.find_line(self.word(zp::PP), self.word(zp::ACC))?;
        require(start != end, BasicError::BadBranch)?;
        self.start_line(start)
    }

    pub(super) fn gosub(&mut self) -> Flow {
        let index = self.byte(zp::GOSUBNDX);
        require(index < MOST_OPEN, BasicError::Gosubs)?;
        self.set_byte(zp::GOSUBNDX, index + 1);
        self.keep_place(index, Field::RETURN_LINE, Field::RETURN_PLACE);
        self.go_to_noun()
    }

    /// Notes the line, and the colon or end of line that has just been read.
    fn keep_place(&mut self, index: u8, line: Field, place: Field) {
        for (field, pointer) in [(line, zp::PR), (place, zp::PX)] {
            let address = self.word(pointer);
            field.set(&mut self.apple.memory, index, address);
        }
    }

    fn go_back(&mut self, index: u8, line: Field, place: Field) -> Flow {
        let memory = &self.apple.memory;
        self.go_on_at(line.get(memory, index), place.get(memory, index).wrapping_sub(1))
    }

    /// POP. Gives the index of the entry that it has dropped.
    pub(super) fn pop(&mut self) -> Flow<u8> {
        let index = self.byte(zp::GOSUBNDX).checked_sub(1).ok_or(BasicError::BadReturn)?;
        self.set_byte(zp::GOSUBNDX, index);
        Ok(index)
    }

    pub(super) fn return_from_gosub(&mut self) -> Flow {
        let index = self.pop()?;
        self.go_back(index, Field::RETURN_LINE, Field::RETURN_PLACE)
    }

    /// FOR. An open loop with the same variable is dropped, but those inside it stay.
    pub(super) fn open_loop(&mut self) -> Flow {
        let mut count = self.byte(zp::FORNDX);
        require(count < MOST_OPEN, BasicError::Fors)?;
        let (variable, flag) = self.pull_address();
        if let Some(same) = self.find_loop(variable) {
            count -= 1;
            let memory = &mut self.apple.memory;
            for (index, field) in
                (same..count).flat_map(|index| Field::OF_LOOP.map(|it| (index, it)))
            {
                field.set(memory, index, field.get(memory, index + 1));
            }
        }
        Field::VARIABLE.set(&mut self.apple.memory, count, variable);
        self.set_byte(zp::FORNDX, count + 1);
        self.push_address(variable, flag)
    }

    fn find_loop(&self, variable: u16) -> Option<u8> {
        (0..self.byte(zp::FORNDX))
            .rfind(|&it| Field::VARIABLE.get(&self.apple.memory, it) == variable)
    }

    fn newest_loop(&self) -> u8 {
        self.byte(zp::FORNDX).wrapping_sub(1)
    }

    pub(super) fn set_limit(&mut self) -> Flow {
        let (index, limit) = (self.newest_loop(), self.pull_unsigned());
        Field::LIMIT.set(&mut self.apple.memory, index, limit);
        self.push_number(1)?;
        self.set_step()
    }

    pub(super) fn set_step(&mut self) -> Flow {
        let (index, step) = (self.newest_loop(), self.pull_unsigned());
        Field::STEP.set(&mut self.apple.memory, index, step);
        self.keep_place(index, Field::LOOP_LINE, Field::LOOP_PLACE);
        Ok(())
    }

    /// NEXT drops the loops inside its own, and all of them if it has none.
    pub(super) fn next(&mut self) -> Flow {
        let (variable, flag) = self.pull_address();
        let found = self.find_loop(variable);
        self.set_byte(zp::FORNDX, found.map_or(0, |index| index + 1));
        let step = Field::STEP.get(&self.apple.memory, found.ok_or(BasicError::BadNext)?);
        self.push_address(variable, flag)?;
        self.push_number(add(self.word(variable).cast_signed(), step.cast_signed())?)?;
        self.apple.clock.spend(CYCLES_FOR_NEXT);
        self.call(entry::NEXT_TEST, Self::assign)?;
        self.test_loop()
    }

    pub(in crate::integer) fn test_loop(&mut self) -> Flow {
        let index = self.newest_loop();
        let [_, step, _, place, limit] =
            Field::OF_LOOP.map(|field| field.get(&self.apple.memory, index));
        // DSP has made this positive, so a loop that it shows goes wrong below zero.
        let excess = subtract(self.word(zp::ACC).cast_signed(), limit.cast_signed())?;
        if if step.cast_signed() < 0 { excess < 0 } else { excess > 0 } {
            self.set_byte(zp::FORNDX, index);
            return Ok(());
        }
        let gap = if self.byte(place) == Token::EndOfLine as u8 { 1 + HEADER } else { 1 };
        if self.byte(place.wrapping_add(gap)) == Token::Next as u8 {
            self.apple.clock.note_idling();
        }
        self.go_back(index, Field::LOOP_LINE, Field::LOOP_PLACE)
    }

    pub(super) fn end(&mut self) -> Flow {
        self.jump(entry::RESTART)
    }

    pub(in crate::integer) fn run(&mut self) -> Flow {
        self.clear()?;
        self.start_line(self.word(zp::PP))
    }

    /// CON. The original crashes unless ctrl-C stopped the program, and here that is an error.
    pub(in crate::integer) fn resume(&mut self) -> Flow {
        let (line, place) = (self.word(zp::PR), self.word(zp::PN));
        let is_in_line =
            line >= self.word(zp::PP) && place.wrapping_sub(line) < self.byte(line).into();
        require(is_in_line, BasicError::BadBranch)?;
        self.go_on_at(line, place)
    }
}
