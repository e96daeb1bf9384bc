//! What a drive's head meets: tracks of nibbles or bits, whether the image has them or only sectors.
//!
//! Sectors stay the truth wherever they can be read. A track is made from them, or has them written
//! over its own fields. What a program writes is kept as a track only if sectors cannot tell it all.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::gcr::{Code, FIVE_AND_THREE, SIX_AND_TWO};
use super::track::{self, Track};
use super::{nib, plain, woz};
use crate::disk::{DEFAULT_VOLUME, Disk, Layout, SECTOR_SIZE, STANDARD_TRACKS, Sector};

/// The places at which a head can stand.
pub const QUARTER_TRACKS: usize = 160;
/// About what a real track holds. On a longer one, formatting leaves old address fields standing, and fails.
const NIBBLES_PER_TURN: usize = 6400;
/// A track must be longer than any step along it.
const SHORTEST: usize = 64;

/// One turn of a disk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedTrack")]
pub struct RawTrack {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    bits: usize,
    /// Whether each byte is a nibble, as opposed to eight bits of the stream.
    is_framed: bool,
}

#[derive(Deserialize)]
struct UncheckedTrack {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    bits: usize,
    is_framed: bool,
}

impl TryFrom<UncheckedTrack> for RawTrack {
    type Error = &'static str;

    fn try_from(track: UncheckedTrack) -> Result<Self, Self::Error> {
        Self::new(&track.bytes, track.bits, track.is_framed)
            .ok_or("a track has an impossible length")
    }
}

impl RawTrack {
    pub(super) fn new(bytes: &[u8], bits: usize, is_framed: bool) -> Option<Self> {
        let bytes = bytes.get(..bits.div_ceil(8)).filter(|_| bits >= SHORTEST)?;
        Some(Self { bytes: bytes.to_vec(), bits, is_framed })
    }

    /// A track on which nothing is recorded.
    pub fn blank(has_bits: bool) -> Self {
        let length = if has_bits { woz::USUAL_BITS / 8 } else { nib::TRACK_SIZE };
        Self { bytes: vec![0; length], bits: 8 * length, is_framed: !has_bits }
    }

    /// Its length.
    #[inline]
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// Whether it holds whole nibbles, and so no timing.
    #[inline]
    pub fn is_framed(&self) -> bool {
        self.is_framed
    }

    /// A nibble of a track that holds them.
    #[inline]
    pub fn nibble(&self, index: usize) -> u8 {
        self.bytes[index]
    }

    /// Changes one.
    pub fn set_nibble(&mut self, index: usize, nibble: u8) {
        self.bytes[index] = nibble;
    }

    /// A bit of the stream.
    #[inline]
    pub fn bit(&self, index: usize) -> bool {
        self.bytes[index / 8] << (index % 8) >= 0x80
    }

    /// Changes one.
    pub fn set_bit(&mut self, index: usize, bit: bool) {
        let mask = 0x80 >> (index % 8);
        self.bytes[index / 8] = self.bytes[index / 8] & !mask | if bit { mask } else { 0 };
    }

    /// A sector as the card's ROM finds it, which checks nothing but the numbers and the data's checksum.
    pub fn boot_field(
        &self,
        is_thirteen: bool,
        track: Option<u8>,
        sector: u8,
    ) -> Option<BootField> {
        let code = code_for(is_thirteen);
        let values = self.place().read(&self.bytes).values_of(code, is_thirteen, track, sector)?;
        Some(BootField { code, values })
    }

    fn place(&self) -> Track {
        if self.is_framed {
            Track::of_nibbles(0, self.bits / 8)
        } else {
            Track::of_bits(0, self.bits)
        }
    }
}

fn code_for(is_thirteen: bool) -> &'static Code {
    if is_thirteen { &FIVE_AND_THREE } else { &SIX_AND_TWO }
}

/// The data field of a sector, half decoded: a value for each nibble.
pub struct BootField {
    code: &'static Code,
    values: Vec<u8>,
}

impl BootField {
    /// The nibble for each value.
    pub fn nibbles(is_thirteen: bool) -> &'static [u8] {
        &code_for(is_thirteen).nibbles
    }

    /// The values that hold the low bits of the bytes, last first.
    pub fn low_values(&self) -> Vec<u8> {
        self.values[..self.values.len() - SECTOR_SIZE].iter().rev().copied().collect()
    }

    /// Those that hold the high bits.
    pub fn high_values(&self) -> &[u8] {
        &self.values[self.values.len() - SECTOR_SIZE..]
    }

    /// The bytes.
    pub fn sector(&self) -> Sector {
        self.code.assemble(&self.values)
    }
}

