//! RWTS, through which utilities read and write single sectors.
//!
//! | offset in its parameters | holds |
//! | --- | --- |
//! | 1, 2 | slot times 16, drive |
//! | 4, 5 | track, sector |
//! | 8 | the address of the data |
//! | 12 | 0 to seek, 1 to read, 2 to write |
//! | 13, 14 | the result, and the volume found |

use super::files::DISK_SLOT;
use crate::apple2::{Apple2, Flags, Flow};
use crate::disk::{SECTOR_SIZE, TrackSector};

const SEEK: u8 = 0;
const READ: u8 = 1;
const WRITE: u8 = 2;
const DRIVE_ERROR: u8 = 0x40;

impl Apple2 {
    pub(super) fn transfer_sector(&mut self) -> Flow {
        let parameters = u16::from_le_bytes([self.cpu.y, self.cpu.a]);
        let volume = self.transfer(parameters);
        let result = if volume.is_some() { 0 } else { DRIVE_ERROR };
        self.memory.write(parameters.wrapping_add(13), &[result, volume.unwrap_or(0)]);
        self.cpu.set_flag(Flags::CARRY, volume.is_none());
        Ok(())
    }

    fn transfer(&mut self, parameters: u16) -> Option<u8> {
        let [_, slot, drive, _, track, sector] = self.memory.array(parameters);
        let (place, data) =
            (TrackSector::new(track, sector), self.memory.word(parameters.wrapping_add(8)));
        let disk =
            self.drives[usize::from(drive == 2)].as_mut().filter(|_| slot == DISK_SLOT << 4)?;
        match self.memory.byte(parameters.wrapping_add(12)) {
            SEEK => {}
            READ => self.memory.write(data, disk.sector(place).ok()?),
            WRITE => disk
                .write_sector(place, self.memory.slice(data, SECTOR_SIZE).try_into().ok()?)
                .ok()?,
            _ => return None,
        }
        Some(disk.volume())
    }
}
