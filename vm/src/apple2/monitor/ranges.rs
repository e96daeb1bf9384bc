//! The monitor's work on the range of memory from A1 through A2: show, copy, compare and search.

use trapdoor_roms::{entry, zp};

use crate::apple2::{Apple2, Flags, Flow, Routine};

const BYTES_IN_A_ROW: u16 = 8;
const CYCLES_PER_BYTE_MOVED: u64 = 47;

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        entry::NXTA1 => returning!(|apple, _| apple.next_in_range()),
        entry::NXTA4 => returning!(|apple, _| apple.next_in_both()),
        entry::MOVE => Apple2::move_range,
        entry::XAM8 | entry::MOD8CHK | entry::XAM | entry::DATAOUT | entry::XAM_NEXT => {
            |apple| apple.examine(apple.cpu.pc)
        }
        entry::VFY | entry::VFY_NEXT => |apple| apple.verify(apple.cpu.pc == entry::VFY_NEXT),
        entry::SEARCH | entry::SEARCH_NEXT => {
            |apple| apple.search(apple.cpu.pc == entry::SEARCH_NEXT)
        }
        // There is no cassette, so a read fails as a bad one does. A real machine would wait for ever.
        entry::TAPE_WRITE => |apple| Err(apple.jump(entry::BELL)),
        entry::TAPE_READ | entry::TAPE_READ_AT_ONCE => |apple| Err(apple.jump(entry::PRERR)),
        _ => return None,
    })
}

impl Apple2 {
    /// LDA through the banks and switches. The firmware's own look at the keyboard is no poll.
    pub(super) fn load(&mut self, address: u16) -> u8 {
        match address {
            0xC000..=0xC00F => self.keyboard.waiting().unwrap_or(self.keyboard.last_key()),
            _ => self.read(address).unwrap_or(0),
        }
    }

    /// LDA (pointer),Y.
    fn load_through(&mut self, pointer: u16) -> u8 {
        self.load(self.memory.word(pointer).wrapping_add(self.cpu.y.into()))
    }

    pub(super) fn increment(&mut self, pointer: u16) {
        self.memory.set_word(pointer, self.memory.word(pointer).wrapping_add(1));
    }

    /// NXTA1. It tells whether the range has more.
    fn next_in_range(&mut self) -> bool {
        let (difference, has_more) =
            self.memory.word(zp::A1).overflowing_sub(self.memory.word(zp::A2));
        self.increment(zp::A1);
        self.cpu.a = (difference >> 8) as u8;
        self.cpu.set_flags_by(self.memory.byte(zp::A1));
        self.cpu.set_flag(Flags::CARRY, !has_more);
        has_more
    }

    /// NXTA4.
    fn next_in_both(&mut self) -> bool {
        self.increment(zp::A4);
        self.next_in_range()
    }

    /// MOVE goes upward a byte at a time, so a copy onto itself repeats a pattern. Y offsets both ends.
    fn move_range(&mut self) -> Flow {
        // A copy that overwrites its own pointers may never reach the end.
        for _ in 0..=u16::MAX {
            let byte = self.load_through(zp::A1);
            self.write(self.memory.word(zp::A4).wrapping_add(self.cpu.y.into()), byte);
            if !self.next_in_both() {
                break;
            }
            self.clock.spend(CYCLES_PER_BYTE_MOVED);
        }
        Ok(())
    }

    /// XAM, from one of its entries.
    pub(super) fn examine(&mut self, mut at: u16) -> Flow {
        loop {
            let address = self.memory.word(zp::A1);
            at = match at {
                entry::XAM8 => {
                    self.memory.set_word(zp::A2, address | (BYTES_IN_A_ROW - 1));
                    entry::MOD8CHK
                }
                entry::MOD8CHK if !address.is_multiple_of(BYTES_IN_A_ROW) => entry::DATAOUT,
                entry::MOD8CHK | entry::XAM => {
                    self.call(entry::DATAOUT, |apple| apple.print_address("\r", address, ""))?
                }
                entry::DATAOUT => {
                    let text = format!(" {:02X}", self.load_through(zp::A1));
                    self.call(entry::XAM_NEXT, |apple| apple.print_text(&text))?
                }
                _ if self.next_in_range() => entry::MOD8CHK,
                _ => return Ok(()),
            }
        }
    }

    fn verify(&mut self, is_resumed: bool) -> Flow {
        let mut has_more = !is_resumed || self.next_in_both();
        while has_more {
            let [here, there] = [zp::A1, zp::A4].map(|pointer| self.load_through(pointer));
            if here != there {
                let (address, text) =
                    (self.memory.word(zp::A1), format!("{here:02X} ({there:02X})"));
                self.call(entry::VFY_NEXT, |apple| apple.print_address("\r", address, &text))?;
            }
            has_more = self.next_in_both();
        }
        Ok(())
    }

    /// A second byte of 0 is not looked for.
    fn search(&mut self, is_resumed: bool) -> Flow {
        let mut has_more = !is_resumed || self.next_in_range();
        while has_more {
            let (address, [first, second]) = (self.memory.word(zp::A1), self.memory.array(zp::A4));
            if self.load(address) == first
                && (second == 0 || self.load(address.wrapping_add(1)) == second)
            {
                self.call(entry::SEARCH_NEXT, |apple| apple.print_address("\r", address, ""))?;
            }
            has_more = self.next_in_range();
        }
        Ok(())
    }
}
