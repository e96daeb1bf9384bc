//! Containers: the files in which disks are kept, told apart by content and never by name.
//!
//! Each container is a module with a `read` that is listed in [`READERS`], and a `write` that [`write`] calls.

mod gcr;
mod nib;
mod plain;
mod surface;
#[cfg(test)]
mod tests;
mod track;
mod two_img;
mod woz;

use std::fmt;

use super::{Disk, Layout, SECTOR_SIZE, TrackSector};
pub(super) use surface::Surface;
pub use surface::{BootField, QUARTER_TRACKS, RawTrack};
use track::Track;

/// Reads one container, or gives [`ImageError::Unknown`] for a file of another kind.
type Reader = fn(&[u8]) -> Result<Image, ImageError>;

/// Those with a signature come first.
const READERS: [Reader; 5] = [woz::read, two_img::read, refuse_packed, nib::read, plain::read];

/// The kind of file that a disk came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// The sectors and nothing else.
    Plain(Layout),
    /// A 2MG header, then sectors, blocks or nibbles.
    TwoImg,
    /// The bytes that the drive reads from each track.
    Nib,
    /// The bits of each track, in version 1 or 2 of the format.
    Woz(u8),
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(Layout::DosOrder) => f.write_str("DOS order"),
            Self::Plain(Layout::ProdosOrder) => f.write_str("ProDOS order"),
            Self::Plain(Layout::ThirteenSector) => f.write_str("13-sector"),
            Self::Plain(Layout::Blocks) => f.write_str("blocks"),
            Self::TwoImg => f.write_str("2MG"),
            Self::Nib => f.write_str("NIB"),
            Self::Woz(version) => write!(f, "WOZ {version}"),
        }
    }
}

/// Why a file cannot be opened as a disk, or a disk cannot be written as a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// Nothing in the file suggests a disk.
    #[error("not a disk image of any known kind")]
    Unknown,
    /// The file ends before the disk does.
    #[error("the image is truncated: it has {length} of {expected} bytes")]
    Truncated {
        /// The size of the file.
        length: usize,
        /// The least size that it should have.
        expected: usize,
    },
    /// The container's own checksum does not match its content.
    #[error("the image does not match its own checksum")]
    Checksum,
    /// The header makes no sense.
    #[error("the {0} header is damaged")]
    BadHeader(Container),
    /// A known kind of file that Trapdoor does not read, and what to do about it.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The container cannot hold a disk of this shape.
    #[error("this disk does not fit that container ({0})")]
    WrongShape(Container),
    /// A sector has no place on its track.
    #[error("{0} is missing from the image; convert it to a .dsk first")]
    NoPlace(TrackSector),
}

/// A file that has been read as a disk.
#[derive(Clone, Debug)]
pub struct Image {
    /// The kind of file.
    pub container: Container,
    /// The disk, with whatever the file lacks as unreadable sectors.
    pub disk: Disk,
    /// What is wrong with the file, though it could be read: it is truncated, or fails its checksum.
    pub flaw: Option<ImageError>,
    placement: Placement,
}

/// Where the disk lies in its file.
#[derive(Clone, Debug)]
enum Placement {
    /// In the disk's own layout, from this offset.
    Sectors(usize),
    Tracks(Vec<Track>),
}

/// Reads an image that is whole, and tells which container it came in.
pub fn open(bytes: &[u8]) -> Result<(Container, Disk), ImageError> {
    match Image::read(bytes)? {
        Image { flaw: Some(flaw @ ImageError::Truncated { .. }), .. } => Err(flaw),
        Image { container, disk, .. } => Ok((container, disk)),
    }
}

/// Makes an image of the disk. Unreadable sectors are left out of tracks, and are zeros in other containers.
pub fn write(disk: &Disk, container: Container) -> Result<Vec<u8>, ImageError> {
    let bytes = match container {
        Container::Plain(layout) => plain::write(disk, layout),
        Container::TwoImg => two_img::write(disk),
        Container::Nib => nib::write(disk),
        Container::Woz(_) => woz::write(disk),
    };
    bytes.ok_or(ImageError::WrongShape(container))
}

impl Image {
    /// Reads as much of an image as there is.
    pub fn read(bytes: &[u8]) -> Result<Self, ImageError> {
        if bytes.is_empty() {
            return Err(ImageError::Empty);
        }
        let mut results = READERS.iter().map(|read| read(bytes));
        let found = results.find(|result| !matches!(result, Err(ImageError::Unknown)));
        found.unwrap_or(Err(ImageError::Unknown))
    }

    /// The file that was read, with the sectors written to the disk since. Comments, timing and all else are kept.
    pub fn patch(&self, mut bytes: Vec<u8>) -> Result<Vec<u8>, ImageError> {
        if let Some(flaw) = &self.flaw {
            return Err(flaw.clone());
        }
        let overlay = self.disk.overlay();
        match &self.placement {
            Placement::Sectors(start) => {
                for (index, place) in (0..).zip(bytes[*start..].chunks_exact_mut(SECTOR_SIZE)) {
                    if let Some(sector) = overlay.get(index) {
                        place.copy_from_slice(sector);
                    }
                }
            }
            Placement::Tracks(tracks) => {
                for (index, address) in (0..).zip(self.disk.addresses()) {
                    if let Some(sector) = overlay.get(index) {
                        track::rewrite(&mut bytes, tracks, &self.disk, address, sector)?;
                    }
                }
            }
        }
        if let Container::Woz(_) = self.container {
            woz::seal(&mut bytes);
        }
        Ok(bytes)
    }
}

fn refuse_packed(bytes: &[u8]) -> Result<Image, ImageError> {
    const NUFX: &[u8] = b"N\xF5F\xE9l\xE5";
    const BINARY_II: &[u8] = b"\nGL";
    let is_wrapped = bytes.starts_with(BINARY_II) && bytes.get(18) == Some(&2);
    Err(if bytes.starts_with(NUFX) || is_wrapped {
        ImageError::Unsupported("a ShrinkIt archive; unpack it first, with NuLib2 or CiderPress2")
    } else if bytes.starts_with(b"A2R") && bytes.get(4) == Some(&0xFF) {
        ImageError::Unsupported("an A2R flux capture; export it as WOZ first, with Applesauce")
    } else {
        ImageError::Unknown
    })
}

/// The error for a file that should have at least `expected` bytes, if it has fewer.
fn truncation(bytes: &[u8], expected: usize) -> Option<ImageError> {
    (bytes.len() < expected).then_some(ImageError::Truncated { length: bytes.len(), expected })
}

/// The little-endian 32-bit field at `offset` of a header.
fn long(header: &[u8], offset: usize) -> usize {
    u32::from_le_bytes(std::array::from_fn(|index| header[offset + index])) as usize
}

fn set_long(header: &mut [u8], offset: usize, value: usize) {
    header[offset..][..4].copy_from_slice(&(value as u32).to_le_bytes());
}
