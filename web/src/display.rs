//! A screen as runs of real text, under the pixels of any graphics.

use serde::Serialize;
use trapdoor_machine::console::{Cell, Graphics, Screen, Style};
use trapdoor_media::picture::{Blink, Monitor, Picture};

/// The rows of text that mixed mode shows.
const MIXED_TEXT_ROWS: usize = 4;
const SCAN_LINES_PER_ROW: usize = Picture::HEIGHT / Screen::ROWS;

/// Some text, and the class that styles it.
type Run = (String, &'static str);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Display {
    columns: usize,
    /// How many rows at the top the graphics cover.
    graphics_rows: usize,
    /// The others.
    rows: Vec<Vec<Run>>,
}

impl Display {
    pub(crate) fn of(screen: &Screen) -> Self {
        let cursor = |row| screen.cursor.filter(|at| at.0 == row).map(|at| at.1);
        let rows = screen.rows().enumerate().skip(graphics_rows(screen));
        let rows = rows.map(|(row, cells)| runs(cells, cursor(row))).collect();
        Self { columns: screen.columns, graphics_rows: graphics_rows(screen), rows }
    }
}

fn graphics_rows(screen: &Screen) -> usize {
    match screen.graphics {
        Some(_) if screen.mixed => Screen::ROWS - MIXED_TEXT_ROWS,
        Some(_) => Screen::ROWS,
        None => 0,
    }
}

/// The blanks that end a row are left out, so that a copy has none.
fn runs(cells: &[Cell], cursor: Option<usize>) -> Vec<Run> {
    let last = cells.iter().rposition(|cell| (cell.character, cell.style) != (b' ', Style::Normal));
    let mut runs: Vec<Run> = Vec::new();
    for (column, cell) in cells.iter().enumerate().take(last.max(cursor).map_or(0, |it| it + 1)) {
        let class = match cell.style {
            _ if cursor == Some(column) => "cursor",
            Style::Normal => "",
            Style::Inverse => "inverse",
            Style::Flashing => "flashing",
            Style::MouseText => "symbol",
        };
        match runs.last_mut() {
            // A symbol may come from a font of another width, so each has a box of its own.
            Some((text, same)) if *same == class && class != "symbol" => text.push(cell.symbol()),
            _ => runs.push((cell.symbol().into(), class)),
        }
    }
    runs
}

/// The graphics that the page has on its canvas.
#[derive(Default)]
pub(crate) struct Canvas(Option<(Graphics, bool)>);

impl Canvas {
    /// The scan lines in RGBA, if they are others than last time.
    pub(crate) fn redraw(&mut self, screen: &Screen) -> Option<Vec<u8>> {
        let shown = (screen.graphics.clone()?, screen.mixed);
        if self.0.as_ref() == Some(&shown) {
            return None;
        }
        self.0 = Some(shown);
        let picture = Picture::of(screen, Monitor::Colour, Blink::Off);
        let lines = picture.rgb_rows().step_by(2).take(graphics_rows(screen) * SCAN_LINES_PER_ROW);
        Some(lines.flatten().flat_map(|[red, green, blue]| [red, green, blue, u8::MAX]).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_ends_with_its_last_mark_or_with_the_cursor() {
        let cell = |character, style| Cell { character, style };
        let mut cells = vec![cell(b' ', Style::Normal); 40];
        (cells[0], cells[2]) = (cell(b'A', Style::Normal), cell(b' ', Style::Inverse));
        assert_eq!(runs(&cells, None), [("A ".into(), ""), (" ".into(), "inverse")]);
        assert_eq!(runs(&cells, Some(4))[2..], [(" ".into(), ""), (" ".into(), "cursor")]);
    }
}
