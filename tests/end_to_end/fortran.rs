//! FORTRAN files, folders and recipes.

use std::path::PathBuf;
use std::{env, fs};

use crate::support::{Sandbox, assert_has, shared};

const WARREN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/programs/warren");
const WARREN_KEYS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/warren.keys");
/// What gfortran's build prints for those keys, as does that of Seventh Edition f77.
const WARREN_TRANSCRIPT: &str = include_str!("../fixtures/warren.out");
const RECIPE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/recipe-v1");

fn original(name: &str) -> String {
    let home = || env::home_dir().unwrap().join("originals");
    env::var_os("ORIGINALS").map_or_else(home, PathBuf::from).join(name).display().to_string()
}

/// Checks what a run prints, and gives what the user is told beside that.
#[track_caller]
fn told(sandbox: &Sandbox, arguments: &[&str], transcript: &str) -> String {
    let run = sandbox.run(arguments, "");
    let told = String::from_utf8_lossy(&run.stderr).into_owned();
    assert_eq!(
        (&*String::from_utf8_lossy(&run.stdout), run.status.success()),
        (transcript, true),
        "{told}"
    );
    told
}

#[test]
fn the_warren_plays_as_compilers_build_it() {
    let transcript = Sandbox::new().play(&["replay", WARREN, "--keys", WARREN_KEYS], "");
    assert_eq!(transcript, WARREN_TRANSCRIPT);
}

#[test]
fn a_source_plays_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let source = fs::read_to_string(format!("{WARREN}/warren.f")).unwrap();
    sandbox
        .write("my games/GAME.TXT", format!("\u{feff}{}\x1a", source.replace('\n', "  \r\n\r\n")));
    let transcript = sandbox.play(&["replay", "my games/GAME.TXT", "--keys", WARREN_KEYS], "");
    assert_eq!(transcript, WARREN_TRANSCRIPT);
}

#[test]
fn a_source_in_utf_16_runs_alone_and_in_a_folder() {
    let sandbox = Sandbox::new();
    let source = "\u{feff}\tPRINT '(A)','HI'\r\n\tEND\r\n".encode_utf16();
    sandbox.write("p/a.f", source.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for path in ["p/a.f", "p"] {
        assert_eq!(sandbox.play(&["replay", path], ""), "HI\n");
    }
}

#[test]
fn a_folder_with_no_recipe_is_one_program() {
    let sandbox = Sandbox::new();
    sandbox.write("p/main.f", "\tINCLUDE 'Shared.for'\n\tN=7\n\tCALL SHOW\n\tEND\n");
    sandbox.write(
        "p/SHOW.FOR",
        "\tSUBROUTINE SHOW\n#include \"shared.for\"\n\tPRINT '(I1)',N\n\tEND\n",
    );
    sandbox.write("p/shared.for", "\tCOMMON N\n");
    assert_eq!(sandbox.play(&["replay", "p"], ""), "7\n");
}

#[test]
fn a_recipe_joins_processes_and_the_wire_is_what_passes() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.play(&["replay", RECIPE, "--wire", "wire"], ""), "Total  2000\n");
    assert_eq!(fs::read_to_string(sandbox.path("wire")).unwrap(), " 40000\n  2000\n");
}

#[test]
fn errata_apply_in_play_unless_refused() {
    assert_has(&Sandbox::new().play(&[RECIPE], ""), &["add.f: TOTL is TOTAL", "Total 42000"]);
    assert_eq!(Sandbox::new().play(&[RECIPE, "--as-shipped"], "").trim(), "Total  2000");
}

#[test]
fn a_program_gets_the_room_that_it_needs_unless_a_recipe_says_otherwise() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "big.f",
        "\tDIMENSION K(50000)\n\tK(50000)=300\n\tPRINT '(I5)',K(50000)**2\n\tEND\n",
    );
    assert_has(
        &told(&sandbox, &["replay", "big.f"], "90000\n"),
        &["Unix FORTRAN, with 32-bit integers"],
    );
    assert_eq!(told(&sandbox, &["replay", "big.f", "--recipe", "large"], "90000\n"), "");
    assert_has(&sandbox.error(&["replay", "big.f", "--recipe", "dec"]), &["64K", "--recipe large"]);
    assert_has(
        &sandbox.error(&["replay", "big.f", "--recipe", "huge"]),
        &["no recipe huge", "large"],
    );
}

#[test]
fn an_error_is_shown_through_includes_and_continuation_lines() {
    let sandbox = Sandbox::new();
    sandbox.write("a.F", "C\n#include \"b.h\"\n\tEND\n");
    sandbox.write("b.h", "\tI = 1 +\n&\t2 + * 3 +\n&\t4\n");
    assert_has(
        &sandbox.error(&["replay", "a.F"]),
        &["b.h:2: syntax error", "2 + * 3", "included from a.F:2"],
    );
}

#[test]
fn a_missing_data_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("p/a.f", "\tEND\n");
    sandbox.write("p/trapdoor.toml", "data = ['rooms.dat']");
    assert_has(&sandbox.error(&["replay", "p"]), &["needs rooms.dat"]);
}

