//! Fits text that was written for 80 columns onto 40.

use super::Line;

/// The width that the programs wrote for. At it, nothing is moved.
const FULL_WIDTH: usize = 80;

/// A line of prose that is broken for room has at least so many characters, with the word that did not fit.
const FULL_LINE: usize = 64;

/// The most columns that an indented paragraph gives up.
const WIDEST_MARGIN: usize = 4;

type Row = Vec<u8>;

/// The rows that show these lines.
pub(super) fn rows(lines: &[Line], columns: usize) -> Vec<Row> {
    if columns >= FULL_WIDTH {
        return lines.iter().flat_map(|line| cut(line.text.trim_ascii_end(), columns)).collect();
    }
    let paragraphs: Vec<_> =
        lines.chunk_by(|above, below| runs_on(above, below, columns)).collect();
    let in_block = |paragraph: &[Line]| matches!(paragraph, [line] if is_indented(line));
    let groups = paragraphs.chunk_by(|above, below| in_block(above) && in_block(below));
    groups
        .flat_map(|group| {
            if in_block(group[0]) { fit_block(group, columns) } else { refill(group[0], columns) }
        })
        .collect()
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
    let (text, next) = (above.text.trim_ascii_end(), below.text.trim_ascii());
    if text.len() <= columns
        || !is_prose(above)
        || !is_prose(below)
        || indent(&below.text) > indent(text)
    {
        return false;
    }
    let ends_sentence = text.iter().rfind(|end| !b"\"')".contains(end));
    let ends_sentence = ends_sentence.is_some_and(|end| b".!?:".contains(end));
    let is_full = text.len() + 1 + next.iter().take_while(|&&character| character != b' ').count()
        >= FULL_LINE;
    // One blank is the carriage control that some compilers print.
    match (indent(&below.text) <= 1, ends_sentence) {
        _ if next[0].is_ascii_lowercase() => true,
        (true, false) => indent(&below.text) == 0 || is_full,
        (true, true) => is_full && next.len() > columns,
        (false, ends_sentence) => is_full && !ends_sentence && next[0].is_ascii_alphabetic(),
    }
}

/// Indented lines keep their shape, and move left only as far as they must.
fn fit_block(block: &[&[Line]], columns: usize) -> Vec<Row> {
    let texts = || block.iter().map(|line| line[0].text.trim_ascii_end());
    let is_sentence =
        |line: &&[Line]| is_prose(&line[0]) && line[0].text.trim_ascii().len() > columns;
    if block.iter().all(|line| is_prose(&line[0])) && block.iter().any(is_sentence) {
        return block.iter().flat_map(|line| refill(line, columns)).collect();
    }
    let excess = texts().map(|text| text.len().saturating_sub(columns)).max().unwrap_or(0);
    let shift = texts().map(indent).fold(excess, usize::min);
    texts().flat_map(|text| wrap(&text[shift..], columns)).collect()
}

/// A paragraph keeps the indent of its first line, and the margin of the rest, if they are narrow.
fn refill(paragraph: &[Line], columns: usize) -> Vec<Row> {
    let narrow = |line: &Line| indent(line.text.trim_ascii_end()).min(WIDEST_MARGIN);
    let first = narrow(&paragraph[0]);
    // A lone line that is indented so far belongs to a margin.
    let lone = if first == WIDEST_MARGIN && !paragraph[0].typed { first } else { 0 };
    let margin = paragraph.get(1).map_or(lone, narrow);
    let mut text =
        vec![b' '; if paragraph[0].typed { indent(&paragraph[0].text) } else { first - margin }];
    for (index, line) in paragraph.iter().enumerate() {
        let hyphenated = matches!(text[..], [.., b'a'..=b'z', b'-']);
        if hyphenated {
            text.pop();
        } else if index > 0 {
            text.push(b' ');
        }
        text.extend(line.text.trim_ascii());
    }
    wrap(&text, columns - margin)
        .into_iter()
        .map(|row| [vec![b' '; margin], row].concat())
        .collect()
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
