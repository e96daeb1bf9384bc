//! A Disk II controller's switches, at $C0E0-$C0EF, and the heads of its two drives.
//!
//! | switch, off and on | is |
//! | --- | --- |
//! | 0-7 | the four magnets that pull the head |
//! | 8, 9 | the motor |
//! | A, B | drive 2 |
//! | C, D | load the latch, not shift it |
//! | E, F | write |

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sequencer::Sequencer;
use crate::disk::Disk;
use crate::disk::image::{QUARTER_TRACKS, RawTrack};

const MOTOR_OFF: u8 = 0x8;
const SHIFT: u8 = 0xC;
/// The disk turns for a second after the motor is switched off.
const SPIN_DOWN: u64 = 1_000_000;
/// Two magnets that let go within this many cycles leave the head between them.
const INERTIA: u64 = 100;

/// The controller and its drives, without their disks.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::apple2) struct Controller {
    /// Whether the card has started a disk of 13 sectors, and so is of the older kind.
    pub(super) has_old_rom: bool,
    magnets: u8,
    /// For each drive, in quarters of a track.
    heads: [u8; 2],
    /// When a magnet last let go, and where the head was until then.
    released: Option<(u64, u8)>,
    is_second_drive: bool,
    /// The cycle until which the disk turns.
    turns_until: u64,
    is_loading: bool,
    is_writing: bool,
    sequencer: Sequencer,
    /// The track that is being written. It reaches the disk when the writing ends.
    written: Option<RawTrack>,
    #[serde(skip)]
    under_head: Option<UnderHead>,
}

/// A cache: the track at a place on a disk.
#[derive(Clone)]
struct UnderHead {
    disk: Disk,
    head: u8,
    track: Option<Arc<RawTrack>>,
}

impl Controller {
    /// Throws a switch and gives what is read there. `value` is what the processor writes, if it does.
    pub(in crate::apple2) fn access(
        &mut self,
        switch: u8,
        value: Option<u8>,
        drives: &mut [Option<Disk>; 2],
        now: u64,
    ) -> u8 {
        let disk = &mut drives[usize::from(self.is_second_drive)];
        if switch == SHIFT && !self.is_loading {
            self.turn(disk.as_ref(), now, true);
            return self.sequencer.latch;
        }
        self.turn(disk.as_ref(), now, switch == SHIFT);
        if self.is_loading && !self.is_writing {
            // It senses the notch, and no disk here is protected: writes go to the overlay.
            self.sequencer.clear();
        }
        let on = switch & 1 == 1;
        if !matches!(switch, 0xC | 0xD | 0xF) {
            self.finish_writing(disk.as_mut());
        }
        match switch {
            ..MOTOR_OFF => self.switch_magnet(switch / 2, on, now),
            MOTOR_OFF => self.turns_until = self.turns_until.min(now.saturating_add(SPIN_DOWN)),
            0x9 => self.turns_until = u64::MAX,
            0xA | 0xB => self.is_second_drive = on,
            0xC | 0xD => self.is_loading = on,
            _ => self.is_writing = on,
        }
        if let Some(value) = value.filter(|_| self.is_loading && self.is_writing) {
            self.sequencer.latch = value;
        }
        if on { 0 } else { self.sequencer.latch }
    }

    /// Whether the motor is switched on.
    pub(in crate::apple2) fn is_running(&self) -> bool {
        self.turns_until == u64::MAX
    }

    /// The whole track that the head is nearest to.
    pub(in crate::apple2) fn track(&self) -> u8 {
        self.head().saturating_add(1) / 4
    }

    pub(super) fn drive(&self) -> usize {
        self.is_second_drive.into()
    }

    pub(super) fn head(&self) -> u8 {
        self.heads[self.drive()]
    }

    /// As the card's own start leaves things: drive 1 turning, and reading track 0.
    pub(super) fn restart(&mut self) {
        *self = Self { heads: [0, self.heads[1]], turns_until: u64::MAX, ..Self::default() };
    }

    /// Brings the latch up to date. A track of nibbles moves only when `is_shifted`.
    #[inline]
    fn turn(&mut self, disk: Option<&Disk>, now: u64, is_shifted: bool) {
        let head = self.head();
        let is_turning = now < self.turns_until;
        let Some(disk) = disk.filter(|disk| is_turning && (is_shifted || disk.has_bits())) else {
            if is_turning && is_shifted && !self.is_writing {
                self.sequencer.read_noise(now);
            }
            return self.sequencer.stand(now);
        };
        let is_current = |known: &UnderHead| known.head == head && known.disk.is_clone_of(disk);
        if !self.under_head.as_ref().is_some_and(is_current) {
            let track = disk.track_at(head).map(Arc::new);
            self.under_head = Some(UnderHead { disk: disk.clone(), head, track });
        }
        let track = self.under_head.as_ref().and_then(|known| known.track.as_deref());
        let sequencer = &mut self.sequencer;
        if self.is_writing {
            let fresh = || track.cloned().unwrap_or_else(|| RawTrack::blank(disk.has_bits()));
            let track = self.written.get_or_insert_with(fresh);
            sequencer.move_to(track);
            if !track.is_framed() {
                return sequencer.write_bits(track, now);
            }
            sequencer.write_nibble(track);
        } else if let Some(track) = track {
            sequencer.move_to(track);
            if !track.is_framed() {
                return sequencer.read_bits(track, now);
            }
            sequencer.read_nibble(track);
        } else {
            sequencer.read_noise(now);
        }
        sequencer.stand(now);
    }

