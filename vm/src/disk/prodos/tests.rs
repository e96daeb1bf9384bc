use super::file_type::{BIN, DIR, TXT};
use super::*;

fn path(text: &str) -> Vec<Name> {
    parse_path(text).unwrap()
}

fn volume() -> Disk {
    empty_disk(&Name::new("test").unwrap())
}

fn write_at(disk: &mut Disk, file: &mut OpenFile, position: u32, bytes: &[u8]) {
    file.set_length(disk, position).unwrap();
    file.seek(disk, position).unwrap();
    file.write(disk, bytes).unwrap();
}

#[test]
fn names_follow_the_rules_of_prodos() {
    assert_eq!(format!("{:?}", path("games/Main.1/")), "[GAMES, MAIN.1]");
    assert_eq!(path(""), []);
    for bad in ["1X", "A B", "A//B", "/A", "SIXTEEN.LETTERS.", "A\0"] {
        assert_eq!(parse_path(bad), Err(Error::BadPath), "{bad}");
    }
}

/// The block numbers are those that ProDOS 2.4 chose for the same calls, counted from the first free block.
#[test]
fn a_sparse_file_grows_from_seedling_to_tree_in_the_order_of_prodos() {
    let mut disk = volume();
    let entry = create(&mut disk, &path("R"), TXT, 100).unwrap();
    let mut file = OpenFile::new(&entry).unwrap();
    write_at(&mut disk, &mut file, 2000, b"HI\r");
    write_at(&mut disk, &mut file, 200_000, b"X\r");

    let entry = file.entry(&disk).unwrap();
    assert_eq!((entry.storage(), entry.blocks(), entry.length()), (Storage::Tree, 6, 200_002));
    assert_eq!(entry.key_block(), 7 + 3);
    let data = [0, 1, 3, 390].map(|nth| entry.fork.block(&disk, nth).unwrap());
    assert_eq!(data, [Some(7), None, Some(7 + 2), Some(7 + 5)]);
    assert_eq!(read_file(&disk, &path("R")).unwrap()[1999..2004], *b"\0HI\r\0");
}

#[test]
fn cutting_a_file_short_frees_its_blocks_and_forgets_its_tail() {
    let mut disk = volume();
    write_file(&mut disk, &path("F"), BIN, 0, &[7; 135_000]).unwrap();
    let mut file = open(&disk, &path("F")).unwrap();
    for (length, storage, blocks) in [(131_072, Storage::Sapling, 257), (3, Storage::Seedling, 1)] {
        file.set_length(&mut disk, length).unwrap();
        let entry = file.entry(&disk).unwrap();
        assert_eq!((entry.storage(), entry.blocks()), (storage, blocks));
        assert_eq!(free_blocks(&disk), Ok(273 - blocks));
    }
    file.set_length(&mut disk, 5).unwrap();
    assert_eq!(read_file(&disk, &path("F")).unwrap(), [7, 7, 7, 0, 0]);
}

#[test]
fn folders_grow_but_the_directory_of_the_volume_does_not() {
    let mut disk = volume();
    create(&mut disk, &path("D"), DIR, 0).unwrap();
    for number in 0..50 {
        create(&mut disk, &path(&format!("F{number}")), TXT, 0).unwrap();
        create(&mut disk, &path(&format!("D/F{number}")), TXT, 0).unwrap();
    }
    assert_eq!(create(&mut disk, &path("LAST"), TXT, 0), Err(Error::DirectoryFull));
    let folder = find(&disk, &path("D")).unwrap();
    assert_eq!((folder.blocks(), entries(&disk, &folder).count()), (4, 50));

    assert_eq!(delete(&mut disk, &path("D")), Err(Error::Access));
    for number in 0..50 {
        delete(&mut disk, &path(&format!("D/F{number}"))).unwrap();
    }
    delete(&mut disk, &path("D")).unwrap();
    assert_eq!(free_blocks(&disk), Ok(273 - 50));
}

#[test]
fn a_forked_file_cannot_be_opened_but_can_be_deleted() {
    let (mut disk, name) = (volume(), path("F"));
    write_file(&mut disk, &name, TXT, 0, b"A").unwrap();
    add_resource_fork(&mut disk, &name, &[5; 600]).unwrap();
    assert_eq!(free_blocks(&disk), Ok(273 - 5));
    assert_eq!(open(&disk, &name), Err(Error::UnsupportedStorage));
    delete(&mut disk, &name).unwrap();
    assert_eq!(free_blocks(&disk), Ok(273));
}

#[test]
fn a_locked_file_can_only_be_read() {
    let (mut disk, name) = (volume(), path("F"));
    write_file(&mut disk, &name, TXT, 0, b"A").unwrap();
    set_locked(&mut disk, &name, true).unwrap();
    assert_eq!(delete(&mut disk, &name), Err(Error::Access));
    assert_eq!(rename(&mut disk, &name, &path("G")[0]), Err(Error::Access));
    assert_eq!(write_file(&mut disk, &name, TXT, 0, b"B"), Err(Error::Access));
    set_locked(&mut disk, &name, false).unwrap();
    rename(&mut disk, &name, &path("G")[0]).unwrap();
    assert_eq!(read_file(&disk, &path("G")).unwrap(), b"A");
    assert_eq!(find(&disk, &name), Err(Error::FileNotFound));
    assert_eq!(find(&disk, &path("G/F")), Err(Error::PathNotFound));
}

#[test]
fn a_file_that_does_not_fit_leaves_the_volume_as_it_was() {
    let mut disk = volume();
    let before = disk.clone();
    assert_eq!(write_file(&mut disk, &path("F"), BIN, 0, &[1; 140_000]), Err(Error::DiskFull));
    assert_eq!(disk, before);
}

#[test]
fn a_directory_that_loops_is_an_error() {
    let mut disk = volume();
    disk.update_block(5, |block| block[2] = 3).unwrap();
    assert_eq!(find(&disk, &path("F")), Err(Error::Io));
}
