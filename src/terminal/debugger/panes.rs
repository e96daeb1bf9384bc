//! Lays out the game's screen, the listing, the variables, the stack and the command line.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph};
use trapdoor_core::text::printable;
use trapdoor_debug::Debugger;
use trapdoor_debug::targets::Variable;
use trapdoor_machine::console::Screen;

use super::{Face, Mode};
use crate::terminal::draw::machine;
use crate::terminal::look::Look;

pub(super) const PROMPT: &str = "(debug) ";
/// The breakpoint's mark, the arrow and a space.
const MARGIN: usize = 3;
const MOST_COMMAND_ROWS: usize = 6;

pub(super) fn draw(frame: &mut Frame, face: &Face, look: Look) {
    let (debugger, whole) = (&*face.debugger, frame.area());
    let screen = debugger.screen();
    let usual = (whole.height / 6).clamp(3, 8);
    let wanted = if face.scrolled > 0 { whole.height / 2 } else { face.answer.min(99) as u16 + 2 };
    let log_height = wanted.min(whole.height.saturating_sub(2)).max(usual);
    let typed: Vec<_> = PROMPT.chars().chain(face.typed.text.chars()).collect();
    let typed_width = usize::from(whole.width.max(1));
    let typed_rows = (typed.len() / typed_width + 1).min(MOST_COMMAND_ROWS) as u16;
    let [top, log, command, hints] = whole.layout(&Layout::vertical([
        Fill(1),
        Length(log_height),
        Length(typed_rows),
        Length(1),
    ]));
    // An 80-column screen is cut, if it would leave the listing no room.
    let columns = (screen.columns as u16).min((whole.width / 2).max(40));
    let [left, _, right] = top.layout(&Layout::horizontal([Length(columns), Length(1), Fill(1)]));
    let frames = debugger.target().frames().into_iter().map(|frame| frame.row);
    let stack_rows: Vec<_> =
        frames.chain(debugger.target().files().into_iter().flatten()).collect();
    let stack_height = (stack_rows.len().min(99) as u16 + 1).clamp(2, (top.height / 3).max(2));
    let screen_height = (Screen::ROWS as u16 + 1).min(top.height.saturating_sub(stack_height));
    let [game, stack] = left.layout(&Layout::vertical([Length(screen_height), Fill(1)]));
    let [source, variables] = right.layout(&Layout::vertical([Fill(2), Fill(1)]));

    let game = pane(frame, game, "Screen");
    let game_cursor = machine(frame, game, &screen, look);
    let stack = pane(frame, stack, "Stack and files");
    rows(frame, stack, stack_rows);
    let source = pane(frame, source, &debugger.place());
    let statement = listing(frame, source, debugger);
    let variables = pane(frame, variables, "Variables");
    rows(frame, variables, variable_rows(debugger, &statement, variables.width.into()));

    let log = pane(frame, log, "");
    let height = usize::from(log.height);
    let end = face.log.len().saturating_sub(face.scrolled).max(height).min(face.log.len());
    rows(frame, log, face.log[end.saturating_sub(height)..end].to_vec());
    let hint = match face.mode {
        Mode::Command => {
            "step next finish continue back who print edit help  PgUp more  Ctrl-Q leave"
        }
        Mode::Running => "Running. Esc stops.",
        Mode::Waiting => "The game has the keyboard. Esc takes it back.",
    };
    frame.render_widget(Line::from(format!(" {hint:0$}", whole.width.into())).reversed(), hints);
    if face.mode == Mode::Command {
        // A line of BASIC is long, so the command has as many rows as it needs.
        let (cursor, width) =
            (PROMPT.len() + face.typed.text[..face.typed.cursor].chars().count(), typed_width);
        let hidden = (cursor / width + 1).saturating_sub(command.height.into());
        rows(frame, command, typed.chunks(width).skip(hidden).map(String::from_iter).collect());
        let [x, y] =
            [cursor % width, cursor / width - hidden.min(cursor / width)].map(|it| it as u16);
        frame.set_cursor_position((command.x + x, command.y + y));
    } else if let Some(cursor) = game_cursor {
        frame.set_cursor_position(cursor);
    }
}

