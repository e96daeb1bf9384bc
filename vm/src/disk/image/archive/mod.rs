//! Archives and wrappers, from the days of modems. Each is read as a disk: the one that it holds, or else a volume
//! that is made of its files.
//!
//! Each format is a module with a `read` that is listed in [`READERS`].

mod apple_single;
mod binary_ii;
mod lzw;
mod mac_binary;
mod nufx;
mod squeeze;
#[cfg(test)]
mod tests;
mod volume;

use std::fmt;

use super::{Container, Image, ImageError, Placement, read_unpacked, two_img};
use crate::disk::prodos::Info;
use crate::disk::prodos::file_type::{BAS, DIR, INT, SYS, TXT};
use crate::disk::{dos33, prodos, rt11};

/// How the archives start that may hold several disks.
pub const ARCHIVE_SIGNATURES: [&[u8]; 2] = [nufx::SIGNATURE, binary_ii::SIGNATURE];

/// The most that an archive may unpack to, which is twice the largest volume.
const MAX_BYTES: usize = 64 << 20;
const MAX_MEMBERS: usize = 5000;
const TOO_LARGE: ImageError =
    ImageError::Unsupported("the archive is past the limit of 64 MB unpacked or 5,000 files");
/// A ShrinkIt archive in Binary II in MacBinary is the deepest that is met with.
const MAX_DEPTH: usize = 4;

const CRC: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_XMODEM);

/// Adds the members of one kind of archive, or gives [`ImageError::Unknown`] for a file of another kind.
type Reader = fn(&[u8], &mut Members) -> Result<(), ImageError>;

/// MacBinary has no signature, so it comes last.
const READERS: [(Format, Reader); 4] = [
    (Format::BinaryII, binary_ii::read),
    (Format::ShrinkIt, nufx::read),
    (Format::AppleSingle, apple_single::read),
    (Format::MacBinary, mac_binary::read),
];

/// The kind of an archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// NuFX: .shk and .sdk, and inside .bxy, .sea and .bse.
    ShrinkIt,
    /// .bny and .bqy.
    BinaryII,
    /// .as.
    AppleSingle,
    /// A header of 128 bytes, from a Macintosh.
    MacBinary,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ShrinkIt => "ShrinkIt",
            Self::BinaryII => "Binary II",
            Self::AppleSingle => "AppleSingle",
            Self::MacBinary => "MacBinary",
        })
    }
}

/// Why a member cannot be unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Problem {
    #[error("is cut short")]
    Short,
    #[error("is garbled")]
    Garbled,
    #[error("does not match its checksum")]
    Checksum,
    #[error("is packed in a way that ShrinkIt never used (unpack it with NuLib2)")]
    Method,
}

/// A file, folder or disk in an archive.
struct Member {
    /// Its folders and its own name, in the characters of the machine that it came from.
    path: Vec<Vec<u8>>,
    info: Info,
    /// Whether it is said to have come from a DOS disk.
    is_from_dos: bool,
    /// Whether it is said to be a disk. The data is then an image.
    is_disk: bool,
    data: Vec<u8>,
    resource: Vec<u8>,
    problem: Option<Problem>,
}

impl Member {
    fn new(name: &[u8], separator: Option<u8>, info: Info) -> Self {
        // Programs on the Apple II wrote names with bit 7 set.
        let mask = if name.iter().all(|byte| !byte.is_ascii()) { 0x7F } else { 0xFF };
        let name: Vec<u8> = name.iter().map(|byte| byte & mask).collect();
        let parts = name.split(|&byte| Some(byte) == separator);
        let parts = parts.filter(|part| !matches!(*part, [] | b"." | b".."));
        let mut path: Vec<Vec<u8>> = parts.map(<[u8]>::to_vec).collect();
        if path.is_empty() {
            path.push(b"UNTITLED".to_vec());
        }
        let (data, resource) = Default::default();
        Self { path, info, is_from_dos: false, is_disk: false, data, resource, problem: None }
    }

    /// The path as text that is safe to show.
    fn name(&self) -> String {
        crate::disk::inventory::name::escape(&self.path.join(&b'/'), |_| false)
    }

    fn is_folder(&self) -> bool {
        self.info.file_type == DIR && self.data.is_empty()
    }

    fn is_program(&self) -> bool {
        !self.is_disk && [BAS, INT, SYS].contains(&self.info.file_type)
    }

    /// Whether it is a disk, or a file that is plainly the image of one.
    fn is_image(&self) -> bool {
        let has_files = |disk| {
            [dos33::is_present, prodos::is_present, rt11::is_present].iter().any(|has| has(disk))
        };
        let is_plain = |image: &Image| matches!(image.container, Container::Plain(_));
        let is_named = [&b".dsk"[..], b".do", b".po"].iter().any(|extension| {
            self.path.last().is_some_and(|name| name.to_ascii_lowercase().ends_with(extension))
        });
        let image = read_unpacked(&self.data);
        self.is_disk
            || image
                .as_ref()
                .is_ok_and(|image| is_named || !is_plain(image) || has_files(&image.disk))
    }
}

/// The members that have been read, within the limits.
#[derive(Default)]
struct Members {
    list: Vec<Member>,
    bytes: usize,
}

