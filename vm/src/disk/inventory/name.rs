//! File names as text that is safe to show and to type back: any other byte is `%` and two hexadecimal digits.

use crate::disk::dos33;

/// The name in printable ASCII. Bytes for which `is_special` holds are escaped too.
pub fn escape(name: &[u8], is_special: impl Fn(u8) -> bool) -> String {
    let escape_one = |(at, &byte): (usize, &u8)| {
        let is_plain = (b' '..=b'~').contains(&byte) && escaped_byte(&name[at..]).is_none();
        if is_plain && !is_special(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }
    };
    name.iter().enumerate().map(escape_one).collect::<Vec<String>>().concat()
}

/// The bytes that [`escape`] wrote as `text`. Anything that is no escape stands for itself.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut rest = text.as_bytes();
    let mut name = Vec::new();
    while let Some(&first) = rest.first() {
        let (byte, length) = escaped_byte(rest).map_or((first, 1), |byte| (byte, 3));
        name.push(byte);
        rest = &rest[length..];
    }
    name
}

fn escaped_byte(text: &[u8]) -> Option<u8> {
    let [b'%', high, low, ..] = *text else { return None };
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

/// A DOS name as text. Bit 7 is turned over, so inverse and flashing characters are `%80` and above.
pub fn from_dos(name: &dos33::Name) -> String {
    let bytes: Vec<u8> = name.trimmed().iter().map(|byte| byte ^ 0x80).collect();
    if bytes.is_empty() { "%20".into() } else { escape(&bytes, |_| false) }
}

/// The DOS name that [`from_dos`] wrote as `text`, unless it is too long.
pub fn to_dos(text: &str) -> Option<dos33::Name> {
    let bytes = unescape(text);
    let name = std::array::from_fn(|index| bytes.get(index).unwrap_or(&b' ') ^ 0x80);
    (1..=dos33::NAME_LENGTH).contains(&bytes.len()).then_some(dos33::Name(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_comes_back_from_its_text() {
        for (name, text) in [
            (&b"LC/UC 100%"[..], "LC/UC 100%"),
            (b"A\x1b[2J\xC1", "A%1B[2J%C1"),
            (b"%41%%\x01", "%2541%%%01"),
        ] {
            assert_eq!(escape(name, |_| false), text);
            assert_eq!(unescape(text), name);
        }
    }
}
