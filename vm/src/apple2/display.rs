//! From the soft switches and the pages of memory to what the monitor shows.

use serde::{Deserialize, Serialize};
use trapdoor_roms::zp;

use super::Apple2;
use super::graphics::{hires, lores};
use crate::console::{Cell, Screen, Style};

pub(super) const COLUMNS: u8 = 40;
const PAGE_SIZE: u16 = 0x400;

/// The display's mode. All off is text page 1 in 40 columns.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Switches {
    /// Graphics, not text.
    pub graphics: bool,
    /// Four rows of text below the graphics.
    pub mixed: bool,
    /// The second page.
    pub page_2: bool,
    /// Hi-res, not lo-res.
    pub hi_res: bool,
    /// 80 columns.
    pub columns_80: bool,
    /// The page switch chooses between main and auxiliary memory instead.
    pub store_80: bool,
    /// Inverse lower case takes the place of flashing.
    pub alternate_characters: bool,
    /// With 80 columns, graphics are twice as fine too.
    #[serde(default)]
    pub double: bool,
}

/// BASCALC: where a row of text page 1 starts. Rows past the 24th land where the ROM puts them.
pub(super) fn row_address(row: u8) -> u16 {
    zp::TEXT_PAGE + u16::from(row & 7) * 0x80 + u16::from(row >> 3 & 3) * u16::from(COLUMNS)
}

impl Apple2 {
    /// What the display shows. The cursor is there only while the firmware waits for a key.
    pub fn screen(&self) -> Screen {
        let Switches { graphics, mixed, hi_res, .. } = self.switches;
        let second_page = self.switches.page_2 && !self.switches.store_80;
        let text_offset = if second_page && (mixed || !graphics) { PAGE_SIZE } else { 0 };
        let columns = self.columns();
        let row = |row| {
            (0..columns).map(move |column| self.text_place(row_address(row) + text_offset, column))
        };
        let picture = match (hi_res, self.switches.double && self.switches.columns_80) {
            (false, false) => lores::picture,
            (false, true) => lores::double_picture,
            (true, false) => hires::picture,
            (true, true) => hires::double_picture,
        };
        Screen {
            columns: columns.into(),
            cells: (0..Screen::ROWS as u8)
                .flat_map(row)
                .map(|place| self.cell(self.text_byte(place)))
                .collect(),
            cursor: self.cursor(),
            graphics: graphics.then(|| picture(&self.memory, second_page)),
            mixed,
        }
    }

    /// Tells the host of the row that is about to leave the top of the window.
    #[cold]
    pub(super) fn note_scrolling(&mut self, top: u8) {
        let places = (0..self.columns()).map(|column| self.text_place(row_address(top), column));
        let cells = places.map(|place| self.cell(self.text_byte(place))).collect();
        self.output.scrolled.push((top.into(), cells));
    }

    /// Whether any of the screen is graphics.
    pub fn shows_graphics(&self) -> bool {
        self.switches.graphics
    }

    /// 40 or 80.
    pub fn columns(&self) -> u16 {
        u16::from(COLUMNS) << u8::from(self.switches.columns_80)
    }

    fn cursor(&self) -> Option<(usize, usize)> {
        let cursor = self.cursor_place();
        let column_in = |row| {
            (0..self.columns()).find(|&column| self.text_place(row_address(row), column) == cursor)
        };
        let place =
            (0..Screen::ROWS as u8).find_map(|row| Some((row.into(), column_in(row)?.into())));
        place.filter(|_| self.is_waiting_for_key())
    }

    fn cell(&self, byte: u8) -> Cell {
        let (code, style) = match byte {
            0x80.. => (byte & 0x7F, Style::Normal),
            0x60.. if self.switches.alternate_characters => (byte, Style::Inverse),
            0x40.. if self.switches.alternate_characters => (byte, Style::MouseText),
            0x40.. => (byte & 0x3F, Style::Flashing),
            _ => (byte & 0x3F, Style::Inverse),
        };
        let character = match code {
            ..b' ' => code + 0x40,
            0x7F => b' ',
            _ => code,
        };
        Cell { character, style }
    }
}
