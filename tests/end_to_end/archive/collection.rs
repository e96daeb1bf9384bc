//! `trapdoor survey` and `diff`.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::support::assert_has;

const GAME: [(&str, &[u8]); 3] = [
    ("EAMON ADVENTURE #7", b"10 PRINT \"THE PIT\": GET A$"),
    ("EAMON.NAME", b"=<script>\n"),
    ("MAIN PGM", b"10 END\n4620 IF RO = 2 THEN SY$ = \"RUG\":SY = 17: GOSUB 4680\n"),
];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(sandbox: &Sandbox, name: &str, members: &[(&str, &[u8])]) {
    let mut writer = ZipWriter::new(fs::File::create(sandbox.path(name)).unwrap());
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn a_packed_image_replays_and_serves_as_a_listings_disk() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "game.dsk", &GAME);
    let game = read(&sandbox, "game.dsk");
    sandbox.write("game.gz", gzip(&game));
    zip(&sandbox, "game.zip", &[("notes.txt", b"hello"), ("side-a.dsk", &game)]);
    sandbox.write("list.bas", "10 PRINT CHR$(4)\"CATALOG\"");
    for image in ["game.gz", "game.zip", "game.zip/side-a.dsk"] {
        assert_has(&sandbox.play(&["replay", image], ""), &["THE PIT"]);
        assert_has(&sandbox.play(&["replay", "list.bas", "--disk", image], ""), &["MAIN PGM"]);
    }
}

#[test]
fn a_zip_file_whose_image_cannot_be_read_says_why() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "game.dsk", &GAME);
    zip(&sandbox, "game.zip", &[("game.dsk", &read(&sandbox, "game.dsk"))]);
    let sound = read(&sandbox, "game.zip");
    let index = sound.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    // The index has a member's flags at 8, its method at 10 and its size at 24.
    for (offset, value, cause) in
        [(8, 1, "encrypted"), (10, 12, "bzip2"), (27, 5, "limit of 64 MB")]
    {
        sandbox.write("odd.zip", &sound);
        overwrite(&sandbox, "odd.zip", index + offset, &[value]);
        for command in [&["replay", "odd.zip"][..], &["disk", "ls", "odd.zip"], &["odd.zip"]] {
            assert_has(&sandbox.error(command), &["game.dsk", cause]);
        }
    }
    zip(&sandbox, "outer.zip", &[("game.zip", &sound)]);
    assert_has(&sandbox.error(&["replay", "outer.zip"]), &["inside another"]);
}

#[test]
fn each_disk_of_an_apple_archive_has_a_path() {
    let sandbox = Sandbox::new();
    let mut archive = Vec::new();
    for (name, to_follow) in [(b'A', 1), (b'B', 0)] {
        let image = format!("{}.dsk", char::from(name));
        make_disk(&sandbox, &image, &[("HELLO", &[b"1 PRINT \"SIDE ", &[name][..]].concat())]);
        let header = [
            &b"\nGL\xE3\x06"[..],
            &[0; 13],
            b"\x02\0\0\x30\x02\x01",
            &[name],
            &[0; 102],
            &[to_follow],
        ];
        archive.extend([header.concat(), read(&sandbox, &image)].concat());
    }
    sandbox.write("sides", &archive);
    zip(&sandbox, "all.zip", &[("sides.bny", &archive)]);
    assert_has(&sandbox.error(&["replay", "sides"]), &["several images"]);
    for path in ["sides/B", "all.zip/sides.bny/B"] {
        assert_has(&sandbox.play(&["replay", path], ""), &["SIDE B"]);
    }
    assert_eq!(
        column(&json_of(&sandbox, &["survey", "sides", "--json"])["images"], "path").len(),
        2
    );
}

#[test]
fn a_write_protected_image_changes_in_place_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.write("new.txt", "NEW");
    for (image, offset, mark) in
        [("a.2mg", 0x13, &[0x80][..]), ("a.woz", 8, b"\0\0\0\0INFO\x3C\0\0\0\x02\x01\x01")]
    {
        make_disk(&sandbox, image, &GAME);
        overwrite(&sandbox, image, offset, mark);
        let before = read(&sandbox, image);
        for [verb, file] in [["put", "new.txt"], ["rm", "MAIN PGM"]] {
            assert_has(
                &sandbox.error(&["disk", verb, image, file, "--in-place"]),
                &["write-protected"],
            );
            bytes_of(&sandbox, 0, &["disk", verb, image, file]);
        }
        assert!(read(&sandbox, image) == before);
        bytes_of(&sandbox, 0, &["disk", "put", image, "new.txt", "--in-place", "--force"]);
        assert!(read(&sandbox, image) != before);
    }
}

