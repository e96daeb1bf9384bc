//! The card in slot 6: a Disk II controller, or for a volume that has no tracks, a block device.

mod block_device;
mod boot_rom;
mod controller;
mod sequencer;

use trapdoor_roms::card;

pub(super) use boot_rom::is_prodos_boot_block;
pub(super) use controller::Controller;

use super::{Apple2, Routine};

pub(super) fn routine(address: u16) -> Option<Routine> {
    Some(match address {
        card::READ_FIRST_SECTOR => |apple| apple.read_from(apple.cpu.a),
        card::SECTOR_READ => |apple| apple.end_if_last().and_then(|()| apple.read_boot_sectors()),
        card::READ_SECTORS => Apple2::read_boot_sectors,
        card::READ_VALUES => Apple2::read_boot_values,
        card::READ_SECTORS_PUSHED => |apple| {
            apple.discard(1);
            apple.read_boot_sectors()
        },
        card::BLOCK_DRIVER => Apple2::drive_block,
        card::SMARTPORT => Apple2::call_smartport,
        // Loaders skip the card's first few instructions, which only prepare the rest.
        card::START..card::READ_FIRST_SECTOR => Apple2::boot,
        _ => return None,
    })
}
