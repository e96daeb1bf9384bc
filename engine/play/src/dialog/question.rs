//! A dialog as data, and laid out as lines of text.

use serde::Serialize;

/// Room for a blurb, and for the facts above it.
const DETAIL_ROWS: usize = 8;
/// The first column of text gives way no further than this before another is left out.
const NARROWEST_NAME: usize = 24;
/// No later column of text takes more.
const WIDEST_CELL: usize = 20;
const MARK_WIDTH: usize = 2;

/// A dialog as a front end shows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    /// What is asked.
    pub title: String,
    /// The choices that match what has been typed, each in a line.
    pub labels: Vec<String>,
    /// The place of the highlighted one among them.
    pub selected: usize,
    /// What has been typed.
    pub filter: String,
    /// Whether the list is short enough to be read out.
    pub is_numbered: bool,
    /// Those of a table. A plain list has none.
    pub columns: Vec<Column>,
    /// The choices as rows of that table. One with no cells has its label across them all.
    pub cells: Vec<Vec<String>>,
    /// Paragraphs about the highlighted choice.
    pub detail: Vec<String>,
    /// What Tab or the right arrow leads to from that choice.
    pub more: Option<String>,
    /// The longest detail of any choice. Each has that much room, so that the list stands still.
    #[serde(skip)]
    pub(super) longest_detail: Vec<String>,
}

/// A column of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Column {
    /// What stands above it.
    pub heading: String,
    /// Whether it is aligned to the right.
    pub is_number: bool,
    /// Whether a narrow display may leave it out, since the detail says the same.
    pub is_optional: bool,
}

/// How a line of a question stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    /// Not at all.
    Plain,
    /// It is a heading or a rule.
    Faint,
    /// It is the choice that Enter takes.
    Selected,
}

impl Column {
    pub(crate) fn text(heading: &str) -> Self {
        Self { heading: heading.into(), is_number: false, is_optional: false }
    }

    pub(crate) fn number(heading: &str) -> Self {
        Self { is_number: true, ..Self::text(heading) }
    }

    pub(crate) fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

impl Question {
    /// The choices around the highlighted one and its detail, in at most so many lines of at most this width.
    pub fn lines(&self, width: usize, height: usize) -> Vec<(String, Emphasis)> {
        let paragraphs = |detail: &[String]| -> Vec<_> {
            detail.iter().flat_map(|it| wrapped(it, width.saturating_sub(1))).collect()
        };
        let is_table = self.cells.iter().any(|cells| !cells.is_empty());
        // Another may break worse than the longest, and a rule stands above.
        let wanted = if is_table { paragraphs(&self.longest_detail).len() + 2 } else { 0 };
        let detail_rows = wanted.min(DETAIL_ROWS).min(height * 2 / 5);
        let room = height.saturating_sub(detail_rows + usize::from(is_table));
        let widths = self.widths(width.saturating_sub(MARK_WIDTH));
        let headings: Vec<_> = self.columns.iter().map(|it| it.heading.clone()).collect();
        let heading = is_table.then(|| (self.row(' ', &headings, &widths), Emphasis::Faint));

        let first = self.selected.saturating_sub(room / 2);
        let first = first.min(self.labels.len().saturating_sub(room));
        let shown = self.labels.iter().enumerate().skip(first).take(room).map(|(at, label)| {
            let (mark, emphasis) = if at == self.selected {
                ('>', Emphasis::Selected)
            } else {
                (' ', Emphasis::Plain)
            };
            let cells = self.cells.get(at).filter(|cells| !cells.is_empty());
            let across = || format!("{mark} {label}");
            (cells.map_or_else(across, |cells| self.row(mark, cells, &widths)), emphasis)
        });
        let mut lines: Vec<_> = heading.into_iter().chain(shown).collect();
        if self.labels.is_empty() && !self.filter.is_empty() {
            lines.push(("  Nothing matches.".into(), Emphasis::Faint));
        }
        if detail_rows > 0 {
            let end = lines.len() + detail_rows;
            lines.push((self.rule(width, room), Emphasis::Faint));
            let detail = paragraphs(&self.detail).into_iter();
            lines.extend(detail.map(|line| (format!(" {line}"), Emphasis::Plain)));
            if lines.len() > end {
                lines[end - 1].0 = format!("{:.*}...", width.saturating_sub(3), lines[end - 1].0);
            }
            lines.resize(end, (String::new(), Emphasis::Plain));
        }
        lines.truncate(height);
        lines.into_iter().map(|(line, emphasis)| (format!("{line:.width$}"), emphasis)).collect()
    }

