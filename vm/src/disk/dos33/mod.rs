//! The DOS 3.3 file system, in the terms of DOS's file manager. DOS 3.2 differs only in having 13 sectors a track.
//!
//! The volume table of contents (`vtoc`) points at a chain of `catalog` sectors, whose entries each point at a chain
//! of track/sector lists (`file`). Real DOS keeps sectors in buffers until CLOSE. Here every write reaches the disk at
//! once, so a disk is consistent at any moment and there is nothing to close.

mod catalog;
mod file;
mod scan;
mod vtoc;

pub(super) use catalog::likely_entries;
pub use catalog::{Entry, FileType, NAME_LENGTH, Name, catalog, deleted_files, find};
pub use file::OpenFile;
pub(super) use scan::scan;
pub use vtoc::{ADDRESS as VTOC, free_sectors};

use super::{BadSector, DEFAULT_VOLUME, Disk, SECTOR_SIZE, Sector, TrackSector, word};

/// The file manager's errors. Each one's value is the code that ONERR finds at 222.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A read met a hole or the end of the file.
    #[error("END OF DATA")]
    EndOfData = 5,
    /// The catalog has no such name.
    #[error("FILE NOT FOUND")]
    FileNotFound = 6,
    /// A sector is unreadable, or a chain loops or leaves the disk.
    #[error("I/O ERROR")]
    Io = 8,
    /// No sector or no catalog entry is free.
    #[error("DISK FULL")]
    DiskFull = 9,
    /// The file may not be changed.
    #[error("FILE LOCKED")]
    FileLocked = 10,
}

impl From<BadSector> for Error {
    fn from(_: BadSector) -> Self {
        Self::Io
    }
}

/// A boot track's copy of DOS has the greeting's name in its 26th sector, at this offset.
const GREETING_OFFSET: usize = 0x75;
const GREETING_SECTOR: u8 = 25;

/// An empty 140K disk, as INIT leaves it before saving the greeting: volume 254, 496 free sectors.
pub fn empty_disk() -> Disk {
    let mut disk = Disk::blank();
    format(&mut disk, DEFAULT_VOLUME).expect("a blank floppy has a catalog track");
    disk
}

/// Wipes the disk and writes an empty catalog. Tracks 0 to 2 are reserved, though no DOS is written there.
pub fn format(disk: &mut Disk, volume: u8) -> Result<(), Error> {
    if !disk.contains(vtoc::ADDRESS) {
        return Err(Error::Io);
    }
    disk.erase(volume);
    vtoc::format(disk)?;
    catalog::format(disk)
}

/// Whether the disk has a DOS file system, sound or not.
pub fn is_present(disk: &Disk) -> bool {
    vtoc::is_plausible(disk)
}

/// How much of a DOS file system can be followed, for choosing between sector orders.
pub(super) fn evidence(disk: &Disk) -> usize {
    if !is_present(disk) {
        return 0;
    }
    let files = catalog(disk).flatten().filter(|entry| file::has_plausible_list(disk, entry));
    catalog::sectors(disk).flatten().count() + files.count()
}

/// The program that the disk starts: the one that its DOS names, if that exists, else its first Applesoft
/// file, else its first in Integer BASIC.
pub fn greeting(disk: &Disk) -> Option<Entry> {
    let named = greeting_address(disk)
        .and_then(|address| disk.sector(address).ok()?[GREETING_OFFSET..].first_chunk().copied())
        .and_then(|name| find(disk, &Name(name)).ok());
    let first = |kind| catalog(disk).flatten().find(|entry| entry.file_type() == kind);
    named.or_else(|| first(FileType::Applesoft)).or_else(|| first(FileType::Integer))
}

/// Records the greeting's name where INIT does.
pub fn set_greeting(disk: &mut Disk, name: &Name) -> Result<(), Error> {
    let address = greeting_address(disk).ok_or(Error::Io)?;
    Ok(disk.update_sector(address, |sector| {
        sector[GREETING_OFFSET..][..NAME_LENGTH].copy_from_slice(&name.0)
    })?)
}

fn greeting_address(disk: &Disk) -> Option<TrackSector> {
    let per_track = disk.sectors_per_track();
    Some(TrackSector::new(GREETING_SECTOR.checked_div(per_track)?, GREETING_SECTOR % per_track))
}

/// Opens an existing file at its first byte.
pub fn open(disk: &Disk, name: &Name) -> Result<OpenFile, Error> {
    Ok(OpenFile::new(&find(disk, name)?))
}

