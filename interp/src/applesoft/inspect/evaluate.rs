//! Runs what the user typed on a copy of the machine, by the routines that the program uses.

use trapdoor_roms::{entry, zp};

use super::{Array, Cell, Value};
use crate::applesoft::code::Code;
use crate::applesoft::error::{BasicError, message};
use crate::applesoft::name::{Kind, Name};
use crate::applesoft::statements::EMPTY_STACK;
use crate::applesoft::tokenizer::{Origin, tokenize};
use crate::applesoft::{Applesoft, scan};

/// No program PEEKs in the cards' shared ROM, and a literal there takes no string space.
const ASIDE: u16 = 0xC800;
const LONGEST: usize = 239;
/// USR gets this many instructions.
const MOST_STEPS: u64 = 1_000_000;

impl Applesoft {
    /// The value of an expression. The error is the message that BASIC would give.
    pub fn value_of_expression(&self, text: &str) -> Result<Value, String> {
        let mut copy = self.try_out(entry::FRMEVL, ASIDE, text)?;
        if copy.noted_kind() == Kind::String {
            return Ok(copy.value_at(Kind::String, copy.fac_descriptor()));
        }
        copy.store_real(ASIDE, copy.fac()).map_err(|_| describe(BasicError::Overflow as u8))?;
        Ok(copy.value_at(Kind::Real, ASIDE))
    }

    /// Fails if an expression is wrong whatever the variables hold.
    pub fn check_expression(&self, text: &str) -> Result<(), String> {
        let lasting = [BasicError::Syntax, BasicError::TypeMismatch].map(|it| describe(it as u8));
        let error = self.value_of_expression(text).err();
        error.filter(|error| lasting.contains(error)).map_or(Ok(()), Err)
    }

    /// The variable or element that some text names, with its subscripts as they are now.
    pub fn cell(&self, text: &str) -> Result<Cell, String> {
        let (name, rest) = split_name(text).ok_or_else(|| describe(BasicError::Syntax as u8))?;
        if let Some(subscripts) = literal_subscripts(&rest) {
            // The array need not have had its DIM yet.
            return Ok(Cell { name, subscripts });
        }
        let copy = self.try_out(entry::PTRGET, ASIDE, text)?;
        let array = copy.array_named(name).ok_or_else(|| describe(BasicError::Syntax as u8))?;
        Ok(array.cell_at(copy.apple.memory.word(zp::VARPNT)))
    }

    /// The array that text such as `A$()` names, if it has that form.
    pub fn array(&self, text: &str) -> Option<Result<Array, String>> {
        let (name, _) = split_name(text).filter(|(_, rest)| rest == b"()")?;
        Some(self.array_named(name).ok_or_else(|| format!("there is no array {name} yet")))
    }

    /// Carries out an assignment such as `A$(2) = "RUG"`. Only variables and strings change.
    pub fn assign(&mut self, text: &str) -> Result<(), String> {
        // A literal in the input buffer is copied to the heap.
        let copy = self.try_out(entry::LET, zp::INPUT_BUFFER, text)?;
        let (from, to) = (&copy.apple.memory, &mut self.apple.memory);
        to.set_array::<8>(zp::VARTAB, from.array(zp::VARTAB));
        for (start, end) in [(zp::VARTAB, zp::STREND), (zp::FRETOP, zp::MEMSIZ)] {
            let (start, end) = (from.word(start), from.word(end));
            to.write(start, from.slice(start, end.saturating_sub(start).into()));
        }
        Ok(())
    }

    /// Changes a byte of RAM.
    pub fn poke(&mut self, address: u16, byte: u8) {
        self.apple.memory.write(address, &[byte]);
    }

    /// A copy of the machine after a routine has read all of `text`, which is put at `place`.
    fn try_out(&self, routine: u16, place: u16, text: &str) -> Result<Self, String> {
        let tokens = tokenize(text.as_bytes(), Origin::File);
        if tokens.len() > LONGEST {
            return Err(format!("longer than the {LONGEST} characters of a line"));
        }
        let (mut copy, mut code) = (self.clone(), Code::default());
        let apple = &mut copy.apple;
        for (address, byte) in (place..).zip(tokens.into_iter().chain([0])) {
            apple.memory.set_byte(address, byte);
        }
        apple.memory.set_word(zp::TXTPTR, place);
        apple.memory.set_byte(zp::TEMPPT, zp::TEMPST as u8);
        apple.clock.limit = apple.clock.steps + MOST_STEPS;
        (apple.cpu.s, apple.cpu.pc) = (EMPTY_STACK, routine);
        apple.push_return(entry::NEWSTT);
        for _ in 0..MOST_STEPS {
            copy.dispatch(&mut code);
            let address = copy.apple.cpu.pc;
            match address {
                _ if copy.apple.stop.is_some() => break,
                entry::ERROR => return Err(describe(copy.apple.cpu.x)),
                entry::NEWSTT if copy.current_byte() == 0 => return Ok(copy),
                entry::NEWSTT => return Err(describe(BasicError::Syntax as u8)),
                _ => {}
            }
        }
        Err("the expression does not come to an end".into())
    }
}

fn describe(code: u8) -> String {
    format!("?{} ERROR", message(code))
}

/// The name that some text starts with, and the tokens after it.
fn split_name(text: &str) -> Option<(Name, Vec<u8>)> {
    let tokens = tokenize(text.as_bytes(), Origin::File);
    scan::name(&tokens).ok().map(|(rest, name)| (name, rest.to_vec()))
}

fn literal_subscripts(tokens: &[u8]) -> Option<Vec<u16>> {
    if tokens.is_empty() {
        return Some(Vec::new());
    }
    let list = str::from_utf8(tokens).ok()?.strip_prefix('(')?.strip_suffix(')')?;
    list.split(',').map(|number| number.parse().ok()).collect()
}
