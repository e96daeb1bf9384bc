//! The routines inside DOS that programs call by their addresses.

use trapdoor_roms::{dos, zp};

use super::errors::Error;
use super::messages::{self, Piece};
use super::parse::MOST_BUFFERS;
use crate::apple2::key::SPACE;
use crate::apple2::{Apple2, Flags, Flow, Routine};
use crate::disk::SECTOR_SIZE;
use crate::disk::dos33::{self, NAME_LENGTH};

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        dos::FILE_MANAGER => |apple| {
            apple.memory.set_byte(dos::MAY_CREATE, if apple.cpu.x == 0 { 0 } else { 2 });
            apple.manage_file()
        },
        dos::FILE_MANAGER_PROPER => Apple2::manage_file,
        dos::FILE_MANAGER_DONE => Apple2::end_catalog,
        dos::CATALOG => {
            |apple| match apple.chosen_disk().and_then(|disk| messages::catalog(disk)) {
                Ok(pieces) => {
                    apple.note_chosen_disk();
                    apple.show(pieces)
                }
                Err(error) => Err(apple.dos_error(error)),
            }
        }
        dos::CLOSE_ALL => |apple| {
            apple.close_all();
            Ok(())
        },
        dos::CLEAR_NAMES => |apple| {
            apple.memory.fill(dos::FILE_NAME, 2 * NAME_LENGTH, SPACE);
            Ok(())
        },
        dos::BUILD_BUFFERS => |apple| {
            apple.dos.exec = None;
            apple.close_all();
            apple.make_buffers(apple.memory.byte(dos::MAXFILES).clamp(1, MOST_BUFFERS));
            Ok(())
        },
        dos::ERROR => {
            |apple| Err(apple.dos_error(Error::from_code(apple.cpu.a).unwrap_or(Error::Io)))
        }
        dos::PRINT_ERROR => |apple| apple.show(Piece::text(Error::message(apple.cpu.x).as_bytes())),
        dos::PRINT_NUMBER => |apple| apple.print_text(&format!("{:03}", apple.memory.byte(zp::A5))),

        dos::READ_VTOC => |apple| {
            let result = apple.read_vtoc(apple.drive_in_use());
            apple.give_result(result)
        },
        dos::WRITE_VTOC => |apple| {
            let result = apple.write_vtoc();
            apple.give_result(result)
        },
        dos::READ_CATALOG => |apple| {
            let after =
                if apple.cpu.p & Flags::CARRY == 0 { dos::VTOC } else { dos::CATALOG_SECTOR };
            let has_more = apple.read_catalog_sector(apple.drive_in_use(), after) == Ok(true);
            apple.cpu.set_flag(Flags::CARRY, !has_more);
            Ok(())
        },
        dos::READ_PAGES => Apple2::transfer_pages,
        _ => return None,
    })
}

impl Apple2 {
    fn drive_in_use(&self) -> usize {
        usize::from(self.memory.byte(dos::WORK_DISK + 1) == 2)
    }

    fn write_vtoc(&mut self) -> Result<(), Error> {
        let (drive, bytes) = (self.drive_in_use(), self.memory.slice(dos::VTOC, SECTOR_SIZE));
        let disk = self.drives[drive].as_mut().ok_or(Error::Io)?;
        disk.update_sector(dos33::VTOC, |sector| sector.copy_from_slice(bytes))
            .map_err(|_| Error::Io)
    }

    /// What a boot loads DOS with, and loaders borrow. It goes down a page and a sector at a time.
    fn transfer_pages(&mut self) -> Flow {
        const SECTOR: u16 = dos::IOB + 4;
        const PAGE: u16 = dos::IOB + 9;
        for left in (0..=self.memory.byte(dos::PAGE_COUNT).wrapping_sub(1)).rev() {
            [self.cpu.y, self.cpu.a] = dos::IOB.to_le_bytes();
            self.transfer_sector()?;
            let before = match self.memory.array(SECTOR) {
                [track, 0] => [track.wrapping_sub(1), 15],
                [track, sector] => [track, sector - 1],
            };
            self.memory.set_array(SECTOR, before);
            self.memory.set_byte(PAGE, self.memory.byte(PAGE).wrapping_sub(1));
            self.memory.set_byte(dos::PAGE_COUNT, left);
        }
        Ok(())
    }
}
