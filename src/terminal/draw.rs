//! Lays out the machine's screen, the status and any dialog in a terminal of any size.

use ratatui::backend::Backend;
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use ratatui::{Frame, Terminal};
use trapdoor_machine::console::{Screen, Style};
use trapdoor_media::picture::Dots;
use trapdoor_play::Session;

use super::look::Look;
use super::{blocks, dialog, panels};

const ROWS: u16 = Screen::ROWS as u16;
/// The rows of text under mixed graphics.
const MIXED_ROWS: u16 = 4;

/// Has the next frame drawn in full, on a screen that is blank again.
pub(super) fn forget_screen(terminal: &mut Terminal<impl Backend>) {
    terminal.swap_buffers();
}

/// Gives the place that it has left for a picture, if it has.
pub(super) fn session(frame: &mut Frame, session: &Session, look: Look) -> Option<Rect> {
    let (screen, whole) = (session.screen(), frame.area());
    let display = panels::around(frame, session, &screen, look);
    let cursor = machine(frame, display, &screen, look);
    match session.question() {
        Some(question) => dialog::draw(frame, whole, question),
        None => cursor.into_iter().for_each(|cursor| frame.set_cursor_position(cursor)),
    }
    (look.has_pictures && screen.graphics.is_some()).then(|| graphics_area(display, screen.mixed))
}

fn text_rows(is_mixed: bool) -> u16 {
    if is_mixed { MIXED_ROWS } else { 0 }
}

/// The part of the display that graphics take. A cell is twice as tall as it is wide, and the screen is about three by two.
fn graphics_area(area: Rect, is_mixed: bool) -> Rect {
    let text_rows = text_rows(is_mixed);
    let room = area.height.saturating_sub(text_rows);
    let full_height = (room * ROWS / (ROWS - text_rows)).min(area.width.saturating_mul(3) / 10);
    let height = (full_height * (ROWS - text_rows)).div_ceil(ROWS).min(room);
    let width = ((full_height * 10 / 3 + 20) / 40 * 40).max(40).min(area.width);
    Rect { width, height, ..area }
}

/// Draws the display, and gives the place of its cursor.
pub(super) fn machine(
    frame: &mut Frame,
    mut area: Rect,
    screen: &Screen,
    look: Look,
) -> Option<(u16, u16)> {
    let mut first = first_row(screen, area.height.into());
    if let Some(graphics) = &screen.graphics {
        let (text_rows, place) = (text_rows(screen.mixed), graphics_area(area, screen.mixed));
        if !look.has_pictures {
            let mut dots = Dots::of(graphics);
            dots.colours
                .truncate(dots.colours.len() * usize::from(ROWS - text_rows) / Screen::ROWS);
            blocks::draw(frame.buffer_mut(), place, &dots, look);
        }
        let height = place.height;
        area = Rect { y: area.y + height, height: text_rows.min(area.height - height), ..area };
        first = usize::from(ROWS - text_rows);
    }
    for (y, row) in (area.top()..area.bottom()).zip(screen.rows().skip(first)) {
        for (x, cell) in (area.left()..area.right()).zip(row) {
            let style = match cell.style {
                Style::Normal | Style::MouseText => Modifier::empty(),
                Style::Inverse => Modifier::REVERSED,
                Style::Flashing => Modifier::REVERSED | Modifier::SLOW_BLINK,
            };
            frame.buffer_mut()[(x, y)].set_char(cell.symbol()).set_style(style);
        }
    }
    let (row, column) = screen.cursor?;
    let place = (area.x + column as u16, area.y + row.checked_sub(first)? as u16);
    area.contains(place.into()).then_some(place)
}

/// The row to start at when only `height` fit: enough to show the cursor and the last text.
fn first_row(screen: &Screen, height: usize) -> usize {
    let last_used =
        screen.cells.iter().rposition(|cell| cell.character != b' ' || cell.style != Style::Normal);
    let cursor = screen.cursor.map(|(row, _)| row);
    let last = last_used.map(|cell| cell / screen.columns).max(cursor).unwrap_or(0);
    (last + 1).saturating_sub(height).min(cursor.unwrap_or(last))
}

#[cfg(test)]
mod tests {
    use ratatui::backend::TestBackend;
    use trapdoor_machine::console::{Cell, Graphics};

    use super::*;

    fn screen() -> Screen {
        let mut cells = vec![Cell { character: b' ', style: Style::Normal }; 40 * Screen::ROWS];
        cells[0] = Cell { character: b'A', style: Style::Inverse };
        Screen { columns: 40, cells, cursor: Some((1, 0)), graphics: None, mixed: false }
    }

    #[test]
    fn a_short_terminal_shows_the_cursor() {
        assert_eq!(first_row(&screen(), 23), 0);
        assert_eq!(first_row(&Screen { cursor: Some((23, 0)), ..screen() }, 20), 4);
    }

    #[test]
    fn every_size_of_terminal_can_be_drawn_in() {
        let graphics = Some(Graphics::LoRes(vec![15; 40 * 48]));
        for (width, height) in [(0, 0), (1, 1), (7, 3), (40, 24), (80, 5), (300, 48)] {
            for screen in [screen(), Screen { graphics: graphics.clone(), mixed: true, ..screen() }]
            {
                let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
                let look = Look::default();
                let drawn =
                    terminal.draw(|frame| _ = machine(frame, frame.area(), &screen, look)).unwrap();
                if height > 4 {
                    let corner = if screen.mixed { "█" } else { "A" };
                    assert_eq!(drawn.buffer[(0, 0)].symbol(), corner);
                }
            }
        }
    }
}
