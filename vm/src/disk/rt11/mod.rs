//! The RT-11 file system: one directory, and files that are unbroken runs of blocks.
//!
//! A new file is *entered* in a free area, written, and then *closed*, which gives back what it did not use and
//! only then replaces an older file of its name. A damaged directory can be read up to the damage, but never changed.

mod directory;
mod name;
#[cfg(test)]
mod tests;

pub use directory::{Directory, Entry, Status};
pub use name::{Name, pack, unpack};

use super::{BLOCK_SIZE, BadSector, Disk, MAX_BLOCKS, Overlay};
use crate::pdp11::clock;

/// The fixed clock's day, as RT-11 packs it.
pub const TODAY: u16 = clock::MONTH << 10 | clock::DAY << 5 | (clock::YEAR - 1972);

/// Where the home block names the system that made the volume.
const SYSTEM_ID_OFFSET: usize = 0o760;
const SYSTEM_ID: &[u8] = b"DECRT11A";

const FLOPPY_TRACKS: usize = 77;
const FLOPPY_SECTORS: usize = 26;

/// Why a volume cannot do something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The directory has no such name.
    #[error("file not found")]
    NotFound,
    /// No free area is large enough.
    #[error("no room on the volume")]
    VolumeFull,
    /// No segment has room for another entry.
    #[error("the directory is full")]
    DirectoryFull,
    /// The file may not be deleted or replaced.
    #[error("the file is protected")]
    Protected,
    /// A block is unreadable or beyond the image.
    #[error("a block is unreadable or lies past the end of the image")]
    Unreadable,
    /// The directory cannot be followed.
    #[error("segment {segment} of the RT-11 directory is damaged: {cause}")]
    Damaged {
        /// Which segment, from 1.
        segment: u16,
        /// What is wrong with it.
        cause: &'static str,
    },
}

impl From<BadSector> for Error {
    fn from(_: BadSector) -> Self {
        Self::Unreadable
    }
}

/// How much room a new file gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// This many blocks, in the first area that has them.
    Exactly(u16),
    /// Half of the largest free area, or all of the second largest if that is more.
    Generous,
    /// All of the largest free area.
    Largest,
}

/// Whether the disk has an RT-11 file system, sound or not.
pub fn is_present(disk: &Disk) -> bool {
    directory::has_plausible_start(disk)
        || disk.block(1).is_ok_and(|home| home[SYSTEM_ID_OFFSET..].starts_with(SYSTEM_ID))
}

/// Reads an image of an RT-11 volume: plain blocks, or the sectors of an RX01 or RX02 floppy.
pub fn open_image(bytes: &[u8]) -> Option<Disk> {
    let has_volume = |bytes: &[u8]| {
        is_present(&Disk::from_blocks(bytes[..bytes.len().min(8 * BLOCK_SIZE)].to_vec()))
    };
    let floppy = floppy_blocks(bytes).filter(|blocks| has_volume(blocks));
    let mut blocks = floppy.or_else(|| has_volume(bytes).then(|| bytes.to_vec()))?;
    let disk = Disk::from_blocks(blocks.clone());
    // An emulator's image ends at the last block ever written, so free space may be missing from it.
    let directory = Directory::read(&disk);
    let end = directory.entries.last().map_or(0, Entry::end);
    if end <= disk.blocks() || directory.files().any(|file| file.end() > disk.blocks()) {
        return Some(disk);
    }
    blocks.resize(end as usize * BLOCK_SIZE, 0);
    Some(Disk::from_blocks(blocks))
}

/// RT-11 leaves out a floppy's first track, uses every second sector, and starts each track six sectors on.
fn floppy_blocks(bytes: &[u8]) -> Option<Vec<u8>> {
    let size =
        [128, 256].into_iter().find(|size| size * FLOPPY_SECTORS * FLOPPY_TRACKS == bytes.len())?;
    let sectors = (0..(FLOPPY_TRACKS - 1) * FLOPPY_SECTORS).map(|logical| {
        let (track, index) = (logical / FLOPPY_SECTORS, logical % FLOPPY_SECTORS);
        let sector = (2 * index + 2 * index / FLOPPY_SECTORS + 6 * track) % FLOPPY_SECTORS;
        &bytes[((track + 1) * FLOPPY_SECTORS + sector) * size..][..size]
    });
    Some(sectors.collect::<Vec<_>>().concat())
}

