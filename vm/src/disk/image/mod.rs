//! Containers: the files in which disks are kept, told apart by content and never by name.
//!
//! Each container is a module with a `read` that is listed in [`READERS`], and perhaps a `write` that [`write`]
//! calls. An archive holds one of those, or files.

mod archive;
mod disk_copy;
mod flux;
mod foreign;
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

pub use archive::{ARCHIVE_SIGNATURES, Format, disks_in, lone_text};
pub(crate) use foreign::is_unix_disk;
pub(super) use surface::Surface;
pub use surface::{BootField, QUARTER_TRACKS, RawTrack};

use super::inventory::lacks_only_free_space;
use super::{BLOCK_SIZE, Disk, Layout, SECTOR_SIZE, TrackSector, dos33};
use track::Track;

/// Reads one container, or gives [`ImageError::Unknown`] for a file of another kind.
type Reader = fn(&[u8]) -> Result<Image, ImageError>;

/// Those with a signature come first.
const READERS: [Reader; 8] = [
    flux::read,
    woz::read,
    two_img::read,
    foreign::refuse_by_signature,
    disk_copy::read,
    nib::read,
    plain::read,
    foreign::refuse_unix,
];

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
    /// WOZ 2.1, with some tracks as the times between changes of flux.
    Flux,
    /// A DiskCopy 4.2 header, then blocks.
    DiskCopy,
    /// An archive that holds the disk.
    Packed(Format),
    /// An archive of files, from which the disk was made.
    Files(Format),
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
            Self::Flux => f.write_str("WOZ 2 with flux tracks"),
            Self::DiskCopy => f.write_str("DiskCopy"),
            Self::Packed(format) | Self::Files(format) => format.fmt(f),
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
    /// The same, but all that is missing is free space, so the disk can be used.
    #[error(
        "the image is truncated: it has {length} of {expected} bytes, but lacks only unused sectors"
    )]
    LacksUnused {
        /// The size of the file.
        length: usize,
        /// The least size that it should have.
        expected: usize,
    },
    /// A file or disk in an archive cannot be unpacked: which, and why.
    #[error("in the archive, {0}")]
    BadArchive(String),
    /// An archive has more than one disk, of which this is the first.
    #[error("holds several images, of which the first is {0}; unpack it first")]
    Several(String),
    /// The container is read but not written.
    #[error("this kind of file ({0}) is read but not changed")]
    ReadOnly(Container),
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
    /// Nowhere: it was unpacked, or made from something else.
    Derived,
}

/// Reads an image that is whole, and tells which container it came in.
pub fn open(bytes: &[u8]) -> Result<(Container, Disk), ImageError> {
    match Image::read(bytes)? {
        Image {
            flaw: Some(flaw @ (ImageError::Truncated { .. } | ImageError::BadArchive(_))),
            ..
        } => Err(flaw),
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
        _ => return Err(ImageError::ReadOnly(container)),
    };
    bytes.ok_or(ImageError::WrongShape(container))
}

impl Image {
    /// Reads as much of an image as there is.
    pub fn read(bytes: &[u8]) -> Result<Self, ImageError> {
        if bytes.is_empty() {
            return Err(ImageError::Empty);
        }
        match archive::read(bytes) {
            Err(ImageError::Unknown) => read_unpacked(bytes),
            unpacked => unpacked,
        }
    }

    /// The file that was read, with the sectors written to the disk since. Comments, timing and all else are kept.
    pub fn patch(&self, mut bytes: Vec<u8>) -> Result<Vec<u8>, ImageError> {
        match (&self.flaw, self.container) {
            (None | Some(ImageError::LacksUnused { .. }), Container::Plain(_)) => {
                bytes.resize(bytes.len().max(self.disk.base.bytes.len()), 0);
            }
            (Some(flaw), _) => return Err(flaw.clone()),
            (None, _) => {}
        }
        let overlay = self.disk.overlay();
        match &self.placement {
            Placement::Derived => return Err(ImageError::ReadOnly(self.container)),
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
        match self.container {
            Container::Woz(_) => woz::seal(&mut bytes),
            Container::DiskCopy => disk_copy::seal(&mut bytes),
            _ => {}
        }
        Ok(bytes)
    }

    /// Gives a truncated image blank sectors for those that it lacks, if nothing uses them.
    fn completed(self) -> Self {
        let (Some(ImageError::Truncated { length, expected }), Placement::Sectors(_)) =
            (&self.flaw, &self.placement)
        else {
            return self;
        };
        if !lacks_only_free_space(&self.disk) {
            return self;
        }
        let Disk { layout, base, .. } = &self.disk;
        // Emulators and disk builders write a ProDOS volume only as far as it is used.
        let is_usual =
            matches!(self.container, Container::Plain(Layout::ProdosOrder | Layout::Blocks))
                && length.is_multiple_of(BLOCK_SIZE)
                && !dos33::is_present(&self.disk);
        let flaw =
            (!is_usual).then_some(ImageError::LacksUnused { length: *length, expected: *expected });
        Self {
            disk: Disk::new(*layout, base.bytes.clone(), Default::default(), base.volume),
            flaw,
            ..self
        }
    }
}

/// Whether a file is an image that marks its disk as write-protected, as 2MG and WOZ can.
pub fn is_write_protected(bytes: &[u8]) -> bool {
    const WOZ_PROTECTED: usize = 22;
    two_img::is_locked(bytes) || bytes.starts_with(b"WOZ") && bytes.get(WOZ_PROTECTED) == Some(&1)
}

fn read_unpacked(bytes: &[u8]) -> Result<Image, ImageError> {
    let mut results = READERS.iter().map(|read| read(bytes));
    let found = results.find(|result| !matches!(result, Err(ImageError::Unknown)));
    found.unwrap_or(Err(ImageError::Unknown)).map(Image::completed)
}

/// The error for a file that should have at least `expected` bytes, if it has fewer.
fn truncation(bytes: &[u8], expected: usize) -> Option<ImageError> {
    (bytes.len() < expected).then_some(ImageError::Truncated { length: bytes.len(), expected })
}

/// The little-endian 32-bit field at `offset` of a header.
fn long(header: &[u8], offset: usize) -> usize {
    u32::from_le_bytes(std::array::from_fn(|index| header[offset + index])) as usize
}

/// A field of up to four bytes, the high one first.
fn big_endian(field: &[u8]) -> usize {
    field.iter().fold(0, |value, &byte| value << 8 | usize::from(byte))
}

fn set_long(header: &mut [u8], offset: usize, value: usize) {
    header[offset..][..4].copy_from_slice(&(value as u32).to_le_bytes());
}
