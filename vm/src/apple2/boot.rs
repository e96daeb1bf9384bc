//! Switching on, and starting from drive 1: by the disk's own code, or on our DOS.

use trapdoor_roms::{entry, zp};

use super::boot_choice::Start;
use super::traps::System;
use super::{Apple2, Banks, Flags, Flow, Left, Switches};
use crate::disk::Disk;

/// What $4E and $4F hold until the host puts a seed there.
const FIRST_SEED: u16 = 0x1234;
/// Applesoft's cold start sets all of RND's seed but this last byte.
const LAST_SEED_BYTE: u8 = 0x58;
/// The disk card uses the start of page 3 as a buffer.
const BOOT_BUFFER: (u16, usize) = (0x0300, 0x56);
/// Ten minutes of a real drive. The slowest disks start in under two.
const LONGEST_LOADING: u64 = 600_000_000;
/// The stack pointer with which the ROM comes to the disk card.
const STACK_AT_BOOT: u8 = 0xFF;

impl Apple2 {
    /// A machine about to be switched on, with a disk in drive 1.
    pub fn new(disk: Disk) -> Self {
        let mut apple = Self { drives: [Some(disk), None], ..Self::default() };
        apple.install_rom();
        apple.bank_memory();
        apple.memory.set_word(zp::RND, FIRST_SEED);
        apple.memory.set_byte(zp::RNDSEED + 4, LAST_SEED_BYTE);
        apple.cpu.pc = entry::PWRUP;
        apple
    }

    /// What the ROM does before it turns to the disk.
    pub(super) fn switch_on(&mut self) {
        self.banks = Banks::default();
        self.bank_memory();
        self.memory.set_byte(zp::INVFLG, 0xFF);
        self.reset_display();
        self.show_banner();
        self.set_page_3();
    }

    pub(super) fn power_up(&mut self) -> Flow {
        self.switch_on();
        let flow = self.boot();
        if self.system == System::OfTheDisk {
            self.cpu.s = STACK_AT_BOOT;
        }
        flow
    }

    pub(super) fn boot(&mut self) -> Flow {
        self.memory.fill(BOOT_BUFFER.0, BOOT_BUFFER.1, 0);
        self.cpu.p = Flags::NO_INTERRUPTS;
        self.mark_card(self.needs_block_device());
        self.basic_system = Default::default();
        self.overwritten.clear();
        let start = self.choose_start();
        self.second_start
            .prepare(self.drives[0].as_ref().filter(|_| start.has_own_dos), &self.memory);
        self.loading_since = None;
        self.set_system(System::Builtin);
        if start.kind != Start::OwnCode {
            self.banks = Banks::default();
            self.reset_display();
        }
        let flow = match start.kind {
            Start::Dos => self.boot_dos(),
            Start::BasicSystem => self.boot_prodos(),
            Start::SystemProgram(name) => self.boot_system_program(&[name]),
            Start::OwnCode => {
                self.set_system(System::OfTheDisk);
                self.loading_since = Some(self.clock.cycles_on_disks());
                self.boot_from_disk()
            }
        };
        self.bank_memory();
        flow
    }

    /// Ends the run, because the disk's own code has got nowhere.
    pub(super) fn cannot_start(&mut self, cause: &str) -> Left {
        self.fault(format!("this disk does not start: {cause}"))
    }

    /// Gives up on a start that has come to a jump to itself, with no picture to show.
    pub(super) fn check_for_halt(&mut self) {
        const JUMP: u8 = trapdoor_roms::image::JMP;
        let ([opcode, low, high], here) =
            (self.memory.array(self.cpu.pc), self.cpu.pc.to_le_bytes());
        if self.loading_since.is_some()
            && opcode == JUMP
            && [low, high] == here
            && !self.switches.graphics
        {
            let screen = self.screen().text();
            let words = screen
                .lines()
                .filter(|row| row.trim() != "Apple //e")
                .flat_map(str::split_whitespace);
            let message: String = words.collect::<Vec<_>>().join(" ").chars().take(80).collect();
            self.cannot_start(&format!(
                "its code halts at ${:04X}, showing \"{message}\"",
                self.cpu.pc
            ));
        }
    }

    /// Gives up on a loader that has worked the drive for far longer than any start takes.
    #[inline]
    pub(super) fn may_go_on_loading(&mut self) -> bool {
        let spent = |since| self.clock.cycles_on_disks().wrapping_sub(since);
        let is_endless = self.loading_since.is_some_and(|since| spent(since) > LONGEST_LOADING);
        if is_endless {
            self.give_up_loading();
        }
        !is_endless
    }

    #[cold]
    fn give_up_loading(&mut self) {
        let track = self.controller.track();
        self.cannot_start(&format!(
            "its loader never finds what it wants on track {track}; \
            the image is damaged, or lacks the disk's copy protection"
        ));
    }

    pub(super) fn reset_display(&mut self) {
        self.turn_off_eighty();
        self.switches = Switches::default();
        self.bank_memory();
        self.set_window(0);
        self.select_output_slot(0);
        self.select_input_slot(0);
    }
}
