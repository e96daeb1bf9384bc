//! The file buffers. Every command that names a file needs a free one, and first closes that name.

use serde::{Deserialize, Serialize};
use trapdoor_roms::dos;

use super::errors::Error;
use crate::apple2::{Apple2, FileInUse};
use crate::disk::Disk;
use crate::disk::dos33::{self, FileType, NAME_LENGTH, Name, OpenFile};

pub(super) const DISK_SLOT: u8 = 6;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Buffer {
    pub name: Name,
    pub drive: usize,
    pub file: OpenFile,
    pub record_length: u16,
}

/// What becomes of a name that is not in the catalog.
#[derive(Clone, Copy)]
pub(super) enum IfMissing {
    Fail,
    Create(FileType),
}

impl Apple2 {
    /// MAXFILES.
    pub(super) fn make_buffers(&mut self, count: u8) {
        self.dos.buffers.resize(count.into(), None);
        self.memory.set_byte(dos::MAXFILES, count);
        self.link_buffers();
    }

    /// The first or second name of the last command.
    pub(super) fn file_name(&self, which: u16) -> Name {
        self.name_at(dos::FILE_NAME + which * NAME_LENGTH as u16)
    }

    pub(super) fn name_at(&self, address: u16) -> Name {
        Name(std::array::from_fn(|index| self.memory.byte(address.wrapping_add(index as u16))))
    }

    pub(super) fn named_buffer(&self) -> Option<usize> {
        let name = self.file_name(0);
        self.dos
            .buffers
            .iter()
            .position(|buffer| buffer.as_ref().is_some_and(|open| open.name == name))
    }

    pub(super) fn close_buffer(&mut self, index: usize) {
        self.dos.exec.take_if(|exec| *exec == index);
        if self.dos.buffers.get_mut(index).and_then(Option::take).is_some() {
            self.show_buffer_name(index);
        }
    }

    pub(super) fn close_named(&mut self) {
        if let Some(index) = self.named_buffer() {
            self.close_buffer(index);
        }
    }

    /// CLOSE with no name, which spares the file being EXECed.
    pub(super) fn close_all(&mut self) {
        for index in 0..self.dos.buffers.len() {
            if self.dos.exec != Some(index) {
                self.close_buffer(index);
            }
        }
    }

    fn free_buffer(&mut self) -> Result<usize, Error> {
        self.close_named();
        self.dos.buffers.iter().rposition(Option::is_none).ok_or(Error::NoBuffers)
    }

    fn chosen_drive(&self) -> usize {
        usize::from(self.memory.byte(dos::DRIVE) == 2)
    }

    /// After a command. One that needed the disk has already failed if it cannot be read.
    pub(super) fn note_chosen_disk(&mut self) {
        self.note_exec();
        let _ = self.note_disk(self.chosen_drive());
    }

    /// The disk in the slot and drive last named, whatever its volume.
    pub(super) fn any_volume(&mut self) -> Result<&mut Disk, Error> {
        self.free_buffer()?;
        let in_slot = self.memory.byte(dos::SLOT) == DISK_SLOT;
        let drive = self.chosen_drive();
        self.drives[drive].as_mut().filter(|_| in_slot).ok_or(Error::Io)
    }

    /// The disk that the last command means.
    pub(super) fn chosen_disk(&mut self) -> Result<&mut Disk, Error> {
        let wanted = self.memory.byte(dos::VOLUME);
        let disk = self.any_volume()?;
        if wanted == 0 || wanted == disk.volume() { Ok(disk) } else { Err(Error::VolumeMismatch) }
    }

    /// Opens the last command's file, and makes it the current one.
    pub(super) fn open(&mut self, if_missing: IfMissing) -> Result<FileType, Error> {
        let (name, drive) = (self.file_name(0), self.chosen_drive());
        let disk = self.chosen_disk()?;
        let file = match if_missing {
            IfMissing::Fail => dos33::open(disk, &name),
            IfMissing::Create(file_type) => dos33::open_or_create(disk, &name, file_type),
        }?;
        let file_type = file.file_type();
        let record_length = self.memory.word(dos::LENGTH).max(1);
        self.dos.current = self.free_buffer()?;
        self.dos.buffers[self.dos.current] = Some(Buffer { name, drive, file, record_length });
        self.show_buffer_name(self.dos.current);
        Ok(file_type)
    }

    pub(super) fn open_as(&mut self, wanted: FileType, may_create: bool) -> Result<(), Error> {
        if self.open(if may_create { IfMissing::Create(wanted) } else { IfMissing::Fail })?
            != wanted
        {
            self.close_named();
            return Err(Error::FileTypeMismatch);
        }
        Ok(())
    }

    /// Makes the last command's text file the current one, opening it if need be.
    pub(super) fn select_text_file(&mut self) -> Result<(), Error> {
        match self.named_buffer() {
            Some(index) => self.dos.current = index,
            None => self.open_as(FileType::Text, false)?,
        }
        Ok(())
    }

    pub(super) fn buffer(&mut self, index: usize) -> Result<(&mut Buffer, &mut Disk), Error> {
        let buffer =
            self.dos.buffers.get_mut(index).and_then(Option::as_mut).ok_or(Error::EndOfData)?;
        let disk = self.drives.get_mut(buffer.drive).and_then(Option::as_mut).ok_or(Error::Io)?;
        Ok((buffer, disk))
    }

    /// A byte, or `None` where the file has no sector.
    pub(super) fn read_byte(&mut self, index: usize) -> Result<Option<u8>, Error> {
        match self.buffer(index).and_then(|(buffer, disk)| Ok(buffer.file.read_byte(disk)?)) {
            Ok(byte) => Ok(Some(byte)),
            Err(Error::EndOfData) => Ok(None),
            Err(error) => Err(self.file_failed(error)),
        }
    }

    /// A character of a text file. At its end the file is closed.
    pub(super) fn read_text(&mut self, index: usize) -> Result<Option<u8>, Error> {
        let byte = self.read_byte(index)?.filter(|&byte| byte != 0);
        if byte.is_none() {
            self.close_buffer(index);
        }
        Ok(byte)
    }

    pub(super) fn write_current(&mut self, byte: u8) -> Result<(), Error> {
        self.write_bytes(&[byte])
    }

    pub(super) fn write_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let (buffer, disk) = self.buffer(self.dos.current)?;
        buffer.file.write(disk, bytes).map_err(|error| self.file_failed(error.into()))
    }

    fn file_failed(&mut self, error: Error) -> Error {
        if error == Error::DiskFull {
            self.close_all();
        }
        self.close_named();
        error
    }
}

impl super::Dos {
    pub(in crate::apple2) fn files_in_use(&self) -> Vec<FileInUse> {
        let describe = |Buffer { name, file, record_length, .. }: &Buffer| FileInUse {
            name: name.to_ascii(),
            position: file.position(),
            record_length: *record_length,
        };
        self.buffers.iter().flatten().map(describe).collect()
    }
}
