//! From a crash to an edit, a patch and its proof.

use std::fs;

use crate::support::{Sandbox, assert_has, shared};

const GAME: &str = r#"10 D$ = CHR$(4): PRINT D$"OPEN TALES,L32": FOR I = 0 TO 2
20 PRINT D$"WRITE TALES,R"I: PRINT "TALE "I: NEXT: PRINT D$"CLOSE"
30 INPUT "SHARE AMONG? ";N: GOSUB 50
40 GOTO 30
50 T = T + 1: PRINT T;" GETS ";12 / N: RETURN
"#;
const FIX: &str = "50 T = T + 1: PRINT T;\" GETS \";12 / (N + NOT N): RETURN";

/// game.dsk or game.po with the program, and crash.json in which it divides by zero.
fn crashed(image: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("startup.bas", GAME);
    sandbox.play(&["disk", "new", image], "");
    sandbox.play(&["disk", "put", image, "startup.bas", "--in-place"], "");
    let played = sandbox.play(&[image, "--record", "crash.json"], "4\n0\n");
    assert_has(&played, &["1 GETS 3", "?DIVISION BY ZERO ERROR IN 50"]);
    sandbox
}

#[test]
fn an_edit_becomes_a_patch_that_the_recording_of_the_crash_proves() {
    for (image, mended) in [("game.dsk", "new.dsk"), ("game.po", "new.po")] {
        let sandbox = crashed(image);
        let original = fs::read(sandbox.path(image)).unwrap();
        let commands =
            format!("continue\nedit {FIX}\ncontinue\npatch fix.patch\nrecord edited.json");
        let rows = sandbox.play(&["debug", "crash.json", "--output"], &commands);
        assert_has(&rows, &["stop 50", "edited 50", "GETS 12", "wrote fix.patch"]);
        assert_has(&sandbox.play(&["replay", "edited.json"], ""), &["1 GETS 3", "GETS 12"]);
        sandbox.play(&["verify", "."], "");

        let proof = sandbox.play(&["replay", "crash.json", "--patch", "fix.patch"], "");
        assert!(proof.ends_with("2 GETS 12\nSHARE AMONG? "), "{proof}");
        sandbox.play(&["patch", image, "fix.patch", "-o", mended], "");
        let again = sandbox.play(&["diff", image, mended, "--patch"], "");
        assert_eq!(again, fs::read_to_string(sandbox.path("fix.patch")).unwrap());
        assert_has(&sandbox.error(&["patch", mended, "fix.patch"]), &["made already"]);
        assert_eq!(fs::read(sandbox.path(image)).unwrap(), original);
    }
}

#[test]
fn a_patched_game_is_saved_and_recorded_apart_from_the_original() {
    let sandbox = crashed("game.dsk");
    sandbox.play(&["debug", "game.dsk"], &format!("edit {FIX}\npatch fix.patch"));
    let patched = ["game.dsk", "--patch", "fix.patch", "--record", "patched.json"];
    assert_has(&sandbox.play(&patched, "0\n"), &["1 GETS 12"]);
    assert_has(
        &sandbox.play(&["game.dsk", "--patch", "fix.patch", "--resume"], "0\n"),
        &["2 GETS"],
    );
    assert_has(&sandbox.play(&["game.dsk", "--new"], "0\n"), &["?DIVISION BY ZERO"]);
    fs::remove_file(sandbox.path("fix.patch")).unwrap();
    assert_has(&sandbox.play(&["replay", "patched.json"], ""), &["1 GETS 12"]);
}

#[test]
fn a_patch_reaches_the_program_in_memory_of_a_resumed_game_and_a_listing() {
    let sandbox = crashed("game.dsk");
    sandbox.play(&["game.dsk", "--new"], "6\n");
    sandbox.play(&["game.dsk", "--resume", "--record", "resumed.json"], "0\n");
    sandbox.write("new.bas", format!("{GAME}{FIX}"));
    sandbox.write("fix.patch", sandbox.play(&["diff", "startup.bas", "new.bas", "--patch"], ""));
    assert_has(
        &sandbox.play(&["replay", "resumed.json", "--patch", "fix.patch"], ""),
        &["2 GETS 12"],
    );
    assert_has(&sandbox.play(&["startup.bas", "--patch", "fix.patch"], "0\n"), &["1 GETS 12"]);
    sandbox.play(&["patch", "startup.bas", "fix.patch", "-o", "mended.bas"], "");
    sandbox.play(&["diff", "mended.bas", "new.bas"], "");
}

