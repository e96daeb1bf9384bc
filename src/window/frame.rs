//! The pixels of the window: the machine's screen in a black border, over a status line and a line of key hints.

use trapdoor_machine::console::Screen;
use trapdoor_roms::font;
use trapdoor_media::picture::{Blink, Monitor, Picture};

const BORDER: usize = 12;
const PICTURE_HEIGHT: usize = 2 * Picture::HEIGHT;
const TEXT_COLUMNS: usize = Picture::WIDTH / font::WIDTH;
const TEXT_ROW_HEIGHT: usize = 2 * font::HEIGHT + 2;
/// Where the two lines of text begin, and with them a band of another colour.
const BAND_TOP: usize = PICTURE_HEIGHT + 2 * BORDER;
const BAND_PADDING: usize = 3;

pub(super) const WIDTH: usize = Picture::WIDTH + 2 * BORDER;
pub(super) const HEIGHT: usize = BAND_TOP + BAND_PADDING + 2 * TEXT_ROW_HEIGHT;

type Pixel = [u8; 4];
const BLACK: Pixel = [0, 0, 0, 255];
const BAND: Pixel = [30, 30, 36, 255];
const STATUS: Pixel = [240, 240, 240, 255];
const HINTS: Pixel = [150, 150, 160, 255];

/// All that decides the pixels, so that an unchanged frame need not be drawn again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Frame {
    pub screen: Screen,
    pub monitor: Monitor,
    pub blink: Blink,
    pub status: String,
    pub hints: String,
}

impl Frame {
    /// Fills [`WIDTH`] by [`HEIGHT`] pixels of red, green, blue and alpha.
    pub(super) fn draw(&self, bytes: &mut [u8]) {
        let (top, band) = bytes.as_chunks_mut().0.split_at_mut(BAND_TOP * WIDTH);
        top.fill(BLACK);
        let picture = Picture::of(&self.screen, self.monitor, self.blink);
        for (line, colours) in top.chunks_mut(WIDTH).skip(BORDER).zip(picture.rgb_rows()) {
            for (pixel, [red, green, blue]) in line[BORDER..].iter_mut().zip(colours) {
                *pixel = [red, green, blue, 255];
            }
        }

        band.fill(BAND);
        let (first, second) = band[BAND_PADDING * WIDTH..].split_at_mut(TEXT_ROW_HEIGHT * WIDTH);
        let (status, overflow) = two_lines(&self.status);
        draw_text(first, &status, STATUS);
        match overflow {
            Some(overflow) => draw_text(second, &overflow, STATUS),
            None => draw_text(second, self.hints.as_bytes(), HINTS),
        }
    }
}

/// A status too long for its line borrows the next. One too long for both loses its start, which is a path,
/// and keeps its end, which is the cause.
fn two_lines(status: &str) -> (Vec<u8>, Option<Vec<u8>>) {
    let in_font = |character: char| if character.is_ascii() { character as u8 } else { b'?' };
    let mut text: Vec<u8> = status.chars().map(in_font).collect();
    if let Some(excess @ 1..) = text.len().checked_sub(2 * TEXT_COLUMNS) {
        text.splice(..excess + 3, *b"...");
    }
    let overflow = (text.len() > TEXT_COLUMNS).then(|| text.split_off(TEXT_COLUMNS));
    (text, overflow)
}

fn draw_text(lines: &mut [Pixel], text: &[u8], ink: Pixel) {
    for (column, &character) in text.iter().take(TEXT_COLUMNS).enumerate() {
        let rows = font::glyph(character).into_iter().flat_map(|bits| [bits, bits]);
        for (line, bits) in lines.chunks_mut(WIDTH).zip(rows) {
            for x in (0..font::WIDTH).filter(|x| bits >> x & 1 == 1) {
                line[BORDER + column * font::WIDTH + x] = ink;
            }
        }
    }
}

/// The largest whole enlargement that leaves room on a display for the window's title and a task bar.
pub(super) fn scale_that_fits(display_width: u32, display_height: u32) -> u32 {
    (display_width / WIDTH as u32).min(display_height / 8 * 7 / HEIGHT as u32).max(1)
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
        };
        let mut pixels = vec![[0; 4]; WIDTH * HEIGHT];
        frame.draw(pixels.as_flattened_mut());
        pixels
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
        let (first, second) = two_lines(&format!("{}: not a disk", "é".repeat(300)));
        assert!(first.starts_with(b"...???") && first.len() == 80);
        assert!(second.is_some_and(|line| line.ends_with(b"?: not a disk") && line.len() == 80));
    }

    #[test]
    fn the_first_size_suits_the_display() {
        let displays = [(640, 400), (1366, 768), (1920, 1080), (3840, 2160), (1080, 1920)];
        assert_eq!(displays.map(|(width, height)| scale_that_fits(width, height)), [1, 1, 2, 4, 1]);
    }
}
