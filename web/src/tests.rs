//! The player as a page uses it, with no browser.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use trapdoor_core::Result;
use trapdoor_core::files::MemoryFiles;
use trapdoor_play::saves::DataFolder;
use trapdoor_play::store::MemoryStore;

use crate::{Player, Wanted};

const ADDER: &str = "10 INPUT A\n20 S = S + A\n30 PRINT \"SUM \";S\n40 GOTO 10\n";

fn clock() -> Duration {
    static NOW: AtomicU64 = AtomicU64::new(0);
    Duration::from_millis(NOW.fetch_add(1, Ordering::Relaxed))
}

fn ask(player: &mut Player, request: Value) -> Result<Value> {
    player.ask(serde_json::from_value(request).unwrap())
}

/// The frame at which the game waits, after a request.
fn after(player: &mut Player, request: Value) -> Value {
    ask(player, request).unwrap();
    let mut frames = std::iter::repeat_with(|| player.advance()).take(10_000);
    json!(frames.find(|frame| frame.pause.is_none()).unwrap())
}

fn player_with(other: &str, content: &[u8]) -> Player {
    let files = MemoryFiles::of([("add.bas", ADDER.as_bytes()), (other, content)]);
    Player::new(files, DataFolder::new(Rc::new(MemoryStore::default())), clock)
}

fn adding(numbers: &str) -> Player {
    let mut player = player_with("letter.txt", b"Dear reader");
    after(&mut player, json!({ "do": "open", "game": { "path": "add.bas" } }));
    after(&mut player, json!({ "do": "paste", "text": numbers }));
    player
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_game_as_it_was() {
    let mut player = adding("2\n");
    let refusal = ask(&mut player, json!({ "do": "open", "game": { "path": "letter.txt" } }));
    assert!(refusal.unwrap_err().to_string().starts_with("letter.txt: not a disk image"));
    let frame = after(&mut player, json!({ "do": "paste", "text": "3\n" }));
    assert!(frame["display"].to_string().contains("SUM 5"));
}

#[test]
fn a_recording_opens_at_a_turn_and_goes_on_to_a_breakpoint() {
    let recording = adding("2\n3\n4\n").download(Wanted::Recording).unwrap().bytes;
    let mut player = player_with("it.json", &recording);
    let game = json!({ "path": "it.json", "turn": 1 });
    let frame = after(&mut player, json!({ "do": "open", "game": game }));
    let screen = frame["display"].to_string();
    assert!(screen.contains("SUM 2") && !screen.contains("SUM 5"), "{screen}");
    assert_eq!(frame["debugger"]["panes"]["turns"], json!([1, 3]));

    after(&mut player, json!({ "do": "mark", "line": 30 }));
    let frame = after(&mut player, json!({ "do": "obey", "command": "continue" }));
    let panes = &frame["debugger"]["panes"];
    assert_eq!(panes["line"], 30);
    assert!(panes["groups"].to_string().contains(r#"["S","5",false]"#), "{panes}");
}
