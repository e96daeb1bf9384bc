//! Disks as values: containers, then sectors and blocks, then file systems.
//!
//! A [`Disk`] is the sectors of an image, which never change, under an [`Overlay`] of those written since. A clone
//! shares both, and comparing a disk with an untouched clone costs two pointer comparisons.

pub mod dos33;
pub mod image;
pub mod inventory;
mod overlay;
pub mod prodos;
pub mod rt11;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use image::ImageError;
pub use overlay::{Overlay, OverlayMismatch};

/// Bytes in a sector, the unit of DOS 3.3 and of the overlay.
pub const SECTOR_SIZE: usize = 256;
/// Bytes in a block, the unit of ProDOS and RT-11.
pub const BLOCK_SIZE: usize = 512;
/// ProDOS and RT-11 both number blocks with 16 bits.
pub const MAX_BLOCKS: usize = 1 << 16;
/// Tracks on an ordinary 5.25-inch disk.
pub const STANDARD_TRACKS: u8 = 35;
/// The most tracks that DOS's map of free sectors can describe.
pub const MAX_TRACKS: u8 = 50;
/// The volume number of a disk whose image records none.
pub const DEFAULT_VOLUME: u8 = 254;

/// The contents of a sector.
pub type Sector = [u8; SECTOR_SIZE];
/// The contents of a block.
pub type Block = [u8; BLOCK_SIZE];

/// Turns DOS's number for a sector into ProDOS's, and back.
const OTHER_ORDER: [u8; 16] = [0, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 15];

/// Where a sector is, as DOS numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TrackSector {
    /// The track, from 0.
    pub track: u8,
    /// The sector in that track, from 0.
    pub sector: u8,
}

impl TrackSector {
    /// The address of `sector` in `track`.
    pub const fn new(track: u8, sector: u8) -> Self {
        Self { track, sector }
    }
}

impl fmt::Display for TrackSector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "track {} sector {}", self.track, self.sector)
    }
}

/// How the sectors of an image follow one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// Tracks of 16 sectors in DOS's order (.do, and most .dsk).
    DosOrder,
    /// Tracks of 16 sectors in ProDOS's order (.po).
    ProdosOrder,
    /// Tracks of 13 sectors, as DOS 3.2 wrote them (.d13). Such a disk has no blocks.
    ThirteenSector,
    /// Blocks without tracks: a 3.5-inch disk, a hard disk or a DEC volume.
    Blocks,
}

impl Layout {
    fn sectors_per_track(self) -> u8 {
        match self {
            Self::DosOrder | Self::ProdosOrder => 16,
            Self::ThirteenSector => 13,
            Self::Blocks => 0,
        }
    }

    /// Whether `length` bytes make a whole disk of this layout.
    fn holds(self, length: usize) -> bool {
        let (unit, counts) = match self {
            Self::Blocks => (BLOCK_SIZE, 1..=MAX_BLOCKS),
            _ => (
                usize::from(self.sectors_per_track()) * SECTOR_SIZE,
                STANDARD_TRACKS.into()..=MAX_TRACKS.into(),
            ),
        };
        length.is_multiple_of(unit) && counts.contains(&(length / unit))
    }
}

/// A sector or block that lies off the disk, or that the image could not capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the sector is unreadable or off the disk")]
pub struct BadSector;

/// What the image holds. Sectors are indexed by their place in `bytes`.
#[derive(Clone, Serialize, Deserialize)]
struct Base {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    unreadable: BTreeSet<u32>,
    volume: u8,
    #[serde(default)]
    surface: image::Surface,
    #[serde(skip)]
    checksum: OnceLock<u32>,
}

/// The same sectors are the same disk, also where one copy was stored without its tracks.
impl PartialEq for Base {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
            && self.unreadable == other.unreadable
            && self.volume == other.volume
    }
}

impl Eq for Base {}

/// A disk, with everything that has been written to it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedDisk")]
pub struct Disk {
    layout: Layout,
    overlay: Overlay,
    base: Arc<Base>,
}

#[derive(Deserialize)]
struct UncheckedDisk {
    layout: Layout,
    overlay: Overlay,
    base: Arc<Base>,
}

impl TryFrom<UncheckedDisk> for Disk {
    type Error = &'static str;

    fn try_from(
        UncheckedDisk { layout, overlay, base }: UncheckedDisk,
    ) -> Result<Self, Self::Error> {
        if !layout.holds(base.bytes.len()) {
            return Err("the disk has an impossible size");
        }
        let mut disk = Self { layout, overlay: Overlay::default(), base };
        disk.set_overlay(overlay).map_err(|_| "the disk has changes beyond its end")?;
        Ok(disk)
    }
}

impl fmt::Debug for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Disk({:?}, {} bytes, {:?})", self.layout, self.base.bytes.len(), self.overlay)
    }
}

impl Disk {
    /// Reads an image of any supported kind, telling its container and sector order from the content.
    pub fn open(bytes: &[u8]) -> Result<Self, ImageError> {
        image::open(bytes).map(|(_, disk)| disk)
    }

    /// An unformatted 140K disk.
    pub fn blank() -> Self {
        Self::blank_floppy(STANDARD_TRACKS)
    }

