//! What each key of the window does.

use winit::keyboard::{Key as Pressed, ModifiersState, NamedKey};
use trapdoor_play::Key;

pub(super) const HINTS: &str = "F2 monitor  F11 full screen  F12 picture";

/// The meaning of a key press.
#[derive(Debug, PartialEq)]
pub(super) enum Action {
    /// A key for the session.
    Send(Key),
    Paste,
    NextMonitor,
    ToggleFullScreen,
    Screenshot,
    Close,
}

pub(super) fn action(pressed: Pressed<&str>, modifiers: ModifiersState) -> Option<Action> {
    let by_words = modifiers.control_key() || modifiers.alt_key();
    match pressed {
        Pressed::Named(NamedKey::Insert) if modifiers.shift_key() => Some(Action::Paste),
        Pressed::Named(NamedKey::ArrowLeft) if by_words => Some(Action::Send(Key::WordLeft)),
        Pressed::Named(NamedKey::ArrowRight) if by_words => Some(Action::Send(Key::WordRight)),
        Pressed::Named(NamedKey::Backspace) if by_words => typed('W', ModifiersState::CONTROL),
        // Alt-Tab and its like are the desktop's.
        Pressed::Named(_) if modifiers.alt_key() || modifiers.super_key() => None,
        Pressed::Named(name) => named(name),
        Pressed::Character(text) => typed(text.chars().next()?, modifiers),
        _ => None,
    }
}

fn named(name: NamedKey) -> Option<Action> {
    Some(Action::Send(match name {
        NamedKey::F2 => return Some(Action::NextMonitor),
        NamedKey::F11 => return Some(Action::ToggleFullScreen),
        NamedKey::F12 => return Some(Action::Screenshot),
        NamedKey::F1 | NamedKey::F10 => Key::Menu,
        NamedKey::Space => Key::Char(' '),
        NamedKey::Tab => Key::Char('\t'),
        NamedKey::Enter => Key::Enter,
        NamedKey::Backspace => Key::Backspace,
        NamedKey::Delete => Key::Delete,
        NamedKey::Home => Key::Home,
        NamedKey::End => Key::End,
        NamedKey::Escape => Key::Escape,
        NamedKey::ArrowLeft => Key::Left,
        NamedKey::ArrowRight => Key::Right,
        NamedKey::ArrowUp => Key::Up,
        NamedKey::ArrowDown => Key::Down,
        NamedKey::PageUp => Key::PageUp,
        NamedKey::PageDown => Key::PageDown,
        _ => return None,
    }))
}

fn typed(character: char, modifiers: ModifiersState) -> Option<Action> {
    let (control, command) = (modifiers.control_key(), modifiers.super_key());
    let control_code = |letter: char| Action::Send(Key::Char(char::from(letter as u8 & 0x1F)));
    match character.to_ascii_uppercase() {
        _ if !control && !command => Some(Action::Send(Key::Char(character))),
        'V' => Some(Action::Paste),
        'W' if command => Some(Action::Close),
        'Z' if modifiers.shift_key() => Some(control_code('Y')),
        'Z' if command => Some(control_code('Z')),
        letter @ '@'..='_' if control => Some(control_code(letter)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str, modifiers: ModifiersState) -> Option<Action> {
        action(Pressed::Character(text), modifiers)
    }

    #[test]
    fn a_letter_keeps_its_case() {
        assert_eq!(of("v", ModifiersState::empty()), Some(Action::Send(Key::Char('v'))));
        assert_eq!(of("V", ModifiersState::SHIFT), Some(Action::Send(Key::Char('V'))));
    }

    #[test]
    fn control_makes_a_control_code_whatever_the_case() {
        for letter in ["c", "C"] {
            assert_eq!(of(letter, ModifiersState::CONTROL), Some(Action::Send(Key::Char('\x03'))));
        }
        assert_eq!(of("é", ModifiersState::CONTROL), None);
    }

    #[test]
    fn every_usual_key_for_pasting_pastes() {
        assert_eq!(of("v", ModifiersState::CONTROL), Some(Action::Paste));
        assert_eq!(of("v", ModifiersState::SUPER), Some(Action::Paste));
        let insert = Pressed::Named(NamedKey::Insert);
        assert_eq!(action(insert, ModifiersState::SHIFT), Some(Action::Paste));
    }

    #[test]
    fn the_desktops_shortcuts_type_nothing() {
        assert_eq!(of("c", ModifiersState::SUPER), None);
        assert_eq!(action(Pressed::Named(NamedKey::Tab), ModifiersState::ALT), None);
    }
}
