//! LIST. LOWTR is the next line to show, and LINNUM the last number wanted.

use trapdoor_machine::Stop;
use trapdoor_roms::{entry, zp};

use super::Piece;
use crate::applesoft::error::Flow;
use crate::applesoft::listing::HEADER;
use crate::applesoft::token::Token;
use crate::applesoft::{Applesoft, lines, scan};

impl Applesoft {
    pub(crate) fn list(&mut self) -> Flow {
        let is_dash = |byte| byte == b',' || byte == Token::Minus.byte();
        let mut last = self.read_line_number()?;
        self.find_line(last)?;
        if is_dash(self.current_byte()) {
            self.skip_text(1);
            last = self.read_line_number()?;
        }
        if !self.at_end_of_statement() {
            return Ok(());
        }
        self.list_through(last)
    }

    /// LIST from LOWTR, where 0 stands for the last line.
    pub(crate) fn list_through(&mut self, last: u16) -> Flow {
        self.apple.memory.set_word(zp::LINNUM, if last == 0 { u16::MAX } else { last });
        self.apple.discard(2);
        self.list_line()
    }

    /// Each line counts as a step, since the links may go round in a circle.
    pub(crate) fn list_line(&mut self) -> Flow {
        if self.apple.clock.is_spent() {
            return Err(self.apple.stop_at(entry::LIST_LINE, Stop::BudgetSpent).into());
        }
        self.apple.clock.steps += 1;
        let memory = &self.apple.memory;
        let line = memory.word(zp::LOWTR);
        let ended = lines::is_end_marker(memory, line);
        if !ended && self.is_break_pressed() {
            return self.take_break();
        }
        let number = lines::number_of(memory, line);
        if ended || number > memory.word(zp::LINNUM) {
            self.apple.push_return(entry::NEWSTT);
            return self.say(if ended { "\r" } else { "\r\r" });
        }
        let text = memory.tail(line.wrapping_add(HEADER as u16));
        let mut pieces: Vec<Piece> =
            format!("\r {number} ").bytes().map(Piece::Character).collect();
        for &byte in &text[..scan::line_length(text)] {
            pieces.push(Piece::Wrap);
            match Token::from_byte(byte) {
                Some(token) => {
                    pieces.extend(format!(" {} ", token.text()).bytes().map(Piece::Character))
                }
                None => pieces.push(Piece::Character(byte)),
            }
        }
        pieces.push(Piece::Wrap);
        self.apple.memory.set_word(zp::LOWTR, self.apple.memory.word(line));
        self.apple.push_return(entry::LIST_LINE);
        self.say_pieces(pieces)
    }
}