    /// Says what Tab does, and how far down a long list the highlight is.
    fn rule(&self, width: usize, room: usize) -> String {
        let more = self.more.as_ref().map(|more| format!("- Tab: {more} ")).unwrap_or_default();
        let (place, count) = (self.selected + 1, self.labels.len());
        let place = if count > room { format!(" {place} of {count} -") } else { String::new() };
        format!("{more:-<0$}{place}", width.saturating_sub(place.len()))
    }

    /// A column that is left out has none.
    fn widths(&self, room: usize) -> Vec<usize> {
        let name = self.columns.iter().position(|column| !column.is_number).unwrap_or(0);
        let natural = |(at, column): (usize, &Column)| {
            let cells = self.cells.iter().filter_map(|cells| cells.get(at));
            let widest = cells.map(|cell| cell.chars().count()).max().unwrap_or(0);
            let widest = if widest == 0 { 0 } else { widest.max(column.heading.len()) };
            if at == name { widest } else { widest.min(WIDEST_CELL) }
        };
        let mut widths: Vec<_> = self.columns.iter().enumerate().map(natural).collect();
        let Some(wanted) = widths.get_mut(name).map(std::mem::take) else { return widths };
        let spare = |widths: &[usize]| {
            room.saturating_sub(widths.iter().filter(|&&it| it > 0).map(|it| it + 1).sum())
        };
        while spare(&widths) < wanted.min(NARROWEST_NAME) {
            let optional = (0..widths.len()).filter(|&at| self.columns[at].is_optional);
            let Some(widest) = optional.filter(|&at| widths[at] > 0).max_by_key(|&at| widths[at])
            else {
                break;
            };
            widths[widest] = 0;
        }
        widths[name] = spare(&widths).min(wanted + 1);
        widths
    }

    fn row(&self, mark: char, cells: &[String], widths: &[usize]) -> String {
        let shown = self.columns.iter().zip(cells).zip(widths).filter(|(_, width)| **width > 0);
        shown.fold(mark.into(), |row, ((column, cell), &width)| match column.is_number {
            true => format!("{row} {cell:>width$.width$}"),
            false => format!("{row} {cell:width$.width$}"),
        })
    }
}

fn wrapped(paragraph: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adventures(selected: usize) -> Question {
        let row = |number: usize| {
            [&number.to_string(), "THE VERY LONG NAME OF A CAVE", "Somebody Or Other", "died"]
                .map(String::from)
                .to_vec()
        };
        let (name, author) = (Column::text("Adventure"), Column::text("Author").optional());
        Question {
            title: String::new(),
            labels: vec![String::new(); 200],
            selected,
            filter: String::new(),
            is_numbered: false,
            columns: vec![Column::number("#"), name, author, Column::text("You")],
            cells: (1..=200).map(row).collect(),
            detail: vec!["A blurb that goes on. ".repeat(40)],
            more: None,
            longest_detail: vec!["Words. ".repeat(200)],
        }
    }

    fn chosen(lines: &[(String, Emphasis)]) -> &str {
        &lines.iter().find(|line| line.1 == Emphasis::Selected).unwrap().0
    }

    #[test]
    fn a_narrow_display_leaves_out_the_optional_column() {
        let (wide, narrow) = (adventures(99).lines(78, 21), adventures(99).lines(40, 21));
        assert_eq!(chosen(&wide), "> 100 THE VERY LONG NAME OF A CAVE  Somebody Or Other died");
        assert_eq!(chosen(&narrow), "> 100 THE VERY LONG NAME OF A CAVE  died");
    }

    #[test]
    fn the_lines_fit_any_size_and_show_the_highlight_if_there_is_room() {
        for (width, height) in (0..50).flat_map(|width| (0..26).map(move |it| (width, it))) {
            let lines = adventures(199).lines(width, height);
            assert!(lines.len() <= height && lines.iter().all(|line| line.0.len() <= width));
            assert!(height < 3 || width < 9 || chosen(&lines).starts_with("> 200"));
        }
    }
}
