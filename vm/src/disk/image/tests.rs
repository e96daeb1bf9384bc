use super::*;
use crate::disk::{dos33, prodos};

const FLOPPY_CONTAINERS: [Container; 5] = [
    Container::Plain(Layout::DosOrder),
    Container::Plain(Layout::ProdosOrder),
    Container::TwoImg,
    Container::Nib,
    Container::Woz(2),
];

pub(super) fn add_file(disk: &mut Disk, name: &str) {
    let contents: Vec<u8> = (0..5000u32).map(|index| (index % 251) as u8).collect();
    if dos33::is_present(disk) {
        dos33::write_file(disk, &dos33::Name::new(name), dos33::FileType::Binary, 0, &contents)
            .unwrap();
    } else {
        prodos::write_file(disk, &prodos::parse_path(name).unwrap(), 6, 0, &contents).unwrap();
    }
}

pub(super) fn dos_disk(mut disk: Disk) -> Disk {
    dos33::format(&mut disk, 254).unwrap();
    add_file(&mut disk, "FIRST");
    disk
}

pub(super) fn prodos_disk(mut disk: Disk) -> Disk {
    prodos::format(&mut disk, &prodos::Name::new("V").unwrap()).unwrap();
    add_file(&mut disk, "FIRST");
    disk
}

fn samples() -> Vec<(Disk, Container)> {
    let floppies =
        [dos_disk(Disk::blank()), dos_disk(Disk::blank_floppy(40)), prodos_disk(Disk::blank())];
    let thirteen = dos_disk(Disk::blank_thirteen_sector());
    let large = prodos_disk(Disk::from_blocks(vec![0; 819_200]));
    let mut samples = vec![
        (thirteen.clone(), Container::Plain(Layout::ThirteenSector)),
        (large.clone(), Container::Plain(Layout::Blocks)),
        (large, Container::TwoImg),
    ];
    samples.extend(FLOPPY_CONTAINERS[2..].iter().map(|&container| (thirteen.clone(), container)));
    for disk in floppies {
        samples.extend(FLOPPY_CONTAINERS.map(|container| (disk.clone(), container)));
    }
    samples
}

#[test]
fn every_container_is_told_by_its_content_and_gives_back_the_disk() {
    for (disk, container) in samples() {
        let (found, opened) = open(&write(&disk, container).unwrap()).unwrap();
        assert_eq!(found, container);
        assert!(opened.to_image() == disk.to_image(), "{container} {disk:?}");
    }
}

#[test]
fn patching_changes_the_sectors_and_keeps_the_rest_of_the_file() {
    for (disk, container) in samples() {
        let mut bytes = write(&disk, container).unwrap();
        bytes.extend(b"a comment");
        if container == Container::Woz(2) {
            woz::seal(&mut bytes);
        }
        let mut image = Image::read(&bytes).unwrap();
        add_file(&mut image.disk, "SECOND");
        let patched = image.patch(bytes).unwrap();
        let again = Image::read(&patched).unwrap();
        assert_eq!(again.flaw, None);
        assert!(again.disk.to_image() == image.disk.to_image(), "{container} {disk:?}");
        assert!(patched.ends_with(b"a comment"));
    }
}

#[test]
fn a_truncated_image_does_not_open_but_can_be_salvaged() {
    for container in FLOPPY_CONTAINERS {
        for mut disk in [dos_disk(Disk::blank()), prodos_disk(Disk::blank())] {
            (0..20).for_each(|number| add_file(&mut disk, &format!("F{number}")));
            let bytes = write(&disk, container).unwrap();
            let start = &bytes[..bytes.len() * 3 / 4];
            assert!(matches!(open(start), Err(ImageError::Truncated { .. })), "{container}");
            let salvaged = Image::read(start).unwrap().disk;
            assert_eq!(salvaged.block(150), disk.block(150));
            assert!(salvaged.block(279).is_err());
        }
    }
}

#[test]
fn a_flipped_bit_makes_one_sector_unreadable_and_fails_the_checksum() {
    let mut bytes = write(&dos_disk(Disk::blank()), Container::Woz(2)).unwrap();
    bytes[3 * 512 + 200] ^= 0x10;
    let Image { disk, flaw, .. } = Image::read(&bytes).unwrap();
    let unreadable: Vec<_> = disk.addresses().filter(|&at| disk.sector(at).is_err()).collect();
    assert_eq!((unreadable, flaw), (vec![TrackSector::new(0, 0)], Some(ImageError::Checksum)));
}

#[test]
fn other_files_are_not_disks() {
    for bytes in [&b"10 PRINT"[..], &[0; 51_200], &[0xFF; 232_960], &[b'A'; 150_000]] {
        assert_eq!(Image::read(bytes).err(), Some(ImageError::Unknown));
    }
}