/// The tracks of an image that has them.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::disk) struct Surface {
    /// For each quarter track, the key of what is read there: the first quarter at which it is.
    keys: Vec<u8>,
    tracks: BTreeMap<u8, RawTrack>,
    has_bits: bool,
}

impl Surface {
    /// From where each quarter track lies in the file.
    pub(super) fn of(file: &[u8], quarters: &[Track]) -> Self {
        let key = |track: &Track, own| {
            quarters.iter().position(|other| other == track && !track.is_empty()).unwrap_or(own)
                as u8
        };
        let keys: Vec<u8> = quarters.iter().zip(0..).map(|(track, own)| key(track, own)).collect();
        let firsts = (0..=u8::MAX).zip(quarters).filter(|&(own, _)| keys[usize::from(own)] == own);
        let tracks: BTreeMap<_, _> =
            firsts.filter_map(|(own, track)| Some((own, track.copy(file)?))).collect();
        Self { keys, has_bits: tracks.values().any(|track| !track.is_framed), tracks }
    }

    /// A disk of unreadable sectors, if the card's ROM, which is less strict, finds one to start from.
    pub(super) fn without_sectors(&self) -> Option<Disk> {
        let first = self.tracks.get(&0)?;
        first.boot_field(false, Some(0), 0).or_else(|| first.boot_field(true, None, 0))?;
        let size = usize::from(STANDARD_TRACKS) * 16 * SECTOR_SIZE;
        plain::with_size(&[], Layout::DosOrder, size, DEFAULT_VOLUME)
    }

    pub(in crate::disk) fn bytes(&self) -> impl Iterator<Item = u8> {
        self.tracks.values().flat_map(|track| track.bytes.iter().copied())
    }
}

/// The track whose sectors are read at a quarter track.
pub(super) fn nearest_track(quarter: u8) -> u8 {
    quarter.saturating_add(1) / 4
}

impl Disk {
    /// Whether its tracks are streams of bits, whose timing counts.
    #[inline]
    pub fn has_bits(&self) -> bool {
        self.base.surface.has_bits
    }

    /// Whether nothing is on it. A protected disk may have no more than one sector that can be read.
    pub fn holds_nothing(&self) -> bool {
        self.base.unreadable.is_empty() && self.is_blank()
    }

    /// What a head at a quarter track meets, if anything is recorded there.
    pub fn track_at(&self, quarter: u8) -> Option<RawTrack> {
        let key = self.key_of(quarter);
        let recorded = self.overlay.track(key).or(self.base.surface.tracks.get(&key));
        let number = nearest_track(quarter);
        let Some(mut track) = recorded.cloned() else {
            let is_made = self.base.surface.keys.is_empty() && number < self.tracks();
            let made = is_made.then(|| nib::track(self, number))?;
            return RawTrack::new(&made, 8 * NIBBLES_PER_TURN, true);
        };
        if !self.overlay.is_empty() && key == self.key_of(4 * number) {
            track::refresh(track.place(), &mut track.bytes, self, number);
        }
        Some(track)
    }

    /// Replaces a track with one that a program has written on.
    pub fn write_track(&mut self, quarter: u8, track: RawTrack) {
        let (key, number) = (self.key_of(quarter), nearest_track(quarter));
        let survey = |track: &RawTrack, disk: &Self| {
            track::survey(track.place(), &track.bytes, disk, number)
        };
        if key == self.key_of(4 * number) {
            let old = self.overlay.track(key).is_none().then(|| self.track_at(quarter)).flatten();
            let (before, after) = (old.map(|old| survey(&old, self)), survey(&track, self));
            for found in &after {
                if let Some(data) = &found.data {
                    // A track past the image's last has no sectors, and is kept whole.
                    let _off_the_disk = self.write_sector(found.address, data);
                    self.set_volume(found.volume);
                }
            }
            let is_whole = after.len() == usize::from(self.sectors_per_track())
                && after.iter().all(|found| found.data.is_some());
            let is_in_place = before.is_some_and(|before| {
                before.iter().map(track::Found::place).eq(after.iter().map(track::Found::place))
            });
            if is_whole && is_in_place {
                return;
            }
        }
        self.overlay.set_track(key, Arc::new(track));
    }

    fn key_of(&self, quarter: u8) -> u8 {
        let key = self.base.surface.keys.get(usize::from(quarter)).copied();
        key.unwrap_or(4 * nearest_track(quarter))
    }
}
