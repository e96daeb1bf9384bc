//! A session as a person at a screen uses it.

mod reading;
mod undoing;
mod whereabouts;

use std::rc::Rc;

use trapdoor_core::Options;
use trapdoor_core::files::MemoryFiles;
use trapdoor_machine::KeyWait;

use super::*;
use crate::key::Key;
use crate::launch::What;
use crate::store::{Change, MemoryStore, Store};

const ADDER: &str = "10 INPUT \"ADD? \";N: T=T+N: PRINT \"TOTAL \";T: IF T<1000 THEN 10";
const FORTRAN_ADDER: &str =
    "      K=0\n1     READ *,N\n      K=K+N\n      PRINT *,'TOTAL',K\n      GOTO 1\n      END\n";

fn open_with(
    store: &Rc<MemoryStore>,
    path: &str,
    files: &[(&str, &str)],
    settings: Settings,
) -> Session {
    let launch =
        Launch { what: What::Path(path.into()), options: Options::default(), master: None };
    let (files, data) = (MemoryFiles::of(files.iter().copied()), DataFolder::new(store.clone()));
    let mut session = Session::open(&launch, settings, &files, data).unwrap();
    session.begin().unwrap();
    session
}

fn open(store: &Rc<MemoryStore>, program: &str) -> Session {
    open_with(store, "game", &[("game", program)], Settings::default())
}

fn come_to_rest(session: &mut Session) {
    while session.advance(Duration::ZERO).next == Next::Busy {}
}

/// Types, with the game coming to rest after each key, and gives the screen.
fn typed(session: &mut Session, keys: &str) -> String {
    for letter in keys.chars() {
        come_to_rest(session);
        session.key(if letter == '\n' { Key::Enter } else { Key::Char(letter) });
    }
    come_to_rest(session);
    session.screen().text()
}

fn last_total(screen: &str) -> &str {
    screen.rsplit("TOTAL").next().unwrap().split_whitespace().next().unwrap()
}

/// A store in which 1 has been added so many times.
fn after_turns(turns: usize) -> Rc<MemoryStore> {
    let store = Rc::default();
    let mut session = open(&store, FORTRAN_ADDER);
    session.paste(&"1\n".repeat(turns));
    come_to_rest(&mut session);
    session.close().unwrap();
    store
}

fn names(store: &MemoryStore, ending: &str) -> Vec<String> {
    let names = store.list("games").into_iter().map(|file| file.name);
    names.filter(|name| name.ends_with(ending)).collect()
}

#[test]
fn a_pdp11_game_resumes_without_running_or_reading_its_earlier_keys() {
    let store = after_turns(1500);
    let batches = names(&store, ".keys");
    assert_eq!(batches.len(), 5);
    batches.iter().for_each(|name| store.apply(&[Change::Remove(name)]).unwrap());
    let mut session = open(&store, FORTRAN_ADDER);
    assert_eq!(last_total(&typed(&mut session, "\n7\n")), "1507");
    assert!(names(&store, ".keys").is_empty());
}

#[test]
fn the_keys_stand_in_for_a_snapshot_also_after_an_undo_and_a_resume() {
    let store = after_turns(511);
    let mut session = open(&store, FORTRAN_ADDER);
    typed(&mut session, "\n50\n60\n\x1a\x1a3\n");
    session.close().unwrap();
    drop(session);
    let settings = Settings { records: true, ..Settings::default() };
    let mut session = open_with(&store, "game", &[("game", FORTRAN_ADDER)], settings);
    assert!(session.status().contains("keys again"));
    assert_eq!(last_total(&typed(&mut session, "\n1\n")), "515");
}

#[test]
fn batches_go_when_no_save_needs_them() {
    let (store, data) =
        (after_turns(600), |store: &Rc<MemoryStore>| DataFolder::new(store.clone()));
    assert_eq!(names(&store, ".keys").len(), 2);
    data(&store).remove(&data(&store).items()[0]).unwrap();
    assert!(names(&store, ".keys").is_empty());
}

#[test]
fn a_file_that_is_added_to_a_folder_hides_no_save() {
    let (store, source) = (Rc::default(), ("game/main.f", FORTRAN_ADDER));
    let mut first =
        open_with(&store, "game", &[source, ("game/log.txt", "a")], Settings::default());
    typed(&mut first, "5\n");
    drop(first);
    let files = [source, ("game/log.txt", "ab"), ("game/.DS_Store", "x")];
    let mut second = open_with(&store, "game", &files, Settings::default());
    assert_eq!(second.status(), "");
    assert_eq!(last_total(&typed(&mut second, "\n1\n")), "6");
}

#[test]
fn undo_gives_back_every_earlier_screen_also_past_the_end() {
    let store = Rc::default();
    let mut session = open(&store, ADDER);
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
    let store = Rc::default();
    let mut session = open(&store, ADDER);
    let saved = typed(&mut session, "5\n\x0fsave\n../a: b\n");
    let later = typed(&mut session, "20\n");
    assert_eq!(typed(&mut session, "\x0fload\na: b\n"), saved);
    assert_eq!(typed(&mut session, "\x0fload\nearlier\n"), later);
}

#[test]
fn leaving_at_the_offer_to_go_on_costs_nothing() {
    let store = Rc::default();
    let mut first = open(&store, ADDER);
    typed(&mut first, "5\n");
    first.close().unwrap();
    drop(first);
    open(&store, ADDER).close().unwrap();
    assert!(typed(&mut open(&store, ADDER), "\n1\n").contains("TOTAL 6"));
}

#[test]
fn a_delay_takes_time_until_a_key_ends_it() {
    let store = Rc::default();
    let mut session = open(&store, "10 FOR I=1 TO 500000: NEXT: INPUT \"AT LAST \";A$");
    assert!(!typed(&mut session, "").contains("AT LAST"));
    assert!(typed(&mut session, "x").contains("AT LAST X"));
}

#[test]
fn an_endless_program_can_be_broken_into() {
    let store = Rc::default();
    let mut session = open(&store, "10 A=A+1: GOTO 10");
    assert_ne!(session.advance(Duration::ZERO).next, Next::Input);
    session.key(Key::Char('\x03'));
    assert!(typed(&mut session, "").contains("BREAK IN 10"));
}
