//! Shares out the terminal between the machine's screen, the character, the map and the status.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Clear, Padding, Paragraph, Wrap};
use trapdoor_machine::console::Screen;
use trapdoor_play::{Drawing, Ink, KEY_HINTS, Session, Side};

use super::look::Look;

const ROWS: u16 = Screen::ROWS as u16;
/// The least width in which anything can stand beside the screen.
const PANEL_WIDTH: u16 = 24;
/// The least height in which the character or the map can stand below it.
const PANEL_HEIGHT: u16 = 12;
/// What a notice has where the map would otherwise move with each.
const NOTICE_ROWS: u16 = 3;

/// Draws all but the machine's screen, and gives the place for that.
pub(super) fn around(frame: &mut Frame, session: &Session, screen: &Screen, look: Look) -> Rect {
    let (whole, columns) = (frame.area(), screen.columns as u16);
    let is_wide = screen.graphics.is_none() && whole.width >= columns + PANEL_WIDTH;
    let beside = |area: Rect| area.layout(&Layout::horizontal([Length(columns), Fill(1)]));
    let side = session.side().filter(|_| screen.graphics.is_none());
    if is_wide && whole.height <= ROWS {
        let [display, panel] = beside(whole);
        only_panel(frame, panel, session, side.as_ref(), look);
        return display;
    }
    if is_wide && whole.height > ROWS + PANEL_HEIGHT {
        let Side { character, map } = side.unwrap_or_default();
        let [upper, bar] = whole.layout(&Layout::vertical([Fill(1), Length(1)]));
        let [left, right] = beside(upper);
        let parts = [Length(ROWS), Length(1), Length(NOTICE_ROWS + 1), Fill(1)];
        let [display, rule, notice, sheet] = left.layout(&Layout::vertical(parts));
        frame.render_widget(Block::new().borders(Borders::TOP).dim(), rule);
        frame.render_widget(wrapped(session.status()), notice);
        character
            .iter()
            .for_each(|it| paint(frame, sheet, look, |width, height| it.draw(width, height)));
        let right = if map.is_some() { fenced(frame, right) } else { right };
        map.iter().for_each(|it| paint(frame, right, look, |width, height| it.draw(width, height)));
        status_bar(frame, bar, &session.place(), session);
        return display;
    }
    if whole.height == ROWS && session.needs_every_row() {
        return whole;
    }
    let wanted = if screen.graphics.is_some() { 2 * ROWS } else { ROWS };
    let height = wanted.min(whole.height.saturating_sub(1));
    let [display, below] = whole.layout(&Layout::vertical([Length(height), Fill(1)]));
    status_lines(frame, below, session);
    let Some(side) = side else { return display };
    let [_, lower] = below.layout(&Layout::vertical([Length(NOTICE_ROWS), Fill(1)]));
    if is_wide {
        let [display, panel] = beside(display);
        let panel = fenced(frame, panel);
        paint(frame, panel, look, |width, height| side.draw(width, height));
        return display;
    } else if lower.height >= PANEL_HEIGHT {
        paint(frame, lower, look, |width, height| side.draw(width, height));
    }
    display
}

fn wrapped(text: String) -> Paragraph<'static> {
    Paragraph::new(text).wrap(Wrap { trim: false })
}

/// Draws a line down the left of an area, and gives the rest.
fn fenced(frame: &mut Frame, area: Rect) -> Rect {
    let fence = Block::new().borders(Borders::LEFT).border_style(Style::new().dim());
    let fence = fence.padding(Padding::left(1));
    frame.render_widget(&fence, area);
    fence.inner(area)
}

/// For a terminal with no row to spare: all is beside the screen.
fn only_panel(frame: &mut Frame, area: Rect, session: &Session, side: Option<&Side>, look: Look) {
    let area = fenced(frame, area);
    let width = usize::from(area.width);
    let mut hints: Vec<String> = Vec::new();
    let rare = ["Ctrl-G debug", "PgUp scroll back"].into_iter().filter(|_| side.is_none());
    for hint in KEY_HINTS.split("  ").chain(session.more_hints()).chain(rare) {
        match hints.last_mut() {
            Some(row) if row.len() + 2 + hint.len() <= width => *row += &format!("  {hint}"),
            _ => hints.push(hint.into()),
        }
    }
    let [title, rest, keys] =
        area.layout(&Layout::vertical([Length(1), Fill(1), Length(hints.len().max(2) as u16)]));
    // The character and the room are named just below.
    let place = if side.is_some() { session.adventure() } else { session.place() };
    let status = session.status();
    if let Some(side) = side {
        frame.render_widget(Line::from(place).bold(), title);
        paint(frame, rest, look, |width, height| side.draw(width, height));
        // A notice lies over the keys, and if need be over the foot of the map, which so stays where it is.
        let rows = status
            .lines()
            .map(|line| (line.len() + width / 4).div_ceil(width.max(1)).max(1))
            .sum::<usize>();
        let rows = if status.len() <= width { rows.min(1) } else { rows };
        let [_, notice] =
            area.layout(&Layout::vertical([Fill(1), Length((rows as u16).max(keys.height))]));
        if rows > 0 {
            frame.render_widget(Clear, notice);
            return frame.render_widget(wrapped(status).reversed(), notice);
        }
    } else {
        let [title, notice] = title.union(rest).layout(&Layout::vertical([Length(3), Fill(1)]));
        frame.render_widget(wrapped(place).bold(), title);
        frame.render_widget(wrapped(status), notice);
    }
    frame.render_widget(Paragraph::new(hints.join("\n")).dim(), keys);
}

/// A notice has the bar, or the lines below if it needs them.
fn status_lines(frame: &mut Frame, area: Rect, session: &Session) {
    let [bar, below] = area.layout(&Layout::vertical([Length(1), Fill(1)]));
    let status = session.status();
    if status.is_empty() || below.height > 0 {
        status_bar(frame, bar, &session.place(), session);
        frame.render_widget(wrapped(status), below);
    } else {
        status_bar(frame, bar, &status.replace('\n', " "), session);
    }
}

/// The keys have what room the note leaves, but the one that quits is always there.
fn status_bar(frame: &mut Frame, area: Rect, note: &str, session: &Session) {
    let width = usize::from(area.width);
    let mut hints: Vec<_> = KEY_HINTS.split("  ").chain(session.more_hints()).collect();
    while hints.len() > 1 && note.len() + hints.join("  ").len() + 3 > width {
        hints.pop();
    }
    let hints = hints.join("  ");
    let room = width.saturating_sub(hints.len() + 3);
    frame.render_widget(Line::from(format!(" {note:room$.room$} {hints} ")).reversed(), area);
}

fn paint(frame: &mut Frame, area: Rect, look: Look, draw: impl Fn(usize, usize) -> Drawing) {
    let style = |ink| match ink {
        Ink::Plain => Style::new(),
        Ink::Strong => Style::new().bold(),
        Ink::Dim => Style::new().dim(),
        Ink::Here if look.has_colour => Style::new().yellow().bold(),
        Ink::Here => Style::new().reversed(),
        Ink::Note if look.has_colour => Style::new().cyan(),
        Ink::Note => Style::new(),
    };
    for (y, row) in (area.top()..area.bottom()).zip(draw(area.width.into(), area.height.into())) {
        for (x, (symbol, ink)) in (area.left()..area.right()).zip(row) {
            frame.buffer_mut()[(x, y)].set_char(symbol).set_style(style(ink));
        }
    }
}