#[test]
fn a_patch_that_is_damaged_or_for_another_game_changes_nothing() {
    let sandbox = crashed("game.dsk");
    sandbox.write("other.patch", "trapdoor patch 1\nprogram STARTUP\n- 40 END\n+ 40 STOP\nend");
    sandbox.write("cut.patch", "trapdoor patch 1\nprogram STARTUP\n- 40 GOTO 30\n");
    for command in [&["replay", "crash.json"][..], &["debug", "game.dsk"], &["game.dsk"]] {
        let error = sandbox.error(&[command, &["--patch", "other.patch"]].concat());
        assert_has(&error, &["other.patch does not fit", "line 40"]);
    }
    for (patch, cause) in [("other.patch", "line 40"), ("cut.patch", "cut short")] {
        assert_has(&sandbox.error(&["patch", "game.dsk", patch, "-o", "new.dsk"]), &[cause]);
    }
    assert!(!sandbox.path("new.dsk").exists());
}

#[test]
fn a_record_is_read_replaced_and_patched_as_text() {
    let sandbox = crashed("game.dsk");
    sandbox.write("tales", [&b"ONE\r"[..], &[0; 28], b"TWO\r"].concat());
    sandbox.play(&["disk", "put", "game.dsk", "tales", "--type", "T", "--in-place"], "");
    sandbox.write("tale.txt", "\u{feff}“SECOND”\r\n\r\n");
    let put = ["disk", "put", "game.dsk", "tale.txt", "--name", "tales", "--record", "1"];
    sandbox.play(&[&put[..], &["-o", "new.dsk"]].concat(), "");
    let get = |number| sandbox.play(&["disk", "get", "new.dsk", "TALES", "--record", number], "");
    assert_eq!([get("0"), get("1")], ["ONE\n", "\"SECOND\"\n"]);
    let patch = sandbox.play(&["diff", "game.dsk", "new.dsk", "--patch"], "");
    assert_has(&patch, &["records TALES, length 32\nrecord 1\n- TWO\n+ \"SECOND\"\n"]);
    sandbox.write("tale.txt", "X".repeat(32));
    assert_has(&sandbox.error(&put), &["33 bytes, and holds 32"]);
}

#[test]
fn going_back_undoes_an_edit_and_typed_keys_come_again_around_one() {
    let sandbox = Sandbox::new();
    sandbox.write("game.bas", GAME);
    let commands = format!(
        "type 4\ncontinue\nedit 30 INPUT X\nedit {FIX}\ntype 0\ncontinue\nback 3\ncontinue\nprint T\n\
         reverse-continue\nedit 50\npatch\ncontinue"
    );
    let rows = sandbox.play(&["debug", "game.bas"], &commands);
    let expected =
        ["under way", "edited 50", "= 2", "12 / N: RETURN", "no line is changed", "?DIVISION"];
    assert_has(&rows, &expected);
}

#[test]
fn an_edit_is_still_there_when_the_program_is_loaded_again() {
    let sandbox = crashed("game.dsk");
    let commands =
        format!("edit {FIX}\nedit 30 END\ncontinue\ntype RUN STARTUP\ncontinue\nedit 50\npatch");
    assert_has(&sandbox.play(&["debug", "game.dsk"], &commands), &["edit 50", "NOT N", "+ 30 END"]);
}

#[test]
#[ignore = "needs the Eamon disks"]
fn shared_a_patch_can_replace_every_file_of_a_disk() {
    let sandbox = Sandbox::new();
    let [old, new] =
        ["eamon-001-main-hall-beginners-cave-eag-d3.dsk", "eamon-011-the-tomb-of-molinar.do"]
            .map(|name| shared("eamon/disks").join(name).display().to_string());
    sandbox.write("all.patch", sandbox.play(&["diff", &old, &new, "--patch"], ""));
    sandbox.play(&["patch", &old, "all.patch", "-o", "new.dsk"], "");
    sandbox.play(&["diff", "new.dsk", &new], "");
}