#[test]
fn an_image_that_lacks_only_unused_sectors_opens_and_grows_when_changed() {
    let large = prodos_disk(Disk::from_blocks(vec![0; 819_200]));
    let cases = [
        (dos_disk(Disk::blank()), Layout::DosOrder, 143_359, true),
        (dos_disk(Disk::blank()), Layout::DosOrder, 21 * 4096, true),
        (prodos_disk(Disk::blank()), Layout::ProdosOrder, 20 * 512, false),
        (large, Layout::Blocks, 20 * 512, false),
    ];
    for (disk, layout, length, is_flaw) in cases {
        let whole = write(&disk, Container::Plain(layout)).unwrap();
        let short = whole[..length].to_vec();
        assert!(Disk::open(&short).unwrap() == Disk::open(&whole).unwrap(), "{length}");
        let mut image = Image::read(&short).unwrap();
        let flaw = ImageError::LacksUnused { length, expected: whole.len() };
        assert_eq!(image.flaw, is_flaw.then_some(flaw));
        add_file(&mut image.disk, "SECOND");
        assert!(image.patch(short).unwrap() == write(&image.disk, image.container).unwrap());
    }
}

#[test]
fn a_volume_may_be_smaller_than_a_floppy() {
    let disk = prodos_disk(Disk::from_blocks(vec![0; 24 * 512]));
    let image = Image::read(&disk.to_image()).unwrap();
    assert_eq!((image.disk.blocks(), image.flaw), (24, None));
}

#[test]
fn a_table_of_contents_with_no_geometry_still_serves() {
    let mut disk = dos_disk(Disk::blank());
    let free = dos33::free_sectors(&disk);
    disk.update_sector(TrackSector::new(17, 0), |vtoc| vtoc[0x34..0x38].fill(0)).unwrap();
    let opened = Disk::open(&write(&disk, FLOPPY_CONTAINERS[1]).unwrap()).unwrap();
    assert!(dos33::is_present(&opened) && opened.to_image() == disk.to_image());
    assert_eq!(dos33::free_sectors(&opened), free);
}

#[test]
fn a_pascal_directory_tells_the_order_of_the_sectors() {
    let mut disk = Disk::blank();
    disk.update_block(2, |block| block[..9].copy_from_slice(b"\0\0\x06\0\0\0\x02GO")).unwrap();
    for container in &FLOPPY_CONTAINERS[..2] {
        assert_eq!(open(&write(&disk, *container).unwrap()).unwrap().0, *container);
    }
}

#[test]
fn diskcopy_is_checked_and_its_checksum_follows_a_change() {
    let disk = prodos_disk(Disk::from_blocks(vec![0; 819_200]));
    let mut bytes = [&[0; 0x41][..], b"\x0C\x80", &[0; 15], b"\x01\0", &disk.to_image()].concat();
    assert_eq!(Image::read(&bytes).unwrap().flaw, Some(ImageError::Checksum));
    disk_copy::seal(&mut bytes);
    let mut image = Image::read(&bytes).unwrap();
    add_file(&mut image.disk, "SECOND");
    let again = Image::read(&image.patch(bytes).unwrap()).unwrap();
    assert_eq!((again.container, again.flaw), (Container::DiskCopy, None));
    assert!(again.disk.to_image() == image.disk.to_image());
}

#[test]
fn a_flux_track_is_read_and_named_but_not_changed() {
    let disk = dos_disk(Disk::blank());
    let mut bytes = write(&disk, Container::Woz(2)).unwrap();
    let entry = 256 + 8 * 17;
    let track = &bytes[usize::from(crate::disk::word(&bytes, entry)) * 512..];
    let ones: Vec<usize> =
        (0..long(&bytes, entry + 4)).filter(|bit| track[bit / 8] << (bit % 8) >= 0x80).collect();
    // A drive that runs a little fast.
    let times: Vec<u8> = ones.windows(2).map(|pair| 31 * (pair[1] - pair[0]) as u8).collect();
    let block = (bytes.len() / 512) as u16;
    let mut chunk = [&b"FLUX"[..], &[0; 4], &[0xFF; 504], &times].concat();
    let length = chunk.len() - 8;
    set_long(&mut chunk, 4, length);
    (chunk[8 + 4 * 17], bytes[88 + 4 * 17], bytes[20]) = (17, 0xFF, 3);
    crate::disk::set_word(&mut bytes, 66, block);
    crate::disk::set_word(&mut bytes, entry, block + 1);
    set_long(&mut bytes, entry + 4, times.len());
    bytes.extend(chunk);
    woz::seal(&mut bytes);
    let image = Image::read(&bytes).unwrap();
    assert_eq!((image.container, &image.flaw), (Container::Flux, &None));
    assert!(image.disk.to_image() == disk.to_image());
    assert_eq!(image.patch(bytes), Err(ImageError::ReadOnly(Container::Flux)));
}

#[test]
fn write_protection_is_read_from_2mg_and_woz() {
    for (container, offset, mark) in [(Container::TwoImg, 0x13, 0x80), (Container::Woz(2), 22, 1)] {
        let mut bytes = write(&Disk::blank(), container).unwrap();
        assert!(!is_write_protected(&bytes));
        bytes[offset] = mark;
        assert!(is_write_protected(&bytes));
    }
}
