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
