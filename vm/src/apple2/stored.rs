//! A machine as it is saved. The ROM is not its state, so one that is read gets this release's.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use trapdoor_roms::{card, zp};

use super::Apple2;
use super::traps::{ROM, ROM_START};

impl Apple2 {
    pub(super) fn install_rom(&mut self) {
        self.memory.burn(ROM_START, &ROM[..ROM.len() - size_of::<u32>()]);
    }

    /// The first release had only the text page of auxiliary memory, which changed places with the main one.
    fn adopt_text_page(&mut self, hidden: &[u8]) {
        let shown = self.memory.slice(zp::TEXT_PAGE, hidden.len()).to_vec();
        let is_auxiliary_shown = self.switches.store_80 && self.switches.page_2;
        for (page, is_auxiliary) in
            [(&shown[..], is_auxiliary_shown), (hidden, !is_auxiliary_shown)]
        {
            for (address, &byte) in (zp::TEXT_PAGE..).zip(page) {
                if self.memory.bank_byte(address, is_auxiliary) != byte {
                    self.memory.set_bank_byte(address, is_auxiliary, byte);
                }
            }
        }
    }
}

impl Serialize for Apple2 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Apple2 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut apple = Self::deserialize(deserializer)?;
        if let Some(page) = apple.card.hidden_page.take() {
            apple.adopt_text_page(&page[..]);
        }
        let has_blocks = apple.memory.byte(card::ABILITIES) != 0;
        apple.install_rom();
        apple.mark_card(has_blocks);
        apple.bank_memory();
        Ok(apple)
    }
}
