//! Tracks as the drive sees them: a loop on which each sector is an address field, a gap and a data field.
//!
//! | field | nibbles |
//! | --- | --- |
//! | address | D5 AA 96 (13 sectors: D5 AA B5); volume, track, sector and their XOR, two nibbles each; DE AA EB |
//! | data | D5 AA AD; the sector in its group code; DE AA EB |

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::gcr::{Code, FIVE_AND_THREE, SIX_AND_TWO};
use super::{ImageError, RawTrack};
use crate::disk::{Disk, Layout, SECTOR_SIZE, STANDARD_TRACKS, Sector, TrackSector};

pub(super) const SYNC: u8 = 0xFF;
/// A nibble of a gap and its width. Its two extra zeros bring the drive into step.
pub(super) const GAP_NIBBLE: (u8, usize) = (SYNC, 10);

const MARK: [u8; 2] = [0xD5, 0xAA];
const DATA_MARK: u8 = 0xAD;
const EPILOGUE: [u8; 3] = [0xDE, 0xAA, 0xEB];
const ADDRESS_LENGTH: usize = 3 + 8 + EPILOGUE.len();
const INNER_GAP: usize = 6;
/// How far after its address a data field may start.
const LONGEST_INNER_GAP: usize = 64;

/// One of the two ways of formatting a track.
struct Format {
    layout: Layout,
    address_mark: u8,
    code: &'static LazyLock<Code>,
    /// The sectors in their order on the track: the number in the address field, and DOS's number.
    sector: fn(place: u8) -> (u8, u8),
}

static FORMATS: [Format; 2] = [
    Format {
        layout: Layout::DosOrder,
        address_mark: 0x96,
        code: &SIX_AND_TWO,
        sector: |place| (place, if place == 15 { 15 } else { place * 7 % 15 }),
    },
    Format {
        layout: Layout::ThirteenSector,
        address_mark: 0xB5,
        code: &FIVE_AND_THREE,
        sector: |place| (place * 10 % 13, place * 10 % 13),
    },
];

impl Format {
    fn of(disk: &Disk) -> &'static Self {
        &FORMATS[usize::from(disk.layout() == Layout::ThirteenSector)]
    }

    fn sectors(&self) -> impl Iterator<Item = (u8, u8)> {
        (0..self.layout.sectors_per_track()).map(self.sector)
    }

    fn data_field(&self, sector: &Sector) -> Vec<u8> {
        [&MARK[..], &[DATA_MARK], &self.code.encode(sector), &EPILOGUE].concat()
    }
}

/// Where a track lies in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Track {
    start: usize,
    bits: usize,
    /// Whether each byte is a nibble, as opposed to eight bits of the stream.
    is_framed: bool,
}

/// A track's nibbles over two turns, so that a field across the seam is whole, with the bit at which each starts.
#[derive(Default)]
pub(super) struct Reading {
    nibbles: Vec<u8>,
    starts: Vec<usize>,
}

/// An address field, and what follows it.
struct Field {
    address: TrackSector,
    volume: u8,
    start: usize,
    /// Where the data field starts, or would.
    data_start: usize,
    has_data: bool,
}

impl Track {
    pub(super) fn of_bits(start: usize, bits: usize) -> Self {
        Self { start, bits, is_framed: false }
    }

    pub(super) fn of_nibbles(start: usize, count: usize) -> Self {
        Self { start, bits: 8 * count, is_framed: true }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bits == 0
    }

    pub(super) fn copy(&self, file: &[u8]) -> Option<RawTrack> {
        RawTrack::new(file.get(self.start..)?, self.bits, self.is_framed)
    }

    pub(super) fn read(&self, file: &[u8]) -> Reading {
        let mut reading = Reading::default();
        let Some(bytes) = file.get(self.start..self.start + self.bits.div_ceil(8)) else {
            return reading;
        };
        if self.is_framed {
            return Reading {
                nibbles: bytes.repeat(2),
                starts: (0..2 * self.bits).step_by(8).collect(),
            };
        }
        let mut latch = 0u8;
        for (count, bit) in (0..self.bits).chain(0..self.bits).enumerate() {
            latch = latch << 1 | bytes[bit / 8] >> (7 - bit % 8) & 1;
            if latch >= 0x80 {
                reading.nibbles.push(std::mem::take(&mut latch));
                reading.starts.push(count - 7);
            }
        }
        reading
    }

