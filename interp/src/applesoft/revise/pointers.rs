//! All that points into the program's text or at its variables, and where an edit takes it.

use std::ops::Range;

use trapdoor_roms::{entry, zp};

use super::Move;
use crate::applesoft::Applesoft;
use crate::applesoft::error::Flow;
use crate::applesoft::heap::Text;
use crate::applesoft::inspect::Frame;
use crate::applesoft::listing::HEADER;
use crate::applesoft::name::{Kind, Name};
use crate::applesoft::stack::{GOSUB_TEXT, LOOP_TEXT, VARIABLE, top};
use crate::applesoft::token::Token;
use crate::applesoft::variables::{ENTRY_SIZE, NAME_SIZE};
use crate::revision::{Refusal, UNDER_WAY, still_needed};

fn position_of(token: Token, statement: &[u8]) -> Option<usize> {
    statement.iter().position(|&byte| byte == token.byte())
}

/// The offsets of the commas between the items of a DATA statement.
fn separators(statement: &[u8]) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    (0..statement.len()).filter(move |&at| {
        is_quoted ^= statement[at] == b'"';
        statement[at] == b',' && !is_quoted
    })
}

impl Move<'_> {
    fn first_token(&self) -> u16 {
        self.line.start + HEADER as u16
    }

    /// Where an address lies among the old line's tokens, its zero included.
    fn offset_of(&self, address: u16) -> Option<usize> {
        let tokens = self.first_token()..self.line.end;
        tokens.contains(&address).then(|| usize::from(address - tokens.start))
    }

    fn address_at(&self, offset: usize) -> u16 {
        self.first_token().wrapping_add(offset as u16)
    }

    /// The zero that ends the new line, or the line before it if there is none.
    pub(super) fn line_end(&self) -> u16 {
        self.line.end.wrapping_add_signed(self.growth).wrapping_sub(1)
    }

    /// Any address outside the line.
    fn moved(&self, address: u16) -> u16 {
        match address {
            _ if (self.line.end..self.end).contains(&address) => {
                address.wrapping_add_signed(self.growth)
            }
            _ if self.variables.contains(&address) => address.wrapping_add_signed(self.shift),
            _ => address,
        }
    }

    /// A place in a statement, which is lost if that statement changes.
    fn within(&self, address: u16) -> Option<u16> {
        let Some(offset) = self.offset_of(address) else { return Some(self.moved(address)) };
        self.revision.same_place(offset).map(|offset| self.address_at(offset))
    }

    /// The byte before a statement that is to be run: a colon, or the last of its line's header.
    fn before(&self, address: u16) -> Result<u16, Refusal> {
        let Some(offset) = self.offset_of(address.wrapping_add(1)) else {
            return Ok(self.moved(address));
        };
        Ok(self.revision.resumption(offset)?.map_or(self.line_end(), |at| self.address_at(at) - 1))
    }

    /// The same for CONT, RESUME and a repeated INPUT, which keep the zero before the line instead.
    fn before_again(&self, address: u16) -> u16 {
        match address.wrapping_add(1) {
            next if next == self.line.start && self.line.is_empty() => self.line_end(),
            next if next == self.line.end && !self.line.is_empty() => self.line_end(),
            _ => match self.before(address) {
                Ok(new) if new != self.first_token() - 1 => new,
                _ => self.line.start.wrapping_sub(1),
            },
        }
    }

    /// A place that `place` finds again in what has become of a statement with this keyword.
    fn in_statement(
        &self,
        address: u16,
        keyword: Token,
        place: impl Fn(&[u8], usize, &[u8]) -> Option<usize>,
    ) -> Result<u16, Refusal> {
        let Some(offset) = self.offset_of(address) else { return Ok(self.moved(address)) };
        let (revision, is_kind) = (&self.revision, |it: &[u8]| position_of(keyword, it).is_some());
        let old = revision.old.span_at(offset);
        let statement = &revision.old.tokens[old.clone()];
        if !is_kind(statement) {
            // It was left over from another program.
            return Ok(self.within(address).unwrap_or(self.line_end()));
        }
        let found = |new: Range<usize>| {
            Some(new.start + place(statement, offset - old.start, &revision.new.tokens[new])?)
        };
        let found = revision.counterpart(offset, is_kind).and_then(found);
        found.map(|offset| self.address_at(offset)).ok_or_else(|| still_needed(keyword.text()))
    }

    fn end_of(&self, address: u16, keyword: Token) -> Result<u16, Refusal> {
        self.in_statement(address, keyword, |_, _, new| Some(new.len()))
    }

    /// READ goes on after as many items as it has taken from this DATA.
    fn data(&self, address: u16) -> Result<u16, Refusal> {
        if address.wrapping_add(1) == self.line.end && !self.line.is_empty() {
            return Ok(self.line_end());
        }
        self.in_statement(address, Token::Data, |old, offset, new| {
            let taken = separators(old).take_while(|&at| at < offset).count();
            Some(separators(new).nth(taken).unwrap_or(new.len()))
        })
    }

    /// A function takes its new body at once, if it has kept its name and parameter.
    fn body(&self, address: u16) -> Result<u16, Refusal> {
        self.in_statement(address, Token::Def, |old, offset, new| {
            let heading = &old[position_of(Token::Def, old)?..offset.min(old.len())];
            let start = position_of(Token::Def, new)?;
            new[start..].starts_with(heading).then_some(start + heading.len())
        })
    }
}

