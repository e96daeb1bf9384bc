//! Characters that go out and come home, and disks that swap themselves.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use rayon::prelude::*;

use crate::eamon_disks::{adventure, character, image, master, second_side};
use crate::support::{Running, Sandbox, assert_has, shared};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("disks/hall.dsk", master());
    sandbox.write("disks/more/one.dsk", adventure("THE CRYPT"));
    sandbox.write("disks/more/two.dsk", second_side("THE CRYPT"));
    sandbox.write("disks/mill.dsk", adventure("OLD MILL"));
    sandbox
}

const CRYPT: &str = "disks/more/one.dsk";

#[test]
fn a_folder_plays_from_the_hall_to_an_adventure_and_home_and_no_image_changes() {
    let sandbox = sandbox();
    let text = sandbox.play(&["disks"], "go\ncrypt\ncdig\nhome\n look\n");
    assert_has(&text, &["ANN ENTERS WITH 200", &character("ANN", 301)]);
    assert_has(&sandbox.play(&["disks/hall.dsk"], "look\n"), &[&character("ANN", 301)]);
    assert_eq!(fs::read(sandbox.path("disks/hall.dsk")).unwrap(), master());
    assert_eq!(fs::read(sandbox.path(CRYPT)).unwrap(), adventure("THE CRYPT"));
}

#[test]
fn a_game_that_was_left_just_after_choosing_an_adventure_swaps_nothing_when_it_goes_on() {
    let sandbox = sandbox();
    sandbox.play(&["disks"], "go\ncrypt\n");
    let resumed = sandbox.run(&["disks"], "c");
    assert_has(&String::from_utf8_lossy(&resumed.stdout), &["ANN ENTERS"]);
    let told = String::from_utf8_lossy(&resumed.stderr);
    assert!(!told.contains("Drive") && !told.contains("cannot find"), "{told}");
    assert_has(&sandbox.play(&["saves"], ""), &["THE CRYPT - ANN"]);
}

#[test]
fn with_no_master_a_ready_made_character_plays_and_is_kept() {
    let sandbox = sandbox();
    let text = sandbox.play(&[CRYPT], "dig\nhome\n ");
    assert_has(&text, &["ROWAN ENTERS WITH 2000", "ROWAN IS SAFELY HOME"]);
    assert_has(&sandbox.play(&["disks/mill.dsk"], ""), &["ROWAN ENTERS WITH 2101"]);
}

#[test]
fn the_dead_do_not_come_back() {
    let sandbox = sandbox();
    let text = sandbox.play(&[CRYPT, "--master", "disks/hall.dsk"], "jump\n ");
    assert_has(&text, &["ANN ENTERS", "NOBODY"]);
    assert_has(&sandbox.play(&[CRYPT], ""), &["ROWAN ENTERS"]);
}

#[test]
fn an_adventure_that_no_hall_started_can_delete_the_file_that_a_hall_leaves() {
    assert_has(&sandbox().play(&[CRYPT], "jump\n "), &["THE ADVENTURE IS OVER"]);
}

#[test]
fn a_master_that_was_shown_once_supplies_the_character() {
    let sandbox = sandbox();
    sandbox.play(&["disks/hall.dsk"], "");
    fs::remove_file(sandbox.path("disks/hall.dsk")).unwrap();
    assert_has(&sandbox.play(&[CRYPT], "home\n look\n"), &[&character("ANN", 201)]);
}

#[test]
fn a_character_who_abandons_is_back_as_at_setting_out() {
    let sandbox = sandbox();
    sandbox.play(&["disks"], "shop\ngo\ncrypt\ncdig\n");
    assert_has(&sandbox.play(&["disks"], "dig\n"), &["GOLD 390"]);
    assert_has(&sandbox.play(&["disks", "--new"], "look\n"), &[&character("ANN", 190)]);
}

#[test]
fn the_other_side_is_found_and_so_is_the_first() {
    let text = sandbox().play(&["disks/more/two.dsk"], "flip\n ");
    assert_has(&text, &["ROWAN ENTERS", "THE BACK"]);
}

#[test]
fn init_gets_a_disk_of_its_own_even_unasked() {
    let sandbox = sandbox();
    assert_has(&sandbox.play(&[CRYPT], "save\n  "), &["THE FRONT"]);
    assert_has(&sandbox.play(&["saves"], ""), &["save disk of one.dsk"]);
}

#[test]
fn a_returning_character_leaves_room_for_one_who_took_the_record() {
    let sandbox = sandbox();
    sandbox.play(&[CRYPT], "dig\n");
    // The second is given the record that the first left blank.
    assert_has(&sandbox.play(&["disks/mill.dsk"], "home\n "), &["ROWAN 2 IS SAFELY HOME"]);
    sandbox.play(&[CRYPT], "home\n ");
    assert_has(&sandbox.play(&["saves"], ""), &["characters, with ROWAN, ROWAN 2"]);
}

