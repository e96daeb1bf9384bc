//! The adventure that plays when no file is named. Each `.out` is what a //e with Apple's ROM printed for the `.keys`.

use crate::support::Sandbox;

/// $1234, which is what the recorded machine had for a seed.
const SEED: &str = "4660";

fn play(sandbox: &Sandbox, keys: &str) -> String {
    let output = sandbox.run(&["--new", "--keep-case", "--seed", SEED], keys);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A boot and the last prompt differ from the recording only by newlines and `]`.
fn game_of(transcript: &str) -> Vec<&str> {
    transcript.trim_matches(['\n', ']']).lines().collect()
}

#[test]
fn the_walkthrough_wins_as_on_the_real_machine() {
    let transcript = play(&Sandbox::new(), include_str!("hush/winning.keys"));
    assert!(transcript.contains("You have 100 of 100 points"));
    assert_eq!(game_of(&transcript), game_of(include_str!("hush/winning.out")));
}

#[test]
fn a_player_who_dies_goes_back_to_the_save_as_on_the_real_machine() {
    let transcript = play(&Sandbox::new(), include_str!("hush/dying.keys"));
    assert_eq!(game_of(&transcript), game_of(include_str!("hush/dying.out")));
}

#[test]
fn the_usual_ways_of_saying_things_are_known_as_on_the_real_machine() {
    let transcript = play(&Sandbox::new(), include_str!("hush/phrases.keys"));
    assert!(!transcript.contains("not a command") && transcript.contains("remember the tiny jar"));
    assert_eq!(game_of(&transcript), game_of(include_str!("hush/phrases.out")));
}

#[test]
fn the_rug_and_its_bump_both_find_the_trapdoor() {
    for (noun, finds) in [("rug", true), ("BUMP", true), ("chairs", false)] {
        let transcript = play(&Sandbox::new(), &format!("\n\nn\ne\nexamine {noun}\n"));
        assert_eq!(transcript.contains("TRAPDOOR!"), finds, "{transcript}");
    }
}

#[test]
fn the_games_own_save_is_there_at_the_next_start() {
    let sandbox = Sandbox::new();
    play(&sandbox, "\n\nw\nget hammer\nsave\n");
    let transcript = play(&sandbox, "\ny\ninventory\n");
    assert!(transcript.contains("SMITHY") && transcript.contains("You carry a HAMMER."));
}
