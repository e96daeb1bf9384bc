use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::tests::{dos_disk, prodos_disk};
use super::super::{open, set_long, write};
use super::*;
use crate::disk::inventory::{FileSystem, Inventory};
use crate::disk::prodos::file_type::{BIN, TXT};
use crate::disk::{Disk, Layout, set_word};

/// A name, a type and the contents. The type `DISK` stands for a disk's blocks.
type Given<'a> = (&'a str, u8, &'a [u8]);
const DISK: u8 = 0xEE;
const METHODS: [u16; 3] = [0, 2, 3];

/// One chunk in LZW, starting from an empty table.
fn lzw_codes(bytes: &[u8]) -> Vec<u8> {
    let mut table = BTreeMap::new();
    let mut bits = Vec::new();
    let mut put = |code: usize, known: usize| {
        bits.extend((0..=(0x101 + known).ilog2().min(11)).map(|bit| (code >> bit) as u8 & 1));
    };
    let mut code = usize::from(bytes[0]);
    for &byte in &bytes[1..] {
        code = table.get(&(code, byte)).copied().unwrap_or_else(|| {
            put(code, table.len());
            table.insert((code, byte), 0x101 + table.len());
            byte.into()
        });
    }
    put(code, table.len());
    bits.chunks(8).map(|eight| eight.iter().rev().fold(0, |byte, bit| byte << 1 | bit)).collect()
}

/// In LZW/2 every other chunk is stored, which clears the table.
fn shrink(method: u16, data: &[u8]) -> Vec<u8> {
    let mut padded = data.to_vec();
    padded.resize(data.len().next_multiple_of(4096), 0);
    let mut packed = match method {
        0 => return data.to_vec(),
        2 => [&CRC.checksum(&padded).to_le_bytes()[..], &[254, 0xDB]].concat(),
        _ => vec![254, 0xDB],
    };
    for (index, chunk) in padded.chunks(4096).enumerate() {
        let runs = chunk.chunk_by(u8::eq).flat_map(|run| run.chunks(256));
        let shorten = |run: &[u8]| match run {
            [0xDB, ..] | [_, _, _, _, ..] => vec![0xDB, run[0], (run.len() - 1) as u8],
            _ => run.to_vec(),
        };
        let runs =
            Some(runs.flat_map(shorten).collect()).filter(|runs: &Vec<u8>| runs.len() < 4096);
        let runs = runs.as_deref().unwrap_or(chunk);
        let [low, high] = (runs.len() as u16).to_le_bytes();
        packed.extend(match (method, index % 2) {
            (2, _) => [&[low, high, 1][..], &lzw_codes(runs)].concat(),
            (_, 0) => [&[low, high | 0x80, 0, 0][..], &lzw_codes(runs)].concat(),
            _ => [&[low, high][..], runs].concat(),
        });
    }
    packed
}

fn shrinkit(method: u16, members: &[Given]) -> Vec<u8> {
    let mut bytes = [&b"N\xF5F\xE9l\xE5"[..], &[0; 42]].concat();
    set_long(&mut bytes, 8, members.len());
    for &(name, file_type, data) in members {
        let packed = shrink(method, data);
        let mut record = [&b"N\xF5F\xD8"[..], &[0; 56], name.as_bytes(), &[0; 16]].concat();
        let thread = record.len() - 16;
        let mut digest = CRC.digest_with_initial(u16::MAX);
        digest.update(data);
        let aux_type = if file_type == DISK { data.len() / 512 } else { 0x801 };
        let fields =
            [(6, 60), (8, 3), (10, 1), (0x10, b':'.into()), (0x12, 0xE3), (0x16, file_type.into())];
        let more =
            [(0x1A, aux_type as u16), (58, name.len() as u16), (thread, 2), (thread + 2, method)];
        let last = [(thread + 4, (file_type == DISK).into()), (thread + 6, digest.finalize())];
        for (offset, value) in fields.into_iter().chain(more).chain(last) {
            set_word(&mut record, offset, value);
        }
        set_long(&mut record, thread + 8, data.len());
        set_long(&mut record, thread + 12, packed.len());
        let crc = CRC.checksum(&record[6..]);
        set_word(&mut record, 4, crc);
        bytes.extend([record, packed].concat());
    }
    bytes
}

