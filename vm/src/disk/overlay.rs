//! The sectors written to a disk since its image was opened, shared between clones until one of them writes.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteArray;

use super::image::RawTrack;
use super::{SECTOR_SIZE, Sector};

/// The changes to one disk. It can be stored on its own, and laid over the same image later.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overlay {
    sectors: Arc<BTreeMap<u32, Arc<ByteArray<SECTOR_SIZE>>>>,
    volume: Option<u8>,
    /// The tracks that were written in a way that their sectors do not tell, by quarter track.
    #[serde(default)]
    tracks: Arc<BTreeMap<u8, Arc<RawTrack>>>,
}

/// An overlay was laid over a disk that it cannot have come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the saved changes belong to a larger disk")]
pub struct OverlayMismatch;

impl Overlay {
    /// Whether the disk is still as its image has it.
    pub fn is_empty(&self) -> bool {
        self.sectors.is_empty() && self.volume.is_none() && self.tracks.is_empty()
    }

    /// How many sectors differ from the image.
    pub fn len(&self) -> usize {
        self.sectors.len()
    }

    pub(super) fn fits(&self, sector_count: u32) -> bool {
        self.sectors.last_key_value().is_none_or(|(&index, _)| index < sector_count)
    }

    pub(super) fn get(&self, index: u32) -> Option<&Sector> {
        self.sectors.get(&index).map(|sector| &***sector)
    }

    pub(super) fn insert(&mut self, index: u32, data: &Sector) {
        Arc::make_mut(&mut self.sectors).insert(index, Arc::new(ByteArray::new(*data)));
    }

    pub(super) fn remove(&mut self, index: u32) {
        Arc::make_mut(&mut self.sectors).remove(&index);
    }

    pub(super) fn track(&self, quarter: u8) -> Option<&RawTrack> {
        self.tracks.get(&quarter).map(|track| &**track)
    }

    pub(super) fn set_track(&mut self, quarter: u8, track: Arc<RawTrack>) {
        Arc::make_mut(&mut self.tracks).insert(quarter, track);
    }

    pub(super) fn forget_tracks(&mut self) {
        self.tracks = Arc::default();
    }

    #[inline]
    pub(super) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sectors, &other.sectors)
            && Arc::ptr_eq(&self.tracks, &other.tracks)
            && self.volume == other.volume
    }

    pub(super) fn volume(&self) -> Option<u8> {
        self.volume
    }

    pub(super) fn set_volume(&mut self, volume: Option<u8>) {
        self.volume = volume;
    }
}

impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} changed sectors", self.len())
    }
}
