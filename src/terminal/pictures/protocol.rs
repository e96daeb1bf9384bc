//! The three ways in which a terminal takes a picture. Each draws from the cursor on.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ratatui::layout::Size;
use trapdoor_media::picture::Picture;

/// Kitty takes no more in one piece.
const CHUNK: usize = 4096;
/// Xterm draws no sixel picture of more than a thousand pixels each way.
const MOST_SIXEL_SCALE: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::terminal) enum Protocol {
    Sixel,
    Iterm2,
    Kitty,
}

impl Protocol {
    /// What draws a picture over so many cells, each of so many pixels.
    pub(super) fn draw(self, picture: &Picture, cells: Size, cell: Size) -> String {
        let Size { width, height } = cells;
        match self {
            Self::Sixel => {
                let pixels = |cells: u16, each: u16| usize::from(cells) * usize::from(each);
                sixel(picture, pixels(width, cell.width), pixels(height, cell.height))
            }
            Self::Iterm2 => {
                let png = picture.png();
                let (size, data) = (png.len(), STANDARD.encode(png));
                format!(
                    "\x1b]1337;File=inline=1;size={size};width={width};height={height}:{data}\x07"
                )
            }
            Self::Kitty => {
                // The same ids replace the last picture, and the terminal is to send no reply.
                let mut keys = format!("a=T,f=100,i=1,p=1,q=2,C=1,c={width},r={height},");
                let data = STANDARD.encode(picture.png());
                let piece = |start| {
                    let end = data.len().min(start + CHUNK);
                    let (keys, more) = (std::mem::take(&mut keys), u8::from(end < data.len()));
                    format!("\x1b_G{keys}m={more};{}\x1b\\", &data[start..end])
                };
                (0..data.len()).step_by(CHUNK).map(piece).collect()
            }
        }
    }

    /// What takes a picture away, besides clearing the screen.
    pub(super) fn erase(self) -> &'static str {
        if self == Self::Kitty { "\x1b_Ga=d,d=I,i=1,q=2\x1b\\" } else { "" }
    }
}

/// Bands of six rows, each sent once for every colour in it. It is as large as fits, by a whole factor if that is 2 or more.
fn sixel(picture: &Picture, room_across: usize, room_down: usize) -> String {
    let rows: Vec<Vec<[u8; 3]>> = picture.rgb_rows().map(Iterator::collect).collect();
    let (across, down) = (Picture::WIDTH / 2, rows.len() / 2);
    // The last band is drawn whole, and must not reach the row of text below.
    let scale = (room_across as f32 / across as f32).min((room_down / 6 * 6) as f32 / down as f32);
    let scale = if scale < 2.0 { scale } else { scale.floor().min(MOST_SIXEL_SCALE) };
    let [width, height] = [across, down].map(|dots| (dots as f32 * scale) as usize);
    let mut palette = rows.concat();
    palette.sort_unstable();
    palette.dedup();

    let mut out = format!("\x1bP0;1q\"1;1;{width};{height}");
    for (index, rgb) in palette.iter().enumerate() {
        let [red, green, blue] = rgb.map(|channel| (usize::from(channel) * 100 + 127) / 255);
        let _ = write!(out, "#{index};2;{red};{green};{blue}");
    }
    for top in (0..height).step_by(6) {
        let mut bands = vec![vec![0_u8; width]; palette.len()];
        for y in top..height.min(top + 6) {
            let row = &rows[y * rows.len() / height];
            for x in 0..width {
                let rgb = &row[(2 * x + 1) * row.len() / (2 * width)];
                bands[palette.partition_point(|other| other < rgb)][x] |= 1 << (y - top);
            }
        }
        out.extend((top > 0).then_some('-'));
        for (index, band) in bands.iter().enumerate().filter(|it| it.1.iter().any(|&bits| bits > 0))
        {
            let _ = write!(out, "#{index}");
            for run in band.chunk_by(u8::eq) {
                let letter = char::from(b'?' + run[0]);
                match run.len() {
                    length @ ..4 => out.extend(std::iter::repeat_n(letter, length)),
                    length => _ = write!(out, "!{length}{letter}"),
                }
            }
            out.push('$');
        }
    }
    out + "\x1b\\"
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::console::{Cell, Graphics, Screen, Style};
    use trapdoor_media::picture::{Blink, Monitor};

    use super::*;

    fn picture(graphics: Graphics) -> Picture {
        let cells = vec![Cell { character: b' ', style: Style::Normal }; 40 * Screen::ROWS];
        let screen =
            Screen { columns: 40, cells, cursor: None, graphics: Some(graphics), mixed: false };
        Picture::of(&screen, Monitor::Colour, Blink::Off)
    }

    #[test]
    fn a_sixel_picture_fits_its_cells() {
        let left_half = (0..40 * 48).map(|block| if block % 40 < 20 { 15 } else { 0 }).collect();
        let picture = picture(Graphics::LoRes(left_half));
        let drawn = Protocol::Sixel.draw(&picture, Size::new(80, 23), Size::new(10, 20));
        let band = "#0!280?!280~$#1!280~!280?$";
        let start = "\x1bP0;1q\"1;1;560;384#0;2;0;0;0#1;2;100;100;100";
        assert_eq!(drawn, format!("{start}{}\x1b\\", [band; 64].join("-")));
    }

    #[test]
    fn kitty_gets_the_whole_png_in_pieces() {
        let noise = (0..40 * 192_u32).map(|at| (at.wrapping_mul(at) >> 3) as u8).collect();
        let picture = picture(Graphics::HiRes(noise));
        let drawn = Protocol::Kitty.draw(&picture, Size::new(80, 23), Size::default());
        let pieces: Vec<_> =
            drawn.split_terminator("\x1b\\").flat_map(|it| it.split_once(';')).collect();
        assert!(
            pieces[0].0.ends_with("c=80,r=23,m=1") && pieces[pieces.len() - 1].0 == "\x1b_Gm=0"
        );
        let data: String = pieces.iter().map(|piece| piece.1).collect();
        assert_eq!(STANDARD.decode(data).unwrap(), picture.png());
    }
}
