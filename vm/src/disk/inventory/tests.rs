use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::disk::image::{self, Container, Image};
use crate::disk::prodos::file_type::{BIN, DIR};
use crate::disk::{Layout, TrackSector};

const VTOC: TrackSector = TrackSector::new(17, 0);
const LIST_OF_ONE: TrackSector = TrackSector::new(18, 15);
const LIST_OF_TWO: TrackSector = TrackSector::new(19, 15);

fn dos_disk() -> Disk {
    let mut disk = dos33::empty_disk();
    for (name, byte) in [("ONE", 1), ("TWO", 2)] {
        let name = dos33::Name::new(name);
        dos33::write_file(&mut disk, &name, dos33::FileType::Binary, 768, &[byte; 600]).unwrap();
    }
    disk
}

/// D is block 7. D/ONE has its index in block 9, and TWO in block 12.
fn prodos_disk() -> Disk {
    let mut disk = prodos::empty_disk(&prodos::Name::new("V").unwrap());
    prodos::create(&mut disk, &path("D"), DIR, 0).unwrap();
    for (name, byte) in [("D/ONE", 1), ("TWO", 2)] {
        prodos::write_file(&mut disk, &path(name), BIN, 768, &[byte; 600]).unwrap();
    }
    disk
}

fn path(text: &str) -> Vec<prodos::Name> {
    prodos::parse_path(text).unwrap()
}

fn damage(disk: &Disk) -> Vec<String> {
    Inventory::of(disk).damage.iter().map(Damage::to_string).collect()
}

fn dos_damage(at: TrackSector, offset: usize, bytes: &[u8]) -> Vec<String> {
    let mut disk = dos_disk();
    disk.update_sector(at, |sector| sector[offset..][..bytes.len()].copy_from_slice(bytes))
        .unwrap();
    damage(&disk)
}

#[test]
fn sound_disks_have_their_files_and_no_damage() {
    for disk in [dos_disk(), prodos_disk()] {
        let inventory = Inventory::of(&disk);
        assert_eq!(inventory.damage, []);
        assert_eq!(inventory.files().last().unwrap().data.read(&disk), [2; 600]);
    }
}

#[test]
fn each_kind_of_damage_is_charged_to_its_file() {
    assert_eq!(
        dos_damage(LIST_OF_TWO, 0x0E, &[18, 13]),
        [
            "lost: marked as used, but in no file (track 19 sector 13)",
            "ONE: cross-linked with TWO (track 18 sector 13)",
            "TWO: cross-linked with ONE (track 18 sector 13)",
        ]
    );
    assert_eq!(
        dos_damage(LIST_OF_ONE, 1, &[18, 15]),
        ["ONE: its chain loops (track 18 sector 15)"]
    );
    assert_eq!(
        dos_damage(LIST_OF_ONE, 1, &[99, 0]),
        ["ONE: points off the disk (track 99 sector 0)"]
    );
    assert_eq!(
        dos_damage(TrackSector::new(18, 14), 2, &[0, 4]),
        ["ONE: has 764 of its 1024 bytes"]
    );
    assert_eq!(
        dos_damage(VTOC, 0x38 + 4 * 18, &[0x1F]),
        ["ONE: in use but marked as free (track 18 sector 12)"]
    );
}

#[test]
fn a_blank_track_that_is_marked_as_used_is_only_a_note() {
    assert_eq!(dos_damage(VTOC, 0x38 + 4 * 34, &[0, 0]), [""; 0]);
    assert_eq!(dos_damage(VTOC, 0x38 + 4 * 34, &[0, 1]).len(), 1);
}

