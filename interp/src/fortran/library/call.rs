//! The arguments of a call on a library routine, and the process that makes it.

use trapdoor_machine::pdp11::{STDERR, System};

use super::{Outcome, done, value};
use crate::fortran::io::{Failure, Purpose, until_zero};
use crate::fortran::run::{Halt, Input, Process};
use crate::fortran::types::{Span, from_real, real};

/// A call on a routine.
pub(in crate::fortran) struct Call<'a, 's> {
    pub process: &'a mut Process,
    pub system: &'a mut System<'s>,
    pub arguments: Vec<Span>,
    /// Each address is the number of elements of an argument.
    pub counts: Vec<Span>,
    /// Where a CHARACTER function leaves its value.
    pub room: Span,
}

impl<'s> Call<'_, 's> {
    pub(super) fn argument(&self, index: usize) -> Result<Span, Halt> {
        let missing =
            || Halt::Fault(format!("the library routine needs an argument {}", index + 1));
        self.arguments.get(index).copied().ok_or_else(missing)
    }

    pub(super) fn integer(&self, index: usize) -> Result<i64, Halt> {
        self.process.integer(self.argument(index)?)
    }

    pub(super) fn integers<const N: usize>(&self) -> Result<[i64; N], Halt> {
        let mut values = [0; N];
        for (index, value) in values.iter_mut().enumerate() {
            *value = self.integer(index)?;
        }
        Ok(values)
    }

    pub(super) fn set_integer(&mut self, index: usize, value: i64) -> Result<(), Halt> {
        self.process.set_integer(self.argument(index)?, value)
    }

    /// The `length` bytes at an argument, whatever its own size.
    pub(super) fn bytes(&self, index: usize, length: i64) -> Result<&[u8], Halt> {
        self.process.bytes(Span::new(self.argument(index)?.address as i64, length))
    }

    /// Whether an argument is there, and not left empty.
    pub(super) fn has(&self, index: usize) -> bool {
        self.arguments.get(index).is_some_and(|&span| span != Span::OMITTED)
    }

    /// Every element of an argument. None if it is not given.
    pub(super) fn elements(&self, index: usize) -> impl Iterator<Item = Span> + use<> {
        let (first, count) = (
            self.arguments.get(index).copied(),
            self.counts.get(index).map_or(1, |count| count.address),
        );
        first
            .filter(|_| self.has(index))
            .into_iter()
            .flat_map(move |first| (0..count).map(move |at| first.step(at)))
    }

    fn whole(&self, index: usize) -> Result<Span, Halt> {
        let (first, count) =
            (self.argument(index)?, self.counts.get(index).map_or(1, |count| count.address));
        Ok(Span { length: first.length.saturating_mul(count), ..first })
    }

    /// All the bytes of a string or an array.
    pub(super) fn text(&self, index: usize) -> Result<&[u8], Halt> {
        self.process.bytes(self.whole(index)?)
    }

    pub(super) fn name(&self, index: usize) -> Result<Vec<u8>, Halt> {
        Ok(until_zero(self.text(index)?).to_vec())
    }

    /// Assigns to a string, if it is given.
    pub(super) fn set_text(
        &mut self,
        index: usize,
        text: impl AsRef<[u8]>,
    ) -> Result<Outcome, Halt> {
        if self.has(index) {
            self.process.set_text(self.whole(index)?, text.as_ref())?;
        }
        value(1)
    }

    /// Stores all of a text from an argument on, which may be an element of an array.
    pub(super) fn put_text(&mut self, index: usize, text: &str) -> Result<Outcome, Halt> {
        let first = self.argument(index)?;
        self.process
            .set_text(Span { length: first.length.max(text.len()), ..first }, text.as_bytes())?;
        done()
    }

    /// Fills an array from its start, if it is given.
    pub(super) fn set_integers(&mut self, index: usize, values: &[i64]) -> Result<Outcome, Halt> {
        for (at, &value) in
            values.iter().enumerate().take(if self.has(index) { values.len() } else { 0 })
        {
            self.process.set_integer(self.argument(index)?.step(at), value)?;
        }
        done()
    }

    /// The value of a CHARACTER function, or else the argument of a subroutine of the same name.
    pub(super) fn give_text(&mut self, index: usize, text: &str) -> Result<Outcome, Halt> {
        if self.has(index) {
            return self.set_text(index, text);
        }
        self.process.set_text(self.room, text.as_bytes())?;
        value(self.room.pack())
    }

    pub(super) fn real(&self, index: usize) -> Result<f64, Halt> {
        let span = self.argument(index)?;
        let cell = self.process.program.settings.real_cell(span.length);
        cell.load(&self.process.memory, span.address)
            .map(real)
            .ok_or_else(|| Halt::outside(span.address))
    }

    pub(super) fn set_real(&mut self, span: Span, number: f64) -> Result<(), Halt> {
        let cell = self.process.program.settings.real_cell(span.length);
        cell.store(&mut self.process.memory, span.address, from_real(number))
            .ok_or_else(|| Halt::outside(span.address))
    }

    pub(super) fn assign(
        &mut self,
        unit: i64,
        name: &[u8],
        purpose: Purpose,
    ) -> Result<Outcome, Halt> {
        self.process.assign(unit, name, purpose, self.system).map_err(Failure::into_halt)?;
        done()
    }

    pub(super) fn input(&mut self) -> Input<'_, 's> {
        self.process.streams.input(self.system)
    }

    /// One byte of the keyboard. A game that is left without keys is over.
    pub(super) fn key(&mut self) -> Result<u8, Halt> {
        let mut input = self.input();
        let key = input.take()?.ok_or(Halt::Exit)?;
        input.commit();
        Ok(key)
    }

    pub(super) fn print(&mut self, text: impl AsRef<[u8]>) -> Result<Outcome, Halt> {
        self.process.streams.print(text.as_ref())?;
        done()
    }

    pub(super) fn complain(&mut self, line: &str) -> Result<(), Halt> {
        Ok(self.system.write(STDERR, format!("{line}\n").as_bytes())?)
    }
}
