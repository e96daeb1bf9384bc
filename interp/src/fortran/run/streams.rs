//! The standard input and output, which are all that can make a process wait.
//!
//! Output is held until the pipe has room. Input is taken only once all that is needed has come, so an
//! operation that has to wait can simply be done again.

use serde::{Deserialize, Serialize};

use std::collections::VecDeque;

use trapdoor_machine::pdp11::{STDIN, STDOUT, System};

use super::Halt;

const MAX_HELD_MEGABYTES: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::fortran) struct Streams {
    input: VecDeque<u8>,
    output: Vec<u8>,
}

/// A look ahead in the standard input, which takes nothing until [`Input::commit`].
pub(in crate::fortran) struct Input<'a, 's> {
    streams: &'a mut Streams,
    system: &'a mut System<'s>,
    position: usize,
    ended: bool,
}

fn check_size(held: usize) -> Result<(), Halt> {
    if held > MAX_HELD_MEGABYTES << 20 {
        return Err(Halt::Fault(format!("one read or write passes {MAX_HELD_MEGABYTES} MB")));
    }
    Ok(())
}

impl Streams {
    pub fn print(&mut self, bytes: &[u8]) -> Result<(), Halt> {
        self.output.extend_from_slice(bytes);
        check_size(self.output.len())
    }

    pub fn flush(&mut self, system: &mut System<'_>) -> Result<(), Halt> {
        if !self.output.is_empty() {
            system.write(STDOUT, &self.output)?;
            self.output.clear();
        }
        Ok(())
    }

    pub fn input<'a, 's>(&'a mut self, system: &'a mut System<'s>) -> Input<'a, 's> {
        Input { streams: self, system, position: 0, ended: false }
    }
}

impl Input<'_, '_> {
    /// `None` at the end of the file.
    pub fn peek(&mut self) -> Result<Option<u8>, Halt> {
        if self.position == self.streams.input.len() && !self.ended {
            check_size(self.position)?;
            self.streams.flush(self.system)?;
            let mut chunk = [0; 512];
            let count = self.system.read(STDIN, &mut chunk)?;
            self.streams.input.extend(&chunk[..count]);
            self.ended = count == 0;
        }
        Ok(self.streams.input.get(self.position).copied())
    }

    pub fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Result<Option<u8>, Halt> {
        let byte = self.peek()?.filter(|&byte| wanted(byte));
        self.position += usize::from(byte.is_some());
        Ok(byte)
    }

    pub fn take(&mut self) -> Result<Option<u8>, Halt> {
        self.take_if(|_| true)
    }

    /// The bytes before the first of `ends`, and which it was: `None` if the file ended first.
    pub fn until(&mut self, ends: &[u8]) -> Result<(Vec<u8>, Option<u8>), Halt> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.take_if(|byte| !ends.contains(&byte))? {
            bytes.push(byte);
        }
        Ok((bytes, self.take()?))
    }

    pub fn commit(self) {
        self.streams.input.drain(..self.position);
    }
}
