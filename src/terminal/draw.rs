//! Lays out the machine's screen, the status and any dialog in a terminal of any size.

use ratatui::backend::Backend;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Modifier, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, List, ListState, Paragraph, Wrap};
use ratatui::{Frame, Terminal};
use trapdoor_machine::console::{Screen, Style};
use trapdoor_media::picture::Dots;
use trapdoor_play::{KEY_HINTS, Question, Session};

use super::blocks;
use super::look::Look;

const ROWS: u16 = Screen::ROWS as u16;
/// The rows of text under mixed graphics.
const MIXED_ROWS: u16 = 4;
/// The least width in which the status can stand beside the screen.
const PANEL_WIDTH: u16 = 24;

/// Has the next frame drawn in full, on a screen that is blank again.
pub(super) fn forget_screen(terminal: &mut Terminal<impl Backend>) {
    terminal.swap_buffers();
}

pub(super) fn session(frame: &mut Frame, session: &Session, look: Look) {
    let (screen, whole) = (session.screen(), frame.area());
    let columns = screen.columns as u16;
    let has_panel = whole.height <= ROWS && whole.width >= columns + PANEL_WIDTH;
    let display = if has_panel && screen.graphics.is_none() {
        let [display, _, panel] = whole.layout(&Layout::horizontal([
            Constraint::Length(columns),
            Constraint::Length(2),
            Constraint::Fill(1),
        ]));
        side_panel(frame, panel, session);
        display
    } else {
        let wanted = if screen.graphics.is_some() { 2 * ROWS } else { ROWS };
        let height = wanted.min(whole.height.saturating_sub(1));
        let [display, status] =
            whole.layout(&Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]));
        status_line(frame, status, session);
        display
    };
    let cursor = machine(frame, display, &screen, look);
    match session.question() {
        Some(question) => dialog(frame, whole, question),
        None => cursor.into_iter().for_each(|cursor| frame.set_cursor_position(cursor)),
    }
}

fn side_panel(frame: &mut Frame, area: Rect, session: &Session) {
    let mut lines = vec![Line::from(session.title()).bold(), Line::default()];
    lines.extend(
        KEY_HINTS
            .split("  ")
            .chain(["Ctrl-G debug", "PgUp   scroll back", ""])
            .map(|hint| Line::from(hint).dim()),
    );
    lines.extend(session.status().lines().map(|line| Line::from(line.to_owned())));
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }), area);
}

/// The keys stay in view. A notice has the rest of their line, or the lines below if it needs them.
fn status_line(frame: &mut Frame, area: Rect, session: &Session) {
    let (status, width) = (session.status(), usize::from(area.width));
    let fits = |hints: &str| !status.contains('\n') && status.len() + hints.len() + 3 <= width;
    let goes_below = area.height > 1 && !fits(KEY_HINTS);
    let hints = if goes_below || fits(KEY_HINTS) { KEY_HINTS } else { "Ctrl-Q quit" };
    let note =
        if goes_below || status.is_empty() { session.title() } else { status.replace('\n', " ") };
    let room = width.saturating_sub(hints.len() + 3);
    let [line, below] =
        area.layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]));
    frame.render_widget(Line::from(format!(" {note:room$.room$} {hints} ")).reversed(), line);
    if goes_below {
        frame.render_widget(Paragraph::new(status).wrap(Wrap { trim: false }), below);
    }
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
        let text_rows = if screen.mixed { MIXED_ROWS } else { 0 };
        let mut dots = Dots::of(graphics);
        dots.colours.truncate(dots.colours.len() * usize::from(ROWS - text_rows) / Screen::ROWS);
        // A cell is twice as tall as it is wide, and the screen is about three by two.
        let full_height = (area.height.saturating_sub(text_rows) * ROWS / (ROWS - text_rows))
            .min(area.width.saturating_mul(3) / 10);
        let height = (full_height * (ROWS - text_rows))
            .div_ceil(ROWS)
            .min(area.height.saturating_sub(text_rows));
        let width = ((full_height * 10 / 3 + 20) / 40 * 40).max(40).min(area.width);
        blocks::draw(frame.buffer_mut(), Rect { width, height, ..area }, &dots, look);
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

fn dialog(frame: &mut Frame, whole: Rect, dialog: Question) {
    let whole = Rect { width: whole.width.min(80), height: whole.height.min(ROWS), ..whole };
    let labels = dialog.labels;
    let widest = labels.iter().map(String::len).chain([dialog.title.len(), 34]).max().unwrap_or(0);
    let area = whole.centered(
        Constraint::Length(widest.min(80) as u16 + 6),
        Constraint::Length(labels.len().min(18) as u16 + 4),
    );
    let border = Block::bordered()
        .title(format!(" {} ", dialog.title))
        .title_bottom(" Enter chooses, Esc leaves ");
    let parts =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)]);
    let [list, _, typing] = border.inner(area).layout(&parts);
    frame.render_widget(Clear, area);
    frame.render_widget(border, area);
    let mut state = ListState::default().with_selected(Some(dialog.selected));
    let choices = List::new(labels).highlight_symbol("> ").highlight_style(Modifier::REVERSED);
    frame.render_stateful_widget(choices, list, &mut state);

    let typed = Line::from(format!(" Type: {}", dialog.filter));
    let cursor = typed.width().min(typing.width.into()) as u16;
    frame.render_widget(typed, typing);
    frame.set_cursor_position((typing.x + cursor, typing.y));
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
                let look = Look { has_colour: false };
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
