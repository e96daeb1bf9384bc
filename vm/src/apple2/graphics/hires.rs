//! 280 by 192 dots. A byte holds seven, lowest bit leftmost, and bit 7 chooses their palette.
//!
//! Drawing moves a cursor that is an address and a mask. The coordinates at [`zp::X0`] are kept
//! apart from it, and a shape leaves them behind.

use super::{Memory, ROW_BYTES, paint, row_offset, zp};
use crate::console::Graphics;

/// The dots in a line.
pub const WIDTH: u16 = 280;
/// The lines on a full screen.
pub const HEIGHT: u8 = 192;
/// The high byte of the page that HGR draws on.
pub const PAGE_1: u8 = 0x20;
/// The high byte of the page that HGR2 draws on.
pub const PAGE_2: u8 = 0x40;

const PAGE_BITS: u16 = 0x1FFF;
const PALETTE: u8 = 0x80;
const DOTS: u8 = 0x7F;
const FIRST_DOT: u8 = PALETTE | 0x01;
const LAST_DOT: u8 = PALETTE | 0x40;

/// HCOLOR=, for 0 to 7.
pub fn set_colour(memory: &mut Memory, colour: u8) {
    let dots = [0, 0x2A, 0x55, DOTS][usize::from(colour & 3)];
    memory.set_byte(zp::HCOLOR, dots | if colour & 4 == 0 { 0 } else { PALETTE });
}

/// The part of HGR and HGR2 that is not soft switches: chooses the page to draw on, and clears it.
pub fn start(memory: &mut Memory, page: u8) {
    memory.set_byte(zp::HPAG, page);
    clear(memory);
}

/// HCLR.
pub fn clear(memory: &mut Memory) {
    memory.set_byte(zp::HCOLOR1, 0);
    fill(memory);
}

/// BKGND: fills the page with the colour last plotted.
pub fn fill(memory: &mut Memory) {
    let start = u16::from(memory.byte(zp::HPAG)) << 8;
    let even = memory.byte(zp::HCOLOR1);
    let colours = [even, shifted(even)];
    for address in start..=start | PAGE_BITS {
        memory.set_byte(address, colours[usize::from(address & 1)]);
    }
    memory.set_word(zp::SHAPE, (start | PAGE_BITS).wrapping_add(1));
}

/// HPOSN: moves the cursor.
pub fn position(memory: &mut Memory, x: u16, y: u8) {
    memory.set_word(zp::X0, x);
    memory.set_byte(zp::Y0, y);
    let (column, colour) = ((x / 7) as u8, memory.byte(zp::HCOLOR));
    let cursor = Cursor {
        line: u16::from(memory.byte(zp::HPAG)) << 8 | line_offset(y),
        column,
        mask: PALETTE | 1 << (x % 7),
        colour: if column % 2 == 0 { colour } else { shifted(colour) },
    };
    cursor.store(memory);
}

/// HPLOT of one dot.
pub fn plot(memory: &mut Memory, x: u16, y: u8) {
    position(memory, x, y);
    Cursor::load(memory).plot(memory);
}

/// Plots the cursor's dot, in a given byte of its row.
pub fn plot_in_byte(memory: &mut Memory, column: u8) {
    Cursor { column, ..Cursor::load(memory) }.plot(memory);
}

/// HLIN: HPLOT TO. It never steps diagonally, and keeps the colour that the cursor has.
pub fn line_to(memory: &mut Memory, x: u16, y: u8) {
    let (from_x, from_y) = (memory.word(zp::X0), memory.byte(zp::Y0));
    let (width, height) = (x.wrapping_sub(from_x).cast_signed().unsigned_abs(), y.abs_diff(from_y));
    let [_, across] = x.wrapping_sub(from_x).to_le_bytes();
    let sideways = if across & 0x80 == 0 { Direction::Right } else { Direction::Left };
    let upright = if y > from_y { Direction::Down } else { Direction::Up };
    memory.set_word(zp::X0, x);
    memory.set_byte(zp::Y0, y);

    let mut cursor = Cursor::load(memory);
    let (mut error, mut behind) = width.overflowing_sub(height.into());
    cursor.plot(memory);
    for _ in 0..width.wrapping_add(height.into()) {
        cursor.step(if behind { upright } else { sideways });
        cursor.plot(memory);
        (error, behind) = if behind {
            let (sum, caught_up) = error.overflowing_add(width);
            (sum, !caught_up)
        } else {
            error.overflowing_sub(height.into())
        };
    }
    cursor.store(memory);
    let quadrant = across >> 1 | u8::from(y > from_y) << 7;
    memory.set_word(zp::SCRATCH, width);
    memory.set_word(zp::SCRATCH + 2, u16::from_le_bytes([!height, quadrant]));
    memory.set_word(zp::SCRATCH + 4, error);
    memory.set_byte(zp::COUNTH, 0);
}

/// HFIND: sets the coordinates from the cursor, as after a shape.
pub fn find(memory: &mut Memory) {
    let Cursor { line, column, mask, .. } = Cursor::load(memory);
    let dot = (mask & DOTS).checked_ilog2().unwrap_or(0) as u16;
    memory.set_word(zp::X0, u16::from(column) * 7 + dot);
    memory.set_byte(zp::Y0, line_number(line));
}

/// Moves the cursor by one dot. It comes back in at the opposite edge.
pub fn step(memory: &mut Memory, direction: Direction) {
    let mut cursor = Cursor::load(memory);
    cursor.step(direction);
    cursor.store(memory);
}

