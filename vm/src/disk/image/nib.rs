//! NIB: 6,656 bytes for each track, as the drive reads them.

use super::track::{self, Track};
use super::{Container, Image, ImageError, Placement, truncation};
use crate::disk::{Disk, MAX_TRACKS, STANDARD_TRACKS};

const TRACK_SIZE: usize = 6656;
/// Gaps are longer than on a disk, because their nibbles have 8 bits here and not 10.
const GAP: usize = 27;

pub(super) fn read(bytes: &[u8]) -> Result<Image, ImageError> {
    // Every nibble has bit 7 set and every field starts with $D5 $AA, which rules out other files
    // before any decoding.
    let first_track = bytes.get(..TRACK_SIZE).ok_or(ImageError::Unknown)?;
    let is_nibbles = first_track.iter().filter(|&&byte| byte >= 0x80).count() > TRACK_SIZE / 2
        && first_track.windows(2).any(|pair| pair == [0xD5, 0xAA]);
    let tracks = (bytes.len() / TRACK_SIZE).max(STANDARD_TRACKS.into());
    if tracks > MAX_TRACKS.into() || !(is_nibbles || bytes.len() == tracks * TRACK_SIZE) {
        return Err(ImageError::Unknown);
    }
    read_at(bytes, 0, tracks * TRACK_SIZE).ok_or(ImageError::Unknown)
}

/// Reads the tracks in `length` bytes from `start`, if they have any sectors.
pub(super) fn read_at(bytes: &[u8], start: usize, length: usize) -> Option<Image> {
    let count = (length / TRACK_SIZE).min(MAX_TRACKS.into());
    let tracks: Vec<Track> = (0..count)
        .map(|number| Track::of_nibbles(start + number * TRACK_SIZE, TRACK_SIZE))
        .collect();
    Some(Image {
        container: Container::Nib,
        disk: track::decode(bytes, &tracks)?,
        flaw: truncation(bytes, start + count * TRACK_SIZE),
        placement: Placement::Tracks(tracks),
    })
}

pub(super) fn write(disk: &Disk) -> Option<Vec<u8>> {
    let tracks = (0..disk.tracks()).flat_map(|number| {
        let nibbles = track::encode(disk, number, GAP).into_iter().map(|(nibble, _)| nibble);
        nibbles.chain(std::iter::repeat(track::SYNC)).take(TRACK_SIZE)
    });
    (disk.tracks() > 0).then(|| tracks.collect())
}
