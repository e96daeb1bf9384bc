//! Integer BASIC in the commands around the machine. What it prints is tested by the recorded cases.

use crate::support::{Sandbox, assert_has};

const COUNTER: &str = "10 DIM N(3): FOR I=1 TO 3: GOSUB 30: NEXT I\n20 PRINT N(3)/2: END \n30 N(I)=I*I MOD 10: RETURN \n";
const HALF: &str = "10 PRINT 7/2: END\n";

#[test]
fn the_flag_or_else_the_text_says_which_basic_a_listing_is_in() {
    let sandbox = Sandbox::new();
    sandbox.write("half.bas", HALF);
    sandbox.write("counter.bas", COUNTER);
    assert_eq!(sandbox.play(&["replay", "half.bas"], ""), "3.5\n");
    assert_eq!(sandbox.play(&["replay", "half.bas", "--basic", "integer"], ""), "3\n");
    assert_eq!(sandbox.play(&["replay", "counter.bas"], ""), "4\n");
    let forced = sandbox.play(&["replay", "counter.bas", "--basic", "applesoft"], "");
    assert_eq!(forced, "0\n");
    let refused = sandbox.error(&["replay", "half.bas", "--basic", "integer", "--dos", "prodos"]);
    assert_has(&refused, &["DOS 3.3 only"]);
}

#[test]
fn a_program_goes_onto_a_disk_runs_there_and_comes_back() {
    let sandbox = Sandbox::new();
    sandbox.write("counter.bas", COUNTER);
    sandbox.write("other.bas", COUNTER.replace("GOSUB 30", "GOSUB 40"));
    sandbox.play(&["disk", "new", "a.dsk"], "");
    sandbox.play(&["disk", "put", "a.dsk", "counter.bas", "-o", "b.dsk"], "");
    assert_has(&sandbox.play(&["replay", "b.dsk"], ""), &[">\n4\n"]);
    assert_eq!(
        sandbox.play(&["disk", "get", "b.dsk", "COUNTER"], ""),
        COUNTER.replace(" \n", "\n")
    );
    let printed =
        |arguments: &[&str]| String::from_utf8(sandbox.run(arguments, "").stdout).unwrap();
    let changes = printed(&["diff", "b.dsk", "other.bas", "--file", "COUNTER"]);
    assert_has(&changes, &["- 10 DIM", "+ 10 DIM", "GOSUB 40"]);
    assert_has(&printed(&["lint", "other.bas"]), &["line 10: there is no line 40", "1 finding"]);
}

#[test]
fn a_game_is_resumed_and_its_recording_replays() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.bas", "10 INPUT A:S=S+A:PRINT \"SUM \";S/2:GOTO 10");
    let play = |more: &[&str], keys| {
        sandbox.play(&[&["sum.bas", "--basic", "integer"], more].concat(), keys)
    };
    assert_has(&play(&["--record", "sum.json"], "7\n"), &["SUM 3\n"]);
    assert_has(&sandbox.play(&["replay", "sum.json"], ""), &["SUM 3\n"]);
    assert_has(&play(&["--resume"], "8\n"), &["SUM 7\n"]);
}

#[test]
fn the_debugger_stops_watches_assigns_and_goes_back() {
    let sandbox = Sandbox::new();
    sandbox.write("counter.bas", COUNTER);
    let commands =
        "break 30 if I=3\ncontinue\nwho N(2)\ncontinue\nprint N(2)+I\nset I=2\nprint I\n";
    let rows = sandbox.play(&["debug", "counter.bas"], commands);
    assert_has(&rows, &["stop 30", "N(2): 0 -> 4", "stop 30", "= 7\n", "= 2\n"]);
}
