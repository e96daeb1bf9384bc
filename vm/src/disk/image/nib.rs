//! NIB: 6,656 bytes for each track, as the drive reads them. An .nb2 has 6,384.

use super::surface::nearest_track;
use super::track::{self, Track};
use super::{Container, Image, ImageError, Placement, QUARTER_TRACKS, Surface, truncation};
use crate::disk::{Disk, MAX_TRACKS, STANDARD_TRACKS};

pub(super) const TRACK_SIZE: usize = 6656;
const SHORT_TRACK_SIZE: usize = 6384;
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
    let is_short = bytes.len() == usize::from(STANDARD_TRACKS) * SHORT_TRACK_SIZE;
    read_at(bytes, 0, if is_short { bytes.len() } else { tracks * TRACK_SIZE })
        .ok_or(ImageError::Unknown)
}

/// Reads the tracks in `length` bytes from `start`, if they have any sectors.
pub(super) fn read_at(bytes: &[u8], start: usize, length: usize) -> Option<Image> {
    let is_short = length == usize::from(STANDARD_TRACKS) * SHORT_TRACK_SIZE;
    let size = if is_short { SHORT_TRACK_SIZE } else { TRACK_SIZE };
    let count = (length / size).min(MAX_TRACKS.into());
    let tracks: Vec<Track> =
        (0..count).map(|number| Track::of_nibbles(start + number * size, size)).collect();
    let at = |quarter| tracks.get(usize::from(nearest_track(quarter))).copied().unwrap_or_default();
    let quarters: Vec<Track> = (0..QUARTER_TRACKS as u8).map(at).collect();
    Some(Image {
        container: Container::Nib,
        disk: track::decode(bytes, &tracks)?.with_surface(Surface::of(bytes, &quarters)),
        flaw: truncation(bytes, start + count * size),
        placement: Placement::Tracks(tracks),
    })
}

/// The nibbles of a track, made from its sectors.
pub(super) fn track(disk: &Disk, number: u8) -> Vec<u8> {
    let nibbles = track::encode(disk, number, GAP).into_iter().map(|(nibble, _)| nibble);
    nibbles.chain(std::iter::repeat(track::SYNC)).take(TRACK_SIZE).collect()
}

pub(super) fn write(disk: &Disk) -> Option<Vec<u8>> {
    let tracks = (0..disk.tracks()).flat_map(|number| track(disk, number));
    (disk.tracks() > 0).then(|| tracks.collect())
}
