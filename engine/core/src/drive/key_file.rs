//! A key file: each byte is a key, a line end is RETURN, and `@@disk1 PATH` swaps a disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{AboutFile, Error, Result};
use crate::files::SharedFiles;
use crate::floppy::Floppy;
use crate::text::decode_marked;

const RETURN: u8 = 13;
const SWAP_MARK: &[u8] = b"@@disk";
const MAX_SWAPS: usize = 10_000;

/// A disk to put in just before a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Swap {
    /// How many keys come before it.
    pub after_keys: usize,
    /// 1 or 2.
    pub drive: u8,
    pub image: PathBuf,
    /// Whether it is made even if no key follows.
    pub is_eager: bool,
}

/// The content of a key file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    pub(super) keys: Vec<u8>,
    pub(super) swaps: Vec<Swap>,
}

impl Keys {
    /// Reads a key file. With none, there are no keys.
    pub fn read(files: &SharedFiles, path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        Self::parse(&files.read(path)?, path.parent().unwrap_or(path)).about(path)
    }

    /// The images that it swaps in.
    pub fn images(&self) -> impl Iterator<Item = &Path> {
        self.swaps.iter().map(|swap| swap.image.as_path())
    }

    /// The disks in those of them that can be read.
    pub fn floppies(&self, files: &SharedFiles) -> impl Iterator<Item = Floppy> {
        let images = BTreeSet::from_iter(self.images());
        images.into_iter().filter_map(|image| Floppy::read(files, image).ok())
    }

    /// Parses a key file. The paths of its disks are relative to `folder`.
    pub fn parse(bytes: &[u8], folder: &Path) -> Result<Self> {
        let bytes = decode_marked(bytes);
        let mut parsed = Self::default();
        let mut rest = &bytes[..];
        while let [key, after_key @ ..] = rest {
            rest = if let Some(after_line_end) = strip_line_end(rest) {
                parsed.keys.push(RETURN);
                after_line_end
            } else if let Some(swap) = strip_swap_mark(rest) {
                let end = swap.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(swap.len());
                parsed.add_swap(&String::from_utf8_lossy(&swap[..end]), folder)?;
                strip_line_end(&swap[end..]).unwrap_or_default()
            } else {
                parsed.keys.push(*key);
                after_key
            };
        }
        Ok(parsed)
    }

    fn add_swap(&mut self, line: &str, folder: &Path) -> Result<()> {
        if self.swaps.len() == MAX_SWAPS {
            return Err(Error::new(format_args!("more than the limit of {MAX_SWAPS} disk swaps")));
        }
        let (drive, image) = match line.trim_end().split_once([' ', '\t']) {
            Some(("1", image)) => (1, image),
            Some(("2", image)) => (2, image),
            _ => {
                return Err(Error::new(format_args!(
                    "cannot follow `@@disk{line:.80}`: write `@@disk1 PATH` or `@@disk2 PATH`"
                )));
            }
        };
        let image = folder.join(image.trim_start());
        self.swaps.push(Swap { after_keys: self.keys.len(), drive, image, is_eager: false });
        Ok(())
    }
}

fn strip_line_end(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [b'\r', b'\n', rest @ ..] | [b'\r' | b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

fn strip_swap_mark(bytes: &[u8]) -> Option<&[u8]> {
    let (mark, rest) = bytes.split_at_checked(SWAP_MARK.len())?;
    mark.eq_ignore_ascii_case(SWAP_MARK).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(bytes: &[u8]) -> Keys {
        Keys::parse(bytes, Path::new("keys")).unwrap()
    }

    #[test]
    fn a_swap_may_stand_in_mid_line_and_its_line_end_is_no_key() {
        let parsed = parse(b"Y@@disk2 ../b c.dsk\nn\n");
        assert_eq!(parsed.keys, b"Yn\r");
        assert_eq!(
            parsed.swaps,
            [Swap { after_keys: 1, drive: 2, image: "keys/../b c.dsk".into(), is_eager: false }]
        );
    }

    #[test]
    fn every_usual_way_of_saving_text_gives_the_same_keys() {
        let clean = "A\n\n@@disk1 a.dsk\nB\n";
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms = [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace("disk1 a.dsk", "DISK1  a.dsk ").into_bytes(),
            utf16,
        ];
        for form in forms {
            assert_eq!(parse(&form), parse(clean.as_bytes()));
        }
    }

    #[test]
    fn swaps_past_the_limit_are_refused() {
        let swaps = |count| Keys::parse(&b"@@disk1 a\n".repeat(count), Path::new(""));
        assert!(swaps(MAX_SWAPS).is_ok());
        assert!(swaps(MAX_SWAPS + 1).unwrap_err().to_string().contains("limit"));
    }

    #[test]
    fn a_swap_needs_a_drive_and_a_path() {
        for line in ["@@disk3 a.dsk\n", "@@disk1\n", "@@disk1  \n", "@@disk a.dsk"] {
            let error = Keys::parse(line.as_bytes(), Path::new("")).unwrap_err();
            assert!(error.to_string().contains("`@@disk1 PATH`"), "{error}");
        }
    }
}
