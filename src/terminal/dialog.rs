//! One of Trapdoor's questions, in a box over the game.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Modifier;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, List, ListState};
use trapdoor_machine::console::Screen;
use trapdoor_play::Question;

const ROWS: u16 = Screen::ROWS as u16;

pub(super) fn draw(frame: &mut Frame, whole: Rect, dialog: Question) {
    let whole = Rect { width: whole.width.min(80), height: whole.height.min(ROWS), ..whole };
    let labels = dialog.labels;
    let widest = labels.iter().map(String::len).chain([dialog.title.len(), 34]).max().unwrap_or(0);
    let area = whole.centered(
        Constraint::Length(widest.min(80) as u16 + 6),
        Constraint::Length(labels.len().min(20) as u16 + 4),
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
