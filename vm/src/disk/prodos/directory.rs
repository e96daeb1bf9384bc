//! Directories: chains of blocks that each hold the previous and next block, then 13 entries of 39 bytes.
//!
//! | offset | in a file's entry | in the first entry, which is a header |
//! | --- | --- | --- |
//! | $00 | storage type and length of the name, a nibble each; 0 if free | $F (volume) or $E (folder), and length |
//! | $01 | the name | the name |
//! | $10 | type; $11 key block; $13 blocks used; $15 length | reserved |
//! | $18 | when created; $1C versions; $1E access | the same |
//! | $1F | auxiliary type; $21 when modified | entry length; $20 entries a block; $21 files |
//! | $23 | | the bitmap's block, or the block of the folder's entry |
//! | $25 | the key block of its directory | blocks in the volume, or the place and length of that entry |

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::fork::Fork;
use super::{EMPTY_BLOCK, Error, NAME_LENGTH, Name, bitmap, file_type};
use crate::disk::{BLOCK_SIZE, Block, Disk, set_word, word};

pub(super) const ROOT_BLOCK: u16 = 2;
const ROOT_BLOCKS: u16 = 4;

const PREVIOUS: usize = 0;
const NEXT: usize = 2;
const FIRST_ENTRY: usize = 4;
const ENTRY_LENGTH: u8 = 39;
const ENTRIES_PER_BLOCK: u8 = 13;

const NAME: usize = 0x01;
const TYPE: usize = 0x10;
const FORK: usize = 0x11;
const CREATED: usize = 0x18;
const VERSION: usize = 0x1C;
const ACCESS: usize = 0x1E;
const AUX_TYPE: usize = 0x1F;
const MODIFIED: usize = 0x21;
const OWN_DIRECTORY: usize = 0x25;

const RESERVED: usize = 0x10;
const SHAPE: usize = 0x1F;
const FILE_COUNT: usize = 0x21;
const BITMAP_OR_PARENT: usize = 0x23;
const TOTAL_OR_PARENT_ENTRY: usize = 0x25;

const FOLDER_HEADER: u8 = 0xE;
const VOLUME_HEADER: u8 = 0xF;
/// ProDOS 2.4 stamps this on what it creates.
const PRODOS_VERSION: u8 = 0x24;

/// The bits of [`Info::access`].
pub mod access {
    /// The file may be read.
    pub const READ: u8 = 0x01;
    /// The file may be written.
    pub const WRITE: u8 = 0x02;
    /// The file has changed since its last backup.
    pub const BACKUP: u8 = 0x20;
    /// The file may be renamed.
    pub const RENAME: u8 = 0x40;
    /// The file may be deleted.
    pub const DESTROY: u8 = 0x80;
    /// What UNLOCK grants and LOCK takes away.
    pub const CHANGE: u8 = WRITE | RENAME | DESTROY;
}

/// How a file's blocks are found from its key block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// The key block is the data.
    Seedling,
    /// The key block is an index of up to 256 data blocks.
    Sapling,
    /// The key block is an index of up to 128 indexes.
    Tree,
    /// The key block describes a data fork and a resource fork, as GS/OS writes them.
    Forked,
    /// The key block starts a directory.
    Folder,
    /// Any other storage type: 0 for a free entry, 4 for a Pascal partition.
    Other(u8),
}

impl Storage {
    const NIBBLES: [(u8, Self); 5] = [
        (1, Self::Seedling),
        (2, Self::Sapling),
        (3, Self::Tree),
        (5, Self::Forked),
        (0xD, Self::Folder),
    ];

    pub(super) fn from_nibble(nibble: u8) -> Self {
        let known = Self::NIBBLES.iter().find(|(value, _)| *value == nibble);
        known.map_or(Self::Other(nibble), |(_, storage)| *storage)
    }

    /// The storage type as GET_FILE_INFO reports it.
    pub fn nibble(self) -> u8 {
        match self {
            Self::Other(nibble) => nibble,
            _ => Self::NIBBLES.iter().find(|(_, known)| *known == self).map_or(0, |pair| pair.0),
        }
    }
}

/// What SET_FILE_INFO can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Info {
    /// One of [`file_type`].
    pub file_type: u8,
    /// A load address or a record length, by the type.
    pub aux_type: u16,
    /// The bits of [`access`].
    pub access: u8,
    /// The date (7 bits of year, 4 of month, 5 of day) and the time (hour in the high byte); zeros for none.
    pub created: [u16; 2],
    /// As `created`.
    pub modified: [u16; 2],
}

impl Info {
    /// A new file as a machine with no clock makes it.
    pub fn new(file_type: u8, aux_type: u16) -> Self {
        let access = access::READ | access::CHANGE | access::BACKUP;
        Self { file_type, aux_type, access, created: [0; 2], modified: [0; 2] }
    }

