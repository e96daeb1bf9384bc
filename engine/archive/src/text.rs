//! Text on an Apple disk, which has CR for newline and in DOS bit 7 set, and text on an RT-11 disk, with CR LF.

/// The text of an Apple file. The zeros that pad its records are left out.
pub(crate) fn from_apple(bytes: &[u8]) -> String {
    let characters = bytes.iter().filter(|&&byte| byte != 0).map(|byte| char::from(byte & 0x7F));
    characters.map(|character| if character == '\r' { '\n' } else { character }).collect()
}

/// The text as an Apple file holds it, however its lines end.
pub(crate) fn to_apple(text: &str, is_dos: bool) -> Result<Vec<u8>, String> {
    let text = text.replace("\r\n", "\r").replace('\n', "\r");
    if let Some((at, stranger)) = text.char_indices().find(|(_, character)| !character.is_ascii()) {
        let line = text[..at].matches('\r').count() + 1;
        return Err(format!(
            "line {line} has {stranger}, which an Apple II lacks; replace it, or use --raw"
        ));
    }
    Ok(with_high_bit(text.into_bytes(), is_dos))
}

/// Sets or clears bit 7 of every character.
pub(crate) fn with_high_bit(bytes: Vec<u8>, is_set: bool) -> Vec<u8> {
    bytes
        .into_iter()
        .map(|byte| if is_set && byte != 0 { byte | 0x80 } else { byte & 0x7F })
        .collect()
}

/// Whether zeros lie between the characters, as in a file of fixed-length records.
pub(crate) fn has_records(bytes: &[u8]) -> bool {
    bytes.iter().skip_while(|&&byte| byte != 0).any(|&byte| byte != 0)
}

/// The text of an RT-11 file, if that is all that it has before the zeros that fill its last block.
pub(crate) fn from_dec(bytes: &[u8]) -> Option<String> {
    let text = str::from_utf8(bytes).ok()?.trim_end_matches('\0');
    (is_plain(text) && text.contains("\r\n")).then(|| text.replace("\r\n", "\n"))
}

/// Whether the text was decoded without loss, and has only the control characters that lay it out.
pub(crate) fn is_plain(text: &str) -> bool {
    let is_stray =
        |character: char| character.is_control() && !"\t\n\r\x07\x0C\x1A".contains(character);
    !text.contains(is_stray) && !text.contains(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_becomes_a_return() {
        assert_eq!(to_apple("A\r\nB\nC\r", true).unwrap(), b"\xC1\x8D\xC2\x8D\xC3\x8D");
        assert_eq!(to_apple("A\n", false).unwrap(), b"A\r");
        assert_eq!(from_apple(b"\xC1\x8D\0\0B\r"), "A\nB\n");
    }

    #[test]
    fn a_character_that_the_apple_lacks_is_named_with_its_line() {
        assert_eq!(
            to_apple("A\ncafé", true).unwrap_err(),
            "line 2 has é, which an Apple II lacks; replace it, or use --raw"
        );
    }
}
