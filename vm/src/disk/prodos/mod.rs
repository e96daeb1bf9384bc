//! The ProDOS file system, in the terms of the MLI calls of ProDOS 8.
//!
//! Block 2 starts the volume's `directory`, whose entries each name the key block of a `fork` or of another
//! directory; a `bitmap` marks the free blocks. A path is the names from the volume's directory down, without the
//! volume's own name. As with DOS, every write reaches the disk at once, so there is nothing to flush or close.

mod bitmap;
mod directory;
mod file;
pub mod file_type;
mod fork;
mod name;
mod scan;
#[cfg(test)]
mod tests;

pub use bitmap::free_blocks;
pub use directory::{Entry, Info, Storage, access, entries, find, total_blocks};
pub use file::OpenFile;
pub use fork::MAX_LENGTH;
pub use name::{NAME_LENGTH, Name, parse_path};
pub(super) use scan::scan;

use super::{BLOCK_SIZE, BadSector, Block, Disk};

/// The MLI's errors. Each one's value is its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A block is unreadable or off the disk, or a directory loops.
    #[error("a block is unreadable or off the disk")]
    Io = 0x27,
    /// A name breaks the rules.
    #[error("a ProDOS name is a letter, then up to 14 letters, digits and full stops")]
    BadPath = 0x40,
    /// A folder on the way to the file does not exist.
    #[error("no such folder")]
    PathNotFound = 0x44,
    /// The last name of the path does not exist.
    #[error("no such file")]
    FileNotFound = 0x46,
    /// The name is taken.
    #[error("the name is taken")]
    Duplicate = 0x47,
    /// Too few blocks are free.
    #[error("the volume is full")]
    DiskFull = 0x48,
    /// The volume's own directory, which cannot grow, has no free entry.
    #[error("the volume's directory is full")]
    DirectoryFull = 0x49,
    /// The file has two forks, or is otherwise beyond ProDOS 8.
    #[error("the file is stored in a way that ProDOS 8 cannot use")]
    UnsupportedStorage = 0x4B,
    /// A read began at the end of the file.
    #[error("end of file")]
    EndOfFile = 0x4C,
    /// A position lies past the end of the file, or past 16M.
    #[error("a ProDOS file must be smaller than 16 MB")]
    OutOfRange = 0x4D,
    /// The file is locked, or is a folder that is not empty.
    #[error("the file is locked, or is a folder that is not empty")]
    Access = 0x4E,
    /// Block 2 is not the start of a volume's directory.
    #[error("not a ProDOS volume")]
    NotProdos = 0x52,
}

impl From<BadSector> for Error {
    fn from(_: BadSector) -> Self {
        Self::Io
    }
}

const EMPTY_BLOCK: Block = [0; BLOCK_SIZE];

/// An empty 140K volume, with 273 free blocks.
pub fn empty_disk(name: &Name) -> Disk {
    let mut disk = Disk::blank();
    format(&mut disk, name).expect("a floppy has room for a directory");
    disk
}

/// Wipes the disk and writes an empty directory. Blocks 0 and 1 are reserved, though no loader is written there.
pub fn format(disk: &mut Disk, name: &Name) -> Result<(), Error> {
    format_for(disk, name, 0)
}

/// The same, with a directory that is longer than usual if that is needed for so many `entries`.
pub(super) fn format_for(disk: &mut Disk, name: &Name, entries: usize) -> Result<(), Error> {
    disk.all_or_nothing(|disk| {
        disk.erase(disk.volume());
        directory::format(disk, name, entries)?;
        bitmap::format(disk)
    })
}

/// Whether the disk has a ProDOS file system, sound or not.
pub fn is_present(disk: &Disk) -> bool {
    directory::root(disk).is_ok()
}

/// How much of a ProDOS file system can be followed, for choosing between sector orders.
pub(super) fn evidence(disk: &Disk) -> usize {
    let Ok(root) = directory::root(disk) else { return 0 };
    directory::chain(disk, root.key_block()).flatten().count()
        + entries(disk, &root).flatten().filter(|entry| entry.name.is_legal()).count()
}

/// The name of the volume.
pub fn volume_name(disk: &Disk) -> Result<Name, Error> {
    Ok(directory::root(disk)?.name)
}

/// Block 1 is for the loader of the Apple III. A volume that is made of an archive may name its program there, after this.
const GREETING_MARK: &[u8] = b"TRAPDOOR STARTS ";

/// The program that a volume with no STARTUP was made to start.
pub fn named_greeting(disk: &Disk) -> Option<Entry> {
    find(disk, &[Name::unchecked(disk.block(1).ok()?.strip_prefix(GREETING_MARK)?)]).ok()
}

