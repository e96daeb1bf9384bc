//! What the card's ROM does for a disk that starts by its own code: reads sectors from under the
//! head, and leaves the zero page, the registers and its table as loaders expect to find them.

use trapdoor_roms::card;

use crate::apple2::{Apple2, Flags, Flow, Left};
use crate::disk::image::BootField;
use crate::disk::{Block, Layout, SECTOR_SIZE};

pub(super) const SLOT: u8 = 0x60;
/// Where a boot sector goes. Its first byte is the count of sectors, and the rest is code.
pub(super) const BOOT_SECTOR: u16 = 0x0800;
/// The same for a 13-sector disk.
const OLD_BOOT_SECTOR: u16 = 0x0300;
/// Where a sector's low bits are put, and what a nibble is added to for its value: 16 sectors, then 13.
const WORKSPACES: [(u16, u16); 2] = [(0x0300, 0x02D6), (0x0800, 0x0800)];
const CYCLES_PER_SECTOR: u64 = 13_000;

/// Whether a block starts as ProDOS's boot blocks do. For a Disk II they go on to copy and patch the card's own code.
pub(in crate::apple2) fn is_prodos_boot_block(block: &Block) -> bool {
    matches!(block[..], [1 | 3, 0x38, 0xB0, 0 | 3, ..])
}

impl Apple2 {
    /// Starts drive 1 by the code that is on it.
    pub(in crate::apple2) fn boot_from_disk(&mut self) -> Flow {
        self.controller.restart();
        self.memory.set_byte(card::SLOT, SLOT);
        self.memory.set_byte(card::SECTOR, 0);
        self.memory.set_byte(card::TRACK, 0);
        let Some(disk) = &self.drives[0] else {
            return Err(self.cannot_start("drive 1 is empty"));
        };
        let is_prodos = disk.block(0).is_ok_and(|block| is_prodos_boot_block(&block));
        if disk.layout() == Layout::Blocks || is_prodos {
            return self.boot_from_block();
        }
        // Disks made for both kinds of card have a boot sector of each kind.
        let track = disk.track_at(0);
        let has_sector = |is_thirteen| {
            track.as_ref().is_some_and(|track| track.boot_field(is_thirteen, None, 0).is_some())
        };
        let is_thirteen = !has_sector(false) && has_sector(true);
        self.controller.has_old_rom = is_thirteen;
        for (nibble, value) in BootField::nibbles(is_thirteen).iter().zip(0..) {
            self.memory
                .set_byte(WORKSPACES[usize::from(is_thirteen)].1 + u16::from(*nibble), value);
        }
        if is_thirteen { self.boot_thirteen_sectors() } else { self.read_from(0) }
    }

    /// The field of the sector that is asked for, whose low bits are left in the card's workspace.
    fn find_boot_field(&mut self, is_thirteen: bool) -> Flow<BootField> {
        let [track, sector] = [card::TRACK, card::SECTOR].map(|place| self.memory.byte(place));
        let disk = self.drives[self.controller.drive()].as_ref();
        let raw = disk.and_then(|disk| disk.track_at(self.controller.head()));
        let wanted = (!is_thirteen).then_some(track);
        let Some(field) = raw.and_then(|raw| raw.boot_field(is_thirteen, wanted, sector)) else {
            return Err(self.cannot_start(&format!("track {track} sector {sector} cannot be read")));
        };
        self.clock.spend_on_disk(CYCLES_PER_SECTOR);
        self.memory.write(WORKSPACES[usize::from(is_thirteen)].0, &field.low_values());
        // The older card looks at no track, and DOS 3.2's boot sector keeps a pointer there.
        if let Some(track) = wanted {
            self.memory.set_byte(card::FOUND_TRACK, track);
        }
        Ok(field)
    }

    pub(super) fn read_boot_sectors(&mut self) -> Flow {
        loop {
            let field = self.find_boot_field(false)?;
            self.store_bytes(self.memory.word(card::BUFFER), &field.sector());
            let next = self.memory.byte(card::SECTOR).wrapping_add(1);
            self.memory.set_byte(card::SECTOR, next);
            self.memory
                .set_byte(card::BUFFER + 1, self.memory.byte(card::BUFFER + 1).wrapping_add(1));
            self.end_if_last()?;
        }
    }

    pub(super) fn read_from(&mut self, first: u8) -> Flow {
        self.memory.set_word(card::BUFFER, BOOT_SECTOR | u16::from(first));
        self.memory.set_byte(card::SECTOR, first);
        self.memory.set_byte(card::TRACK, first);
        self.read_boot_sectors()
    }

    pub(super) fn end_if_last(&mut self) -> Flow {
        let next = self.memory.byte(card::SECTOR);
        if next < self.memory.byte(BOOT_SECTOR) {
            Ok(())
        } else {
            Err(self.enter_boot_sector(next))
        }
    }

    pub(super) fn enter_boot_sector(&mut self, sectors_read: u8) -> Left {
        (self.cpu.a, self.cpu.x, self.cpu.y) = (sectors_read, self.memory.byte(card::SLOT), 0);
        self.cpu.set_flag(Flags::ZERO | Flags::NEGATIVE, false);
        self.cpu.set_flag(Flags::CARRY, true);
        self.jump(BOOT_SECTOR + 1)
    }

    /// The older card leaves the boot sector's bytes in the order of their nibbles: five rows, each backward.
    fn boot_thirteen_sectors(&mut self) -> Flow {
        const ROW: usize = SECTOR_SIZE / 5;
        let sector = self.find_boot_field(true)?.sector();
        let shuffled = |at| if at < 5 * ROW { 5 * (ROW - 1 - at % ROW) + at / ROW } else { at };
        let mut bytes: [u8; SECTOR_SIZE] = std::array::from_fn(|at| sector[shuffled(at)]);
        // The odd byte out never gets its low bits.
        bytes[SECTOR_SIZE - 1] >>= 3;
        self.memory.write(OLD_BOOT_SECTOR, &bytes);
        self.memory.set_word(card::BUFFER, OLD_BOOT_SECTOR);
        (self.cpu.x, self.cpu.y) = (ROW as u8, 3 * ROW as u8);
        if bytes[0] != self.cpu.y {
            return Err(self.cannot_start("it has no boot sector"));
        }
        Err(self.jump(OLD_BOOT_SECTOR + 1))
    }

    /// On the newer card the same address is one byte into the reading of sectors.
    pub(super) fn read_boot_values(&mut self) -> Flow {
        if !self.controller.has_old_rom {
            return self.read_boot_sectors();
        }
        let field = self.find_boot_field(true)?;
        // The boot sector shifts the table, so that the values come out where it wants their bits.
        let nibbles = BootField::nibbles(true);
        let (workspace, table) = WORKSPACES[1];
        let shift = self.memory.byte(table + u16::from(nibbles[1])).trailing_zeros() % 8;
        let shifted = |values: &[u8]| values.iter().map(|value| value << shift).collect::<Vec<_>>();
        self.memory.write(workspace, &shifted(&field.low_values()));
        self.store_bytes(self.memory.word(card::BUFFER), &shifted(field.high_values()));
        (self.cpu.x, self.cpu.y) = (self.memory.byte(card::SLOT), 0);
        self.cpu.load_a(0);
        Ok(())
    }
}
