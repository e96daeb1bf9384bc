//! The colours of a graphics page.
//!
//! Hi-res memory holds no colours, only dots. A monitor takes a lone dot for a colour, which depends on whether its
//! column is even and on bit 7 of its byte; that bit delays the byte's seven dots by half a dot.

use trapdoor_machine::console::Graphics;

use super::{Colour, Monitor, Picture};

/// Bytes in a row of either kind of page.
const ROW_BYTES: usize = 40;
const DOTS_PER_BYTE: usize = 7;
const HI_RES_WIDTH: usize = ROW_BYTES * DOTS_PER_BYTE;
const LO_RES_BLOCK_HEIGHT: usize = 4;
const LO_RES_ROWS: usize = Picture::HEIGHT / LO_RES_BLOCK_HEIGHT;

/// A graphics page as a colour monitor shows it: 40 or 80 by 48 blocks, or 280 or 560 by 192 dots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dots {
    /// The dots in a row.
    pub width: usize,
    /// Row after row.
    pub colours: Vec<Colour>,
}

impl Dots {
    /// The colours of a page.
    pub fn of(graphics: &Graphics) -> Self {
        match graphics {
            Graphics::LoRes(blocks) | Graphics::DoubleLoRes(blocks) => Self {
                width: blocks.len() / LO_RES_ROWS,
                colours: blocks.iter().copied().map(Colour::from_number).collect(),
            },
            Graphics::HiRes(bytes) => Self {
                width: HI_RES_WIDTH,
                colours: bytes.chunks(ROW_BYTES).flat_map(artifact_colours).collect(),
            },
            Graphics::DoubleHiRes(bytes) => Self {
                width: Picture::WIDTH,
                colours: bytes.chunks(2 * ROW_BYTES).flat_map(double_colours).collect(),
            },
        }
    }
}

/// Draws the page over `lines`, which are whole scan lines from the top of the display.
pub(super) fn draw(graphics: &Graphics, monitor: Monitor, lines: &mut [Colour]) {
    let lines = lines.chunks_mut(Picture::WIDTH).enumerate();
    let in_colour = monitor == Monitor::Colour;
    match graphics {
        Graphics::LoRes(blocks) | Graphics::DoubleLoRes(blocks) => {
            let width = blocks.len() / LO_RES_ROWS;
            for (y, line) in lines {
                let row = &blocks[y / LO_RES_BLOCK_HEIGHT * width..];
                for (x, half_dot) in line.iter_mut().enumerate() {
                    let colour = Colour::from_number(row[x * width / Picture::WIDTH]);
                    *half_dot = if in_colour { colour } else { colour.stripe(x) };
                }
            }
        }
        Graphics::DoubleHiRes(bytes) => {
            for ((_, line), row) in lines.zip(bytes.chunks(2 * ROW_BYTES)) {
                let plain = || std::array::from_fn(|x| Colour::lit(is_lit(row, x)));
                line.copy_from_slice(&if in_colour { double_colours(row) } else { plain() });
            }
        }
        Graphics::HiRes(bytes) => {
            for ((_, line), row) in lines.zip(bytes.chunks(ROW_BYTES)) {
                let dots = if in_colour {
                    artifact_colours(row)
                } else {
                    std::array::from_fn(|x| Colour::lit(is_lit(row, x)))
                };
                for (x, half_dot) in line.iter_mut().enumerate() {
                    let source = x.checked_sub(usize::from(is_delayed(row, x / 2)));
                    *half_dot = source.map_or(Colour::BLACK, |x| dots[x / 2]);
                }
            }
        }
    }
}

fn is_lit(row: &[u8], x: usize) -> bool {
    row.get(x / DOTS_PER_BYTE).is_some_and(|byte| byte >> (x % DOTS_PER_BYTE) & 1 == 1)
}

fn is_delayed(row: &[u8], x: usize) -> bool {
    row[x / DOTS_PER_BYTE] >= 0x80
}

/// In double hi-res any four half-dots in a row make a colour. They start one half-dot early.
fn double_colours(row: &[u8]) -> [Colour; Picture::WIDTH] {
    std::array::from_fn(|x| {
        let lit = (x.saturating_sub(1)..x + 3).filter(|&near| is_lit(row, near));
        Colour::from_number(lit.map(|near| 1 << ((near + 1) % 4)).sum())
    })
}

