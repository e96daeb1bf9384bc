//! Opens a disk image, checks it, reads every file, changes some, and boots it.
//!
//! Most of an image is empty or is data, so a blind change seldom meets a structure. An input that
//! starts with FF is therefore a list of changes to a small sound disk. One that starts with FE is the packed
//! bytes of a ShrinkIt thread, which gets a header with a right checksum. Any other is the file itself.

#![no_main]

use trapdoor_fuzz::specimens::{changed, path, rt11_name};
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_machine::disk::image::{self, Image};
use trapdoor_machine::disk::inventory::Inventory;
use trapdoor_machine::disk::prodos::file_type::BIN;
use trapdoor_machine::disk::{Disk, dos33, prodos, rt11};

/// An archive of one record, with the method, kind and length that `choices` picks.
fn shrinkit(choices: [u8; 3], packed: &[u8]) -> Vec<u8> {
    let [method, kind, length] = choices;
    let mut record = [&b"N\xF5F\xD8\0\0\x3C\0\x01\0\x01"[..], &[0; 49]].concat();
    record[0x1A] = length;
    record.extend([2, 0, method % 8, 0, kind % 3, 0, 0, 0, length, length / 8, 0, 0]);
    record.extend((packed.len() as u32).to_le_bytes());
    let crc = crc::Crc::<u16>::new(&crc::CRC_16_XMODEM).checksum(&record[6..]);
    record[4..6].copy_from_slice(&crc.to_le_bytes());
    [&b"N\xF5F\xE9l\xE5\0\0\x01"[..], &[0; 39], &record, packed].concat()
}

fn read_everything(disk: &Disk) {
    let inventory = Inventory::of(disk);
    inventory.damage.iter().for_each(|damage| drop(damage.to_string()));
    let files = inventory.volumes.iter().flat_map(|volume| &volume.files);
    for stream in files.flat_map(|file| file.resource.iter().chain([&file.data])) {
        let holes: usize = stream.holes().iter().map(ExactSizeIterator::len).sum();
        let read: usize = stream.pieces(disk).map(|(_, piece)| piece.len()).sum();
        assert!(holes + read <= stream.length() as usize);
    }
}

/// Each of these may fail, as long as it returns.
fn change_files(disk: &mut Disk) {
    for name in ["ONE", "D/TWO", "D/NEW", "D"] {
        if prodos::is_present(disk) {
            let _ = prodos::read_file(disk, &path(name));
            let _ = prodos::write_file(disk, &path(name), BIN, 0, &[9; 600]);
            let _ = prodos::delete(disk, &path(name));
        }
        if dos33::is_present(disk) {
            let name = dos33::Name::new(name);
            let _ = dos33::read_file(disk, &name);
            let _ = dos33::write_file(disk, &name, dos33::FileType::Binary, 0, &[9; 300]);
            let _ = dos33::delete(disk, &name);
        }
    }
    if rt11::is_present(disk) {
        let _ = rt11::write_file(disk, rt11_name("NEW.DAT"), &[9; 600]);
        let _ = rt11::delete(disk, rt11_name("ONE.SAV"));
        rt11::changed_files(disk);
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let bytes = match input {
        [0xFF, specimen, changes @ ..] => changed(*specimen, changes),
        [0xFE, method, kind, length, packed @ ..] => shrinkit([*method, *kind, *length], packed),
        _ => input.to_vec(),
    };
    image::disks_in(&bytes);
    let Ok(mut image) = Image::read(&bytes) else { return };
    read_everything(&image.disk);
    trapdoor_fuzz::drive(&mut Applesoft::boot(image.disk.clone()), 50, &mut &b"  "[..]);
    change_files(&mut image.disk);
    let _ = image.patch(bytes);
});
