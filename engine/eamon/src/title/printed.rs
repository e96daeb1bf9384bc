//! What a program would print if it ran from top to bottom.

use std::collections::HashMap;

use trapdoor_interp::applesoft::listing::Program;

use super::token;
use crate::prose::ANY_NAME;

/// A string this long is given to a routine that prints it.
const LONG_STRING: usize = 100;

#[derive(Default)]
struct Page<'a> {
    text: String,
    /// The last literal given to each string variable.
    strings: HashMap<&'a [u8], &'a [u8]>,
}

/// Clearing the screen leaves a blank line. An IF holds only in the middle of a sentence, where it chooses between HE and SHE.
pub(super) fn printed(program: &Program) -> String {
    let (mut page, mut has_chosen) = (Page::default(), false);
    for line in program.lines() {
        let mut is_quoted = false;
        let statements = line.tokens.split(|&byte| {
            is_quoted ^= byte == b'"';
            byte == b':' && !is_quoted
        });
        let mut is_silent = false;
        for mut statement in statements {
            if statement.first() == Some(&token::IF) {
                let is_mid_sentence =
                    page.text.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
                is_silent |= std::mem::replace(&mut has_chosen, true) || !is_mid_sentence;
                statement = statement.rsplit(|&byte| byte == token::THEN).next().unwrap_or(&[]);
            } else if statement.first() == Some(&token::PRINT) && !line.tokens.contains(&token::IF)
            {
                has_chosen = false;
            }
            match statement {
                [token::REM, ..] => break,
                [b'A'..=b'Z', ..] if statement.len() <= LONG_STRING => page.assign(statement),
                _ if is_silent => {}
                [token::PRINT, items @ ..] => page.print(items),
                [token::HOME | token::VTAB | token::GET | token::INPUT, ..] => page.text += "\n\n",
                [b'A'..=b'Z' | token::DATA, ..] if statement.len() > LONG_STRING => {
                    page.print(
                        &statement[statement.iter().position(|&it| it == b'"').unwrap_or(0)..],
                    );
                }
                _ => {}
            }
        }
    }
    page.text
}

impl<'a> Page<'a> {
    fn assign(&mut self, statement: &'a [u8]) {
        let parts: Vec<_> = statement.split(|&byte| byte == b'"').collect();
        if let [[name @ .., token::EQUAL], value] | [[name @ .., token::EQUAL], value, []] =
            parts[..]
        {
            self.strings.insert(name, value);
        }
    }

    fn print(&mut self, items: &[u8]) {
        let is_for_dos = [&b"D$"[..], b"DK$", b"\"\x04", &[token::CHR, b'(', b'4', b')']];
        if is_for_dos.iter().any(|start| items.starts_with(start)) {
            return self.text.push_str("\n\n");
        }
        // Code and strings take turns.
        for (index, part) in items.split(|&byte| byte == b'"').enumerate() {
            if index % 2 == 1 {
                self.literal(part);
                continue;
            }
            for name in part.split(|byte| b";+".contains(byte)).filter(|item| item.ends_with(b"$"))
            {
                match self.strings.get(name) {
                    _ if name.starts_with(b"NA") || name == b"N$" => self.text.push(ANY_NAME),
                    Some(value) => self.literal(value),
                    None => {}
                }
            }
        }
        if !items.ends_with(b";") {
            self.text.push('\n');
        }
    }

    fn literal(&mut self, bytes: &[u8]) {
        let text = &mut self.text;
        // An indented row after a full stop opens a paragraph.
        if bytes.starts_with(b"  ") && text.ends_with('\n') && text.trim_end().ends_with(['.', '!'])
        {
            text.push('\n');
        }
        text.extend(
            bytes.iter().map(|&byte| char::from(if byte == b'\r' { b'\n' } else { byte & 0x7F })),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_keeps_its_variables_and_one_of_its_alternatives() {
        let listing = r#"10 F$ = "LIL": IF X THEN PRINT "NEVER"
            20 PRINT "YOU MEET "F$" AND ";
            30 IF S THEN PRINT "HER";
            40 IF NOT S THEN PRINT "HIS";
            50 PRINT " DOG.""#;
        assert_eq!(
            printed(&Program::from_listing(listing).unwrap()),
            "YOU MEET LIL AND HER DOG.\n"
        );
    }
}
