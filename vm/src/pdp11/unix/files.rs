//! The system calls about files, folders and pipes.

use std::collections::BTreeMap;
use std::io::SeekFrom;
use std::ops::Range;
use std::sync::Arc;

use super::Unix;
use super::calls::{Done, halves};
use crate::pdp11::cpu::SPACE;
use crate::pdp11::files::{Content, Inode};
use crate::pdp11::kernel::{Id, Target};
use crate::pdp11::{Errno, Fd, Open};

/// Characters of a name after this many are ignored.
pub const NAME_LENGTH: usize = 14;
/// A folder reads as entries of this size: an inode number and a name.
const ENTRY_SIZE: usize = 2 + NAME_LENGTH;

const KIND: u16 = 0o170000;
const REGULAR: u16 = 0o100000;
const FOLDER: u16 = 0o40000;
const DEVICE: u16 = 0o20000;
const PERMISSIONS: u16 = 0o7777;

/// Set in `dup`'s first argument, it makes the second one count.
const TO_GIVEN_DESCRIPTOR: u16 = 0o100;

fn span(address: u16, count: u16) -> Result<Range<usize>, Errno> {
    let (start, end) = (usize::from(address), usize::from(address) + usize::from(count));
    if end <= SPACE { Ok(start..end) } else { Err(Errno::BadAddress) }
}

fn listing(names: &BTreeMap<Vec<u8>, Inode>) -> Vec<u8> {
    let mut entries: Vec<_> = names.iter().collect();
    entries.sort_by_key(|(name, _)| !matches!(&name[..], b"." | b".."));
    let entry = |(name, inode): (&Vec<u8>, &Inode)| {
        let mut entry = [&inode.to_le_bytes(), &name[..]].concat();
        entry.resize(ENTRY_SIZE, 0);
        entry
    };
    entries.into_iter().flat_map(entry).collect()
}

impl Unix<'_, '_> {
    /// The path at an address, with each name cut to length.
    pub(super) fn path(&self, address: u16) -> Result<Vec<u8>, Errno> {
        let names = self.string(address)?.split(|&byte| byte == b'/');
        Ok(names.map(|name| &name[..name.len().min(NAME_LENGTH)]).collect::<Vec<_>>().join(&b'/'))
    }

    pub(super) fn find(&mut self, path: u16) -> Result<Inode, Errno> {
        self.system.find(&self.path(path)?)
    }

    /// Root may do anything but run a file that nobody may run.
    pub(super) fn access(&mut self, path: u16, mode: u16) -> Result<Inode, Errno> {
        let inode = self.find(path)?;
        let node = self.system.files().node(inode)?;
        let denied = mode & 1 != 0 && node.names().is_none() && node.permissions & 0o111 == 0;
        if denied { Err(Errno::Denied) } else { Ok(inode) }
    }

    pub(super) fn open(&mut self, path: u16, mode: u16) -> Result<Fd, Errno> {
        let how = [Open::Read, Open::Write, Open::Update][usize::from(mode.min(2))];
        let fd = self.system.open(self.path(path)?, how)?;
        if let Target::Folder(inode, _) = self.target(fd)? {
            let entries = self.system.files().node(inode)?.names().map(listing).unwrap_or_default();
            self.system.kernel.open_file(self.system.pid, fd)?.target =
                Target::Folder(inode, entries);
        }
        Ok(fd)
    }

    pub(super) fn create(&mut self, path: u16, mode: u16) -> Result<Fd, Errno> {
        let is_new = self.find(path).is_err();
        let fd = self.system.open(self.path(path)?, Open::Create)?;
        self.system.kernel.open_file(self.system.pid, fd)?.readable = false;
        if is_new {
            self.change_mode(path, mode & !self.state.umask)?;
        }
        Ok(fd)
    }

    pub(super) fn close(&mut self, fd: Fd) -> Result<(), Errno> {
        self.system.close(fd).map(|()| self.state.close_on_exec &= !(1 << fd))
    }

    /// In a replay the keys read as a file does, so a read goes on past the end of a line.
    pub(super) fn read(
        &mut self,
        fd: Fd,
        address: u16,
        count: u16,
        gathered: &mut u16,
    ) -> Result<u16, Errno> {
        let gathers = self.system.is_terminal(fd) && !self.system.is_live();
        let buffer = &mut self.image.cpu.data_mut()[span(address, count)?];
        loop {
            let more = self
                .system
                .read(fd, buffer.get_mut(usize::from(*gathered)..).unwrap_or_default())?;
            *gathered += more as u16;
            if !gathers || more == 0 || *gathered == count {
                return Ok(*gathered);
            }
        }
    }

    pub(super) fn write(&mut self, fd: Fd, address: u16, count: u16) -> Result<u16, Errno> {
        self.system.write(fd, &self.image.cpu.data()[span(address, count)?]).map(|()| count)
    }

