use super::*;

fn shown(columns: usize, text: &str) -> String {
    let mut teletype = Teletype::new(true, columns);
    teletype.print(text.as_bytes());
    teletype.screen(false).text().trim_end().to_owned()
}

/// What the program reads, and what the transcript gets.
fn typed(live: bool, keys: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let (mut teletype, mut transcript, mut line) = (Teletype::new(live, 40), Vec::new(), [0; 80]);
    for &key in keys {
        teletype.press(key, &mut transcript);
    }
    let count = teletype.read(&mut line).unwrap();
    (line[..count].to_vec(), transcript)
}

const ROOM: &str = "This is a narrow ledge above a river that runs through a very\ndeep gorge.\nA rope hangs here.\n";

#[test]
fn a_paragraph_is_refilled_at_40_columns_and_left_alone_at_80() {
    let refilled = "This is a narrow ledge above a river\nthat runs through a very deep gorge.\nA rope hangs here.";
    assert_eq!(shown(40, ROOM), refilled);
    assert_eq!(shown(80, ROOM), ROOM.trim_end());
}

#[test]
fn lists_and_drawings_keep_their_shape() {
    let list = "The sack holds:\n  A key.\n  A coin.";
    assert_eq!(shown(40, &format!("{list}\n")), list);
    let sign = shown(40, "\t\t\t\t+---------+\n\t\t\t\t  | EXIT |\n");
    assert_eq!(sign, format!("{:29}+---------+\n{:31}| EXIT |", "", ""));
}

#[test]
fn only_a_live_keyboard_edits_and_echoes() {
    let keys = b"no\x18go wrong\x17uq\x08p\r";
    assert_eq!(typed(true, keys), (b"go up\n".to_vec(), b"go up\n".to_vec()));
    assert_eq!(typed(false, keys), (b"no\x18go wrong\x17uq\x08p\n".to_vec(), Vec::new()));
    assert_eq!(typed(true, b"\x04").0, b"");
}

#[test]
fn the_cursor_follows_the_typing_onto_the_next_row() {
    let mut teletype = Teletype::new(true, 40);
    teletype.print(&b"\x1b\n".repeat(100));
    for _ in 0..40 {
        teletype.press(b'x', &mut Vec::new());
    }
    assert_eq!(teletype.screen(true).cursor, Some((23, 0)));
}

#[test]
fn paragraphs_that_begin_with_an_indent_or_have_a_margin_are_refilled() {
    let help = "   The first order lists all of the things that you have in your\npossession.\n\
                \x20  The second one describes the place where you stand at this mo-\nment.\n\
                \tAnything else that you type is taken as a verb, or as the\n\tname of a way to go.\n";
    let refilled = "   The first order lists all of the\nthings that you have in your possession.\n\
                    \x20  The second one describes the place\nwhere you stand at this moment.\n\
                    \x20   Anything else that you type is taken\n    as a verb, or as the name of a way\n    to go.";
    assert_eq!(shown(40, help), refilled);
}

#[test]
fn escape_sequences_leave_no_mark() {
    assert_eq!(shown(40, "\x1bH\x1bJA\x1b[2;10HB\x1bY!!C"), "ABC");
}
