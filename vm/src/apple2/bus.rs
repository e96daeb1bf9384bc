//! What a program meets at an address: RAM, the soft switches at $C0xx, or ROM.

use trapdoor_roms::{card, entry};

use super::Apple2;
use super::key::HIGH_BIT;
use super::memory::RAM_END;

const SLOT_ROMS: u16 = 0xC100;
/// Cycles in a video frame, and those in which the picture is drawn.
const FRAME: u64 = 17_030;
const PICTURE: u64 = 12_480;

impl Apple2 {
    /// PEEK. `None` means that the run has to stop first, as when a poll of the keyboard waits for the host.
    #[inline]
    pub fn read(&mut self, address: u16) -> Option<u8> {
        self.memory.read(address).or_else(|| {
            let byte = self.read_guarded(address);
            self.memory.settle();
            byte
        })
    }

    /// POKE.
    #[inline]
    pub fn write(&mut self, address: u16, value: u8) {
        if !self.memory.store(address, value) {
            self.write_guarded(address, value);
            self.memory.settle();
        }
    }

    /// A read of what is not plain memory.
    #[inline(never)]
    pub(super) fn read_guarded(&mut self, address: u16) -> Option<u8> {
        match address {
            RAM_END..SLOT_ROMS => self.read_switch(address as u8),
            ..RAM_END => self.read_from_system(address),
            // The marks of a card that is switched out, and of the empty slot 3, read as nothing.
            _ if address & 0xFF00 == card::START && self.banks.internal_rom => Some(0),
            _ if address & 0xFF00 == entry::EIGHTY
                && self.banks.slot_3_rom
                && !self.banks.internal_rom =>
            {
                Some(0)
            }
            _ => Some(self.memory.mapped_byte(address)),
        }
    }

    /// A write to what is not plain memory. False if the run has to stop.
    #[inline(never)]
    pub(super) fn write_guarded(&mut self, address: u16, value: u8) -> bool {
        match address {
            RAM_END..SLOT_ROMS => self.write_switch(address as u8, value),
            ..RAM_END => return self.write_to_system(address, value),
            _ => self.memory.set_mapped_byte(address, value),
        }
        true
    }

    #[inline]
    fn read_switch(&mut self, switch: u8) -> Option<u8> {
        Some(match switch {
            0xE0..=0xEF => {
                let byte = self.work_drive(switch, None);
                return self.may_go_on_loading().then_some(byte);
            }
            0x00..=0x0F => {
                self.clock.note_idling();
                return self.keyboard.poll();
            }
            0x10 => self.keyboard.clear_strobe(),
            0x11..=0x1F => u8::from(self.status(switch)) * HIGH_BIT + self.keyboard.last_key(),
            0x60..=0x6F => {
                self.clock.note_idling();
                u8::from(self.game_port.input(switch & 7, self.clock.cycles)) * HIGH_BIT
            }
            _ => {
                self.touch(switch, true);
                0
            }
        })
    }

    fn status(&mut self, switch: u8) -> bool {
        let (switches, banks) = (self.switches, self.banks);
        match switch {
            0x11 => !banks.card_bank_1,
            0x12 => banks.card_read,
            0x13 => banks.read_auxiliary,
            0x14 => banks.write_auxiliary,
            0x15 => banks.internal_rom,
            0x16 => banks.auxiliary_zero_page,
            0x17 => banks.slot_3_rom,
            0x18 => switches.store_80,
            0x19 => {
                self.clock.note_idling();
                self.clock.cycles % FRAME < PICTURE
            }
            0x1A => !switches.graphics,
            0x1B => switches.mixed,
            0x1C => switches.page_2,
            0x1D => switches.hi_res,
            0x1E => switches.alternate_characters,
            _ => switches.columns_80,
        }
    }

    fn write_switch(&mut self, switch: u8, value: u8) {
        let (switches, banks) = (&mut self.switches, &mut self.banks);
        let thrown = match switch {
            0x00 | 0x01 => &mut switches.store_80,
            0x02 | 0x03 => &mut banks.read_auxiliary,
            0x04 | 0x05 => &mut banks.write_auxiliary,
            0x06 | 0x07 => &mut banks.internal_rom,
            0x08 | 0x09 => &mut banks.auxiliary_zero_page,
            0x0A | 0x0B => &mut banks.slot_3_rom,
            0x0C | 0x0D => &mut switches.columns_80,
            0x0E | 0x0F => &mut switches.alternate_characters,
            0x10..=0x1F => {
                self.keyboard.clear_strobe();
                return;
            }
            0x80 if value == trapdoor_roms::integer::SIGNATURE[0] => return self.offer_integer(),
            0xE0..=0xEF => {
                self.work_drive(switch, Some(value));
                return;
            }
            _ => return self.touch(switch, false),
        };
        *thrown = switch & 1 == 1;
        self.connect_banks();
    }

    /// The switches that a read and a write throw alike.
    fn touch(&mut self, switch: u8, is_read: bool) {
        let on = switch & 1 == 1;
        match switch {
            0x30..=0x3F => return self.click(),
            0x50 | 0x51 => self.switches.graphics = !on,
            0x52 | 0x53 => self.switches.mixed = on,
            0x54 | 0x55 => self.switches.page_2 = on,
            0x56 | 0x57 => self.switches.hi_res = on,
            0x5E | 0x5F => self.switches.double = !on,
            0x70..=0x7F => return self.game_port.start_timers(self.clock.cycles),
            0x80..=0x8F => self.banks.switch_card(switch, is_read),
            _ => return,
        }
        self.connect_banks();
    }

    #[inline]
    fn work_drive(&mut self, switch: u8, value: Option<u8>) -> u8 {
        let byte =
            self.controller.access(switch & 0x0F, value, &mut self.drives, self.clock.cycles);
        self.clock.note_disk(self.controller.is_running());
        byte
    }

    pub(super) fn click(&mut self) {
        self.clock.note_idling();
        self.output.speaker.push(self.clock.microseconds());
    }
}