#[test]
fn a_program_reaches_nothing_outside_its_folder_and_changes_nothing_in_it() {
    let sandbox = Sandbox::new();
    sandbox.write("secret", "\tI=1\n");
    sandbox.write("p/own", "mine\n");
    #[cfg(unix)]
    std::os::unix::fs::symlink(sandbox.path("secret"), sandbox.path("p/link")).unwrap();
    let tries = ["../secret", "link"].map(|name| {
        format!("\tOPEN (1,FILE='{name}',STATUS='OLD',IOSTAT=I)\n\tPRINT '(L1)',I.EQ.0\n")
    });
    let rest = "\tCALL SYSTEM('touch ran')\n\tOPEN (1,FILE='own')\n\tWRITE (1,*) 1\n\tEND\n";
    sandbox.write("p/a.f", tries.concat() + rest);
    assert_eq!(sandbox.run(&["replay", "p"], "").stdout, b"F\nF\n");
    assert!(!sandbox.path("ran").exists() && !sandbox.path("p/ran").exists());
    assert_eq!(fs::read_to_string(sandbox.path("p/own")).unwrap(), "mine\n");
    sandbox.write("p/a.f", "\tINCLUDE '../secret'\n\tEND\n");
    assert_has(&sandbox.error(&["replay", "p"]), &["outside the program's folder"]);
}

#[test]
fn the_wire_never_replaces_a_source() {
    let sandbox = Sandbox::new();
    sandbox.write("p/a.f", "\tEND\n");
    assert_has(&sandbox.error(&["replay", "p", "--wire", "p/a.f"]), &["choose a new name"]);
}

/// A PDP-10 game that shows the first word of its data, and counts its commands until it is suspended.
const CAVE: &str = "\tIF (N.NE.0) GO TO 2\n\tCALL IFILE(1,'TEXT')\n\tREAD (1,1) N,W\n1\tFORMAT(G,A5)\n\
                    2\tTYPE 3,W,N\n3\tFORMAT(1X,A5,I2)\n\tACCEPT 4,K\n4\tFORMAT(A5)\n\tN=N+1\n\
                    \tIF (K.NE.'PAUSE') GO TO 2\n\tTYPE 5\n5\tFORMAT(' SAVE YOUR CORE IMAGE')\n\tEND\n";

#[test]
fn sources_and_data_are_found_under_odd_names() {
    let sandbox = Sandbox::new();
    sandbox.write("p/cave.9", CAVE.replace("I2", "I3"));
    sandbox.write("p/cave.10", CAVE);
    sandbox.write("p/notes", "A GAME\n");
    sandbox.write("p/base.2", "1\tXYZZY\n");
    let told = told(&sandbox, &["replay", "p"], "XYZZY 1\n");
    assert_has(&told, &["PDP-10", "Playing cave.10", "base.2 stands in for TEXT"]);
}

#[test]
fn a_recipe_names_a_data_file_that_cannot_be_guessed() {
    let sandbox = Sandbox::new();
    sandbox.write("p/cave.f", CAVE);
    sandbox.write("p/README", "1\tXYZZY\n");
    assert_has(&sandbox.error(&["replay", "p"]), &["cannot open TEXT", "files = {"]);
    sandbox.write("p/trapdoor.toml", "files = { TEXT = 'README' }");
    told(&sandbox, &["replay", "p"], "XYZZY 1\n");
}

#[test]
fn a_suspended_pdp_10_game_goes_on_from_its_core_image() {
    let sandbox = Sandbox::new();
    sandbox.write("p/cave.f", CAVE);
    sandbox.write("p/text.dat", "1\tXYZZY\n");
    assert_has(&sandbox.play(&["p"], "look\npause\n"), &["XYZZY 2", "--restore"]);
    assert_has(&sandbox.play(&["p", "--restore"], ""), &["XYZZY 3"]);
}

#[test]
fn a_set_up_program_runs_first_and_one_of_two_copies_counts() {
    let sandbox = Sandbox::new();
    let game = "\tOPEN (1,FILE='MAP',STATUS='OLD')\n\tREAD (1,*) N\n\tCALL SHOW(N)\n\tREAD *,N\n\tCALL SHOW(N)\n\tEND\n";
    sandbox.write("p/game.f", game);
    sandbox.write("p/make.f", "\tOPEN (1,FILE='MAP')\n\tWRITE (1,*) 7\n\tEND\n");
    sandbox.write("p/old.f", "\tSUBROUTINE SHOW(N)\n\tEND\n");
    sandbox.write("p/show.f", "\tSUBROUTINE SHOW(N)\n\tPRINT '(I1)',N\n\tEND\n");
    sandbox.write("p/Makefile", "game: game.f show.f\n");
    for path in ["p", "p/game.f"] {
        assert_has(&told(&sandbox, &["replay", path], "7\n"), &["make.f ran first"]);
    }
    assert!(!sandbox.path("p/MAP").exists());
}

