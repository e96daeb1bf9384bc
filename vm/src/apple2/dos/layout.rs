//! What programs read out of DOS: its tables, its chain of buffers and its copy of the disk's map.
//!
//! A file buffer, from its lowest address:
//!
//! | bytes | holds |
//! | --- | --- |
//! | 256, 256, 45 | a sector of data, a track/sector list, the file manager's work area |
//! | 30 | the file's name, which starts with 0 while the buffer is free |
//! | 2 each | the addresses of the work area, the list and the data, and of the next buffer's name |

use trapdoor_roms::image::{JMP, RTS};
use trapdoor_roms::{dos, zp};

use super::errors::Error;
use super::parse;
use crate::apple2::Apple2;
use crate::apple2::key::HIGH_BIT;
use crate::disk::dos33::{self, NAME_LENGTH};
use crate::disk::{SECTOR_SIZE, TrackSector};

const BUFFER_SIZE: u16 = 595;
pub(super) const WORK_AREA_SIZE: u16 = 45;
const PAGE: u16 = SECTOR_SIZE as u16;
const USUAL_FIRST_BUFFER: u16 = 0x9CD3;
const APPLESOFT: u8 = 0x40;
const LDA: u8 = 0xAD;
const LDY: u8 = 0xAC;
/// A Disk II: its kind, its phases to a track, and the time that its motor takes.
const DEVICE: [u8; 4] = [0x00, 0x01, 0xEF, 0xD8];

