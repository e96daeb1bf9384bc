//! Loading a .SAV file, which is an image of memory from address 0, and the little of the monitor that lies in memory.

use super::channels::{Channel, OVERLAY_CHANNEL};
use super::{Failure, Monitor, Request, job, low};
use crate::disk::rt11::{self, Entry, Name};
use crate::disk::{BLOCK_SIZE, Disk};
use crate::pdp11::LoadError;
use crate::pdp11::binary::Image;
use crate::pdp11::cpu::{Cpu, PC, SP, word_at};

/// The devices' registers would lie above this.
pub(super) const TOP_OF_MEMORY: u16 = 0o157777;
/// Where the monitor's table of fixed offsets is. A program may have all memory below it.
pub(super) const MONITOR: u16 = 0o156000;
pub(super) const CHANNEL_TABLE: u16 = MONITOR + 4;
/// `MOV (SP)+,R1`, `MOV (SP)+,R0` and `RTI`: where a completion routine returns to.
pub(super) const AFTER_COMPLETION: u16 = MONITOR + 0o600;
/// The room that the real monitor's file routines take when they are in memory.
const FILE_ROUTINES_SIZE: u16 = 0o10000;
const DEFAULT_STACK: u16 = 0o1000;

/// The words of the monitor that are not 0, by their offset.
const FIXED_OFFSETS: &[(u16, &[u16])] = &[
    (0o262, &[rt11::TODAY]),
    (0o266, &[MONITOR - FILE_ROUTINES_SIZE]),
    // The version.
    (0o276, &[4]),
    // The console's registers, and the largest file.
    (0o304, &[0o177560, 0o177562, 0o177564, 0o177566, u16::MAX]),
    // Which device the system is on.
    (0o364, &[2]),
    (0o374, &[FILE_ROUTINES_SIZE]),
    // Where the names of the devices are, and those: TT, RK, LP and NL.
    (0o404, &[0o500]),
    (0o500, &[0o100040, 0o71070, 0o46600, 0o54540]),
    (AFTER_COMPLETION - MONITOR, &[0o12601, 0o12600, 2]),
];

/// Whether a file begins as the linker begins a .SAV file: a mostly empty block that gives a start and a size.
pub fn is_save_image(bytes: &[u8]) -> bool {
    bytes.get(..BLOCK_SIZE).is_some_and(|block| {
        let [start, limit] = [low::START, low::HIGH_LIMIT].map(|at| word_at(block, at));
        start.is_multiple_of(2)
            && (1..=limit).contains(&start)
            && loaded_blocks(block).next() == Some(0)
            && block.iter().filter(|&&byte| byte == 0).count() > BLOCK_SIZE / 2
    })
}

/// The blocks that the first block's map says hold something, from the high bit of each byte down.
fn loaded_blocks(first: &[u8]) -> impl Iterator<Item = usize> {
    (0..128)
        .filter(|block| first[usize::from(low::BLOCK_MAP) + block / 8] << (block % 8) & 0x80 != 0)
}

/// The program ready to start, and its file.
pub(super) fn load(volume: &Disk, name: Name) -> Result<(Image, Entry), LoadError> {
    let file = rt11::find(volume, name)?;
    let bytes = rt11::read_file(volume, &file)?;
    if bytes.is_empty() || word_at(&bytes, low::START) == 0 {
        return Err(LoadError::NotAProgram);
    }
    // A file that a program has written may have no map.
    let limit = word_at(&bytes, low::HIGH_LIMIT);
    let last = loaded_blocks(&bytes).last().unwrap_or(usize::from(limit) / BLOCK_SIZE);
    let needed = (last + 1) * BLOCK_SIZE;
    if limit >= MONITOR || needed > MONITOR.into() {
        return Err(LoadError::TooLarge);
    }
    let truncated = LoadError::Truncated { kind: ".SAV", needed, present: bytes.len() };
    let mut cpu = Cpu::new(false, TOP_OF_MEMORY);
    cpu.data_mut()[..needed].copy_from_slice(bytes.get(..needed).ok_or(truncated)?);
    for &(offset, words) in FIXED_OFFSETS {
        cpu.set_words(MONITOR + offset, words);
    }
    cpu.set_words(low::BUS_ERROR_VECTOR, &[0; 4]);
    // Programs read the word before the EMT handler to learn about the monitor.
    cpu.set_word(low::EMT_VECTOR, AFTER_COMPLETION);
    cpu.set_word(low::ERROR, 0);
    cpu.set_word(low::MONITOR, MONITOR);
    cpu.registers[PC] = cpu.word(low::START);
    cpu.registers[SP] = Some(cpu.word(low::STACK)).filter(|&top| top != 0).unwrap_or(DEFAULT_STACK);
    Ok((Image { name: name.to_string(), cpu }, file))
}

impl Monitor<'_, '_> {
    /// Replaces the program. One with overlays reads them itself, from its own file.
    pub(super) fn run_program(&mut self, name: Name) -> Request {
        let loaded = load(self.volume()?, name);
        let (image, file) =
            loaded.map_err(|error| Failure::Unsupported(format!("{name}: {error}")))?;
        *self.image = image;
        if self.job_has(job::OVERLAID) {
            self.assign(OVERLAY_CHANNEL, Some(Channel::of_file(&file)));
        }
        Ok(())
    }

    /// .CHAIN: runs the program that is named at 500, and hands it the rest of that block and the open channels.
    pub(super) fn chain(&mut self) -> Request {
        let handed: [u16; 96] = self.image.cpu.words(low::CHAIN_AREA);
        self.run_program(Name([handed[1], handed[2], handed[3]]))?;
        (self.state.trap_handler, self.state.float_handler) = (0, 0);
        // A program whose file has the bit set keeps its own words there.
        let keeps_its_own = self.job_has(job::CHAINED);
        let cpu = &mut self.image.cpu;
        if !keeps_its_own {
            cpu.set_words(low::CHAIN_AREA, &handed);
        }
        cpu.set_word(low::JOB_STATUS, cpu.word(low::JOB_STATUS) | job::CHAINED);
        Ok(())
    }
}