fn artifact_colours(row: &[u8]) -> [Colour; HI_RES_WIDTH] {
    let lit_left = |x: usize| x > 0 && is_lit(row, x - 1);
    let colour_of_lit =
        |x: usize| match (lit_left(x) || is_lit(row, x + 1), is_delayed(row, x), x % 2) {
            (true, ..) => Colour::WHITE,
            (false, false, 0) => Colour::VIOLET,
            (false, false, _) => Colour::GREEN,
            (false, true, 0) => Colour::BLUE,
            (false, true, _) => Colour::ORANGE,
        };
    std::array::from_fn(|x| {
        if is_lit(row, x) {
            colour_of_lit(x)
        } else if lit_left(x) && is_lit(row, x + 1) {
            // A colour bleeds across a gap of one dot, which is how every other dot makes a solid area.
            let neighbours = [x - 1, x + 1].map(colour_of_lit);
            neighbours.into_iter().find(|&colour| colour != Colour::WHITE).unwrap_or(Colour::BLACK)
        } else {
            Colour::BLACK
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page_of(pattern: [u8; 2]) -> Graphics {
        Graphics::HiRes(pattern.repeat(ROW_BYTES / 2 * Picture::HEIGHT))
    }

    fn first_line(graphics: &Graphics, monitor: Monitor) -> Vec<Colour> {
        let mut line = vec![Colour::BLACK; Picture::WIDTH];
        draw(graphics, monitor, &mut line);
        line
    }

    #[test]
    fn each_hcolor_pattern_fills_an_area_with_its_colour() {
        for (pattern, colour) in [
            ([0x00, 0x00], Colour::BLACK),
            ([0x2A, 0x55], Colour::GREEN),
            ([0x55, 0x2A], Colour::VIOLET),
            ([0x7F, 0x7F], Colour::WHITE),
            ([0x80, 0x80], Colour::BLACK),
            ([0xAA, 0xD5], Colour::ORANGE),
            ([0xD5, 0xAA], Colour::BLUE),
            ([0xFF, 0xFF], Colour::WHITE),
        ] {
            assert_eq!(
                Dots::of(&page_of(pattern)).colours[1..279],
                [colour; 278],
                "{pattern:02X?}"
            );
        }
    }

    #[test]
    fn double_hi_res_has_the_colours_of_lo_res() {
        for (pattern, colour) in [
            ([0x08, 0x11, 0x22, 0x44], Colour::from_number(1)),
            ([0x4C, 0x19, 0x33, 0x66], Colour::ORANGE),
            ([0x66, 0x4C, 0x19, 0x33], Colour::GREEN),
        ] {
            let page = Graphics::DoubleHiRes(pattern.repeat(20 * Picture::HEIGHT));
            assert_eq!(first_line(&page, Monitor::Colour)[2..556], [colour; 554]);
        }
    }

    #[test]
    fn a_double_lo_res_block_is_seven_half_dots_wide() {
        let line = first_line(&Graphics::DoubleLoRes([9, 12].repeat(40 * 48)), Monitor::Colour);
        assert_eq!(line[6..8], [Colour::ORANGE, Colour::GREEN]);
    }

    #[test]
    fn two_dots_side_by_side_are_white_even_across_bytes() {
        let dots = Dots::of(&page_of([0x40, 0x01]));
        assert_eq!(
            dots.colours[5..9],
            [Colour::BLACK, Colour::WHITE, Colour::WHITE, Colour::BLACK]
        );
    }

    #[test]
    fn bit_7_moves_a_dot_right_by_half_its_width() {
        let lit = |byte| first_line(&page_of([byte, 0]), Monitor::Green)[..4].to_vec();
        assert_eq!(lit(0x01), [true, true, false, false].map(Colour::lit));
        assert_eq!(lit(0x81), [false, true, true, false].map(Colour::lit));
    }

    #[test]
    fn a_lo_res_colour_is_stripes_on_a_monochrome_monitor() {
        let page = Graphics::LoRes(vec![9; ROW_BYTES * 48]);
        assert_eq!(first_line(&page, Monitor::Colour), [Colour::ORANGE; Picture::WIDTH]);
        assert_eq!(
            first_line(&page, Monitor::Amber)[..4],
            [true, false, false, true].map(Colour::lit)
        );
    }
}
