//! Undoes what editors, web pages and the Apple itself do to the text of a listing, in either BASIC.

use std::borrow::Cow;

const FENCES: [&str; 6] = ["```", "~~~", "[code", "[/code", "<pre", "</pre"];
/// LIST indents the rest of a wrapped line by this much, so a prompt's character there is program text.
const WRAPPED_INDENT: usize = 5;

/// An Apple text file as ASCII: without bit 7, and up to the zero that ends it. Any other file is left as it is.
pub fn without_high_bit(file: &[u8]) -> Cow<'_, [u8]> {
    let text = file.split(|&byte| byte == 0).next().unwrap_or_default();
    // Any listing has digits, and no other encoding moves them.
    let has_high_digits = text.iter().any(|byte| (byte ^ 0x80).is_ascii_digit());
    let high = text.iter().filter(|byte| !byte.is_ascii()).count();
    if has_high_digits && 4 * high > 3 * text.len() && str::from_utf8(text).is_err() {
        text.iter().map(|byte| byte & 0x7F).collect()
    } else {
        file.into()
    }
}

/// The text with only its program left, in ASCII's punctuation. Rows are blanked and never removed, so an error can
/// name its row in the file. `prompt` is the BASIC's own.
pub(crate) fn tidy(text: &str, prompt: char) -> String {
    let text = plain(text.trim_end_matches(['\0', '\u{1A}']));
    let mut rows: Vec<&str> = text.split('\n').collect();
    keep_fenced(&mut rows, prompt);
    keep_typed(&mut rows, prompt);
    rows.join("\n")
}

/// The text with newlines for line ends, and ASCII for typography.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\r' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            '“' | '”' | '„' | '″' => plain.push('"'),
            '‘' | '’' | '′' => plain.push('\''),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => plain.push('-'),
            '×' | '∗' => plain.push('*'),
            '↑' | 'ˆ' => plain.push('^'),
            '…' => plain.push_str("..."),
            '≤' => plain.push_str("<="),
            '≥' => plain.push_str(">="),
            '≠' => plain.push_str("<>"),
            // Ctrl-Z, the soft hyphen, and marks that have no width.
            '\u{1A}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {}
            _ if !character.is_ascii() && character.is_whitespace() => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain
}

/// Blanks the fences of a web page or a README and, if they enclose a program, all else.
fn keep_fenced(rows: &mut [&str], prompt: char) {
    let is_fence = |row: &&str| {
        let row = row.trim();
        let starts =
            |fence: &&str| row.get(..fence.len()).is_some_and(|s| s.eq_ignore_ascii_case(fence));
        FENCES.iter().any(starts) && !row.contains('"')
    };
    let has_program = |part: &[&str]| {
        part.iter().any(|row| is_statement(after_prompt(row, prompt).unwrap_or(row)))
    };
    if rows.split(is_fence).skip(1).step_by(2).any(has_program) {
        for (index, part) in rows.split_mut(is_fence).enumerate() {
            if index % 2 == 0 || !has_program(part) {
                part.fill("");
            }
        }
        rows.iter_mut().filter(|row| is_fence(row)).for_each(|row| *row = "");
    } else if let Some(last) = rows.iter().rposition(is_fence) {
        // The copy began inside the block. A rule of tildes under a title comes before any line.
        let end = if has_program(&rows[..last]) && !has_program(&rows[last..]) {
            rows.len()
        } else {
            last
        };
        rows[last..end].fill("");
        rows.iter_mut().filter(|row| is_fence(row)).for_each(|row| *row = "");
    }
}

/// Takes the prompts off the lines of a session, and blanks its commands and what RUN printed.
fn keep_typed(rows: &mut [&str], prompt: char) {
    let is_command = |text: &str, name: &str| text.trim().eq_ignore_ascii_case(name);
    let last_list = (0..rows.len())
        .rfind(|&at| after_prompt(rows[at], prompt).is_some_and(|typed| is_command(typed, "LIST")));
    // LIST shows what became of the lines that were typed before it.
    let listed_at = last_list.filter(|&at| rows[at..].iter().any(|row| is_statement(row)));
    let (mut has_lines, mut is_output) = (false, false);
    for (at, row) in rows.iter_mut().enumerate() {
        *row = match after_prompt(row, prompt) {
            Some(typed) => {
                let is_line = typed.starts_with(|first: char| first.is_ascii_digit());
                let verb = typed.split_whitespace().next().unwrap_or_default();
                is_output = has_lines
                    && ["RUN", "CATALOG", "PRINT"].iter().any(|name| is_command(verb, name));
                has_lines |= is_line;
                if is_line && listed_at.is_none_or(|list| at > list) { typed } else { "" }
            }
            None if is_output
                || ["RUN", "LIST", "NEW"].iter().any(|name| is_command(row, name)) =>
            {
                ""
            }
            None => row,
        };
        has_lines |= is_statement(row);
    }
}

fn after_prompt(row: &str, prompt: char) -> Option<&str> {
    let text = row.trim_start();
    let typed = text.strip_prefix(prompt).filter(|_| row.len() - text.len() < WRAPPED_INDENT)?;
    Some(typed.trim_start())
}

/// Whether a row is a number and then something that could start a statement, as "1. Type this" is not.
fn is_statement(row: &str) -> bool {
    let row = row.trim_start();
    let rest = row.trim_start_matches(|first: char| first.is_ascii_digit());
    rest.len() < row.len()
        && rest
            .trim_start()
            .starts_with(|first: char| first.is_ascii_alphabetic() || "?&:".contains(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str, prompt: char) -> String {
        let tidied = tidy(text, prompt);
        assert_eq!(tidied.split('\n').count(), text.split('\n').count(), "rows keep their numbers");
        tidied.lines().filter(|row| !row.is_empty()).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn only_the_fenced_blocks_that_hold_a_program_are_kept() {
        let page = "# 3 games\n1. Type:\n```basic\n10 A=1\n```\n20 years on:\n~~~\n3\n~~~\n[code]\n30 END\n[/code]\nBye";
        assert_eq!(lines(page, ']'), "10 A=1|30 END");
        assert_eq!(lines("10 END\n```\nIt ends.", ']'), "10 END");
        assert_eq!(lines("```\n10 END", ']'), "10 END");
        assert_eq!(lines("GAME\n~~~~\n10 END", ']'), "10 END");
    }

    #[test]
    fn a_session_leaves_the_lines_that_were_typed_or_listed() {
        assert_eq!(lines("]NEW\n]10 PRINT 10\n]RUN\n10\n] 20 END\n]", ']'), "10 PRINT 10|20 END");
        assert_eq!(lines("]10 ?1\n]LIST\n10  PRINT 1\n]RUN\n1", ']'), "10  PRINT 1");
        assert_eq!(lines(">10 IF A\n     >B THEN 10\n>RUN", '>'), "10 IF A|     >B THEN 10");
    }

    #[test]
    fn typography_becomes_ascii() {
        assert_eq!(
            lines("1 IF A\u{200B}≠−1 THEN ?“3×4… —”\0\0", ']'),
            "1 IF A<>-1 THEN ?\"3*4... -\""
        );
    }

    #[test]
    fn only_apple_text_loses_its_high_bits() {
        assert_eq!(*without_high_bit(b"\xB1 \xC5\xCE\xC4\x8D\0junk"), *b"1 END\r");
        for other in ["1 ?\"°±²³´µ¶·¸¹\"".as_bytes(), b"\xFF\xFE1\0", b"1 REM \xB1", b""]
        {
            assert_eq!(*without_high_bit(other), *other);
        }
    }
}