    /// An unformatted 16-sector disk. `tracks` is brought into the range 35 to 50.
    pub fn blank_floppy(tracks: u8) -> Self {
        let sectors = usize::from(tracks.clamp(STANDARD_TRACKS, MAX_TRACKS)) * 16;
        Self::new(Layout::DosOrder, vec![0; sectors * SECTOR_SIZE], BTreeSet::new(), DEFAULT_VOLUME)
    }

    /// An unformatted disk for DOS 3.2.
    pub fn blank_thirteen_sector() -> Self {
        let bytes = vec![0; usize::from(STANDARD_TRACKS) * 13 * SECTOR_SIZE];
        Self::new(Layout::ThirteenSector, bytes, BTreeSet::new(), DEFAULT_VOLUME)
    }

    /// A volume of these blocks. The last is filled up with zeros, and any past [`MAX_BLOCKS`] are left out.
    pub fn from_blocks(mut bytes: Vec<u8>) -> Self {
        bytes.resize(bytes.len().div_ceil(BLOCK_SIZE).clamp(1, MAX_BLOCKS) * BLOCK_SIZE, 0);
        Self::new(Layout::Blocks, bytes, BTreeSet::new(), DEFAULT_VOLUME)
    }

    fn new(layout: Layout, bytes: Vec<u8>, unreadable: BTreeSet<u32>, volume: u8) -> Self {
        Self {
            layout,
            overlay: Overlay::default(),
            base: Arc::new(Base {
                bytes,
                unreadable,
                volume,
                surface: image::Surface::default(),
                checksum: OnceLock::new(),
            }),
        }
    }

    fn with_surface(mut self, surface: image::Surface) -> Self {
        Arc::make_mut(&mut self.base).surface = surface;
        self
    }

    /// How the image arranged its sectors.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The number of tracks; 0 for a volume of blocks.
    pub fn tracks(&self) -> u8 {
        self.sector_count().checked_div(self.sectors_per_track().into()).unwrap_or(0) as u8
    }

    /// 16 or 13; 0 for a volume of blocks.
    pub fn sectors_per_track(&self) -> u8 {
        self.layout.sectors_per_track()
    }

    /// The number of blocks; 0 for a 13-sector disk.
    pub fn blocks(&self) -> u32 {
        if self.layout == Layout::ThirteenSector { 0 } else { self.sector_count() / 2 }
    }

    /// The volume number in the sectors' address fields, which is the one that DOS shows and checks.
    pub fn volume(&self) -> u8 {
        self.overlay.volume().unwrap_or(self.base.volume)
    }

    /// Whether every sector that can be read is like the last, as formatting leaves them.
    pub fn is_blank(&self) -> bool {
        let mut sectors = (0..self.sector_count()).flat_map(|index| self.read(index));
        sectors.next_back().is_none_or(|last| sectors.all(|sector| sector == last))
    }

    /// The address of every sector, in order.
    pub fn addresses(&self) -> impl Iterator<Item = TrackSector> + use<> {
        let sectors = self.sectors_per_track();
        (0..self.tracks())
            .flat_map(move |track| (0..sectors).map(move |sector| TrackSector { track, sector }))
    }

    /// Whether the disk has a sector at `address`, readable or not.
    pub fn contains(&self, address: TrackSector) -> bool {
        self.sector_index(address).is_ok()
    }

    /// Reads a sector.
    pub fn sector(&self, address: TrackSector) -> Result<&Sector, BadSector> {
        self.read(self.sector_index(address)?)
    }

    /// Writes a sector, which makes it readable.
    pub fn write_sector(&mut self, address: TrackSector, data: &Sector) -> Result<(), BadSector> {
        self.write(self.sector_index(address)?, data);
        Ok(())
    }

    /// Reads a sector, lets `change` alter it, and writes it back.
    pub fn update_sector(
        &mut self,
        address: TrackSector,
        change: impl FnOnce(&mut Sector),
    ) -> Result<(), BadSector> {
        let mut data = *self.sector(address)?;
        change(&mut data);
        self.write_sector(address, &data)
    }

    /// Reads a block.
    pub fn block(&self, number: u16) -> Result<Block, BadSector> {
        let mut block = [0; BLOCK_SIZE];
        for (half, index) in block.chunks_exact_mut(SECTOR_SIZE).zip(self.block_indices(number)?) {
            half.copy_from_slice(self.read(index)?);
        }
        Ok(block)
    }

    /// Writes a block, which makes it readable.
    pub fn write_block(&mut self, number: u16, data: &Block) -> Result<(), BadSector> {
        for (half, index) in data.as_chunks().0.iter().zip(self.block_indices(number)?) {
            self.write(index, half);
        }
        Ok(())
    }

    /// Reads a block, lets `change` alter it, and writes it back.
    pub fn update_block(
        &mut self,
        number: u16,
        change: impl FnOnce(&mut Block),
    ) -> Result<(), BadSector> {
        let mut data = self.block(number)?;
        change(&mut data);
        self.write_block(number, &data)
    }

