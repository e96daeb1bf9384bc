//! MacBinary I to III: a header, the data fork and the resource fork, each padded to a multiple of 128 bytes.
//!
//! | offset | holds, high byte first |
//! | --- | --- |
//! | $00, $4A, $52 | zeros |
//! | $01 | the name, after its length |
//! | $41 | type and creator |
//! | $53, $57 | the lengths of the forks |
//! | $78, $7C | from version II on: the length of a second header; the CRC of all before it |

use super::super::{ImageError, big_endian};
use super::{CRC, Member, Members, finder_types, part};

const UNIT: usize = 128;

pub(super) fn read(bytes: &[u8], members: &mut Members) -> Result<(), ImageError> {
    let header = bytes.get(..UNIT).ok_or(ImageError::Unknown)?;
    let name = header[2..0x41].get(..header[1].into()).ok_or(ImageError::Unknown)?;
    let [data, resource] = [0x53, 0x57].map(|at| big_endian(&header[at..][..4]).min(1 << 30));
    let has_crc = usize::from(CRC.checksum(&header[..0x7C])) == big_endian(&header[0x7C..0x7E]);
    let second_header = if has_crc { big_endian(&header[0x78..0x7A]) } else { 0 };
    let data_start = UNIT + second_header.next_multiple_of(UNIT);
    let resource_start = data_start + data.next_multiple_of(UNIT);
    // Version I shows itself only by lengths that add up.
    let adds_up = (resource_start + resource).div_ceil(UNIT) == bytes.len().div_ceil(UNIT);
    let is_name = !name.is_empty() && !name.iter().any(u8::is_ascii_control);
    let has_zeros = [0x00, 0x4A, 0x52].iter().all(|&at| header[at] == 0);
    if !(is_name && has_zeros && (has_crc || adds_up && data > 0)) {
        return Err(ImageError::Unknown);
    }
    let (data, lacks_data) = part(bytes, data_start, data);
    let (resource, lacks_resource) = part(bytes, resource_start, resource);
    members.push(Member {
        data: data.to_vec(),
        resource: resource.to_vec(),
        problem: lacks_data.or(lacks_resource),
        ..Member::new(name, None, finder_types(&header[0x41..]))
    })
}
