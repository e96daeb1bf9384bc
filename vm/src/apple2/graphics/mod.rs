//! Lo-res and hi-res drawing, in the real pages of memory.
//!
//! All state lies in the zero page, where programs PEEK and POKE it. Arguments are not checked
//! against the screen's size: that is the business of BASIC's statements.

pub mod hires;
pub mod lores;
pub mod shape;

/// Where drawing keeps its state.
pub mod zp {
    /// The next byte of the shape being drawn; also where BKGND is writing.
    pub const SHAPE: u16 = 0x1A;
    /// The hi-res colour, as it falls in the cursor's byte.
    pub const HCOLOR1: u16 = 0x1C;
    /// The high byte of a line's count of dots.
    pub const COUNTH: u16 = 0x1D;
    /// The address of the row last drawn on.
    pub const GBAS: u16 = 0x26;
    /// The right end of a lo-res line.
    pub const H2: u16 = 0x2C;
    /// The bottom end of a lo-res line.
    pub const V2: u16 = 0x2D;
    /// Which half of a byte the last lo-res block lay in.
    pub const MASK: u16 = 0x2E;
    /// The lo-res colour, in both halves.
    pub const COLOR: u16 = 0x30;
    /// The hi-res cursor's dot and the palette bit. It shares its byte with [`COLOR`].
    pub const HMASK: u16 = 0x30;
    /// Six bytes of scratch for lines and shapes.
    pub const SCRATCH: u16 = 0xD0;
    /// The last hi-res X, a word.
    pub const X0: u16 = 0xE0;
    /// The last hi-res Y.
    pub const Y0: u16 = 0xE2;
    /// The hi-res colour, as it falls in even bytes.
    pub const HCOLOR: u16 = 0xE4;
    /// The hi-res cursor's byte within its row.
    pub const HNDX: u16 = 0xE5;
    /// The high byte of the page drawn on: $20 or $40.
    pub const HPAG: u16 = 0xE6;
    /// SCALE=.
    pub const SCALE: u16 = 0xE7;
    /// The address of the shape table.
    pub const SHAPE_TABLE: u16 = 0xE8;
    /// The collision count of the last shape.
    pub const COLLISIONS: u16 = 0xEA;
    /// ROT=.
    pub const ROTATION: u16 = 0xF9;
}

use super::Memory;

const ROW_BYTES: u8 = 40;

/// Where one of the 24 rows of text, blocks or eight lines of dots starts, within a page.
fn row_offset(row: u8) -> u16 {
    u16::from(row & 7) * 0x80 + u16::from(row >> 3 & 3) * u16::from(ROW_BYTES)
}

/// Gives the bits of `mask` at an address the values that they have in `colour`.
fn paint(memory: &mut Memory, address: u16, colour: u8, mask: u8) {
    memory.set_byte(address, memory.byte(address) & !mask | colour & mask);
}
