//! LIST, and the commands that change the program or its room.

use trapdoor_machine::apple2::key;
use trapdoor_roms::integer::{entry, zp};

use crate::integer::Integer;
use crate::integer::error::{BasicError, Flow, require};
use crate::integer::lines::{HEADER, number_of};
use crate::integer::message::{Piece, pieces};
use crate::integer::token::{Item, Token, items};

/// LIST starts a new row from this column on: between items, and within a name or text.
const MARGIN: u8 = 33;
const TEXT_MARGIN: u8 = 38;
const USUAL_STEP: u16 = 10;

impl Integer<'_> {
    /// Takes a line number as the start or the end of a range, and acts unless the end is still to come.
    pub(super) fn select_lines(
        &mut self,
        is_end: bool,
        to: Token,
        act: fn(&mut Self) -> Flow,
    ) -> Flow {
        let number = self.pull_unsigned();
        let (start, end) =
            self.find_line(self.word(if is_end { zp::P3 } else { zp::PP }), number)?;
        self.set_word(zp::P3, end);
        if !is_end {
            self.set_word(zp::P1, start);
        }
        if self.last_token() == to {
            return Ok(());
        }
        // The original takes a noun too many.
        self.pull_address();
        act(self)
    }

    pub(in crate::integer) fn list_all(&mut self) -> Flow {
        self.set_word(zp::P1, self.word(zp::PP));
        self.set_word(zp::P3, self.word(zp::HIMEM));
        self.list()
    }

    /// Goes by the tokens that end the lines, and not by their lengths.
    pub(in crate::integer) fn list(&mut self) -> Flow {
        while self.word(zp::P1) < self.word(zp::P3) {
            let (memory, line) = (&self.apple.memory, self.word(zp::P1));
            let start = line.saturating_add(HEADER);
            let tokens = memory.slice(start, self.word(zp::P3).saturating_sub(start).into());
            let (listed, length) = listed(number_of(memory, line), tokens);
            self.set_word(zp::P1, start + length as u16);
            self.call(entry::LIST_NEXT, |basic| basic.say_pieces(listed))?;
        }
        Ok(())
    }

    pub(super) fn delete(&mut self) -> Flow {
        self.replace_lines((self.word(zp::P1), self.word(zp::P3)), &[])
    }

    /// NEW.
    pub(in crate::integer) fn erase_program(&mut self) -> Flow {
        self.set_flag(zp::AUTOFLAG, false);
        self.set_word(zp::PP, self.word(zp::HIMEM));
        self.clear()
    }

    /// HIMEM: moves the program, and keeps the variables.
    pub(super) fn set_himem(&mut self) -> Flow {
        let (end, start) = (self.pull_unsigned(), self.word(zp::PP));
        let program =
            self.apple.memory.slice(start, self.word(zp::HIMEM).saturating_sub(start).into());
        self.place_program(end, &Vec::from(program))?;
        self.set_word(zp::HIMEM, end);
        Ok(())
    }

    pub(super) fn set_lomem(&mut self) -> Flow {
        let start = self.pull_unsigned();
        require(start < self.word(zp::PP), BasicError::MemoryFull)?;
        self.set_word(zp::LOMEM, start);
        self.clear()
    }

    /// AUTO.
    pub(super) fn start_numbering(&mut self) -> Flow {
        let first = self.pull_unsigned();
        self.set_word(zp::AUTOLN, first);
        self.set_word(zp::AUTOINC, USUAL_STEP);
        self.set_flag(zp::AUTOFLAG, true);
        Ok(())
    }

    pub(super) fn set_numbering_step(&mut self) -> Flow {
        let step = self.pull_unsigned();
        self.set_word(zp::AUTOINC, step);
        Ok(())
    }
}

/// What LIST shows of the line that some bytes start with, and how many of them it has.
fn listed(number: u16, bytes: &[u8]) -> (Vec<Piece>, usize) {
    let mut listed: Vec<Piece> = pieces(&format!("{number:5}")).collect();
    listed.extend([Piece::Wrap(MARGIN), Piece::Character(key::SPACE)]);
    // The first item has had its look at the margin, ahead of that space.
    let (mut follows_space, mut follows_text, mut length) = (true, true, bytes.len());
    for (item, end) in items(bytes) {
        if !follows_text && !matches!(item, Item::Text(_)) {
            listed.push(Piece::Wrap(MARGIN));
        }
        match item {
            Item::Token(Token::EndOfLine) => {
                length = end;
                break;
            }
            Item::Token(token) => {
                let (before, after) = token.spaces();
                listed.extend((before && !follows_space).then_some(Piece::Character(key::SPACE)));
                listed.extend(pieces(token.text()));
                listed.extend(after.then_some(Piece::Character(key::SPACE)));
            }
            Item::Number(number) => listed.extend(pieces(&number.to_string())),
            Item::Name(text) | Item::Text(text) => {
                listed.push(Piece::Wrap(TEXT_MARGIN));
                listed.extend(
                    text.iter().flat_map(|&it| [Piece::Character(it), Piece::Wrap(TEXT_MARGIN)]),
                );
            }
        }
        follows_space = matches!(item, Item::Token(token) if token.spaces().1);
        follows_text = matches!(item, Item::Name(_) | Item::Text(_));
    }
    listed.push(Piece::Character(key::RETURN));
    (listed, length)
}
