//! 40 by 48 blocks in the text page: a byte holds two, the upper one in its low half.

use super::{Memory, ROW_BYTES, paint, row_offset, zp};
use crate::console::Graphics;

const PAGE_1: u16 = 0x400;
const PAGE_2: u16 = 0x800;

/// The rows of blocks on a full screen.
pub const ROWS: u8 = 48;
/// The rows of blocks above four lines of text.
pub const MIXED_ROWS: u8 = 40;

/// SETCOL: COLOR=, which takes the number modulo 16.
pub fn set_colour(memory: &mut Memory, colour: u8) {
    memory.set_byte(zp::COLOR, (colour & 0x0F) * 0x11);
}

/// GBASCALC: points at a row of text, and gives its address.
pub fn select_row(memory: &mut Memory, text_row: u8) -> u16 {
    let address = PAGE_1 + row_offset(text_row);
    memory.set_word(zp::GBAS, address);
    address
}

/// PLOT.
pub fn plot(memory: &mut Memory, x: u8, y: u8) {
    select_row(memory, y / 2);
    memory.set_byte(zp::MASK, 0x0F << half(y));
    plot_in_row(memory, x);
}

/// PLOT1: plots in the row of the last block.
pub fn plot_in_row(memory: &mut Memory, x: u8) {
    let address = memory.word(zp::GBAS).wrapping_add(x.into());
    paint(memory, address, memory.byte(zp::COLOR), memory.byte(zp::MASK));
}

/// HLINE, from left to right. The first block is always drawn.
pub fn horizontal_line(memory: &mut Memory, left: u8, right: u8, y: u8) {
    memory.set_byte(zp::H2, right);
    (left..=right.max(left)).for_each(|x| plot(memory, x, y));
}

/// VLINE, from top to bottom. The first block is always drawn.
pub fn vertical_line(memory: &mut Memory, top: u8, bottom: u8, x: u8) {
    memory.set_byte(zp::V2, bottom);
    (top..=bottom.max(top)).for_each(|y| plot(memory, x, y));
}

/// CLRSCR for [`ROWS`], CLRTOP for [`MIXED_ROWS`]. The colour becomes black.
pub fn clear(memory: &mut Memory, rows: u8) {
    set_colour(memory, 0);
    (0..ROW_BYTES).for_each(|x| vertical_line(memory, 0, rows.wrapping_sub(1), x));
}

/// SCRN: the colour of a block.
pub fn colour_at(memory: &mut Memory, x: u8, y: u8) -> u8 {
    let row = select_row(memory, y / 2);
    memory.byte(row + u16::from(x)) >> half(y) & 0x0F
}

/// The blocks of the first or the second page.
pub fn picture(memory: &Memory, second_page: bool) -> Graphics {
    Graphics::LoRes(blocks(memory, second_page, false).collect())
}

/// The same with auxiliary memory's blocks between them, whose colours come out turned by one bit.
pub fn double_picture(memory: &Memory, second_page: bool) -> Graphics {
    let turned = blocks(memory, second_page, true).map(|colour| (colour << 1 | colour >> 3) & 0x0F);
    Graphics::DoubleLoRes(
        turned.zip(blocks(memory, second_page, false)).flat_map(<[u8; 2]>::from).collect(),
    )
}

fn blocks(memory: &Memory, second_page: bool, auxiliary: bool) -> impl Iterator<Item = u8> {
    let page = if second_page { PAGE_2 } else { PAGE_1 };
    let row = move |y| {
        let start = page + row_offset(y / 2);
        (start..start + u16::from(ROW_BYTES))
            .map(move |at| memory.bank_byte(at, auxiliary) >> half(y) & 0x0F)
    };
    (0..ROWS).flat_map(row)
}

/// How far up its byte a row's block lies.
fn half(y: u8) -> u8 {
    y % 2 * 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_blocks_share_a_byte() {
        let mut memory = Memory::default();
        set_colour(&mut memory, 19);
        horizontal_line(&mut memory, 1, 2, 16);
        set_colour(&mut memory, 12);
        vertical_line(&mut memory, 17, 18, 2);
        assert_eq!([0x428, 0x429, 0x42A, 0x4AA].map(|at| memory.byte(at)), [0, 0x03, 0xC3, 0x0C]);
        assert_eq!(colour_at(&mut memory, 2, 17), 12);
        let Graphics::LoRes(blocks) = picture(&memory, false) else { panic!("not lo-res") };
        assert_eq!((blocks.len(), blocks[16 * 40 + 1], blocks[17 * 40 + 2]), (1920, 3, 12));
    }

    #[test]
    fn clearing_the_top_spares_the_text_and_forgets_the_colour() {
        let mut memory = Memory::default();
        set_colour(&mut memory, 5);
        vertical_line(&mut memory, 0, 47, 39);
        clear(&mut memory, MIXED_ROWS);
        assert_eq!([39, 40].map(|y| colour_at(&mut memory, 39, y)), [0, 5]);
        assert_eq!(memory.byte(zp::COLOR), 0);
    }
}