/// The dots of the first or the second page.
pub fn picture(memory: &Memory, second_page: bool) -> Graphics {
    Graphics::HiRes(bytes(memory, second_page, false).collect())
}

/// The same, with a byte of auxiliary memory before each.
pub fn double_picture(memory: &Memory, second_page: bool) -> Graphics {
    let pairs = bytes(memory, second_page, true).zip(bytes(memory, second_page, false));
    Graphics::DoubleHiRes(pairs.flat_map(<[u8; 2]>::from).collect())
}

fn bytes(memory: &Memory, second_page: bool, auxiliary: bool) -> impl Iterator<Item = u8> {
    let page = u16::from(if second_page { PAGE_2 } else { PAGE_1 }) << 8;
    let line = move |y| {
        let start = page + line_offset(y);
        (start..start + u16::from(ROW_BYTES))
            .map(move |address| memory.bank_byte(address, auxiliary))
    };
    (0..HEIGHT).flat_map(line)
}

/// A way for the cursor to go.
#[derive(Clone, Copy, Debug)]
pub enum Direction {
    /// Y falls.
    Up,
    /// X rises.
    Right,
    /// Y rises.
    Down,
    /// X falls.
    Left,
}

/// The zero page's cursor, held here while it moves.
pub(super) struct Cursor {
    line: u16,
    column: u8,
    pub mask: u8,
    pub colour: u8,
}

impl Cursor {
    pub fn load(memory: &Memory) -> Self {
        Self {
            line: memory.word(zp::GBAS),
            column: memory.byte(zp::HNDX),
            mask: memory.byte(zp::HMASK),
            colour: memory.byte(zp::HCOLOR1),
        }
    }

    pub fn store(&self, memory: &mut Memory) {
        memory.set_word(zp::GBAS, self.line);
        memory.set_byte(zp::HNDX, self.column);
        memory.set_byte(zp::HMASK, self.mask);
        memory.set_byte(zp::HCOLOR1, self.colour);
    }

    pub fn address(&self) -> u16 {
        self.line.wrapping_add(self.column.into())
    }

    pub fn dot(&self) -> u8 {
        self.mask & DOTS
    }

    fn plot(&self, memory: &mut Memory) {
        paint(memory, self.address(), self.colour, self.mask);
    }

    pub fn step(&mut self, direction: Direction) {
        match direction {
            Direction::Up => self.enter_line(HEIGHT - 1),
            Direction::Down => self.enter_line(1),
            Direction::Left if self.mask & 1 == 0 => self.mask = (self.mask >> 1) ^ LAST_DOT,
            Direction::Left => self.enter_byte(ROW_BYTES - 1, LAST_DOT),
            Direction::Right if self.mask & 0x40 == 0 => self.mask = self.mask << 1 | PALETTE,
            Direction::Right => self.enter_byte(1, FIRST_DOT),
        }
    }

    fn enter_line(&mut self, below: u8) {
        let y = (u16::from(line_number(self.line)) + u16::from(below)) % u16::from(HEIGHT);
        self.line = self.line & !PAGE_BITS | line_offset(y as u8);
    }

    fn enter_byte(&mut self, to_the_right: u8, mask: u8) {
        self.column = self.column.wrapping_add(to_the_right) % ROW_BYTES;
        self.mask = mask;
        self.colour = shifted(self.colour);
    }
}

/// A byte has an odd number of dots, so a colour's pattern alternates from one to the next.
pub fn shifted(colour: u8) -> u8 {
    if (0x20..0x60).contains(&(colour & DOTS)) { colour ^ DOTS } else { colour }
}

fn line_offset(y: u8) -> u16 {
    u16::from(y % 8) * 0x400 + row_offset(y / 8)
}

/// The inverse of [`line_offset`].
fn line_number(address: u16) -> u8 {
    let third = (address & 0x7F) / u16::from(ROW_BYTES);
    (third << 6 | (address >> 7 & 7) << 3 | address >> 10 & 7) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page_in(colour: u8) -> Memory {
        let mut memory = Memory::default();
        start(&mut memory, PAGE_1);
        set_colour(&mut memory, colour);
        memory
    }

    #[test]
    fn a_colour_alternates_from_byte_to_byte() {
        let mut memory = page_in(5);
        plot(&mut memory, 0, 65);
        line_to(&mut memory, 15, 65);
        assert_eq!([0x2428, 0x2429, 0x242A].map(|at| memory.byte(at)), [0xAA, 0xD5, 0x82]);
        fill(&mut memory);
        assert_eq!([0x2000, 0x3FFF, 0x4000].map(|at| memory.byte(at)), [0xAA, 0xD5, 0]);
    }

    #[test]
    fn a_line_steps_across_or_down_but_never_both() {
        let mut memory = page_in(3);
        plot(&mut memory, 0, 0);
        line_to(&mut memory, 2, 2);
        let Graphics::HiRes(bytes) = picture(&memory, false) else { panic!("not hi-res") };
        assert_eq!([0, 40, 80].map(|at| bytes[at]), [0b011, 0b110, 0b100]);
    }

    #[test]
    fn the_cursor_comes_back_in_at_the_opposite_edge() {
        let mut memory = page_in(3);
        position(&mut memory, 0, 0);
        step(&mut memory, Direction::Left);
        step(&mut memory, Direction::Up);
        find(&mut memory);
        assert_eq!((memory.word(zp::X0), memory.byte(zp::Y0)), (279, 191));
    }
}
