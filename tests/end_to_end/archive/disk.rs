//! `trapdoor disk`.

use super::*;

const FILES: [(&str, &[u8]); 3] = [
    ("HELLO", b"\xEF\xBB\xBFMy game\r\n20 end\r\n10 ? \"Hi\"\r\n"),
    ("DATA", b"10\r\n20 SWORDS\r\n"),
    ("CODE", b"\xA9\x00\x60"),
];

#[test]
fn files_go_in_and_come_out_of_every_container() {
    let sandbox = Sandbox::new();
    for image in ["a.dsk", "a.po", "a.d13", "a.2mg", "a.nib", "a.woz"] {
        make_disk(&sandbox, image, &FILES);
        fs::rename(sandbox.path(image), sandbox.path("misnamed.txt")).unwrap();
        let get = |name| bytes_of(&sandbox, 0, &["disk", "get", "misnamed.txt", name]);
        assert_eq!(get("hello"), b"10 PRINT \"Hi\"\n20 END\n", "{image}");
        assert_eq!(get("DATA"), b"10\n20 SWORDS\n");
        assert_eq!(get("CODE"), FILES[2].1);

        let listed = json_of(&sandbox, &["disk", "ls", "misnamed.txt", "--json"]);
        let types = if image == "a.po" { ["BAS", "TXT", "BIN"] } else { ["A", "T", "B"] };
        assert_eq!(column(&listed["files"], "name"), FILES.map(|(name, _)| name));
        assert_eq!(column(&listed["files"], "type"), types);
        assert_eq!(column(&listed["files"], "size"), [18, 13, 3]);
    }
}

#[test]
fn a_change_goes_to_a_new_file_and_never_over_another() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "a.dsk", &FILES);
    let original = read(&sandbox, "a.dsk");
    bytes_of(&sandbox, 0, &["disk", "rm", "a.dsk", "DATA"]);
    assert_eq!(text_of(&sandbox, 1, &["diff", "a.dsk", "a-2.dsk"]), "Only in a.dsk: DATA\n");
    for command in [
        &["disk", "rm", "a-2.dsk", "CODE", "-o", "a.dsk"][..],
        &["disk", "new", "a.dsk"],
        &["disk", "convert", "a-2.dsk", "a.dsk"],
        &["disk", "get", "a-2.dsk", "CODE", "-o", "a.dsk"],
        &["survey", ".", "--csv", "a.dsk"],
    ] {
        assert!(sandbox.error(command).contains("has this name"), "{command:?}");
    }
    sandbox.write("huge.txt", "A".repeat(200_000));
    assert!(sandbox.error(&["disk", "put", "a.dsk", "huge.txt", "--in-place"]).contains("full"));
    assert_eq!(read(&sandbox, "a.dsk"), original);
}

#[test]
fn converting_through_tracks_gives_back_the_same_sectors() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "a.dsk", &FILES);
    for step in ["a.dsk", "b.woz", "c.po", "d.nib", "e.2mg", "f.do"].windows(2) {
        bytes_of(&sandbox, 0, &["disk", "convert", step[0], step[1]]);
    }
    assert_eq!(read(&sandbox, "f.do"), read(&sandbox, "a.dsk"));
}

#[test]
fn a_whole_disk_comes_back_with_its_odd_names_addresses_and_holes() {
    let records = [&b"FIRST\r"[..], &[0; 200_000], b"LAST\r"].concat();
    for (extension, names) in [("dsk", ["../X", "A%1B[2J"]), ("po", ["SUB/X", "SUB/DEEP/CON"])] {
        let sandbox = Sandbox::new();
        let [old, new] = ["old", "new"].map(|stem| format!("{stem}.{extension}"));
        make_disk(&sandbox, &old, &[(names[0], FILES[0].1), (names[1], FILES[2].1)]);
        sandbox.write("records", &records);
        let put = ["disk", "put", &old, "records", "--type", "T", "--address", "$40", "--in-place"];
        bytes_of(&sandbox, 0, &put);

        bytes_of(&sandbox, 0, &["disk", "get", &old, "--all", "deep/files"]);
        assert_eq!(fs::read_dir(sandbox.path("deep")).unwrap().count(), 1);
        assert_eq!(read(&sandbox, "deep/files/RECORDS"), records);
        make_disk(&sandbox, &new, &[]);
        bytes_of(&sandbox, 0, &["disk", "put", &new, "deep/files", "--in-place"]);
        assert_eq!(text_of(&sandbox, 0, &["diff", &old, &new]), "");
        let [before, after] = [old, new].map(|image| text_of(&sandbox, 0, &["disk", "ls", &image]));
        assert_eq!(before, after);
    }
}

