//! The switches that choose between main memory, auxiliary memory, the language card and ROM.

use serde::{Deserialize, Serialize};

use super::Apple2;
use super::memory::{Bank, Banking, Wiring};

/// The memory switches. All off is how the machine starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Banks {
    /// RAMRD: $200-$BFFF is read from auxiliary memory.
    pub read_auxiliary: bool,
    /// RAMWRT: and written there.
    pub write_auxiliary: bool,
    /// ALTZP: the zero page, the stack and the language card are the auxiliary ones.
    pub auxiliary_zero_page: bool,
    /// $D000-$FFFF is read from the language card, not from ROM.
    pub card_read: bool,
    /// The card's first bank is at $D000, not its second.
    pub card_bank_1: bool,
    /// The card takes no writes.
    pub card_protected: bool,
    /// The last access to the card's switches was the first of the two reads that unprotect it.
    card_primed: bool,
    /// INTCXROM: the machine's own ROM is in front of the slots'.
    pub internal_rom: bool,
    /// SLOTC3ROM: slot 3's ROM is in front of the 80-column firmware.
    pub slot_3_rom: bool,
}

impl Banks {
    /// An access to $C080-$C08F.
    pub(super) fn switch_card(&mut self, switch: u8, is_read: bool) {
        let is_odd = switch & 1 == 1;
        self.card_bank_1 = switch & 8 != 0;
        self.card_read = is_odd == (switch & 2 != 0);
        self.card_protected = !is_odd || self.card_protected && !(is_read && self.card_primed);
        self.card_primed = is_odd && is_read;
    }
}

impl Apple2 {
    /// Makes memory what [`Apple2::banks`] and the display's switches now call for.
    #[inline]
    pub fn bank_memory(&mut self) {
        self.connect_banks();
        self.memory.settle();
    }

    /// The same for the processor alone, which is quick.
    #[inline]
    pub(super) fn connect_banks(&mut self) {
        let banks = self.banks;
        self.memory.connect(Wiring {
            read: self.banking(banks.read_auxiliary, banks.card_read),
            write: self.banking(banks.write_auxiliary, !banks.card_protected),
            first_guarded_page: (self.system_start() >> 8) as u8,
        });
    }

    #[inline]
    fn banking(&self, is_auxiliary: bool, is_card: bool) -> Banking {
        let Banks { auxiliary_zero_page, card_bank_1, .. } = self.banks;
        let bank = |is_auxiliary| if is_auxiliary { Bank::AUXILIARY } else { Bank::MAIN };
        let card = |is_bank_1| match is_card {
            true => Bank::card(auxiliary_zero_page, is_bank_1),
            false => Bank::MAIN,
        };
        let usual = bank(is_auxiliary);
        let text = if self.switches.store_80 { bank(self.switches.page_2) } else { usual };
        let hi_res = if self.switches.hi_res { text } else { usual };
        [
            bank(auxiliary_zero_page),
            usual,
            text,
            usual,
            hi_res,
            usual,
            card(card_bank_1),
            card(false),
        ]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Which byte of the 128K an address reaches, worked out with no tables. `None` is ROM.
    fn cell(apple: &Apple2, address: u16, is_write: bool) -> Option<(bool, u16)> {
        let (banks, switches) = (apple.banks, apple.switches);
        let on_card = if is_write { !banks.card_protected } else { banks.card_read };
        Some(match address {
            ..0x200 => (banks.auxiliary_zero_page, address),
            0x400..0x800 if switches.store_80 => (switches.page_2, address),
            0x2000..0x4000 if switches.store_80 && switches.hi_res => (switches.page_2, address),
            0x200..0xC000 if is_write => (banks.write_auxiliary, address),
            0x200..0xC000 => (banks.read_auxiliary, address),
            _ if !on_card => return None,
            ..0xE000 if banks.card_bank_1 => (banks.auxiliary_zero_page, address - 0x1000),
            _ => (banks.auxiliary_zero_page, address),
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_address_reaches_the_bank_that_the_switches_name(
            moves in prop::collection::vec((0..24usize, any::<bool>(), 0..8usize, 1..=255u8), 200)
        ) {
            const SWITCHES: [u16; 24] = [
                0, 1, 2, 3, 4, 5, 8, 9, 0x54, 0x55, 0x56, 0x57, 0x80, 0x81, 0x82, 0x83, 0x88, 0x89,
                0x8A, 0x8B, 0x81, 0x83, 0x89, 0x8B,
            ];
            const PLACES: [u16; 8] = [0x10, 0x300, 0x400, 0x900, 0x2000, 0xBFFF, 0xD001, 0xF001];
            let mut apple = Apple2::default();
            let mut model = std::collections::HashMap::new();
            for (switch, is_settled, place, value) in moves {
                match 0xC000 + SWITCHES[switch] {
                    address @ ..0xC010 => _ = apple.write_guarded(address, 0),
                    address => _ = apple.read_guarded(address),
                }
                if is_settled {
                    apple.bank_memory();
                    apple = postcard::from_bytes(&postcard::to_stdvec(&apple).unwrap()).unwrap();
                }
                if !apple.memory.store(PLACES[place], value) {
                    apple.write_guarded(PLACES[place], value);
                }
                model.extend(cell(&apple, PLACES[place], true).map(|cell| (cell, value)));
                for address in PLACES {
                    let Some(cell) = cell(&apple, address, false) else { continue };
                    let expected = model.get(&cell).copied().unwrap_or(0);
                    prop_assert_eq!(apple.memory.mapped_byte(address), expected);
                    prop_assert!(!is_settled || apple.memory.byte(address) == expected);
                }
            }
        }
    }

    #[test]
    fn it_takes_two_reads_to_unprotect_the_card() {
        let mut banks = Banks::default();
        let mut is_protected_after = |switch, is_read| {
            banks.switch_card(switch, is_read);
            banks.card_protected
        };
        assert!(is_protected_after(0x82, true) && is_protected_after(0x83, true));
        assert!(is_protected_after(0x83, false) && is_protected_after(0x83, true));
        assert!(!is_protected_after(0x81, true) && !is_protected_after(0x81, false));
    }
}
