//! File names in RADIX-50, which packs three characters into a word.

use std::fmt;

use serde::{Deserialize, Serialize};

const ALPHABET: &[u8; 40] = b" ABCDEFGHIJKLMNOPQRSTUVWXYZ$.%0123456789";

/// Packs the first three characters, of either case. `None` unless they are letters, digits or `$`.
pub fn pack(text: &[u8]) -> Option<u16> {
    (0..3).try_fold(0, |word, place| {
        let code = match text.get(place).map(u8::to_ascii_uppercase) {
            None => 0,
            Some(b' ' | b'.' | b'%') => return None,
            Some(character) => ALPHABET.iter().position(|&known| known == character)?,
        };
        Some(word * 40 + code as u16)
    })
}

/// The characters of some words, without trailing spaces.
pub fn unpack(words: &[u16]) -> String {
    let codes = words.iter().flat_map(|word| [word / 1600, word / 40 % 40, word % 40]);
    let character = |code| ALPHABET.get(usize::from(code)).map_or('?', |&known| known.into());
    codes.map(character).collect::<String>().trim_end().to_owned()
}

/// Six characters of name and three of type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name(pub [u16; 3]);

impl Name {
    /// Reads `NAME.TYP` or `NAME`, in either case. `None` if RT-11 has no such name.
    pub fn parse(text: &str) -> Option<Self> {
        let (stem, file_type) = text.split_once('.').unwrap_or((text, ""));
        let stem = stem.as_bytes();
        let words =
            [pack(stem)?, pack(stem.get(3..).unwrap_or_default())?, pack(file_type.as_bytes())?];
        ((1..=6).contains(&stem.len()) && file_type.len() <= 3).then_some(Self(words))
    }

    /// The part before the dot.
    pub fn stem(&self) -> String {
        unpack(&self.0[..2])
    }

    /// The part after the dot.
    pub fn file_type(&self) -> String {
        unpack(&self.0[2..])
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(format!("{}.{}", self.stem(), self.file_type()).trim_end_matches('.'))
    }
}
