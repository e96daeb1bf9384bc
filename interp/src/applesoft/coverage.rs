//! Which lines run, which way their conditions go, and what their strings are compared with.
//!
//! Counting is compiled into the statements when it is asked for, so it costs nothing otherwise.

use std::collections::HashMap;

use trapdoor_machine::apple2::Memory;
use trapdoor_roms::zp;

use super::Applesoft;
use super::fac::descriptor;
use super::float::Float;
use super::inspect::{program_in, starts_line};
use super::listing::Program;
use super::op::{Instruction, Op, Operand};
use crate::tally::Tally;

/// A site's number has to fit in an operation. Programs beyond these are not counted.
const MOST_SITES: usize = 1 << 16;
const MOST_PROGRAMS: usize = 200;
/// Enough for a comparison that goes through a table of words.
const COMPARISONS_PER_SITE: u8 = 100;

/// A place that is counted: the start of a line, or one outcome of an IF or an AND.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// Its index in [`Applesoft::counted_programs`].
    pub program: usize,
    /// The number of its line.
    pub line: u16,
}

/// The sites that have been compiled. They keep their numbers when a program comes back.
#[derive(Default)]
pub(super) struct Sites {
    all: Vec<Site>,
    /// The first number of each place, by its program, its address and how many sites it has.
    numbers: HashMap<(usize, u16, u8), u16>,
    programs: Vec<Program>,
    /// Which of them is in memory, once that has been looked up.
    pub present: Option<usize>,
}

/// What has been counted and noted.
#[derive(Default)]
pub(super) struct Counts {
    pub tally: Tally,
    noted: Vec<u8>,
    comparisons: Vec<[Vec<u8>; 2]>,
}

/// A copy does not count.
impl Clone for Counts {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Sites {
    /// Makes the operations of the statement after `start`, which are those from `first` on, count themselves.
    pub(super) fn instrument(
        &mut self,
        memory: &Memory,
        start: u16,
        instructions: &mut Vec<Instruction>,
        first: usize,
    ) {
        let Some(program) = self.present.or_else(|| self.look_up(memory)) else { return };
        let line = memory.word(zp::CURLIN);
        let statement = instructions.split_off(first);
        let before = |op| Instruction { op, text: start, depth: 0, cycles: 0 };
        let site = Site { program, line };
        let has_condition = statement.iter().any(|it| matches!(it.op, Op::ContinueIfFalse(_)));
        if !has_condition && starts_line(memory, start, line) {
            let number = self.number(site, start, 1);
            instructions.extend(number.map(Op::Count).map(before));
        }
        for instruction in statement {
            let mut sites = |count| self.number(site, instruction.text, count);
            let counted = match instruction.op {
                Op::ContinueIfFalse(end) => sites(2).map(|sites| Op::CountedIf { end, sites }),
                Op::And(Operand::Pushed(left)) => {
                    sites(4).map(|sites| Op::CountedAnd { left, sites })
                }
                Op::And(Operand::Real(right)) => {
                    sites(4).map(|sites| Op::CountedAndReal { right, sites })
                }
                Op::CompareStrings(_, left) => {
                    let noting = sites(1).map(|site| Op::NoteStrings { left, site });
                    instructions.extend(noting.map(before));
                    None
                }
                _ => None,
            };
            instructions.push(Instruction { op: counted.unwrap_or(instruction.op), ..instruction });
        }
    }

    /// The first of `count` numbers for a place.
    fn number(&mut self, site: Site, address: u16, count: u8) -> Option<u16> {
        let key = (site.program, address, count);
        let next = self.all.len();
        if next + usize::from(count) <= MOST_SITES && !self.numbers.contains_key(&key) {
            self.all.resize(next + usize::from(count), site);
            self.numbers.insert(key, next as u16);
        }
        self.numbers.get(&key).copied()
    }

    fn look_up(&mut self, memory: &Memory) -> Option<usize> {
        let program = program_in(memory);
        self.present = self.programs.iter().position(|known| known.has_layout_of(&program));
        if self.present.is_none() && self.programs.len() < MOST_PROGRAMS {
            self.present = Some(self.programs.len());
            self.programs.push(program);
        }
        self.present
    }
}

impl Program {
    /// Whether their lines have the same numbers and lengths. A program that rewrites its own text is still itself.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other]
            .map(|program| program.lines().map(|line| (line.number, line.tokens.len())));
        ours.eq(theirs)
    }
}