/// A volume with these files, and with `free` blocks after them.
pub fn volume_of(files: &[(Name, &[u8])], free: u16) -> Result<Disk, Error> {
    let used: usize = files.iter().map(|(_, bytes)| bytes.len().div_ceil(BLOCK_SIZE)).sum();
    let mut directory = Directory::empty(0);
    let mut image = vec![0; usize::from(directory.entries[0].start) * BLOCK_SIZE];
    if image.len() / BLOCK_SIZE + used + usize::from(free) >= MAX_BLOCKS {
        return Err(Error::VolumeFull);
    }
    image[BLOCK_SIZE + SYSTEM_ID_OFFSET..][..SYSTEM_ID.len()].copy_from_slice(SYSTEM_ID);
    directory.entries.clear();
    for &(name, bytes) in files {
        let blocks = bytes.len().div_ceil(BLOCK_SIZE) as u16;
        let mut entry = Entry::empty((image.len() / BLOCK_SIZE) as u16, blocks);
        (entry.status, entry.name) = (Status::Permanent, name);
        directory.entries.push(entry);
        image.extend(bytes);
        image.resize(image.len().next_multiple_of(BLOCK_SIZE), 0);
    }
    let start = (image.len() / BLOCK_SIZE) as u16;
    directory.entries.push(Entry::empty(start, free));
    // The directory is made apart, so that it belongs to the image and not to the overlay.
    let first = usize::from(directory.entries[0].start) * BLOCK_SIZE;
    let mut head = Disk::from_blocks(image[..first].to_vec());
    directory.write(&mut head)?;
    image[..first].copy_from_slice(&head.to_image());
    image.resize(image.len() + usize::from(free) * BLOCK_SIZE, 0);
    Ok(Disk::from_blocks(image))
}

/// The file of this name.
pub fn find(disk: &Disk, name: Name) -> Result<Entry, Error> {
    let directory = Directory::read(disk);
    let found = directory.files().find(|file| file.name == name).cloned();
    found.ok_or(directory.damage.unwrap_or(Error::NotFound))
}

/// All the blocks of a file or a free area.
pub fn read_file(disk: &Disk, entry: &Entry) -> Result<Vec<u8>, Error> {
    read_blocks(disk, entry.start, entry.blocks)
}

/// Creates or replaces a file, filling up its last block with zeros.
pub fn write_file(disk: &mut Disk, name: Name, bytes: &[u8]) -> Result<(), Error> {
    let blocks = bytes.len().div_ceil(BLOCK_SIZE).try_into().map_err(|_| Error::VolumeFull)?;
    disk.all_or_nothing(|disk| {
        // With the old one gone first, a file that was changed in place fits again on a full volume.
        delete(disk, name).ok();
        let entry = enter(disk, name, Room::Exactly(blocks))?;
        write_blocks(disk, entry.start, bytes)?;
        close(disk, name, entry.start, blocks)
    })
}

/// The files that are not on the image, or are different there.
pub fn changed_files(disk: &Disk) -> Vec<(Name, Vec<u8>)> {
    let mut image = disk.clone();
    if image.set_overlay(Overlay::default()).is_err() || image == *disk {
        return Vec::new();
    }
    let before = Directory::read(&image);
    let changed = |file: &Entry| {
        let bytes = read_file(disk, file).ok()?;
        let original = before.files().find(|original| original.name == file.name);
        let original = original.and_then(|original| read_file(&image, original).ok());
        (original.as_ref() != Some(&bytes)).then_some((file.name, bytes))
    };
    Directory::read(disk).files().filter_map(changed).collect()
}

/// Reads consecutive blocks.
pub fn read_blocks(disk: &Disk, start: u16, count: u16) -> Result<Vec<u8>, Error> {
    let end = start.checked_add(count).ok_or(Error::Unreadable)?;
    let blocks: Result<Vec<_>, _> = (start..end).map(|number| disk.block(number)).collect();
    Ok(blocks?.into_flattened())
}