#[test]
fn free_form_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("p/a.f90", "program a\n  print *, 1\nend program\n");
    for path in ["p", "p/a.f90"] {
        assert_has(&sandbox.error(&["replay", path]), &["free-form Fortran 90"]);
    }
}

#[test]
fn an_erratum_mends_a_compile_error_also_in_a_replay() {
    let sandbox = Sandbox::new();
    sandbox.write("p/a.f", "\tPRNT '(I1)',1\n\tEND\n");
    sandbox.write(
        "p/trapdoor.toml",
        "[[erratum]]\nfile = 'a.f'\nfind = 'PRNT'\nreplace = 'PRINT'\nwhy = 'a typo'",
    );
    assert_has(&told(&sandbox, &["replay", "p"], "1\n"), &["a.f: a typo"]);
    assert_has(&sandbox.play(&["p"], ""), &["a.f: a typo", "1"]);
    assert_has(&sandbox.error(&["replay", "p", "--as-shipped"]), &["a.f:1"]);
}

#[test]
fn a_recording_from_before_inference_keeps_its_16_bits() {
    let sandbox = Sandbox::new();
    sandbox.write("a.f", "\tI=70000\n\tPRINT '(I5)',I\n\tEND\n");
    sandbox.run(&["a.f", "--record", "game.json"], "");
    assert_has(
        &String::from_utf8_lossy(&sandbox.run(&["replay", "game.json"], "").stdout),
        &["70000"],
    );
    let recording = fs::read_to_string(sandbox.path("game.json")).unwrap();
    sandbox.write("game.json", recording.replace("infers", "unknown"));
    assert_has(
        &String::from_utf8_lossy(&sandbox.run(&["replay", "game.json"], "").stdout),
        &[" 4464"],
    );
}

#[test]
fn the_debugger_stops_at_a_function_and_prints_a_common_block() {
    let sandbox = Sandbox::new();
    sandbox.write("a.f", "\tI=NEXT(1)\n\tI=NEXT(2)\n\tEND\n\tFUNCTION NEXT(M)\n\tCOMMON /B/ N,K(2)\n\tN=N+M\n\tEND\n");
    let commands = "break a.f:4\ncontinue\ndelete\nbreak next\ncontinue\nprint /B/\nprint b\n";
    let rows = sandbox.play(&["debug", "a.f"], commands);
    assert_eq!(
        (rows.matches("stop 6").count(), rows.matches("N = 1, K = (0, 0)").count()),
        (2, 2),
        "{rows}"
    );
}

#[test]
#[ignore = "needs the original programs"]
fn originals_woods_s_adventure_is_won_in_a_recording_that_verifies() {
    let (sandbox, keys) = (Sandbox::new(), include_str!("../fixtures/adventure-350.keys"));
    let run = sandbox.run(&[&original("woods-350"), "--seed", "0", "--record", "won.json"], keys);
    assert_has(&String::from_utf8_lossy(&run.stdout), &["You scored 350 out of a possible 350"]);
    assert!(sandbox.run(&["verify", ".", "--images", &original("woods-350")], "").status.success());
}

#[test]
#[ignore = "needs the original programs and the recorded cases"]
fn originals_dungeon_sends_the_recorded_bytes_in_a_full_game() {
    let (sandbox, case) = (Sandbox::new(), shared("pdp11/cases/dungeon-1987/full-score.keys"));
    sandbox.play(
        &["replay", &original("dungeon-1987"), "--keys", case.to_str().unwrap(), "--wire", "wire"],
        "",
    );
    assert!(
        fs::read(sandbox.path("wire")).unwrap() == fs::read(case.with_extension("wire")).unwrap()
    );
}

#[test]
#[ignore = "needs the original programs"]
fn originals_dungeon_restores_what_it_saved() {
    let (sandbox, dungeon) = (Sandbox::new(), original("dungeon-1987"));
    assert_has(
        &sandbox.play(&[&dungeon], "open mailbox\ntake leaflet\nsave\nquit\ny\n"),
        &["Saved."],
    );
    assert_has(
        &sandbox.play(&[&dungeon, "--restore"], "inventory\n"),
        &["Restored.", "A leaflet."],
    );
}

#[test]
#[ignore = "needs the original programs"]
fn originals_adventure_from_source_prints_what_its_binary_prints() {
    let sandbox = Sandbox::new();
    // The walk stays where nothing is left to chance.
    let round = "xyzzy\non\ntake rod\nw\nw\nlook\ne\ne\ndrop rod\nxyzzy\ninventory\nout\ns\ns\nn\nn\nenter\n";
    sandbox.write("keys", format!("no\nenter\ntake lamp\n{}quit\nyes\n", round.repeat(3)));
    let [source, binary] = ["adventure-decus", "adventure-decus/ADVENT.SAV"]
        .map(|name| sandbox.play(&["replay", &original(name), "--keys", "keys"], ""));
    assert_has(&source, &["You scored"]);
    assert_eq!(source.trim_end(), binary.trim_end());
}
