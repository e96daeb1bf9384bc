//! Changes a line of a program that is running. The lines before it move, and the variables stay.

use std::ops::Range;

use trapdoor_machine::apple2::Apple2;
use trapdoor_roms::integer::{entry, zp};

use super::inspect::Inspector;
use super::lines::HEADER;
use super::listing::stored_line;
use super::token::{Item, Token, items};
use super::verbs::control::{Field, MOST_OPEN};
use crate::applesoft::inspect::Upcoming;
use crate::revision::{
    IN_MACHINE_CODE, NO_ROOM, Refusal, Revision, Statements, UNDER_WAY, still_needed,
};

fn statements(tokens: &[u8]) -> Statements<'_> {
    let colons = items(tokens).filter(|(item, _)| *item == Item::Token(Token::Colon));
    Statements::new(tokens, colons.map(|(_, end)| end - 1))
}

/// What an edit moves, by the addresses before it.
struct Move<'a> {
    revision: Revision<'a>,
    /// The start of the program.
    first: u16,
    /// Empty where a new line goes in.
    line: Range<u16>,
    /// Where the new line starts.
    start: u16,
}

impl Move<'_> {
    /// The start of a line, or any address before the line that changes.
    fn moved(&self, address: u16) -> u16 {
        let moves = (self.first..self.line.end).contains(&address);
        if moves { address.wrapping_add(self.start).wrapping_sub(self.line.start) } else { address }
    }

    /// A place in the text, which in the line that changes is where `find` says.
    fn follow(&self, address: u16, find: impl Fn(usize) -> Option<usize>) -> Option<u16> {
        if !(self.line.start + HEADER..self.line.end).contains(&address) {
            return Some(self.moved(address));
        }
        Some(self.start + HEADER + find((address - self.line.start - HEADER).into())? as u16)
    }

    fn end_of(&self, address: u16, keyword: Token) -> Result<u16, Refusal> {
        let is_kind = |it: &[u8]| items(it).any(|(item, _)| item == Item::Token(keyword));
        let end = |offset| Some(self.revision.counterpart(offset, is_kind)?.end);
        self.follow(address, end).ok_or_else(|| still_needed(keyword.text()))
    }
}

/// Replaces or adds a line, or with no tokens deletes it. After a refusal the machine is spoilt.
pub(crate) fn revise(apple: &mut Apple2, number: u16, tokens: &[u8]) -> Result<(), Refusal> {
    let basic = Inspector::of(apple).ok_or("Integer BASIC is not running")?;
    let (program, upcoming, running) = (basic.program(), basic.upcoming(), basic.line());
    if let Upcoming::Instruction(_) = upcoming {
        return Err(IN_MACHINE_CODE.into());
    }
    let next = program.lines().find(|line| line.number >= number);
    let old = next.filter(|line| line.number == number).map(|line| line.tokens);
    let stored = match (tokens, old) {
        ([], None) => return Err("there is no such line".into()),
        ([], Some(_)) => Vec::new(),
        _ => stored_line(number, tokens).ok_or("the line is too long; split it")?,
    };
    let memory = &mut apple.memory;
    let first = memory.word(zp::PP);
    let offset = next.map_or(program.bytes().len() - program.tail().len(), |line| line.offset);
    let at = first + offset as u16;
    let line = at..at + old.map_or(0, |tokens| HEADER + tokens.len() as u16 + 1);
    let moved = [&program.bytes()[..offset], &stored].concat();
    let new_first = usize::from(line.end).checked_sub(moved.len()).ok_or(NO_ROOM)? as u16;
    if new_first < memory.word(zp::PV) || line.end > u16::MAX - HEADER {
        return Err(NO_ROOM.into());
    }
    let revision = Revision { old: statements(old.unwrap_or_default()), new: statements(tokens) };
    let change = Move { revision, first, start: line.end - stored.len() as u16, line };

    let tables = [
        (zp::GOSUBNDX, Field::RETURN_LINE, Field::RETURN_PLACE, Token::Gosub),
        (zp::FORNDX, Field::LOOP_LINE, Field::LOOP_PLACE, Token::For),
    ];
    for (count, line, place, keyword) in tables {
        for index in 0..memory.byte(count).min(MOST_OPEN) {
            place.set(memory, index, change.end_of(place.get(memory, index), keyword)?);
            line.set(memory, index, change.moved(line.get(memory, index)));
        }
    }
    memory.write(new_first, &moved);
    memory.set_word(zp::PP, new_first);
    memory.set_word(zp::PN, change.moved(memory.word(zp::PN)));
    move_place(apple, &change, running == Some(number))
}

fn move_place(apple: &mut Apple2, change: &Move, is_in_line: bool) -> Result<(), Refusal> {
    let (memory, revision) = (&mut apple.memory, &change.revision);
    let (mut line, mut place) = (change.moved(memory.word(zp::PR)), memory.word(zp::PX));
    if !is_in_line {
        place = change.moved(place);
    } else if apple.cpu.pc != entry::STATEMENT {
        place = change.follow(place, |offset| revision.same_place(offset)).ok_or(UNDER_WAY)?;
    } else {
        let offset = place.wrapping_sub(change.line.start + HEADER - 1);
        match revision.resumption(offset.into())? {
            Some(offset) => place = change.start + HEADER - 1 + offset as u16,
            None if change.line.end == memory.word(zp::HIMEM) => {
                return Err("the program would run off its end; put END there instead".into());
            }
            None => (line, place) = (change.line.end, change.line.end + HEADER - 1),
        }
    }
    memory.set_word(zp::PR, line);
    memory.set_word(zp::PX, place);
    Ok(())
}
