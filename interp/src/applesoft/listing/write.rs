//! A program as text that tokenizes back to the same bytes.
//!
//! `{$0D}` stands for a byte that text cannot say. What lies outside the lines takes a directive:
//!
//! | directive | says |
//! | --- | --- |
//! | `#origin 4001` | the address at which the program was saved, if not $0801 |
//! | `#unsorted` | keep the lines as they come, with repeats, empty lines and numbers past 63999 |
//! | `#link 1234` | the next line's link, if it does not point at the line after it |
//! | `#tail 00 00 4C` | the bytes after the last line, if not two zeros |

use std::fmt::Write;

use super::{LAST_LINE_NUMBER, Line, ORIGIN, Program};
use crate::applesoft::token::Token;
use crate::applesoft::tokenizer::{Context, Origin, tokenize};

const TAIL_BYTES_PER_ROW: usize = 24;
/// Real lines need one or two rounds of escaping. Past this many, the whole line is escaped.
const MOST_ROUNDS: usize = 24;

impl Program {
    /// The listing, from which [`Program::from_listing`] makes the same bytes.
    pub fn to_listing(&self) -> String {
        let mut rows = Vec::new();
        let origin = self.origin();
        if origin != ORIGIN {
            rows.push(format!("#origin {origin:04X}"));
        }
        let typable = |line: Line| line.number <= LAST_LINE_NUMBER && !line.tokens.is_empty();
        if !self.lines().all(typable) || !self.lines().is_sorted_by(|a, b| a.number < b.number) {
            rows.push("#unsorted".into());
        }
        let mut end = 0;
        for line in self.lines() {
            end = line.end();
            if line.link != origin.wrapping_add(end as u16) {
                rows.push(format!("#link {:04X}", line.link));
            }
            rows.push(line.text());
        }
        let tail = &self.bytes[end..];
        if tail.is_empty() {
            rows.push("#tail".into());
        } else if tail != [0, 0] || end == 0 {
            rows.extend(tail.chunks(TAIL_BYTES_PER_ROW).map(|bytes| {
                bytes.iter().fold("#tail".to_owned(), |row, byte| format!("{row} {byte:02X}"))
            }));
        }
        rows.join("\n") + "\n"
    }
}

pub(super) fn line_text(line: &Line) -> String {
    format!("{} {}", line.number, statement_text(line.tokens)).trim_end().to_owned()
}

/// Text for some tokens, with as few escapes as will bring the same tokens back.
pub(crate) fn statement_text(tokens: &[u8]) -> String {
    let mut escaped = vec![false; tokens.len()];
    // A leading digit would join the line number, and editors drop a trailing space.
    if tokens.first().is_some_and(u8::is_ascii_digit) {
        escaped[0] = true;
    }
    if tokens.last() == Some(&b' ') {
        escaped[tokens.len() - 1] = true;
    }
    for _ in 0..MOST_ROUNDS {
        let text = render(tokens, &escaped);
        let again = tokenize(text.as_bytes(), Origin::File);
        if again == tokens {
            return text;
        }
        let agreed = again.iter().zip(tokens).take_while(|(a, b)| a == b).count();
        escaped[agreed.min(tokens.len() - 1)] = true;
    }
    escaped.fill(true);
    render(tokens, &escaped)
}

fn render(tokens: &[u8], escaped: &[bool]) -> String {
    let mut text = String::new();
    let mut context = Context::default();
    let mut space_due = false;
    for (&byte, &escaped) in tokens.iter().zip(escaped) {
        let token = Token::from_byte(byte).filter(|_| context.is_code() && !escaped);
        let follows_word = text.ends_with(|last: char| !"(,;".contains(last));
        if space_due && !b":,;".contains(&byte) || token.is_some() && follows_word {
            text.push(' ');
        }
        space_due = false;
        let printable = byte.is_ascii_graphic() || byte == b' ' && !context.is_code();
        if let Some(token) = token {
            text.push_str(token.text());
            context.advance(byte);
            space_due = context.is_code() && token < Token::Sgn && !token.text().ends_with('(');
        } else if printable && !escaped {
            text.push(byte.into());
            context.advance(byte);
            space_due = context.is_code() && byte == b':';
        } else {
            let _ = write!(text, "{{${byte:02X}}}");
        }
    }
    text
}
