//! One of Trapdoor's questions, in a box over the game.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Paragraph};
use trapdoor_play::{Emphasis, Question};

/// The most columns and rows that a plain list takes, and a table.
const LIST_SIZE: (u16, u16) = (80, 24);
const TABLE_SIZE: (u16, u16) = (92, 40);
const NARROWEST: usize = 34;

pub(super) fn draw(frame: &mut Frame, whole: Rect, dialog: Question) {
    let is_table = !dialog.columns.is_empty();
    let (width, height) = if is_table { TABLE_SIZE } else { LIST_SIZE };
    let whole = Rect { width: whole.width.min(width), height: whole.height.min(height), ..whole };
    let widest = dialog.labels.iter().map(String::len).chain([dialog.title.len(), NARROWEST]).max();
    let width = widest.filter(|_| !is_table).map_or(width, |it| it.min(width.into()) as u16 + 6);
    let width = width.min(whole.width);
    // Beside the border there is the line for typing, and in a list a blank one above that.
    let (inner, around) = (usize::from(width.saturating_sub(2)), if is_table { 3 } else { 4 });
    let lines = dialog.lines(inner, whole.height.saturating_sub(around).into());
    let area =
        whole.centered(Constraint::Length(width), Constraint::Length(lines.len() as u16 + around));
    let border = Block::bordered()
        .title(format!(" {} ", dialog.title))
        .title_bottom(" Enter chooses, Esc leaves ");
    let parts = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]);
    let [list, typing] = border.inner(area).layout(&parts);
    frame.render_widget(Clear, area);
    frame.render_widget(border, area);
    let styled = lines.into_iter().map(|(line, emphasis)| match emphasis {
        Emphasis::Plain => Line::from(line),
        Emphasis::Faint => Line::from(line).dim(),
        Emphasis::Selected => Line::from(format!("{line:inner$}")).reversed(),
    });
    frame.render_widget(Paragraph::new(styled.collect::<Vec<_>>()), list);

    let typed = Line::from(format!(" Type: {}", dialog.filter));
    let cursor = typed.width().min(typing.width.into()) as u16;
    frame.render_widget(typed, typing);
    frame.set_cursor_position((typing.x + cursor, typing.y));
}
