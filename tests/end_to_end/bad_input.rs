//! Files that cannot be run get one line that names the file and the cause.

use std::fs::File;

use crate::support::{Sandbox, assert_has};

#[track_caller]
fn assert_refused(sandbox: &Sandbox, name: &str, cause: &str) {
    let message = sandbox.error(&["replay", name]);
    assert!(message.starts_with(&format!("trapdoor: {name}: ")), "{message}");
    assert!(message.contains(cause), "{message}");
    assert_eq!(message.lines().count(), 1, "{message}");
}

#[test]
fn a_missing_file_is_named() {
    assert_refused(&Sandbox::new(), "nowhere.dsk", "os error 2");
}

#[test]
fn an_empty_file_is_called_empty() {
    let sandbox = Sandbox::new();
    sandbox.write("game.bas", "");
    assert_refused(&sandbox, "game.bas", "empty");
}

#[test]
fn a_file_of_another_kind_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("photo", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    assert_refused(&sandbox, "photo", "not a disk image");
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("huge.dsk")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_refused(&sandbox, "huge.dsk", "limit of 64 MB");
}

#[test]
fn a_bad_swap_names_the_key_file() {
    let sandbox = Sandbox::new();
    sandbox.write("game.bas", "10 END");
    sandbox.write("typing", "@@disk3 other.dsk\n");
    let message = sandbox.error(&["replay", "game.bas", "--keys", "typing"]);
    assert!(message.starts_with("trapdoor: typing: cannot follow `@@disk3"), "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_whose_name_is_not_unicode_is_no_bad_input() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    let folder = sandbox.path("").join(std::ffi::OsStr::from_bytes(b"caf\xE9"));
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("a.bas"), "10 PRINT 6*7").unwrap();
    let output = sandbox.command(&["a.bas", "--record", "a.json"]).current_dir(folder).output();
    let output = output.unwrap();
    assert!(output.status.success() && output.stdout.starts_with(b"42"), "{output:?}");
}

#[test]
fn no_output_goes_to_a_file_that_the_game_is_built_from_or_reads() {
    let sandbox = Sandbox::new();
    let files = [
        ("w/main.f", "      INCLUDE 'part'\n      END\n"),
        ("w/part", "      OPEN(1,FILE='rooms')\n"),
        ("w/rooms", "1\n"),
    ];
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    for (name, text) in files {
        for played in ["w", "w/main.f"] {
            for flag in ["--transcript", "--printer", "--wire", "--record"] {
                assert_has(&sandbox.error(&[played, flag, name]), &["choose a new name"]);
            }
            assert_has(
                &sandbox.error(&["replay", played, "--trace", name]),
                &["choose a new name"],
            );
        }
        assert_eq!(std::fs::read_to_string(sandbox.path(name)).unwrap(), text);
    }
    sandbox.write("w/log.txt", "yesterday\n");
    sandbox.play(&["w", "--transcript", "w/log.txt"], "");
}

#[test]
#[cfg(unix)]
fn a_name_takes_no_escape_code_into_a_usage_error_or_json() {
    let (sandbox, name) = (Sandbox::new(), "a\x1b[2J\u{9b}\x7f.bas");
    sandbox.write(name, "10 END");
    let (usage, json) =
        (sandbox.run(&["replay", "x", name], ""), sandbox.play(&["lint", name, "--json"], ""));
    assert_eq!(usage.status.code(), Some(2));
    for text in [&String::from_utf8(usage.stderr).unwrap(), &json] {
        assert!(text.contains(".bas") && !text.contains(['\x1b', '\u{9b}', '\x7f']), "{text:?}");
    }
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["programs"][0]["path"],
        name
    );
}

#[test]
#[cfg(unix)]
fn the_debugger_refuses_a_command_that_never_ends() {
    let endless = std::fs::File::open("/dev/zero").unwrap();
    let run = Sandbox::new().command(&["debug"]).current_dir("/").stdin(endless).output().unwrap();
    assert_eq!(run.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&run.stderr), &["longer than the limit"]);
}
