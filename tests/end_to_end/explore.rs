//! `trapdoor explore`.

use std::fs;

use serde_json::Value;

use crate::eamon_disks::{adventure, master, quest, second_side};
use crate::support::{Sandbox, assert_has, shared};

const LISTING: &str = r#"10 INPUT "COMMAND? ";A$: IF A$ = "DIG" THEN PRINT A(11)
20 GOTO 10"#;

fn explore(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    serde_json::from_str(&sandbox.play(&[&["explore", "--json"], arguments].concat(), "")).unwrap()
}

fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let names = fs::read_dir(sandbox.path(folder)).unwrap().map(|it| it.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_crash_has_a_recording_that_replay_and_the_debugger_open() {
    let sandbox = Sandbox::new();
    sandbox.write("game.bas", LISTING);
    let report = explore(&sandbox, &["game.bas", "--turns", "500", "--out", "found"]);
    let crash = &report["crashes"][0];
    assert_eq!((&crash["program"], &crash["line"]), (&"game.bas".into(), &10.into()));
    let recording = crash["recording"].as_str().unwrap();
    assert_has(&sandbox.play(&["replay", recording], ""), &["DIG", "?BAD SUBSCRIPT ERROR IN 10"]);
    assert_has(&sandbox.play(&["debug", recording], "continue\n"), &["BAD SUBSCRIPT"]);
    assert_eq!(files_in(&sandbox, ""), ["found", "game.bas"]);
    assert_eq!(files_in(&sandbox, "found"), ["crash-10.json", "never-run.txt", "report.json"]);
}

#[test]
fn without_a_folder_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("game.bas", LISTING);
    let text = sandbox.play(&["explore", "game.bas", "--turns", "500"], "");
    assert_has(&text, &["1 crash", "line 10: ?BAD SUBSCRIPT ERROR", "after 1 turn: DIG"]);
    assert_eq!(files_in(&sandbox, ""), ["game.bas"]);
}

#[test]
fn a_mended_game_loses_its_old_recordings_and_no_other_file_is_touched() {
    let sandbox = Sandbox::new();
    let arguments = ["explore", "game.bas", "--turns", "500", "--out", "found"];
    sandbox.write("game.bas", LISTING);
    sandbox.write("found/crash-10.json", "my notes");
    assert_has(&sandbox.error(&arguments), &["crash-10.json", "another kind"]);
    fs::rename(sandbox.path("found/crash-10.json"), sandbox.path("found/notes")).unwrap();
    sandbox.play(&arguments, "");
    sandbox.write("game.bas", LISTING.replace("11", "10"));
    sandbox.play(&arguments, "");
    assert_eq!(files_in(&sandbox, "found"), ["never-run.txt", "notes", "report.json"]);
}

#[test]
fn a_folder_has_a_report_for_each_game_and_an_adventure_its_way_home() {
    let sandbox = Sandbox::new();
    sandbox.write("master.dsk", master());
    sandbox.write("disks/a.dsk", adventure("THE PIT"));
    sandbox.write("disks/b.dsk", second_side("THE PIT"));
    sandbox.write("disks/more/game.bas", LISTING);
    sandbox.write("disks/README", "Two games.");
    let arguments = ["disks", "--turns", "150", "--master", "master.dsk", "--out", "found"];
    let all = explore(&sandbox, &arguments);
    let [pit, game] = &all["games"].as_array().unwrap()[..] else { panic!("{all}") };
    assert_eq!((&pit["title"], &game["home"]), (&"THE PIT".into(), &Value::Null));
    let home = pit["home"]["recording"].as_str().unwrap();
    assert_has(&sandbox.play(&["replay", home], ""), &["ENTERS WITH", "MASTER", "HALL?"]);
    assert!(sandbox.path("found/more/game.bas/report.json").is_file());
    assert_eq!(explore(&sandbox, &arguments), all);
}

fn comes_home(disk: Vec<u8>, turns: &str) -> bool {
    let sandbox = Sandbox::new();
    sandbox.write("a.dsk", disk);
    explore(&sandbox, &["a.dsk", "--turns", turns])["home"].is_object()
}

#[test]
fn a_long_sale_of_weapons_is_seen_through() {
    assert!(comes_home(quest("1", 0, 25), "2000"));
}

#[test]
fn the_things_that_the_way_out_asks_for_are_fetched() {
    let held = [3, 5, 7, 8, 12, 13].map(|jar| format!("AD%({jar},4)=-1"));
    assert!(comes_home(quest(&held.join(" AND "), 6, 1), "36000"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_keeps_what_it_has_found() {
    use rustix::process::{Pid, Signal, kill_process};

    let sandbox = Sandbox::new();
    sandbox.write("game.bas", "10 GET A$: IF A$ = \" \" THEN STOP\n20 GOTO 10");
    let mut command =
        sandbox.command(&["explore", "game.bas", "--seconds", "600", "--out", "found"]);
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    while !sandbox.path("found").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let report: Value =
        serde_json::from_slice(&fs::read(sandbox.path("found/report.json")).unwrap()).unwrap();
    assert_eq!((&report["complete"], &report["crashes"][0]["line"]), (&false.into(), &10.into()));
}

#[test]
fn bad_arguments_say_what_is_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write("game.bas", LISTING);
    sandbox.write("empty/README", "Nothing.");
    assert_has(&sandbox.error(&["explore", "game.bas", "--out", "game.bas"]), &["takes a folder"]);
    assert_has(&sandbox.error(&["explore", "empty"]), &["empty", "no game"]);
    for flags in [["--turns", "0"], ["--seconds", "nan"], ["--turns=5", "--seconds=5"]] {
        let status = sandbox.run(&["explore", "game.bas", flags[0], flags[1]], "").status;
        assert_eq!(status.code(), Some(2));
    }
}

#[test]
fn the_first_form_of_a_report_is_read() {
    let stored = include_str!("../fixtures/report-v1.json");
    let report: trapdoor_archive::explore::Report = serde_json::from_str(stored).unwrap();
    assert_eq!(report.crashes[0].proof.recording.as_deref(), Some("crash-10.json"));
}

#[test]
#[ignore = "needs the original disks"]
fn shared_adventure_shows_the_crash_that_a_random_walk_found() {
    let disk = shared("eamon/disks/eamon-154-a-trip-to-fort-scott.do");
    let report = explore(&Sandbox::new(), &[disk.to_str().unwrap(), "--turns", "300"]);
    let crashes = report["crashes"].as_array().unwrap();
    assert!(
        crashes.iter().any(|it| it["line"] == 3030 && it["message"] == "END OF DATA"),
        "{report}"
    );
}