#[test]
fn a_recording_holds_the_swaps_and_the_character() {
    let sandbox = sandbox();
    let text = sandbox.play(&["disks", "--record", "game"], "go\ncrypt\ncflip\n home\n look\n");
    fs::rename(sandbox.path("disks"), sandbox.path("moved")).unwrap();
    assert_eq!(sandbox.play(&["replay", "game"], ""), text);
}

#[test]
fn killed_at_200_random_moments_the_character_is_always_whole() {
    let sandbox = sandbox();
    // This line answers every prompt of the round trip, wherever it starts.
    let keys = "CRYPT\n".repeat(2000);
    let (mut random, mut gold) = (1_u32, 200);
    for round in 0..200 {
        let mut command = sandbox.command(&["disks", "--resume"]);
        let mut game = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        game.stdin.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        // The text says how far the game is, however busy the computer; the delay picks a moment in the turn.
        let mut text = vec![0; (random >> 8) as usize % 400];
        game.stdout.as_mut().unwrap().read_exact(&mut text).unwrap();
        thread::sleep(Duration::from_micros(u64::from(random >> 18)));
        game.kill().unwrap();
        game.wait().unwrap();

        if round % 2 == 0 {
            let resumed = sandbox.run(&["disks", "--resume"], "CRYPT\n");
            let notices = String::from_utf8_lossy(&resumed.stderr);
            assert!(resumed.status.success() && !notices.contains("damaged"), "{round}: {notices}");
        }
        let text = sandbox.play(&["disks", "--new"], "LOOK\n");
        let found = text.lines().find(|line| line.starts_with("ANN,"));
        let found = found.unwrap_or_else(|| panic!("round {round}: {text}"));
        let now = found.split(',').nth(15).unwrap().parse().unwrap();
        assert_eq!(found, character("ANN", now), "round {round}");
        assert!(now >= gold, "round {round}: the gold fell from {gold} to {now}");
        gold = now;
    }
    assert!(gold > 200, "no round trip was ever finished");
}

#[test]
fn two_copies_at_once_each_bring_their_character_home() {
    let sandbox = sandbox();
    let mut first = Running::start(&sandbox, &[CRYPT]);
    first.answer("COMMAND?", "dig\n");
    let mut second = Running::start(&sandbox, &[CRYPT]);
    second.answer("COMMAND?", "home\n ");
    first.answer("COMMAND?", "home\n ");
    for copy in [&mut first, &mut second] {
        copy.answer("SAFELY HOME", "");
    }
    first.finish();
    second.finish();
    let list = sandbox.play(&["saves"], "");
    assert!(list.contains("with ROWAN, ROWAN 2") || list.contains("with ROWAN 2, ROWAN"), "{list}");
}

/// Each recording in the library takes a character to a disk, and then types what gets it to its command prompt.
#[test]
#[ignore = "needs the Eamon disks and recordings in $TRAPDOOR_SHARED"]
fn shared_nine_in_ten_adventures_reach_their_prompt_with_no_master() {
    let library = shared("eamon/library");
    let files = fs::read_dir(&library).unwrap().map(|entry| entry.unwrap().path());
    let recordings: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|e| e == "keys")).collect();
    let miss = |keys: &std::path::PathBuf| {
        let keys_text = String::from_utf8_lossy(&fs::read(keys).unwrap()).into_owned();
        let mut swaps =
            keys_text.split("@@disk").skip(1).map(|part| part[2..].split_once('\n').unwrap());
        let (disk, first) = swaps.next().unwrap();
        // The first key answers the Hall, which is not there.
        let typed: String = [&first[1..]].into_iter().chain(swaps.map(|(_, keys)| keys)).collect();
        let output = Sandbox::new().run(&[library.join(disk).to_str().unwrap()], &typed).stdout;
        let recorded =
            String::from_utf8_lossy(&fs::read(keys.with_extension("out")).unwrap()).into_owned();
        let prompt = commonest_prompt(&recorded, &typed);
        (!String::from_utf8_lossy(&output).contains(&prompt)).then(|| format!("{disk}: {prompt:?}"))
    };
    let misses: Vec<_> = recordings.par_iter().filter_map(miss).collect();
    println!(
        "{} of {} reached it; not\n{}",
        recordings.len() - misses.len(),
        recordings.len(),
        misses.join("\n")
    );
    assert!(!recordings.is_empty() && misses.len() * 10 <= recordings.len());
}

/// What most often stands before a typed line in a transcript.
fn commonest_prompt(transcript: &str, typed: &str) -> String {
    let commands: Vec<_> = typed.lines().filter(|line| line.len() > 3).collect();
    let before = |line: &'_ str| {
        commands.iter().find_map(|command| Some(line.strip_suffix(command)?.trim().to_owned()))
    };
    let prompts: Vec<_> =
        transcript.lines().filter_map(before).filter(|prompt| prompt.len() > 1).collect();
    let count = |prompt: &&String| prompts.iter().filter(|other| other == prompt).count();
    prompts.iter().max_by_key(count).cloned().unwrap_or_else(|| "(none recorded)".into())
}