impl Applesoft {
    /// Counts from now on. A copy of the machine does not, unless it [inherits](Self::inherit).
    pub fn count_coverage(&mut self) {
        self.code.count_sites(&mut self.apple.memory);
        let (tally, noted) = (Tally::of(MOST_SITES), vec![0; MOST_SITES]);
        self.counts = Counts { tally, noted, comparisons: Vec::new() };
    }

    /// Adds the sites that have been passed since the last call to `hits`.
    pub fn take_hits(&mut self, hits: &mut Vec<u32>) {
        self.counts.tally.take(hits);
    }

    /// The unequal strings that have been compared since the last call. Each comparison tells of only its first few.
    pub fn take_comparisons(&mut self) -> Vec<[Vec<u8>; 2]> {
        std::mem::take(&mut self.counts.comparisons)
    }

    /// Where a hit was.
    pub fn site(&self, site: u32) -> Option<Site> {
        self.code.sites.as_ref()?.all.get(site as usize).copied()
    }

    /// The programs that have run while it counted, each as it first was.
    pub fn counted_programs(&self) -> &[Program] {
        self.code.sites.as_ref().map_or(&[], |sites| &sites.programs)
    }

    /// Counts one of four sites, by which of its operands are true.
    #[inline(always)]
    pub(super) fn counted_and(&mut self, sites: u16, left: Float, right: Float) -> bool {
        let outcome = 2 * u32::from(!left.is_zero()) + u32::from(!right.is_zero());
        self.counts.tally.count(u32::from(sites) + outcome);
        outcome == 3
    }

    #[inline(never)]
    pub(super) fn note_strings(&mut self, site: u16, left: u8, right: Float) {
        let noted = self.counts.noted.get(usize::from(site));
        if noted.is_none_or(|&noted| noted >= COMPARISONS_PER_SITE) {
            return;
        }
        let strings = [self.register_at(self.slot(left), 0), right]
            .map(|operand| self.bytes_of(self.text_at(descriptor(operand))));
        if strings[0] != strings[1] {
            let strings = strings.map(<[u8]>::to_vec);
            self.counts.comparisons.push(strings);
            self.counts.noted[usize::from(site)] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::Machine;
    use trapdoor_machine::disk::dos33;

    use super::*;

    fn counting(listing: &str) -> Applesoft {
        let program = Program::from_listing(listing).unwrap();
        let mut basic = Applesoft::run_program(&program, dos33::empty_disk()).unwrap();
        basic.count_coverage();
        basic
    }

    /// The line of each site that is passed.
    fn hits(basic: &mut Applesoft) -> Vec<u16> {
        let mut hits = Vec::new();
        basic.run(1000);
        basic.take_hits(&mut hits);
        hits.iter().map(|&hit| basic.site(hit).unwrap().line).collect()
    }

    #[test]
    fn lines_and_both_ways_of_a_condition_are_counted() {
        let mut basic =
            counting("10 FOR I = 1 TO 3\n20 IF I = 2 THEN X = 1\n30 NEXT: END\n40 STOP");
        assert_eq!(hits(&mut basic), [10, 20, 30, 20]);
        assert_eq!(hits(&mut basic), [0; 0]);
    }

    #[test]
    fn half_of_a_conjunction_is_a_site_of_its_own() {
        let mut basic = counting("1 FOR I = 0 TO 2\n2 X = X + (I = 1 AND I = 2): NEXT");
        assert_eq!(hits(&mut basic), [1, 2, 2, 2, 2]);
    }

    #[test]
    fn what_a_string_is_compared_with_is_noted() {
        let mut basic = counting("1 A$ = \"NO\": IF A$ = \"NO\" OR A$ = \"XYZZY\" THEN END");
        basic.run(1000);
        assert_eq!(basic.take_comparisons(), [[b"NO".to_vec(), b"XYZZY".to_vec()]]);
    }

    #[test]
    fn a_copy_counts_only_once_it_has_inherited() {
        let mut basic = counting("1 GET A$\n2 GOTO 1");
        hits(&mut basic);
        basic.press(b'A');
        let (mut cold, mut heir) = (basic.clone(), basic.clone());
        heir.inherit(&mut basic);
        assert_eq!(hits(&mut cold), [0; 0]);
        assert_eq!(hits(&mut heir), [2, 1]);
    }
}
