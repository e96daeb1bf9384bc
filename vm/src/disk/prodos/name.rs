//! The names of files, folders and volumes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Error;

/// The most characters in a name.
pub const NAME_LENGTH: usize = 15;

/// A name, padded with zeros. One read from a damaged disk may hold any bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name([u8; NAME_LENGTH]);

impl Name {
    /// The name that a call means by `text`: without bit 7, and in capitals.
    pub fn new(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let text: Vec<u8> =
            text.as_ref().iter().map(|byte| (byte & 0x7F).to_ascii_uppercase()).collect();
        let name = Self::unchecked(&text);
        if name.is_legal() && name.as_bytes() == text { Ok(name) } else { Err(Error::BadPath) }
    }

    /// The first 15 of these bytes, whatever they are.
    pub fn unchecked(bytes: &[u8]) -> Self {
        Self(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)))
    }

    /// The characters.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0[..self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
    }

    pub(super) fn is_legal(&self) -> bool {
        self.0[0].is_ascii_alphabetic()
            && self.as_bytes().iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'.')
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.as_bytes().escape_ascii().to_string())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The names in `A/B/C`. One slash may end the text; one that starts it is the caller's to take off, with the volume.
pub fn parse_path(text: impl AsRef<[u8]>) -> Result<Vec<Name>, Error> {
    let is_slash = |byte: &u8| byte & 0x7F == b'/';
    let parts = text.as_ref().split_inclusive(is_slash);
    parts.flat_map(|part| part.split(is_slash).next()).map(Name::new).collect()
}