#[test]
fn lint_examines_the_images_and_programs_under_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("all/deep/loose.bas", "10 GOTO 99");
    sandbox.write("all/README", "1. Start it\n2. Play");
    sandbox.write("none/README", "Nothing");
    make_disk(&sandbox, "all/game.dsk", &[("HELLO", b"10 GOTO 77")]);
    assert_has(&text_of(&sandbox, 1, &["lint", "all"]), &["99", "77", "2 findings in 2 programs"]);
    assert_has(&sandbox.error(&["lint", "none"]), &["no disk image or BASIC program"]);
}

#[test]
fn a_survey_looks_everywhere_groups_copies_and_outlasts_bad_files() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "game.dsk", &GAME);
    make_disk(&sandbox, "reordered.woz", &[GAME[2], GAME[0], GAME[1]]);
    let game = read(&sandbox, "game.dsk");
    sandbox.write("all/a/game.gz", gzip(&game));
    zip(
        &sandbox,
        "all/b.zip",
        &[("notes.txt", b"hello"), ("in/copy", &read(&sandbox, "reordered.woz"))],
    );
    sandbox.write("all/c.dsk", "not a disk");
    sandbox.write("all/d.zip", b"PK\x03\x04 and no more");
    sandbox.write("all/README", "not a disk either");

    let survey = json_of(&sandbox, &["survey", "all", "--json"]);
    let images = &survey["images"];
    let paths =
        column(images, "path").into_iter().map(|path| path.as_str().unwrap().replace('\\', "/"));
    assert_eq!(
        paths.collect::<Vec<_>>(),
        ["all/a/game.gz", "all/b.zip/in/copy", "all/c.dsk", "all/d.zip"]
    );
    let damage = column(images, "damage").into_iter().map(|list| list.as_array().unwrap().len());
    assert_eq!(damage.collect::<Vec<_>>(), [0, 0, 1, 1]);
    assert_eq!(survey["groups"], serde_json::json!([[images[0]["path"], images[1]["path"]]]));
    assert_eq!(images[0]["sha256"], format!("{:x}", <sha2::Sha256 as sha2::Digest>::digest(&game)));
    assert_eq!(images[0]["eamon"]["number"], 7);
    assert_eq!(images[0]["synonyms"][0]["word"], "RUG");

    for packed in ["all/b.zip", "all/b.zip/in/copy", "all/a/game.gz"] {
        assert_eq!(text_of(&sandbox, 0, &["diff", "game.dsk", packed]), "");
        assert!(
            sandbox.error(&["disk", "rm", packed, "MAIN PGM", "--in-place"]).contains("packed")
        );
    }
}

#[test]
fn names_from_a_disk_stay_text_in_the_tables() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "game.dsk", &GAME);
    bytes_of(&sandbox, 0, &["survey", "game.dsk", "--csv", "t.csv", "--html", "t.html"]);
    let [table, page] =
        ["t.csv", "t.html"].map(|name| String::from_utf8(read(&sandbox, name)).unwrap());
    assert!(table.contains("game.dsk,7,'=<script>,"), "{table}");
    assert!(page.contains("=&lt;script&gt;") && !page.contains("=<script>"));
}

#[test]
fn an_image_that_unpacks_past_the_limit_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("bomb.dsk.gz", gzip(&[0; 1 << 20]).repeat(65));
    assert!(sandbox.error(&["disk", "ls", "bomb.dsk.gz"]).contains("limit of 64 MB"));
}

#[test]
fn a_diff_goes_by_file_and_by_line() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "a.dsk", &[("P", b"10 HOME\n20 END"), ("T", b"A\nB\n"), ("SAME", b"C\n")]);
    make_disk(&sandbox, "b.po", &[("SAME", b"C\n"), ("T", b"A\nX\n"), ("P", b"10 HOME\n15 TEXT")]);
    assert_eq!(
        text_of(&sandbox, 1, &["diff", "a.dsk", "b.po"]),
        "Changed: P\n+ 15 TEXT\n- 20 END\nChanged: T\n- line 2: B\n+ line 2: X\n"
    );
    sandbox.write("p.bas", "20 end\r\n10 home\r\n");
    assert_eq!(text_of(&sandbox, 0, &["diff", "a.dsk", "p.bas", "--file", "P"]), "");
    assert_eq!(text_of(&sandbox, 2, &["diff", "a.dsk", "absent"]), "");
}