    /// Whether a CATALOG marks the file with a star.
    pub fn is_locked(&self) -> bool {
        self.access & access::CHANGE != access::CHANGE
    }

    /// Takes away or grants the rights to write, rename and delete.
    pub fn set_locked(&mut self, locked: bool) {
        self.access = self.access & !access::CHANGE | if locked { 0 } else { access::CHANGE };
    }
}

/// The place of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Slot {
    block: u16,
    index: u8,
}

impl Slot {
    fn header(key_block: u16) -> Self {
        Self { block: key_block, index: 0 }
    }

    fn range(self) -> std::ops::Range<usize> {
        let length = usize::from(ENTRY_LENGTH);
        let start = FIRST_ENTRY + length * usize::from(self.index % ENTRIES_PER_BLOCK);
        start..start + length
    }

    fn word(self, disk: &Disk, offset: usize) -> Result<u16, Error> {
        Ok(word(&disk.block(self.block)?[self.range()], offset))
    }

    fn update(self, disk: &mut Disk, change: impl FnOnce(&mut [u8])) -> Result<(), Error> {
        Ok(disk.update_block(self.block, |block| change(&mut block[self.range()]))?)
    }

    /// The entry that is there now.
    pub(super) fn read(self, disk: &Disk) -> Result<Entry, Error> {
        if self == Self::header(ROOT_BLOCK) {
            return root(disk);
        }
        Ok(Entry::parse(self, &disk.block(self.block)?))
    }
}

/// A file or folder, as its directory describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The name.
    pub name: Name,
    /// The types, access and dates.
    pub info: Info,
    pub(super) fork: Fork,
    pub(super) slot: Slot,
}

impl Entry {
    fn parse(slot: Slot, block: &Block) -> Self {
        let bytes = &block[slot.range()];
        // Deleting zeroes the length of the name but leaves its characters.
        let length = if bytes[0] == 0 { NAME_LENGTH } else { usize::from(bytes[0] & 0x0F) };
        let date = |offset| [word(bytes, offset), word(bytes, offset + 2)];
        Self {
            name: Name::unchecked(&bytes[NAME..][..length]),
            info: Info {
                file_type: bytes[TYPE],
                aux_type: word(bytes, AUX_TYPE),
                access: bytes[ACCESS],
                created: date(CREATED),
                modified: date(MODIFIED),
            },
            fork: Fork::parse(bytes[0] >> 4, &bytes[FORK..]),
            slot,
        }
    }

    /// How the file is stored.
    pub fn storage(&self) -> Storage {
        self.fork.storage
    }

    /// Whether the entry is a folder or the volume itself.
    pub fn is_folder(&self) -> bool {
        self.storage() == Storage::Folder
    }

    /// The block from which the rest are found. No two files of a sound volume have the same.
    pub fn key_block(&self) -> u16 {
        self.fork.key_block
    }

    /// How many blocks the file has, indexes included.
    pub fn blocks(&self) -> u16 {
        self.fork.blocks
    }

    /// The EOF: how many bytes the file has, holes included.
    pub fn length(&self) -> u32 {
        self.fork.length
    }

    pub(super) fn is_free(&self) -> bool {
        self.storage() == Storage::Other(0)
    }

    pub(super) fn store(&self, disk: &mut Disk) -> Result<(), Error> {
        self.slot.update(disk, |bytes| {
            set_name(bytes, self.storage().nibble(), &self.name);
            bytes[TYPE] = self.info.file_type;
            self.fork.store(&mut bytes[FORK..]);
            bytes[ACCESS] = self.info.access;
            set_word(bytes, AUX_TYPE, self.info.aux_type);
            for (offset, [date, time]) in
                [(CREATED, self.info.created), (MODIFIED, self.info.modified)]
            {
                set_word(bytes, offset, date);
                set_word(bytes, offset + 2, time);
            }
        })
    }
}

fn set_name(entry: &mut [u8], storage: u8, name: &Name) {
    let name = name.as_bytes();
    entry[0] = storage << 4 | name.len() as u8;
    entry[NAME..][..NAME_LENGTH].fill(0);
    entry[NAME..][..name.len()].copy_from_slice(name);
}

