//! Files that earlier releases stored still open. The fixtures are never made anew: a new version adds its own.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::support::{Sandbox, assert_has};

/// A copy of the programs, the data folder and the recording of version 1.
fn version_1() -> Sandbox {
    let (sandbox, folder) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/1"));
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
fn a_written_disk_keeps_its_files() {
    assert_has(&version_1().play(&["basic"], "RUN KEPT\n"), &["STILL HERE"]);
}

#[test]
fn a_recording_replays() {
    assert_has(&version_1().play(&["replay", "add.json"], ""), &["ADD? 40\nTOTAL 40"]);
}

#[test]
fn a_recording_of_a_later_version_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("game", r#"{"trapdoor_recording": 2}"#);
    assert_has(&sandbox.error(&["replay", "game"]), &["format 2 needs a newer Trapdoor"]);
}
