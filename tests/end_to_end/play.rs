//! Live play through pipes, and the files that it writes.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::eamon_disks::image;
use crate::support::{Sandbox, assert_has};

const GREETER: &str = "10 INPUT \"NAME? \";N$: PRINT \"HAIL, \";N$;\" \";INT(RND(1)*1E8): GOTO 10";

fn with_program(listing: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.bas", listing);
    sandbox
}

#[test]
fn piped_play_prints_what_a_replay_prints() {
    let sandbox = with_program("10 INPUT N: PRINT N*2");
    sandbox.write("keys", "21\n");
    let replayed = sandbox.play(&["replay", "game.bas", "--keys", "keys"], "");
    for input in ["21\n", "21\r\n", "\u{feff}21\r"] {
        assert_eq!(sandbox.play(&["game.bas"], input), replayed);
    }
}

#[test]
fn small_letters_become_capitals_unless_asked_otherwise() {
    let sandbox = with_program(GREETER);
    assert_has(&sandbox.play(&["game.bas"], "Sam\n"), &["HAIL, SAM"]);
    assert_has(&sandbox.play(&["game.bas", "--keep-case"], "Sam\n"), &["HAIL, Sam"]);
}

#[test]
fn dice_differ_unless_a_seed_is_given() {
    let sandbox = with_program(GREETER);
    let throw = |arguments: &[&str]| sandbox.play(&[&["game.bas"], arguments].concat(), "A\n");
    assert_eq!(throw(&["--seed", "7"]), throw(&["--seed", "7"]));
    assert_ne!(throw(&["--seed", "7"]), throw(&["--seed", "8"]));
    let first = throw(&[]);
    assert!((0..3).any(|_| throw(&[]) != first));
}

#[test]
fn a_recording_and_a_transcript_say_what_was_played() {
    let sandbox = with_program(GREETER);
    let text = sandbox.play(&["game.bas", "--record", "game", "--transcript", "log"], "a\nb\n");
    assert_eq!(fs::read_to_string(sandbox.path("log")).unwrap(), text);
    assert_eq!(sandbox.play(&["replay", "game"], ""), text);

    sandbox.write("game.bas", "10 END");
    assert_has(&sandbox.error(&["replay", "game"]), &["game.bas: missing or changed"]);
}

#[test]
fn a_resumed_game_can_be_recorded() {
    let sandbox = with_program(GREETER);
    sandbox.play(&["game.bas"], "a\n");
    let text = sandbox.play(&["game.bas", "--resume", "--record", "game"], "b\n");
    let replayed = sandbox.play(&["replay", "game"], "");
    assert!(replayed.contains("HAIL, B") && text.ends_with(&replayed), "{replayed}");
}

#[test]
fn no_flag_writes_over_a_program_or_an_image() {
    let sandbox = with_program(GREETER);
    let disk = image(&[], &[]);
    sandbox.write("work.dsk", &disk);
    for flag in ["--record", "--transcript", "--printer"] {
        for file in ["game.bas", "work.dsk"] {
            assert_has(&sandbox.error(&["game.bas", flag, file]), &["choose a new name"]);
        }
    }
    assert_eq!(fs::read(sandbox.path("work.dsk")).unwrap(), disk);
}

#[test]
fn the_printer_is_a_file() {
    let sandbox =
        with_program("10 PRINT CHR$(4)\"PR#1\": PRINT \"ON PAPER\": PRINT CHR$(4)\"PR#0\"");
    sandbox.play(&["game.bas"], "");
    assert_has(&fs::read_to_string(sandbox.path("home/printer.txt")).unwrap(), &["ON PAPER\n"]);
}

#[test]
fn a_closed_pipe_ends_an_endless_program_quietly() {
    let sandbox = with_program("10 PRINT \"AGAIN\": GOTO 10");
    let mut command = sandbox.command(&["game.bas"]);
    let mut game =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    game.stdout.take().unwrap().read_exact(&mut [0; 6]).unwrap();
    let ended = game.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn basic_keeps_what_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.play(&["basic"], "10 print \"Kept\"\nsave mine\n");
    assert_has(&sandbox.play(&["basic"], "run mine\n"), &["Kept\n"]);
}

#[test]
fn the_completions_and_the_man_page_know_the_flags() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.play(&["completions", "bash"], ""), &["--transcript"]);
    assert_has(&sandbox.play(&["man"], ""), &[".TH trapdoor 1", "\\-\\-transcript"]);
    assert_has(&sandbox.play(&["man", "replay"], ""), &["\\-\\-keys"]);
}

#[test]
fn a_stream_keeps_words_apart_and_tells_of_a_picture_but_replay_does_not() {
    let sandbox = Sandbox::new();
    let text = "THERE ARE MANY MEN HERE GUZZLING ALE ANDTHERE IS LOUD SINGING, AND A REALLY REMARKABLE SMELL.";
    sandbox.write("inn.bas", format!("10 PRINT \"{text}\": HGR2: GET A$: TEXT: PRINT \"BYE\""));
    let played = sandbox.run(&["inn.bas", "--transcript", "log.txt"], " ");
    let (apart, picture) = (text.replace("ANDTHERE", "AND THERE"), "[The screen shows a picture.]");
    assert_has(&String::from_utf8_lossy(&played.stdout), &[&apart, "BYE"]);
    assert_has(&String::from_utf8_lossy(&played.stderr), &[picture]);
    assert_has(
        &std::fs::read_to_string(sandbox.path("log.txt")).unwrap(),
        &[&apart, picture, "BYE"],
    );
    assert_has(&sandbox.play(&["replay", "inn.bas"], ""), &[text]);
}
