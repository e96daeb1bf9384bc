//! The volume table of contents, at track 17 sector 0, and DOS's way of choosing a free sector.
//!
//! | offset | holds |
//! | --- | --- |
//! | $01 | track and sector of the first catalog sector |
//! | $03, $06 | DOS release; volume number |
//! | $27 | pairs in a track/sector list (122) |
//! | $30, $31 | the track last allocated from; the direction of the search (1 or -1) |
//! | $34, $35, $36 | tracks; sectors a track; bytes a sector |
//! | $38 | four bytes a track: a set bit is a free sector, the last sector first |

use super::{EMPTY_SECTOR, Error, LINK, file, likely_entries, pointer, set_pointer};
use crate::disk::{Disk, MAX_TRACKS, SECTOR_SIZE, Sector, TrackSector, set_word};

pub(super) const CATALOG_TRACK: u8 = 17;
/// Where the table of contents lies.
pub const ADDRESS: TrackSector = TrackSector::new(CATALOG_TRACK, 0);
/// The tracks that INIT sets aside for DOS itself.
pub(super) const BOOT_TRACKS: u8 = 3;

const RELEASE: usize = 0x03;
const VOLUME: usize = 0x06;
const PAIRS_PER_LIST: usize = 0x27;
const LAST_TRACK: usize = 0x30;
const DIRECTION: usize = 0x31;
const TRACKS: usize = 0x34;
const SECTORS: usize = 0x35;
const SECTOR_LENGTH: usize = 0x36;
const FREE_MAP: usize = 0x38;

/// A copy of the table, with the extent of the disk that its map covers.
pub(super) struct Vtoc {
    bytes: Sector,
    tracks: u8,
    sectors: u8,
}

impl Vtoc {
    pub(super) fn read(disk: &Disk) -> Result<Self, Error> {
        let bytes = *disk.sector(ADDRESS)?;
        Ok(Self {
            bytes,
            tracks: if bytes[TRACKS] == 0 {
                disk.tracks()
            } else {
                bytes[TRACKS].min(disk.tracks())
            },
            sectors: disk.sectors_per_track(),
        })
    }

    fn write(&self, disk: &mut Disk) -> Result<(), Error> {
        Ok(disk.write_sector(ADDRESS, &self.bytes)?)
    }

    /// The offset and mask of a sector's bit.
    fn bit(&self, TrackSector { track, sector }: TrackSector) -> Option<(usize, u8)> {
        let from_top =
            self.sectors.checked_sub(sector)?.checked_sub(1).filter(|_| track < self.tracks)?;
        Some((
            FREE_MAP + 4 * usize::from(track) + usize::from(from_top / 8),
            0x80 >> (from_top % 8),
        ))
    }

    /// The volume number that INIT recorded.
    pub(super) fn volume(&self) -> u8 {
        self.bytes[VOLUME]
    }

    pub(super) fn covers(&self, address: TrackSector) -> bool {
        self.bit(address).is_some()
    }

    pub(super) fn is_free(&self, address: TrackSector) -> bool {
        self.bit(address).is_some_and(|(offset, mask)| self.bytes[offset] & mask != 0)
    }

    fn set_free(&mut self, address: TrackSector, free: bool) {
        if let Some((offset, mask)) = self.bit(address) {
            self.bytes[offset] = self.bytes[offset] & !mask | if free { mask } else { 0 };
        }
    }

    fn last_free_in(&self, track: u8) -> Option<TrackSector> {
        (0..self.sectors)
            .rev()
            .map(|sector| TrackSector::new(track, sector))
            .find(|&address| self.is_free(address))
    }

