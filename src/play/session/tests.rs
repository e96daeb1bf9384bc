//! A session as a person at a screen uses it.

use super::*;
use crate::open::Options;
use crate::play::Next;

const ADDER: &str = "10 INPUT \"ADD? \";N: T=T+N: PRINT \"TOTAL \";T: IF T<1000 THEN 10";

fn open(folder: &Path, listing: &str) -> Session {
    let path = folder.join("game.bas");
    std::fs::write(&path, listing).unwrap();
    let launch = Launch { what: What::Path(path), options: Options::default(), master: None };
    Session::open_in(Home(folder.join("home")), &launch, Settings::default()).unwrap()
}

/// Types, with the game coming to rest after each key, and gives the screen.
fn typed(session: &mut Session, keys: &str) -> String {
    for letter in keys.chars() {
        while session.advance() == Next::Busy {}
        session.key(if letter == '\n' { Key::Enter } else { Key::Char(letter) });
    }
    while session.advance() == Next::Busy {}
    session.screen().text()
}

#[test]
fn undo_gives_back_every_earlier_screen_also_past_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = open(folder.path(), ADDER);
    let mut screens = vec![typed(&mut session, "")];
    screens.extend((1..40).map(|number| typed(&mut session, &format!("{number}\n"))));
    typed(&mut session, "999\n");
    assert_eq!(session.wait(), Some(KeyWait::Prompt));
    for screen in screens.iter().rev() {
        assert_eq!(typed(&mut session, "\x1a"), *screen);
    }
    typed(&mut session, "\x1a");
    assert_eq!(session.status(), "There is nothing to undo.");
    assert!(typed(&mut session, "7\n").contains("TOTAL 7\n"));
}

#[test]
fn loading_a_slot_keeps_the_game_that_it_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = open(folder.path(), ADDER);
    let saved = typed(&mut session, "5\n\x0fsave\n../a: b\n");
    let later = typed(&mut session, "20\n");
    assert_eq!(typed(&mut session, "\x0fload\na: b\n"), saved);
    assert_eq!(typed(&mut session, "\x0fload\nearlier\n"), later);
}

#[test]
fn leaving_at_the_offer_to_go_on_costs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = open(folder.path(), ADDER);
    typed(&mut first, "5\n");
    first.close().unwrap();
    open(folder.path(), ADDER).close().unwrap();
    assert!(typed(&mut open(folder.path(), ADDER), "\n1\n").contains("TOTAL 6"));
}

#[test]
fn a_delay_takes_time_until_a_key_ends_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = open(folder.path(), "10 FOR I=1 TO 500000: NEXT: INPUT \"AT LAST \";A$");
    assert!(!typed(&mut session, "").contains("AT LAST"));
    assert!(typed(&mut session, "x").contains("AT LAST X"));
}

#[test]
fn an_endless_program_can_be_broken_into() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = open(folder.path(), "10 A=A+1: GOTO 10");
    assert_ne!(session.advance(), Next::Input);
    session.key(Key::Char(BREAK));
    assert!(typed(&mut session, "").contains("BREAK IN 10"));
}
