//! `trapdoor map`, and what the survey tells of adventures.

use super::*;
use crate::support::assert_has;

const MAIN: &str = r#"10 D$ = CHR$(4): PRINT D$"OPEN FRESH MEAT": PRINT D$"READ FRESH MEAT": INPUT R,N$
20 PRINT D$"CLOSE": RO = 1: F$ = "EAMON.ROOMS,L64": PRINT "PRESS A KEY": GET A$
30 INPUT "YOUR COMMAND? ";A$: IF A$ = "INVENTORY" THEN PRINT 1 / Z
40 GOTO 30"#;

fn make_adventure(sandbox: &Sandbox, image: &str, greeting: &str) {
    let banner = br#"0 A$ = "THE PIT":A2$ = "A. WRITER""#;
    make_disk(
        sandbox,
        image,
        &[(greeting, banner), ("PIT", MAIN.as_bytes()), ("EAMON.NAME", b"PIT\n6\n6.0\n")],
    );
    let files = [
        ("EAMON.DESC", 256, ["3\r0\r0\r0", "TOP", "FOOT", "LOST"]),
        ("EAMON.ROOMS", 64, ["", "0\r2\r0\r0\r-99\r0", "1\r0\r44\r0\r0\r0", "0\r0\r0\r1\r0\r0"]),
        ("EAMON.ROOM NAMES", 64, ["", "AT THE \x1b[2JTOP", "AT THE FOOT", "<LOST>"]),
    ];
    for (name, length, records) in files {
        sandbox.write(
            "data",
            records.map(|text| format!("{:\0<length$}", format!("{text}\r"))).concat(),
        );
        let put =
            ["disk", "put", image, "data", "--name", name, "--raw", "--type", "T", "--in-place"];
        bytes_of(sandbox, 0, &put);
    }
}

#[test]
fn a_map_is_text_json_or_a_picture_and_flags_what_is_wrong() {
    let sandbox = Sandbox::new();
    make_adventure(&sandbox, "pit.dsk", "EAMON ADVENTURE #9");
    let text = text_of(&sandbox, 0, &["map", "pit.dsk"]);
    assert_has(
        &text,
        &["#9 PIT", "3 rooms", "exits: S 2, U home", "east from room 2 is 44", ": room 3."],
    );
    assert!(!text.contains('\x1b'));

    let map = json_of(&sandbox, &["map", "pit.dsk", "--json"]);
    assert_eq!(column(&map["rooms"], "reach"), ["plain", "plain", "none"]);
    assert_eq!(map["exits_to_nowhere"][0]["code"], 44);

    let picture = text_of(&sandbox, 0, &["map", "--svg", "pit.dsk"]);
    assert_has(&picture, &["<svg ", "&lt;LOST&gt;", ">44?<"]);
    for _ in 0..2 {
        bytes_of(&sandbox, 0, &["map", "pit.dsk", "--svg", "pit.svg"]);
    }
    assert_eq!(read(&sandbox, "pit.svg"), picture.as_bytes());
    assert_has(&sandbox.error(&["map", "pit.dsk", "--svg", "pit.dsk"]), &["choose a new name"]);
}

#[test]
fn a_disk_with_no_world_is_refused() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "a.dsk", &[("HELLO", b"10 END")]);
    make_disk(&sandbox, "b.dsk", &[("EAMON.ROOMS", b"ONCE UPON A TIME\n")]);
    assert_has(&sandbox.error(&["map", "a.dsk"]), &["no Eamon data"]);
    assert_has(&sandbox.error(&["map", "b.dsk", "--json"]), &["layout that is not known"]);
}

#[test]
fn a_survey_gathers_editions_and_plays_the_first_commands() {
    let sandbox = Sandbox::new();
    make_adventure(&sandbox, "a.dsk", "CLC ADVENTURE 50");
    make_adventure(&sandbox, "b.dsk", "EAMON ADVENTURE #9");
    let survey = json_of(&sandbox, &["survey", ".", "--json"]);
    assert_eq!(column(&survey["adventures"], "number"), [9]);
    assert_eq!(column(&survey["adventures"][0]["editions"], "series"), ["guild", "clc"]);
    let (eamon, smoke) = (&survey["images"][0]["eamon"], &survey["images"][0]["smoke"]);
    assert_eq!([&eamon["number"], &eamon["guild_number"]], [50, 9]);
    assert_eq!([&eamon["author"], &eamon["version"], &eamon["blurb"]], ["A. WRITER", "6.0", "TOP"]);
    assert_eq!(smoke["message"], "?DIVISION BY ZERO ERROR IN 30, after LOOK, INVENTORY");
}

#[test]
fn lost_sectors_are_a_note_in_a_survey() {
    let sandbox = Sandbox::new();
    make_disk(&sandbox, "a.dsk", &[("HELLO", b"10 END")]);
    // One sector of track 30, in the table of contents.
    overwrite(&sandbox, "a.dsk", 17 * 16 * 256 + 0x38 + 4 * 30, &[0x7F]);
    let image = &json_of(&sandbox, &["survey", "a.dsk", "--json"])["images"][0];
    assert_eq!(
        (column(&image["damage"], "kind").len(), column(&image["notes"], "kind")[0]),
        (0, &"lost".into())
    );
    assert_has(&text_of(&sandbox, 0, &["survey", "a.dsk"]), &["0 damaged"]);
}

#[test]
fn a_first_disk_with_no_rooms_is_mapped_from_the_second_beside_it() {
    let sandbox = Sandbox::new();
    let first =
        [("EAMON ADVENTURE #9A", &b"10 END"[..]), ("PIT", b"10 END"), ("EAMON.NAME", b"PIT\n")];
    make_disk(&sandbox, "a.dsk", &first);
    assert_has(&sandbox.error(&["map", "a.dsk"]), &["put them beside this one"]);
    make_adventure(&sandbox, "b.dsk", "EAMON ADVENTURE #9B");
    let map = json_of(&sandbox, &["map", "a.dsk", "--json"]);
    assert_eq!(column(&map["rooms"], "number"), [1, 2, 3]);
    assert_has(&map["warnings"].to_string(), &["read from b.dsk"]);
}
