//! NuFX, the format of ShrinkIt (File Type Note $E0/8002): a header of 48 bytes with the number of records at $08, then
//! a record for each file or disk.
//!
//! | offset in a record | holds |
//! | --- | --- |
//! | $00, $04 | signature; CRC of the rest of the header, with the name and the threads' headers |
//! | $06, $08, $0A | length of the header, whose last word is that of a name that follows; version; threads |
//! | $0E, $10, $12 | the file system that it came from; its separator; access |
//! | $16, $1A, $1E | type; auxiliary type, or a disk's blocks; their size |
//! | $20, $28 | when created and modified |
//!
//! A header of 16 bytes for each thread follows (class, method, kind, CRC, length, packed length), then their bytes.

use super::super::{Container, ImageError, long};
use super::{CRC, Format, Member, Members, Problem, header, image_of_blocks, lzw, part, squeeze};
use crate::disk::prodos::Info;
use crate::disk::{BLOCK_SIZE, SECTOR_SIZE, word};

pub(super) const SIGNATURE: &[u8] = b"N\xF5F\xE9l\xE5";
const RECORD_SIGNATURE: &[u8] = b"N\xF5F\xD8";
const MASTER_LENGTH: usize = 48;
const LEAST_RECORD_LENGTH: usize = 58;
const THREAD_LENGTH: usize = 16;
/// Where the archive starts in the self-extracting program that GS/ShrinkIt writes.
const AFTER_EXTRACTOR: usize = 0x2EE5;

/// Threads by class and kind.
const DATA_FORK: (u16, u16) = (2, 0);
const DISK: (u16, u16) = (2, 1);
const RESOURCE_FORK: (u16, u16) = (2, 2);
const NAME: (u16, u16) = (3, 0);

const DOS_FILE_SYSTEMS: [u16; 2] = [2, 3];
/// From this version on, a thread has the CRC of its unpacked bytes.
const CHECKED_VERSION: u16 = 3;

const DAMAGED: ImageError = ImageError::BadHeader(Container::Files(Format::ShrinkIt));

struct Thread<'a> {
    header: &'a [u8],
    packed: &'a [u8],
    is_short: bool,
}

pub(super) fn read(bytes: &[u8], members: &mut Members) -> Result<(), ImageError> {
    let is_at = |start: &usize| bytes.get(*start..).is_some_and(|rest| rest.starts_with(SIGNATURE));
    let is_extractor = |start: &usize| is_at(start) && is_load_segment(bytes);
    let start = Some(0).filter(is_at).or(Some(AFTER_EXTRACTOR).filter(is_extractor));
    let start = start.ok_or(ImageError::Unknown)?;
    let mut next = start + MASTER_LENGTH;
    for _ in 0..long(header(bytes, start, MASTER_LENGTH)?, 8) {
        let member = record(bytes, &mut next, members)?;
        members.push(member)?;
    }
    Ok(())
}

/// Whether the file starts as a IIgs program does, with a segment that ends before the archive.
fn is_load_segment(bytes: &[u8]) -> bool {
    (1..AFTER_EXTRACTOR).contains(&long(bytes, 0))
}

