//! The map, and what the status says.

use super::*;

/// A row of rooms, of which `n` goes to the next and `s` to the last.
const CAVE: &str = "      INTEGER SPOT\n      CHARACTER W\n      SPOT=1
1     PRINT '(A,I2,A)',' You are in cave',SPOT,'.'\n      READ '(A)',W
      IF (W.EQ.'n') SPOT=SPOT+1\n      IF (W.EQ.'s') SPOT=SPOT-1\n      GOTO 1\n      END\n";

fn cave(store: &Rc<MemoryStore>) -> Session {
    let files = [("game/cave.f", CAVE), ("game/trapdoor.toml", "room = 'spot'")];
    open_with(store, "game", &files, Settings::default())
}

/// Each room's label and row, and which the player is in.
fn rooms(session: &Session) -> (Vec<(String, i32)>, usize) {
    let map = session.side().unwrap().map.unwrap();
    let start = map.rooms[0].y;
    (map.rooms.into_iter().map(|room| (room.label, room.y - start)).collect(), map.here)
}

#[test]
fn the_map_follows_the_player_undo_and_a_restart_and_keeps_its_notes() {
    let store = Rc::default();
    let mut session = cave(&store);
    typed(&mut session, "n\nn\n\x0ebats\ns\n");
    let walked = (vec![("Cave 1".into(), 0), ("Cave 2".into(), -1), ("Cave 3".into(), -2)], 1);
    assert_eq!((rooms(&session), &*session.place()), (walked.clone(), "game - Cave 2"));
    typed(&mut session, "\x1a\x1a");
    session.close().unwrap();
    assert!(session.farewell().unwrap().contains("game - Cave 2"));
    drop(session);
    assert_eq!(DataFolder::new(store.clone()).items()[0].about, "game: Cave 2");

    let mut session = cave(&store);
    typed(&mut session, "\n");
    assert_eq!(rooms(&session), (walked.0[..2].to_vec(), 1));
    typed(&mut session, "\x19\x19");
    assert_eq!(rooms(&session), walked);
    assert_eq!(session.side().unwrap().map.unwrap().rooms[2].note, "bats");
    typed(&mut session, "\x14");
    assert_eq!(session.side(), None);
}

#[test]
fn a_slot_says_where_it_was_saved() {
    let mut session = cave(&Rc::default());
    typed(&mut session, "n\n\x0fsave\nfirst\nn\n\x0fload\n");
    assert!(session.question().unwrap().labels[0].starts_with("first  game - Cave 2"));
}

#[test]
fn a_game_that_does_not_listen_is_said_to_be_busy() {
    let mut session = open(&Rc::default(), "10 A=A+1: GOTO 10");
    session.advance(Duration::ZERO);
    assert_eq!(session.activity(), Activity::Waiting);
    session.advance(Duration::from_secs(1));
    assert!(session.activity() == Activity::Busy && session.status().starts_with("Busy"));
}
