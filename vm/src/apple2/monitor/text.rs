//! The text window and its cursor.
//!
//! A character goes to BASL plus CH. Nothing is checked, so a POKE to CV shows only once the row is
//! next selected, and a column past the edge lands wherever that sum falls.

use trapdoor_roms::zp;

use crate::apple2::display::{COLUMNS, row_address};
use crate::apple2::graphics::lores;
use crate::apple2::{Apple2, key};
use crate::console::Screen;

const ROWS: u8 = Screen::ROWS as u8;
const MIXED_TEXT_TOP: u8 = 20;
const CYCLES_PER_BYTE_MOVED: u64 = 16;

impl Apple2 {
    /// SETTXT.
    pub fn show_text(&mut self) {
        self.switches.graphics = false;
        self.set_window(0);
    }

    /// SETGR.
    pub fn show_mixed_graphics(&mut self) {
        (self.switches.graphics, self.switches.mixed) = (true, true);
        lores::clear(&mut self.memory, lores::MIXED_ROWS);
        self.set_window(MIXED_TEXT_TOP);
    }

    /// SETWND: the full width from `top` down, with the cursor on the last row.
    pub(in crate::apple2) fn set_window(&mut self, top: u8) {
        let width = COLUMNS << u8::from(self.switches.columns_80);
        self.memory.set_array(zp::WNDLFT, [0, width, top, ROWS]);
        self.move_to_row(ROWS - 1);
    }

    /// TABV.
    pub fn move_to_row(&mut self, row: u8) {
        self.memory.set_byte(zp::CV, row);
        self.select_row(row);
    }

    /// VTABZ. The left margin is added with no carry.
    pub(super) fn select_row(&mut self, row: u8) {
        let [low, high] = row_address(row).to_le_bytes();
        let margin = self.memory.byte(zp::WNDLFT) >> u8::from(self.switches.columns_80);
        self.memory.set_array(zp::BASL, [low.wrapping_add(margin), high]);
    }

    /// The cursor's column, as PRINT and LIST see it.
    pub fn column(&self) -> u8 {
        self.memory.byte(if self.switches.columns_80 { zp::OURCH } else { zp::CH })
    }

    pub(in crate::apple2) fn cursor_place(&self) -> (u16, bool) {
        self.window_place(self.memory.word(zp::BASL), self.cursor_column())
    }

    /// VIDOUT.
    #[inline]
    pub(super) fn show_character(&mut self, character: u8) {
        match character {
            key::RETURN => self.new_row(),
            key::DOWN => self.cursor_down(),
            key::LEFT => self.cursor_left(),
            key::BELL => self.ring_bell(),
            key::HIGH_BIT..key::SPACE => {}
            _ => self.put_character(character),
        }
    }

    #[inline]
    pub(super) fn put_character(&mut self, character: u8) {
        self.set_text_byte(self.cursor_place(), character);
        self.cursor_right();
    }

    #[inline]
    pub(super) fn cursor_right(&mut self) {
        let column = self.cursor_column().wrapping_add(1);
        self.set_cursor_column(column);
        if column >= self.memory.byte(zp::WNDWDTH) {
            self.new_row();
        }
    }

    pub(super) fn cursor_left(&mut self) {
        let column = self.cursor_column().wrapping_sub(1);
        self.set_cursor_column(column);
        if column.cast_signed() < 0 {
            self.set_cursor_column(self.memory.byte(zp::WNDWDTH).wrapping_sub(1));
            self.cursor_up();
        }
    }

    pub(super) fn cursor_up(&mut self) {
        let row = self.memory.byte(zp::CV);
        if row > self.memory.byte(zp::WNDTOP) {
            self.move_to_row(row - 1);
        }
    }

    pub(super) fn cursor_down(&mut self) {
        let row = self.memory.byte(zp::CV).wrapping_add(1);
        if row < self.memory.byte(zp::WNDBTM) { self.move_to_row(row) } else { self.scroll() }
    }

    pub(super) fn new_row(&mut self) {
        self.set_cursor_column(0);
        self.cursor_down();
    }

    pub(super) fn scroll(&mut self) {
        let [left, width, top, bottom] = self.memory.array(zp::WNDLFT);
        if self.notes_scrolling && top < ROWS {
            self.note_scrolling(top);
        }
        if self.switches.columns_80 {
            return self.scroll_rows(top..bottom);
        }
        if [left, width, top, bottom] == [0, COLUMNS, 0, ROWS] {
            self.move_page_up();
        } else {
            self.select_row(top);
            for row in top.saturating_add(1)..bottom {
                let above = self.memory.word(zp::BASL);
                self.select_row(row);
                self.memory.copy_backward(self.memory.word(zp::BASL), above, width.max(1).into());
                self.clock.spend(CYCLES_PER_BYTE_MOVED * u64::from(width));
            }
        }
        self.clear_row_from(0);
        self.select_row(self.memory.byte(zp::CV));
    }

    /// Each of the page's eight blocks holds a row from each third of the screen, so three rows move at once.
    fn move_page_up(&mut self) {
        const ROW: usize = COLUMNS as usize;
        const BLOCK: usize = 0x80;
        let page = self.memory.block_mut::<{ 8 * BLOCK }>(zp::TEXT_PAGE);
        let mut wrapping = [0; 2 * ROW];
        wrapping.copy_from_slice(&page[ROW..3 * ROW]);
        for block in 1..8 {
            page.copy_within(block * BLOCK..block * BLOCK + 3 * ROW, (block - 1) * BLOCK);
        }
        page[7 * BLOCK..][..2 * ROW].copy_from_slice(&wrapping);
        self.select_row(ROWS - 1);
        self.clock.spend(CYCLES_PER_BYTE_MOVED * u64::from(COLUMNS) * u64::from(ROWS - 1));
    }

    /// Whether a character goes to BASL plus CH in main memory, and nothing else keeps the column.
    #[inline]
    pub(in crate::apple2) fn has_plain_screen(&self) -> bool {
        !self.keeps_own_column() && !self.switches.store_80
    }

    /// HOME.
    pub fn home(&mut self) {
        self.set_cursor_column(0);
        self.memory.set_byte(zp::CV, self.memory.byte(zp::WNDTOP));
        self.clear_to_end_of_window();
    }

    pub(super) fn clear_to_end_of_window(&mut self) {
        let (column, first) = (self.cursor_column(), self.memory.byte(zp::CV));
        self.select_row(first);
        self.clear_row_from(column);
        for row in first.saturating_add(1)..self.memory.byte(zp::WNDBTM) {
            self.select_row(row);
            self.clear_row_from(0);
        }
        self.select_row(first);
    }

    pub(super) fn clear_to_end_of_row(&mut self) {
        self.clear_row_from(self.cursor_column());
    }

    /// CLREOLZ, which clears one place even past the edge.
    pub(super) fn clear_row_from(&mut self, column: u8) {
        let count = self.memory.byte(zp::WNDWDTH).saturating_sub(column).max(1);
        let (base, blank) = (self.memory.word(zp::BASL), self.blank());
        if self.switches.columns_80 {
            (column..=column + (count - 1))
                .for_each(|at| self.set_text_byte(self.window_place(base, at), blank));
        } else {
            self.memory.fill(base.wrapping_add(column.into()), count.into(), blank);
        }
        self.clock.spend(CYCLES_PER_BYTE_MOVED * u64::from(count));
    }
}
