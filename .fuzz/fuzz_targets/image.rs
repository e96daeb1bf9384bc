//! Opens a disk image, checks it, reads every file, changes some, and boots it.
//!
//! Most of an image is empty or is data, so a blind change seldom meets a structure. An input that
//! starts with FF is therefore a list of changes to a small sound disk. One that starts with FE is the packed
//! bytes of a ShrinkIt thread, which gets a header with a right checksum. Any other is the file itself.

#![no_main]

use std::sync::LazyLock;

use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::image::{self, Container, Image};
use trapdoor_machine::disk::inventory::Inventory;
use trapdoor_machine::disk::prodos::file_type::{BAS, BIN, DIR};
use trapdoor_machine::disk::{Disk, Layout, dos33, prodos, rt11};

const PAGE: usize = 256;
const GREETING: &str = r#"1 D$=CHR$(4):?D$"BLOAD ONE":?D$"APPEND TEXT":?D$"CLOSE":?D$"CATALOG""#;

/// Each image, with the offsets of its pages that are not blank.
static SPECIMENS: LazyLock<Vec<(Vec<u8>, Vec<usize>)>> = LazyLock::new(|| {
    let layouts = [Layout::DosOrder, Layout::ProdosOrder, Layout::ThirteenSector, Layout::Blocks];
    let wrapped = [Container::TwoImg, Container::Nib, Container::Woz(2)];
    let containers = layouts.map(Container::Plain).into_iter().chain(wrapped);
    let disks = [dos_disk(Disk::blank()), dos_disk(Disk::blank_thirteen_sector()), prodos_disk()];
    let apple = containers.flat_map(|kind| disks.iter().flat_map(move |d| image::write(d, kind)));
    let rt11 = rt11::volume_of(&[(rt11_name("ONE.SAV"), &[1; 600])], 20).unwrap().to_image();
    let with_pages = |bytes: Vec<u8>| {
        let pages = (0..).step_by(PAGE).zip(bytes.chunks(PAGE));
        let used = pages.filter(|(_, page)| page.iter().any(|&byte| byte != 0));
        let used = used.map(|(offset, _)| offset).collect();
        (bytes, used)
    };
    let disk_copy = [
        &[0; 0x41][..],
        b"\x02\x30",
        &[0; 15],
        b"\x01\0",
        &image::write(&disks[2], Container::Plain(Layout::Blocks)).unwrap(),
    ]
    .concat();
    apple.chain([rt11, disk_copy]).map(with_pages).collect()
});

fn dos_disk(mut disk: Disk) -> Disk {
    use dos33::FileType::{Applesoft, Binary, Text};
    dos33::format(&mut disk, 254).unwrap();
    let greeting = Program::from_listing(GREETING).unwrap();
    let files =
        [("HELLO", Applesoft, greeting.bytes()), ("ONE", Binary, &[1; 300]), ("TEXT", Text, b"A")];
    for (name, file_type, bytes) in files {
        dos33::write_file(&mut disk, &dos33::Name::new(name), file_type, 0x4000, bytes).unwrap();
    }
    disk
}

fn prodos_disk() -> Disk {
    let mut disk = prodos::empty_disk(&prodos::Name::new("V").unwrap());
    let greeting = Program::from_listing(GREETING).unwrap();
    prodos::create(&mut disk, &path("D"), DIR, 0).unwrap();
    prodos::write_file(&mut disk, &path("STARTUP"), BAS, 0x801, greeting.bytes()).unwrap();
    for name in ["ONE", "D/TWO"] {
        prodos::write_file(&mut disk, &path(name), BIN, 0x4000, &[1; 600]).unwrap();
    }
    prodos::add_resource_fork(&mut disk, &path("D/TWO"), b"fork").unwrap();
    disk
}

fn path(text: &str) -> Vec<prodos::Name> {
    prodos::parse_path(text).unwrap()
}

fn rt11_name(text: &str) -> rt11::Name {
    rt11::Name::parse(text).unwrap()
}

/// A change is four bytes: a page, an offset and a value. Two bytes left over cut the image short.
fn changed(specimen: u8, changes: &[u8]) -> Vec<u8> {
    let (bytes, pages) = &SPECIMENS[usize::from(specimen) % SPECIMENS.len()];
    let page = |low, high| pages[usize::from(u16::from_le_bytes([low, high])) % pages.len()];
    let mut bytes = bytes.clone();
    let (changes, rest) = changes.as_chunks();
    for &[low, high, offset, value] in changes {
        if let Some(byte) = bytes.get_mut(page(low, high) + usize::from(offset)) {
            *byte = value;
        }
    }
    if let [low, offset] = *rest {
        bytes.truncate(page(low, 0) + usize::from(offset));
    }
    bytes
}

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
