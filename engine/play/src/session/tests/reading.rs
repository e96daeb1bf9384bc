//! The line that is being typed, [MORE], and a disk's notes.

use super::*;

const TALKER: &str = "10 INPUT \"HOW MANY? \";N: FOR I=1 TO N: PRINT \"LINE \";I: NEXT: GOTO 10";
const FORTRAN_TALKER: &str =
    "1     READ *,N\n      PRINT 2,(I,I=1,N)\n2     FORMAT(' LINE ',I3)\n      GOTO 1\n      END\n";

fn line_numbers(screen: &str) -> Vec<u32> {
    screen.lines().filter_map(|row| row.trim().strip_prefix("LINE")?.trim().parse().ok()).collect()
}

#[test]
fn the_cursor_moves_in_a_line_that_wraps() {
    for program in [ADDER, FORTRAN_ADDER] {
        let mut session = open(&Rc::default(), program);
        typed(&mut session, "11111 22222 33333 44444 55555 66666 77777 88888");
        (0..4).for_each(|_| session.key(Key::WordLeft));
        assert!(typed(&mut session, "9").contains("955555"));
        let screen = session.screen();
        let (row, column) = screen.cursor.unwrap();
        assert_eq!(&screen.text().lines().nth(row).unwrap()[column - 1..][..2], "95");
    }
}

#[test]
fn every_line_is_on_some_page() {
    for program in [TALKER, FORTRAN_TALKER] {
        let mut session = open(&Rc::default(), program);
        assert_eq!(line_numbers(&typed(&mut session, "23\n")).len(), 23);
        assert!(session.activity() == Activity::Waiting && session.needs_every_row());
        typed(&mut session, "22\n");
        assert!(!session.needs_every_row());
        let mut screens = vec![typed(&mut session, "70\n")];
        while session.activity() == Activity::More {
            assert!(screens.last().unwrap().ends_with("[MORE]\n"));
            screens.push(typed(&mut session, " "));
        }
        let mut read = line_numbers(&screens.concat());
        read.sort();
        read.dedup();
        assert_eq!((screens.len(), read), (4, (1..=70).collect()));
        assert_eq!(session.line().unwrap().text, "");
    }
}

#[test]
fn nothing_waits_for_a_stream_a_paste_or_after_escape() {
    let settings = Settings { streams: true, ..Settings::default() };
    let mut streamed = open_with(&Rc::default(), "game", &[("game", TALKER)], settings);
    assert!(typed(&mut streamed, "70\n").contains("LINE 70"));
    let mut session = open(&Rc::default(), TALKER);
    session.paste("70\n5\n");
    assert!(typed(&mut session, "").contains("HOW MANY? 5"));
    typed(&mut session, "99\n");
    session.key(Key::Escape);
    assert!(typed(&mut session, "").contains("LINE 99"));
}

#[test]
fn a_command_that_is_begun_at_more_loses_no_letter() {
    let mut session = open(&Rc::default(), TALKER);
    assert!(typed(&mut session, "30\n12\n").contains("HOW MANY? 12"));
}

#[test]
fn a_disks_hints_are_read_and_the_game_is_as_it_was() {
    let program = "10 IF PEEK(768) = 0 THEN POKE 768,1: PRINT CHR$(4);\"SAVE HINTS\": GOTO 30
20 END
30 PRINT CHR$(4);\"OPEN NOTES\": PRINT CHR$(4);\"WRITE NOTES\": PRINT \"GO WEST\": PRINT CHR$(4);\"CLOSE\"
40 INPUT \"ADD? \";N: T=T+N: PRINT \"TOTAL \";T: GOTO 40";
    let mut session = open(&Rc::default(), program);
    let game = typed(&mut session, "5\n");
    assert!(typed(&mut session, "\x0fhints\nnotes\n").starts_with("GO WEST"));
    assert_eq!(typed(&mut session, " "), game);
    assert_eq!(last_total(&typed(&mut session, "\x0fhints\nhints\n100\n")), "100");
    session.key(Key::Escape);
    assert_eq!(typed(&mut session, ""), game);
    assert_eq!(last_total(&typed(&mut session, "1\n")), "6");
}

#[test]
fn a_line_that_a_program_gathers_key_by_key_is_edited_too() {
    let program = "10 PRINT \"> \";: L$ = \"\"
20 GET K$: PRINT K$;: IF K$ <> CHR$(13) THEN L$ = L$ + K$: GOTO 20
30 PRINT \"GOT \";L$: GOTO 10";
    let mut session = open(&Rc::default(), program);
    assert!(typed(&mut session, "amp\x01l").starts_with("> LAMP"));
    assert_eq!(session.screen().cursor, Some((0, 3)));
    assert!(typed(&mut session, "\n").contains("GOT LAMP"));
}

#[test]
fn a_key_that_a_pause_left_in_the_line_can_be_erased_and_the_command_undone() {
    let program = "10 PRINT \"PRESS ANY KEY\": WAIT -16384,128: PRINT: INPUT \"WHAT? \";A$: PRINT \"GOT \";A$: INPUT A$";
    let mut session = open(&Rc::default(), program);
    assert!(typed(&mut session, "x").contains("WHAT? X"));
    session.key(Key::Backspace);
    assert!(typed(&mut session, "b\x01a\n").contains("GOT AB"));
    assert!(typed(&mut session, "\x1a").trim_end().ends_with("WHAT?"));
}

#[test]
fn tab_completes_a_word_that_the_margin_joined_to_the_next() {
    let text = format!("{:>40}THERE", "A TALL TOWER AND A WIDE RIVER");
    let mut session = open(&Rc::default(), &format!("10 PRINT \"{text}\": INPUT A$"));
    typed(&mut session, "cross ri\t");
    assert_eq!(session.line().unwrap().text, "CROSS RIVER");
}

#[test]
fn the_banner_of_a_reboot_scrolls_off_without_a_wait() {
    let program = "10 PRINT CHR$(4);\"SAVE HELLO\": INPUT \"AGAIN? \";A$";
    let mut session = open(&Rc::default(), program);
    let screen = typed(&mut session, "\x0freboot\n");
    assert!(screen.contains("AGAIN?") && !screen.contains("[MORE]"), "{screen}");
}