fn binary_ii(members: &[Given]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (index, &(name, file_type, data)) in members.iter().enumerate() {
        let mut header = [&b"\nGL\xE3"[..], &[file_type], &[0; 19], name.as_bytes()].concat();
        header.resize(128, 0);
        set_long(&mut header, 0x14, data.len() | name.len() << 24);
        (header[0x12], header[0x7F]) = (2, (members.len() - index - 1) as u8);
        bytes.extend([&header, data].concat());
        bytes.resize(bytes.len().next_multiple_of(128), 0);
    }
    bytes
}

fn mac_binary(data: &[u8]) -> Vec<u8> {
    [&b"\0\x04GAME"[..], &[0; 77], &(data.len() as u32).to_be_bytes(), &[0; 41], data].concat()
}

fn apple_single(data: &[u8]) -> Vec<u8> {
    let words = [0x51600, 0x20000, 0, 0, 0, 0].map(u32::to_be_bytes).concat();
    let entries =
        [11, 50, 8, 1, 58, data.len() as u32, 0xC3_0006, 0x803].map(u32::to_be_bytes).concat();
    [&words[..], &[0, 2], &entries, data].concat()
}

fn contents(disk: &Disk) -> Vec<(String, Vec<u8>)> {
    let inventory = Inventory::of(disk);
    assert_eq!(inventory.damage, []);
    let files = inventory.files().filter(|file| !file.is_folder);
    files.map(|file| (file.name.clone(), file.data.read(disk))).collect()
}

fn names(archive: &[u8]) -> Vec<String> {
    contents(&Disk::open(archive).unwrap()).into_iter().map(|(name, _)| name).collect()
}

fn blocks(disk: &Disk) -> Vec<u8> {
    write(disk, Container::Plain(Layout::ProdosOrder)).unwrap()
}

#[test]
fn a_disk_comes_out_of_every_wrapper() {
    let disk = dos_disk(Disk::blank());
    let woz = write(&disk, Container::Woz(2)).unwrap();
    let mut archives = vec![
        (Format::MacBinary, mac_binary(&disk.to_image())),
        (Format::AppleSingle, apple_single(&woz)),
        (Format::BinaryII, binary_ii(&[("READ.ME", TXT, b"HI"), ("GAME", BIN, &disk.to_image())])),
    ];
    for method in METHODS {
        let packed = shrinkit(method, &[("GAME", DISK, &blocks(&disk))]);
        archives.push((Format::ShrinkIt, mac_binary(&binary_ii(&[("GAME.SDK", 0xE0, &packed)]))));
        archives.push((Format::ShrinkIt, packed));
    }
    for (format, bytes) in archives {
        let image = Image::read(&bytes).unwrap();
        assert_eq!((image.container, &image.flaw), (Container::Packed(format), &None));
        assert!(image.disk.to_image() == disk.to_image(), "{format}");
        assert_eq!(image.patch(bytes), Err(ImageError::ReadOnly(image.container)));
    }
}

#[test]
fn a_shrunk_disk_with_no_file_system_keeps_its_order() {
    let mut disk = Disk::blank();
    disk.write_block(9, &[7; 512]).unwrap();
    let opened = Disk::open(&shrinkit(3, &[("LOADER", DISK, &blocks(&disk))])).unwrap();
    assert_eq!(opened.block(9), Ok([7; 512]));
}

#[test]
fn of_several_disks_one_must_be_named() {
    let sides = [dos_disk(Disk::blank()), prodos_disk(Disk::blank())];
    let bytes = shrinkit(3, &[("A", DISK, &blocks(&sides[0])), ("B", DISK, &blocks(&sides[1]))]);
    assert_eq!(open(&bytes).err(), Some(ImageError::Several("A".into())));
    let (name, image) = disks_in(&bytes).pop().unwrap();
    assert!(name == "B" && Disk::open(&image.unwrap()).unwrap().to_image() == sides[1].to_image());
}

#[test]
fn names_become_legal_and_stay_apart() {
    let given = [
        "..:A:read me",
        "A:Read Me!",
        "A:READ.ME.2",
        "1st",
        "A very long name indeed",
        "A very long name too",
        "::",
    ];
    let members = given.map(|name| (name, TXT, &b"X"[..]));
    let made = [
        "A/READ.ME",
        "A/READ.ME.2",
        "A/READ.ME.2.2",
        "X1ST",
        "A.VERY.LONG.NAM",
        "A.VERY.LONG.N.2",
        "UNTITLED",
    ];
    assert_eq!(names(&shrinkit(0, &members)), made);
}