#[test]
fn an_rt11_image_that_ends_in_a_file_is_damaged() {
    use crate::disk::rt11::{Name, volume_of};
    let bytes = volume_of(&[(Name::parse("A.SAV").unwrap(), &[7; 1536])], 0).unwrap().to_image();
    let whole = Disk::open(&bytes).unwrap();
    assert_eq!(Inventory::of(&whole).files().next().unwrap().data.read(&whole), [7; 1536]);
    assert_eq!(damage(&whole), [""; 0]);
    let cut = Disk::open(&bytes[..bytes.len() - 512]).unwrap();
    assert_eq!(damage(&cut), ["A.SAV: has 2 of its 3 blocks: the image ends there"]);
}

#[test]
fn files_are_found_without_the_table_of_contents() {
    assert_eq!(
        dos_damage(VTOC, 0, &[0; 256]),
        ["does not reach ONE", "does not reach TWO", "the table of contents is missing"]
            .map(|what| format!("the catalog: {what}"))
    );
}

#[test]
fn a_folder_that_holds_itself_is_followed_once() {
    let mut disk = prodos_disk();
    disk.update_block(7, |block| (block[43], block[43 + 0x11]) = (0xD3, 7)).unwrap();
    let inventory = Inventory::of(&disk);
    assert_eq!(inventory.files().map(|file| &file.name).collect::<Vec<_>>(), ["D", "D/ONE", "TWO"]);
    assert!(damage(&disk).contains(&"D/ONE: cross-linked with D (block 7)".into()));
}

#[test]
fn deleted_files_can_be_read_until_their_place_is_taken() {
    let (mut dos, mut prodos) = (dos_disk(), prodos_disk());
    dos33::delete(&mut dos, &dos33::Name::new("ONE")).unwrap();
    prodos::delete(&mut prodos, &path("D/ONE")).unwrap();
    prodos::delete(&mut prodos, &path("D")).unwrap();
    let remains = |disk: &Disk| Inventory::of(disk).volumes[0].files.last().unwrap().clone();
    for (disk, name) in [(&dos, "ONE"), (&prodos, "D/ONE")] {
        let file = remains(disk);
        assert_eq!((file.name.as_str(), file.deleted, file.damaged), (name, true, false));
        assert_eq!(file.data.read(disk), [1; 600]);
        assert_eq!(damage(disk), [""; 0]);
    }
    prodos::write_file(&mut prodos, &path("TWO"), BIN, 0, &[3; 2000]).unwrap();
    assert!(remains(&prodos).damaged);
}

fn exercise(bytes: &[u8]) {
    let Ok(Image { mut disk, .. }) = Image::read(bytes) else { return };
    for file in Inventory::of(&disk).volumes.iter().flat_map(|volume| &volume.files) {
        assert_eq!(file.data.read(&disk).len(), file.data.length() as usize);
    }
    for name in ["D/ONE", "TWO", "D/NEW", "D"] {
        let _ = prodos::read_file(&disk, &path(name));
        let _ = prodos::write_file(&mut disk, &path(name), BIN, 0, &[9; 300]);
        let _ = prodos::delete(&mut disk, &path(name));
        let _ = dos33::write_file(
            &mut disk,
            &dos33::Name::new(name),
            dos33::FileType::Text,
            0,
            &[9; 300],
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_change_to_the_structures_of_a_disk_causes_a_panic(
        changes in prop::collection::vec((0..12usize, 0..130usize, any::<u8>()), 1..12),
    ) {
        let dos_sectors = [17 * 16, 17 * 16 + 15, 18 * 16 + 15, 18 * 16 + 14];
        let prodos_sectors = [4, 4, 6, 12, 14, 14, 18, 19, 24, 25];
        for (disk, layout, sectors) in [
            (dos_disk(), Layout::DosOrder, &dos_sectors[..]),
            (prodos_disk(), Layout::ProdosOrder, &prodos_sectors[..]),
        ] {
            let mut bytes = image::write(&disk, Container::Plain(layout)).unwrap();
            for &(sector, offset, byte) in &changes {
                bytes[sectors[sector % sectors.len()] * 256 + offset] = byte;
            }
            exercise(&bytes);
        }
    }
}
