//! The pixels of the window: the machine's screen in a black border, beside the map, over a status line and a line of key hints.

use trapdoor_machine::console::Screen;
use trapdoor_roms::font;
use trapdoor_media::picture::{Blink, Monitor, Picture};
use trapdoor_play::{Drawing, Ink};

use super::symbols;

const BORDER: usize = 12;
const PICTURE_HEIGHT: usize = 2 * Picture::HEIGHT;
const TEXT_ROW_HEIGHT: usize = 2 * font::HEIGHT + 2;
/// Where the two lines of text begin, and with them a band of another colour.
const BAND_TOP: usize = PICTURE_HEIGHT + 2 * BORDER;
const BAND_PADDING: usize = 3;

/// Without the character and the map.
pub(super) const WIDTH: usize = Picture::WIDTH + 2 * BORDER;
/// With as much of them as a new window has, and with the least that is worth showing.
pub(super) const USUAL_WIDTH: usize = WIDTH + 46 * font::WIDTH + BORDER;
const LEAST_SIDE_WIDTH: usize = WIDTH + 24 * font::WIDTH + BORDER;
pub(super) const SIDE_ROWS: usize = Screen::ROWS;
pub(super) const HEIGHT: usize = BAND_TOP + BAND_PADDING + 2 * TEXT_ROW_HEIGHT;

pub(super) type Pixel = [u8; 4];
const BLACK: Pixel = [0, 0, 0, 255];
const BAND: Pixel = [30, 30, 36, 255];
const STATUS: Pixel = [240, 240, 240, 255];
const HINTS: Pixel = [150, 150, 160, 255];
const PANEL: Pixel = [16, 16, 20, 255];
const PLAIN: Pixel = [205, 205, 210, 255];
const HERE: Pixel = [255, 200, 80, 255];
const NOTE: Pixel = [110, 205, 225, 255];

/// All that decides the pixels, so that an unchanged frame need not be drawn again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Frame {
    pub screen: Screen,
    pub monitor: Monitor,
    pub blink: Blink,
    pub status: String,
    pub hints: String,
    /// The character and the map, and the columns that they were drawn for.
    pub side: Option<(Drawing, usize)>,
}

impl Frame {
    pub(super) fn width(&self) -> usize {
        WIDTH + self.side.as_ref().map_or(0, |(_, columns)| columns * font::WIDTH + BORDER)
    }

    /// [`HEIGHT`] rows of pixels.
    pub(super) fn draw(&self) -> Vec<Pixel> {
        let width = self.width();
        let mut pixels = vec![BLACK; width * HEIGHT];
        let (top, band) = pixels.split_at_mut(BAND_TOP * width);
        let picture = Picture::of(&self.screen, self.monitor, self.blink);
        for (line, colours) in top.chunks_mut(width).skip(BORDER).zip(picture.rgb_rows()) {
            for (pixel, [red, green, blue]) in line[BORDER..].iter_mut().zip(colours) {
                *pixel = [red, green, blue, 255];
            }
        }
        if let Some((side, _)) = &self.side {
            top.chunks_mut(width).for_each(|line| line[WIDTH..].fill(PANEL));
            for (lines, row) in top[BORDER * width..].chunks_mut(2 * font::HEIGHT * width).zip(side) {
                let cells = row.iter().map(|&(symbol, ink)| (symbol, colour(ink)));
                draw_text(lines, width, WIDTH + BORDER / 2, cells);
            }
        }

        band.fill(BAND);
        let (first, second) = band[BAND_PADDING * width..].split_at_mut(TEXT_ROW_HEIGHT * width);
        let (status, overflow) = two_lines(&self.status, (width - 2 * BORDER) / font::WIDTH);
        let write = |lines, text: &[u8], ink| draw_text(lines, width, BORDER, text.iter().map(|&byte| (byte.into(), ink)));
        write(first, &status, STATUS);
        match overflow {
            Some(overflow) => write(second, &overflow, STATUS),
            None => write(second, self.hints.as_bytes(), HINTS),
        }
        pixels
    }
}

fn colour(ink: Ink) -> Pixel {
    match ink {
        Ink::Plain => PLAIN,
        Ink::Strong => STATUS,
        Ink::Dim => HINTS,
        Ink::Here => HERE,
        Ink::Note => NOTE,
    }
}

