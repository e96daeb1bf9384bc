//! The file manager, through which machine code uses files without printing commands.
//!
//! | offset in its parameters | holds |
//! | --- | --- |
//! | 0, 1 | the call; for READ and WRITE, a byte (1) or a range (2), or the same after POSITION (3, 4) |
//! | 2 | OPEN's record length, a record's number, or the address of RENAME's new name |
//! | 4, 5, 6, 7 | volume, drive, slot and file type; or a byte's offset and a range's length |
//! | 8 | the address of the name or the range, or the byte |
//! | 10 | the result: 0, or the code of an error |
//! | 12, 14, 16 | the addresses of a work area, which stands for the open file, a list and a sector |

use trapdoor_roms::dos;

use super::errors::Error;
use super::files::{Buffer, DISK_SLOT};
use super::messages;
use crate::apple2::{Apple2, Flags, Flow};
use crate::disk::dos33::{self, FileType, Name};
use crate::disk::{DEFAULT_VOLUME, Disk};

const CALL: u16 = dos::PARAMETERS;
const PORTION: u16 = CALL + 1;
const RECORD: u16 = CALL + 2;
const VOLUME: u16 = CALL + 4;
const OFFSET: u16 = CALL + 4;
const DRIVE: u16 = CALL + 5;
const SLOT: u16 = CALL + 6;
const LENGTH: u16 = CALL + 6;
const FILE_TYPE: u16 = CALL + 7;
const SUBJECT: u16 = CALL + 8;
const RESULT: u16 = CALL + 10;
const WORK_AREA: u16 = CALL + 12;
const LIST: u16 = CALL + 14;

/// Offsets in a work area.
const SECTOR_COUNT: u16 = 0x1D;
const TYPE_AND_DISK: u16 = 0x25;

const OPEN: u8 = 1;
const CLOSE: u8 = 2;
const READ: u8 = 3;
const WRITE: u8 = 4;
const DELETE: u8 = 5;
const CATALOG: u8 = 6;
const LOCK: u8 = 7;
const UNLOCK: u8 = 8;
const RENAME: u8 = 9;
const POSITION: u8 = 10;
const INIT: u8 = 11;
const VERIFY: u8 = 12;

const LOCKED: u8 = 0x80;
/// A program that opens more than this without closing any has abandoned the oldest.
const MOST_FILES: usize = 32;

impl Apple2 {
    pub(super) fn manage_file(&mut self) -> Flow {
        let result = match self.memory.byte(CALL) {
            CATALOG => match self.named_disk().and_then(|disk| messages::catalog(disk)) {
                Ok(pieces) => {
                    self.call(dos::FILE_MANAGER_DONE, |apple| apple.show(pieces))?;
                    return self.end_catalog();
                }
                Err(error) => Err(error),
            },
            CLOSE => {
                let work_area = self.memory.word(WORK_AREA);
                self.dos.managed.retain(|file| file.0 != work_area);
                Ok(())
            }
            call @ (READ | WRITE) => self.transfer_portion(call == WRITE),
            POSITION => self.position(),
            0 => Ok(()),
            call => self.manage_named_file(call).and_then(|()| self.note_disk(self.named_drive())),
        };
        self.give_result(result)
    }

    pub(super) fn end_catalog(&mut self) -> Flow {
        let result = self.note_disk(self.named_drive());
        self.give_result(result)
    }

    pub(super) fn give_result(&mut self, result: Result<(), Error>) -> Flow {
        self.cpu.load_a(result.err().map_or(0, |error| error as u8));
        self.cpu.set_flag(Flags::CARRY, result.is_err());
        self.memory.set_byte(RESULT, self.cpu.a);
        Ok(())
    }

    fn named_drive(&self) -> usize {
        usize::from(self.memory.byte(DRIVE) == 2)
    }

    fn named_disk(&mut self) -> Result<&mut Disk, Error> {
        let (in_slot, drive) = (self.memory.byte(SLOT) == DISK_SLOT, self.named_drive());
        self.drives[drive].as_mut().filter(|_| in_slot).ok_or(Error::Io)
    }

    fn manage_named_file(&mut self, call: u8) -> Result<(), Error> {
        let [name, new_name] = [SUBJECT, RECORD].map(|field| self.name_at(self.memory.word(field)));
        let volume = self.memory.byte(VOLUME);
        let disk = self.named_disk()?;
        if call != INIT && volume != 0 && volume != disk.volume() {
            return Err(Error::VolumeMismatch);
        }
        match call {
            OPEN => return self.open_in_work_area(name),
            DELETE => dos33::delete(disk, &name),
            LOCK | UNLOCK => dos33::set_locked(disk, &name, call == LOCK),
            RENAME => dos33::rename(disk, &name, &new_name),
            INIT => dos33::format(disk, if volume == 0 { DEFAULT_VOLUME } else { volume }),
            VERIFY => dos33::verify(disk, &name),
            _ => return Err(Error::Range),
        }
        .map_err(Error::from)
    }