#[test]
fn an_adventure_with_a_hall_of_its_own_does_not_become_the_master() {
    let sandbox = sandbox();
    let programs =
        [("CLC ADVENTURE 42", "1 END"), ("MAIN HALL", "1 END"), ("CAVE", "1 PRINT \"INSIDE\"")];
    let roster = format!("{:\0<150}{}", "1,", character("STRANGER", 1));
    sandbox
        .write("both.dsk", image(&programs, &[("EAMON.NAME", "CAVE,"), ("CHARACTERS", &roster)]));
    assert_has(&sandbox.play(&["both.dsk"], ""), &["INSIDE"]);
    assert_has(&sandbox.play(&[CRYPT], ""), &["ROWAN", "ENTERS"]);
}

#[test]
fn an_adventure_that_runs_the_masters_first_program_finds_one_with_no_master() {
    let sandbox = Sandbox::new();
    let pit = r#"1 PRINT "INSERT MASTER DISKETTE": GET A$: PRINT: PRINT CHR$(4)"RUN THE WONDERFUL WORLD OF EAMON""#;
    sandbox.write("pit.dsk", image(&[("PIT", pit)], &[("EAMON.NAME", "PIT,")]));
    assert_has(&sandbox.play(&["pit.dsk"], " "), &["THE ADVENTURE IS OVER"]);
}

#[test]
fn a_game_that_saved_to_a_text_file_and_ended_is_resumed_by_its_own_command() {
    let sandbox = Sandbox::new();
    let pit = r#"10 D$=CHR$(4): PRINT D$"VERIFY FRESH MEAT": PRINT D$"DELETE FRESH MEAT": F$="SAVED GAME#1"
        20 INPUT "YOUR COMMAND?";A$: N=N+VAL(A$): IF A$<>"SAVE" THEN 40
        30 PRINT D$"OPEN"F$: PRINT D$"WRITE"F$: PRINT N: PRINT D$"CLOSE": END
        40 IF A$="RESUME" THEN PRINT D$"OPEN"F$: PRINT D$"READ"F$: INPUT N: PRINT D$"CLOSE"
        50 PRINT "DEPTH "N: GOTO 20"#;
    sandbox.write("pit.dsk", image(&[("PIT", pit)], &[("EAMON.NAME", "PIT,")]));
    sandbox.play(&["pit.dsk"], "40\nsave\n");
    assert_has(&sandbox.play(&["pit.dsk"], "2\n"), &["RUN PIT", "RESUME", "DEPTH 42"]);
}

#[test]
fn a_change_of_master_is_announced() {
    let sandbox = sandbox();
    sandbox.write("other.dsk", image(&[("MAIN HALL", "1 END")], &[("CHARACTERS", "0,")]));
    sandbox.play(&["disks/hall.dsk"], "");
    let said = sandbox.run(&["other.dsk"], "").stderr;
    assert_has(&String::from_utf8_lossy(&said), &["now come from other.dsk", "hall.dsk are kept"]);
}

#[test]
fn a_damaged_disk_is_reported_and_its_characters_come_back_from_the_autosave() {
    for next in ["disks/mill.dsk", CRYPT] {
        let sandbox = sandbox();
        sandbox.play(&[CRYPT], "dig\nhome\n ");
        for file in fs::read_dir(sandbox.path("home/disks")).unwrap().map(|it| it.unwrap().path()) {
            if file.extension().unwrap() == "disk" {
                fs::write(file, "rubbish").unwrap();
            }
        }
        let run = sandbox.run(&[next], "");
        assert_has(
            &String::from_utf8_lossy(&run.stderr),
            &["damaged", "rebuilt from the autosaves"],
        );
        assert_has(&String::from_utf8_lossy(&run.stdout), &["ROWAN ENTERS WITH 2101"]);
    }
}

#[test]
fn replay_and_the_debugger_enter_an_adventure_as_play_does_and_save_nothing() {
    let sandbox = sandbox();
    sandbox.write("keys", "FLIP\n DIG\nHOME\n LOOK\n");
    let journey = ["ANN ENTERS", "THE BACK", &character("ANN", 301)];
    let flags = ["--keys", "keys", "--master", "disks/hall.dsk"];
    assert_has(&sandbox.play(&[&["replay", CRYPT, "--play"], &flags[..]].concat(), ""), &journey);
    let commands = "continue\nreverse-continue\ncontinue\n";
    let debugged = sandbox.play(&[&["debug", CRYPT, "--output"], &flags[..]].concat(), commands);
    assert_has(&debugged, &[journey, journey].concat());
    assert_has(&sandbox.play(&["debug", CRYPT, "--output"], "continue\n"), &["ROWAN ENTERS"]);
    assert!(
        !sandbox
            .play(&["debug", CRYPT, "--output", "--as-replay"], "continue\n")
            .contains("ENTERS")
    );
    assert!(!sandbox.path("home").exists());
}
