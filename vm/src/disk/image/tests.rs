use super::*;
use crate::disk::{dos33, prodos};

const FLOPPY_CONTAINERS: [Container; 5] = [
    Container::Plain(Layout::DosOrder),
    Container::Plain(Layout::ProdosOrder),
    Container::TwoImg,
    Container::Nib,
    Container::Woz(2),
];

fn add_file(disk: &mut Disk, name: &str) {
    let contents: Vec<u8> = (0..5000u32).map(|index| (index % 251) as u8).collect();
    if dos33::is_present(disk) {
        dos33::write_file(disk, &dos33::Name::new(name), dos33::FileType::Binary, 0, &contents)
            .unwrap();
    } else {
        prodos::write_file(disk, &prodos::parse_path(name).unwrap(), 6, 0, &contents).unwrap();
    }
}

fn dos_disk(mut disk: Disk) -> Disk {
    dos33::format(&mut disk, 254).unwrap();
    add_file(&mut disk, "FIRST");
    disk
}

fn prodos_disk(mut disk: Disk) -> Disk {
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
        for disk in [dos_disk(Disk::blank()), prodos_disk(Disk::blank())] {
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