/// Opens a file, first making it with `file_type` if there is none. An existing file keeps its type and contents.
pub fn open_or_create(
    disk: &mut Disk,
    name: &Name,
    file_type: FileType,
) -> Result<OpenFile, Error> {
    match open(disk, name) {
        Err(Error::FileNotFound) => OpenFile::create(disk, name, file_type),
        found => found,
    }
}

/// DELETE: frees the file's sectors and marks its entry as deleted.
pub fn delete(disk: &mut Disk, name: &Name) -> Result<(), Error> {
    let entry = find_unlocked(disk, name)?;
    let mut sectors = Vec::new();
    for list in chain(disk, entry.first_list) {
        let (address, list) = list?;
        sectors.push(address);
        sectors.extend(file::pairs(list).flatten());
    }
    entry.mark_deleted(disk)?;
    vtoc::release(disk, &sectors)
}

/// RENAME. Like DOS, it does not mind if another file has the new name.
pub fn rename(disk: &mut Disk, name: &Name, new_name: &Name) -> Result<(), Error> {
    Entry { name: *new_name, ..find_unlocked(disk, name)? }.store(disk)
}

/// LOCK or UNLOCK.
pub fn set_locked(disk: &mut Disk, name: &Name, locked: bool) -> Result<(), Error> {
    Entry { locked, ..find(disk, name)? }.store(disk)
}

/// VERIFY: reads every sector up to the file's first hole.
pub fn verify(disk: &Disk, name: &Name) -> Result<(), Error> {
    read_sectors(disk, &find(disk, name)?).map(drop)
}

fn find_unlocked(disk: &Disk, name: &Name) -> Result<Entry, Error> {
    find(disk, name).and_then(|entry| if entry.locked { Err(Error::FileLocked) } else { Ok(entry) })
}

/// The file's sectors up to its first hole, with whatever header its type has.
pub fn read_sectors(disk: &Disk, entry: &Entry) -> Result<Vec<u8>, Error> {
    let mut file = OpenFile::new(entry);
    let mut bytes = Vec::new();
    loop {
        match file.sector(disk) {
            Ok(sector) => bytes.extend_from_slice(sector),
            Err(Error::EndOfData) => return Ok(bytes),
            Err(error) => return Err(error),
        }
        file.seek(bytes.len() as u32);
    }
}

/// What a program sees of a file: text up to its first zero (bit 7 as stored), a program or binary without its header.
pub fn read_file(disk: &Disk, name: &Name) -> Result<Vec<u8>, Error> {
    let entry = find(disk, name)?;
    let mut bytes = read_sectors(disk, &entry)?;
    let header = entry.file_type().header_length();
    if entry.file_type() == FileType::Text {
        bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    } else if header > 0 && !bytes.is_empty() {
        bytes.truncate(header + usize::from(word(&bytes, header - 2)));
        bytes.drain(..header);
    }
    Ok(bytes)
}

/// Makes or replaces a file, adding the header of its type. Only a binary file records `load_address`.
pub fn write_file(
    disk: &mut Disk,
    name: &Name,
    file_type: FileType,
    load_address: u16,
    contents: &[u8],
) -> Result<(), Error> {
    let header = file_type.header(load_address, contents.len()).ok_or(Error::DiskFull)?;
    match delete(disk, name) {
        Ok(()) | Err(Error::FileNotFound) => {}
        Err(error) => return Err(error),
    }
    let mut file = OpenFile::create(disk, name, file_type)?;
    file.write(disk, &header)?;
    file.write(disk, contents)
}

/// Follows sectors that each name the next in bytes 1 and 2, ending with an error if they loop or leave the disk.
fn chain(
    disk: &Disk,
    first: TrackSector,
) -> impl Iterator<Item = Result<(TrackSector, &Sector), Error>> {
    let mut next = Some(first);
    let mut seen = Vec::new();
    std::iter::from_fn(move || {
        let address = next.take()?;
        let Some(sector) = disk.sector(address).ok().filter(|_| !seen.contains(&address)) else {
            return Some(Err(Error::Io));
        };
        seen.push(address);
        next = pointer(sector, LINK);
        Some(Ok((address, sector)))
    })
}

/// Where the table of contents, a catalog sector and a list each point at the next sector of their chain.
const LINK: usize = 1;
const EMPTY_SECTOR: Sector = [0; SECTOR_SIZE];

/// The track and sector at `offset`. Track 0 stands for none.
fn pointer(bytes: &[u8], offset: usize) -> Option<TrackSector> {
    (bytes[offset] != 0).then(|| TrackSector::new(bytes[offset], bytes[offset + 1]))
}

fn set_pointer(bytes: &mut [u8], offset: usize, address: TrackSector) {
    bytes[offset] = address.track;
    bytes[offset + 1] = address.sector;
}
