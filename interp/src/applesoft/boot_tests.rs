//! Disks that start by their own code.

use trapdoor_machine::apple2::Boot;
use trapdoor_machine::disk::image::{self, Container};
use trapdoor_machine::disk::prodos::{self, Name, file_type};
use trapdoor_machine::disk::{BLOCK_SIZE, Disk, TrackSector, dos33};
use trapdoor_machine::{Fault, KeyWait, Machine, Stop};

use super::Applesoft;

/// Prints `H`, and waits for a key.
const GREET: [u8; 8] = [0xA9, 0xC8, 0x20, 0xED, 0xFD, 0x20, 0x0C, 0xFD];

fn with_sector(mut disk: Disk, sector: u8, bytes: &[u8]) -> Disk {
    let put = |data: &mut [u8; 256]| data[..bytes.len()].copy_from_slice(bytes);
    disk.update_sector(TrackSector::new(0, sector), put).unwrap();
    disk
}

/// Its boot sector has the card read one more, and goes on there.
fn loader() -> Disk {
    // The second sector on the track is DOS's seventh.
    with_sector(with_sector(Disk::blank(), 0, &[2, 0x4C, 0x00, 0x09]), 7, &GREET)
}

fn ending(mut machine: Applesoft) -> (Stop, String) {
    let stop = machine.run(1_000_000);
    (stop, String::from_utf8(machine.take_output().text).unwrap())
}

fn greeted() -> (Stop, String) {
    (Stop::WantsKey(KeyWait::Key), "H".into())
}

fn fault_of(boot_sector: &[u8], steps: u64) -> String {
    match Applesoft::boot(with_sector(Disk::blank(), 0, boot_sector)).run(steps) {
        Stop::Fault(Fault(cause)) => cause,
        stop => panic!("{stop:?}"),
    }
}

fn volume_with(name: &str, code: &[u8]) -> Disk {
    let mut disk = prodos::empty_disk(&Name::new(b"V").unwrap());
    let path = [Name::new(name.as_bytes()).unwrap()];
    prodos::write_file(&mut disk, &path, file_type::SYS, 0x2000, code).unwrap();
    disk
}

#[test]
fn a_disk_with_no_catalog_starts_by_its_own_code_in_any_container() {
    assert_eq!(ending(Applesoft::boot(loader())), greeted());
    for container in [Container::Nib, Container::Woz(2)] {
        let disk = Disk::open(&image::write(&loader(), container).unwrap()).unwrap();
        assert_eq!(ending(Applesoft::boot(disk)), greeted(), "{container}");
    }
}

#[test]
fn a_disk_of_13_sectors_starts_at_page_3() {
    let mut sector = [0; 256];
    for (place, &byte) in [&[0x99], &GREET[..]].concat().iter().enumerate() {
        sector[5 * (50 - place)] = byte;
    }
    let disk = with_sector(Disk::blank_thirteen_sector(), 0, &sector);
    assert_eq!(ending(Applesoft::boot(disk)), greeted());
}

#[test]
fn a_volume_of_blocks_is_read_through_the_cards_driver() {
    let mut blocks = vec![0; 1600 * BLOCK_SIZE];
    // Reads block 1024 to $2000, and goes there.
    let boot = [1, 0xA9, 0x20, 0x85, 0x45, 0xA9, 4, 0x85, 0x47, 0x20, 0xD0, 0xC6, 0x4C, 0, 0x20];
    blocks[..boot.len()].copy_from_slice(&boot);
    blocks[1024 * BLOCK_SIZE..][..GREET.len()].copy_from_slice(&GREET);
    assert_eq!(ending(Applesoft::boot(Disk::from_blocks(blocks))), greeted());
}

#[test]
fn a_catalog_with_no_boot_code_gets_our_dos_unless_the_disks_own_is_asked_for() {
    let mut machine = Applesoft::boot(dos33::empty_disk());
    assert_eq!(machine.clone().run(1000), Stop::WantsKey(KeyWait::Prompt));
    machine.set_boot(Boot::Disk);
    assert!(matches!(machine.run(1000), Stop::Fault(_)));
}

#[test]
fn a_start_that_gets_nowhere_says_why() {
    assert!(fault_of(&[1, 0xEA], 100).contains("crashes at $0802"));
    assert!(fault_of(&[1, 0x4C, 0x01, 0x08], 100).contains("halts at $0801"));
    assert!(fault_of(&[17], 100).contains("track 0 sector 16 cannot be read"));
    let searching = [1, 0xA9, 0xFF, 0x20, 0xA8, 0xFC, 0xAD, 0xEC, 0xC0, 0x4C, 0x01, 0x08];
    assert!(fault_of(&searching, 100_000).contains("never finds what it wants on track 0"));
}

#[test]
fn waiting_for_the_drive_takes_no_time() {
    // Touches the drive, then waits a sixth of a second.
    let code = [&[1, 0xAD, 0xE9, 0xC0, 0xA9, 0xFF, 0x20, 0xA8, 0xFC], &GREET[..]].concat();
    let mut machine = Applesoft::boot(with_sector(Disk::blank(), 0, &code));
    machine.run(100);
    assert!(machine.idle_microseconds() == 0 && machine.microseconds() < 50_000);
}

#[test]
fn a_system_program_starts_from_boot_and_by_name() {
    assert_eq!(ending(Applesoft::boot(volume_with("A.SYSTEM", &GREET))), greeted());
    let named = |path| Applesoft::run_system_program(path, volume_with("GAME", &GREET));
    assert_eq!(named("/V/GAME").map(ending), Some(greeted()));
    assert!(named("OTHER").is_none() && named("/V").is_none());
}

#[test]
fn our_dos_has_no_traps_under_a_disks_own() {
    // Puts an RTS where our DOS has its cold start, and calls it.
    let code = [&[1, 0xA9, 0x60, 0x8D, 0x84, 0x9D, 0x20, 0x84, 0x9D], &GREET[..]].concat();
    assert_eq!(ending(Applesoft::boot(with_sector(Disk::blank(), 0, &code))), greeted());
}