fn bytes_of(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Text with bit 7 set in its last character.
fn marked(text: &str) -> Vec<u8> {
    let mark = |(index, byte)| if index + 1 == text.len() { byte | HIGH_BIT } else { byte };
    text.bytes().enumerate().map(mark).collect()
}

impl Apple2 {
    /// Fills in what a boot leaves in DOS and in page 3, beyond the jumps.
    pub(super) fn lay_out_dos(&mut self) {
        self.lead_vectors_to_monitor();
        let memory = &mut self.memory;
        let second_name = dos::FILE_NAME + NAME_LENGTH as u16;
        let addresses = [
            dos::INPUT_HOOK,
            dos::OUTPUT_HOOK,
            dos::FILE_NAME,
            second_name,
            dos::LOADED_LENGTH,
            dos::START,
            dos::PARAMETERS,
        ];
        memory.set_word(dos::FIRST_BUFFER, USUAL_FIRST_BUFFER);
        memory.write(dos::ADDRESSES, &bytes_of(&addresses));
        memory.write(
            dos::WORK_ADDRESSES,
            &bytes_of(&[dos::IOB, dos::VTOC, dos::CATALOG_SECTOR, dos::END]),
        );
        memory.set_byte(dos::FILE_MANAGER_VECTOR, JMP);
        memory.set_word(dos::FILE_MANAGER_VECTOR + 1, dos::FILE_MANAGER);
        // Programs read the operands of these, as well as calling them.
        let parameters_pointer = dos::ADDRESSES + 2 * (addresses.len() as u16 - 1);
        for (stub, pointer) in
            [(dos::LOCATE_PARAMETERS, parameters_pointer), (dos::LOCATE_IOB, dos::WORK_ADDRESSES)]
        {
            let [low, high] = pointer.to_le_bytes();
            memory.set_array(stub, [LDA, low + 1, high, LDY, low, high, RTS]);
        }

        memory.set_byte(dos::BASIC_KIND, APPLESOFT);
        memory.set_word(dos::IOB + 6, dos::DEVICE_TABLE);
        memory.set_array(dos::DEVICE_TABLE, DEVICE);
        memory.write(dos::COMMAND_NAMES, &parse::keywords().flat_map(marked).collect::<Vec<_>>());
        let letters = "TIABSRAB EMULOV KSID".bytes().map(|letter| letter | HIGH_BIT);
        memory.write(dos::TYPE_LETTERS, &letters.collect::<Vec<_>>());
        let mut messages = Vec::new();
        for code in 0..=Error::NotDirectCommand as u8 {
            // Codes 2 and 3 share their message.
            if code != 3 {
                memory.set_byte(dos::ERROR_OFFSETS + u16::from(code), messages.len() as u8);
                messages.extend(marked(&Error::message(code)));
            }
        }
        memory.set_byte(dos::ERROR_OFFSETS + 3, memory.byte(dos::ERROR_OFFSETS + 2));
        memory.write(dos::ERROR_MESSAGES, &messages);
    }

    /// The address of a buffer's name. Programs move the first down to make room for machine code.
    fn buffer_name(&self, index: usize) -> u16 {
        // A machine saved by the first release has no pointer.
        let first = Some(self.memory.word(dos::FIRST_BUFFER)).filter(|&first| first != 0);
        first.unwrap_or(USUAL_FIRST_BUFFER).wrapping_sub(BUFFER_SIZE.wrapping_mul(index as u16))
    }

    pub(super) fn work_area_of(&self, index: usize) -> u16 {
        self.buffer_name(index).wrapping_sub(WORK_AREA_SIZE)
    }

    /// Links the buffers, and moves HIMEM and the bottom of the string heap without moving any string.
    pub(super) fn link_buffers(&mut self) {
        let count = self.dos.buffers.len();
        for index in 0..count {
            let (name, work_area) = (self.buffer_name(index), self.work_area_of(index));
            let [list, data] = [PAGE, 2 * PAGE].map(|below| work_area.wrapping_sub(below));
            let next = if index + 1 < count { self.buffer_name(index + 1) } else { 0 };
            let pointers = bytes_of(&[work_area, list, data, next]);
            self.memory.write(name.wrapping_add(NAME_LENGTH as u16), &pointers);
            self.show_buffer_name(index);
            self.memory.set_word(zp::MEMSIZ, data);
            self.memory.set_word(zp::FRETOP, data);
        }
    }

    pub(super) fn show_buffer_name(&mut self, index: usize) {
        let name = self.dos.buffers.get(index).and_then(Option::as_ref).map(|open| open.name.0);
        self.memory.write(self.buffer_name(index), name.as_ref().map_or(&[0], |name| &name[..]));
        self.note_exec();
    }

    pub(super) fn note_exec(&mut self) {
        let count = self.dos.exec.map_or(0, |_| self.dos.buffers.len() as u8);
        self.memory.set_byte(dos::EXEC_ACTIVE, count);
    }

    /// Leaves a drive's table of contents and first catalog sector where DOS would have read them,
    /// and that drive in RWTS's parameters.
    pub(super) fn note_disk(&mut self, drive: usize) -> Result<(), Error> {
        self.read_vtoc(drive)?;
        self.read_catalog_sector(drive, dos::VTOC).map(drop)
    }

    pub(super) fn read_vtoc(&mut self, drive: usize) -> Result<(), Error> {
        let disk = self.drives[drive].as_ref().ok_or(Error::Io)?;
        let (slot, drive, volume) = (super::files::DISK_SLOT << 4, drive as u8 + 1, disk.volume());
        self.memory.set_array(dos::IOB + 1, [slot, drive]);
        self.memory.set_array(dos::IOB + 14, [volume, slot, drive]);
        self.memory.set_array(dos::WORK_DISK, [slot, drive, !self.memory.byte(dos::VOLUME)]);
        self.memory.write(dos::VTOC, disk.sector(dos33::VTOC).map_err(|_| Error::Io)?);
        Ok(())
    }

    /// Reads the catalog sector that the sector at an address links to, and tells if there is one.
    pub(super) fn read_catalog_sector(&mut self, drive: usize, after: u16) -> Result<bool, Error> {
        let [track @ 1..=u8::MAX, sector] = self.memory.array(after + 1) else { return Ok(false) };
        let disk = self.drives[drive].as_ref().ok_or(Error::Io)?;
        let bytes = disk.sector(TrackSector::new(track, sector)).map_err(|_| Error::Io)?;
        self.memory.write(dos::CATALOG_SECTOR, bytes);
        self.memory.set_array(dos::CATALOG_PLACE, [track, sector]);
        Ok(true)
    }
}
