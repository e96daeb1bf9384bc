//! Small sound disks in every container, and changes to them.

use std::sync::LazyLock;

use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::image::{self, Container};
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

/// A ProDOS path.
pub fn path(text: &str) -> Vec<prodos::Name> {
    prodos::parse_path(text).unwrap()
}

/// An RT-11 file's name.
pub fn rt11_name(text: &str) -> rt11::Name {
    rt11::Name::parse(text).unwrap()
}

/// A change is four bytes: a page, an offset and a value. Two bytes left over cut the image short.
pub fn changed(specimen: u8, changes: &[u8]) -> Vec<u8> {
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
