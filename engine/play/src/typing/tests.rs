use super::*;

const APPLE: Context = Context { wait: Some(KeyWait::Line), is_apple: true, is_basic: false };

/// What the machine gets. Some symbols stand for the keys that have no character.
fn typed(keys: &str, context: Context) -> String {
    let key = |letter| match letter {
        '\n' => Key::Enter,
        '←' => Key::Left,
        '→' => Key::Right,
        '↑' => Key::Up,
        '↓' => Key::Down,
        '⇐' => Key::WordLeft,
        '⇒' => Key::WordRight,
        '⌫' => Key::Backspace,
        '⌦' => Key::Delete,
        '⎋' => Key::Escape,
        _ => Key::Char(letter),
    };
    let queue = keys.chars().map(key).map(Stroke::Key).collect();
    let (mut typing, mut history) = (Typing { queue, ..Typing::default() }, Vec::new());
    let mut codes = Vec::new();
    while !typing.queue.is_empty() {
        if typing.needs_vocabulary() {
            typing
                .complete_from(&Vocabulary { printed: b"A lamp, a ladder.", ..Default::default() });
        }
        codes.extend(typing.take(context, &mut history));
    }
    String::from_utf8(codes).unwrap()
}

#[test]
fn an_apple_gets_capitals_except_in_a_string_at_the_prompt() {
    let keys = "? \"a\" b\n";
    assert_eq!(typed(keys, APPLE), "? \"A\" B\r");
    assert_eq!(typed(keys, Context { is_basic: true, ..APPLE }), "? \"a\" B\r");
    assert_eq!(typed(keys, Context { is_apple: false, ..APPLE }), "? \"a\" b\r");
}

#[test]
fn a_line_is_edited_anywhere_and_the_machine_gets_only_the_result() {
    assert_eq!(typed("⌫←gt lmp←←a⇐⇐→e⇒⇒s\n", APPLE), "GET LAMPS\r");
    assert_eq!(typed("one two\x17three\x01⌦\x05!\n", APPLE), "NE THREE!\r");
    assert_eq!(typed("abcd←\x15\x05ef←\x0b\njunk⎋\n", APPLE), "DE\r\r");
}

#[test]
fn history_comes_back_to_what_was_being_typed() {
    assert_eq!(typed("n\nx↑↑\nx↑↓\n", APPLE), "N\rN\rX\r");
}

#[test]
fn tab_goes_round_the_words_and_back_to_what_was_typed() {
    assert_eq!(typed("ex\t la\t\t\nget la\t\t\t\n", APPLE), "EXAMINE LAMP\rGET LA\r");
}

#[test]
fn a_single_key_and_the_apples_own_editing_get_the_arrows() {
    assert_eq!(typed("←→", Context { wait: Some(KeyWait::Key), ..APPLE }), "\x08\x15");
    assert_eq!(typed("⎋i→\nab←\n", Context { is_basic: true, ..APPLE }), "\x1bI\x15\rAB\r");
}
