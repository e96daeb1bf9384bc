//! Text that comes from a file, and text that is shown to a person.

use std::borrow::Cow;

/// The text of a file: UTF-8, unless a byte-order mark says otherwise.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // A decoder of encoding_rs would bring the tables of every other encoding into a published page.
    match bytes {
        [0xFF, 0xFE, rest @ ..] => decode_utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => decode_utf16(rest, u16::from_be_bytes).into(),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd) = bytes.as_chunks();
    let cut_short = odd.iter().map(|_| char::REPLACEMENT_CHARACTER as u16);
    String::from_utf16_lossy(&pairs.iter().copied().map(unit).chain(cut_short).collect::<Vec<_>>())
}

/// The text of what may be a listing, which can also be an Apple's own text file, and be padded with zeros.
pub fn decode_listing(bytes: &[u8]) -> String {
    decode(&trapdoor_interp::pasted::without_high_bit(bytes)).trim_end_matches('\0').into()
}

/// For a file in which every byte counts: the bytes as they are, or as UTF-8 if a byte-order mark says that they are text.
pub(crate) fn decode_marked(bytes: &[u8]) -> Cow<'_, [u8]> {
    match bytes {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0xEF, 0xBB, 0xBF, ..] => {
            Cow::Owned(decode(bytes).into_owned().into_bytes())
        }
        _ => Cow::Borrowed(bytes),
    }
}

/// [`decode_marked`] for a stream, which it never holds up for more than part of a mark or character.
pub struct MarkedStream(encoding_rs::Decoder);

impl Default for MarkedStream {
    fn default() -> Self {
        // This encoding gives each byte a character of its own, whose low byte it is.
        Self(encoding_rs::X_USER_DEFINED.new_decoder())
    }
}

impl MarkedStream {
    /// The next piece.
    pub fn decode(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        let _ = self.0.decode_to_string(bytes, &mut text, false);
        match self.0.encoding() == encoding_rs::X_USER_DEFINED {
            true => text.chars().map(|character| character as u8).collect(),
            false => text.into_bytes(),
        }
    }
}

/// The text without control characters, apart from newline and tab.
pub fn printable(text: &str) -> String {
    text.chars().filter(|&c| !c.is_control() || matches!(c, '\n' | '\t')).collect()
}

/// `count` and the noun that goes with it.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_gives_what_the_whole_file_gives_however_it_is_cut() {
        for whole in [&b"A\xE9\r"[..], b"\xEF\xBB\xBFA\r", b"\xFF\xFEA\0\r\0", b"\xFE\xFF\0A"] {
            let mut stream = MarkedStream::default();
            let pieces: Vec<u8> = whole.chunks(1).flat_map(|piece| stream.decode(piece)).collect();
            assert_eq!(pieces, &*decode_marked(whole));
        }
    }
}