    pub(super) fn seek(
        &mut self,
        fd: Fd,
        [high, low]: [u16; 2],
        whence: u16,
    ) -> Result<u32, Errno> {
        if self.system.is_terminal(fd) {
            return Err(Errno::CannotSeek);
        }
        let offset = i64::from(high as i16) << 16 | i64::from(low);
        let to = match whence {
            1 => SeekFrom::Current(offset),
            2 => SeekFrom::End(offset),
            _ => SeekFrom::Start(offset as u64),
        };
        self.system.seek(fd, to)
    }

    pub(super) fn duplicate(&mut self, fd: Fd, copy: Fd) -> Result<Fd, Errno> {
        let id = self.system.kernel.id(self.system.pid, fd & !TO_GIVEN_DESCRIPTOR)?;
        let copy =
            if fd & TO_GIVEN_DESCRIPTOR == 0 { self.system.free_descriptor()? } else { copy };
        self.assign(copy, id)
    }

    pub(super) fn pipe(&mut self) -> Result<Done, Errno> {
        let descriptors = self.system.kernel.task(self.system.pid)?.descriptors;
        let mut free = (0..).zip(descriptors).filter(|(_, id)| id.is_none()).map(|(fd, _)| fd);
        let (first, second) = free.next().zip(free.next()).ok_or(Errno::TooManyOpen)?;
        let (reading, writing) = self.system.kernel.open_pipe();
        Ok(Done::Pair([self.assign(first, reading)?, self.assign(second, writing)?]))
    }

    fn assign(&mut self, fd: Fd, id: Id) -> Result<Fd, Errno> {
        self.system.kernel.assign(self.system.pid, fd, Some(id))?;
        self.state.close_on_exec &= !(1 << fd);
        Ok(fd)
    }

    pub(super) fn link(&mut self, old: u16, new: u16) -> Result<(), Errno> {
        let (inode, new) = (self.find(old)?, self.path(new)?);
        let (folder, name) = self.system.find_parent(&new)?;
        self.system.kernel.files.link(folder, name, inode)
    }

    /// A new folder is empty: mkdir links `.` and `..` into it afterwards.
    pub(super) fn make_node(&mut self, path: u16, mode: u16) -> Result<(), Errno> {
        let content = match mode & KIND {
            FOLDER => Content::Folder(Arc::default()),
            0 | REGULAR => Content::empty_file(),
            _ => return Err(Errno::NotPermitted),
        };
        self.system
            .create(&self.path(path)?, content, mode & PERMISSIONS & !self.state.umask)
            .map(drop)
    }

    pub(super) fn change_mode(&mut self, path: u16, mode: u16) -> Result<(), Errno> {
        let inode = self.find(path)?;
        self.system.kernel.files.node_mut(inode).map(|node| node.permissions = mode & PERMISSIONS)
    }

    pub(super) fn change_folder(&mut self, path: u16) -> Result<(), Errno> {
        let inode = self.find(path)?;
        self.system.files().node(inode)?.names().ok_or(Errno::NotAFolder)?;
        self.system.kernel.task(self.system.pid).map(|task| task.folder = inode)
    }

    pub(super) fn status(&mut self, inode: Inode, buffer: u16) -> Result<(), Errno> {
        let node = self.system.files().node(inode)?;
        let (kind, size) = match &node.content {
            Content::File(bytes) => (REGULAR, bytes.len()),
            Content::Folder(names) => (FOLDER, names.len() * ENTRY_SIZE),
            Content::Null | Content::Terminal => (DEVICE, 0),
        };
        self.put_status(buffer, [inode, kind | node.permissions, node.links], size)
    }

    pub(super) fn status_of_open(&mut self, fd: Fd, buffer: u16) -> Result<(), Errno> {
        let inode = match self.target(fd)? {
            Target::File(inode) | Target::Folder(inode, _) => inode,
            Target::Null => self.system.find(b"/dev/null")?,
            Target::Terminal | Target::Errors => self.system.find(b"/dev/tty")?,
            // A pipe is a file without a name, on a device of its own.
            Target::Pipe(pipe) => {
                let size = self.system.kernel.pipes.get(&pipe).map_or(0, |held| held.len());
                self.put_status(buffer, [pipe as u16, REGULAR, 0], size)?;
                return self.put(buffer, &[1]);
            }
        };
        self.status(inode, buffer)
    }

    /// The device, then inode, mode and links, then owner, group and the device it stands for, size and three times.
    fn put_status(&mut self, buffer: u16, identity: [u16; 3], size: usize) -> Result<(), Errno> {
        let times = [halves(self.time()); 3];
        self.put(
            buffer,
            &[&[0][..], &identity, &[0; 3], &halves(size as u32), times.as_flattened()].concat(),
        )
    }

    fn target(&mut self, fd: Fd) -> Result<Target, Errno> {
        self.system.kernel.open_file(self.system.pid, fd).map(|file| file.target.clone())
    }
}
