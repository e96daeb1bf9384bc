//! Files that earlier releases stored still open. The fixtures are never made anew: a new version adds its own.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::support::{Sandbox, assert_has};

/// A copy of the programs, the data folder and the recording of version 1.
fn version_1() -> Sandbox {
    fixture("1")
}

fn fixture(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    for path in WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().into_path()) {
        if path.is_file() {
            sandbox.write(
                path.strip_prefix(&folder).unwrap().to_str().unwrap(),
                fs::read(&path).unwrap(),
            );
        }
    }
    sandbox
}

#[test]
fn a_saved_apple_goes_on() {
    assert_has(&version_1().play(&["add.bas", "--resume"], "2\n"), &["TOTAL 42"]);
}

#[test]
fn a_pdp11_game_goes_on_and_has_its_files() {
    let sandbox = version_1();
    assert_has(&sandbox.play(&["add.f", "--resume"], "02\n"), &["TOTAL 42"]);
    assert_has(&sandbox.play(&["add.f", "--new"], ""), &["KEPT 42"]);
    assert_has(&version_1().play(&["add.f", "--new"], ""), &["KEPT 40"]);
}

#[test]
fn saves_of_version_2_go_on() {
    let sandbox = fixture("2");
    assert_has(&sandbox.play(&["add.bas", "--resume"], "2\n"), &["TOTAL 42"]);
    assert_has(&sandbox.play(&["add.f", "--resume"], "02\n"), &["TOTAL 42"]);
}

#[test]
fn a_save_of_version_3_goes_on_and_so_does_an_exported_game() {
    assert_has(&fixture("3").play(&["add.bas", "--resume"], "2\n"), &["TOTAL 42"]);
    let sandbox = fixture("3");
    fs::remove_dir_all(sandbox.path("home")).unwrap();
    sandbox.play(&["saves", "import", "add.save"], "");
    assert_has(&sandbox.play(&["add.bas", "--resume"], "2\n"), &["TOTAL 42"]);
}

#[test]
fn a_volume_that_is_stored_apart_gets_its_character_back_from_a_save() {
    let sandbox = fixture("3");
    let list = sandbox.play(&["saves"], "");
    let id = |about| &list.lines().find(|line| line.contains(about)).unwrap()[..8];
    sandbox.play(&["saves", "remove", id("with CY out")], "");
    sandbox.play(&["saves", "export", id("hard.hdv"), "copy.po"], "");
    assert_has(&sandbox.play(&["copy.po"], "cy\nlook\n"), &["CY,11,12,13", "F,401,"]);
}

#[test]
fn the_first_edition_of_the_bundled_game_goes_on_and_its_own_save_reaches_the_present_one() {
    assert_has(&fixture("hush-v1").play(&["--resume"], "look\ni\n"), &["GREEN", "HAMMER"]);
    let text = fixture("hush-v1").play(&["--new"], "\ny\nwait\ni\n");
    assert_has(&text, &["SMITHY", "Time passes", "You carry a HAMMER"]);
}

#[test]
fn a_written_disk_keeps_its_files() {
    assert_has(&version_1().play(&["basic"], "RUN KEPT\n"), &["STILL HERE"]);
}

#[test]
fn a_recording_replays() {
    assert_has(&version_1().play(&["replay", "add.json"], ""), &["ADD? 40\nTOTAL 40"]);
}

#[test]
fn a_recording_of_fortran_is_not_told_about_a_flag_that_version_1_lacked() {
    let replayed = fixture("folder-v1").run(&["replay", "adder.json"], "");
    assert_eq!(String::from_utf8_lossy(&replayed.stderr), "");
}

#[test]
fn a_recording_of_a_later_version_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("game", r#"{"trapdoor_recording": 99}"#);
    assert_has(&sandbox.error(&["replay", "game"]), &["format 99 needs a newer Trapdoor"]);
}

#[test]
fn a_folder_that_was_known_by_all_its_files_keeps_its_game_though_more_have_come() {
    let cluttered = || {
        let sandbox = fixture("folder-v1");
        sandbox.write("adder/.DS_Store", "\0");
        sandbox.write("adder/log.txt", "ADD?");
        sandbox
    };
    assert_has(&cluttered().play(&["adder", "--resume"], "02\n"), &["TOTAL 42"]);
    assert_has(&cluttered().play(&["adder", "--new"], ""), &["KEPT 40"]);
    assert_has(&cluttered().play(&["replay", "adder.json"], ""), &["TOTAL 40"]);
}

#[test]
fn a_recording_of_version_2_replays_with_its_patch_its_edit_and_its_dice() {
    let replayed = fixture("recording-v2").play(&["replay", "share.json"], "");
    assert_has(&replayed, &["EACH GETS 12\nLUCK 246", "EACH HAS 4\nLUCK 422"]);
}

#[test]
fn a_patch_of_version_1_makes_each_kind_of_change() {
    let sandbox = fixture("patch-v1");
    for (name, content) in [("notes.txt", "ONE\nTWO\n"), ("spare.txt", "X\n"), ("code", "\x01\x02")]
    {
        sandbox.write(name, content);
    }
    for command in [
        "disk new old.dsk",
        "disk put old.dsk share.bas notes.txt spare.txt --in-place",
        "disk put old.dsk code --type B --address 768 --in-place",
        "patch old.dsk share.patch -o new.dsk",
    ] {
        sandbox.play(&Vec::from_iter(command.split(' ')), "");
    }
    let report = sandbox.run(&["diff", "old.dsk", "new.dsk"], "").stdout;
    let changes = ["1 byte changed", "+ line 2: 2", "NOT N", "old.dsk: SPARE", "new.dsk: TALES"];
    assert_has(&String::from_utf8_lossy(&report), &changes);
    let record = ["disk", "get", "new.dsk", "TALES", "--record", "1"];
    assert_eq!(sandbox.play(&record, ""), "\"A TALE\"\n");
}
