//! Integer BASIC, in the language card of an Apple //e.
//!
//! A line is parsed when it is entered (`grammar`), and each of its tokens says what is to be done:
//! there are a dozen commas. So nothing is compiled or cached. `execute` reads the tokens from
//! memory, and keeps operands in the zero page (`nouns`) and waiting tokens on the 6502's stack.
//!
//! The program ends at HIMEM. A stored line is its length, its number, its tokens and a 1.

mod aid;
pub mod analysis;
mod arithmetic;
mod entries;
mod error;
mod execute;
mod grammar;
pub mod inspect;
mod lines;
pub mod listing;
mod message;
mod nouns;
mod prompt;
mod revise;
mod sweet16;
#[cfg(test)]
mod tests;
mod token;
mod variables;
mod verbs;

use std::sync::Arc;

use trapdoor_machine::apple2::Apple2;
use trapdoor_machine::apple2::key::HIGH_BIT;
use trapdoor_machine::console::Screen;

use error::Flow;
pub(crate) use message::Unsaid;
pub(crate) use revise::revise;

/// A routine of the ROM's, or the action of a token.
type Routine = fn(&mut Integer) -> Flow;

/// An Apple while Integer BASIC has control of it.
pub(crate) struct Integer<'a> {
    pub apple: &'a mut Apple2,
    pub unsaid: &'a mut Unsaid,
    /// The screen as it stood before the last prompt.
    pub prompt_screen: &'a mut Option<Arc<Screen>>,
}

impl Integer<'_> {
    /// JSR to a routine of ours. If control leaves it, its RTS comes to `resume`.
    #[inline(always)]
    fn call(&mut self, resume: u16, routine: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.apple.push_return(resume);
        routine(self)?;
        self.apple.discard(2);
        Ok(())
    }

    /// JMP.
    fn jump<T>(&mut self, address: u16) -> Flow<T> {
        Err(self.apple.jump(address).into())
    }

    #[inline(always)]
    fn byte(&self, address: u16) -> u8 {
        self.apple.memory.byte(address)
    }

    #[inline(always)]
    fn word(&self, address: u16) -> u16 {
        self.apple.memory.word(address)
    }

    #[inline(always)]
    fn set_byte(&mut self, address: u16, value: u8) {
        self.apple.memory.set_byte(address, value);
    }

    #[inline(always)]
    fn set_word(&mut self, address: u16, value: u16) {
        self.apple.memory.set_word(address, value);
    }

    #[inline(always)]
    fn flag(&self, address: u16) -> bool {
        self.byte(address) >= HIGH_BIT
    }

    /// A flag is bit 7 of a byte, whose other bits are its earlier values.
    #[inline(always)]
    fn set_flag(&mut self, address: u16, on: bool) {
        self.set_byte(address, self.byte(address) >> 1 | u8::from(on) << 7);
    }
}
