//! The phrases compiled so far. It is a cache: a write to any text that it depends on empties it.

use std::ops::Range;

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::zp;

use super::compile::{Checking, compile, compile_with_detours};
use super::coverage::Sites;
use super::error::BasicError;
use super::op::{Detour, Instruction, Op, Phrase, Place};
use super::shortcut;
use super::sieve::{self, Sieve};

/// This cache's mark on the bytes that it watches.
const CODE: u8 = 1;
const ADDRESSES: usize = 0x1_0000;
/// More than the longest program needs. Text that is not cached adds up to it in the end.
const MOST_INSTRUCTIONS: usize = 1 << 17;
/// Text below this is typed, and changes unwatched.
const FIRST_CACHED: u16 = zp::INPUT_BUFFER + 0x100;

/// Where a phrase's instructions start, above the least stack pointer at which they need no check.
/// Zero stands for none.
#[derive(Clone, Copy)]
struct Entry(u32);

impl Entry {
    #[inline(always)]
    fn first(self, stack_pointer: u8) -> Option<usize> {
        (self.0 != 0 && stack_pointer >= self.0 as u8).then_some(self.0 as usize >> 8)
    }
}

#[derive(Default)]
pub(super) struct Code {
    instructions: Vec<Instruction>,
    /// By address: an entry for the statement there, then one for some other phrase.
    entries: Vec<u32>,
    /// Which other phrase that is.
    phrases: Vec<u16>,
    sieves: Vec<Sieve>,
    filled: Vec<usize>,
    watched: Option<Range<usize>>,
    /// TXTTAB when the jumps were resolved.
    program_start: u16,
    /// What its statements count, if they do.
    pub sites: Option<Box<Sites>>,
}

/// A copy starts empty, like the watch on a copy of memory.
impl Clone for Code {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Code {
    #[inline(always)]
    pub(super) fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    #[inline(always)]
    pub(super) fn sieve(&self, index: u32) -> &Sieve {
        &self.sieves[index as usize]
    }

    /// Has all statements compiled afresh, to count themselves.
    pub(super) fn count_sites(&mut self, memory: &mut Memory) {
        self.sites = Some(Box::default());
        self.reset(memory);
    }

    /// For a cache that was filled from the `previous` memory.
    pub(super) fn keep_if_alike(&mut self, memory: &mut Memory, previous: &Memory) {
        let text = self.watched.clone().unwrap_or_default();
        let [ours, theirs] = [&*memory, previous].map(|it| it.slice(text.start as u16, text.len()));
        if ours != theirs {
            self.reset(memory);
        }
    }

    /// The first instruction of a statement, if it is ready to run with this much stack.
    #[inline(always)]
    pub(super) fn statement(&self, start: u16, stack_pointer: u8) -> Option<usize> {
        Entry(*self.entries.get(usize::from(start))?).first(stack_pointer)
    }

    /// The first instruction of a phrase, which is compiled if need be.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        memory: &mut Memory,
        place: Place,
        stack_pointer: u8,
    ) -> usize {
        let is_ready = place.phrase == Phrase::Statement && !self.is_stale(memory);
        let ready = is_ready.then(|| self.statement(place.start, stack_pointer)).flatten();
        ready.unwrap_or_else(|| self.find_or_compile(memory, place, stack_pointer))
    }

    #[inline(always)]
    fn is_stale(&self, memory: &Memory) -> bool {
        memory.disturbed() & CODE != 0 || memory.word(zp::TXTTAB) != self.program_start
    }

    #[inline(never)]
    fn find_or_compile(&mut self, memory: &mut Memory, place: Place, stack_pointer: u8) -> usize {
        self.reset_if_due(memory);
        let start = usize::from(place.start);
        let slot = if place.phrase == Phrase::Statement { start } else { ADDRESSES + start };
        let mut entry = Entry(self.entries[slot]);
        if entry.0 == 0 || slot != start && self.phrases[start] != place.phrase.key() {
            let first = self.instructions.len();
            if place.phrase == Phrase::Statement && place.start >= FIRST_CACHED {
                self.add_sieve(memory, place.start, stack_pointer);
            }
            entry = self.add(memory, place, Checking::Ahead, first);
            if place.start >= FIRST_CACHED {
                self.entries[slot] = entry.0;
                self.filled.push(slot);
                if slot != start {
                    self.phrases[start] = place.phrase.key();
                }
            }
        }
        entry.first(stack_pointer).unwrap_or_else(|| {
            self.add(memory, place, Checking::AsItGoes, self.instructions.len()).0 as usize >> 8
        })
    }

    /// The first instruction of a phrase that goes on elsewhere after some of its USRs. It is not cached.
    pub(super) fn prepare_detoured(
        &mut self,
        memory: &mut Memory,
        place: Place,
        detours: &[Detour],
    ) -> usize {
        self.reset_if_due(memory);
        let first = self.instructions.len();
        compile_with_detours(memory, place, Checking::AsItGoes, detours, &mut self.instructions);
        first
    }

    fn reset_if_due(&mut self, memory: &mut Memory) {
        if self.is_stale(memory) || !(1..=MOST_INSTRUCTIONS).contains(&self.instructions.len()) {
            self.reset(memory);
        }
    }

    fn add_sieve(&mut self, memory: &mut Memory, start: u16, stack_pointer: u8) {
        if let Some((sieve, texts)) = sieve::plan(memory, start, stack_pointer) {
            let op = Op::Sift(self.sieves.len() as u32);
            self.instructions.push(Instruction { op, text: start, depth: 0, cycles: 0 });
            self.sieves.push(sieve);
            texts.into_iter().for_each(|text| self.depend_on(memory, text));
        }
    }

    /// Compiles a phrase whose instructions are those from `first` on.
    fn add(
        &mut self,
        memory: &mut Memory,
        place: Place,
        checking: Checking,
        first: usize,
    ) -> Entry {
        let compiled = compile(memory, place, checking, &mut self.instructions);
        shortcut::insert(&mut self.instructions, first);
        if let Some(sites) = &mut self.sites
            && place.phrase == Phrase::Statement
            && place.start >= FIRST_CACHED
        {
            sites.instrument(memory, place.start, &mut self.instructions, first);
        }
        self.depend_on(memory, compiled.text);
        self.depend_on(memory, compiled.lines_searched);
        Entry((first as u32) << 8 | u32::from(compiled.least_stack_pointer))
    }

    fn depend_on(&mut self, memory: &mut Memory, text: Range<usize>) {
        if text.start >= FIRST_CACHED.into() && !text.is_empty() {
            let all = self.watched.get_or_insert(text.clone());
            *all = all.start.min(text.start)..all.end.max(text.end);
            memory.watch(text, CODE);
        }
    }

    fn reset(&mut self, memory: &mut Memory) {
        memory.unwatch(self.watched.take().unwrap_or_default(), CODE);
        self.program_start = memory.word(zp::TXTTAB);
        if self.entries.is_empty() {
            // Fresh zeros cost nothing until they are touched.
            (self.entries, self.phrases) = (vec![0; 2 * ADDRESSES], vec![0; ADDRESSES]);
        }
        self.filled.drain(..).for_each(|slot| self.entries[slot] = 0);
        self.instructions.clear();
        self.sieves.clear();
        self.sites.iter_mut().for_each(|sites| sites.present = None);
        // No phrase may start at index 0.
        self.instructions.push(Instruction {
            op: Op::Fail(BasicError::Syntax),
            text: 0,
            depth: 0,
            cycles: 0,
        });
    }
}
