//! AUXMOVE and XFER, by which programs reach the second 64K.

use trapdoor_roms::zp;

use crate::apple2::{Apple2, Flags, Flow};

/// Each switch chooses main memory, and the address after it auxiliary memory.
const READ_BANK: u16 = 0xC002;
const WRITE_BANK: u16 = 0xC004;
const ZERO_PAGE_BANK: u16 = 0xC008;
const READ_BANK_STATUS: u16 = 0xC013;
const WRITE_BANK_STATUS: u16 = 0xC014;
const READ_ROM: u16 = 0xC082;
const CYCLES_PER_BYTE: u64 = 34;

impl Apple2 {
    fn choose_bank(&mut self, switch: u16, auxiliary: bool) {
        self.write(switch + u16::from(auxiliary), 0);
    }

    /// What the monitor needs before it can show a BRK.
    pub(super) fn choose_main_memory(&mut self) {
        for switch in [READ_BANK, WRITE_BANK, ZERO_PAGE_BANK] {
            self.choose_bank(switch, false);
        }
        self.load(READ_ROM);
    }

    /// AUXMOVE, which leaves the banks and registers as they were.
    pub(super) fn move_between_banks(&mut self) -> Flow {
        let to_auxiliary = self.cpu.p & Flags::CARRY != 0;
        let [read, written] = [READ_BANK_STATUS, WRITE_BANK_STATUS].map(|at| self.load(at) >= 0x80);
        let [from, last, to] = [zp::A1, zp::A2, zp::A4].map(|pointer| self.memory.word(pointer));
        let span = last.saturating_sub(from);
        self.choose_bank(READ_BANK, !to_auxiliary);
        self.choose_bank(WRITE_BANK, to_auxiliary);
        for offset in 0..=span {
            let byte = self.load(from.wrapping_add(offset));
            self.write(to.wrapping_add(offset), byte);
        }
        self.choose_bank(READ_BANK, read);
        self.choose_bank(WRITE_BANK, written);
        self.memory.set_word(zp::A1, from.wrapping_add(span).wrapping_add(1));
        self.memory.set_word(zp::A4, to.wrapping_add(span).wrapping_add(1));
        self.clock.spend(CYCLES_PER_BYTE * u64::from(span));
        Ok(())
    }

    /// XFER. The target is carried into the bank that it jumps to.
    pub(super) fn jump_between_banks(&mut self) -> Flow {
        let target: [u8; 2] = self.memory.array(zp::XFER_TARGET);
        let auxiliary = self.cpu.p & Flags::CARRY != 0;
        self.choose_bank(READ_BANK, auxiliary);
        self.choose_bank(WRITE_BANK, auxiliary);
        (zp::XFER_TARGET..).zip(target).for_each(|(address, byte)| self.write(address, byte));
        self.choose_bank(ZERO_PAGE_BANK, self.cpu.p & Flags::OVERFLOW != 0);
        Err(self.jump(u16::from_le_bytes(target)))
    }
}
