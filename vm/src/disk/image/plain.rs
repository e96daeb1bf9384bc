//! Images that are only sectors (.dsk, .do, .po, .d13, .hdv). The size suggests layouts, and the one in which
//! most of a file system can be followed wins.

use super::{Container, Image, ImageError, Placement, truncation};
use crate::disk::{
    BLOCK_SIZE, DEFAULT_VOLUME, Disk, Layout, MAX_BLOCKS, SECTOR_SIZE, STANDARD_TRACKS, dos33,
    prodos, rt11,
};

const TRACK_SIZE: usize = 16 * SECTOR_SIZE;
const FLOPPY_SIZE: usize = STANDARD_TRACKS as usize * TRACK_SIZE;
const SMALLEST_FLOPPY_SIZE: usize = STANDARD_TRACKS as usize * 13 * SECTOR_SIZE;
/// A packet of XMODEM.
const MOST_PADDING: usize = 128;
/// An 800K disk. The images of larger volumes often stop after the last block in use.
const LARGEST_FLOPPY_SIZE: usize = 1600 * BLOCK_SIZE;

pub(super) fn read(bytes: &[u8]) -> Result<Image, ImageError> {
    // Every catalog has zeros, so a listing is spared the trials, which take longer than running it.
    if bytes.len() < SMALLEST_FLOPPY_SIZE && !bytes.contains(&0) {
        return Err(ImageError::Unknown);
    }
    let apple = best_fit(bytes, Layout::DosOrder, DEFAULT_VOLUME);
    let flaw = apple.as_ref().and_then(|disk| truncation(bytes, disk.base.bytes.len()));
    let disk = match apple {
        Some(disk) if evidence(&disk) > 0 => disk,
        blank => rt11::open_image(bytes).or(blank).ok_or(ImageError::Unknown)?,
    };
    let container = Container::Plain(disk.layout);
    Ok(Image { container, disk, flaw, placement: Placement::Sectors(0) })
}

/// The disk that these bytes most likely are, if they have a file system or the size of a floppy.
pub(super) fn best_fit(bytes: &[u8], likely_order: Layout, volume: u8) -> Option<Disk> {
    // Transfer programs padded files, so a part of a track at the end is ignored.
    let floppy_size = (bytes.len() / TRACK_SIZE * TRACK_SIZE).max(FLOPPY_SIZE);
    let floppy = with_size(bytes, likely_order, floppy_size, volume);
    let in_order = |layout| floppy.clone().map(|disk| Disk { layout, ..disk });
    let floppies = [
        with_size(bytes, Layout::ThirteenSector, bytes.len() / SECTOR_SIZE * SECTOR_SIZE, volume),
        floppy.clone(),
        in_order(Layout::DosOrder),
        in_order(Layout::ProdosOrder),
    ];
    let rank = |disk: &Disk| (evidence(disk), dos33::likely_entries(disk).count());
    // Of equals, `max_by_key` takes the last.
    let best = floppies.into_iter().flatten().rev().max_by_key(rank);
    let best = best.filter(|disk| evidence(disk) > 0 || has_size_of(disk, bytes));
    // A volume may also be smaller than any floppy.
    let is_floppy = |size: usize| size <= floppy_size && size.max(bytes.len()) >= FLOPPY_SIZE;
    match best {
        Some(disk) if stated_size(&disk).is_none_or(is_floppy) => Some(disk),
        floppy => volume_of_blocks(bytes).or(floppy),
    }
}

/// Whether the size alone shows the bytes to be this disk, give or take what transfers added to or lost from an image.
fn has_size_of(disk: &Disk, bytes: &[u8]) -> bool {
    let size = disk.base.bytes.len();
    size == bytes.len()
        || size == FLOPPY_SIZE && size.abs_diff(bytes.len()) <= MOST_PADDING && bytes.contains(&0)
}

fn volume_of_blocks(bytes: &[u8]) -> Option<Disk> {
    let start = Disk::from_blocks(bytes[..bytes.len().min(TRACK_SIZE)].to_vec());
    let stated = stated_size(&start)?;
    let whole_blocks = (bytes.len() / BLOCK_SIZE).min(MAX_BLOCKS) * BLOCK_SIZE;
    let size = if stated <= LARGEST_FLOPPY_SIZE { stated.max(whole_blocks) } else { whole_blocks };
    with_size(bytes, Layout::Blocks, size, DEFAULT_VOLUME)
}

/// The size that a ProDOS volume gives for itself, unless the disk is also one of DOS's.
fn stated_size(disk: &Disk) -> Option<usize> {
    let is_prodos = prodos::is_present(disk) && !dos33::is_present(disk);
    Some(usize::from(prodos::total_blocks(disk).ok().filter(|_| is_prodos)?) * BLOCK_SIZE)
}

/// A disk of `size` bytes, in which the sectors that `bytes` lacks are unreadable.
pub(super) fn with_size(bytes: &[u8], layout: Layout, size: usize, volume: u8) -> Option<Disk> {
    layout.holds(size).then(|| {
        let mut sectors = bytes[..bytes.len().min(size)].to_vec();
        let missing = (sectors.len() / SECTOR_SIZE) as u32..(size / SECTOR_SIZE) as u32;
        sectors.resize(size, 0);
        Disk::new(layout, sectors, missing.collect(), volume)
    })
}

fn evidence(disk: &Disk) -> usize {
    dos33::evidence(disk) + prodos::evidence(disk) + usize::from(is_pascal(disk))
}

/// Pascal's files are not read, but its directory tells the order of the sectors: blocks 0 to 6, no type, then a name.
fn is_pascal(disk: &Disk) -> bool {
    disk.block(2).is_ok_and(|block| matches!(block, [0, 0, 6, 0, 0, 0, 1..=7, b'!'..=b'~', ..]))
}

pub(super) fn write(disk: &Disk, layout: Layout) -> Option<Vec<u8>> {
    match layout {
        Layout::ProdosOrder | Layout::Blocks => (disk.blocks() > 0).then(|| disk.in_block_order()),
        // The name .dsk is also used for DEC's volumes.
        Layout::DosOrder if disk.tracks() == 0 && rt11::is_present(disk) => Some(disk.to_image()),
        _ => {
            (disk.sectors_per_track() == layout.sectors_per_track()).then(|| disk.in_sector_order())
        }
    }
}
