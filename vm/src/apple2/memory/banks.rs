//! The rest of the 128K: auxiliary memory and the language card, and which of them an address reaches.
//!
//! Outside machine code, the flat 64K holds whatever the processor reads. Machine code may switch
//! banks at every other instruction, so there a switch changes only the tables of pages, and the
//! bytes change places once it is left.
//!
//! | in the hidden store | belongs |
//! | --- | --- |
//! | $00000-$0BFFF | auxiliary memory |
//! | $0C000-$0FFFF | the main language card: bank 1, bank 2, then $E000 on |
//! | $10000-$13FFF | the auxiliary language card |
//!
//! While one of these is in the flat 64K, the main memory or ROM that it displaced has its place here.

use std::ops::Range;

use super::Memory;

pub(super) const HIDDEN_SIZE: usize = 0x1_4000;

/// The stretches of pages that are switched as one.
const REGIONS: [Range<usize>; 8] = [
    0x00..0x02,
    0x02..0x04,
    0x04..0x08,
    0x08..0x20,
    0x20..0x40,
    0x40..0xC0,
    0xD0..0xE0,
    0xE0..0x100,
];
const ZERO_PAGE: usize = 0;
const FIRST_OF_CARD: usize = 6;
const SWITCH_PAGE: usize = 0xC0;

/// What can be at an address. Its number tells how far from that address it lies in the hidden store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::apple2) struct Bank(u8);

impl Bank {
    /// Main memory or, from $C100, ROM.
    pub const MAIN: Self = Self(0);
    pub const AUXILIARY: Self = Self(2);

    /// The language card. Only $D000-$DFFF has a bank 1.
    pub fn card(is_auxiliary: bool, is_bank_1: bool) -> Self {
        Self(2 + 4 * u8::from(is_auxiliary) - u8::from(is_bank_1))
    }

    #[inline(always)]
    fn index(self, address: usize) -> usize {
        (address + (usize::from(self.0) << 12)).wrapping_sub(0x2000)
    }
}

/// A bank for each region: the zero page and stack, $200, text page 1, $800, hi-res page 1, $4000, $D000, $E000.
pub(in crate::apple2) type Banking = [Bank; REGIONS.len()];

/// All that decides where an address leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::apple2) struct Wiring {
    pub read: Banking,
    /// [`Bank::MAIN`] from $D000 is ROM, and takes no writes.
    pub write: Banking,
    /// From this page to $BF, the bus wants to see each access.
    pub first_guarded_page: u8,
}

/// In the tables: the page is in the flat 64K. Any other small number is a [`Bank`].
const FLAT: u8 = 0;
/// In the tables: the page is the bus's business.
const GUARDED: u8 = 0xFF;

/// Where each page is at the moment.
#[derive(Clone)]
pub(super) struct Pages {
    /// What the tables were made from.
    wiring: Option<Wiring>,
    /// What the flat 64K holds.
    shown: Banking,
    read: [u8; 256],
    write: [u8; 256],
    /// Whether an instruction there is simply the flat bytes, with no chance of being firmware.
    is_plain: [bool; 256],
}

impl Default for Pages {
    fn default() -> Self {
        let guarded = [GUARDED; 256];
        Self {
            wiring: None,
            shown: Banking::default(),
            read: guarded,
            write: guarded,
            is_plain: [false; 256],
        }
    }
}

impl Pages {
    /// Where a bank of a region is: [`FLAT`], or in whose place in the hidden store.
    #[inline]
    fn place(&self, region: usize, bank: Bank) -> u8 {
        match bank {
            _ if bank == self.shown[region] => FLAT,
            Bank::MAIN => self.shown[region].0,
            _ => bank.0,
        }
    }

    pub(super) fn shown_bytes(&self) -> [u8; REGIONS.len()] {
        self.shown.map(|bank| bank.0)
    }

