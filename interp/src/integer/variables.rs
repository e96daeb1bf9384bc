//! The variables, which lie from LOMEM up to PV in the order of their first use.
//!
//! Each is its name as the line has it (with the token for `$`), a DSP flag, the address of the
//! next, and its value: numbers low byte first, or characters up to a byte with bit 7 clear.
//! A number is an array of one element, and a string with no DIM has room for one character.

use trapdoor_machine::apple2::Memory;
use trapdoor_machine::apple2::key::HIGH_BIT;
use trapdoor_roms::integer::zp;

use super::Integer;
use super::error::{BasicError, Exit, Flow, require};
use super::nouns::Text;
use super::token::{Token, characters};

/// How far before a value its variable's DSP flag and link lie.
pub(super) const FLAG_OFFSET: u16 = 3;
const LINK_OFFSET: u16 = 2;
const FIRST_SIZE: u16 = 2;
const CYCLES_PER_VARIABLE_PASSED: u64 = 80;
const CYCLES_PER_CHARACTER: u64 = 40;

/// A variable in memory.
#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub name: &'a [u8],
    pub value: u16,
    pub end: u16,
}

impl Variable<'_> {
    pub(super) fn is_string(&self) -> bool {
        self.name.ends_with(&[Token::Dollar as u8])
    }

    pub(super) fn spelling(&self) -> String {
        spelling(self.name)
    }
}

/// A stored name as text.
pub(super) fn spelling(name: &[u8]) -> String {
    let letter = |&byte: &u8| if byte < HIGH_BIT { '$' } else { char::from(byte & !HIGH_BIT) };
    name.iter().map(letter).filter(char::is_ascii_graphic).collect()
}

/// The name that some bytes start with.
#[inline]
pub(super) fn name_at(bytes: &[u8]) -> &[u8] {
    let letters = characters(bytes).len();
    &bytes[..letters + usize::from(bytes.get(letters) == Some(&(Token::Dollar as u8)))]
}

/// The variables, as far as each lies above the one before.
pub(super) fn all(memory: &Memory) -> impl Iterator<Item = Variable<'_>> {
    let (mut next, last) = (memory.word(zp::LOMEM), memory.word(zp::PV));
    std::iter::from_fn(move || {
        // A name is all that comes before a flag. Programs hide shapes and machine code there.
        let entry = memory.tail(Some(next).filter(|&next| next < last)?);
        let name = &entry[..entry.iter().position(|&byte| byte <= 1)?];
        let value = next.checked_add(name.len() as u16)?.checked_add(FLAG_OFFSET)?;
        let end = end_of(memory, value);
        next = if end > next { end } else { last };
        Some(Variable { name, value, end })
    })
}

/// The end of the room of the variable whose value starts at an address.
#[inline]
fn end_of(memory: &Memory, value: u16) -> u16 {
    memory.word(value.wrapping_sub(LINK_OFFSET))
}

/// A string variable's characters, which may run on past its room.
pub(super) fn text_at(memory: &Memory, base: u16) -> Text {
    Text { base, offset: 0, length: characters(memory.slice(base, u8::MAX.into())).len() as u8 }
}

