//! Fits text that was written for 80 columns onto 40.

use super::Line;

/// The width that the programs wrote for. At it, nothing is moved.
const FULL_WIDTH: usize = 80;

type Row = Vec<u8>;

/// The rows that show these lines.
pub(super) fn rows(lines: &[Line], columns: usize) -> Vec<Row> {
    if columns >= FULL_WIDTH {
        return lines.iter().flat_map(|line| cut(line.text.trim_ascii_end(), columns)).collect();
    }
    let together = |above: &Line, below: &Line| {
        (is_indented(above) && is_indented(below)) || runs_on(above, below, columns)
    };
    lines.chunk_by(together).flat_map(|group| fit(group, columns)).collect()
}

/// The rows of the line that the cursor is in. The last leaves room for the cursor.
pub(super) fn open_line(text: &[u8], columns: usize) -> Vec<Row> {
    let with_cursor = [text, b"_"].concat();
    let mut rows = if columns >= FULL_WIDTH {
        cut(&with_cursor, columns)
    } else {
        wrap(&with_cursor, columns)
    };
    rows.last_mut().and_then(Vec::pop);
    rows
}

fn indent(text: &[u8]) -> usize {
    text.len() - text.trim_ascii_start().len()
}

fn is_indented(line: &Line) -> bool {
    !line.typed && indent(line.text.trim_ascii_end()) > 0
}

/// Words, as opposed to a table or a drawing.
fn is_prose(line: &Line) -> bool {
    let text = line.text.trim_ascii();
    let letters = text.iter().filter(|character| character.is_ascii_alphabetic()).count();
    !line.typed && letters * 2 > text.len() && !text.windows(4).any(|run| run == b"    ")
}

/// Whether the break between two lines is there only because the first was full.
fn runs_on(above: &Line, below: &Line, columns: usize) -> bool {
    let text = above.text.trim_ascii_end();
    let ends_sentence = text.iter().rfind(|end| !b"\"')".contains(end));
    let ends_sentence = ends_sentence.is_some_and(|end| b".!?:".contains(end));
    text.len() > columns
        && is_prose(above)
        && is_prose(below)
        && !is_indented(below)
        && (!ends_sentence || below.text.first().is_some_and(u8::is_ascii_lowercase))
}

/// Lays out indented lines, then the paragraph that the last of them may begin.
fn fit(group: &[Line], columns: usize) -> Vec<Row> {
    let block_end = group.iter().position(|line| !is_indented(line));
    let (block, paragraph) =
        group.split_at(block_end.map_or(group.len(), |at| at.saturating_sub(1)));
    let texts = || block.iter().map(|line| line.text.trim_ascii_end());
    // The block keeps its shape, and moves left only as far as it must.
    let excess = texts().map(|text| text.len().saturating_sub(columns)).max().unwrap_or(0);
    let shift = texts().map(indent).fold(excess, usize::min);
    let mut rows: Vec<Row> = texts().flat_map(|text| wrap(&text[shift..], columns)).collect();
    if !paragraph.is_empty() {
        let texts: Vec<&[u8]> = paragraph.iter().map(|line| line.text.trim_ascii_end()).collect();
        rows.extend(wrap(&texts.join(&b' '), columns));
    }
    rows
}

/// Breaks a line at spaces, and a word only if it is longer than a row.
fn wrap(mut text: &[u8], columns: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    while text.len() > columns {
        let space = text[..=columns].iter().rposition(|&character| character == b' ');
        let (row, rest) = text.split_at(space.filter(|&space| space > 0).unwrap_or(columns));
        if !row.trim_ascii().is_empty() {
            rows.push(row.to_vec());
        }
        text = rest.trim_ascii_start();
    }
    rows.push(text.to_vec());
    rows
}

fn cut(text: &[u8], columns: usize) -> Vec<Row> {
    if text.is_empty() { vec![Row::new()] } else { text.chunks(columns).map(Row::from).collect() }
}
