//! The player's keyboard.

/// The keys that every front end should show.
pub const KEY_HINTS: &str = "Ctrl-Q quit  Ctrl-O menu  Ctrl-Z undo";

/// The character that a letter gives with Ctrl.
pub(crate) const fn control(letter: char) -> char {
    (letter as u8 & 0x1F) as char
}

/// A key on the player's keyboard. Control keys are characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "a key's name says it all")]
pub enum Key {
    Char(char),
    Enter,
    Backspace,
    Delete,
    Escape,
    Left,
    Right,
    WordLeft,
    WordRight,
    Home,
    End,
    Up,
    Down,
    PageUp,
    PageDown,
    Menu,
}
