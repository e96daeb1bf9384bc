//! What a recording can reach, and how the command line steers it.

use std::fs;

use crate::eamon_disks::{adventure, image};
use crate::pdp11::print_file;
use crate::support::{Sandbox, assert_has};

const READER: &str = "      CHARACTER*9 S\n      OPEN(1,FILE='word.dat')\n      READ(1,'(A)') S\n      PRINT *,S\n      END\n";

fn edit(sandbox: &Sandbox, name: &str, change: impl FnOnce(&mut serde_json::Value)) {
    let mut recording = serde_json::from_slice(&fs::read(sandbox.path(name)).unwrap()).unwrap();
    change(&mut recording);
    sandbox.write(name, recording.to_string());
}

fn path(sandbox: &Sandbox, name: &str) -> serde_json::Value {
    sandbox.path(name).to_str().unwrap().into()
}

#[test]
fn a_root_is_reached_by_its_hash_beside_the_recording_or_by_the_command_line() {
    let sandbox = Sandbox::new();
    sandbox.write("shown/cat", print_file("/word"));
    sandbox.write("v7/word", "public");
    sandbox.write("private/word", "secret");
    sandbox.play(&["shown/cat", "--root", "v7", "--record", "shown/game.json"], "");
    assert_has(&sandbox.play(&["replay", "shown/game.json"], ""), &["public"]);
    assert_has(&sandbox.play(&["verify", "shown"], ""), &["1 of 1"]);

    edit(&sandbox, "shown/game.json", |it| it["options"]["root"] = path(&sandbox, "private"));
    assert_has(&sandbox.error(&["replay", "shown/game.json"]), &["asks to read", "--root"]);
    let verified = sandbox.run(&["verify", "shown"], "");
    assert_has(&String::from_utf8_lossy(&verified.stdout), &["FAILED", "asks to read"]);
    assert_has(&sandbox.play(&["replay", "shown/game.json", "--root", "v7"], ""), &["public"]);
    sandbox.write("shown/private/word", "beside");
    assert_has(&sandbox.play(&["replay", "shown/game.json"], ""), &["beside"]);
}

#[test]
fn neither_a_recipe_nor_a_restored_file_leads_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox.write("private/downloads/main.f", READER);
    sandbox.write("private/word.dat", "secret");
    sandbox.write("shown/wide.toml", "sources = ['downloads/main.f']");
    sandbox.play(&["private", "--recipe", "shown/wide.toml", "--record", "shown/game.json"], "");
    assert_has(&sandbox.error(&["replay", "shown/game.json"]), &["asks to read", "--recipe"]);
    assert_has(
        &sandbox.play(&["replay", "shown/game.json", "--recipe", "shown/wide.toml"], ""),
        &["secret"],
    );

    edit(&sandbox, "shown/game.json", |it| {
        it["options"]["restore"] = path(&sandbox, "private/word.dat")
    });
    assert_has(&sandbox.error(&["replay", "shown/game.json"]), &["asks to read", "--restore"]);
}

#[test]
fn a_recording_may_lie_among_the_sources_and_move_with_them() {
    let sandbox = Sandbox::new();
    sandbox.write("game/main.f", READER);
    sandbox.write("game/word.dat", "hello");
    sandbox.play(&["game", "--record", "game/it.json", "--transcript", "game/log.txt"], "");
    sandbox.write("game/.DS_Store", "\0");
    fs::rename(sandbox.path("game"), sandbox.path("moved")).unwrap();
    assert_has(&sandbox.play(&["replay", "moved/it.json"], ""), &["hello"]);
    assert_has(&sandbox.play(&["verify", "moved"], ""), &["1 of 1"]);
}

#[test]
fn a_recording_plays_on_a_mended_disk_with_the_character_that_it_had() {
    let sandbox = Sandbox::new();
    sandbox.write("crypt.dsk", adventure("THE CRYPT"));
    sandbox.play(&["crypt.dsk", "--record", "game.json"], "dig\n");
    let listing = sandbox.play(&["disk", "get", "crypt.dsk", "THE CRYPT"], "");
    sandbox.write(
        "new.bas",
        format!("1 REM {0}\n2 REM {0}\n{1}", "X".repeat(200), listing.replace("GOLD ", "COINS ")),
    );
    sandbox.play(
        &["disk", "put", "crypt.dsk", "new.bas", "--name", "THE CRYPT", "-o", "fixed.dsk"],
        "",
    );
    assert_has(
        &sandbox.play(&["replay", "game.json", "--disk", "fixed.dsk"], ""),
        &["ROWAN ENTERS", "COINS 2100"],
    );
}

#[test]
fn a_mended_disk_needs_no_original_if_nothing_was_written_and_idle_flags_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("game.dsk", image(&[("HELLO", "10 INPUT N: PRINT N+1")], &[]));
    sandbox.play(&["game.dsk", "--record", "game.json"], "41\n");
    sandbox.write("game.dsk", image(&[("HELLO", "10 INPUT N: PRINT N+2")], &[]));
    let run = sandbox.run(&["replay", "game.json", "--disk", "game.dsk", "--seed", "1"], "");
    assert_has(&String::from_utf8_lossy(&run.stdout), &["43"]);
    assert_has(&String::from_utf8_lossy(&run.stderr), &["--seed does nothing"]);
}
