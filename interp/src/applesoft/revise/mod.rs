//! Changes a line of a program that is running, and keeps its variables, its stack and its place.
//!
//! Typing a line clears all that, because so much points into the text. Here each pointer is found
//! (`pointers`) and made to follow what it points at.

mod pointers;
#[cfg(test)]
mod tests;

use std::ops::Range;

use trapdoor_machine::Machine;
use trapdoor_roms::zp;

use super::inspect::Upcoming;
use super::listing::{HEADER, Line};
use super::tokenizer::Context;
use super::{Applesoft, lines, scan};
use crate::revision::{IN_MACHINE_CODE, NO_ROOM, Refusal, Revision, Statements};

/// DOS's SAVE and the ROM's own editing leave up to so many bytes between the program and its variables.
const MOST_SLACK: u16 = 2;
/// The parts of the zero page that Applesoft and DOS leave to a program's own machine code.
const SPARE_ZERO_PAGE: [Range<u16>; 4] = [0x06..0x09, 0x19..0x1F, 0xE0..0xEF, 0xF9..0xFF];
/// How far ahead to look for machine code that uses an address which it has kept.
const TRIAL_STEPS: u64 = 5000;
const ROM_PAGE: u8 = 0xD0;

/// What an edit moves, by the addresses before it.
struct Move<'a> {
    revision: Revision<'a>,
    /// The old line with its header and its zero. Empty where a new line goes in.
    line: Range<u16>,
    /// The end of the program.
    end: u16,
    growth: i16,
    variables: Range<u16>,
    /// How far they go.
    shift: i16,
}

fn statements(tokens: &[u8]) -> Statements<'_> {
    let mut context = Context::default();
    let colons = (0..tokens.len()).filter(move |&at| {
        context.advance(tokens[at]);
        tokens[at] == b':' && context.is_code()
    });
    Statements::new(tokens, colons)
}

impl Applesoft {
    /// Replaces or adds a line of the program in memory, or with no tokens deletes it. A refusal changes nothing.
    pub fn revise(&mut self, number: u16, tokens: &[u8]) -> Result<(), Refusal> {
        let mut copy = self.clone();
        match self.integer() {
            Some(_) => crate::integer::revise(&mut copy.apple, number, tokens)?,
            None => copy.revise_applesoft(number, tokens)?,
        }
        *self = copy;
        Ok(())
    }

    fn revise_applesoft(&mut self, number: u16, tokens: &[u8]) -> Result<(), Refusal> {
        let upcoming = self.upcoming();
        if let Upcoming::Instruction(_) = upcoming {
            return Err(IN_MACHINE_CODE.into());
        }
        let (line, end) = self.extent_of(number)?;
        let old = self.apple.memory.slice(line.start, line.len()).to_vec();
        let old = old.get(HEADER..old.len().saturating_sub(1)).unwrap_or_default();
        let stored = match tokens {
            [] if line.is_empty() => return Err("there is no such line".into()),
            [] => Vec::new(),
            // Any link will do that is no end marker, until the lines are relinked.
            _ => [&[1, 1], &number.to_le_bytes(), tokens, &[0]].concat(),
        };
        let growth = i16::try_from(stored.len() as i64 - line.len() as i64).or(Err(NO_ROOM))?;
        let revision = Revision { old: statements(old), new: statements(tokens) };
        let change = self.plan(revision, line, end, growth)?;
        self.make_way(&change)?;
        self.move_pointers(&change)?;

        let (Move { line, variables, shift, .. }, memory) = (&change, &mut self.apple.memory);
        let rest = memory.slice(line.end, (line.end..end).len()).to_vec();
        let values = memory.slice(variables.start, variables.len()).to_vec();
        memory.write(line.start, &[stored, rest].concat());
        memory.write(variables.start.wrapping_add_signed(*shift), &values);
        lines::relink(memory);
        if matches!(upcoming, Upcoming::Statement { .. })
            && self.text_pointer() == change.line_end()
        {
            self.leave_line();
        }
        Ok(())
    }