/// Writes consecutive blocks, filling up the last with zeros.
pub fn write_blocks(disk: &mut Disk, start: u16, bytes: &[u8]) -> Result<(), Error> {
    for (number, part) in (start..=u16::MAX).zip(bytes.chunks(BLOCK_SIZE)) {
        let mut block = [0; BLOCK_SIZE];
        block[..part.len()].copy_from_slice(part);
        disk.write_block(number, &block)?;
    }
    Ok(())
}

/// Reserves room for a new file.
pub fn enter(disk: &mut Disk, name: Name, room: Room) -> Result<Entry, Error> {
    change(disk, |entries| {
        if file_index(entries, name).is_ok_and(|old| entries[old].protected) {
            return Err(Error::Protected);
        }
        let is_free = |entry: &Entry| entry.status == Status::Empty;
        let mut sizes: Vec<u16> = entries.iter().filter(|e| is_free(e)).map(|e| e.blocks).collect();
        sizes.sort_unstable();
        let (largest, second) = (sizes.pop().unwrap_or(0), sizes.pop().unwrap_or(0));
        let blocks = match room {
            Room::Exactly(blocks) => blocks,
            Room::Generous => second.max(largest / 2).max(1),
            Room::Largest => largest.max(1),
        };
        let index = entries.iter().position(|entry| is_free(entry) && entry.blocks >= blocks);
        let entry = shorten(entries, index.ok_or(Error::VolumeFull)?, blocks);
        (entry.status, entry.name, entry.date) = (Status::Tentative, name, TODAY);
        entry.protected = false;
        Ok(entry.clone())
    })
}

/// Makes the file that was entered at `start` permanent, with this length.
pub fn close(disk: &mut Disk, name: Name, start: u16, blocks: u16) -> Result<(), Error> {
    change(disk, |entries| {
        let index = tentative_index(entries, start)?;
        if let Ok(old) = file_index(entries, name) {
            entries[old].status = Status::Empty;
        }
        shorten(entries, index, blocks).status = Status::Permanent;
        Ok(())
    })
}

/// Gives up the file that was entered at `start`.
pub fn purge(disk: &mut Disk, start: u16) -> Result<(), Error> {
    change(disk, |entries| {
        tentative_index(entries, start).map(|index| entries[index].status = Status::Empty)
    })
}

/// Frees a file's blocks.
pub fn delete(disk: &mut Disk, name: Name) -> Result<(), Error> {
    change(disk, |entries| remove(entries, name))
}

/// Renames a file, replacing any that has the new name.
pub fn rename(disk: &mut Disk, old: Name, new: Name) -> Result<(), Error> {
    change(disk, |entries| {
        let index = file_index(entries, old)?;
        if old != new && remove(entries, new) == Err(Error::Protected) {
            return Err(Error::Protected);
        }
        entries[index].name = new;
        Ok(())
    })
}

fn change<T>(
    disk: &mut Disk,
    edit: impl FnOnce(&mut Vec<Entry>) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut directory = Directory::read(disk);
    let result = directory.damage.map_or_else(|| edit(&mut directory.entries), Err)?;
    directory.write(disk).map(|()| result)
}

fn remove(entries: &mut [Entry], name: Name) -> Result<(), Error> {
    let entry = &mut entries[file_index(entries, name)?];
    if entry.protected {
        return Err(Error::Protected);
    }
    entry.status = Status::Empty;
    Ok(())
}

fn file_index(entries: &[Entry], name: Name) -> Result<usize, Error> {
    let is_it = |entry: &Entry| entry.status == Status::Permanent && entry.name == name;
    entries.iter().position(is_it).ok_or(Error::NotFound)
}

fn tentative_index(entries: &[Entry], start: u16) -> Result<usize, Error> {
    let is_it = |entry: &Entry| entry.status == Status::Tentative && entry.start == start;
    entries.iter().position(is_it).ok_or(Error::NotFound)
}

/// Cuts an area down to `blocks`, and frees the rest.
fn shorten(entries: &mut Vec<Entry>, index: usize, blocks: u16) -> &mut Entry {
    let Entry { start, blocks: before, .. } = entries[index];
    if blocks < before {
        entries[index].blocks = blocks;
        entries.insert(index + 1, Entry::empty(start + blocks, before - blocks));
    }
    &mut entries[index]
}
