//! Graphics in block characters: each cell is four quarters in two colours.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use trapdoor_media::picture::Dots;

use super::look::Look;

/// By which quarters are lit: bit 0 is the top left, then top right, bottom left, bottom right.
const QUARTERS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
/// Without colour, a quarter is lit from this brightness.
const DIMMEST_LIT: usize = 150;

type Rgb = [usize; 3];

/// Scales the dots to fill the area.
pub(super) fn draw(buffer: &mut Buffer, area: Rect, dots: &Dots, look: Look) {
    let rows = dots.colours.len() / dots.width;
    for place in area.positions() {
        let quarters: [Rgb; 4] = std::array::from_fn(|quarter| {
            let across = share(place.x - area.x, quarter % 2, area.width, dots.width);
            let down = share(place.y - area.y, quarter / 2, area.height, rows);
            let covered = down.flat_map(|y| &dots.colours[y * dots.width..][across.clone()]);
            mean(covered.map(|colour| colour.rgb().map(usize::from)))
        });
        let brightness = |rgb: &Rgb| rgb.iter().sum::<usize>();
        let threshold = if look.has_colour { brightness(&mean(quarters)) } else { DIMMEST_LIT };
        let is_lit = |rgb: &Rgb| brightness(rgb) > threshold;
        let lit = quarters.iter().rev().fold(0, |bits, rgb| bits << 1 | usize::from(is_lit(rgb)));
        let cell = buffer[place].set_char(QUARTERS[lit]);
        if look.has_colour {
            let colour = |lit| nearest(mean(quarters.into_iter().filter(|rgb| is_lit(rgb) == lit)));
            cell.set_fg(colour(true)).set_bg(colour(false));
        }
    }
}

/// The dots under one half of a cell, of `dots` that are spread over `cells`.
fn share(cell: u16, half: usize, cells: u16, dots: usize) -> Range<usize> {
    let edge = |halves: usize| halves * dots / (2 * usize::from(cells));
    let start = edge(2 * usize::from(cell) + half);
    start..edge(2 * usize::from(cell) + half + 1).max(start + 1)
}

fn mean(colours: impl IntoIterator<Item = Rgb>) -> Rgb {
    let add =
        |(sum, count): (Rgb, usize), rgb: Rgb| ([0, 1, 2].map(|at| sum[at] + rgb[at]), count + 1);
    let (sum, count) = colours.into_iter().fold(([0; 3], 0), add);
    sum.map(|channel| channel / count.max(1))
}

/// The nearest colour in the cube that all terminals of 256 colours have.
fn nearest(rgb: Rgb) -> Color {
    const LEVELS: [usize; 6] = [0, 95, 135, 175, 215, 255];
    let level =
        |channel: usize| (0..6).min_by_key(|&level| LEVELS[level].abs_diff(channel)).unwrap_or(0);
    Color::Indexed(16 + rgb.into_iter().fold(0, |index, channel| 6 * index + level(channel)) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use trapdoor_media::picture::Colour;

    #[test]
    fn two_blocks_share_a_cell_and_no_color_leaves_only_the_shape() {
        let dots = Dots { width: 1, colours: vec![Colour::WHITE, Colour::BLACK] };
        for (has_colour, ink) in [(true, Color::Indexed(231)), (false, Color::Reset)] {
            let area = Rect::new(0, 0, 1, 1);
            let mut buffer = Buffer::empty(area);
            draw(&mut buffer, area, &dots, Look { has_colour, ..Look::default() });
            assert_eq!((buffer[(0, 0)].symbol(), buffer[(0, 0)].fg), ("▀", ink));
        }
    }
}
