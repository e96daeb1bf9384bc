//! 80 columns: the firmware in slot 3, and the auxiliary text page that holds the even columns.
//!
//! The column is OURCH, and CH stays 0. A program that POKEs CH, as HTAB does, still moves the
//! cursor, because the firmware notices that CH differs from the copy that it kept in OLDCH.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteArray;
use trapdoor_roms::{entry, zp};

use crate::apple2::display::{COLUMNS, row_address};
use crate::apple2::key::{self, HIGH_BIT};
use crate::apple2::{Apple2, Flow};
use crate::console::Screen;

const PAGE_SIZE: usize = 0x400;
const ROWS: u8 = Screen::ROWS as u8;
const MIXED_TEXT_TOP: u8 = 20;

/// Values of MODE. Its lowest bit is clear while MouseText is on.
mod mode {
    pub const NO_MOUSE_TEXT: u8 = 0x01;
    pub const AFTER_QUIT: u8 = 0xF7;
    pub const OFF: u8 = 0xFF;
}

/// The 80-column card.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::apple2) struct Card {
    /// Whether the firmware has been started. It can be while 40 columns are shown.
    is_active: bool,
    /// The text page that is not at $400. Only saves from before there was other auxiliary memory have it.
    #[serde(default)]
    pub(in crate::apple2) hidden_page: Option<Box<ByteArray<PAGE_SIZE>>>,
}

impl Apple2 {
    /// A byte of text from main or auxiliary memory.
    #[inline]
    pub(in crate::apple2) fn text_byte(&self, (address, auxiliary): (u16, bool)) -> u8 {
        self.memory.bank_byte(address, auxiliary)
    }

    #[inline]
    pub(super) fn set_text_byte(&mut self, (address, auxiliary): (u16, bool), byte: u8) {
        match self.switches.columns_80 {
            true => self.memory.set_bank_byte(address, auxiliary, byte),
            false => self.write(address, byte),
        }
    }

    /// The address of a column of the screen in the row at `base`, and whether it is auxiliary.
    pub(in crate::apple2) fn text_place(&self, base: u16, column: u16) -> (u16, bool) {
        match self.switches.columns_80 {
            true => (base.wrapping_add(column / 2), column.is_multiple_of(2)),
            false => (base.wrapping_add(column), false),
        }
    }

    /// The same for a column of the window. In 80 columns BASL holds half of the left margin.
    pub(super) fn window_place(&self, base: u16, column: u8) -> (u16, bool) {
        let odd_margin = self.memory.byte(zp::WNDLFT) & u8::from(self.switches.columns_80);
        self.text_place(base, u16::from(column) + u16::from(odd_margin))
    }

    /// GETCUR: the column where the next character goes.
    #[inline]
    pub(in crate::apple2) fn cursor_column(&self) -> u8 {
        let column = self.memory.byte(zp::CH);
        if !self.keeps_own_column() {
            return column;
        }
        let column = if column == self.memory.byte(zp::OLDCH) {
            self.memory.byte(zp::OURCH)
        } else {
            column
        };
        if column < self.memory.byte(zp::WNDWDTH) { column } else { 0 }
    }

    #[inline]
    pub(super) fn set_cursor_column(&mut self, column: u8) {
        let shown = if self.switches.columns_80 { 0 } else { column };
        self.memory.set_byte(zp::CH, shown);
        if self.keeps_own_column() {
            self.memory.set_byte(zp::OLDCH, shown);
            self.memory.set_byte(zp::OURCH, column);
        }
    }

    /// The monitor's own entry points for moving the cursor know only CH.
    pub(super) fn move_by_ch(&mut self, movement: fn(&mut Self)) {
        let kept = [zp::OLDCH, zp::OURCH].map(|address| (address, self.memory.byte(address)));
        let is_kept_apart = self.keeps_own_column();
        self.memory.set_byte(zp::OURCH, self.memory.byte(zp::CH));
        movement(self);
        if is_kept_apart {
            self.memory.set_byte(zp::CH, self.memory.byte(zp::OURCH));
        }
        kept.into_iter().for_each(|(address, byte)| self.memory.set_byte(address, byte));
    }

    #[inline]
    pub(super) fn keeps_own_column(&self) -> bool {
        self.switches.columns_80 || self.card.is_active
    }

    /// The first character or key through slot 3 starts the firmware, which then takes both hooks.
    pub(super) fn start_eighty(&mut self) -> Flow {
        let [output, input] =
            [zp::CSW, zp::KSW].map(|hook| self.memory.word(hook) == entry::EIGHTY);
        self.memory.set_word(zp::CSW, entry::EIGHTY_OUT);
        self.memory.set_word(zp::KSW, entry::EIGHTY_IN);
        self.turn_on_eighty();
        match (output, input) {
            (true, _) => self.eighty_output(),
            (false, true) => self.read_keyboard(),
            (false, false) => {
                self.show_in_eighty(self.cpu.a);
                Ok(())
            }
        }
    }

    pub(super) fn turn_on_eighty(&mut self) {
        self.memory.set_byte(zp::MODE, mode::NO_MOUSE_TEXT);
        self.card.is_active = true;
        self.switches.alternate_characters = true;
        self.switch_columns(true);
        self.home();
    }

    pub(super) fn eighty_output(&mut self) -> Flow {
        if self.record_output() {
            return self.output_paused();
        }
        self.show_in_eighty(self.cpu.a);
        Ok(())
    }

