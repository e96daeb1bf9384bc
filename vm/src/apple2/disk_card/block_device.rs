//! The card as a ProDOS block device and a SmartPort, for volumes of any size.

use trapdoor_roms::card;

use super::boot_rom::{BOOT_SECTOR, SLOT};
use crate::apple2::{Apple2, Flags, Flow};
use crate::disk::{BLOCK_SIZE, Disk, Layout};

const STATUS: u8 = 0;
const READ: u8 = 1;
const WRITE: u8 = 2;
const FORMAT: u8 = 3;

const BAD_CALL: u8 = 0x01;
const BAD_STATUS_CODE: u8 = 0x21;
const IO_ERROR: u8 = 0x27;
const NO_DEVICE: u8 = 0x28;
const NO_DISK: u8 = 0x2F;

/// Removable, two drives, and every call.
const ABILITIES: u8 = 0x9F;
/// A SmartPort's status of a drive: blocks, written, read, on line, formatted.
const READY: u8 = 0xF8;
/// The length of its name, the name, then its type (a hard disk) and version.
const DESCRIPTION: &[u8; 21] = b"\x08TRAPDOOR        \x02\x00\x00\x01";
const CYCLES_PER_BLOCK: u64 = 5000;

impl Apple2 {
    /// Gives the card the marks of a block device, or of a Disk II.
    pub(in crate::apple2) fn mark_card(&mut self, has_blocks: bool) {
        let (kind, abilities, entry) =
            if has_blocks { (0, ABILITIES, card::BLOCK_DRIVER as u8) } else { (0x3C, 0, 0) };
        self.memory.burn(card::KIND, &[kind]);
        self.memory.burn(card::ABILITIES, &[abilities, entry]);
    }

    pub(in crate::apple2) fn needs_block_device(&self) -> bool {
        self.drives[0].as_ref().is_some_and(|disk| disk.layout() == Layout::Blocks)
    }

    /// ProDOS's boot block starts a floppy this way too, as our card has no code for it to copy.
    pub(super) fn boot_from_block(&mut self) -> Flow {
        self.mark_card(true);
        self.memory.set_array(card::COMMAND, [READ, SLOT]);
        self.memory.set_word(card::BLOCK_BUFFER, BOOT_SECTOR);
        self.memory.set_word(card::BLOCK, 0);
        let result = self.move_block(READ, 0, BOOT_SECTOR, 0);
        if result.is_err() || self.memory.byte(BOOT_SECTOR + 1) == 0 {
            return Err(self.cannot_start("it has no boot block"));
        }
        self.memory.set_word(card::BUFFER, BOOT_SECTOR + 0x100);
        self.memory.set_byte(card::SECTOR, 1);
        Err(self.enter_boot_sector(1))
    }

    pub(super) fn drive_block(&mut self) -> Flow {
        // The boot block has found its driver, and the kernel should find the card that the disk calls for.
        self.mark_card(self.needs_block_device());
        let [command, unit] = self.memory.array(card::COMMAND);
        let [buffer, block] = [card::BLOCK_BUFFER, card::BLOCK].map(|at| self.memory.word(at));
        let drive = usize::from(unit >> 7);
        if command == STATUS {
            [self.cpu.x, self.cpu.y] = self.blocks_in(drive).to_le_bytes();
        }
        let result = self.move_block(command, drive, buffer, block);
        self.answer_for_card(result)
    }

    pub(super) fn call_smartport(&mut self) -> Flow {
        let after = self.pull_word().wrapping_add(1);
        self.push_return(after.wrapping_add(3));
        let (command, list) = (self.memory.byte(after), self.memory.word(after.wrapping_add(1)));
        let [_, unit, low, high, code, block_high, block_top] = self.memory.array(list);
        let (buffer, drive) = (u16::from_le_bytes([low, high]), usize::from(unit.wrapping_sub(1)));
        let result = match (command, unit) {
            (_, 3..) => Err(NO_DEVICE),
            (STATUS, _) => self.describe(unit, code).map(|bytes| {
                self.store_bytes(buffer, &bytes);
                (self.cpu.x, self.cpu.y) = (bytes.len() as u8, 0);
            }),
            (READ | WRITE, _) if block_top != 0 => Err(IO_ERROR),
            _ => self.move_block(command, drive, buffer, u16::from_le_bytes([code, block_high])),
        };
        self.answer_for_card(result)
    }

    /// A SmartPort's status. Unit 0 is the card itself.
    fn describe(&self, unit: u8, code: u8) -> Result<Vec<u8>, u8> {
        let [low, high] = self.blocks_in(usize::from(unit.wrapping_sub(1))).to_le_bytes();
        let status = [if [low, high] == [0; 2] { READY & !0x10 } else { READY }, low, high, 0];
        match (unit, code) {
            (0, 0) => Ok(vec![2, 0, 0, 0, 0, 0, 0, 0]),
            (1.., 0) => Ok(status.to_vec()),
            (1.., 3) => Ok([&status[..], DESCRIPTION].concat()),
            _ => Err(BAD_STATUS_CODE),
        }
    }

    fn blocks_in(&self, drive: usize) -> u16 {
        let blocks = self.drives.get(drive).and_then(Option::as_ref).map_or(0, Disk::blocks);
        blocks.try_into().unwrap_or(u16::MAX)
    }

    fn move_block(&mut self, command: u8, drive: usize, buffer: u16, block: u16) -> Result<(), u8> {
        self.clock.spend_on_disk(CYCLES_PER_BLOCK);
        let disk = self.drives.get_mut(drive).ok_or(NO_DEVICE)?.as_mut().ok_or(NO_DISK)?;
        match command {
            STATUS | FORMAT => {}
            READ => {
                let bytes = disk.block(block).map_err(|_| IO_ERROR)?;
                self.store_bytes(buffer, &bytes);
            }
            WRITE => {
                let bytes: [u8; BLOCK_SIZE] =
                    std::array::from_fn(|at| self.memory.byte(buffer.wrapping_add(at as u16)));
                disk.write_block(block, &bytes).map_err(|_| IO_ERROR)?;
            }
            _ => return Err(BAD_CALL),
        }
        Ok(())
    }

    /// Stores through the banks, which may lead a write elsewhere than a read.
    pub(super) fn store_bytes(&mut self, start: u16, bytes: &[u8]) {
        (0..).zip(bytes).for_each(|(offset, &byte)| self.write(start.wrapping_add(offset), byte));
    }

    fn answer_for_card(&mut self, result: Result<(), u8>) -> Flow {
        self.cpu.load_a(result.err().unwrap_or(0));
        self.cpu.set_flag(Flags::CARRY, result.is_err());
        Ok(())
    }
}
