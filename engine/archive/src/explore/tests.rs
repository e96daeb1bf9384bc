//! Small games, each with something that only one part of the search can find.

use std::path::Path;

use trapdoor_core::files::MemoryFiles;
use trapdoor_core::{Options, Source};

use super::*;

fn explorer(name: &str, text: &str, seed: u64, turns: u64) -> Explorer {
    let files = MemoryFiles::of([(name, text)]);
    let source = Source::read(&files, Path::new(name)).unwrap();
    Explorer::new(Game::open(&source, &Options::default(), None).unwrap(), seed, turns)
}

fn finished(mut explorer: Explorer) -> Report {
    while explorer.go_on() {}
    explorer.finish(20_000).unwrap().report
}

fn explored(listing: &str, turns: u64) -> Report {
    finished(explorer("/game.bas", listing, 0, turns))
}

fn crashes(report: &Report) -> Vec<(Option<u32>, &str, Vec<&str>)> {
    fn brief(crash: &Crash) -> (Option<u32>, &str, Vec<&str>) {
        (crash.line, &crash.message, crash.proof.commands.iter().map(String::as_str).collect())
    }
    report.crashes.iter().map(brief).collect()
}

/// The vault is behind a word that only works in room 3.
const VAULT: &str = r#"
    10 RO = 1
    20 PRINT "ROOM "RO: INPUT "YOUR COMMAND?";A$
    30 IF A$ = "N" AND RO < 3 THEN RO = RO + 1: GOTO 20
    40 IF A$ = "S" AND RO > 1 THEN RO = RO - 1: GOTO 20
    50 IF RO = 3 THEN IF A$ = CHR$(80) + "LUGH" THEN RO = 4: GOTO 20
    60 IF RO = 4 AND A$ = "DIG" THEN PRINT 1 / 0
    70 PRINT "WHAT?": GOTO 20
    80 REM NEVER
    90 PRINT "NEVER""#;

#[test]
fn a_crash_behind_a_magic_word_is_found_and_cut_to_the_fewest_commands() {
    let report = explored(VAULT, 2000);
    assert_eq!(
        crashes(&report),
        [(Some(60), "?DIVISION BY ZERO ERROR", vec!["N", "N", "PLUGH", "DIG"])]
    );
    assert_eq!((report.turns, report.rooms_reached, report.rooms), (2000, 4, None));
    assert_eq!(
        (report.programs[0].name.as_str(), &report.programs[0].never_run[..]),
        ("game.bas", &[90][..])
    );
}

#[test]
fn the_same_seed_gives_the_same_result_however_often_it_is_looked_at() {
    let mut watched = explorer("/game.bas", VAULT, 7, 1000);
    while watched.go_on() {
        watched.so_far().unwrap();
    }
    assert_eq!(finished(watched), finished(explorer("/game.bas", VAULT, 7, 1000)));
}

#[test]
fn an_endless_loop_is_reported_and_a_long_delay_is_not() {
    let listing = r#"10 GET A$: IF A$ = "Q" THEN 40
        20 IF A$ = "W" THEN FOR I = 1 TO 12000: NEXT
        30 GOTO 10
        40 X = X + 1
        50 GOTO 40"#;
    let report = explored(listing, 40);
    assert_eq!(crashes(&report), [(Some(40), "endless loop", vec!["Q"])]);
    assert_eq!((report.crashes[0].kind, report.lines_reached), (Kind::Endless, 5));
}

#[test]
fn a_stack_that_fills_a_little_at_each_command_is_filled() {
    let listing = r#"10 INPUT "COMMAND";A$: IF A$ = "LOOK" THEN GOSUB 10
        20 GOTO 10"#;
    let report = explored(listing, 1000);
    assert_eq!(report.crashes[0].message, "?OUT OF MEMORY ERROR");
    assert_eq!(report.crashes[0].proof.commands[..25], ["LOOK"; 25]);
}

#[test]
fn a_stop_the_monitor_and_an_error_before_any_key_are_crashes_and_an_end_is_not() {
    let listing = r#"10 GET A$: IF A$ = "S" THEN STOP
        20 IF A$ = "M" THEN CALL 800
        30 IF A$ = "E" THEN END
        40 GOTO 10"#;
    let expected =
        [(Some(10), "BREAK", vec!["S"]), (Some(20), "BRK into the monitor at 0322", vec!["M"])];
    assert_eq!(crashes(&explored(listing, 100)), expected);
    let at_once = explored("10 GOTO 20", 100);
    assert_eq!(
        (crashes(&at_once), at_once.turns),
        (vec![(Some(10), "?UNDEF'D STATEMENT ERROR", vec![])], 0)
    );
}

#[test]
fn a_line_that_is_read_key_by_key_is_typed_whole() {
    let listing = r#"10 PRINT: PRINT ">";: L$ = ""
        20 GET K$: IF K$ <> CHR$(13) THEN PRINT K$;: L$ = LEFT$(L$ + K$,50): GOTO 20
        30 IF L$ = "KICK THE DOOR" THEN RETURN
        40 GOTO 10"#;
    assert_eq!(crashes(&explored(listing, 3000))[0].1, "?RETURN WITHOUT GOSUB ERROR");
}

#[test]
fn a_fortran_game_is_tried_with_the_words_of_its_source() {
    let source = "      CHARACTER*8 W
   10 READ(5,'(A)') W
      IF (W .NE. 'SHARE') GOTO 10
      WRITE(6,*) 10 / N
      WRITE(6,*) 'NEVER'
      END
";
    let report = finished(explorer("/game.f", source, 0, 3000));
    assert_eq!(crashes(&report), [(Some(4), "division by zero", vec!["SHARE"])]);
    assert_eq!(
        (report.crashes[0].program.as_str(), report.programs[0].never_run[0]),
        ("game.f", 5)
    );
}
