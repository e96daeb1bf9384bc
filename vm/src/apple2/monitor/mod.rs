//! The monitor's routines and the 80-column firmware.
//!
//! To add an entry point, name it in `trapdoor_roms::entry` and give it a row in the table of the
//! module for its subject. A row also sets the registers that the ROM leaves, since programs use them.

/// A routine that always returns, from an expression in the machine and its registers.
macro_rules! returning {
    (|$apple:ident, $cpu:pat_param| $body:expr) => {
        |$apple| {
            let $cpu = $apple.cpu;
            $body;
            Ok(())
        }
    };
}

mod assemble;
mod auxiliary;
mod command;
mod disassemble;
mod eighty;
mod input;
mod interrupt;
mod output;
mod pascal;
mod print;
mod ranges;
mod screen;
mod text;

use trapdoor_roms::entry;
use trapdoor_roms::image::CHRGET;

pub(super) use eighty::Card;
pub(super) use input::WARNING_LENGTH;
pub(super) use output::CYCLES_PER_CHARACTER;

use super::{Apple2, Flags, Routine};

const CYCLES_PER_TAPE_TONE: u64 = 166_000;

pub(super) fn routine(address: u16) -> Option<Routine> {
    output::routine(address)
        .or_else(|| screen::routine(address))
        .or_else(|| input::routine(address))
        .or_else(|| print::routine(address))
        .or_else(|| ranges::routine(address))
        .or_else(|| command::routine(address))
        .or_else(|| disassemble::routine(address))
        .or_else(|| assemble::routine(address))
        .or_else(|| interrupt::routine(address))
        .or_else(|| pascal::routine(address))
        .or_else(|| hardware_routine(address))
}

fn hardware_routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::PRINTER => Apple2::print_on_paper,
        entry::EIGHTY => Apple2::start_eighty,
        entry::EIGHTY_IN => Apple2::read_keyboard,
        entry::EIGHTY_OUT => Apple2::eighty_output,
        entry::BOOT => Apple2::boot,
        entry::PWRUP => Apple2::power_up,

        entry::PREAD | entry::PREAD4 => returning!(|apple, cpu| {
            apple.cpu.y = apple.paddle(cpu.x);
            apple.cpu.load_a(0)
        }),

        entry::WAIT | entry::WAIT2 => returning!(|apple, cpu| {
            apple.wait(cpu.a);
            apple.cpu.load_a(0);
            apple.cpu.set_flag(Flags::CARRY, true)
        }),
        entry::HEADR => returning!(|apple, cpu| {
            apple.clock.idle((u64::from(cpu.a) + 1) * CYCLES_PER_TAPE_TONE)
        }),
        entry::AUXMOVE => Apple2::move_between_banks,
        entry::XFER => Apple2::jump_between_banks,
        _ if entry::RETURNS.contains(&address) => |_| Ok(()),
        _ => return None,
    })
}

impl Apple2 {
    /// WAIT, where 0 counts as 256.
    pub fn wait(&mut self, count: u8) {
        let count = u64::from(count.wrapping_sub(1)) + 1;
        self.clock.idle((26 + 27 * count + 5 * count * count) / 2);
    }

    /// Whether CHRGET is as a cold start left it, so that nobody can tell if it runs as Rust.
    #[inline(always)]
    pub fn has_plain_chrget(&self) -> bool {
        // Every PRINT asks, so it is compared as three words, which leave out TXTPTR.
        let word = |offset| u64::from_le_bytes(self.memory.array(entry::CHRGET + offset));
        let [step, tests, end] = [word(0) << 8, word(9), word(16)];
        let is_plain = step == const { plain_word(0) << 8 }
            && tests == const { plain_word(9) }
            && end == const { plain_word(16) };
        // A machine saved by the first release has zeros there.
        is_plain || step | tests | end == 0
    }
}

const fn plain_word(offset: usize) -> u64 {
    u64::from_le_bytes(*CHRGET.split_at(offset).1.first_chunk().expect("it lies within CHRGET"))
}