    /// A file that had to be made is open, though the result says that it was not found.
    fn open_in_work_area(&mut self, name: Name) -> Result<(), Error> {
        let may_create = self.memory.byte(dos::MAY_CREATE) == 0;
        let new_type = FileType::from_byte(self.memory.byte(FILE_TYPE));
        let disk = self.named_disk()?;
        let (file, result) = match dos33::open(disk, &name) {
            Err(dos33::Error::FileNotFound) if may_create => {
                (dos33::OpenFile::create(disk, &name, new_type)?, Err(Error::FileNotFound))
            }
            found => (found?, Ok(())),
        };
        let (entry, volume) = (dos33::find(disk, &name)?, disk.volume());
        let (first_list, type_byte) =
            (file.first_list(), entry.type_byte | (u8::from(entry.locked) * LOCKED));
        // Fast loaders take the list from here, and read its sectors themselves.
        let list = *disk.sector(first_list).map_err(|_| Error::Io)?;
        self.memory.write(self.memory.word(LIST), &list);
        self.memory.set_byte(VOLUME, volume);
        self.memory.set_byte(FILE_TYPE, type_byte);
        let (work_area, drive) = (self.memory.word(WORK_AREA), self.named_drive());
        for area in [work_area, dos::WORK_AREA] {
            self.memory.write(area, &[first_list.track, first_list.sector].repeat(2));
            self.memory.write(area.wrapping_add(SECTOR_COUNT), &entry.sectors.to_le_bytes());
            let details = [type_byte, DISK_SLOT << 4, drive as u8 + 1, !volume];
            self.memory.write(area.wrapping_add(TYPE_AND_DISK), &details);
        }
        let record_length = self.memory.word(RECORD).max(1);
        let managed = &mut self.dos.managed;
        managed.retain(|file| file.0 != work_area);
        managed.insert(0, (work_area, Buffer { name, drive, file, record_length }));
        managed.truncate(MOST_FILES);
        result
    }

    /// The file that the work area stands for, which a command may have opened.
    fn managed_file(&mut self) -> Result<(&mut Buffer, &mut Disk), Error> {
        let work_area = self.memory.word(WORK_AREA);
        let Some(index) = self.dos.managed.iter().position(|file| file.0 == work_area) else {
            let own =
                (0..self.dos.buffers.len()).find(|&index| self.work_area_of(index) == work_area);
            return self.buffer(own.ok_or(Error::EndOfData)?);
        };
        let buffer = &mut self.dos.managed[index].1;
        let disk = self.drives.get_mut(buffer.drive).and_then(Option::as_mut).ok_or(Error::Io)?;
        Ok((buffer, disk))
    }

    fn position(&mut self) -> Result<(), Error> {
        let [record, offset] = [RECORD, OFFSET].map(|field| u32::from(self.memory.word(field)));
        let (buffer, _) = self.managed_file()?;
        buffer.file.seek((record * u32::from(buffer.record_length)).wrapping_add(offset));
        Ok(())
    }

    fn transfer_portion(&mut self, is_write: bool) -> Result<(), Error> {
        let portion = self.memory.byte(PORTION);
        match portion {
            0 => return Ok(()),
            1 | 2 => {}
            3 | 4 => self.position()?,
            _ => return Err(Error::BadPortion),
        }
        let result = match (portion % 2 == 1, is_write) {
            (true, true) => self.write_managed(&[self.memory.byte(SUBJECT)]),
            (true, false) => self.read_managed().map(|byte| self.memory.set_byte(SUBJECT, byte)),
            (false, true) => self.write_range(),
            (false, false) => self.read_range(),
        };
        // The parameters then tell where the file stands.
        let (buffer, _) = self.managed_file()?;
        let (position, length) = (buffer.file.position(), u32::from(buffer.record_length.max(1)));
        self.memory.set_word(RECORD, (position / length) as u16);
        self.memory.set_word(OFFSET, (position % length) as u16);
        result
    }

    fn read_managed(&mut self) -> Result<u8, Error> {
        let (buffer, disk) = self.managed_file()?;
        Ok(buffer.file.read_byte(disk)?)
    }

    fn write_managed(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let (buffer, disk) = self.managed_file()?;
        Ok(buffer.file.write(disk, bytes)?)
    }

    /// What is left of the range stays in the parameters, so a caller can tell where the file ended.
    fn read_range(&mut self) -> Result<(), Error> {
        let (start, length) = (self.memory.word(SUBJECT), self.memory.word(LENGTH));
        for done in 0..length {
            self.memory.set_word(LENGTH, length - done - 1);
            let byte = self.read_managed()?;
            self.write(start.wrapping_add(done), byte);
            self.memory.set_word(SUBJECT, start.wrapping_add(done).wrapping_add(1));
        }
        Ok(())
    }

    /// It writes one byte more than the length.
    fn write_range(&mut self) -> Result<(), Error> {
        let (start, length) = (self.memory.word(SUBJECT), self.memory.word(LENGTH));
        let bytes = self.memory.slice(start, usize::from(length) + 1).to_vec();
        self.memory.set_word(SUBJECT, start.wrapping_add(bytes.len() as u16));
        self.memory.set_word(LENGTH, 0);
        self.write_managed(&bytes)
    }
}
