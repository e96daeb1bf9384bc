//! The display as a monitor shows it: 192 scan lines of 560 half-dots, each half as wide as it is tall.

mod colour;
mod graphics;

pub use colour::{Colour, Monitor};
pub use graphics::Dots;
use trapdoor_machine::console::{Cell, Screen, Style};
use trapdoor_roms::font;

/// The rows of text that mixed mode leaves to the graphics.
const MIXED_GRAPHICS_ROWS: usize = 20;
const HALF_DOTS_PER_ROW: usize = Picture::WIDTH * font::HEIGHT;

/// The two halves of a blink, for flashing characters and the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blink {
    /// Flashing text is inverse, and the cursor shows.
    On,
    /// Flashing text is normal, and the cursor is hidden.
    Off,
}

/// A drawn screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    monitor: Monitor,
    half_dots: Vec<Colour>,
}

impl Picture {
    /// The half-dots in a scan line.
    pub const WIDTH: usize = 560;
    /// The scan lines.
    pub const HEIGHT: usize = 192;

    /// Draws a screen.
    pub fn of(screen: &Screen, monitor: Monitor, blink: Blink) -> Self {
        let mut picture =
            Self { monitor, half_dots: vec![Colour::BLACK; Self::WIDTH * Self::HEIGHT] };
        let mut graphics_rows = 0;
        if let Some(page) = &screen.graphics {
            graphics_rows = if screen.mixed { MIXED_GRAPHICS_ROWS } else { Screen::ROWS };
            graphics::draw(
                page,
                monitor,
                &mut picture.half_dots[..graphics_rows * HALF_DOTS_PER_ROW],
            );
        }
        for (row, cells) in screen.rows().enumerate().skip(graphics_rows) {
            for (column, &cell) in cells.iter().enumerate() {
                let at_cursor = screen.cursor == Some((row, column)) && blink == Blink::On;
                let cell = if at_cursor {
                    Cell { character: font::CHEQUER, style: Style::Normal }
                } else {
                    cell
                };
                picture.draw_cell(row, column, screen.columns, cell, blink);
            }
        }
        picture
    }

    /// Draws a character on a row of text that is `columns` wide.
    fn draw_cell(&mut self, row: usize, column: usize, columns: usize, cell: Cell, blink: Blink) {
        let inverse =
            cell.style == Style::Inverse || (cell.style == Style::Flashing && blink == Blink::On);
        let glyph = if cell.style == Style::MouseText { font::mouse_text } else { font::glyph };
        let width = Self::WIDTH / columns;
        let lines = self.half_dots[row * HALF_DOTS_PER_ROW..].chunks_mut(Self::WIDTH);
        for (line, bits) in lines.zip(glyph(cell.character)) {
            for (x, half_dot) in line[column * width..][..width].iter_mut().enumerate() {
                *half_dot = Colour::lit((bits >> (x * font::WIDTH / width) & 1 == 1) != inverse);
            }
        }
    }

    /// The same without the rows of text under a screen's mixed graphics.
    pub fn without_text(mut self, screen: &Screen) -> Self {
        if screen.mixed {
            self.half_dots.truncate(MIXED_GRAPHICS_ROWS * HALF_DOTS_PER_ROW);
        }
        self
    }

    /// The rows of square pixels, top first: each scan line twice.
    fn pixel_rows(&self) -> impl Iterator<Item = &[Colour]> {
        self.half_dots.chunks(Self::WIDTH).flat_map(|line| [line, line])
    }

    /// The same rows, in red, green and blue.
    pub fn rgb_rows(&self) -> impl Iterator<Item = impl Iterator<Item = [u8; 3]>> {
        self.pixel_rows().map(|row| row.iter().map(|&colour| self.monitor.rgb(colour)))
    }

