//! Takes the inventory of an RT-11 volume. Its directory accounts for every block, so none can be lost or shared.

use super::{Attributes, DamageKind, File, FileSystem, Ledger, Stream, Unit, Volume, name};
use crate::disk::rt11::{self, Directory, Entry, Name, Status};
use crate::disk::{BLOCK_SIZE, Disk};

const HOME_BLOCK: u16 = 1;
const VOLUME_ID: std::ops::Range<usize> = 0o730..0o744;

pub(super) fn scan(disk: &Disk, ledger: &mut Ledger) -> Option<Volume> {
    if disk.tracks() > 0 || !rt11::is_present(disk) {
        return None;
    }
    let Directory { entries, damage, .. } = Directory::read(disk);
    if let Some(damage) = damage {
        let owner = ledger.structure("the directory");
        ledger.report(owner, DamageKind::BadChain, &damage.to_string());
    }
    let (live, unused): (Vec<&Entry>, Vec<&Entry>) =
        entries.iter().partition(|entry| entry.status == Status::Permanent);
    let free: u32 = unused.iter().map(|entry| u32::from(entry.blocks)).sum();
    let remains = unused.into_iter().filter(|entry| entry.blocks > 0 && was_a_file(entry.name));
    let home = disk.block(HOME_BLOCK).ok()?;
    let label: Vec<u8> = home[VOLUME_ID].iter().copied().filter(|&byte| byte != 0).collect();
    Some(Volume {
        file_system: FileSystem::Rt11,
        name: name::escape(label.trim_ascii(), |_| false),
        free: free * BLOCK_SIZE as u32,
        files: live
            .into_iter()
            .chain(remains)
            .map(|entry| scan_file(disk, ledger, entry))
            .collect(),
    })
}

/// Space that was never used has no name, or ` EMPTY.FIL`.
fn was_a_file(name: Name) -> bool {
    rt11::unpack(&name.0).starts_with(|first: char| first.is_ascii_alphanumeric())
}

fn scan_file(disk: &Disk, ledger: &mut Ledger, entry: &Entry) -> File {
    let name = name::escape(entry.name.to_string().as_bytes(), |_| false);
    let file = File::new(name, Attributes::Rt11, entry.blocks);
    let file = File { locked: entry.protected, deleted: entry.status != Status::Permanent, ..file };
    let owner = ledger.file(&file);
    let mut data = Stream::default();
    for (nth, block) in (0..entry.blocks.into()).zip(entry.start..=u16::MAX) {
        if u32::from(block) >= disk.blocks() {
            let what = format!("has {nth} of its {} blocks: the image ends there", entry.blocks);
            ledger.report(owner, DamageKind::ShortFile, &what);
            break;
        }
        ledger.claim(owner, Unit::Block(block));
        data.push(nth, Unit::Block(block));
    }
    File { data: data.as_stored(), ..file }
}