/// Reads the record at `next`, and moves that past it.
fn record(bytes: &[u8], next: &mut usize, members: &mut Members) -> Result<Member, ImageError> {
    let fixed = header(bytes, *next, LEAST_RECORD_LENGTH)?;
    let length = usize::from(word(fixed, 0x06));
    if !fixed.starts_with(RECORD_SIGNATURE) || length < LEAST_RECORD_LENGTH {
        return Err(DAMAGED);
    }
    let name_end = length + usize::from(word(header(bytes, *next, length)?, length - 2));
    let whole = header(bytes, *next, name_end + THREAD_LENGTH * usize::from(word(fixed, 0x0A)))?;
    if CRC.checksum(&whole[6..]) != word(fixed, 4) {
        return Err(DAMAGED);
    }
    *next += whole.len();
    let locate = |header| {
        let (packed, problem) = part(bytes, *next, long(header, 12));
        *next += packed.len();
        Thread { header, packed, is_short: problem.is_some() }
    };
    let threads: Vec<Thread> = whole[name_end..].chunks(THREAD_LENGTH).map(locate).collect();
    let find = |wanted| {
        threads.iter().find(|thread| (word(thread.header, 0), word(thread.header, 4)) == wanted)
    };

    let name = find(NAME)
        .map_or(&whole[length..name_end], |thread| part(thread.packed, 0, thread.length()).0);
    let mut member =
        Member::new(name, Some(fixed[0x10] & 0x7F).filter(|&byte| byte != 0), info(fixed));
    member.is_from_dos = DOS_FILE_SYSTEMS.contains(&word(fixed, 0x0E));
    member.is_disk = find(DISK).is_some();
    member.problem = threads.iter().any(|thread| thread.is_short).then_some(Problem::Short);
    let mut unpack = |thread: &Thread, length| {
        members.spend(length)?;
        let mut unpacked = Vec::new();
        let result = thread.unpack(length, word(fixed, 0x08) >= CHECKED_VERSION, &mut unpacked);
        member.problem = member.problem.or(result.err());
        Ok(unpacked)
    };
    let mut fork =
        |kind| find(kind).map_or(Ok(Vec::new()), |thread| unpack(thread, thread.length()));
    let (data, resource) = (fork(DATA_FORK)?, fork(RESOURCE_FORK)?);
    let data = match find(DISK) {
        Some(thread) => image_of_blocks(&unpack(thread, disk_length(fixed))?, disk_length(fixed)),
        None => data,
    };
    Ok(Member { data, resource, ..member })
}

/// Versions of ShrinkIt wrote wrong sizes of a block and wrong lengths, but always the right number of blocks.
fn disk_length(record: &[u8]) -> usize {
    const THIRTEEN_SECTOR_DISK: usize = 35 * 13;
    match long(record, 0x1A) {
        THIRTEEN_SECTOR_DISK if usize::from(word(record, 0x1E)) == SECTOR_SIZE => {
            THIRTEEN_SECTOR_DISK * SECTOR_SIZE
        }
        blocks => blocks.saturating_mul(BLOCK_SIZE),
    }
}

fn info(record: &[u8]) -> Info {
    // The IIgs counts years from 1900, and days and months from 0.
    let date = |offset: usize| {
        let [minute, hour, year, day, month] =
            std::array::from_fn(|at| u16::from(record[offset + 1 + at]));
        let is_date = year + day + month > 0 && day < 31 && month < 12;
        if is_date {
            [(year % 100) << 9 | (month + 1) << 5 | (day + 1), hour << 8 | minute]
        } else {
            [0; 2]
        }
    };
    // A Macintosh's type has four letters, and means nothing to ProDOS.
    let types = u8::try_from(long(record, 0x16)).map_or((0, 0), |byte| (byte, word(record, 0x1A)));
    Info {
        access: record[0x12],
        created: date(0x20),
        modified: date(0x28),
        ..Info::new(types.0, types.1)
    }
}

impl Thread<'_> {
    fn length(&self) -> usize {
        long(self.header, 8)
    }

    /// After an error, `out` has the bytes up to it.
    fn unpack(&self, length: usize, is_checked: bool, out: &mut Vec<u8>) -> Result<(), Problem> {
        if length == 0 {
            return Ok(());
        }
        let result = match word(self.header, 2) {
            0 => {
                out.extend(part(self.packed, 0, length).0);
                Ok(())
            }
            1 => squeeze::expand(self.packed, length, out),
            2 => lzw::expand_first_version(self.packed, length, out),
            3 => lzw::expand_second_version(self.packed, length, out),
            4 | 5 => lzw::expand_compress(self.packed, length, out),
            6 => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(self.packed, length)
                .map(|bytes| *out = bytes)
                .map_err(|_| Problem::Garbled),
            _ => Err(Problem::Method),
        };
        out.truncate(length);
        result?;
        if out.len() < length {
            return Err(Problem::Short);
        }
        let mut digest = CRC.digest_with_initial(u16::MAX);
        digest.update(out);
        if is_checked && digest.finalize() != word(self.header, 6) {
            Err(Problem::Checksum)
        } else {
            Ok(())
        }
    }
}
