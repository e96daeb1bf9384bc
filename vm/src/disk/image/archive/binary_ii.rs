//! Binary II (File Type Note $E0/8000): for each file a header of 128 bytes, then its bytes, padded to a multiple of that.
//!
//! | offset | holds |
//! | --- | --- |
//! | $00, $12 | $0A `GL`; 2 |
//! | $03, $04, $05 | access; type; auxiliary type |
//! | $0A, $0E | when modified and created |
//! | $14 | the length, in three bytes |
//! | $17, $27 | the path, after its length; if that is short, the name that the file had under another system |
//! | $79, $7C, $7D, $7F | that system; set if the file is only a note to the unpacker; flags; how many files follow |

use super::super::{Container, ImageError, long};
use super::{Format, Member, Members, header, part, squeeze};
use crate::disk::prodos::file_type::DIR;
use crate::disk::prodos::{Info, MAX_LENGTH, NAME_LENGTH};
use crate::disk::word;

pub(super) const SIGNATURE: &[u8] = b"\nGL";
const HEADER_LENGTH: usize = 128;
const DOS: u8 = 1;
const SQUEEZED: u8 = 0x80;
const SQUEEZED_SUFFIX: &[u8] = b".QQ";

fn is_header(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE) && bytes.get(0x12) == Some(&2)
}

pub(super) fn read(bytes: &[u8], members: &mut Members) -> Result<(), ImageError> {
    if !is_header(bytes) {
        return Err(ImageError::Unknown);
    }
    let mut next = 0;
    loop {
        let header = header(bytes, next, HEADER_LENGTH)?;
        if !is_header(header) {
            return Err(ImageError::BadHeader(Container::Files(Format::BinaryII)));
        }
        // BLU gave a folder the length of its directory, but stored nothing.
        let length = if header[0x04] == DIR { 0 } else { long(header, 0x14) & 0xFF_FFFF };
        let (stored, problem) = part(bytes, next + HEADER_LENGTH, length);
        next += HEADER_LENGTH + length.next_multiple_of(HEADER_LENGTH);
        if header[0x7C] == 0 {
            let member = member(header, stored);
            members.spend(member.data.len())?;
            members.push(Member { problem: problem.or(member.problem), ..member })?;
        }
        if header[0x7F] == 0 {
            return Ok(());
        }
    }
}

fn member(header: &[u8], stored: &[u8]) -> Member {
    let counted =
        |offset: usize, most: usize| &header[offset + 1..][..most.min(header[offset].into())];
    let date = |offset| [word(header, offset), word(header, offset + 2)];
    let info = Info {
        access: header[0x03],
        modified: date(0x0A),
        created: date(0x0E),
        ..Info::new(header[0x04], word(header, 0x05))
    };
    let (path, native) = (counted(0x17, 64), counted(0x27, 48));
    let is_from_dos = header[0x79] == DOS;
    // BLU goes by the name too, since it set the flag only on files that it squeezed itself.
    let has_suffix = path.to_ascii_uppercase().ends_with(SQUEEZED_SUFFIX);
    let is_squeezed = (has_suffix || header[0x7D] & SQUEEZED != 0) && squeeze::is_file(stored);
    let mut member = if is_from_dos && path.len() <= NAME_LENGTH && !native.is_empty() {
        Member::new(native, None, info)
    } else {
        let suffix = if is_squeezed && has_suffix { SQUEEZED_SUFFIX.len() } else { 0 };
        Member::new(&path[..path.len() - suffix], Some(b'/'), info)
    };
    if is_squeezed {
        member.problem = squeeze::expand_file(stored, MAX_LENGTH as usize, &mut member.data).err();
    } else {
        member.data = stored.to_vec();
    }
    Member { is_from_dos, ..member }
}
