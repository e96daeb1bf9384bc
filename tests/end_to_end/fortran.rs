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
fn a_program_that_does_not_fit_is_told_how_to_get_room() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "big.f",
        "\tDIMENSION K(50000)\n\tK(50000)=300\n\tPRINT '(I5)',K(50000)**2\n\tEND\n",
    );
    assert_has(&sandbox.error(&["replay", "big.f"]), &["64K", "--recipe large"]);
    assert_eq!(sandbox.play(&["replay", "big.f", "--recipe", "large"], ""), "90000\n");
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
