//! `trapdoor debug` with no display, and replay's trace and profile.

use std::fs;

use crate::support::{Sandbox, assert_has, shared};

const PROMPT: &str = "(debug) ";

/// The rows after the first stop.
fn debug(name: &str, program: impl AsRef<[u8]>, commands: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write(name, program);
    let rows = sandbox.play(&["debug", name], &commands.replace("; ", "\n"));
    rows.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn the_tutorial_goes_as_printed() {
    let manual = include_str!("../../docs/debugger.md");
    let blocks = manual.split("```text").skip(1).filter_map(|rest| rest.split("```").next());
    let rows = blocks.flat_map(str::lines).filter(|row| !row.is_empty());
    let (commands, answers): (Vec<_>, Vec<_>) = rows.partition(|row| row.starts_with(PROMPT));
    let printed = Sandbox::new().play(&["debug"], &commands.join("\n").replace(PROMPT, ""));
    assert_eq!(printed.lines().skip(1).collect::<Vec<_>>(), answers);
    assert!(commands.len() > 10);
}

#[test]
fn next_and_finish_stop_where_a_pop_has_removed_the_frame() {
    let listing = "10 GOSUB 30\n20 END\n30 POP\n40 A = 1: GOTO 20";
    assert_has(&debug("a.bas", listing, "next"), &["stop 40"]);
    assert_has(&debug("a.bas", listing, "step; finish"), &["stop 30", "stop 40"]);
}

#[test]
fn garbage_collection_is_no_change() {
    let listing = "10 B$ = \"X\" + \"Y\": S$ = B$ + \"Z\"\n20 B$ = \"\": X = FRE(0)\n30 END";
    let rows = debug("a.bas", listing, "break 30; continue; who S$");
    assert_has(&rows, &["stop 30", "stop 10", "S$: \"\" -> \"XYZ\""]);
}

#[test]
fn a_trapped_error_of_dos_is_caught_with_its_command() {
    let listing = "10 ONERR GOTO 30\n20 PRINT CHR$(4)\"BLOAD NONE\"\n30 END";
    assert_has(&debug("a.bas", listing, "continue"), &["end of the program"]);
    let rows = debug("a.bas", listing, "catch all; continue");
    assert_has(&rows, &["stop 20", "FILE NOT FOUND in BLOAD NONE, which ONERR traps"]);
}

#[test]
fn elements_arrays_and_addresses_can_be_watched_and_set() {
    let listing = "10 DIM A(2,2)\n20 A(1,2) = 5\n30 POKE 768,9\n40 END";
    let commands = "watch A(); watch $300; continue; continue; set 768 = 3; set A(0,0) = PEEK(768); print A(0,0)";
    let rows = debug("a.bas", listing, commands);
    assert_has(&rows, &["A(1,2): 0 -> 5, by line 20", "$0300: 0 -> 9, by line 30", "= 3"]);
}

#[test]
fn machine_code_under_a_call_goes_by_instruction() {
    let listing = "10 POKE 768,162: POKE 769,7: POKE 770,96\n20 CALL 768\n30 END";
    let rows = debug("a.bas", listing, "break *768; continue; stepi; registers; backi; finish");
    assert_has(&rows, &["$0300", "LDX #$07", "RTS", "X=$07", "LDX #$07", "stop 30"]);
}

#[test]
fn fortran_has_frames_common_and_a_past() {
    let source = "\tCOMMON /B/ N,K(2)\n\tOPEN(3,FILE='LOG')\n\tDO 1 I=1,3\n1\tCALL ADD(I)\n\tEND
\tSUBROUTINE ADD(M)\n\tCOMMON /B/ N,K(2)\n\tN=N+M\n\tK(2)=N\n\tEND\n";
    let commands = "break a.f:9 if M .EQ. 2; continue; stack; vars; vars K; files; frame 1; print I; who N; print N";
    let rows = debug("a.f", source, commands);
    assert_has(&rows, &["stop 9", "ADD at a.f:9", "at a.f:4", "M = 2", "COMMON /B/", "N = 3"]);
    assert_has(&rows, &["K(2) = 1", "file LOG, unit 3", "= 2", "stop 8", "N: 1 -> 3", "= 1"]);
}

#[test]
fn a_pdp11_binary_goes_by_instruction() {
    // JSR to an INC R0 and RTS, and branch back.
    let words = [0o407, 10, 0, 0, 0, 0, 0, 1, 0o4737, 6, 0o775, 0o5200, 0o207];
    let commands =
        "next; break 6 if R0 = 3; continue; print @SP; finish; who R0; set R0 = 17; print R0";
    let rows = debug("a.out", words.map(u16::to_le_bytes).concat(), commands);
    assert_has(&rows, &["stop 000004", "stop 000006", "= 000004", "stop 000004"]);
    assert_has(&rows, &["R0: 000003 -> 000004): INC R0", "= 000017"]);
}

#[test]
fn a_trace_has_each_statement_and_a_profile_each_line() {
    let sandbox = Sandbox::new();
    sandbox.write("a.bas", "10 FOR I = 1 TO 2\n20 A = I: NEXT: END\n30 PRINT");
    sandbox.play(&["replay", "a.bas", "--trace", "trace", "--profile", "profile"], "");
    let read = |name| fs::read_to_string(sandbox.path(name)).unwrap();
    assert_eq!(read("trace"), "10\n20\n20\n20\n20\n20\n");
    assert_has(&read("profile"), &["2 of 3 lines run", "1  10 FOR", "2  20 A", "0  30 PRINT"]);
}

#[test]
#[ignore = "needs the Eamon disks and recordings in $TRAPDOOR_SHARED"]
fn shared_a_step_back_restores_the_frame_that_an_eamon_game_popped() {
    let master = shared("eamon/disks/eamon-001-main-hall-beginners-cave-eag-d3.dsk");
    let keys = shared("eamon/first/synonym-194-seat.keys");
    let arguments = ["debug", master.to_str().unwrap(), "--keys", keys.to_str().unwrap()];
    let commands = "break 4680\ncontinue\nstep\nstep\nstack\nback\nstack\nwho S$";
    let rows = Sandbox::new().play(&arguments, commands);
    assert_has(&rows, &["POP\n", "RETURN\ngosub 4810", "POP\ngosub 4640", "\"SEAT\" -> \"GOLD\""]);
}