/// Draws a heading, and gives the room under it.
fn pane(frame: &mut Frame, area: Rect, title: &str) -> Rect {
    let title = if title.is_empty() { String::new() } else { format!("─ {} ", printable(title)) };
    let block = Block::new().borders(Borders::TOP).title(title).dim();
    let inner = block.inner(area);
    frame.render_widget(block, Rect { height: area.height.min(1), ..area });
    inner
}

fn rows(frame: &mut Frame, area: Rect, rows: Vec<String>) {
    let lines: Vec<_> = rows.iter().map(|row| Line::from(printable(row))).collect();
    frame.render_widget(Paragraph::new(lines), area);
}

/// Draws the lines around the present one, and gives that one's text.
fn listing(frame: &mut Frame, area: Rect, debugger: &Debugger) -> String {
    let (target, height) = (debugger.target(), usize::from(area.height));
    if let Some(code) = target.machine_code() {
        rows(frame, area, debugger.instructions(code.address).take(height).collect());
        return String::new();
    }
    let Some(listing) = debugger.listing(None) else { return String::new() };
    let present = target.line().map(|line| listing.index_of(line));
    let first = present.unwrap_or(0).saturating_sub(height);
    let (mut lines, mut marked) = (Vec::new(), None);
    for (index, (number, text)) in listing.rows.iter().enumerate().skip(first).take(2 * height) {
        let is_present = present == Some(index);
        let point = if debugger.points.marks(&listing.name, *number) { '*' } else { ' ' };
        let mut margin =
            format!("{point}{} {}", if is_present { '>' } else { ' ' }, debugger.margin(*number));
        let whole = text.len() - text.trim_start().len()..text.len();
        let span = if is_present { target.statement().map_or(whole, |it| it.1) } else { 0..0 };
        let width = usize::from(area.width).saturating_sub(margin.len()).max(1);
        let letters: Vec<_> =
            text.char_indices().chain(text.is_empty().then_some((0, ' '))).collect();
        for row in letters.chunks(width) {
            if is_present && row.iter().any(|(offset, _)| *offset >= span.start) {
                marked.get_or_insert(lines.len());
            }
            let letter = |(offset, letter): &(usize, char)| match span.contains(offset) {
                true => Span::from(letter.to_string()).reversed(),
                false => Span::from(letter.to_string()),
            };
            let blank = " ".repeat(margin.len().max(MARGIN));
            let margin = Span::from(std::mem::replace(&mut margin, blank)).bold();
            lines.push(Line::from_iter([margin].into_iter().chain(row.iter().map(letter))));
        }
    }
    let top = marked.unwrap_or(0).saturating_sub(height / 2);
    frame.render_widget(Paragraph::new(lines.split_off(top)), area);
    present.and_then(|index| listing.rows.get(index)).map(|row| row.1.clone()).unwrap_or_default()
}

/// As many to a row as fit. Those that the present line names come first.
fn variable_rows(debugger: &Debugger, line: &str, width: usize) -> Vec<String> {
    let target = debugger.target();
    let mut variables: Vec<Variable> = match debugger.is_in_machine_code() {
        true => target.registers(),
        false => target.groups(debugger.frame()).into_iter().flat_map(|it| it.variables).collect(),
    };
    let line = line.to_ascii_uppercase();
    let words: Vec<_> =
        line.split(|it: char| !it.is_alphanumeric() && !"$%_".contains(it)).collect();
    variables.sort_by_key(|variable| !words.contains(&variable.name.trim_end_matches("()")));
    let mut rows: Vec<String> = Vec::new();
    for Variable { name, value, .. } in variables {
        let item = format!("{name}={value}");
        match rows.last_mut() {
            Some(row) if row.len() + item.len() + 2 <= width => *row += &format!("  {item}"),
            _ => rows.push(item),
        }
    }
    rows
}