/// The volume's directory, as though it were a folder.
pub(super) fn root(disk: &Disk) -> Result<Entry, Error> {
    let slot = Slot::header(ROOT_BLOCK);
    let block = disk.block(ROOT_BLOCK).map_err(|_| Error::NotProdos)?;
    let header = Entry::parse(slot, &block);
    let has_shape = block[slot.range()][SHAPE..].starts_with(&[ENTRY_LENGTH, ENTRIES_PER_BLOCK]);
    // One wrong field is forgiven, so that a damaged volume can still be read.
    let signs = [word(&block, PREVIOUS) == 0, has_shape, header.name.is_legal()];
    if header.storage().nibble() != VOLUME_HEADER || signs.iter().filter(|&&sign| sign).count() < 2
    {
        return Err(Error::NotProdos);
    }
    let length = u32::from(ROOT_BLOCKS) * BLOCK_SIZE as u32;
    Ok(Entry {
        info: Info { file_type: file_type::DIR, aux_type: 0, modified: [0; 2], ..header.info },
        fork: Fork { storage: Storage::Folder, key_block: ROOT_BLOCK, blocks: ROOT_BLOCKS, length },
        ..header
    })
}

/// How many blocks the volume says that it has.
pub fn total_blocks(disk: &Disk) -> Result<u16, Error> {
    Slot::header(ROOT_BLOCK).word(disk, TOTAL_OR_PARENT_ENTRY)
}

pub(super) fn bitmap_block(disk: &Disk) -> Result<u16, Error> {
    Slot::header(ROOT_BLOCK).word(disk, BITMAP_OR_PARENT)
}

/// How many files the header of a folder says that it has.
pub(super) fn file_count(disk: &Disk, folder: &Entry) -> Result<u16, Error> {
    Slot::header(folder.key_block()).word(disk, FILE_COUNT)
}

/// Follows a directory's blocks, ending with an error if they loop, leave the disk or have no header.
pub(super) fn chain(
    disk: &Disk,
    key_block: u16,
) -> impl Iterator<Item = Result<(u16, Block), Error>> {
    let mut next = Some(key_block);
    let mut seen = BTreeSet::new();
    std::iter::from_fn(move || {
        let number = next.take()?;
        let is_sound = |block: &Block| {
            seen.insert(number) && (number != key_block || block[FIRST_ENTRY] >> 4 >= FOLDER_HEADER)
        };
        let Some(block) = disk.block(number).ok().filter(is_sound) else {
            return Some(Err(Error::Io));
        };
        next = next_block(&block);
        Some(Ok((number, block)))
    })
}

pub(super) fn next_block(block: &Block) -> Option<u16> {
    Some(word(block, NEXT)).filter(|&next| next != 0)
}

/// Whether a block looks like the one after `previous` in a directory, or else like its first.
pub(super) fn follows(block: &Block, previous: Option<u16>, is_deleted: bool) -> bool {
    let header = &block[FIRST_ENTRY..];
    match previous {
        Some(previous) => word(block, PREVIOUS) == previous,
        None if is_deleted => header[0] == 0 && header[SHAPE] == ENTRY_LENGTH,
        None => header[0] >> 4 >= FOLDER_HEADER,
    }
}

/// The entries in one block of `folder`, free or not.
pub(super) fn slots_in(
    folder: &Entry,
    number: u16,
    block: Block,
) -> impl Iterator<Item = Entry> + use<> {
    (u8::from(number == folder.key_block())..ENTRIES_PER_BLOCK)
        .map(move |index| Entry::parse(Slot { block: number, index }, &block))
}

fn slots<'a>(
    disk: &'a Disk,
    folder: &Entry,
) -> impl Iterator<Item = Result<Entry, Error>> + use<'a> {
    let folder = *folder;
    chain(disk, folder.key_block()).flat_map(move |link| {
        let entries =
            link.into_iter().flat_map(move |(number, block)| slots_in(&folder, number, block));
        entries.map(Ok).chain(link.err().map(Err))
    })
}

/// The files of a folder in CATALOG's order. If it is damaged, an error follows those that can be reached.
pub fn entries<'a>(
    disk: &'a Disk,
    folder: &Entry,
) -> impl Iterator<Item = Result<Entry, Error>> + use<'a> {
    slots(disk, folder).filter(|entry| !entry.as_ref().is_ok_and(Entry::is_free))
}

/// GET_FILE_INFO. The empty path gives the volume's directory.
pub fn find(disk: &Disk, path: &[Name]) -> Result<Entry, Error> {
    path.iter().enumerate().try_fold(root(disk)?, |folder, (depth, name)| {
        if !folder.is_folder() {
            return Err(Error::PathNotFound);
        }
        let missing =
            if depth + 1 == path.len() { Error::FileNotFound } else { Error::PathNotFound };
        entries(disk, &folder)
            .find(|entry| entry.as_ref().map_or(true, |entry| entry.name == *name))
            .unwrap_or(Err(missing))
    })
}

