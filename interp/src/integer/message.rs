//! Text on its way out. What is still to be printed is kept, since any character may have to wait.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use trapdoor_machine::apple2::key::{self, HIGH_BIT};
use trapdoor_roms::integer::entry;
use trapdoor_roms::zp::{CH, WNDWDTH};

use super::Integer;
use super::error::{Exit, Flow};

const ZONE_WIDTH: u8 = 8;
const LIST_INDENT: usize = 6;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Piece {
    Character(u8),
    /// PRINT's comma.
    Zone,
    /// TAB, which starts a new row for each width of the window.
    Column(u8),
    /// LIST starts a new row here if the cursor has reached this column.
    Wrap(u8),
}

/// The rest of the text that is being printed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Unsaid(VecDeque<Piece>);

impl Unsaid {
    pub(super) fn replace(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        self.0.clear();
        self.0.extend(pieces);
    }
}

pub(super) fn pieces(text: &str) -> impl Iterator<Item = Piece> {
    text.bytes().map(|byte| Piece::Character(byte | HIGH_BIT))
}

impl Integer<'_> {
    pub(super) fn say(&mut self, text: &str) -> Flow {
        self.say_pieces(pieces(text))
    }

    pub(super) fn say_pieces(&mut self, pieces: impl IntoIterator<Item = Piece>) -> Flow {
        self.unsaid.replace(pieces);
        self.say_rest()
    }

    pub(super) fn say_rest(&mut self) -> Flow {
        while let Some(piece) = self.unsaid.0.pop_front() {
            let (cursor, width) = (self.byte(CH), self.byte(WNDWDTH));
            let rest = &mut self.unsaid.0;
            let character = match piece {
                Piece::Character(character) => character,
                Piece::Zone => {
                    rest.push_front(Piece::Column((cursor | (ZONE_WIDTH - 1)).wrapping_add(1)));
                    continue;
                }
                Piece::Column(column) if column < width => {
                    self.set_byte(CH, column);
                    continue;
                }
                Piece::Column(_) if width == 0 => return Err(Exit::Endless),
                Piece::Column(column) => {
                    rest.push_front(Piece::Column(column - width));
                    key::RETURN
                }
                Piece::Wrap(margin) if cursor < margin => continue,
                Piece::Wrap(_) => {
                    (0..LIST_INDENT).for_each(|_| rest.push_front(Piece::Character(key::SPACE)));
                    key::RETURN
                }
            };
            self.call(entry::MESSAGE, |basic| Ok(basic.apple.send(character)?))?;
        }
        Ok(())
    }
}
