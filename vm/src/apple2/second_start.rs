//! Starting again on the disk's own DOS, for a program that reaches into ours where there is nothing.
//!
//! Our DOS has no code to patch, read or call into. A program that does so on a disk that has the
//! real one is run again on that, with the keys so far, and goes on from where it had got to. That
//! is given up once a key has led to a write or the disk has been changed, so nothing is undone.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use trapdoor_roms::zp;

use super::{Apple2, Boot, Memory};
use crate::disk::{Disk, Overlay};

/// After more keys than this, a second run is too likely to go another way.
const MOST_KEYS: usize = 1000;
/// How much of the end of the transcript is kept, by which to find the place again.
const LANDMARK: usize = 40;

/// Where DOS 3.3 has code and tables, as opposed to variables, buffers and gaps.
const DOS_CODE: [Range<u16>; 6] = [
    0x9D10..0xAA4F,
    0xAAC9..0xB397,
    0xB600..0xB7DF,
    0xB800..0xBA69,
    0xBA96..0xBB00,
    0xBC56..0xBFFE,
];
/// The same for BASIC.SYSTEM.
const BASIC_SYSTEM_CODE: Range<u16> = 0x9A00..0xBB00;

/// What a second start needs, while one is possible.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SecondStart {
    origin: Option<Origin>,
    #[serde(skip)]
    is_due: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Origin {
    /// Which image was started, and what had been written to it.
    image: u32,
    overlay: Overlay,
    counter: u16,
    keys: Vec<u8>,
    /// How much has been printed since the last key, and the end of it.
    printed: usize,
    landmark: Vec<u8>,
}

impl Origin {
    fn is_unchanged(&self, disk: &Disk) -> bool {
        disk.image_checksum() == self.image && *disk.overlay() == self.overlay
    }
}

impl SecondStart {
    /// At a start on our DOS, with the disk if it has the real one.
    pub(super) fn prepare(&mut self, disk: Option<&Disk>, memory: &Memory) {
        self.origin = disk.map(|disk| Origin {
            image: disk.image_checksum(),
            overlay: disk.overlay().clone(),
            counter: memory.word(zp::RND),
            keys: Vec::new(),
            printed: 0,
            landmark: Vec::new(),
        });
    }

    pub(super) fn note_key(&mut self, key: u8, disk: Option<&Disk>) {
        self.origin.take_if(|origin| {
            origin.keys.push(key);
            (origin.printed, origin.landmark) = (0, Vec::new());
            origin.keys.len() > MOST_KEYS || !disk.is_some_and(|disk| origin.is_unchanged(disk))
        });
    }
}

/// A machine that is about to start on its disk's own DOS, and how far it has to catch up.
pub struct Rerun {
    /// The machine.
    pub apple: Apple2,
    /// The keys that it is to be given.
    pub keys: Vec<u8>,
    printed: usize,
    landmark: Vec<u8>,
}

impl Rerun {
    /// Where the part begins that is news, in what has been printed since the last key.
    pub fn news_in(&self, text: &[u8]) -> Option<usize> {
        // The two DOSes do not print quite the same as they start.
        const LEEWAY: usize = 8;
        let start = self.landmark.iter().position(|byte| !b"\n]".contains(byte));
        let Some(landmark) = start.map(|start| &self.landmark[start..]) else {
            return text
                .iter()
                .position(|byte| !b"\n]".contains(byte))
                .map(|at| at.min(self.printed));
        };
        (self.printed.saturating_sub(LEEWAY)..=text.len())
            .find(|&end| text[..end].ends_with(landmark))
    }
}

impl Apple2 {
    /// Notes what has been added to the transcript since it had this length.
    pub fn note_printed(&mut self, since: usize) {
        if let Some(origin) = &mut self.second_start.origin {
            let text = &self.output.text[since..];
            origin.printed += text.len();
            origin.landmark.extend(&text[text.len().saturating_sub(LANDMARK)..]);
            origin.landmark.drain(..origin.landmark.len().saturating_sub(LANDMARK));
        }
    }

    /// Whether the program has done what only the disk's own DOS can answer.
    #[inline]
    pub fn wants_second_start(&self) -> bool {
        self.second_start.is_due
    }

    /// The machine for that.
    pub fn second_start(&mut self) -> Option<Rerun> {
        let Origin { overlay, counter, keys, printed, landmark, .. } =
            std::mem::take(&mut self.second_start).origin?;
        let mut disk = self.drives[0].clone()?;
        disk.set_overlay(overlay).ok()?;
        let mut apple = Self::new(disk);
        apple.memory.set_word(zp::RND, counter);
        (apple.boot, apple.is_seeded, apple.seed) = (Boot::Disk, self.is_seeded, self.seed);
        apple.game_port.has_joystick = self.game_port.has_joystick;
        apple.drives[1] = self.drives[1].clone();
        Some(Rerun { apple, keys, printed, landmark })
    }

    /// Whether a second start is possible, and so early that it is sure to go the same way.
    pub(super) fn has_only_begun(&self) -> bool {
        const FEW_KEYS: usize = 8;
        let origin = self.second_start.origin.as_ref();
        origin.is_some_and(|origin| origin.keys.len() <= FEW_KEYS) && self.can_start_again()
    }

    fn can_start_again(&self) -> bool {
        let is_possible = |(origin, disk): (&Origin, &Disk)| {
            origin.is_unchanged(disk)
                || origin.keys.is_empty() && disk.image_checksum() == origin.image
        };
        self.second_start.origin.as_ref().zip(self.drives[0].as_ref()).is_some_and(is_possible)
    }

    /// Ends the run for a second start, if there can be one.
    pub(super) fn ask_for_second_start(&mut self) -> bool {
        self.second_start.is_due = self.can_start_again();
        if self.second_start.is_due {
            self.clock.limit = 0;
        }
        self.second_start.is_due
    }

    /// Whether the real DOS has code at an address, and could be turned to.
    fn is_code_of_dos(&self, address: u16) -> bool {
        let code = if self.runs_prodos() { &[BASIC_SYSTEM_CODE][..] } else { &DOS_CODE };
        self.second_start.origin.is_some() && code.iter().any(|range| range.contains(&address))
    }

    /// A program's read of where our DOS is. A byte that is not 0 has been put there for it.
    pub(super) fn read_from_system(&mut self, address: u16) -> Option<u8> {
        let byte = self.memory.mapped_byte(address);
        let is_missing = byte == 0 && !self.banks.read_auxiliary && self.is_code_of_dos(address);
        (!is_missing || !self.ask_for_second_start()).then_some(byte)
    }

    /// A program's write to where our DOS is. False if the run has to stop.
    pub(super) fn write_to_system(&mut self, address: u16, value: u8) -> bool {
        if !self.banks.write_auxiliary {
            if self.is_code_of_dos(address) && self.ask_for_second_start() {
                return false;
            }
            if self.routine(address).is_some() {
                self.overwritten.entry(address).or_insert(self.memory.bank_byte(address, false));
            }
        }
        self.memory.set_mapped_byte(address, value);
        true
    }
}
