//! The part of a Disk II controller that turns a track into nibbles, and nibbles into a track.
//!
//! A track of bits passes the head at one bit in four cycles, since copy protection depends on
//! that. A track of nibbles has no timing, so it gives the next whenever it is asked.

use serde::{Deserialize, Serialize};

use crate::disk::image::RawTrack;

const CYCLES_PER_BIT: u64 = 4;
/// After a longer time away, only the last bits decide what the latch holds.
const MOST_BITS_READ: u64 = 512;
const LONG_ABSENCE: u64 = 4000;
const WHOLE: u8 = 0x80;

/// The controller's data register, and the place on the track.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sequencer {
    pub latch: u8,
    /// The bits of the nibble that is coming in.
    partial: u8,
    /// The last bits under the head.
    recent: u8,
    /// In bits from the start of the track.
    position: usize,
    /// How many bits that track has.
    length: usize,
    /// The cycle up to which the disk has turned.
    time: u64,
    unready_reads: u8,
}

impl Sequencer {
    /// Stays at the same angle on a track of another length.
    #[inline]
    pub(super) fn move_to(&mut self, track: &RawTrack) {
        let old = std::mem::replace(&mut self.length, track.bits());
        if old != self.length || self.position >= old {
            let position = (self.position as u64).wrapping_mul(self.length as u64);
            self.position = (position / old.max(1) as u64 % self.length as u64) as usize;
        }
    }

    /// Forgets the nibble that is coming in.
    pub(super) fn clear(&mut self) {
        (self.latch, self.partial) = (0, 0);
    }

    /// Lets time pass with no track under the head.
    #[inline]
    pub(super) fn stand(&mut self, now: u64) {
        if now.wrapping_sub(std::mem::replace(&mut self.time, now)) > LONG_ABSENCE {
            self.unready_reads = 2;
        }
    }

    /// What the head makes of a place where nothing is recorded.
    pub(super) fn read_noise(&mut self, now: u64) {
        self.latch = WHOLE | noise(now) >> 2;
    }

    /// DOS tells a turning disk by a latch that changes, and would take a gap for a motor at rest.
    /// So whoever has been away finds a nibble still coming in, as on a real drive.
    #[inline]
    pub(super) fn read_nibble(&mut self, track: &RawTrack) {
        if self.unready_reads > 0 {
            self.unready_reads -= 1;
            self.latch = (track.nibble(self.position / 8) | WHOLE) >> (1 + self.unready_reads % 2);
            return;
        }
        self.latch = track.nibble(self.position / 8);
        self.advance(8);
    }

    pub(super) fn write_nibble(&mut self, track: &mut RawTrack) {
        track.set_nibble(self.position / 8, self.latch);
        self.advance(8);
    }

    /// Reads the bits that have passed. A whole nibble stays in the latch until the next has two bits.
    pub(super) fn read_bits(&mut self, track: &RawTrack, now: u64) {
        for count in 0..self.bits_until(now, MOST_BITS_READ) {
            self.recent = self.recent << 1 | u8::from(track.bit(self.position));
            self.advance(1);
            // After three zeros the drive's amplifier finds bits that are not there.
            let is_weak = self.recent & 0x0F == 0;
            let bit = if is_weak { noise(now ^ count << 20) < 77 } else { self.recent & 2 != 0 };
            self.partial = self.partial << 1 | u8::from(bit);
            if self.partial >= WHOLE {
                self.latch = std::mem::take(&mut self.partial);
            } else if self.partial > 1 {
                self.latch = self.partial;
            }
        }
    }

    pub(super) fn write_bits(&mut self, track: &mut RawTrack, now: u64) {
        for _ in 0..self.bits_until(now, self.length as u64) {
            track.set_bit(self.position, self.latch >= WHOLE);
            self.latch <<= 1;
            self.advance(1);
        }
    }

    /// How many bits have passed, after turning past all but the last `most`.
    fn bits_until(&mut self, now: u64, most: u64) -> u64 {
        let bits = now.wrapping_sub(self.time) / CYCLES_PER_BIT;
        self.time = self.time.wrapping_add(bits * CYCLES_PER_BIT);
        if bits > most {
            self.advance(((bits - most) % self.length as u64) as usize);
        }
        bits.min(most)
    }

    #[inline]
    fn advance(&mut self, bits: usize) {
        self.position += bits;
        if self.position >= self.length {
            self.position -= self.length;
        }
    }
}

/// A byte that looks random, and is the same in every run.
fn noise(time: u64) -> u8 {
    (time.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as u8
}