    fn finish_writing(&mut self, disk: Option<&mut Disk>) {
        if let Some((track, disk)) = self.written.take().zip(disk) {
            disk.write_track(self.head(), track);
        }
    }

    fn switch_magnet(&mut self, magnet: u8, on: bool, now: u64) {
        let magnets = self.magnets & !(1 << magnet) | u8::from(on) << magnet;
        if std::mem::replace(&mut self.magnets, magnets) == magnets {
            return;
        }
        let head = self.head();
        let released = std::mem::replace(&mut self.released, (!on).then_some((now, head)));
        self.heads[self.drive()] = match released {
            Some((time, before)) if magnets == 0 && now.wrapping_sub(time) < INERTIA => before,
            _ => pulled(head, magnets),
        };
    }
}

/// Where the magnets bring a head. They repeat every two tracks, and pull on either side.
fn pulled(head: u8, magnets: u8) -> u8 {
    let pull =
        |magnet: u8| i16::from(magnets >> magnet & 1) - i16::from(magnets >> (magnet + 2) & 1);
    let place = match (pull(0), pull(1)) {
        (0, 0) => return head,
        (1, across) => across,
        (0, across) => 2 * across,
        (_, across) => 4 - across,
    };
    let distance = match (place - i16::from(head)).rem_euclid(8) {
        4 => 0,
        ahead @ ..4 => ahead,
        behind => behind - 8,
    };
    (i16::from(head) + distance).clamp(0, QUARTER_TRACKS as i16 - 1) as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::image::{self, Container};
    use crate::disk::{TrackSector, dos33};

    /// A controller that is worked as a program would.
    struct Bench {
        controller: Controller,
        drives: [Option<Disk>; 2],
        now: u64,
    }

    impl Bench {
        fn new(disk: Disk) -> Self {
            let mut controller = Controller::default();
            controller.restart();
            Self { controller, drives: [Some(disk), None], now: 0 }
        }

        fn access(&mut self, cycles_later: u64, switch: u8, value: Option<u8>) -> u8 {
            self.now += cycles_later;
            self.controller.access(switch, value, &mut self.drives, self.now)
        }

        fn nibble(&mut self) -> u8 {
            self.now += 8;
            std::iter::repeat_with(|| self.access(7, SHIFT, None)).find(|&n| n >= 0x80).unwrap()
        }

        /// Reads up to the end of the next address field, and gives its track and sector.
        fn address(&mut self) -> [u8; 2] {
            while ![0xD5, 0xAA, 0x96].iter().all(|&mark| self.nibble() == mark) {}
            let [_, track, sector, _, _] =
                [(); 5].map(|()| (self.nibble() << 1 | 1) & self.nibble());
            [track, sector]
        }

        /// Writes a data field after the next sector 0, with this mark and one nibble throughout.
        fn write_field(&mut self, mark: u8, nibble: u8) {
            while self.address()[1] != 0 {}
            self.access(30, 0xD, None);
            self.access(4, 0xF, Some(0xFF));
            let field = [
                &[0xFF; 5][..],
                &[0xD5, 0xAA, mark, nibble],
                &[0x96; 341],
                &[nibble, 0xDE, 0xAA, 0xFF],
            ];
            for (index, nibble) in field.concat().into_iter().enumerate() {
                self.access(5, SHIFT, None);
                self.access(if index < 6 { 35 } else { 27 }, 0xD, Some(nibble));
            }
            self.access(5, SHIFT, None);
            self.access(20, 0xE, None);
        }
    }

    fn in_each_container() -> impl Iterator<Item = Disk> {
        let disk = dos33::empty_disk();
        let images =
            [Container::Nib, Container::Woz(2)].map(|kind| image::write(&disk, kind).unwrap());
        images.into_iter().map(|image| Disk::open(&image).unwrap()).chain([disk])
    }

    #[test]
    fn two_magnets_in_turn_move_the_head_by_a_track() {
        for mut bench in in_each_container().map(Bench::new) {
            for switch in [3, 2, 5, 4, 7, 6, 1, 0] {
                bench.access(5000, switch, None);
            }
            assert_eq!(bench.address()[0], 2);
        }
    }

    #[test]
    fn two_magnets_at_once_hold_the_head_between_them() {
        assert_eq!(
            [0b0011, 0b0010, 0b1001, 0b0100].map(|magnets| pulled(8, magnets)),
            [9, 10, 7, 8]
        );
        assert_eq!(pulled(0, 0b1000), 0);
    }

    #[test]
    fn a_written_field_becomes_a_sector_of_the_overlay() {
        for mut bench in in_each_container().map(Bench::new) {
            let before = bench.drives[0].as_ref().unwrap().overlay().len();
            bench.write_field(0xAD, 0xFF);
            let disk = bench.drives[0].as_ref().unwrap();
            assert_eq!(disk.sector(TrackSector::new(0, 0)), Ok(&[0xFF; 256]));
            assert_eq!(disk.overlay().len(), before + 1);
        }
    }

    #[test]
    fn a_field_that_is_no_sector_is_kept_as_it_was_written() {
        for mut bench in in_each_container().map(Bench::new) {
            bench.write_field(0xEE, 0xFF);
            let stored = postcard::to_stdvec(&bench.drives[0].take().unwrap()).unwrap();
            let mut bench = Bench::new(postcard::from_bytes(&stored).unwrap());
            while bench.address()[1] != 0 {}
            let next: Vec<u8> = (0..20).map(|_| bench.nibble()).collect();
            assert!(next.windows(3).any(|marks| marks == [0xD5, 0xAA, 0xEE]), "{next:02X?}");
        }
    }
}
