//! Text of Applesoft's own. What is still to be printed is kept, since any character may have to wait.

use serde::{Deserialize, Serialize};
use trapdoor_machine::apple2::key;
use trapdoor_roms::{entry, zp};

use crate::applesoft::Applesoft;
use crate::applesoft::error::Flow;

/// How far from the right edge LIST breaks a line, and where it goes on.
const LIST_MARGIN: u8 = 7;
const LIST_INDENT: u8 = 5;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Piece {
    Character(u8),
    /// A place where LIST may break its line.
    Wrap,
    Indent,
}

impl Applesoft {
    pub(crate) fn say(&mut self, text: &str) -> Flow {
        self.say_pieces(text.bytes().map(Piece::Character))
    }

    pub(super) fn say_pieces(&mut self, pieces: impl IntoIterator<Item = Piece>) -> Flow {
        self.unsaid.clear();
        self.unsaid.extend(pieces);
        self.say_rest()
    }

    pub(crate) fn say_rest(&mut self) -> Flow {
        while let Some(piece) = self.unsaid.pop_front() {
            match piece {
                Piece::Character(character) => {
                    self.call(entry::MESSAGE, |basic| basic.print_character(character))?;
                }
                Piece::Wrap if self.is_past_list_margin() => {
                    self.unsaid.push_front(Piece::Indent);
                    self.unsaid.push_front(Piece::Character(key::RETURN));
                }
                Piece::Wrap => {}
                Piece::Indent => self.apple.memory.set_byte(zp::CH, LIST_INDENT),
            }
        }
        Ok(())
    }

    pub(super) fn is_past_list_margin(&self) -> bool {
        let width = if self.apple.switches.columns_80 { 80 } else { 40 };
        self.apple.column() >= width - LIST_MARGIN
    }
}