    fn write(&self, file: &mut [u8], first_bit: usize, nibbles: &[u8]) {
        let bits = nibbles.iter().flat_map(|nibble| (0..8).rev().map(move |bit| nibble >> bit & 1));
        for (place, bit) in (first_bit..).map(|place| place % self.bits).zip(bits) {
            let (byte, shift) = (&mut file[self.start + place / 8], 7 - place % 8);
            *byte = *byte & !(1 << shift) | bit << shift;
        }
    }
}

impl Reading {
    /// The sound address fields that name `track`.
    fn fields(&self, format: &Format, track: u8) -> impl Iterator<Item = Field> {
        let span = ADDRESS_LENGTH + LONGEST_INNER_GAP;
        self.nibbles.windows(span).enumerate().filter_map(move |(start, nibbles)| {
            let numbers = nibbles.strip_prefix(&MARK)?.strip_prefix(&[format.address_mark])?;
            let [volume, named_track, number, sum] = address_numbers(numbers);
            if named_track != track || volume ^ track ^ number != sum {
                return None;
            }
            let (_, sector) = format.sectors().find(|&(physical, _)| physical == number)?;
            let next_mark = (1..span - 2).find(|&at| nibbles[at..].starts_with(&MARK));
            let data = next_mark.filter(|&at| nibbles[at + 2] == DATA_MARK);
            Some(Field {
                address: TrackSector { track, sector },
                volume,
                start,
                data_start: start + data.unwrap_or(ADDRESS_LENGTH + INNER_GAP),
                has_data: data.is_some(),
            })
        })
    }

    /// The values in the first data field after an address with these numbers, whatever else is amiss.
    pub(super) fn values_of(
        &self,
        code: &Code,
        is_thirteen: bool,
        track: Option<u8>,
        sector: u8,
    ) -> Option<Vec<u8>> {
        let after = |from: usize, mark: u8| {
            let marks = self.nibbles.windows(3).enumerate().skip(from);
            marks
                .filter(move |(_, found)| **found == [MARK[0], MARK[1], mark])
                .map(|(at, _)| at + 3)
        };
        after(0, FORMATS[usize::from(is_thirteen)].address_mark).find_map(|start| {
            let [_, named_track, number, _] = address_numbers(self.nibbles.get(start..start + 8)?);
            let is_wanted = number == sector && track.is_none_or(|track| track == named_track);
            let data = is_wanted.then(|| after(start, DATA_MARK).next())??;
            code.unchain(&self.nibbles[data..])
        })
    }

    fn sector(&self, format: &Format, field: &Field) -> Option<Sector> {
        if field.has_data {
            return format.code.decode(&self.nibbles[field.data_start + 3..]);
        }
        // DOS 3.2 formats a disk with address fields alone.
        (format.layout == Layout::ThirteenSector).then_some([0; SECTOR_SIZE])
    }
}

/// The volume, track, sector and checksum that the nibbles start with.
fn address_numbers(nibbles: &[u8]) -> [u8; 4] {
    std::array::from_fn(|index| (nibbles[2 * index] << 1 | 1) & nibbles[2 * index + 1])
}

/// A sector's place on a track, and what is in it.
pub(super) struct Found {
    pub address: TrackSector,
    pub volume: u8,
    pub data: Option<Sector>,
    /// The bits at which its address and its data start.
    starts: [usize; 2],
}

impl Found {
    pub(super) fn place(&self) -> (TrackSector, u8, usize) {
        (self.address, self.volume, self.starts[0])
    }
}

