//! Where the screen parts text that the transcript has in one piece.

use trapdoor_roms::zp;

use super::Apple2;
use super::key::HIGH_BIT;
use crate::console::Seam;

impl Apple2 {
    /// Notes where the character in A is about to go, and tells the host if that is not next to the one before.
    #[cold]
    pub(super) fn note_seam(&mut self) {
        let (row, column) = (self.memory.word(zp::BASL), self.cursor_column());
        let last = match self.cpu.a & !HIGH_BIT {
            b' '..=b'~' => self.last_printed.replace((row, column)),
            b'\r' => return self.last_printed = None,
            _ => return,
        };
        let Some((last_row, last_column)) = last else { return };
        let next = last_column.saturating_add(1);
        let seam = if column == 0 && next >= self.memory.byte(zp::WNDWDTH) {
            Seam::Margin
        } else if row != last_row {
            Seam::Row
        } else if column > next {
            Seam::Gap
        } else {
            return;
        };
        self.output.seams.push((self.output.text.len(), seam));
    }
}
