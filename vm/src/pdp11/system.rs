//! The calls that a running process makes on files, pipes and the teletype.

use std::io::SeekFrom;

use super::files::{Content, Inode};
use super::kernel::{Id, Kernel, OpenFile, Target, Wait};
use super::{Errno, Fd, Files, PIPE_CAPACITY, Pid};

/// How a file is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Open {
    /// An existing file, to read.
    Read,
    /// An existing file, to write.
    Write,
    /// An existing file, to read and write.
    Update,
    /// A new or emptied file, to read and write.
    Create,
}

/// The system, as one process sees it during its turn.
pub struct System<'a> {
    pub(super) kernel: &'a mut Kernel,
    pub(super) pid: Pid,
}

impl System<'_> {
    /// The number of this process.
    pub fn pid(&self) -> Pid {
        self.pid
    }

    /// All the files.
    pub fn files(&self) -> &Files {
        &self.kernel.files
    }

    /// Whether the process should pause after its call, so that the host can collect the output.
    pub fn has_much_output(&self) -> bool {
        self.kernel.output.size() > crate::console::Output::BATCH
    }

    /// Whether a person is at the teletype.
    pub fn is_live(&self) -> bool {
        self.kernel.teletype.is_live()
    }

    /// The seconds after midnight at which the clock stands.
    pub fn time_of_day(&self) -> u32 {
        self.kernel.time_of_day
    }

    /// Opens a file on the lowest free descriptor.
    pub fn open(&mut self, path: impl AsRef<[u8]>, how: Open) -> Result<Fd, Errno> {
        let fd = self.free_descriptor()?;
        let inode = match self.find(path.as_ref()) {
            Err(Errno::NotFound) if how == Open::Create => {
                self.create(path.as_ref(), Content::empty_file(), 0o666)?
            }
            found => found?,
        };
        let target = match self.kernel.files.node(inode)?.content {
            Content::File(_) => Target::File(inode),
            Content::Folder(_) if how == Open::Read => Target::Folder(inode, Vec::new()),
            Content::Folder(_) => return Err(Errno::IsAFolder),
            Content::Null => Target::Null,
            Content::Terminal => Target::Terminal,
        };
        if how == Open::Create && target == Target::File(inode) {
            self.kernel.files.resize(inode, 0)?;
        }
        let id = self.kernel.open(target, how != Open::Write, how != Open::Read);
        self.kernel.assign(self.pid, fd, Some(id)).map(|()| fd)
    }

    /// Closes a descriptor.
    pub fn close(&mut self, fd: Fd) -> Result<(), Errno> {
        self.kernel.id(self.pid, fd)?;
        self.kernel.assign(self.pid, fd, None)
    }

    /// Reads what there is, but from the keyboard at most a line. 0 means the end of the file.
    pub fn read(&mut self, fd: Fd, buffer: &mut [u8]) -> Result<usize, Errno> {
        let id = self.kernel.id(self.pid, fd)?;
        let Kernel { open_files, files, teletype, .. } = &mut *self.kernel;
        let file = open_files.get_mut(&id).filter(|file| file.readable);
        let OpenFile { target, position, .. } = file.ok_or(Errno::BadDescriptor)?;
        let content = match target {
            Target::Terminal | Target::Errors => {
                return teletype.read(buffer).ok_or_else(|| self.wait_for(Wait::Keyboard));
            }
            &mut Target::Pipe(pipe) => return self.read_pipe(pipe, buffer),
            Target::Null => &[],
            Target::File(inode) => files.node(*inode)?.bytes().unwrap_or_default(),
            Target::Folder(_, entries) => entries,
        };
        let rest = content.get(*position as usize..).unwrap_or_default();
        let count = rest.len().min(buffer.len());
        buffer[..count].copy_from_slice(&rest[..count]);
        *position += count as u32;
        Ok(count)
    }

    /// Writes all of the bytes or none. Only a full pipe makes it wait.
    pub fn write(&mut self, fd: Fd, bytes: &[u8]) -> Result<(), Errno> {
        let file = self.kernel.open_file(self.pid, fd)?;
        let (start, tapped) = (file.position as usize, file.tapped);
        match file.target {
            _ if !file.writable => return Err(Errno::BadDescriptor),
            _ if bytes.is_empty() => {}
            Target::Errors => self.kernel.print_error(bytes),
            Target::Terminal => self.kernel.print(bytes),
            Target::Pipe(pipe) => self.write_pipe(pipe, bytes)?,
            Target::File(inode) => {
                let end = start + bytes.len();
                let length = end.max(self.length(fd)? as usize);
                self.kernel.files.resize(inode, length)?[start..end].copy_from_slice(bytes);
                self.kernel.open_file(self.pid, fd)?.position = end as u32;
            }
            Target::Null | Target::Folder(..) => {}
        }
        if tapped {
            self.kernel.output.wire.extend(bytes);
        }
        Ok(())
    }

    /// Moves to a place in a file, which may lie past its end, and returns that place.
    pub fn seek(&mut self, fd: Fd, to: SeekFrom) -> Result<u32, Errno> {
        let length = self.length(fd)?;
        let file = self.kernel.open_file(self.pid, fd)?;
        let position = match to {
            _ if matches!(file.target, Target::Pipe(_)) => return Err(Errno::CannotSeek),
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => u64::from(file.position).checked_add_signed(offset),
            SeekFrom::End(offset) => u64::from(length).checked_add_signed(offset),
        };
        let position = position.and_then(|position| i32::try_from(position).ok());
        file.position = position.ok_or(Errno::Invalid)? as u32;
        Ok(file.position)
    }

    /// The length of an open file; 0 for a pipe or a device.
    pub fn length(&mut self, fd: Fd) -> Result<u32, Errno> {
        Ok(match self.kernel.open_file(self.pid, fd)?.target {
            Target::File(inode) => self.kernel.files.node(inode)?.bytes().map_or(0, <[u8]>::len),
            Target::Folder(_, ref entries) => entries.len(),
            _ => 0,
        } as u32)
    }

    /// Makes a file end at the present place.
    pub fn truncate(&mut self, fd: Fd) -> Result<(), Errno> {
        match *self.kernel.open_file(self.pid, fd)? {
            OpenFile { writable: false, .. } => Err(Errno::BadDescriptor),
            OpenFile { target: Target::File(inode), position, .. } => {
                self.kernel.files.resize(inode, position as usize).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Removes a name. An open file lives on until it is closed, which makes a scratch file.
    pub fn unlink(&mut self, path: impl AsRef<[u8]>) -> Result<(), Errno> {
        let (folder, name) = self.find_parent(path.as_ref())?;
        let inode = self.kernel.files.unlink(folder, name)?;
        if !self.kernel.is_open(&Target::File(inode), |_| true) {
            self.kernel.files.discard_if_unnamed(inode);
        }
        Ok(())
    }

    /// Whether a descriptor leads to the teletype.
    pub fn is_terminal(&mut self, fd: Fd) -> bool {
        let file = self.kernel.open_file(self.pid, fd);
        file.is_ok_and(|file| matches!(file.target, Target::Terminal | Target::Errors))
    }

    pub(super) fn find(&mut self, path: &[u8]) -> Result<Inode, Errno> {
        let start = self.kernel.task(self.pid)?.folder;
        self.kernel.files.find(start, path)
    }

    pub(super) fn find_parent<'p>(&mut self, path: &'p [u8]) -> Result<(Inode, &'p [u8]), Errno> {
        let start = self.kernel.task(self.pid)?.folder;
        self.kernel.files.find_parent(start, path)
    }

    pub(super) fn create(&mut self, path: &[u8], new: Content, mode: u16) -> Result<Inode, Errno> {
        let (folder, name) = self.find_parent(path)?;
        self.kernel.files.create(folder, name, new, mode)
    }

    pub(super) fn free_descriptor(&mut self) -> Result<Fd, Errno> {
        let free = self.kernel.task(self.pid)?.descriptors.iter().position(Option::is_none);
        free.map(|fd| fd as Fd).ok_or(Errno::TooManyOpen)
    }

    /// The lowest signal that has been sent to the process.
    pub(super) fn take_signal(&mut self) -> Option<u16> {
        let signals = &mut self.kernel.task(self.pid).ok()?.signals;
        let lowest = signals.trailing_zeros() as u16;
        *signals &= signals.checked_sub(1)?;
        Some(lowest)
    }

    /// Notes what the process is about to wait for.
    pub(super) fn wait_for(&mut self, wait: Wait) -> Errno {
        if let Ok(task) = self.kernel.task(self.pid) {
            task.wait = wait;
        }
        Errno::WouldBlock
    }

    fn read_pipe(&mut self, pipe: Id, buffer: &mut [u8]) -> Result<usize, Errno> {
        let held = self.kernel.pipes.entry(pipe).or_default();
        let count = held.len().min(buffer.len());
        buffer.iter_mut().zip(held.drain(..count)).for_each(|(place, byte)| *place = byte);
        if count > 0 {
            self.kernel.events += 1;
        } else if !buffer.is_empty() && self.kernel.is_open(&Target::Pipe(pipe), |end| end.writable)
        {
            return Err(self.wait_for(Wait::PipeData));
        }
        Ok(count)
    }

    fn write_pipe(&mut self, pipe: Id, bytes: &[u8]) -> Result<(), Errno> {
        if !self.kernel.is_open(&Target::Pipe(pipe), |end| end.readable) {
            return Err(Errno::BrokenPipe);
        }
        let held = self.kernel.pipes.entry(pipe).or_default();
        if held.len() >= PIPE_CAPACITY {
            return Err(self.wait_for(Wait::PipeRoom));
        }
        held.extend(bytes);
        self.kernel.events += 1;
        Ok(())
    }
}