    /// Searches outwards from the catalog, up and then down, carrying on from where the last search ended.
    fn claim_next_track(&mut self) -> Option<TrackSector> {
        let mut track = self.bytes[LAST_TRACK];
        let mut step: i8 = if self.bytes[DIRECTION] < 0x80 { 1 } else { -1 };
        for _ in 0..2 * MAX_TRACKS {
            track = track.wrapping_add_signed(step);
            if track == 0 || track >= self.tracks {
                step = if track == 0 { 1 } else { -1 };
                track = CATALOG_TRACK.wrapping_add_signed(step);
            }
            if let Some(address) = self.last_free_in(track) {
                self.bytes[LAST_TRACK] = track;
                self.bytes[DIRECTION] = step as u8;
                return Some(address);
            }
        }
        None
    }
}

/// Whether the sector looks like a table of contents. DOS itself checks nothing, so one wrong field is forgiven, and
/// so is a geometry that was left as zeros, if the catalog has files.
pub(super) fn is_plausible(disk: &Disk) -> bool {
    disk.sector(ADDRESS).is_ok_and(|vtoc| {
        let signs = [
            pointer(vtoc, LINK).is_some_and(|first| disk.contains(first)),
            usize::from(vtoc[PAIRS_PER_LIST]) == file::PAIRS_PER_LIST,
            (CATALOG_TRACK + 1..=MAX_TRACKS).contains(&vtoc[TRACKS]),
            vtoc[SECTORS] == disk.sectors_per_track(),
        ];
        let lacks_geometry = vtoc[LINK] == CATALOG_TRACK && vtoc[TRACKS] == 0 && vtoc[SECTORS] == 0;
        signs.iter().filter(|&&holds| !holds).count() <= 1
            || lacks_geometry && signs[0] && likely_entries(disk).next().is_some()
    })
}

pub(super) fn format(disk: &mut Disk) -> Result<(), Error> {
    let (tracks, sectors) = (disk.tracks(), disk.sectors_per_track());
    let mut bytes = EMPTY_SECTOR;
    // DOS 3.3 leaves a 4 in the first byte, and DOS 3.2 a 2.
    (bytes[0], bytes[RELEASE]) = if sectors == 16 { (4, 3) } else { (2, 2) };
    set_pointer(&mut bytes, LINK, TrackSector::new(CATALOG_TRACK, sectors - 1));
    bytes[VOLUME] = disk.volume();
    bytes[PAIRS_PER_LIST] = file::PAIRS_PER_LIST as u8;
    bytes[LAST_TRACK] = CATALOG_TRACK;
    bytes[DIRECTION] = 1;
    bytes[TRACKS] = tracks;
    bytes[SECTORS] = sectors;
    set_word(&mut bytes, SECTOR_LENGTH, SECTOR_SIZE as u16);
    let mut vtoc = Vtoc { bytes, tracks, sectors };
    for address in disk.addresses() {
        vtoc.set_free(address, address.track >= BOOT_TRACKS && address.track != CATALOG_TRACK);
    }
    vtoc.write(disk)
}

/// How many sectors the table marks as free.
pub fn free_sectors(disk: &Disk) -> Result<usize, Error> {
    let vtoc = Vtoc::read(disk)?;
    Ok(disk.addresses().filter(|&address| vtoc.is_free(address)).count())
}

/// Takes a free sector and zeroes it. An open file uses up `track` before it moves to another.
pub(super) fn allocate(disk: &mut Disk, track: Option<u8>) -> Result<TrackSector, Error> {
    let mut vtoc = Vtoc::read(disk)?;
    let address =
        track.and_then(|track| vtoc.last_free_in(track)).or_else(|| vtoc.claim_next_track());
    let address = address.ok_or(Error::DiskFull)?;
    vtoc.set_free(address, false);
    disk.write_sector(address, &EMPTY_SECTOR)?;
    vtoc.write(disk)?;
    Ok(address)
}

pub(super) fn release(disk: &mut Disk, sectors: &[TrackSector]) -> Result<(), Error> {
    let mut vtoc = Vtoc::read(disk)?;
    for &address in sectors {
        vtoc.set_free(address, true);
    }
    vtoc.write(disk)
}