    /// Zeroes every sector and gives the disk a new volume number, as formatting does.
    pub fn erase(&mut self, volume: u8) {
        for index in 0..self.sector_count() {
            self.write(index, &[0; SECTOR_SIZE]);
        }
        self.overlay.forget_tracks();
        self.set_volume(volume);
    }

    fn set_volume(&mut self, volume: u8) {
        self.overlay.set_volume((volume != self.base.volume).then_some(volume));
    }

    /// Makes a change of several writes, and takes them all back if it fails.
    pub fn all_or_nothing<T, E>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let before = self.overlay.clone();
        change(self).inspect_err(|_| self.overlay = before)
    }

    /// What has been written since the image was opened.
    pub fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    /// Replaces all changes with those of an overlay taken from the same image.
    pub fn set_overlay(&mut self, overlay: Overlay) -> Result<(), OverlayMismatch> {
        if !overlay.fits(self.sector_count()) {
            return Err(OverlayMismatch);
        }
        self.overlay = overlay;
        Ok(())
    }

    /// Whether both disks were opened from the same image, whatever has been written to them since.
    pub fn has_same_base(&self, other: &Self) -> bool {
        self.layout == other.layout && self.base == other.base
    }

    /// A quick test of whether one is an untouched clone of the other.
    #[inline]
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base) && self.overlay.is_clone_of(&other.overlay)
    }

    /// The CRC-32 of the image's sectors.
    pub(crate) fn image_checksum(&self) -> u32 {
        *self.base.checksum.get_or_init(|| crc32fast::hash(&self.base.bytes))
    }

    /// What tells this disk from all others: its sectors and, if they are too few to be a file system, its tracks.
    pub fn identifying_bytes(&self) -> Vec<u8> {
        let mut bytes = self.to_image();
        if !self.base.unreadable.is_empty() && !dos33::is_present(self) && !prodos::is_present(self)
        {
            bytes.extend(self.base.surface.bytes());
        }
        bytes
    }

    /// The disk as an ordinary image that emulators open, with zeros for unreadable sectors.
    pub fn to_image(&self) -> Vec<u8> {
        if self.layout == Layout::Blocks { self.in_block_order() } else { self.in_sector_order() }
    }

    /// The file name extension that suits [`Self::to_image`].
    pub fn image_extension(&self) -> &'static str {
        match self.layout {
            Layout::DosOrder | Layout::ProdosOrder => "dsk",
            Layout::ThirteenSector => "d13",
            Layout::Blocks if rt11::is_present(self) => "dsk",
            Layout::Blocks => "po",
        }
    }

    fn in_sector_order(&self) -> Vec<u8> {
        let sectors: Vec<Sector> =
            self.addresses().map(|at| *self.sector(at).unwrap_or(&[0; SECTOR_SIZE])).collect();
        sectors.into_flattened()
    }

    fn in_block_order(&self) -> Vec<u8> {
        let indices = (0..=u16::MAX).map_while(|number| self.block_indices(number).ok()).flatten();
        let sectors: Vec<Sector> =
            indices.map(|index| *self.read(index).unwrap_or(&[0; SECTOR_SIZE])).collect();
        sectors.into_flattened()
    }

    fn sector_count(&self) -> u32 {
        (self.base.bytes.len() / SECTOR_SIZE) as u32
    }

    fn sector_index(&self, TrackSector { track, sector }: TrackSector) -> Result<u32, BadSector> {
        let per_track = self.sectors_per_track();
        let first = u32::from(track) * u32::from(per_track);
        if sector >= per_track || first >= self.sector_count() {
            return Err(BadSector);
        }
        let place = if self.layout == Layout::ProdosOrder {
            OTHER_ORDER[usize::from(sector)]
        } else {
            sector
        };
        Ok(first + u32::from(place))
    }

    fn block_indices(&self, number: u16) -> Result<[u32; 2], BadSector> {
        let number = u32::from(number);
        if number >= self.blocks() {
            return Err(BadSector);
        }
        Ok([2 * number, 2 * number + 1].map(|index| match self.layout {
            Layout::DosOrder => index & !15 | u32::from(OTHER_ORDER[index as usize & 15]),
            _ => index,
        }))
    }

    fn original(&self, index: u32) -> Result<&Sector, BadSector> {
        let sector = self.base.bytes.as_chunks().0.get(index as usize);
        sector.filter(|_| !self.base.unreadable.contains(&index)).ok_or(BadSector)
    }

    fn read(&self, index: u32) -> Result<&Sector, BadSector> {
        self.overlay.get(index).map_or_else(|| self.original(index), Ok)
    }

    /// Keeps only real differences, so that disks with the same content compare equal.
    fn write(&mut self, index: u32, data: &Sector) {
        if self.read(index) == Ok(data) {
            return;
        }
        if self.original(index) == Ok(data) {
            self.overlay.remove(index);
        } else {
            self.overlay.insert(index, data);
        }
    }
}

/// The little-endian word at `offset` of a sector, block or directory entry.
fn word(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

fn set_word(bytes: &mut [u8], offset: usize, value: u16) {
    bytes[offset..offset + 2].copy_from_slice(&value.to_le_bytes());
}