    /// The inverse of [`Self::shown_bytes`], unless a region cannot have such a bank.
    pub(super) fn showing(bytes: &[u8]) -> Option<Self> {
        let shown = <[u8; REGIONS.len()]>::try_from(bytes).ok()?.map(Bank);
        let is_possible = |(region, bank): (usize, &Bank)| {
            let cards = [false, true].map(|aux| [false, true].map(|one| Bank::card(aux, one)));
            [Bank::MAIN, Bank::AUXILIARY].contains(bank)
                || region >= FIRST_OF_CARD && cards.as_flattened().contains(bank)
        };
        shown.iter().enumerate().all(is_possible).then(|| Self { shown, ..Self::default() })
    }
}

impl Memory {
    /// The byte that the processor reads, unless that is the bus's business.
    #[inline(always)]
    pub(in crate::apple2) fn read(&self, address: u16) -> Option<u8> {
        match self.pages.read[usize::from(address >> 8)] {
            FLAT => Some(self.byte(address)),
            GUARDED => None,
            place => Some(self.byte_in(place, address)),
        }
    }

    /// Writes as the processor does. False if that is the bus's business.
    #[inline(always)]
    pub(in crate::apple2) fn store(&mut self, address: u16, value: u8) -> bool {
        match self.pages.write[usize::from(address >> 8)] {
            FLAT => self.set_byte(address, value),
            GUARDED => return false,
            place => self.set_byte_in(place, address, value),
        }
        true
    }

    /// The bytes of an instruction, lowest first, if there is nothing to look out for at its address.
    #[inline(always)]
    pub(in crate::apple2) fn plain_instruction(&self, address: u16) -> Option<u32> {
        self.pages.is_plain[usize::from(address >> 8)]
            .then(|| u32::from_le_bytes(self.array(address)))
    }

    /// The bytes of an instruction that lies within one page, unless that is the bus's business.
    #[inline(always)]
    pub(in crate::apple2) fn banked_instruction(&self, address: u16) -> Option<u32> {
        let bytes = match self.pages.read[usize::from(address >> 8)] {
            _ if address as u8 > 0xFC => return None,
            FLAT => self.array(address),
            GUARDED => return None,
            place => *self.hidden.get(Bank(place).index(address.into())..)?.first_chunk()?,
        };
        Some(u32::from_le_bytes(bytes))
    }

    /// The byte that is switched in at an address, guarded or not. It throws no switch.
    #[inline]
    pub(in crate::apple2) fn mapped_byte(&self, address: u16) -> u8 {
        let (Some(region), Some(wiring)) = (region_of(address), &self.pages.wiring) else {
            return self.byte(address);
        };
        self.byte_in(self.pages.place(region, wiring.read[region]), address)
    }

    /// Writes to what is switched in at an address, guarded or not, unless that is ROM.
    pub(in crate::apple2) fn set_mapped_byte(&mut self, address: u16, value: u8) {
        let Some(region) = region_of(address) else { return };
        let bank = self.pages.wiring.unwrap_or_default().write[region];
        if region < FIRST_OF_CARD || bank != Bank::MAIN {
            self.set_byte_in(self.pages.place(region, bank), address, value);
        }
    }

    /// A byte of main or auxiliary memory, whatever the switches say. From $C000 it is what is switched in.
    #[inline]
    pub fn bank_byte(&self, address: u16, auxiliary: bool) -> u8 {
        match self.ram_place(address, auxiliary) {
            Some(place) => self.byte_in(place, address),
            None => self.mapped_byte(address),
        }
    }

    /// The counterpart of [`Self::bank_byte`].
    #[inline]
    pub fn set_bank_byte(&mut self, address: u16, auxiliary: bool, value: u8) {
        match self.ram_place(address, auxiliary) {
            Some(place) => self.set_byte_in(place, address, value),
            None => self.set_mapped_byte(address, value),
        }
    }

    #[inline]
    fn ram_place(&self, address: u16, auxiliary: bool) -> Option<u8> {
        let region = region_of(address).filter(|&region| region < FIRST_OF_CARD)?;
        Some(self.pages.place(region, if auxiliary { Bank::AUXILIARY } else { Bank::MAIN }))
    }

