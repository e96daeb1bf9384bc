//! Games on large volumes, and games that are moved to another data folder.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;
use std::time::Duration;

use walkdir::WalkDir;

use crate::eamon_disks::volume;
use crate::support::{Sandbox, assert_has};

/// Keeps its total in memory and in a file, and says so if they ever differ.
const TALLY: &str = r#"10 D$=CHR$(4): GOSUB 50: T=K
20 PRINT "TOTAL "T: INPUT A: GOSUB 50: IF K<>T THEN PRINT "TORN": END
30 T=T+A: PRINT D$"OPEN KEPT": PRINT D$"WRITE KEPT": PRINT T: PRINT D$"CLOSE": GOTO 20
50 PRINT D$"OPEN KEPT": PRINT D$"READ KEPT": INPUT K: PRINT D$"CLOSE": RETURN"#;

/// With a volume whose free blocks do not pack.
fn sandbox() -> Sandbox {
    let (sandbox, mut seed) = (Sandbox::new(), 1_u32);
    let mut image = volume("BIG", 800, &[("STARTUP", TALLY)], &[("KEPT", "0,")]);
    image[50_000..].fill_with(|| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 24) as u8
    });
    sandbox.write("big.hdv", image);
    sandbox
}

fn sizes(sandbox: &Sandbox, folder: &str) -> Vec<u64> {
    let entries = WalkDir::new(sandbox.path(folder)).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| file.metadata().unwrap().len()).filter(|&size| size > 0).collect()
}

fn id_of(sandbox: &Sandbox, kind: &str) -> String {
    let list = sandbox.play(&["saves"], "");
    list.lines().find(|line| line[8..].trim().starts_with(kind)).unwrap()[..8].to_owned()
}

#[test]
fn a_turn_writes_only_changes_and_the_image_goes_with_the_last_that_needs_it() {
    let sandbox = sandbox();
    sandbox.play(&["big.hdv"], "40\n");
    let written = [sizes(&sandbox, "home/games"), sizes(&sandbox, "home/disks")].concat();
    assert!(written.len() >= 2 && written.iter().all(|&size| size < 40_000), "{written:?}");
    assert_has(&sandbox.play(&["big.hdv", "--resume"], "2\n"), &["TOTAL 42"]);
    for (kind, images) in [("autosave", 1), ("disk", 0)] {
        sandbox.play(&["saves", "remove", &id_of(&sandbox, kind)], "");
        assert_eq!(sizes(&sandbox, "home/images").len(), images);
    }
}

#[test]
fn a_lost_image_costs_no_save() {
    let sandbox = sandbox();
    sandbox.play(&["big.hdv"], "40\n");
    fs::remove_dir_all(sandbox.path("home/images")).unwrap();
    let export = ["saves", "export", &id_of(&sandbox, "disk"), "copy.po"];
    assert_has(&sandbox.error(&export), &["open big.hdv again"]);
    assert_has(&sandbox.play(&["big.hdv", "--resume"], "2\n"), &["TOTAL 42"]);
    sandbox.play(&export, "");
    assert_has(&sandbox.play(&["copy.po"], ""), &["TOTAL 42"]);
}

#[test]
fn killed_at_any_moment_the_machine_and_its_volume_agree() {
    let (mut sandbox, mut total) = (sandbox(), 0);
    for round in 0..24 {
        // The first save also stores the image.
        if round < 8 {
            (sandbox, total) = (self::sandbox(), 0);
        }
        let mut command = sandbox.command(&["big.hdv", "--resume"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut game = command.spawn().unwrap();
        game.stdin.as_ref().unwrap().write_all("1\n".repeat(2000).as_bytes()).unwrap();
        game.stdout.as_mut().unwrap().read_exact(&mut vec![0; round / 8 * 30]).unwrap();
        std::thread::sleep(Duration::from_millis(round as u64 % 8 * 23));
        game.kill().and_then(|()| game.wait()).unwrap();

        let run = sandbox.run(&["big.hdv", "--resume"], "0\n");
        let [text, notices] = [&run.stdout, &run.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(!text.contains("TORN") && !notices.contains("damaged"), "{text}{notices}");
        let now = text.rsplit("TOTAL ").next().unwrap().lines().next().unwrap().parse().unwrap();
        assert!(now >= total, "round {round}");
        total = now;
    }
    assert!(total > 0);
}

#[test]
fn an_exported_game_goes_on_in_another_data_folder_and_replaces_nothing() {
    let sandbox = sandbox();
    sandbox.play(&["big.hdv"], "40\n");
    sandbox.play(&["saves", "export", &id_of(&sandbox, "autosave"), "game.save"], "");
    fs::remove_dir_all(sandbox.path("home")).unwrap();
    assert_has(&sandbox.play(&["saves", "import", "game.save"], ""), &["goes on from there"]);
    assert_has(&sandbox.play(&["big.hdv", "--resume"], "2\n"), &["TOTAL 42"]);
    assert_has(&sandbox.play(&["saves", "import", "game.save"], ""), &["\"imported 2\""]);
    assert_has(&sandbox.play(&["big.hdv", "--resume"], "1\n"), &["TOTAL 43"]);
    assert_has(&sandbox.error(&["saves", "import", "big.hdv"]), &["not a game"]);
}
