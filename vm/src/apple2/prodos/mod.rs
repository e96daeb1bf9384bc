//! The ProDOS 8 kernel: volumes, the prefix and open files, over [`crate::disk::prodos`].
//!
//! A full path is the name of a volume, then the names below it. The devices are the two drives of
//! slot 6 and the RAM disk.

pub mod global;
mod mli;
mod system_program;

use serde::{Deserialize, Serialize};
use trapdoor_roms::zp;

use super::Memory;
use crate::disk::prodos::{self as volume, Entry, Info, Name, OpenFile, file_type};
use crate::disk::{BLOCK_SIZE, Disk};

const MAX_OPEN_FILES: usize = 8;
const MAX_PATH_LENGTH: usize = 64;
const RAM_DISK_NAME: &[u8] = b"RAM";
const BITMAP_BLOCK: u16 = 6;
const RAM_DISK_BLOCKS: usize = 127;

/// An error code of the MLI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u8);

impl Code {
    pub const BAD_CALL: Self = Self(0x01);
    pub const BAD_COUNT: Self = Self(0x04);
    pub const IO: Self = Self(volume::Error::Io as u8);
    pub const NO_DEVICE: Self = Self(0x28);
    pub const DISK_SWITCHED: Self = Self(0x2E);
    pub const BAD_PATH: Self = Self(volume::Error::BadPath as u8);
    pub const TOO_MANY_FILES: Self = Self(0x42);
    pub const BAD_REFERENCE: Self = Self(0x43);
    pub const VOLUME_NOT_FOUND: Self = Self(0x45);
    pub const NOT_A_FOLDER: Self = Self(volume::Error::UnsupportedStorage as u8);
    pub const FILE_OPEN: Self = Self(0x50);
    pub const BAD_BUFFER: Self = Self(0x56);
}

impl From<volume::Error> for Code {
    fn from(error: volume::Error) -> Self {
        Self(error as u8)
    }
}

type Result<T> = std::result::Result<T, Code>;

/// What the kernel remembers between calls.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct KernelState {
    /// A full path, or nothing.
    prefix: Vec<Name>,
    /// Formatted when first used.
    ram_disk: Option<Disk>,
    /// A file's reference number is its index plus one.
    files: [Option<File>; MAX_OPEN_FILES],
}

impl KernelState {
    /// The mark of an open file.
    pub fn position(&self, number: u8) -> Option<u32> {
        Some(self.files.get(usize::from(number.wrapping_sub(1)))?.as_ref()?.file.position())
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct File {
    path: Vec<Name>,
    file: OpenFile,
    /// The mask and the character that end a read.
    newline: (u8, u8),
    /// The system's file level when it was opened.
    level: u8,
    buffer: u16,
    is_writable: bool,
    written: bool,
}

/// The kernel, with the hardware that it works on.
pub struct Kernel<'a> {
    pub state: &'a mut KernelState,
    pub memory: &'a mut Memory,
    pub drives: &'a mut [Option<Disk>; 2],
    pub keeps_seed: bool,
}

/// A device's number: the drive in bit 7, then the slot.
pub fn unit(slot: u8, drive: u8) -> u8 {
    u8::from(drive == 2) << 7 | (slot & 7) << 4
}

/// A full path as ProDOS spells a prefix: `/VOLUME/FOLDER/`.
pub fn spell(path: &[Name]) -> Vec<u8> {
    let names = path.iter().flat_map(|name| name.as_bytes().iter().chain(b"/"));
    b"/".iter().chain(names).copied().collect()
}

impl Kernel<'_> {
    /// The disk in a device.
    pub fn device(&mut self, unit: u8) -> Result<&mut Disk> {
        match unit & 0xF0 {
            global::DRIVE_1 => self.drives[0].as_mut().ok_or(Code::IO),
            global::DRIVE_2 => self.drives[1].as_mut().ok_or(Code::IO),
            global::RAM_DISK => Ok(self.state.ram_disk.get_or_insert_with(ram_disk)),
            _ => Err(Code::NO_DEVICE),
        }
    }

    /// ON_LINE, for one device.
    pub fn volume_in(&mut self, unit: u8) -> Result<Name> {
        let name = match self.state.ram_disk {
            None if unit == global::RAM_DISK => Name::unchecked(RAM_DISK_NAME),
            _ => volume::volume_name(self.device(unit)?)?,
        };
        self.memory.set_byte(global::DEVNUM, unit);
        Ok(name)
    }