    #[inline(always)]
    fn byte_in(&self, place: u8, address: u16) -> u8 {
        match place {
            FLAT => self.byte(address),
            _ => self.hidden.get(Bank(place).index(address.into())).copied().unwrap_or(0),
        }
    }

    #[inline]
    fn set_byte_in(&mut self, place: u8, address: u16, value: u8) {
        match place {
            FLAT => self.set_byte(address, value),
            _ => self.hidden_store()[Bank(place).index(address.into())] = value,
        }
    }

    /// The hidden store, which a machine that never switches banks does without.
    #[inline]
    fn hidden_store(&mut self) -> &mut [u8] {
        if self.hidden.is_empty() {
            self.hidden = vec![0; HIDDEN_SIZE];
        }
        &mut self.hidden
    }

    /// Leads addresses as the wiring says. Of the flat 64K, only the zero page and the stack follow at once.
    pub(in crate::apple2) fn connect(&mut self, wiring: Wiring) {
        if self.pages.wiring.replace(wiring) != Some(wiring) {
            self.show(ZERO_PAGE, wiring.read[ZERO_PAGE]);
            self.fill_tables(wiring);
        }
    }

    /// Brings all that the processor reads into the flat 64K.
    #[inline]
    pub(in crate::apple2) fn settle(&mut self) {
        if let Some(wiring) = self.pages.wiring.filter(|wiring| wiring.read != self.pages.shown) {
            (0..).zip(wiring.read).for_each(|(region, bank)| self.show(region, bank));
            self.fill_tables(wiring);
        }
    }

    fn show(&mut self, region: usize, bank: Bank) {
        let old = std::mem::replace(&mut self.pages.shown[region], bank);
        let bytes = REGIONS[region].start << 8..REGIONS[region].end << 8;
        for moved in [old, bank].into_iter().filter(|&moved| old != bank && moved != Bank::MAIN) {
            self.writable(bytes.start as u16, bytes.len());
            self.hidden_store();
            let hidden = &mut self.hidden[moved.index(bytes.start)..][..bytes.len()];
            self.bytes[bytes.clone()].swap_with_slice(hidden);
        }
    }

    fn fill_tables(&mut self, wiring: Wiring) {
        let pages = &mut self.pages;
        let mut next_is_plain = false;
        for (region, range) in REGIONS.into_iter().enumerate().rev() {
            let is_card = region >= FIRST_OF_CARD;
            let [read, write] =
                [wiring.read, wiring.write].map(|of| pages.place(region, of[region]));
            let is_rom = is_card && wiring.write[region] == Bank::MAIN;
            let is_plain = read == FLAT && !is_card;
            pages.read[range.clone()].fill(read);
            pages.write[range.clone()].fill(if is_rom { GUARDED } else { write });
            pages.is_plain[range.clone()].fill(is_plain);
            // An instruction at the end of a region may reach into the next.
            pages.is_plain[range.end - 1] &= std::mem::replace(&mut next_is_plain, is_plain);
        }
        // CHRGET is there.
        pages.is_plain[0] = false;
        let guarded = usize::from(wiring.first_guarded_page).min(SWITCH_PAGE)..SWITCH_PAGE;
        pages.read[guarded.clone()].fill(GUARDED);
        pages.write[guarded.clone()].fill(GUARDED);
        pages.is_plain[guarded].fill(false);
    }

    /// Puts whole pages, or a part of one, in the ROM. They stay there if the language card is in front of it.
    pub(in crate::apple2) fn burn(&mut self, address: u16, bytes: &[u8]) {
        for (address, page) in (address..=u16::MAX).step_by(256).zip(bytes.chunks(256)) {
            let place = region_of(address).map(|region| self.pages.place(region, Bank::MAIN));
            let rom = match place.unwrap_or(FLAT) {
                FLAT => &mut self.bytes[address.into()..],
                place => &mut self.hidden_store()[Bank(place).index(address.into())..],
            };
            rom[..page.len()].copy_from_slice(page);
        }
    }
}

#[inline]
fn region_of(address: u16) -> Option<usize> {
    REGIONS.iter().position(|pages| pages.contains(&usize::from(address >> 8)))
}