#[test]
fn a_games_folder_becomes_the_volume_however_many_files_it_has() {
    let paths: Vec<String> = (0..80).map(|number| format!("CAVE:P{number}")).collect();
    let members: Vec<Given> = paths.iter().map(|path| (&**path, BAS, &[0, 0][..])).collect();
    let disk = Disk::open(&shrinkit(0, &members)).unwrap();
    assert_eq!(prodos::volume_name(&disk).unwrap().to_string(), "CAVE");
    assert_eq!(contents(&disk)[79].0, "P79");
}

#[test]
fn programs_with_dos_names_get_a_dos_disk() {
    let disk =
        Disk::open(&shrinkit(0, &[("MAIN PGM", BAS, &[0, 0]), ("ROOMS", TXT, b"A\r")])).unwrap();
    assert_eq!(Inventory::of(&disk).volumes[0].file_system, FileSystem::Dos33);
    assert_eq!(
        contents(&disk),
        [("MAIN PGM".into(), vec![0, 0]), ("ROOMS".into(), b"\xC1\x8D".to_vec())]
    );
}

#[test]
fn applesingle_keeps_the_type_and_address_of_code_which_is_then_started() {
    let disk = Disk::open(&apple_single(b"CODE")).unwrap();
    let info = prodos::named_greeting(&disk).unwrap().info;
    assert_eq!((info.file_type, info.aux_type), (BIN, 0x803));
}

#[test]
fn a_squeezed_file_is_unpacked_and_loses_its_suffix() {
    // The codes are 0 for A, 10 for a run, 110 for 5 and 111 for the end.
    let tree = [3, !0x41, 1, !0x90, 2, !5, !256].map(i16::to_le_bytes).concat();
    let file = [&b"\x76\xFF\x45\x01NOTE\0"[..], &tree, &[0b1101_1010, 1]].concat();
    let disk = Disk::open(&binary_ii(&[("NOTE.QQ", TXT, &file)])).unwrap();
    assert_eq!(contents(&disk), [("NOTE".into(), b"AAAAA".to_vec())]);
}

#[test]
fn a_spoilt_member_is_named_and_the_others_are_saved() {
    let whole = shrinkit(0, &[("ONE", TXT, b"FIRST"), ("TWO", TXT, b"SECOND")]);
    let altered = [&whole[..whole.len() - 1], b"?"].concat();
    for (bytes, cause) in
        [(&whole[..whole.len() - 1], "is cut short"), (&altered, "does not match its checksum")]
    {
        assert_eq!(open(bytes).unwrap_err().to_string(), format!("in the archive, TWO {cause}"));
        assert_eq!(
            contents(&Image::read(bytes).unwrap().disk),
            [("ONE".into(), b"FIRST".to_vec())]
        );
    }
}

#[test]
fn an_archive_past_the_limits_is_refused() {
    assert_eq!(
        open(&shrinkit(0, &vec![("A", TXT, &[][..]); MAX_MEMBERS + 1])).err(),
        Some(TOO_LARGE)
    );
}

/// Saved games lay their changes over these disks by sector.
#[test]
fn the_disk_made_of_an_archive_never_changes() {
    let hash =
        |members: &[Given]| crc32fast::hash(&Disk::open(&shrinkit(0, members)).unwrap().to_image());
    let prodos = hash(&[("STARTUP", BAS, &[1; 700]), ("D:TEXT", TXT, b"A\r")]);
    assert_eq!(
        (prodos, hash(&[("MAIN PGM", BAS, &[1; 700]), ("HELLO", BAS, &[0; 2])])),
        (959_196_508, 85_217_734)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn any_file_comes_back(runs in prop::collection::vec((0xD9..0xE0_u8, 1..6_usize), 0..4000)) {
        let data: Vec<u8> = runs.into_iter().flat_map(|(byte, count)| vec![byte; count]).collect();
        for method in METHODS {
            let disk = Disk::open(&shrinkit(method, &[("F", BIN, &data)])).unwrap();
            prop_assert_eq!(&contents(&disk)[0].1, &data);
        }
    }

    #[test]
    fn a_changed_archive_is_refused_or_has_the_same_files(at: usize, byte: u8, method in 2..4_u16) {
        let mut bytes = shrinkit(method, &[("F", BIN, &b"TO BE OR NOT TO BE".repeat(40))]);
        let before = contents(&Disk::open(&bytes).unwrap());
        let at = 48 + at % (bytes.len() - 48);
        bytes[at] = byte;
        prop_assert!(Disk::open(&bytes).ok().is_none_or(|disk| contents(&disk) == before));
    }
}