impl Integer<'_> {
    /// Pushes the variable that is named at an address, which exists from now on. Gives the name's length.
    pub(super) fn push_variable(&mut self, at: u16) -> Flow<u16> {
        let memory = &self.apple.memory;
        let name = name_at(memory.tail(at));
        let (mut passed, mut end) = (0, self.word(zp::LOMEM));
        // Names are short, so a loop is quicker than a call to compare them.
        let found = all(memory)
            .inspect(|it| (passed, end) = (passed + 1, it.end))
            .find(|it| it.name.iter().eq(name));
        let length = u16::try_from(name.len()).or(Err(Exit::Endless))?;
        let is_string = name.ends_with(&[Token::Dollar as u8]);
        let value = match found {
            Some(variable) => variable.value,
            None => self.create_variable(end, at, length)?,
        };
        self.apple.clock.spend(passed * CYCLES_PER_VARIABLE_PASSED);
        if is_string {
            self.push_text(text_at(&self.apple.memory, value))?;
        } else {
            self.push_address(value, self.byte(value.wrapping_sub(FLAG_OFFSET)))?;
        }
        Ok(length)
    }

    /// It goes where the search ended, which is not PV once a program has POKEd LOMEM above that.
    #[cold]
    fn create_variable(&mut self, start: u16, name: u16, length: u16) -> Flow<u16> {
        let end = self.take_room(start, u32::from(length) + u32::from(FLAG_OFFSET + FIRST_SIZE))?;
        let name = self.apple.memory.slice(name, length.into());
        let entry = [name, &[0], &end.to_le_bytes(), &[0; FIRST_SIZE as usize]].concat();
        self.apple.memory.write(start, &entry);
        self.set_word(zp::PV, end);
        Ok(end - FIRST_SIZE)
    }

    /// The end of some bytes, which must lie below the program.
    fn take_room(&self, start: u16, size: u32) -> Flow<u16> {
        let end = u32::from(start) + size;
        require(end < self.word(zp::PP).into(), BasicError::MemoryFull).map(|()| end as u16)
    }

    /// DIM, which can change only the newest variable, and clears nothing.
    fn resize(&mut self, value: u16, size: u32) -> Flow {
        let end = self.take_room(value, size)?;
        require(end_of(&self.apple.memory, value) == self.word(zp::PV), BasicError::Dim)?;
        self.set_word(value.wrapping_sub(LINK_OFFSET), end);
        self.set_word(zp::PV, end);
        Ok(())
    }

    pub(super) fn dimension_array(&mut self) -> Flow {
        let last = self.pull_number();
        let size = last.checked_add(1).and_then(|count| count.checked_mul(2)).filter(|_| last >= 0);
        let (value, _) = self.pull_address();
        self.resize(value, size.ok_or(BasicError::Range)?.cast_unsigned().into())
    }

    pub(super) fn dimension_string(&mut self) -> Flow {
        let length = self.pull_byte()?;
        require(length > 0, BasicError::String)?;
        let text = self.pull_text();
        self.resize(text.base, u32::from(length) + 1)
    }

    pub(super) fn element(&mut self) -> Flow {
        let index = u32::from(self.pull_unsigned());
        let (first, flag) = self.pull_address();
        let address = u32::from(first) + 2 * index;
        require(address < end_of(&self.apple.memory, first).into(), BasicError::Range)?;
        self.push_address(address as u16, flag)
    }

    #[inline]
    pub(super) fn assign(&mut self) -> Flow {
        let number = self.pull_unsigned();
        let (address, flag) = self.pull_address();
        self.set_word(address, number);
        if flag == 0 { Ok(()) } else { self.display_number(address) }
    }

    /// Copies a character at a time, so a string that is copied onto itself repeats.
    /// One that does not fit is left with no end.
    pub(super) fn assign_string(&mut self) -> Flow {
        let source = self.pull_text();
        // Any byte with bit 7 clear would do, and the original has this one at hand. It is usually $1E.
        let terminator = self.byte(zp::XSAVE);
        let target = self.pull_text();
        let last = end_of(&self.apple.memory, target.base).wrapping_sub(1);
        let mut place = target.start();
        for index in 0..source.length.into() {
            require(place < last, BasicError::StringOverflow)?;
            self.set_byte(place, self.byte(source.start().wrapping_add(index)));
            place += 1;
        }
        self.set_byte(place, terminator);
        self.apple.clock.spend(u64::from(source.length) * CYCLES_PER_CHARACTER);
        let is_shown = self.byte(target.base.wrapping_sub(FLAG_OFFSET)) != 0;
        if is_shown { self.display_string(target.base) } else { Ok(()) }
    }

    /// Drops the characters before a position, which may lie `past` the last.
    pub(super) fn substring_from(&mut self, past: u8) -> Flow {
        let offset = self.pull_byte()?.checked_sub(1).ok_or(BasicError::String)?;
        let text = self.pull_text();
        require(offset < text.length.saturating_add(past), BasicError::String)?;
        self.push_text(Text { offset, length: text.length - offset, ..text })
    }

    pub(super) fn substring_to(&mut self) -> Flow {
        let (last, text) = (self.pull_byte()?, self.pull_text());
        let length = last.checked_sub(text.offset).filter(|&length| length <= text.length);
        self.push_text(Text { length: length.ok_or(BasicError::String)?, ..text })
    }

    /// CLR.
    pub(super) fn clear(&mut self) -> Flow {
        self.set_word(zp::PV, self.word(zp::LOMEM));
        self.apple.memory.set_array(zp::FORNDX, [0, 0]);
        Ok(())
    }
}
