//! PDP-11 machine code: small programs that are assembled here, and the originals.

use std::path::PathBuf;

use trapdoor_machine::disk::rt11::{self, Name};

use crate::support::{Sandbox, assert_has};

const SYS: u16 = 0o104400;
const EMT: u16 = 0o104000;
const SET_R0: u16 = 0o12700;

fn bytes(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// An a.out file that prints the first six bytes of a file, if it can open it.
pub fn print_file(path: &str) -> Vec<u8> {
    let code =
        [SYS + 5, 30, 0, 0o103410, SYS + 3, 100, 6, SET_R0, 1, SYS + 4, 100, 6, SYS + 1, 0, 0];
    let header = [0o407, 30, path.len() as u16, 100, 0, 0, 0, 1];
    [bytes(&header), bytes(&code), path.into()].concat()
}

/// A .SAV file that prints a line.
fn print_line(line: &str) -> Vec<u8> {
    let mut first_block = [0; 256];
    first_block[0o20..0o25].copy_from_slice(&[0o1000, 0o1000, 0, 0, 0o1776]);
    first_block[0o170] = 0o300;
    [bytes(&first_block), bytes(&[SET_R0, 0o1010, EMT + 0o351, EMT + 0o350]), line.into()].concat()
}

fn volume() -> Vec<u8> {
    let (first, second) = (print_line("first"), print_line("second"));
    let name = |text| Name::parse(text).unwrap();
    rt11::volume_of(&[(name("ONE.SAV"), &first), (name("TWO.SAV"), &second)], 50)
        .unwrap()
        .to_image()
}

#[test]
fn a_volume_lists_its_programs_and_runs_the_one_that_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("games.img", volume());
    assert_has(&sandbox.error(&["replay", "games.img"]), &["--run NAME", "ONE TWO"]);
    assert_eq!(sandbox.play(&["replay", "games.img", "--run", "two"], ""), "second\n");
}

#[test]
fn a_loose_program_runs_under_any_name_and_from_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("my game (1).bin", print_line("hello"));
    sandbox.write("folder/game.sav", print_line("hello"));
    for path in ["my game (1).bin", "folder"] {
        assert_eq!(sandbox.play(&["replay", path], ""), "hello\n");
    }
}

#[test]
fn damage_is_named() {
    let sandbox = Sandbox::new();
    let mut image = volume();
    image[6 * 512 + 11] = 0;
    sandbox.write("image", image);
    sandbox.write("a.out", &print_file("x")[..20]);
    sandbox.write("CUT.SAV", &print_line("x")[..512]);
    assert_has(&sandbox.error(&["replay", "image", "--run", "ONE"]), &["segment 1", "damaged"]);
    assert_has(&sandbox.error(&["replay", "a.out"]), &["a.out file is truncated"]);
    assert_has(&sandbox.error(&["replay", "CUT.SAV"]), &[".SAV file is truncated"]);
}

#[cfg(unix)]
#[test]
fn a_unix_program_reads_its_root_and_nothing_outside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("root/etc/motd", "inside");
    sandbox.write("secret", "hidden");
    for (target, link) in [("etc/motd", "root/in"), ("../secret", "root/out"), ("..", "root/up")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    for (path, text) in [
        ("/etc/motd", "inside"),
        ("in", "inside"),
        ("out", ""),
        ("up/secret", ""),
        ("../secret", ""),
    ] {
        sandbox.write("a.out", print_file(path));
        assert_eq!(sandbox.play(&["replay", "a.out", "--root", "root"], ""), text, "{path}");
    }
}

fn original(path: &str) -> String {
    let folder = std::env::var_os("ORIGINALS").map(PathBuf::from);
    let folder = folder.unwrap_or_else(|| std::env::home_dir().unwrap().join("originals"));
    folder.join(path).to_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs the original programs"]
fn originals_of_dungeon_keep_their_own_save_for_the_next_game() {
    for start in [
        vec![original("dungeon-2.0a/DUNGEO.SAV")],
        vec![original("rt11-v4.rk05"), "--run=DUNGEO".into()],
    ] {
        let (sandbox, start) =
            (Sandbox::new(), start.iter().map(String::as_str).collect::<Vec<_>>());
        assert_has(&sandbox.play(&start, "open mailbox\nsave\nquit\ny\n"), &["Saved."]);
        assert_has(&sandbox.play(&start, "restore\nlook\n"), &["Restored.", "A leaflet."]);
    }
}