pub(super) fn set_greeting(disk: &mut Disk, name: &Name) -> Result<(), Error> {
    let text = [GREETING_MARK, name.as_bytes()].concat();
    Ok(disk.update_block(1, |block| block[..text.len()].copy_from_slice(&text))?)
}

/// CREATE: makes an empty, unlocked file, or a folder if the type is [`file_type::DIR`].
pub fn create(
    disk: &mut Disk,
    path: &[Name],
    file_type: u8,
    aux_type: u16,
) -> Result<Entry, Error> {
    let (name, parent) = path.split_last().ok_or(Error::Duplicate)?;
    expect_unused(disk, path)?;
    let folder = find(disk, parent)?;
    disk.all_or_nothing(|disk| directory::add(disk, &folder, name, Info::new(file_type, aux_type)))
}

fn expect_unused(disk: &Disk, path: &[Name]) -> Result<(), Error> {
    match find(disk, path) {
        Ok(_) => Err(Error::Duplicate),
        Err(Error::FileNotFound) => Ok(()),
        Err(error) => Err(error),
    }
}

/// DESTROY: frees the blocks of a file or an empty folder, and its entry.
pub fn delete(disk: &mut Disk, path: &[Name]) -> Result<(), Error> {
    let entry = find_allowing(disk, path, access::DESTROY)?;
    let folder = find(disk, path.split_last().ok_or(Error::Access)?.1)?;
    disk.all_or_nothing(|disk| {
        match entry.storage() {
            Storage::Folder => directory::destroy(disk, &entry)?,
            Storage::Forked => fork::destroy_both(disk, entry.key_block())?,
            _ => entry.fork.destroy(disk)?,
        }
        directory::remove(disk, &folder, &entry)
    })
}

/// RENAME, within the same folder. The empty path renames the volume.
pub fn rename(disk: &mut Disk, path: &[Name], new_name: &Name) -> Result<(), Error> {
    let entry = find_allowing(disk, path, access::RENAME)?;
    if let Some((_, parent)) = path.split_last() {
        expect_unused(disk, &[parent, &[*new_name]].concat())?;
    }
    disk.all_or_nothing(|disk| directory::rename(disk, &entry, new_name))
}

/// SET_FILE_INFO: changes the type, auxiliary type, access bits and dates, whether or not the file is locked.
pub fn set_info(disk: &mut Disk, path: &[Name], info: Info) -> Result<(), Error> {
    if path.is_empty() {
        return Err(Error::BadPath);
    }
    Entry { info, ..find(disk, path)? }.store(disk)
}

/// LOCK or UNLOCK, as BASIC.SYSTEM does them.
pub fn set_locked(disk: &mut Disk, path: &[Name], locked: bool) -> Result<(), Error> {
    let mut info = find(disk, path)?.info;
    info.set_locked(locked);
    set_info(disk, path, info)
}

/// Gives an ordinary file a resource fork, as GS/OS would. ProDOS 8 can no longer open it then.
pub fn add_resource_fork(disk: &mut Disk, path: &[Name], contents: &[u8]) -> Result<(), Error> {
    let entry = find(disk, path)?;
    disk.all_or_nothing(|disk| {
        Entry { fork: entry.fork.with_resource(disk, contents)?, ..entry }.store(disk)
    })
}

fn find_allowing(disk: &Disk, path: &[Name], right: u8) -> Result<Entry, Error> {
    Some(find(disk, path)?).filter(|entry| entry.info.access & right != 0).ok_or(Error::Access)
}

/// OPEN: an existing file or folder, at its first byte.
pub fn open(disk: &Disk, path: &[Name]) -> Result<OpenFile, Error> {
    OpenFile::new(&find(disk, path)?)
}

/// The whole of a file, with zeros for its holes.
pub fn read_file(disk: &Disk, path: &[Name]) -> Result<Vec<u8>, Error> {
    let mut file = open(disk, path)?;
    let mut bytes = vec![0; file.entry(disk)?.length() as usize];
    file.read(disk, &mut bytes)?;
    Ok(bytes)
}

/// Makes a file, or overwrites one in place as SAVE does, and gives it these types. After an error nothing has changed.
pub fn write_file(
    disk: &mut Disk,
    path: &[Name],
    file_type: u8,
    aux_type: u16,
    contents: &[u8],
) -> Result<(), Error> {
    disk.all_or_nothing(|disk| {
        let entry = match find(disk, path) {
            Err(Error::FileNotFound) => create(disk, path, file_type, aux_type)?,
            found => found?,
        };
        let mut file = OpenFile::new(&entry)?;
        file.write(disk, contents)?;
        file.set_length(disk, file.position())?;
        set_info(disk, path, Info { file_type, aux_type, ..file.entry(disk)?.info })
    })
}
