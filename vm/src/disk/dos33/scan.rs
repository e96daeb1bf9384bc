//! Takes the inventory of a DOS disk.

use std::ops::Range;

use super::file::{PAIRS_PER_LIST, pairs};
use super::vtoc::{self, BOOT_TRACKS, CATALOG_TRACK, Vtoc};
use super::{Entry, FileType, LINK, catalog, deleted_files, free_sectors, likely_entries, pointer};
use crate::disk::inventory::{
    Attributes, DamageKind, File, FileSystem, Ledger, Owner, Stream, Unit, Volume, name,
};
use crate::disk::{Disk, SECTOR_SIZE, Sector, TrackSector, prodos, word};

/// DOS counts a file's sectors in 16 bits.
const MOST_LISTS: usize = (1 << 16) / PAIRS_PER_LIST;

pub(in crate::disk) fn scan(disk: &Disk, ledger: &mut Ledger) -> Option<Volume> {
    let vtoc = Vtoc::read(disk).ok().filter(|_| super::is_present(disk));
    if vtoc.is_none() && (prodos::is_present(disk) || likely_entries(disk).next().is_none()) {
        return None;
    }
    let owner = ledger.structure("the catalog");
    if let Some(vtoc) = &vtoc {
        scan_map(disk, ledger, vtoc);
        claim_chain(disk, ledger, owner, vtoc::ADDRESS);
    } else {
        ledger.report(owner, DamageKind::BadChain, "the table of contents is missing");
    }

    let mut files: Vec<File> =
        catalog(disk).flatten().map(|entry| scan_file(disk, ledger, &entry, false)).collect();
    // An entry past a break in the catalog is a file if its sectors are still its own, and not a stale copy.
    for entry in likely_entries(disk) {
        let is_free = vtoc.as_ref().is_some_and(|vtoc| vtoc.is_free(entry.first_list));
        if !is_free && !ledger.is_claimed(Unit::Sector(entry.first_list)) {
            let file = scan_file(disk, ledger, &entry, false);
            ledger.report(owner, DamageKind::BadChain, &format!("does not reach {}", file.name));
            files.push(file);
        }
    }
    files.extend(deleted_files(disk).map(|entry| scan_file(disk, ledger, &entry, true)));
    let is_older = disk.sectors_per_track() == 13;
    Some(Volume {
        file_system: if is_older { FileSystem::Dos32 } else { FileSystem::Dos33 },
        name: vtoc.as_ref().map_or(disk.volume(), Vtoc::volume).to_string(),
        free: (vtoc.and(free_sectors(disk).ok()).unwrap_or(0) * SECTOR_SIZE) as u32,
        files,
    })
}

fn scan_map(disk: &Disk, ledger: &mut Ledger, vtoc: &Vtoc) {
    for address in disk.addresses().filter(|&address| vtoc.covers(address)) {
        ledger.map(Unit::Sector(address), vtoc.is_free(address));
        if address.track < BOOT_TRACKS || address.track == CATALOG_TRACK {
            ledger.reserve(Unit::Sector(address));
        }
    }
}

/// The sectors of a chain, as far as it can be followed.
fn claim_chain<'a>(
    disk: &'a Disk,
    ledger: &mut Ledger,
    owner: Owner,
    first: TrackSector,
) -> Vec<&'a Sector> {
    let (mut addresses, mut sectors) = (Vec::new(), Vec::new());
    let mut next = Some(first);
    while let Some(address) = next.take().filter(|_| !ledger.is_spent()) {
        if addresses.contains(&address) {
            ledger.report_at(owner, DamageKind::BadChain, "its chain loops", Unit::Sector(address));
        } else if let (true, Ok(sector)) =
            (ledger.claim(owner, Unit::Sector(address)), disk.sector(address))
        {
            addresses.push(address);
            sectors.push(sector);
            next = pointer(sector, LINK);
        }
    }
    sectors
}

fn scan_file(disk: &Disk, ledger: &mut Ledger, entry: &Entry, deleted: bool) -> File {
    let attributes = |address| Attributes::Dos { type_byte: entry.type_byte, address };
    let file = File::new(name::from_dos(&entry.name), attributes(None), entry.sectors);
    let file = File { locked: entry.locked, deleted, ..file };
    let owner = ledger.file(&file);

    let mut data = Stream::default();
    let lists = claim_chain(disk, ledger, owner, entry.first_list);
    for (nth, address) in (0..).zip(lists.into_iter().take(MOST_LISTS).flat_map(pairs)) {
        if let Some(address) = address.filter(|_| !ledger.is_spent()) {
            ledger.claim(owner, Unit::Sector(address));
            if disk.contains(address) {
                data.push(nth, Unit::Sector(address));
            }
        }
    }

    let file_type = entry.file_type();
    let header = data.clone().with_window(0..file_type.header_length() as u32).read(disk);
    let Range { start, end } = contents(disk, &data, file_type, &header);
    let stored = data.stored_length().max(start);
    if end > stored {
        let what = format!("has {} of its {} bytes", stored - start, end - start);
        ledger.report(owner, DamageKind::ShortFile, &what);
    }
    let address = (file_type == FileType::Binary).then(|| word(&header, 0));
    File { attributes: attributes(address), data: data.with_window(start..end.min(stored)), ..file }
}

/// DOS records no length but that in a header. Text ends at its last character, whatever holes come before.
fn contents(disk: &Disk, data: &Stream, file_type: FileType, header: &[u8]) -> Range<u32> {
    let start = header.len() as u32;
    match file_type {
        _ if start > 0 => start..start + u32::from(word(header, header.len() - 2)),
        FileType::Text => {
            let stored = data.as_stored();
            let ends = stored.pieces(disk).filter_map(|(offset, piece)| {
                Some(offset + piece.iter().rposition(|&byte| byte != 0)? as u32 + 1)
            });
            0..ends.last().unwrap_or(0)
        }
        _ => 0..data.stored_length(),
    }
}