    /// Where a line lies or would lie, and where the program ends with whatever follows its last line.
    fn extent_of(&self, number: u16) -> Result<(Range<u16>, u16), Refusal> {
        let (memory, program) = (&self.apple.memory, self.program());
        let start = memory.word(zp::TXTTAB);
        let marker = lines::find(memory, start, u16::MAX).line;
        let is_sound = |line: Line| {
            let address = start.wrapping_add(line.offset as u16);
            usize::from(memory.word(address))
                == usize::from(address) + HEADER + line.tokens.len() + 1
        };
        if !(start..u16::from(ROM_PAGE) << 8).contains(&marker) || !program.lines().all(is_sound) {
            return Err("the links of the program in memory are not in order".into());
        }
        // A program may have its lines out of order, or two of one number.
        let found = program.lines().find(|line| line.number == number);
        let address = |line: Line| start + line.offset as u16;
        let line = match found.map(address) {
            Some(at) => {
                let text = at + HEADER as u16;
                at..text + scan::line_length(memory.tail(text)) as u16 + 1
            }
            None => {
                let at = lines::find(memory, start, number).line;
                at..at
            }
        };
        let end = Some(memory.word(zp::PRGEND)).filter(|&end| end <= memory.word(zp::VARTAB));
        Ok((line, end.unwrap_or(0).max(marker + 2)))
    }

    /// Variables that follow the program go on following it. Those that LOMEM: has set apart move only if they must.
    fn plan<'a>(
        &self,
        revision: Revision<'a>,
        line: Range<u16>,
        end: u16,
        growth: i16,
    ) -> Result<Move<'a>, Refusal> {
        let memory = &self.apple.memory;
        // Until RUN has cleared them, the end of the variables may lie below their start.
        let variables =
            memory.word(zp::VARTAB)..memory.word(zp::STREND).max(memory.word(zp::VARTAB));
        let shift = match variables.start.checked_sub(end) {
            Some(..=MOST_SLACK) => growth,
            Some(gap) => (i32::from(growth) - i32::from(gap)).max(0) as i16,
            None if growth <= 0 => 0,
            None => return Err(NO_ROOM.into()),
        };
        let hooks = [zp::AMPERV + 1, zp::USR + 1, zp::CSW, zp::KSW].map(|it| memory.word(it));
        if growth != 0 && hooks.iter().any(|hook| (line.end..end).contains(hook)) {
            return Err("machine code inside the program would move; keep the line's length".into());
        }
        Ok(Move { revision, line, end, growth, variables, shift })
    }

    /// Sees that the variables can move, and that no string lies in the old line alone.
    fn make_way(&mut self, change: &Move) -> Result<(), Refusal> {
        if change.shift != 0 && self.keeps_address_in(&change.variables) {
            return Err(
                "machine code is about to use the address of a variable, which would move; \
                step on to the end of its work first"
                    .into(),
            );
        }
        self.rescue_strings(change).or(Err(NO_ROOM))?;
        let end = change.variables.end.checked_add_signed(change.shift).ok_or(NO_ROOM)?;
        if change.shift > 0 { self.make_room(end).or(Err(NO_ROOM.into())) } else { Ok(()) }
    }

    /// Whether spoiling what looks like such an address, in the spare zero page, changes what the program does next.
    fn keeps_address_in(&self, range: &Range<u16>) -> bool {
        let outcome = |mut copy: Self| {
            copy.run(TRIAL_STEPS);
            let values = copy.apple.memory.slice(range.start, range.len()).to_vec();
            (values, copy.steps(), copy.take_output().text)
        };
        let is_suspect = |place: &u16| range.contains(&self.apple.memory.word(*place));
        let suspects: Vec<_> = SPARE_ZERO_PAGE.into_iter().flatten().filter(is_suspect).collect();
        let mut spoilt = self.clone();
        suspects.iter().for_each(|place| spoilt.apple.memory.set_byte(place + 1, ROM_PAGE));
        !suspects.is_empty() && outcome(spoilt) != outcome(self.clone())
    }
}
