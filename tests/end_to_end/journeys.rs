//! A character goes from any kind of Hall to any kind of adventure, and comes home.

use std::fs;

use crate::eamon_disks::{
    adventure, character, hard_disk, master, prodos_adventure, prodos_master,
};
use crate::support::{Sandbox, assert_has};

/// Each Hall, what is typed at its desk, and who that is with their gold.
const HALLS: [(&str, &str, &str, u32); 3] = [
    ("disks/hall.dsk", "", "ANN", 200),
    ("disks/guild.po", "bea\n", "BEA", 300),
    ("disks/hard.hdv", "cy\n", "CY", 400),
];
const HARD: &str = "disks/hard.hdv";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("disks/hall.dsk", master());
    sandbox.write("disks/guild.po", prodos_master());
    sandbox.write(HARD, hard_disk());
    sandbox.write("disks/crypt.dsk", adventure("THE CRYPT"));
    sandbox.write("disks/tower.po", prodos_adventure());
    sandbox
}

/// The keys from each Hall's start to the first command of each kind of adventure.
fn pairs() -> impl Iterator<Item = (&'static str, &'static str, String, &'static str, u32)> {
    HALLS.into_iter().flat_map(|(hall, desk, name, gold)| {
        ["crypt", "tower", "mine"].map(|title| {
            let key = if desk.is_empty() && title == "crypt" { "c" } else { "" };
            (hall, desk, format!("{desk}shop\ngo\n{title}\n{key}"), name, gold - 10)
        })
    })
}

#[test]
fn a_character_comes_home_with_all_that_they_bought_and_found() {
    for (hall, desk, there, name, gold) in pairs() {
        let (sandbox, grown) = (sandbox(), character(name, gold + 101));
        let arguments = ["disks", "--master", hall, "--record", "game"];
        let text = sandbox.play(&arguments, &format!("{there}dig\nhome\n look\n"));
        assert_has(&text, &[&format!("{name} ENTERS WITH {gold}"), &grown]);
        assert_eq!(text.matches("HALL?").count(), 4, "only their own Hall is seen: {text}");
        assert_eq!(sandbox.play(&["replay", "game"], ""), text);
        assert_has(&sandbox.play(&[hall, "--new"], &format!("{desk}look\n")), &[&grown]);
        assert_eq!(fs::read(sandbox.path(HARD)).unwrap(), hard_disk());
    }
}

#[test]
fn a_journey_goes_on_after_a_restart_or_is_abandoned() {
    for (hall, desk, there, name, gold) in pairs() {
        let (sandbox, arguments) = (sandbox(), ["disks", "--master", hall]);
        sandbox.play(&arguments, &format!("{there}dig\n"));
        let abandoned = sandbox.play(&[hall, "--new"], &format!("{desk}look\n"));
        assert_has(&abandoned, &[&character(name, gold)]);
        sandbox.play(&arguments, &format!("{there}dig\n"));
        assert_has(&sandbox.play(&arguments, "home\n look\n"), &[&character(name, gold + 91)]);
    }
}

#[test]
fn the_dead_come_back_to_no_hall() {
    for (hall, desk, there, name, _) in pairs() {
        let sandbox = sandbox();
        let text = sandbox.play(&["disks", "--master", hall], &format!("{there}jump\n {desk}"));
        assert_has(
            &text,
            &["JUMP", &if desk.is_empty() { "NOBODY".into() } else { format!("NO {name}") }],
        );
    }
}

#[test]
fn an_adventure_that_is_opened_takes_a_character_from_any_master() {
    let adventures = [&["disks/crypt.dsk"][..], &["disks/tower.po"], &[HARD, "--run", "e002"]];
    for ((hall, _, name, gold), opened) in
        HALLS.into_iter().flat_map(|it| adventures.map(|to| (it, to)))
    {
        let sandbox = sandbox();
        sandbox.write("keys", "DIG\nHOME\n LOOK\n");
        let (opened, grown) = ([opened, &["--master", hall]].concat(), character(name, gold + 101));
        let scripted = [&["replay"], &opened[..], &["--play", "--keys", "keys"]].concat();
        assert_has(&sandbox.play(&scripted, ""), &[&grown]);
        assert_has(&sandbox.play(&opened, "dig\nhome\n look\n"), &[&grown]);
    }
}

#[test]
fn a_folder_of_a_hard_disk_is_entered_by_the_debugger_with_a_ready_made_character() {
    let sandbox = sandbox();
    sandbox.write("keys", "HOME\n ");
    let arguments = ["debug", HARD, "--run", "/HARD/E001/", "--output", "--keys", "keys"];
    let text = sandbox.play(&arguments, "continue\nreverse-continue\ncontinue\n");
    assert_has(&text, &["ROWAN ENTERS", "SAFELY HOME", "ROWAN ENTERS", "SAFELY HOME"]);
}

#[test]
fn a_hall_that_hands_a_character_over_itself_gets_them_back_also_by_abandoning() {
    let sandbox = sandbox();
    sandbox.play(&[HARD], "cy\nshop\ngo\n1dig\n");
    let again = sandbox.play(&[HARD, "--new"], "cy\ngo\n1dig\nhome\n ");
    assert_has(&again, &["CY ENTERS WITH 390"]);
    assert_has(&sandbox.play(&[HARD, "--new"], "cy\nlook\n"), &[&character("CY", 491)]);
}

#[test]
fn a_disk_that_is_swapped_in_by_hand_for_a_prodos_hall_loses_nobody() {
    for (disk, answer) in [("crypt.dsk", ""), ("tower.po", "/TOWER/UP")] {
        let sandbox = sandbox();
        sandbox.write("keys", format!("BEA\nGO\n@@disk1 disks/{disk}\n{answer}\nHOME\n LOOK\n"));
        let text = sandbox.play(&["replay", "disks/guild.po", "--play", "--keys", "keys"], "");
        assert_has(&text, &["BEA ENTERS", &character("BEA", 301)]);
    }
}

#[test]
fn two_games_on_one_hard_disk_each_bring_their_character_home() {
    let sandbox = sandbox();
    assert_has(&sandbox.play(&[HARD, "--run", "E001"], "dig\n"), &["CY ENTERS"]);
    assert_has(&sandbox.play(&[HARD, "--run", "E002"], "home\n "), &["DOT ENTERS"]);
    sandbox.play(&[HARD, "--run", "E001"], "home\n ");
    assert_has(&sandbox.play(&[HARD], "cy\nlook\n"), &[&character("CY", 501)]);
    assert_has(&sandbox.play(&[HARD, "--new"], "dot\nlook\n"), &[&character("DOT", 501)]);
}
