//! Files that hold disks in ways that Trapdoor does not read, which are refused by name.

use super::{Image, ImageError};
use crate::disk::BLOCK_SIZE;

/// An offset, the signature there, and what to say.
const REFUSED: [(usize, &[u8], &str); 9] = [
    (0, b"A2R2\xFF", FLUX_CAPTURE),
    (0, b"A2R3\xFF", FLUX_CAPTURE),
    (0, b"MOOF\xFF", "a MOOF image, which is of a Macintosh disk"),
    (4, b"fZink", "an AppleLink archive; unpack it first, with CiderPress2"),
    (0, b"FiLeStArTfIlEsTaRt", "a BinSCII file; decode it first, with CiderPress2"),
    (0, b"7z\xBC\xAF\x27\x1C", "a 7-Zip archive; unpack it first"),
    (0, b"Rar!\x1A\x07", "a RAR archive; unpack it first"),
    (0, b"SIT!", STUFFIT),
    (0, b"StuffIt (c)", STUFFIT),
];
const FLUX_CAPTURE: &str = "an A2R flux capture; export it as WOZ first, with Applesauce";
const STUFFIT: &str = "a StuffIt archive; unpack it first, with unar";

/// An RX01 floppy.
const SMALLEST_UNIX_DISK: usize = 250_000;

pub(super) fn refuse_by_signature(bytes: &[u8]) -> Result<Image, ImageError> {
    let refused = REFUSED
        .iter()
        .find(|(at, signature, _)| bytes.get(*at..at + signature.len()) == Some(signature));
    Err(refused.map_or(ImageError::Unknown, |(.., message)| ImageError::Unsupported(message)))
}

pub(super) fn refuse_unix(bytes: &[u8]) -> Result<Image, ImageError> {
    let advice = "a Unix disk image, which Trapdoor neither boots nor reads; copy its files to a folder, and start one with --root FOLDER";
    Err(if is_unix_disk(bytes) { ImageError::Unsupported(advice) } else { ImageError::Unknown })
}

/// The superblock has no signature and differs in each edition, but in all a directory starts with `.` and `..`.
pub(crate) fn is_unix_disk(bytes: &[u8]) -> bool {
    let is_directory = |block: &[u8]| {
        let name = |entry: usize| match block[16 * entry..][..16] {
            [0, 0, ..] => None,
            [_, _, b'.', second, ref rest @ ..] if rest == [0; 12] => Some(second),
            _ => None,
        };
        // Berkeley's entries have an inode, their own length and that of the name.
        matches!([name(0), name(1)], [Some(0), Some(b'.')] | [Some(b'.'), Some(0)])
            || matches!(block, [_, _, 8, 0, 1, 0, b'.', 0, _, _, _, _, 2, 0, b'.', b'.', 0, ..])
    };
    bytes.len() >= SMALLEST_UNIX_DISK && bytes.chunks_exact(BLOCK_SIZE).any(is_directory)
}
