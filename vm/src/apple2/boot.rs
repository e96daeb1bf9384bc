//! Switching on, and starting from drive 1. No boot code runs: the DOS is always ours.

use trapdoor_roms::image::IDENTIFICATION;
use trapdoor_roms::{entry, zp};

use super::key::HIGH_BIT;
use super::{Apple2, Flow, Switches};
use crate::disk::{Disk, dos33, prodos};

/// What $4E and $4F hold until the host puts a seed there.
const FIRST_SEED: u16 = 0x1234;
/// Applesoft's cold start sets all of RND's seed but this last byte.
const LAST_SEED_BYTE: u8 = 0x58;
const BANNER: &[u8] = b"Apple //e";
const BANNER_COLUMN: u16 = 15;
/// The disk card uses the start of page 3 as a buffer.
const BOOT_BUFFER: (u16, usize) = (0x0300, 0x56);

impl Apple2 {
    /// A machine about to be switched on, with a disk in drive 1.
    pub fn new(disk: Disk) -> Self {
        let mut apple = Self { drives: [Some(disk), None], ..Self::default() };
        for &(start, bytes) in IDENTIFICATION {
            (start..=u16::MAX)
                .zip(bytes)
                .for_each(|(address, &byte)| apple.memory.set_byte(address, byte));
        }
        apple.memory.set_word(zp::RND, FIRST_SEED);
        apple.memory.set_byte(zp::RNDSEED + 4, LAST_SEED_BYTE);
        apple.cpu.pc = entry::PWRUP;
        apple
    }

    pub(super) fn power_up(&mut self) -> Flow {
        self.memory.set_byte(zp::INVFLG, 0xFF);
        self.reset_display();
        self.home();
        let banner: Vec<u8> = BANNER.iter().map(|letter| letter | HIGH_BIT).collect();
        self.memory.write(zp::TEXT_PAGE + BANNER_COLUMN, &banner);
        self.boot()
    }

    pub(super) fn boot(&mut self) -> Flow {
        self.memory.fill(BOOT_BUFFER.0, BOOT_BUFFER.1, 0);
        self.cpu.p = 0;
        self.reset_display();
        let is_prodos = |disk: &Disk| prodos::is_present(disk) && !dos33::is_present(disk);
        if self.drives[0].as_ref().is_some_and(is_prodos) {
            return self.boot_prodos();
        }
        self.basic_system = Default::default();
        self.boot_dos()
    }

    pub(super) fn reset_display(&mut self) {
        self.turn_off_eighty();
        self.switches = Switches::default();
        self.bank_text_page();
        self.set_window(0);
        self.select_output_slot(0);
        self.select_input_slot(0);
    }
}
