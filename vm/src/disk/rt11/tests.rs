use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::disk::set_word;

fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

fn sample() -> Disk {
    volume_of(&[(name("game.sav"), &[1; 600]), (name("A$1"), b"text")], 100).unwrap()
}

fn listing(disk: &Disk) -> Vec<String> {
    Directory::read(disk).files().map(|file| format!("{} {}", file.name, file.blocks)).collect()
}

fn content(disk: &Disk, text: &str) -> Vec<u8> {
    read_file(disk, &find(disk, name(text)).unwrap()).unwrap()
}

#[test]
fn names_are_packed_in_radix_50() {
    assert_eq!(name("swap.sys"), Name([0o75131, 0o62000, 0o75273]));
    for bad in ["", ".SAV", "TOOLONG.SAV", "A.LONG", "A-B", "A B", "A.B.C", "é"] {
        assert_eq!(Name::parse(bad), None, "{bad}");
    }
}

#[test]
fn a_new_file_replaces_the_old_one_only_when_it_is_closed() {
    let mut disk = sample();
    let entry = enter(&mut disk, name("GAME.SAV"), Room::Generous).unwrap();
    assert_eq!((entry.blocks, entry.date()), (50, Some((1987, 9, 17))));
    write_blocks(&mut disk, entry.start, b"new").unwrap();
    assert_eq!(content(&disk, "GAME.SAV")[0], 1);
    close(&mut disk, entry.name, entry.start, 1).unwrap();
    assert_eq!(listing(&disk), ["A$1 1", "GAME.SAV 1"]);
    assert!(content(&disk, "GAME.SAV").starts_with(b"new\0"));
    assert_eq!(enter(&mut disk, name("REST"), Room::Largest).unwrap().blocks, 99);
}

#[test]
fn a_file_that_does_not_fit_changes_nothing() {
    let mut disk = sample();
    let too_long = vec![0; 101 * BLOCK_SIZE];
    assert_eq!(write_file(&mut disk, name("GAME.SAV"), &too_long), Err(Error::VolumeFull));
    assert_eq!(disk, sample());
}

#[test]
fn the_directory_grows_into_further_segments() {
    let mut disk = sample();
    for number in 0..90 {
        write_file(&mut disk, name(&format!("F{number}")), &[number]).unwrap();
    }
    rename(&mut disk, name("F89"), name("F0")).unwrap();
    delete(&mut disk, name("F1")).unwrap();
    assert_eq!(listing(&disk).len(), 90);
    assert_eq!(content(&disk, "F0")[0], 89);
}

#[test]
fn a_directory_that_loops_is_named_and_never_changed() {
    let mut disk = sample();
    disk.update_block(6, |block| set_word(block, 2, 1)).unwrap();
    assert_eq!(listing(&disk).len(), 2);
    let error = write_file(&mut disk, name("NEW"), b"x").unwrap_err();
    assert!(error.to_string().starts_with("segment 1 of the RT-11 directory is damaged"));
}

#[test]
fn an_image_may_stop_short_of_its_free_blocks() {
    let image = sample().to_image();
    assert_eq!(open_image(&image[..71 * BLOCK_SIZE]), Some(sample()));
    let cut = open_image(&image[..69 * BLOCK_SIZE]).unwrap();
    assert_eq!(read_file(&cut, &find(&cut, name("GAME.SAV")).unwrap()), Err(Error::Unreadable));
}

#[test]
fn a_floppy_has_its_directory_in_every_second_sector_of_its_second_track() {
    let mut image = vec![0; 256_256];
    image[(26 + 23) * 128..][..128].copy_from_slice(&sample().block(6).unwrap()[..128]);
    assert_eq!(listing(&open_image(&image).unwrap()), listing(&sample()));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(11), ..Config::default() })]

    #[test]
    fn a_write_to_a_damaged_volume_fails_or_can_be_read_back(at in 0..32usize, value: u16) {
        let mut disk = sample();
        disk.update_block(6, |block| set_word(block, 2 * at, value)).unwrap();
        if write_file(&mut disk, name("NEW"), b"new").is_ok() {
            prop_assert!(content(&disk, "NEW").starts_with(b"new"));
        }
    }
}