impl Applesoft {
    /// Copies to the heap each literal of the old line that a variable holds and the new line lacks.
    pub(super) fn rescue_strings(&mut self, change: &Move) -> Flow {
        for descriptor in self.string_descriptors()? {
            let text = self.text_at(descriptor);
            if text.length > 0 && change.within(text.address).is_none() {
                let copy = self.allocate(text.length)?;
                self.append(text);
                self.set_text_at(descriptor, copy);
            }
        }
        Ok(())
    }

    /// Gives every pointer the value that it must have after the move.
    pub(super) fn move_pointers(&mut self, change: &Move) -> Result<(), Refusal> {
        self.move_frames(change)?;
        self.move_place(change)?;
        self.move_values(change)?;
        let is_trapping = self.is_trapping_errors();
        let memory = &mut self.apple.memory;
        memory.set_word(zp::DATPTR, change.data(memory.word(zp::DATPTR))?);
        if is_trapping {
            let target = |_: &[u8], _, new: &[u8]| Some(position_of(Token::Onerr, new)? + 2);
            let handler = change.in_statement(memory.word(zp::TXTPSV), Token::Onerr, target)?;
            memory.set_word(zp::TXTPSV, handler);
        }
        for pointer in [zp::OLDTEXT, zp::ERRPOS] {
            memory.set_word(pointer, change.before_again(memory.word(pointer)));
        }
        for pointer in [zp::TXPSV, zp::INPTR, zp::FORPNT, zp::VARPNT] {
            let address = memory.word(pointer);
            memory.set_word(pointer, change.within(address).unwrap_or(address));
        }
        for pointer in [zp::VARTAB, zp::ARYTAB, zp::STREND] {
            memory.set_word(pointer, memory.word(pointer).wrapping_add_signed(change.shift));
        }
        memory.set_word(zp::PRGEND, change.end.wrapping_add_signed(change.growth));
        Ok(())
    }

    fn move_frames(&mut self, change: &Move) -> Result<(), Refusal> {
        let is_between = self.apple.cpu.pc == entry::STATEMENT || self.is_direct();
        let newest = if is_between { self.apple.cpu.s } else { self.apple.memory.byte(zp::REMSTK) };
        for (pointer, frame) in self.frames_from(newest).collect::<Vec<_>>() {
            let (memory, at) = (&mut self.apple.memory, top(pointer));
            match frame {
                Frame::Gosub { .. } => {
                    let text = change.end_of(memory.word(at + GOSUB_TEXT), Token::Gosub)?;
                    memory.set_word(at + GOSUB_TEXT, text);
                }
                Frame::For { .. } => {
                    let text =
                        change.end_of(memory.word(at + LOOP_TEXT).swap_bytes(), Token::For)?;
                    memory.set_word(at + LOOP_TEXT, text.swap_bytes());
                    memory.set_word(at + VARIABLE, change.moved(memory.word(at + VARIABLE)));
                }
                Frame::Debris(_) => {}
            }
        }
        Ok(())
    }

    /// TXTPTR, and a phrase that waits for a key.
    fn move_place(&mut self, change: &Move) -> Result<(), Refusal> {
        let (place, memory) = (self.text_pointer(), &self.apple.memory);
        if self.apple.cpu.pc == entry::STATEMENT {
            self.set_text_pointer(change.before(place)?);
            return Ok(());
        }
        let end = memory.word(zp::OLDTEXT);
        let start = end.wrapping_add(if memory.byte(end) == 0 { HEADER as u16 + 1 } else { 1 });
        if !self.is_direct() {
            change.within(start).ok_or(UNDER_WAY)?;
        }
        // Only a lone poll of the keyboard has no address on the stack.
        let is_poll = self.apple.cpu.pc == entry::PEEK_KEYBOARD && self.suspended.len() == 1;
        let has_strings = || memory.slice(start, (start..place).len()).contains(&b'$');
        if !self.is_direct() && !self.suspended.is_empty() && (!is_poll || has_strings()) {
            return Err("an expression is half evaluated; go back to the statement's start".into());
        }
        for suspension in &mut self.suspended {
            let text = change.within(suspension.text).unwrap_or(suspension.text);
            let distance = text.wrapping_sub(std::mem::replace(&mut suspension.text, text));
            suspension.place.start = suspension.place.start.wrapping_add(distance);
        }
        self.set_text_pointer(change.within(place).unwrap_or(change.line_end()));
        Ok(())
    }

    /// Strings that are literals, and functions.
    fn move_values(&mut self, change: &Move) -> Result<(), Refusal> {
        for descriptor in self.string_descriptors().or(Err("the arrays in memory are damaged"))? {
            let text = self.text_at(descriptor);
            if let Some(address) = change.within(text.address) {
                self.set_text_at(descriptor, Text { address, ..text });
            }
        }
        let memory = &mut self.apple.memory;
        for entry in (change.variables.start..memory.word(zp::ARYTAB)).step_by(ENTRY_SIZE.into()) {
            if Name(memory.word(entry)).kind() == Kind::Function {
                let [body, parameter] = [NAME_SIZE, 2 * NAME_SIZE].map(|it| entry.wrapping_add(it));
                memory.set_word(body, change.body(memory.word(body))?);
                memory.set_word(parameter, change.moved(memory.word(parameter)));
            }
        }
        Ok(())
    }

    /// Goes on with the next line, from the end of one whose remaining statements have gone.
    pub(super) fn leave_line(&mut self) {
        match self.begin_statement(self.text_pointer()) {
            Some(start) => self.set_text_pointer(start),
            None => self.apple.cpu.pc = entry::NEWSTT,
        }
    }
}
