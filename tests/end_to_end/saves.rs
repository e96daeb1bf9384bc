//! Autosaves, the shared disks, and `trapdoor saves`.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::eamon_disks::image;
use crate::support::{Running, Sandbox, assert_has};

const COUNTER: &str = "10 INPUT \"ADD? \";N: T=T+N: PRINT \"TOTAL \";T: GOTO 10";

fn counter() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("count.dsk", image(&[("HELLO", COUNTER)], &[]));
    sandbox
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path()).filter(|p| p.is_file())
}

fn autosave(sandbox: &Sandbox) -> PathBuf {
    files_under(&sandbox.path("home")).find(|path| path.ends_with("auto-1.save")).unwrap()
}

fn id_of(sandbox: &Sandbox, kind: &str) -> String {
    let list = sandbox.play(&["saves"], "");
    let row = list.lines().find(|row| row.split_whitespace().nth(1) == Some(kind));
    row.unwrap_or_else(|| panic!("no {kind} in {list}"))[..8].to_owned()
}

#[test]
fn after_a_kill_the_same_command_goes_on_at_the_last_prompt() {
    let sandbox = counter();
    let mut game = Running::start(&sandbox, &["count.dsk"]);
    game.answer("ADD?", "5\n");
    game.answer("TOTAL 5\nADD?", "");
    drop(game);
    assert_has(&sandbox.play(&["count.dsk"], "2\n"), &["TOTAL 7"]);
    // That run ended with its input, so the next script starts from the top.
    assert_has(&sandbox.play(&["count.dsk"], "2\n"), &["TOTAL 2"]);
}

#[test]
fn a_damaged_save_is_reported_and_the_one_before_is_used() {
    let sandbox = counter();
    sandbox.play(&["count.dsk"], "5\n");
    let path = autosave(&sandbox);
    let mut bytes = fs::read(&path).unwrap();
    let middle = bytes.len() / 2;
    // One bit may only change where a run of zeros is copied from.
    bytes[middle..][..8].iter_mut().for_each(|byte| *byte ^= 0xFF);
    fs::write(&path, bytes).unwrap();
    let resumed = sandbox.run(&["count.dsk", "--resume"], "1\n");
    assert_has(&String::from_utf8_lossy(&resumed.stderr), &["damaged; using the last good one"]);
    assert_has(&String::from_utf8_lossy(&resumed.stdout), &["TOTAL 6"]);
}

#[test]
#[cfg(unix)]
fn a_save_that_does_not_fit_is_reported_and_the_last_one_stays() {
    let sandbox = counter();
    sandbox.play(&["count.dsk"], "5\n");
    let script = "ulimit -f 1; echo 100 | \"$0\" count.dsk --resume";
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", script, crate::support::BINARY]).current_dir(sandbox.path(""));
    let full = limited.env("TRAPDOOR_HOME", "home").output().unwrap();
    assert_has(&String::from_utf8_lossy(&full.stdout), &["TOTAL 105"]);
    assert_has(&String::from_utf8_lossy(&full.stderr), &["NOT SAVED", "the game was not saved"]);
    assert_eq!(full.status.code(), Some(1));
    assert_has(&sandbox.play(&["count.dsk", "--resume"], "1\n"), &["TOTAL 6"]);
}

#[test]
fn two_copies_at_once_both_keep_their_files() {
    let sandbox = Sandbox::new();
    let mut copies = ["ONE", "TWO"].map(|name| (name, Running::start(&sandbox, &["basic"])));
    copies.iter_mut().for_each(|(_, copy)| copy.answer("]", ""));
    for (name, mut copy) in copies {
        copy.answer("", &format!("10 REM\nSAVE {name}\n"));
        copy.finish();
    }
    assert_has(&sandbox.play(&["basic"], "CATALOG\n"), &["002 ONE", "002 TWO"]);
}

#[test]
fn writes_follow_the_content_of_an_image_and_can_be_exported_and_removed() {
    let sandbox = Sandbox::new();
    sandbox.write("work.dsk", image(&[], &[]));
    sandbox.play(&["basic", "--disk", "work.dsk"], "10 PRINT 6*7\nSAVE HELLO\n");
    fs::rename(sandbox.path("work.dsk"), sandbox.path("renamed")).unwrap();
    assert_has(&sandbox.play(&["renamed"], ""), &["42"]);

    let id = id_of(&sandbox, "disk");
    for name in ["out.dsk", "out.po"] {
        sandbox.play(&["saves", "export", &id, name], "");
        assert_has(&sandbox.play(&["replay", name], ""), &["42"]);
    }
    assert_has(&sandbox.error(&["saves", "export", &id, "renamed"]), &["exists"]);
    sandbox.play(&["saves", "remove", &id], "");
    assert!(!sandbox.play(&["renamed"], "").contains("42"));
    assert_has(&sandbox.error(&["saves", "remove", &id]), &["nothing has the id"]);
}

#[test]
fn a_save_that_is_being_played_is_not_removed() {
    let sandbox = counter();
    let mut game = Running::start(&sandbox, &["count.dsk"]);
    game.answer("ADD?", "");
    let id = id_of(&sandbox, "autosave");
    assert_has(&sandbox.error(&["saves", "remove", &id]), &["being played"]);
}
