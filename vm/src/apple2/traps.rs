//! Which addresses run Rust. A trap belongs to what is mapped at an address: the ROM, a copy of it
//! in the language card, or a DOS of ours that nothing has replaced.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use trapdoor_roms::image;
use trapdoor_roms::{dos, entry, integer};

use super::memory::RAM_END;
use super::prodos::global::MLI;
use super::{Apple2, Left, Routine, basic_system, disk_card, monitor};

pub(super) const ROM_START: u16 = RAM_END;
const CARD_START: u16 = 0xD000;
const BASIC_SYSTEM_START: u16 = 0x9A00;
const PAGE_3: u16 = 0x0300;
const END_OF_PAGE_3: u16 = 0x0400;
const BRK: u8 = 0x00;

/// The ROM's bytes, and a few more so that a whole instruction can be read at the last.
pub(super) static ROM: LazyLock<Box<[u8; 0x4004]>> = LazyLock::new(|| {
    let mut rom = Box::new([0; 0x4004]);
    rom[..image::CONTENTS.len()].copy_from_slice(&image::CONTENTS);
    rom
});

/// The operating system that is in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum System {
    /// Our DOS 3.3, or our ProDOS with BASIC.SYSTEM.
    #[default]
    Builtin,
    /// Our ProDOS, under a system program.
    Kernel,
    /// Whatever the disk has brought.
    OfTheDisk,
}

impl Apple2 {
    /// Whether the disk's own code was started, so that any DOS is plain machine code.
    pub fn runs_own_code(&self) -> bool {
        self.system == System::OfTheDisk
    }

    /// Whether our DOS 3.3 or BASIC.SYSTEM is in memory.
    #[inline]
    pub fn has_builtin_dos(&self) -> bool {
        self.system == System::Builtin
    }

    pub(super) fn set_system(&mut self, system: System) {
        self.system = system;
        self.bank_memory();
    }

    /// Where our DOS begins. It reaches to the end of main memory.
    #[inline]
    pub(super) fn system_start(&self) -> u16 {
        match self.system {
            System::Builtin if self.runs_prodos() => BASIC_SYSTEM_START,
            System::Builtin => dos::START,
            System::Kernel => MLI,
            System::OfTheDisk => RAM_END,
        }
    }

    /// The monitor's, the disk card's or our DOS's routine at an address.
    pub fn routine(&self, address: u16) -> Option<Routine> {
        match self.system {
            _ if address >= RAM_END => self
                .crash_report(address)
                .or_else(|| monitor::routine(address))
                .or_else(|| disk_card::routine(address)),
            System::Builtin if self.runs_prodos() => basic_system::routine(address),
            System::Builtin if address == dos::FILE_MANAGER && self.has_only_begun() => {
                // Loaders go on to read the file manager's buffers, which are not all there in ours.
                Some(|apple| Err(apple.lacks_routine(dos::FILE_MANAGER)))
            }
            System::Builtin => super::dos::routine(address),
            System::Kernel => basic_system::routine(address).filter(|_| address >= MLI),
            System::OfTheDisk => None,
        }
    }

    /// Whether a jump to an address runs firmware, not the bytes that are there.
    #[inline]
    pub fn is_firmware(&self, address: u16) -> bool {
        match address {
            CARD_START.. if self.runs_integer() && self.is_in_integer(address) => true,
            CARD_START.. if self.banks.card_read => {
                self.is_copy_of_rom(address, self.bytes_at(address))
            }
            RAM_END.. => true,
            entry::CHRGET | entry::CHRGOT => self.has_plain_chrget(),
            _ if self.banks.read_auxiliary => false,
            PAGE_3..END_OF_PAGE_3 => {
                self.memory.mapped_byte(address) == BRK && self.routine(address).is_some()
            }
            _ => address >= self.system_start() && self.is_in_system(address),
        }
    }

    /// Whether an address in our DOS is an entry point, or a place where the real one has code and ours none.
    fn is_in_system(&self, address: u16) -> bool {
        let byte = self.memory.mapped_byte(address);
        match self.routine(address) {
            Some(_) => self.overwritten.get(&address).is_none_or(|&ours| ours == byte),
            None => byte == BRK,
        }
    }

    /// Whether an instruction in the language card is what the ROM has there.
    #[inline(always)]
    fn is_copy_of_rom(&self, address: u16, bytes: u32) -> bool {
        let rom =
            ROM[usize::from(address - ROM_START)..].first_chunk().copied().unwrap_or_default();
        (u32::from_le_bytes(rom) ^ bytes) << 8 == 0
    }

    /// Whether the language card may hold firmware that is no copy of the ROM.
    #[inline(always)]
    fn card_may_hold_entries(&self) -> bool {
        self.runs_integer()
    }

    /// Our routines stand in for a disk's Integer BASIC and its monitor, too. Whatever else it has loaded there runs as it is.
    fn is_in_integer(&self, address: u16) -> bool {
        integer::entry::includes(address)
            || self.memory.mapped_byte(address) == BRK
            || monitor::routine(address).is_some()
    }

    /// The bytes of the instruction at an address, lowest first, unless firmware is there.
    #[inline(always)]
    pub(super) fn instruction(&self, address: u16) -> Option<u32> {
        match self.memory.banked_instruction(address) {
            Some(bytes) if (PAGE_3..CARD_START).contains(&address) => Some(bytes),
            Some(bytes) if address >= CARD_START && !self.card_may_hold_entries() => {
                (self.banks.card_read && !self.is_copy_of_rom(address, bytes)).then_some(bytes)
            }
            _ => self.guarded_instruction(address),
        }
    }

    #[inline(never)]
    fn guarded_instruction(&self, address: u16) -> Option<u32> {
        (!self.is_firmware(address)).then(|| self.bytes_at(address))
    }

    fn bytes_at(&self, address: u16) -> u32 {
        let byte = |offset| self.memory.mapped_byte(address.wrapping_add(offset));
        u32::from_le_bytes([byte(0), byte(1), byte(2), 0])
    }

    /// A BRK that a disk has come to before any key, with no handler of its own, is the end of its start.
    /// On our DOS, the disk's own is tried first.
    fn crash_report(&self, address: u16) -> Option<Routine> {
        const BREAK_VECTOR: u16 = 0xFFFE;
        const BRKV: u16 = 0x03F0;
        let is_crash = address == self.memory.word(BREAK_VECTOR)
            && (self.loading_since.is_some() || self.has_only_begun())
            && !(1..CARD_START).contains(&self.memory.word(BRKV));
        is_crash.then_some(|apple| {
            if apple.ask_for_second_start() {
                return Err(Left);
            }
            let pushed = trapdoor_roms::zp::STACK | u16::from(apple.cpu.s.wrapping_add(2));
            let place = apple.memory.word(pushed).wrapping_sub(2);
            Err(apple.cannot_start(&format!(
                "its code crashes at ${place:04X}; it may be a data disk or a second side, \
                be for another model, or need the disk card's own ROM"
            )))
        })
    }

    /// Deals with a jump to firmware that we do not have.
    pub fn lacks_routine(&mut self, address: u16) -> Left {
        if address < RAM_END && self.ask_for_second_start() {
            return Left;
        }
        let cause = match address {
            RAM_END.. => format!("Trapdoor has no ROM routine at ${address:04X}, which was called"),
            _ => format!(
                "Trapdoor's own DOS has no routine at ${address:04X} (try `--boot disk`), which was called"
            ),
        };
        self.fault(cause)
    }
}
