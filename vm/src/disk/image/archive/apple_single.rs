//! AppleSingle (RFC 1740, and File Type Note $E0/0001 for version 1), which cc65 writes: a signature, a version, 16 bytes
//! that name the home file system, and a count of entries. Each is a kind, an offset and a length, high byte first.

use super::super::{ImageError, big_endian};
use super::{Member, Members, finder_types, header, part};
use crate::disk::prodos::Info;

const SIGNATURE: [u8; 4] = [0, 5, 0x16, 0];
/// Mac OS X on Intel for a time wrote all numbers low byte first.
const SWAPPED_SIGNATURE: [u8; 4] = [0, 0x16, 5, 0];
const HEADER_LENGTH: usize = 26;
const ENTRY_LENGTH: usize = 12;

const DATA_FORK: usize = 1;
const RESOURCE_FORK: usize = 2;
const NAME: usize = 3;
/// In version 1, ProDOS's dates and then what [`PRODOS_INFO`] has.
const HOME_INFO: usize = 7;
const FINDER_INFO: usize = 9;
/// A word of access, a word of type, and four bytes of auxiliary type.
const PRODOS_INFO: usize = 11;

pub(super) fn read(bytes: &[u8], members: &mut Members) -> Result<(), ImageError> {
    let number: fn(&[u8]) -> usize = match bytes.first_chunk() {
        Some(&SIGNATURE) => big_endian,
        Some(&SWAPPED_SIGNATURE) => {
            |field| big_endian(&field.iter().rev().copied().collect::<Vec<u8>>())
        }
        _ => return Err(ImageError::Unknown),
    };
    let start = header(bytes, 0, HEADER_LENGTH)?;
    let entries = header(bytes, HEADER_LENGTH, ENTRY_LENGTH * number(&start[24..]))?;
    let mut problem = None;
    let mut entry = |kind| {
        let found = entries.chunks(ENTRY_LENGTH).find(|entry| number(&entry[..4]) == kind);
        let (bytes, lacking) = found.map_or((&[][..], None), |entry| {
            part(bytes, number(&entry[4..8]), number(&entry[8..]))
        });
        problem = problem.or(lacking);
        bytes
    };
    let home_info = entry(HOME_INFO).get(..16).filter(|_| start[8..].starts_with(b"ProDOS"));
    let prodos_info = entry(PRODOS_INFO).get(..8).or(home_info.map(|info| &info[8..]));
    let mut info = prodos_info.map_or(finder_types(entry(FINDER_INFO)), |info| Info {
        access: number(&info[..2]) as u8,
        ..Info::new(number(&info[2..4]) as u8, number(&info[4..]) as u16)
    });
    if let Some(dates) = home_info {
        let date = |at: usize| [at, at + 2].map(|at| number(&dates[at..][..2]) as u16);
        (info.created, info.modified) = (date(0), date(4));
    }
    let member = Member::new(entry(NAME), None, info);
    let (data, resource) = (entry(DATA_FORK).to_vec(), entry(RESOURCE_FORK).to_vec());
    members.push(Member { data, resource, problem, ..member })
}
