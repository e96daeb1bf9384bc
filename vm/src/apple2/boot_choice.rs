//! Whether a disk starts by its own code or on our DOS.
//!
//! Ours stands in for the DOS 3.3 and BASIC.SYSTEM that Apple shipped, because it is fast and lets
//! the host see files. It also starts a disk that has a program but no DOS. Any other runs its own.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use trapdoor_roms::dos;

use super::Apple2;
use super::disk_card::is_prodos_boot_block;
use crate::Stop;
use crate::disk::prodos::{self, Name, file_type};
use crate::disk::{Disk, SECTOR_SIZE, TrackSector, dos33};

/// Whose DOS a start from drive 1 brings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Boot {
    /// Ours where it does as well as the disk's.
    #[default]
    Auto,
    /// The disk's.
    Disk,
    /// Ours.
    Builtin,
}

impl Boot {
    /// What a game goes on with that was stored before there was a choice.
    pub fn of_first_release() -> Self {
        Self::Builtin
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Start {
    Dos,
    BasicSystem,
    /// Our kernel, and this file of the volume.
    SystemProgram(Name),
    OwnCode,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub kind: Start,
    /// Whether the disk has the DOS that ours stands in for.
    pub has_own_dos: bool,
}

/// The parts of DOS 3.3 that are the same on every disk of one release, by their place in memory.
const CONSTANT_PARTS: [Range<u16>; 11] = [
    0x9D00..0x9D02,
    0x9D10..0x9D56,
    0x9D84..0x9E42,
    0x9E43..0xAA4F,
    0xAAB1..0xAAB3,
    0xAAFD..0xB397,
    0xB600..0xB64A,
    0xB6FD..0xB7DF,
    0xB800..0xBA69,
    0xBC56..0xBCDF,
    0xBD00..0xBFA8,
];
/// Their CRC-32 in the releases of 1980 and 1983, each as a master and as INIT writes it.
const STANDARD_DOS: [u32; 4] = [0xDA14_CB41, 0x2BE7_D84A, 0xF9A4_D684, 0xF2EA_33C6];
/// The pages from here to the end of DOS are a disk's first sectors. The others follow.
const FIRST_ON_DISK: u16 = 0xB600;
/// A master has two sectors between those and the rest.
const SECTORS_BEFORE_REST: u16 = 12;
/// A DOS is in memory and has come to BASIC well within this.
const TRIAL_STEPS: u64 = 3_000_000;
/// Less than a sector takes, since a DOS loads downward and ends on track 0 again.
const STEPS_PER_LOOK: u64 = 1000;

/// Whether a disk that is left to [`Boot::Auto`] starts by its own code.
pub fn starts_by_own_code(disk: &Disk) -> bool {
    choose(Some(disk), Boot::Auto).kind == Start::OwnCode
}

impl Apple2 {
    /// How drive 1 starts. The last answer is kept, since a program may restart without end.
    pub(super) fn choose_start(&mut self) -> Choice {
        let Some(disk) = self.drives[0].as_ref().filter(|_| self.boot == Boot::Auto) else {
            return choose(self.drives[0].as_ref(), self.boot);
        };
        self.last_choice.take_if(|(known, _)| !known.is_clone_of(disk));
        self.last_choice.get_or_insert_with(|| (disk.clone(), choose(Some(disk), Boot::Auto))).1
    }
}

fn choose(disk: Option<&Disk>, boot: Boot) -> Choice {
    let plain = |kind| Choice { kind, has_own_dos: false };
    let Some(disk) = disk else {
        return plain(if boot == Boot::Builtin { Start::Dos } else { Start::OwnCode });
    };
    let is_prodos = prodos::is_present(disk) && !dos33::is_present(disk);
    match boot {
        Boot::Disk => plain(Start::OwnCode),
        Boot::Builtin if is_prodos => plain(Start::BasicSystem),
        Boot::Builtin => plain(Start::Dos),
        Boot::Auto if is_prodos => choose_for_prodos(disk),
        Boot::Auto if !dos33::is_present(disk) => plain(Start::OwnCode),
        Boot::Auto => {
            let has_greeting = dos33::greeting(disk).is_some();
            if has_greeting && has_standard_dos(disk) {
                return Choice { kind: Start::Dos, has_own_dos: true };
            }
            plain(match try_booting(disk) {
                Trial::Loads | Trial::AsksForAnotherDisk => Start::OwnCode,
                Trial::StaysOnTrack0 if !has_greeting => Start::OwnCode,
                Trial::StaysOnTrack0 | Trial::Fails => Start::Dos,
            })
        }
    }
}

/// The kernel starts the first system file whose name ends in .SYSTEM.
fn choose_for_prodos(disk: &Disk) -> Choice {
    let root = prodos::find(disk, &[]).ok();
    let files: Vec<_> =
        root.iter().flat_map(|root| prodos::entries(disk, root).flatten()).collect();
    let of_type = |wanted| files.iter().filter(move |file| file.info.file_type == wanted);
    let systems = || of_type(file_type::SYS).map(|file| file.name);
    let has_boot_block = disk.block(0).is_ok_and(|block| block[1] != 0);
    let has_kernel = has_boot_block && systems().any(|name| name.as_bytes() == b"PRODOS");
    let first = systems().find(|name| name.as_bytes().ends_with(b".SYSTEM"));
    let kind = match first {
        Some(name) if name.as_bytes() == b"BASIC.SYSTEM" => Start::BasicSystem,
        _ if has_boot_block
            && !disk.block(0).is_ok_and(|block| is_prodos_boot_block(&block))
            && try_booting(disk) == Trial::Loads =>
        {
            Start::OwnCode
        }
        _ if has_kernel && try_booting(disk) != Trial::Fails => Start::OwnCode,
        Some(name) => Start::SystemProgram(name),
        None if of_type(file_type::BAS).next().is_some() || !has_boot_block => Start::BasicSystem,
        None => Start::OwnCode,
    };
    Choice { kind, has_own_dos: has_kernel && kind == Start::BasicSystem && first.is_some() }
}

fn has_standard_dos(disk: &Disk) -> bool {
    let byte = |address: u16| {
        let number = match address.checked_sub(FIRST_ON_DISK) {
            Some(offset) => offset >> 8,
            None => SECTORS_BEFORE_REST + ((address - dos::START) >> 8),
        } as u8;
        let sector = disk.sector(TrackSector::new(number / 16, number % 16)).ok()?;
        Some(sector[usize::from(address) % SECTOR_SIZE])
    };
    let bytes: Option<Vec<u8>> = CONSTANT_PARTS.into_iter().flatten().map(byte).collect();
    bytes.is_some_and(|bytes| STANDARD_DOS.contains(&crc32fast::hash(&bytes)))
}

#[derive(PartialEq)]
enum Trial {
    /// It loads something, and comes to BASIC or runs on.
    Loads,
    /// It is a second side, whose files are not for starting.
    AsksForAnotherDisk,
    /// Such code only says that the disk has no DOS.
    StaysOnTrack0,
    Fails,
}

/// Starts a copy of the disk by its own code, to see whether that leads anywhere.
fn try_booting(disk: &Disk) -> Trial {
    let mut apple = Apple2::new(disk.clone());
    apple.boot = Boot::Disk;
    let mut has_left_track_0 = disk.tracks() == 0;
    // Firmware counts too, since it can call itself for ever.
    while apple.stop.is_none() && apple.clock.steps < TRIAL_STEPS {
        apple.clock.steps += 1;
        apple.clock.limit = apple.clock.steps + STEPS_PER_LOOK;
        if !apple.is_firmware(apple.cpu.pc) {
            apple.run_machine_code();
        } else if let Some(routine) = apple.routine(apple.cpu.pc) {
            if routine(&mut apple).is_ok() {
                apple.return_from_subroutine();
            }
        } else {
            break;
        }
        has_left_track_0 |= apple.controller.track() > 0;
        apple.stop.take_if(|stop| *stop == Stop::BudgetSpent);
    }
    match apple.stop {
        Some(Stop::Fault(_)) => Trial::Fails,
        _ if has_left_track_0 => Trial::Loads,
        _ if asks_for_another_disk(&apple.screen().text()) => Trial::AsksForAnotherDisk,
        _ => Trial::StaysOnTrack0,
    }
}

/// Whether a boot sector's message sends the user to another disk, for another reason than the lack of a DOS.
fn asks_for_another_disk(screen: &str) -> bool {
    let screen = screen.to_ascii_uppercase();
    let has_any = |words: &[&str]| words.iter().any(|word| screen.contains(word));
    has_any(&["DISK", "SIDE"]) && !has_any(&["DOS", "BOOTABLE", "NOT BOOT", "DATA DISK"])
}