    pub(super) fn show_in_eighty(&mut self, character: u8) {
        self.set_cursor_column(self.cursor_column());
        match character & !HIGH_BIT {
            control @ ..b' ' => self.obey_control(control),
            code => {
                let is_normal = character & self.memory.byte(zp::INVFLG) >= HIGH_BIT;
                let shows_capitals = self.memory.byte(zp::MODE) & mode::NO_MOUSE_TEXT != 0;
                self.put_character(match code {
                    _ if is_normal => character,
                    // The alternate set has MouseText where the flashing capitals were.
                    b'@'..=b'_' if shows_capitals && self.switches.alternate_characters => {
                        code - b'@'
                    }
                    _ => code,
                });
            }
        }
        self.memory.set_byte(zp::OURCV, self.memory.byte(zp::CV));
    }

    fn obey_control(&mut self, control: u8) {
        let mode = self.memory.byte(zp::MODE);
        match control + b'@' {
            b'G' | b'H' | b'J' | b'M' => self.show_character(control | HIGH_BIT),
            b'K' => self.clear_to_end_of_window(),
            b'L' => self.home(),
            b'N' => self.memory.set_byte(zp::INVFLG, 0xFF),
            b'O' => self.memory.set_byte(zp::INVFLG, 0x7F),
            b'Q' => self.change_columns(false),
            b'R' => self.change_columns(true),
            b'U' => {
                self.select_output_slot(0);
                self.select_input_slot(0);
                self.memory.set_byte(zp::MODE, mode::AFTER_QUIT);
            }
            b'V' => {
                self.scroll_rows((self.memory.byte(zp::WNDTOP)..self.memory.byte(zp::WNDBTM)).rev())
            }
            b'W' => self.scroll(),
            b'X' => self.memory.set_byte(zp::MODE, mode | mode::NO_MOUSE_TEXT),
            b'Y' => {
                self.set_cursor_column(0);
                self.move_to_row(self.memory.byte(zp::WNDTOP));
            }
            b'Z' => self.clear_row_from(0),
            b'[' => self.memory.set_byte(zp::MODE, mode & !mode::NO_MOUSE_TEXT),
            b'\\' => self.cursor_right(),
            b']' => self.clear_to_end_of_row(),
            b'_' => self.cursor_up(),
            _ => {}
        }
    }

    /// The keys after ESC that only this firmware knows. Tells whether the line is to be given up.
    pub(super) fn escape_in_eighty(&mut self, letter: u8) -> bool {
        const CONTROL_Q: u8 = 0x11;
        let control = match letter {
            _ if !self.card.is_active => return false,
            b'4' => b'Q',
            b'8' => b'R',
            CONTROL_Q => b'U',
            _ => return false,
        };
        self.obey_control(control - b'@');
        letter == CONTROL_Q
    }

    /// What the right arrow copies. This firmware gives an inverse character as a normal one.
    pub(super) fn character_at_cursor(&self) -> u8 {
        match self.text_byte(self.cursor_place()) {
            code @ ..b' ' if self.card.is_active => code + b'@' + HIGH_BIT,
            code if self.card.is_active => code | HIGH_BIT,
            code => code,
        }
    }

    /// PR#0 and a reset turn the firmware off, and leave the input hook as it is.
    pub(in crate::apple2) fn turn_off_eighty(&mut self) {
        if self.card.is_active {
            self.change_columns(false);
            self.card.is_active = false;
            self.switches.alternate_characters = false;
        }
        self.memory.set_byte(zp::MODE, mode::OFF);
    }

    /// Keeps the left 40 columns of the text.
    fn change_columns(&mut self, to_eighty: bool) {
        let column = self.cursor_column();
        let changes = to_eighty != self.switches.columns_80;
        let rows = if changes { self.top_of_text()..ROWS } else { 0..0 };
        let old = |base, column| self.text_byte(self.text_place(base, column));
        let left_half =
            |base| (base, (0..COLUMNS.into()).map(|column| old(base, column)).collect());
        let kept: Vec<(u16, Vec<u8>)> = rows.map(row_address).map(left_half).collect();
        self.switch_columns(to_eighty);
        let width = self.memory.byte(zp::WNDWDTH);
        for (base, mut bytes) in kept {
            bytes.resize(width.into(), self.blank());
            (0..)
                .zip(bytes)
                .for_each(|(column, byte)| self.set_text_byte(self.text_place(base, column), byte));
        }
        self.set_cursor_column(column.min(width - 1));
        if changes {
            self.select_row(self.memory.byte(zp::CV));
        }
    }

    /// Throws the switches, and opens the window wide.
    fn switch_columns(&mut self, to_eighty: bool) {
        (self.switches.columns_80, self.switches.store_80) = (to_eighty, to_eighty);
        self.switches.page_2 = false;
        self.bank_memory();
        self.memory
            .set_array(zp::WNDLFT, [0, COLUMNS << u8::from(to_eighty), self.top_of_text(), ROWS]);
    }

    fn top_of_text(&self) -> u8 {
        if self.switches.graphics { MIXED_TEXT_TOP } else { 0 }
    }

    /// Moves each of these rows into the one before it, and clears the last.
    pub(super) fn scroll_rows(&mut self, mut rows: impl Iterator<Item = u8>) {
        self.select_row(rows.next().unwrap_or(self.memory.byte(zp::WNDTOP)));
        for row in rows {
            let target = self.memory.word(zp::BASL);
            self.select_row(row);
            let source = self.memory.word(zp::BASL);
            for column in 0..self.memory.byte(zp::WNDWDTH) {
                self.set_text_byte(
                    self.window_place(target, column),
                    self.text_byte(self.window_place(source, column)),
                );
            }
        }
        self.clear_row_from(0);
        self.select_row(self.memory.byte(zp::CV));
    }

    /// What clearing fills with.
    pub(super) fn blank(&self) -> u8 {
        let is_inverse = self.card.is_active && self.memory.byte(zp::INVFLG) < HIGH_BIT;
        if is_inverse { b' ' } else { key::SPACE }
    }
}
