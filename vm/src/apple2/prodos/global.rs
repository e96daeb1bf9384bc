//! The system global page, $BF00 to $BFFF.

use trapdoor_roms::image::{JMP, RTS};

use super::Memory;

/// The entry point of every call.
pub const MLI: u16 = 0xBF00;
/// The unit last used.
pub const DEVNUM: u16 = 0xBF30;
/// The number of devices less one, then their units.
pub const DEVCNT: u16 = 0xBF31;
/// One bit a page, highest bit first: set where nothing may be loaded.
pub const BITMAP: u16 = 0xBF58;
/// The date, then the time. With no clock they stay as a program sets them.
pub const DATE: u16 = 0xBF90;
/// The level that OPEN gives a file.
pub const LEVEL: u16 = 0xBF94;
/// What machine this is, then which slots have a ROM.
pub const MACHID: u16 = 0xBF98;
/// Not zero while there is a prefix.
pub const PFIXPTR: u16 = 0xBF9A;
/// The interpreter's version, a spare byte, and the kernel's version.
pub const IVERSION: u16 = 0xBFFD;

/// Slot 6, drive 1.
pub const DRIVE_1: u8 = 0x60;
/// Slot 6, drive 2.
pub const DRIVE_2: u8 = 0xE0;
/// Slot 3, drive 2.
pub const RAM_DISK: u8 = 0xB0;
/// Every device, in the order searched.
pub const UNITS: [u8; 3] = [DRIVE_1, DRIVE_2, RAM_DISK];

/// The clock driver's entry point.
const DATETIME: u16 = 0xBF06;
const IIE_WITH_128K_AND_80_COLUMNS: u8 = 0xB2;

/// Fills the page as a boot leaves it.
pub fn install(memory: &mut Memory) {
    memory.write(MLI, &[0; 0x100]);
    memory.write(MLI, &[JMP, 0xB7, 0xBF]);
    memory.set_byte(DATETIME, RTS);
    memory.set_byte(DEVNUM, DRIVE_1);
    memory.write(DEVCNT, &[2, DRIVE_2, DRIVE_1, RAM_DISK | 0x0F]);
    memory.write(MACHID, &[IIE_WITH_128K_AND_80_COLUMNS, 0xFE]);
    memory.write(IVERSION, &[7, 0, 0x24]);
    mark(memory, [0..=1, 4..=7, 0x9A..=0xB9, 0xBE..=0xBF].into_iter().flatten(), true);
}

/// Marks BASIC.SYSTEM's pages as free, for a system program that takes its place.
pub fn release_interpreter(memory: &mut Memory) {
    mark(memory, 0x9A..=0xBE, false);
}

/// Marks the pages of an open file's buffer as taken or free. A buffer at 0 stands for none.
pub fn mark_buffer(memory: &mut Memory, buffer: u16, is_taken: bool) {
    if buffer != 0 {
        mark(memory, buffer >> 8..=(buffer >> 8) + 3, is_taken);
    }
}

fn mark(memory: &mut Memory, pages: impl Iterator<Item = u16>, is_taken: bool) {
    for (address, bit) in pages.filter(|&page| page < 0xC0).map(bitmap_place) {
        memory.set_byte(address, memory.byte(address) & !bit | if is_taken { bit } else { 0 });
    }
}

/// The date and the time, as a directory holds them.
pub fn now(memory: &Memory) -> [u16; 2] {
    [memory.word(DATE), memory.word(DATE + 2)]
}

/// Whether a file may be read into these bytes.
pub fn is_free(memory: &Memory, start: u16, length: usize) -> bool {
    let end = usize::from(start) + length;
    let page_is_free = |page| {
        let (address, bit) = bitmap_place(page);
        page < 0xC0 && memory.byte(address) & bit == 0
    };
    length == 0 || (start >> 8..end.div_ceil(0x100) as u16).all(page_is_free)
}

fn bitmap_place(page: u16) -> (u16, u8) {
    (BITMAP + page / 8, 0x80 >> (page % 8))
}