#[test]
fn a_folder_extracted_in_format_1_can_be_put_back() {
    let sandbox = Sandbox::new();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/extracted-v1");
    make_disk(&sandbox, "a.dsk", &[]);
    bytes_of(&sandbox, 0, &["disk", "put", "a.dsk", folder, "--in-place"]);
    let files = &json_of(&sandbox, &["disk", "ls", "a.dsk", "--json"])["files"];
    assert_eq!(column(files, "name"), ["CODE", "../X"]);
    assert_eq!(files[0]["aux_type"], 768);

    assert!(sandbox.error(&["disk", "rm", "a.dsk", "CODE"]).contains("locked; --force"));
    bytes_of(&sandbox, 0, &["disk", "rm", "a.dsk", "CODE", "--force"]);
}

#[test]
fn a_deleted_file_can_be_recovered() {
    let sandbox = Sandbox::new();
    for image in ["a.dsk", "a.po"] {
        make_disk(&sandbox, image, &[("LONG", &[0xEA; 3000])]);
        bytes_of(&sandbox, 0, &["disk", "rm", image, "LONG", "--in-place"]);
        assert!(sandbox.error(&["disk", "get", image, "LONG"]).contains("--deleted"));
        assert_eq!(
            bytes_of(&sandbox, 0, &["disk", "get", image, "LONG", "--deleted"]),
            [0xEA; 3000]
        );
    }
}

#[test]
fn damage_is_reported_by_file_and_the_rest_can_be_read() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "a.dsk", &FILES);
    assert_eq!(
        text_of(&sandbox, 0, &["disk", "check", "a.dsk"]),
        "a.dsk: sound (DOS 3.3, 3 files)\n"
    );
    sandbox.write("cut.dsk", &read(&sandbox, "a.dsk")[..20 * 4096]);
    overwrite(&sandbox, "a.dsk", FIRST_LIST + 1, &[18, 15]);

    for (image, finding) in [("a.dsk", "HELLO: its chain loops"), ("cut.dsk", "CODE: unreadable")] {
        assert!(text_of(&sandbox, 1, &["disk", "check", image]).contains(finding));
        assert!(text_of(&sandbox, 0, &["disk", "get", image, "HELLO"]).contains("20 END"));
    }
}

#[test]
fn a_change_that_would_land_in_another_file_is_refused() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "a.dsk", &FILES);
    let map_of_track_18 = 17 * 4096 + 0x38 + 4 * 18;
    overwrite(&sandbox, "a.dsk", map_of_track_18, &[0xFF, 0xFF]);
    sandbox.write("big.txt", "A".repeat(123_000));
    assert!(
        sandbox.error(&["disk", "put", "a.dsk", "big.txt"]).contains("HELLO: the disk is damaged")
    );
}

#[test]
fn text_does_not_replace_a_file_of_records() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "a.dsk", &[]);
    sandbox.write("rooms", b"\xC1\x8D\0\0\xC2\x8D");
    bytes_of(&sandbox, 0, &["disk", "put", "a.dsk", "rooms", "--type", "T", "--in-place"]);
    sandbox.write("rooms.txt", bytes_of(&sandbox, 0, &["disk", "get", "a.dsk", "ROOMS"]));
    assert_eq!(read(&sandbox, "rooms.txt"), b"A\nB\n");
    assert!(sandbox.error(&["disk", "put", "a.dsk", "rooms.txt"]).contains("fixed-length records"));
}