/// The sectors of the disk's format that are on a track, in order of their numbers.
pub(super) fn survey(track: Track, file: &[u8], disk: &Disk, number: u8) -> Vec<Found> {
    let (format, reading) = (Format::of(disk), track.read(file));
    let mut found = BTreeMap::new();
    for field in reading.fields(format, number) {
        if found.get(&field.address).is_none_or(|known: &Found| known.data.is_none()) {
            let starts = [field.start, field.data_start].map(|at| reading.starts[at] % track.bits);
            let (address, volume, data) =
                (field.address, field.volume, reading.sector(format, &field));
            found.insert(address, Found { address, volume, data, starts });
        }
    }
    found.into_values().collect()
}

/// Writes over each field that can be read and is not what the disk now has in that sector.
pub(super) fn refresh(track: Track, file: &mut [u8], disk: &Disk, number: u8) {
    for found in survey(track, file, disk, number) {
        if let (Some(old), Ok(new)) = (found.data, disk.sector(found.address))
            && old != *new
        {
            track.write(file, found.starts[1], &Format::of(disk).data_field(new));
        }
    }
}

/// The disk on these tracks, in the format that finds more sectors. `None` if neither finds any.
pub(super) fn decode(file: &[u8], tracks: &[Track]) -> Option<Disk> {
    let mut found = [BTreeMap::new(), BTreeMap::new()];
    for (number, track) in (0..).zip(tracks) {
        let reading = track.read(file);
        for (format, sectors) in FORMATS.iter().zip(&mut found) {
            for field in reading.fields(format, number) {
                if !sectors.contains_key(&field.address) {
                    let sector = reading.sector(format, &field);
                    sectors.extend(sector.map(|sector| (field.address, (field.volume, sector))));
                }
            }
        }
    }
    let (format, sectors) = FORMATS.iter().zip(found).max_by_key(|(_, sectors)| sectors.len())?;
    let (last, &(volume, _)) = sectors.last_key_value()?;
    let (mut bytes, mut unreadable) = (Vec::new(), Vec::new());
    for track in 0..STANDARD_TRACKS.max(last.track + 1) {
        for sector in 0..format.layout.sectors_per_track() {
            match sectors.get(&TrackSector { track, sector }) {
                Some((_, data)) => bytes.push(*data),
                None => {
                    unreadable.push(bytes.len() as u32);
                    bytes.push([0; SECTOR_SIZE]);
                }
            }
        }
    }
    Some(Disk::new(format.layout, bytes.into_flattened(), unreadable.into_iter().collect(), volume))
}

/// The nibbles of a track and the width of each in bits, with `gap` nibbles before each sector.
pub(super) fn encode(disk: &Disk, track: u8, gap: usize) -> Vec<(u8, usize)> {
    let format = Format::of(disk);
    let mut nibbles = vec![GAP_NIBBLE; 2 * gap];
    for (number, sector) in format.sectors() {
        let Ok(data) = disk.sector(TrackSector { track, sector }) else { continue };
        let numbers = [disk.volume(), track, number, disk.volume() ^ track ^ number];
        let numbers = numbers.map(|byte| [byte >> 1 | 0xAA, byte | 0xAA]);
        let address =
            [&MARK[..], &[format.address_mark], numbers.as_flattened(), &EPILOGUE].concat();
        for (gap, field) in [(gap, address), (INNER_GAP, format.data_field(data))] {
            nibbles.extend(std::iter::repeat_n(GAP_NIBBLE, gap));
            nibbles.extend(field.into_iter().map(|nibble| (nibble, 8)));
        }
    }
    nibbles
}

/// Writes over the data field of one sector, as the drive would.
pub(super) fn rewrite(
    file: &mut [u8],
    tracks: &[Track],
    disk: &Disk,
    address: TrackSector,
    sector: &Sector,
) -> Result<(), ImageError> {
    let format = Format::of(disk);
    let track = tracks.get(usize::from(address.track)).copied().unwrap_or_default();
    let reading = track.read(file);
    let field = reading.fields(format, address.track).find(|field| field.address == address);
    let start = reading.starts[field.ok_or(ImageError::NoPlace(address))?.data_start];
    track.write(file, start, &format.data_field(sector));
    Ok(())
}