    /// The disk of a full path, and the path within it. The device last used is tried first.
    pub fn locate<'p>(&mut self, path: &'p [Name]) -> Result<(&mut Disk, &'p [Name])> {
        let (name, within) = path.split_first().ok_or(Code::BAD_PATH)?;
        let mut units = [self.memory.byte(global::DEVNUM)].into_iter().chain(global::UNITS);
        let unit = units.find(|&unit| self.volume_in(unit) == Ok(*name));
        Ok((self.device(unit.ok_or(Code::VOLUME_NOT_FOUND)?)?, within))
    }

    /// The full path that `text` means: as it stands if it starts with a slash, else below the prefix.
    pub fn full_path(&self, text: &[u8]) -> Result<Vec<Name>> {
        match text.split_first() {
            _ if text.len() > MAX_PATH_LENGTH => Err(Code::BAD_PATH),
            Some((first, rest)) if first & 0x7F == b'/' => Ok(volume::parse_path(rest)?),
            Some(_) if !self.state.prefix.is_empty() => {
                Ok([self.state.prefix.clone(), volume::parse_path(text)?].concat())
            }
            _ => Err(Code::BAD_PATH),
        }
    }

    /// The real kernel leaves its pointer into the caller's buffer in the counter from which games
    /// seed RND. There a key wait makes it random again; here a host's seed stays in its place.
    pub fn note_transfer(&mut self, buffer: u16, count: usize) {
        if !self.keeps_seed {
            self.memory.set_word(zp::RND, buffer.wrapping_add(count as u16));
        }
    }

    /// GET_PREFIX.
    pub fn prefix(&self) -> &[Name] {
        &self.state.prefix
    }

    /// SET_PREFIX. The empty path removes it.
    pub fn set_prefix(&mut self, path: Vec<Name>) -> Result<()> {
        if spell(&path).len() > MAX_PATH_LENGTH {
            return Err(Code::BAD_PATH);
        }
        if !path.is_empty() && !self.find(&path)?.is_folder() {
            return Err(Code::NOT_A_FOLDER);
        }
        self.memory.set_byte(global::PFIXPTR, if path.is_empty() { 0 } else { 0xFF });
        self.state.prefix = path;
        Ok(())
    }

    /// GET_FILE_INFO.
    pub fn find(&mut self, path: &[Name]) -> Result<Entry> {
        let (disk, within) = self.locate(path)?;
        Ok(volume::find(disk, within)?)
    }

    /// SET_FILE_INFO.
    pub fn set_info(&mut self, path: &[Name], info: Info) -> Result<()> {
        let (disk, within) = self.locate(path)?;
        Ok(volume::set_info(disk, within, info)?)
    }

    /// CREATE, dated by the global page.
    pub fn create(&mut self, path: &[Name], file_type: u8, aux_type: u16) -> Result<Entry> {
        let now = global::now(self.memory);
        let (disk, within) = self.locate(path)?;
        let info = volume::create(disk, within, file_type, aux_type)?.info;
        self.set_info(path, Info { created: now, modified: now, ..info })?;
        self.find(path)
    }

    /// DESTROY.
    pub fn destroy(&mut self, path: &[Name]) -> Result<()> {
        self.expect_closed(path, |_| true)?;
        match self.locate(path)? {
            (_, []) => Err(Code::BAD_PATH),
            (disk, within) => Ok(volume::delete(disk, within)?),
        }
    }

    /// RENAME, which cannot move a file to another folder.
    pub fn rename(&mut self, old: &[Name], new: &[Name]) -> Result<()> {
        let entry = self.find(old)?;
        match new.split_last() {
            _ if old == new => Ok(()),
            Some((name, folder)) if old.len() == new.len() && old.starts_with(folder) => {
                if self.find(new).is_err() && entry.info.access & volume::access::RENAME != 0 {
                    self.expect_closed(old, |_| true)?;
                }
                let (disk, within) = self.locate(old)?;
                Ok(volume::rename(disk, within, name)?)
            }
            _ => Err(Code::BAD_PATH),
        }
    }

    /// OPEN: gives a reference number.
    pub fn open(&mut self, path: &[Name]) -> Result<u8> {
        let entry = self.find(path)?;
        self.expect_closed(path, |open| open.is_writable)?;
        let index = self.state.files.iter().position(Option::is_none);
        let index = index.ok_or(Code::TOO_MANY_FILES)?;
        self.state.files[index] = Some(File {
            path: path.to_vec(),
            file: OpenFile::new(&entry)?,
            newline: (0, 0),
            level: self.memory.byte(global::LEVEL),
            buffer: 0,
            is_writable: !entry.is_folder() && entry.info.access & volume::access::WRITE != 0,
            written: false,
        });
        Ok(index as u8 + 1)
    }

    /// CLOSE. Number 0 means every file at the present level or above.
    pub fn close(&mut self, number: u8) -> Result<()> {
        if number == 0 {
            let level = self.memory.byte(global::LEVEL);
            return (1..=MAX_OPEN_FILES as u8).try_for_each(|number| match self.file(number) {
                Ok(file) if file.level >= level => self.close(number),
                _ => Ok(()),
            });
        }
        let File { path, written, buffer, .. } = self.file(number)?.clone();
        global::mark_buffer(self.memory, buffer, false);
        self.state.files[usize::from(number - 1)] = None;
        let modified = global::now(self.memory);
        if written && modified != [0; 2] {
            let info = self.find(&path)?.info;
            self.set_info(&path, Info { modified, ..info })?;
        }
        Ok(())
    }

    /// NEWLINE. A mask of 0 turns it off.
    pub fn set_newline(&mut self, number: u8, mask: u8, character: u8) -> Result<()> {
        self.file(number).map(|file| file.newline = (mask, character))
    }

    /// READ: up to `count` bytes, or through the next newline.
    pub fn read(&mut self, number: u8, count: usize) -> Result<Vec<u8>> {
        let (mask, newline) = self.file(number)?.newline;
        self.with_file(number, |file, disk| {
            let (start, mut bytes) = (file.position(), vec![0; count]);
            let count = file.read(disk, &mut bytes)?;
            let end = bytes[..count].iter().position(|byte| mask != 0 && byte & mask == newline);
            bytes.truncate(end.map_or(count, |end| end + 1));
            file.seek(disk, start + bytes.len() as u32)?;
            Ok(bytes)
        })
    }

    /// WRITE.
    pub fn write(&mut self, number: u8, bytes: &[u8]) -> Result<()> {
        self.with_file(number, |file, disk| file.write(disk, bytes))?;
        self.file(number).map(|file| file.written = true)
    }

    /// GET_MARK.
    pub fn mark(&mut self, number: u8) -> Result<u32> {
        Ok(self.file(number)?.file.position())
    }

    /// SET_MARK.
    pub fn set_mark(&mut self, number: u8, mark: u32) -> Result<()> {
        self.with_file(number, |file, disk| file.seek(disk, mark))
    }

    /// GET_EOF.
    pub fn length(&mut self, number: u8) -> Result<u32> {
        self.with_file(number, |file, disk| Ok(file.entry(disk)?.length()))
    }

    /// SET_EOF.
    pub fn set_length(&mut self, number: u8, length: u32) -> Result<()> {
        self.with_file(number, |file, disk| file.set_length(disk, length))
    }

    fn file(&mut self, number: u8) -> Result<&mut File> {
        let place = self.state.files.get_mut(usize::from(number.wrapping_sub(1)));
        place.and_then(Option::as_mut).ok_or(Code::BAD_REFERENCE)
    }

    /// A file goes with its volume, so that it is never written onto another that took its drive.
    fn with_file<T>(
        &mut self,
        number: u8,
        action: impl FnOnce(&mut OpenFile, &mut Disk) -> std::result::Result<T, volume::Error>,
    ) -> Result<T> {
        let File { path, mut file, .. } = self.file(number)?.clone();
        let result = action(&mut file, self.locate(&path).map_err(|_| Code::DISK_SWITCHED)?.0);
        self.file(number)?.file = file;
        Ok(result?)
    }

    /// Fails if the file is open in a way that `counts`.
    fn expect_closed(&mut self, path: &[Name], counts: fn(&File) -> bool) -> Result<()> {
        let entry = self.find(path)?;
        let mut files = self.state.files.iter().flatten().filter(|open| counts(open));
        match files.any(|open| open.path.first() == path.first() && open.file.is(&entry)) {
            true => Err(Code::FILE_OPEN),
            false => Ok(()),
        }
    }
}

fn ram_disk() -> Disk {
    let mut disk = Disk::from_blocks(vec![0; RAM_DISK_BLOCKS * BLOCK_SIZE]);
    volume::format(&mut disk, &Name::unchecked(RAM_DISK_NAME))
        .expect("64K has room for a directory");
    // The real driver keeps block 7 to itself.
    disk.update_block(BITMAP_BLOCK, |bitmap| bitmap[0] = 0).expect("the bitmap is on the disk");
    disk
}

/// The volume /SCRATCH, on which a listing runs. Like a disk that can boot, it lists the two system
/// files, though they hold only zeros.
pub fn scratch_volume() -> Disk {
    let mut disk = volume::empty_disk(&Name::unchecked(b"SCRATCH"));
    for (name, length) in [("PRODOS", 17128), ("BASIC.SYSTEM", 10240)] {
        let path = [Name::unchecked(name.as_bytes())];
        volume::write_file(&mut disk, &path, file_type::SYS, 0x2000, &vec![0; length])
            .expect("a floppy has room for the system");
    }
    disk
}
