//! A program as text that tokenizes back to the same bytes.
//!
//! In a string or REM, `{$04}` stands for a character that text cannot say. The rest takes a directive:
//!
//! | directive | says |
//! | --- | --- |
//! | `#tokens 5F B0 0A 00` | the next line's bytes, if typing it would give others; void once that line is edited |
//! | `#unsorted` | keep the lines as they come, with repeats, empty lines and numbers past 32767 |
//! | `#tail 4C 00 08` | the bytes after the last sound line |

use std::fmt::Write;

use trapdoor_machine::apple2::key::HIGH_BIT;

use super::{Program, read};
use crate::integer::token::{Item, Token, items};

const TAIL_BYTES_PER_ROW: usize = 24;

impl Program {
    /// The listing, from which [`Program::from_listing`] makes the same bytes.
    pub fn to_listing(&self) -> String {
        let mut rows = Vec::new();
        rows.extend((!self.can_be_typed()).then(|| "#unsorted".to_owned()));
        for line in self.lines() {
            let text = line.text();
            if !read::tokenize(&text).is_ok_and(|typed| typed == (line.number, line.tokens.into()))
            {
                rows.push(directive("#tokens", line.tokens));
            }
            rows.push(text);
        }
        rows.extend(self.tail().chunks(TAIL_BYTES_PER_ROW).map(|bytes| directive("#tail", bytes)));
        rows.extend(rows.is_empty().then(|| "#tail".to_owned()));
        rows.join("\n") + "\n"
    }
}

fn directive(name: &str, bytes: &[u8]) -> String {
    bytes.iter().fold(name.to_owned(), |row, byte| format!("{row} {byte:02X}"))
}

/// Spaced as by LIST, but with none added to a REM.
pub(super) fn line_text(number: u16, tokens: &[u8]) -> String {
    let mut text = format!("{number} ");
    let mut is_quoted = false;
    for (item, end) in items(tokens) {
        match item {
            Item::Token(token) => {
                let (before, after) = token.spaces();
                text.extend((before && !text.ends_with(' ')).then_some(' '));
                text.push_str(token.text());
                text.extend((after && token != Token::Rem).then_some(' '));
                is_quoted = token == Token::OpenQuote;
            }
            Item::Number(number) => text.push_str(&number.to_string()),
            Item::Name(characters) | Item::Text(characters) => {
                for (index, character) in characters.iter().map(|it| it & !HIGH_BIT).enumerate() {
                    let is_plain = match character {
                        // Editors drop a space at the end of a row.
                        b' ' => end < tokens.len() || index + 1 < characters.len(),
                        b'"' => !is_quoted,
                        b'{' => characters.get(index + 1) != Some(&(b'$' | HIGH_BIT)),
                        _ => character.is_ascii_graphic(),
                    };
                    if is_plain {
                        text.push(character.into());
                    } else {
                        let _ = write!(text, "{{${character:02X}}}");
                    }
                }
            }
        }
    }
    text.trim_end().to_owned()
}