/// The columns that a window of this size has for the character and the map, if it has enough.
pub(super) fn side_columns(width: usize, height: usize) -> Option<usize> {
    let scale = (width / LEAST_SIDE_WIDTH).min(height / HEIGHT);
    Some((width.checked_div(scale)? - WIDTH - BORDER) / font::WIDTH)
}

/// A status too long for its line borrows the next. One too long for both loses its start, which is a path,
/// and keeps its end, which is the cause.
fn two_lines(status: &str, columns: usize) -> (Vec<u8>, Option<Vec<u8>>) {
    let in_font = |character: char| if character.is_ascii() { character as u8 } else { b'?' };
    let mut text: Vec<u8> = status.chars().map(in_font).collect();
    if let Some(excess @ 1..) = text.len().checked_sub(2 * columns) {
        text.splice(..excess + 3, *b"...");
    }
    let overflow = (text.len() > columns).then(|| text.split_off(columns));
    (text, overflow)
}

fn draw_text(lines: &mut [Pixel], width: usize, left: usize, text: impl Iterator<Item = (char, Pixel)>) {
    for (x, (symbol, ink)) in (left..=width - font::WIDTH).step_by(font::WIDTH).zip(text) {
        let rows = symbols::glyph(symbol).into_iter().flat_map(|bits| [bits, bits]);
        for (line, bits) in lines.chunks_mut(width).zip(rows) {
            (0..font::WIDTH).filter(|dot| bits >> dot & 1 == 1).for_each(|dot| line[x + dot] = ink);
        }
    }
}

/// The largest whole enlargement that leaves room on a display for the window's title and a task bar.
pub(super) fn scale_that_fits(display_width: u32, display_height: u32) -> u32 {
    (display_width / USUAL_WIDTH as u32).min(display_height / 8 * 7 / HEIGHT as u32).max(1)
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::console::{Cell, Style};

    use super::*;

    fn pixels(status: &str) -> Vec<Pixel> {
        let cells = vec![Cell { character: b' ', style: Style::Inverse }; 40 * Screen::ROWS];
        let frame = Frame {
            screen: Screen { columns: 40, cells, cursor: None, graphics: None, mixed: false },
            monitor: Monitor::Amber,
            blink: Blink::On,
            status: status.to_owned(),
            hints: "F1".to_owned(),
            side: None,
        };
        frame.draw()
    }

    #[test]
    fn the_whole_screen_lies_inside_the_border() {
        let (pixels, amber) = (pixels(""), [255, 176, 0, 255]);
        assert_eq!(pixels.iter().filter(|&&pixel| pixel == amber).count(), 560 * 384);
        assert_eq!(pixels.iter().position(|&pixel| pixel == amber), Some(BORDER * WIDTH + BORDER));
    }

    #[test]
    fn a_long_status_takes_the_place_of_the_hints() {
        assert!(pixels(&"x".repeat(80)).contains(&HINTS));
        assert!(!pixels(&"x".repeat(81)).contains(&HINTS));
    }

    #[test]
    fn a_status_too_long_for_both_lines_keeps_its_end() {
        let (first, second) = two_lines(&format!("{}: not a disk", "é".repeat(300)), 80);
        assert!(first.starts_with(b"...???") && first.len() == 80);
        assert!(second.is_some_and(|line| line.ends_with(b"?: not a disk") && line.len() == 80));
    }

    #[test]
    fn the_map_has_the_width_that_is_left_at_the_largest_scale() {
        let sizes = [(WIDTH, HEIGHT), (USUAL_WIDTH, HEIGHT), (2 * USUAL_WIDTH + 14, 2 * HEIGHT)];
        assert_eq!(sizes.map(|(width, height)| side_columns(width, height)), [None, Some(46), Some(47)]);
    }

    #[test]
    fn the_first_size_suits_the_display() {
        let displays = [(640, 400), (1366, 768), (1920, 1080), (3840, 2160), (1080, 1920)];
        assert_eq!(displays.map(|(width, height)| scale_that_fits(width, height)), [1, 1, 2, 4, 1]);
    }
}