impl Members {
    /// Counts bytes that are about to be unpacked.
    fn spend(&mut self, bytes: usize) -> Result<(), ImageError> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_BYTES { Err(TOO_LARGE) } else { Ok(()) }
    }

    fn push(&mut self, member: Member) -> Result<(), ImageError> {
        self.list.push(member);
        if self.list.len() > MAX_MEMBERS { Err(TOO_LARGE) } else { Ok(()) }
    }
}

struct Archive {
    format: Format,
    members: Vec<Member>,
    /// What stopped the reading before the last member, or spoilt some.
    flaw: Option<ImageError>,
}

impl Archive {
    /// Reads an archive or, if all that it holds is another, that one.
    fn read(bytes: &[u8]) -> Result<Self, ImageError> {
        let mut archive = Self::read_outermost(bytes)?;
        for _ in 1..MAX_DEPTH {
            let [Member { data, is_disk: false, .. }] = &archive.members[..] else { break };
            archive = match Self::read_outermost(data) {
                Err(ImageError::Unknown) => break,
                inner => inner?,
            };
        }
        Ok(archive)
    }

    fn read_outermost(bytes: &[u8]) -> Result<Self, ImageError> {
        for (format, read) in READERS {
            let mut members = Members::default();
            let stopped = match read(bytes, &mut members) {
                Err(ImageError::Unknown) => continue,
                Err(error) if error == TOO_LARGE || members.list.is_empty() => return Err(error),
                result => result.err(),
            };
            let flaw = spoilt(&members.list).or(stopped);
            return Ok(Self { format, members: members.list, flaw });
        }
        Err(ImageError::Unknown)
    }

    /// The disks that the archive stands for. Beside a program, an image is only one more file.
    fn images(&self) -> Vec<&Member> {
        let has_program = self.members.iter().any(Member::is_program);
        self.members
            .iter()
            .filter(|member| member.is_disk || !has_program && member.is_image())
            .collect()
    }
}

fn spoilt(members: &[Member]) -> Option<ImageError> {
    let describe = |member: &Member| Some(format!("{} {}", member.name(), member.problem?));
    let mut problems = members.iter().filter_map(describe);
    let first = problems.next()?;
    Some(ImageError::BadArchive(match problems.count() {
        0 => first,
        more => format!("{first}, and {more} more cannot be unpacked"),
    }))
}

pub(super) fn read(bytes: &[u8]) -> Result<Image, ImageError> {
    let archive = Archive::read(bytes)?;
    let unusable = |error| archive.flaw.clone().unwrap_or(error);
    let (container, disk, flaw) = match archive.images()[..] {
        [] => (
            Container::Files(archive.format),
            volume::of(&archive.members).map_err(unusable)?,
            None,
        ),
        [only] => {
            let image = read_unpacked(&only.data).map_err(unusable)?;
            (Container::Packed(archive.format), image.disk, image.flaw)
        }
        [first, ..] => return Err(ImageError::Several(first.name())),
    };
    Ok(Image { container, disk, flaw: archive.flaw.or(flaw), placement: Placement::Derived })
}

/// The name and the image of each disk in an archive, or why that one cannot be unpacked. Other files have none.
pub fn disks_in(bytes: &[u8]) -> Vec<(String, Result<Vec<u8>, ImageError>)> {
    let Ok(archive) = Archive::read(bytes) else { return Vec::new() };
    let describe = |member: &Member| {
        (
            member.name(),
            spoilt(std::slice::from_ref(member)).map_or_else(|| Ok(member.data.clone()), Err),
        )
    };
    archive.images().into_iter().map(describe).collect()
}

/// The bytes of an archive's only file, if that is text or has no type.
pub fn lone_text(bytes: &[u8]) -> Option<Vec<u8>> {
    let [member] = <[Member; 1]>::try_from(Archive::read(bytes).ok()?.members).ok()?;
    ([0, TXT].contains(&member.info.file_type) && !member.is_disk).then_some(member.data)
}

/// ShrinkIt keeps a disk as blocks, which a header has to say where no file system shows it.
fn image_of_blocks(blocks: &[u8], length: usize) -> Vec<u8> {
    [&two_img::header_for_blocks(length)[..], blocks].concat()
}

/// The ProDOS type and auxiliary type that a Macintosh keeps in a file's type and creator.
fn finder_types(finder_info: &[u8]) -> Info {
    match *finder_info {
        [b'T', b'E', b'X', b'T', ..] => Info::new(TXT, 0),
        [b'P', b'S', b'Y', b'S', b'p', b'd', b'o', b's', ..] => Info::new(SYS, 0x2000),
        [b'p', file_type, high, low, b'p', b'd', b'o', b's', ..] => {
            Info::new(file_type, u16::from_be_bytes([high, low]))
        }
        _ => Info::new(0, 0),
    }
}

/// As much as there is of `length` bytes from `start`, and whether some are missing.
fn part(bytes: &[u8], start: usize, length: usize) -> (&[u8], Option<Problem>) {
    let rest = bytes.get(start..).unwrap_or_default();
    rest.get(..length).map_or((rest, Some(Problem::Short)), |whole| (whole, None))
}

/// `length` bytes of a header, which must all be there.
fn header(bytes: &[u8], start: usize, length: usize) -> Result<&[u8], ImageError> {
    let expected = start.saturating_add(length);
    bytes.get(start..expected).ok_or(ImageError::Truncated { length: bytes.len(), expected })
}
