//! The lines and arrows of the map, which the Apple's letters lack.

use trapdoor_roms::font;

/// Its rows of dots, as [`font::glyph`] gives them.
pub(super) fn glyph(symbol: char) -> [u8; font::HEIGHT] {
    const STEM: u8 = 0x18;
    const EAST: u8 = 0x78;
    const WEST: u8 = 0x1F;
    const SLANT: [u8; font::HEIGHT] = [0x01, 0x03, 0x06, 0x0C, 0x18, 0x30, 0x60, 0x40];
    let mirrored = SLANT.map(|row| row.reverse_bits() >> 1);
    match symbol {
        '─' => [0, 0, 0, EAST | WEST, 0, 0, 0, 0],
        '│' => [STEM; font::HEIGHT],
        '┌' => [0, 0, 0, EAST, STEM, STEM, STEM, STEM],
        '┐' => [0, 0, 0, WEST, STEM, STEM, STEM, STEM],
        '└' => [STEM, STEM, STEM, EAST, 0, 0, 0, 0],
        '┘' => [STEM, STEM, STEM, WEST, 0, 0, 0, 0],
        '├' => [STEM, STEM, STEM, EAST, STEM, STEM, STEM, STEM],
        '┤' => [STEM, STEM, STEM, WEST, STEM, STEM, STEM, STEM],
        '┬' => [0, 0, 0, EAST | WEST, STEM, STEM, STEM, STEM],
        '┴' => [STEM, STEM, STEM, EAST | WEST, 0, 0, 0, 0],
        '╲' => SLANT,
        '╱' => mirrored,
        '╳' => std::array::from_fn(|row| SLANT[row] | mirrored[row]),
        '·' => [0, 0, 0, STEM, 0, 0, 0, 0],
        '↑' => [0, STEM, 0x3C, 0x7E, STEM, STEM, STEM, 0],
        '↓' => [0, STEM, STEM, STEM, 0x7E, 0x3C, STEM, 0],
        '↕' => [STEM, 0x3C, 0x7E, STEM, STEM, 0x7E, 0x3C, STEM],
        _ => font::glyph(symbol.try_into().unwrap_or(b'?')),
    }
}
