//! Undo, redo and new dice.

use super::*;

const PAUSING: &str =
    "10 INPUT \"ADD? \";N: T=T+N: PRINT \"PRESS ANY KEY\";: GET A$: PRINT: PRINT \"...\": GET A$
20 PRINT \"TOTAL \";T: GOTO 10";
const THROWER: &str = "10 INPUT \"THROW? \";N: PRINT \"TOTAL \";INT(RND(1)*1E6): GOTO 10";
const UNDO: &str = "\x1a";
const REDO: &str = "\x19";

fn restarted(store: &Rc<MemoryStore>, mut session: Session, program: &str) -> Session {
    session.close().unwrap();
    drop(session);
    let mut session = open(store, program);
    typed(&mut session, "\n");
    session
}

#[test]
fn undo_takes_back_a_command_with_the_pauses_that_followed_it() {
    let mut session = open(&Rc::default(), PAUSING);
    let before = typed(&mut session, "1\nxy");
    let after = typed(&mut session, "20\nxy");
    assert_eq!(typed(&mut session, UNDO), before);
    assert_eq!(session.status(), "One turn undone: 20. Ctrl-Y redoes it.");
    assert_eq!(typed(&mut session, REDO), after);
}

#[test]
fn a_choice_by_one_key_is_a_command() {
    let mut session = open(&Rc::default(), "10 PRINT \"PICK 1-6\": GET A$: PRINT A$: GOTO 10");
    let before = typed(&mut session, "1");
    assert_eq!(typed(&mut session, &format!("2{UNDO}")), before);
}

#[test]
fn a_new_command_ends_what_could_be_redone() {
    let mut session = open(&Rc::default(), ADDER);
    let screen = typed(&mut session, &format!("1\n{UNDO}2\n"));
    assert_eq!(typed(&mut session, REDO), screen);
    assert_eq!(session.status(), "There is nothing to redo.");
}

#[test]
fn undo_and_redo_go_on_after_each_restart() {
    for program in [ADDER, FORTRAN_ADDER] {
        let store = Rc::default();
        let mut session = open(&store, program);
        let mut screens = vec![typed(&mut session, "")];
        for _ in 0..3 {
            screens.extend((0..3).map(|_| typed(&mut session, "1\n")));
            session = restarted(&store, session, program);
        }
        for screen in screens.iter().rev().skip(1) {
            assert_eq!(typed(&mut session, UNDO), *screen);
            session = restarted(&store, session, program);
        }
        for screen in &screens[1..] {
            assert_eq!(typed(&mut session, REDO), *screen);
            session = restarted(&store, session, program);
        }
        assert_eq!(last_total(&typed(&mut session, &format!("{UNDO}5\n"))), "13");
    }
}

#[test]
fn a_long_game_keeps_its_last_fifty_turns_and_its_keys_stay_whole() {
    let store = Rc::default();
    let mut session = open(&store, FORTRAN_ADDER);
    typed(&mut session, &"1\n".repeat(270));
    session = restarted(&store, session, FORTRAN_ADDER);
    assert_eq!(last_total(&typed(&mut session, &format!("{}7\n", UNDO.repeat(50)))), "227");
    session.close().unwrap();
    drop(session);
    let settings = Settings { records: true, ..Settings::default() };
    let mut session = open_with(&store, "game", &[("game", FORTRAN_ADDER)], settings);
    assert_eq!(last_total(&typed(&mut session, "\n1\n")), "228");
}

#[test]
fn what_was_written_to_a_disk_is_undone_after_a_restart() {
    const WRITER: &str = "10 INPUT A$: PRINT CHR$(4);A$: GOTO 10";
    let store = Rc::default();
    let mut session = open(&store, WRITER);
    typed(&mut session, "save kept\nsave gone\n");
    session = restarted(&store, session, WRITER);
    let screen = typed(&mut session, &format!("{UNDO}catalog\n"));
    assert!(screen.contains("002 KEPT") && !screen.contains("GONE"), "{screen}");
}

#[test]
fn an_undone_throw_repeats_until_new_dice_are_thrown() {
    let settings = Settings { records: true, ..Settings::default() };
    let mut session = open_with(&Rc::default(), "game", &[("game", THROWER)], settings);
    let first = typed(&mut session, "1\n");
    assert_eq!(typed(&mut session, &format!("{UNDO}1\n")), first);
    assert_ne!(typed(&mut session, &format!("{UNDO}\x0fdice\n1\n")), first);
    assert!(session.recording().unwrap().to_json().unwrap().contains("\"dice\""));
}

#[test]
fn a_games_own_crash_is_named_and_the_turn_is_offered_back() {
    let mut session = open(&Rc::default(), "10 INPUT N: PRINT 1/N: GOTO 10");
    let before = typed(&mut session, "");
    typed(&mut session, "0\n");
    let report = "The game has crashed of a bug of its own: DIVISION BY ZERO ERROR. Ctrl-Z takes the turn back.";
    assert_eq!(session.status(), report);
    assert_eq!(typed(&mut session, "\x0fundo dice\n"), before);
    typed(&mut session, "0\nprint 1/0\n");
    assert!(session.status().contains("BASIC's prompt"));
}

#[test]
fn undo_waits_for_the_answer_to_whether_to_go_on() {
    let store = Rc::default();
    let mut session = open(&store, ADDER);
    typed(&mut session, "5\n");
    drop(session);
    let mut session = open(&store, ADDER);
    typed(&mut session, UNDO);
    assert!(session.is_asking());
}

#[test]
fn a_choice_is_a_command_also_after_a_key_that_was_ignored() {
    let program = "10 PRINT \"PICK 1-6\"\n20 GET A$: IF VAL(A$) = 0 THEN 20\n30 PRINT A$: GOTO 10";
    let mut session = open(&Rc::default(), program);
    let before = typed(&mut session, "1");
    assert_eq!(typed(&mut session, &format!(" x2{UNDO}")), before);
}