    /// A PNG file of 560 by 384 pixels, with a palette of only the colours in use.
    pub fn png(&self) -> Vec<u8> {
        let mut palette = self.half_dots.clone();
        palette.sort_unstable();
        palette.dedup();
        let depth = if palette.len() <= 2 { png::BitDepth::One } else { png::BitDepth::Four };
        let bits = depth as usize;
        let pack = |pixels: &[Colour]| {
            pixels.iter().fold(0, |byte, colour| {
                byte << bits | palette.partition_point(|other| other < colour) as u8
            })
        };
        let data: Vec<u8> =
            self.pixel_rows().flat_map(|row| row.chunks(8 / bits)).map(pack).collect();

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(
            &mut file,
            Self::WIDTH as u32,
            (data.len() * 8 / bits / Self::WIDTH) as u32,
        );
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(depth);
        encoder.set_palette(
            palette.iter().flat_map(|&colour| self.monitor.rgb(colour)).collect::<Vec<_>>(),
        );
        encoder.set_compression(png::Compression::High);
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&data));
        written.expect("the data fits the header, and memory takes any write");
        file
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use trapdoor_machine::console::Graphics;

    use super::*;

    fn screen_of(character: u8, style: Style, columns: usize) -> Screen {
        let cells = vec![Cell { character, style }; columns * Screen::ROWS];
        Screen { columns, cells, cursor: None, graphics: None, mixed: false }
    }

    fn draw(screen: &Screen, blink: Blink) -> Picture {
        Picture::of(screen, Monitor::Colour, blink)
    }

    fn scan_line(picture: &Picture, y: usize, width: usize) -> String {
        let half_dots = &picture.half_dots[y * Picture::WIDTH..][..width];
        half_dots.iter().map(|&colour| if colour == Colour::BLACK { '.' } else { '#' }).collect()
    }

    fn decode(file: Vec<u8>) -> (png::OutputInfo, Vec<u8>) {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        (reader.next_frame(&mut pixels).unwrap(), pixels)
    }

    #[test]
    fn a_character_is_half_as_wide_in_80_columns() {
        let top_of_t =
            |columns| scan_line(&draw(&screen_of(b'T', Style::Normal, columns), Blink::On), 0, 14);
        assert_eq!(top_of_t(40), "############..");
        assert_eq!(top_of_t(80), "######.######.");
    }

    #[test]
    fn a_flashing_character_is_inverse_and_normal_in_turn() {
        let picture = |style, blink| draw(&screen_of(b'T', style, 40), blink);
        assert_eq!(scan_line(&picture(Style::Inverse, Blink::Off), 0, 14), "............##");
        assert_eq!(picture(Style::Flashing, Blink::On), picture(Style::Inverse, Blink::On));
        assert_eq!(picture(Style::Flashing, Blink::Off), picture(Style::Normal, Blink::On));
    }

    #[test]
    fn the_cursor_blinks_over_its_character() {
        let screen = Screen { cursor: Some((1, 1)), ..screen_of(b'T', Style::Normal, 80) };
        assert_eq!(scan_line(&draw(&screen, Blink::On), 8, 14), "######.#.#.#..");
        assert_eq!(scan_line(&draw(&screen, Blink::Off), 8, 14), "######.######.");
    }

    #[test]
    fn mixed_mode_shows_four_rows_of_text_under_the_graphics() {
        let graphics = Some(Graphics::LoRes(vec![12; 40 * 48]));
        let mut screen = Screen { graphics, ..screen_of(b' ', Style::Inverse, 40) };
        let green_lines = |screen: &Screen| {
            draw(screen, Blink::On)
                .half_dots
                .iter()
                .filter(|&&colour| colour == Colour::GREEN)
                .count()
                / Picture::WIDTH
        };
        assert_eq!(green_lines(&screen), 192);
        screen.mixed = true;
        assert_eq!(green_lines(&screen), 160);
    }

    #[test]
    fn a_png_holds_every_pixel_in_the_colour_of_its_monitor() {
        let graphics =
            Some(Graphics::LoRes((0..40 * 48).map(|block| (block % 17) as u8).collect()));
        let screen = Screen { graphics, mixed: true, ..screen_of(b'g', Style::Normal, 40) };
        for monitor in [Monitor::Colour, Monitor::Green, Monitor::Amber] {
            let picture = Picture::of(&screen, monitor, Blink::On);
            let (info, pixels) = decode(picture.png());
            assert_eq!((info.width, info.height), (560, 384));
            assert!(picture.rgb_rows().flatten().flatten().eq(pixels));
        }
    }
}
