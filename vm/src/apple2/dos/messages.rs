//! What DOS itself prints. It goes to the true hooks, which may be machine code.

use serde::{Deserialize, Serialize};
use trapdoor_roms::dos;

use super::errors::Error;
use crate::apple2::{Apple2, Flow, key};
use crate::disk::{Disk, dos33};

/// CATALOG waits for a key after this many line ends, and then after each screenful.
const FIRST_PAGE: usize = 22;
const PAGE: usize = 21;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Piece {
    Character(u8),
    Pause,
    /// The catalog is damaged from here on.
    Unreadable,
}

impl Piece {
    pub(super) fn text(text: &[u8]) -> Vec<Self> {
        text.iter().map(|&byte| Self::Character(byte | key::HIGH_BIT)).collect()
    }
}

pub(super) fn catalog(disk: &Disk) -> Result<Vec<Piece>, Error> {
    dos33::free_sectors(disk)?;
    let heading = Piece::text(format!("DISK VOLUME {:03}", disk.volume()).as_bytes());
    let mut lines = vec![vec![], vec![], heading, vec![]];
    let mut damaged = false;
    for entry in dos33::catalog(disk) {
        let Ok(entry) = entry else {
            damaged = true;
            break;
        };
        let lock = if entry.locked { '*' } else { ' ' };
        let details = format!("{lock}{} {:03} ", entry.file_type().letter(), entry.sectors as u8);
        lines.push(
            [Piece::text(details.as_bytes()), entry.name.0.map(Piece::Character).into()].concat(),
        );
    }
    let mut pieces = Vec::new();
    for (count, line) in (1..).zip(lines) {
        pieces.extend(line);
        pieces.push(Piece::Character(key::RETURN));
        if count >= FIRST_PAGE && (count - FIRST_PAGE).is_multiple_of(PAGE) {
            pieces.push(Piece::Pause);
        }
    }
    pieces.extend(damaged.then_some(Piece::Unreadable));
    Ok(pieces)
}

impl Apple2 {
    pub(super) fn show(&mut self, pieces: Vec<Piece>) -> Flow {
        self.dos.unshown = pieces.into();
        self.show_rest()
    }

    pub(super) fn show_rest(&mut self) -> Flow {
        while let Some(piece) = self.dos.unshown.pop_front() {
            match piece {
                Piece::Character(character) => {
                    self.cpu.a = character;
                    self.call(dos::MESSAGE, Self::output_to_device)?
                }
                Piece::Pause => self.call(dos::CATALOG_PAUSED, Self::input_from_device)?,
                Piece::Unreadable => return Err(self.dos_error(Error::Io)),
            };
        }
        Ok(())
    }
}