pub(super) fn format(disk: &mut Disk, name: &Name, entries: usize) -> Result<(), Error> {
    let blocks = (entries / usize::from(ENTRIES_PER_BLOCK) + 1) as u16;
    let end = ROOT_BLOCK + blocks.max(ROOT_BLOCKS);
    for block in ROOT_BLOCK + 1..end {
        link(disk, block - 1, block)?;
    }
    let total = u16::try_from(disk.blocks()).unwrap_or(u16::MAX);
    Slot::header(ROOT_BLOCK).update(disk, |header| {
        start_header(header, VOLUME_HEADER, name, end);
        set_word(header, TOTAL_OR_PARENT_ENTRY, total);
    })
}

fn start_header(header: &mut [u8], storage: u8, name: &Name, bitmap_or_parent: u16) {
    set_name(header, storage, name);
    header[ACCESS] = access::READ | access::CHANGE;
    header[SHAPE..][..2].copy_from_slice(&[ENTRY_LENGTH, ENTRIES_PER_BLOCK]);
    set_word(header, BITMAP_OR_PARENT, bitmap_or_parent);
}

/// Makes `block` an empty directory block that follows `last`.
fn link(disk: &mut Disk, last: u16, block: u16) -> Result<(), Error> {
    let mut bytes = EMPTY_BLOCK;
    set_word(&mut bytes, PREVIOUS, last);
    disk.write_block(block, &bytes)?;
    Ok(disk.update_block(last, |bytes| set_word(bytes, NEXT, block))?)
}

/// Makes an empty file or folder in the first free entry of `folder`.
pub(super) fn add(
    disk: &mut Disk,
    folder: &Entry,
    name: &Name,
    info: Info,
) -> Result<Entry, Error> {
    let slot = free_slot(disk, folder)?;
    let mut fork = Fork::seedling(disk)?;
    if info.file_type == file_type::DIR {
        (fork.storage, fork.length) = (Storage::Folder, BLOCK_SIZE as u32);
        Slot::header(fork.key_block).update(disk, |header| {
            start_header(header, FOLDER_HEADER, name, slot.block);
            // ProDOS refuses a folder without the $75, and copies the end of the header after it.
            header[VERSION] = PRODOS_VERSION;
            header[RESERVED] = 0x75;
            header.copy_within(VERSION..FILE_COUNT, RESERVED + 1);
            header[TOTAL_OR_PARENT_ENTRY..].copy_from_slice(&[slot.index + 1, ENTRY_LENGTH]);
        })?;
    }
    slot.update(disk, |bytes| {
        set_word(bytes, VERSION, PRODOS_VERSION.into());
        set_word(bytes, OWN_DIRECTORY, folder.key_block());
    })?;
    let entry = Entry { name: *name, info, fork, slot };
    entry.store(disk)?;
    count_files(disk, folder, 1)?;
    Ok(entry)
}

fn free_slot(disk: &mut Disk, folder: &Entry) -> Result<Slot, Error> {
    let mut last = folder.key_block();
    for entry in slots(disk, folder) {
        let entry = entry?;
        if entry.is_free() {
            return Ok(entry.slot);
        }
        last = entry.slot.block;
    }
    if folder.key_block() == ROOT_BLOCK {
        return Err(Error::DirectoryFull);
    }
    let mut grown = *folder;
    let block = grown.fork.allocate(disk)?;
    grown.fork.length += BLOCK_SIZE as u32;
    link(disk, last, block)?;
    grown.store(disk)?;
    Ok(Slot { block, index: 0 })
}

fn count_files(disk: &mut Disk, folder: &Entry, change: i16) -> Result<(), Error> {
    let count = file_count(disk, folder)?.saturating_add_signed(change);
    Slot::header(folder.key_block()).update(disk, |header| set_word(header, FILE_COUNT, count))
}

/// Frees an entry of `folder`.
pub(super) fn remove(disk: &mut Disk, folder: &Entry, entry: &Entry) -> Result<(), Error> {
    entry.slot.update(disk, |bytes| bytes[0] = 0)?;
    count_files(disk, folder, -1)
}

/// Frees the blocks of a folder, which must be empty.
pub(super) fn destroy(disk: &mut Disk, folder: &Entry) -> Result<(), Error> {
    if entries(disk, folder).next().transpose()?.is_some() {
        return Err(Error::Access);
    }
    let blocks: Vec<u16> = chain(disk, folder.key_block()).flatten().map(|link| link.0).collect();
    Slot::header(folder.key_block()).update(disk, |header| header[0] = 0)?;
    bitmap::release(disk, blocks)
}

/// Changes the name in an entry, and in a folder's header.
pub(super) fn rename(disk: &mut Disk, entry: &Entry, name: &Name) -> Result<(), Error> {
    let header = entry.is_folder().then(|| Slot::header(entry.key_block()));
    for slot in header.into_iter().chain([entry.slot]) {
        slot.update(disk, |bytes| set_name(bytes, bytes[0] >> 4, name))?;
    }
    Ok(())
}
