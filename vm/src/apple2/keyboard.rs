//! The keyboard's latch, and the rule by which a program that polls it is given a key.

use serde::{Deserialize, Serialize};

use super::key::HIGH_BIT;

/// A program wants a key when it has looked this often with nothing printed in between.
const POLLS_PER_KEY: u16 = 1000;

/// The last key, whose high bit stays set until it is taken.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Keyboard {
    latch: u8,
    polls_since_activity: u16,
    polls: u64,
}

impl Keyboard {
    /// Latches a key.
    pub fn press(&mut self, key: u8) {
        self.latch = key | HIGH_BIT;
        self.note_activity();
    }

    /// The key that has not been taken yet, with its high bit set.
    #[inline]
    pub fn waiting(&self) -> Option<u8> {
        (self.latch >= HIGH_BIT).then_some(self.latch)
    }

    /// Marks the key as taken, and gives what the latch then reads as.
    pub fn clear_strobe(&mut self) -> u8 {
        self.latch &= !HIGH_BIT;
        self.latch
    }

    /// How often the program has read the latch.
    pub fn polls(&self) -> u64 {
        self.polls
    }

    pub(super) fn last_key(&self) -> u8 {
        self.latch & !HIGH_BIT
    }

    /// A program's read of the latch. `None` means that the host must first be asked for a key.
    pub(super) fn poll(&mut self) -> Option<u8> {
        if self.waiting().is_none() {
            if self.polls_since_activity >= POLLS_PER_KEY - 1 {
                self.note_activity();
                return None;
            }
            self.polls_since_activity += 1;
        }
        self.polls = self.polls.wrapping_add(1);
        Some(self.latch)
    }

    #[inline]
    pub(super) fn note_activity(&mut self) {
        self.polls_since_activity = 0;
    }
}
