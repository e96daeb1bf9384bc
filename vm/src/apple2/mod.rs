//! An enhanced Apple //e, with its firmware and DOS written in Rust.
//!
//! A firmware routine is a method that takes its arguments in the 6502's registers and uses the
//! real stack. When it has to wait, or meets a hook in machine code, it gives [`Left`]: the program
//! counter and the return addresses on the stack then say all that remains to be done.

mod banks;
mod basic_system;
mod boot;
mod boot_choice;
mod bus;
mod clock;
mod cpu;
mod disk_card;
mod display;
mod dos;
mod game_port;
pub mod graphics;
mod inspect;
mod keyboard;
mod memory;
mod monitor;
mod prodos;
mod seams;
mod second_start;
mod stored;
mod traps;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trapdoor_roms::zp;

pub use banks::Banks;
pub use boot_choice::{Boot, starts_by_own_code};
pub use clock::Clock;
pub use cpu::{Flags, Mode, Registers, decode};
pub use display::Switches;
pub use game_port::GamePort;
pub use inspect::FileInUse;
pub use keyboard::Keyboard;
pub use memory::Memory;
pub use prodos::scratch_volume;
pub use second_start::Rerun;

use crate::console::Output;
use crate::disk::Disk;
use crate::{Fault, Stop};

/// The keys and characters that the firmware treats specially, with the high bit set as it has them.
pub mod key {
    /// Ctrl-C.
    pub const BREAK: u8 = 0x83;
    /// Ctrl-G.
    pub const BELL: u8 = 0x87;
    /// The left arrow.
    pub const LEFT: u8 = 0x88;
    /// The down arrow, or line feed.
    pub const DOWN: u8 = 0x8A;
    /// The up arrow.
    pub const UP: u8 = 0x8B;
    /// RETURN.
    pub const RETURN: u8 = 0x8D;
    /// Ctrl-S.
    pub const PAUSE: u8 = 0x93;
    /// The right arrow.
    pub const RIGHT: u8 = 0x95;
    /// Ctrl-X.
    pub const CANCEL: u8 = 0x98;
    /// ESC.
    pub const ESCAPE: u8 = 0x9B;
    /// The space bar.
    pub const SPACE: u8 = 0xA0;
    /// The bit that the keyboard and normal text set.
    pub const HIGH_BIT: u8 = 0x80;
}

/// Control has left a routine before its end, and goes on at the program counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Left;

/// How a routine ends: by returning to its caller, or by [`Left`].
pub type Flow<T = ()> = Result<T, Left>;

/// A firmware routine.
pub type Routine = fn(&mut Apple2) -> Flow;

/// The machine below BASIC.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Apple2 {
    /// The 64K.
    pub memory: Memory,
    /// The 6502.
    pub cpu: Registers,
    /// Steps and time.
    pub clock: Clock,
    /// The keyboard's latch.
    pub keyboard: Keyboard,
    /// The display's soft switches.
    pub switches: Switches,
    /// The disks in drives 1 and 2 of slot 6.
    pub drives: [Option<Disk>; 2],
    dos: dos::Dos,
    basic_system: basic_system::BasicSystem,
    card: monitor::Card,
    /// Whether the host has put a seed in the counter at $4E, which ProDOS must then not overwrite.
    #[serde(default)]
    pub is_seeded: bool,
    /// That seed.
    #[serde(default)]
    pub seed: u16,
    /// The memory switches.
    #[serde(default)]
    pub banks: Banks,
    /// The paddles and buttons.
    #[serde(default)]
    pub game_port: GamePort,
    #[serde(default)]
    controller: disk_card::Controller,
    /// Whose DOS a start from drive 1 brings.
    #[serde(default = "Boot::of_first_release")]
    pub boot: Boot,
    #[serde(default)]
    system: traps::System,
    /// The entry points of our DOS that a program has written over, with the bytes that were there.
    #[serde(default)]
    overwritten: BTreeMap<u16, u8>,
    /// The time spent on disks when a disk's own code was started. It is forgotten at the first key.
    #[serde(default)]
    loading_since: Option<u64>,
    #[serde(default)]
    second_start: second_start::SecondStart,
    #[serde(skip)]
    last_choice: Option<(Disk, boot_choice::Choice)>,
    /// What the host has yet to collect.
    #[serde(skip)]
    pub output: Output,
    /// Whether the host wants [`Output::scrolled`] and [`Output::seams`].
    #[serde(skip)]
    pub notes_scrolling: bool,
    /// The row's address and the column of the line's last character, while it does.
    #[serde(skip)]
    last_printed: Option<(u16, u8)>,
    /// Why the present run must end, once it must.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Apple2 {
    /// Presses a key, given as ASCII.
    pub fn press(&mut self, key: u8) {
        self.keyboard.press(key);
        self.game_port.note_key(key | key::HIGH_BIT, self.clock.cycles);
        self.second_start.note_key(key, self.drives[0].as_ref());
        self.loading_since = None;
        if self.is_seeded && self.runs_own_code() && self.is_waiting_for_key() {
            self.stir_counter();
        }
    }

    /// A disk's own DOS writes over the seed in the counter at $4E, where a real key wait makes a new one.
    fn stir_counter(&mut self) {
        self.seed = self.seed.wrapping_mul(25_173).wrapping_add(13_849);
        self.memory.set_word(zp::RND, self.seed);
    }

    /// Ends the run. The next one starts at `address`.
    pub fn stop_at(&mut self, address: u16, stop: Stop) -> Left {
        self.stop = Some(stop);
        self.jump(address)
    }

    /// Ends the run with a fault. The next one would meet it again.
    pub fn fault(&mut self, cause: String) -> Left {
        self.stop_at(self.cpu.pc, Stop::Fault(Fault(cause)))
    }
}
