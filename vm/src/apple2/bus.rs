//! What a program meets at an address: RAM, the soft switches at $C0xx, or ROM.

use super::Apple2;
use super::key::HIGH_BIT;
use super::memory::RAM_END;

const SLOT_ROMS: u16 = 0xC100;
/// Cycles in a video frame, and those in which the picture is drawn.
const FRAME: u64 = 17_030;
const PICTURE: u64 = 12_480;

impl Apple2 {
    /// PEEK. `None` means that this poll of the keyboard has to wait for the host, and was not made.
    #[inline]
    pub fn read(&mut self, address: u16) -> Option<u8> {
        match address {
            RAM_END..SLOT_ROMS => self.read_switch(address as u8),
            _ => Some(self.memory.byte(address)),
        }
    }

    /// POKE.
    #[inline]
    pub fn write(&mut self, address: u16, value: u8) {
        match address {
            ..RAM_END => self.memory.set_byte(address, value),
            RAM_END..SLOT_ROMS => self.write_switch(address as u8),
            _ => {}
        }
    }

    fn read_switch(&mut self, switch: u8) -> Option<u8> {
        match switch {
            0x00..=0x0F => {
                self.clock.note_idling();
                self.keyboard.poll()
            }
            0x10 => Some(self.keyboard.clear_strobe()),
            0x11..=0x1F => {
                Some(u8::from(self.status(switch)) * HIGH_BIT + self.keyboard.last_key())
            }
            _ => {
                self.touch(switch);
                Some(0)
            }
        }
    }

    fn status(&self, switch: u8) -> bool {
        let switches = self.switches;
        match switch {
            // The language card's second bank is selected, though there is no card behind it.
            0x11 => true,
            0x18 => switches.store_80,
            0x19 => self.clock.cycles % FRAME < PICTURE,
            0x1A => !switches.graphics,
            0x1B => switches.mixed,
            0x1C => switches.page_2,
            0x1D => switches.hi_res,
            0x1E => switches.alternate_characters,
            0x1F => switches.columns_80,
            _ => false,
        }
    }

    fn write_switch(&mut self, switch: u8) {
        let on = switch & 1 == 1;
        match switch {
            0x00 | 0x01 => {
                self.switches.store_80 = on;
                self.bank_text_page();
            }
            0x0C | 0x0D => self.switches.columns_80 = on,
            0x0E | 0x0F => self.switches.alternate_characters = on,
            0x10..=0x1F => drop(self.keyboard.clear_strobe()),
            _ => self.touch(switch),
        }
    }

    /// The switches that a read and a write throw alike.
    fn touch(&mut self, switch: u8) {
        let on = switch & 1 == 1;
        match switch {
            0x30..=0x3F => self.click(),
            0x50 | 0x51 => self.switches.graphics = !on,
            0x52 | 0x53 => self.switches.mixed = on,
            0x54 | 0x55 => {
                self.switches.page_2 = on;
                self.bank_text_page();
            }
            0x56 | 0x57 => self.switches.hi_res = on,
            _ => {}
        }
    }

    pub(super) fn click(&mut self) {
        self.clock.note_idling();
        self.output.speaker.push(self.clock.microseconds());
    }
}
