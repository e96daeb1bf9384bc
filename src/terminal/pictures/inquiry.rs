//! Finds out which pictures a terminal takes, without waiting for it.
//!
//! Its answers come among the keys, and crossterm would drop them. So until the last answer has come
//! the input is read here, and the keys in it are passed on. A terminal that never answers costs nothing.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Size;

use super::protocol::Protocol;

/// Whether it takes kitty's pictures, its name, the size of a cell, and last what every terminal answers: its attributes.
const QUESTIONS: &str = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[>q\x1b[16t\x1b[c";
/// After this long, the next key ends the wait for answers.
const PATIENCE: Duration = Duration::from_secs(5);
const SIXEL_ATTRIBUTE: &str = "4";
const ESCAPE: u8 = 0x1B;

/// What a terminal has said of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::terminal) struct Abilities {
    pub protocol: Option<Protocol>,
    /// In pixels.
    pub cell: Option<Size>,
}

/// The protocol of a terminal that goes by this name.
pub(super) fn protocol_of(name: &str) -> Option<Protocol> {
    let is_any = |names: &[&str]| names.iter().any(|it| name.to_ascii_lowercase().contains(it));
    let iterm2 = is_any(&["iterm", "wezterm", "mintty"]).then_some(Protocol::Iterm2);
    iterm2.or(is_any(&["kitty", "ghostty"]).then_some(Protocol::Kitty))
}

/// Sends the questions. The terminal must be in raw mode.
pub(in crate::terminal) fn ask() -> io::Result<()> {
    // A terminal that does not know a question may print it.
    write!(io::stdout(), "{QUESTIONS}\x1b[2J")?;
    io::stdout().flush()
}

/// Reads the answers, and hands over each key that comes meanwhile.
pub(in crate::terminal) fn listen(mut pass_on: impl FnMut(KeyEvent)) -> Abilities {
    // It is as large as standard input's own buffer, so that nothing stays behind in that.
    let (mut listener, mut buffer, started) = (Listener::default(), [0; 8192], Instant::now());
    while let Ok(length @ 1..) = io::stdin().read(&mut buffer) {
        listener.take(&buffer[..length]).into_iter().for_each(&mut pass_on);
        if listener.is_done && listener.unread.is_empty() || started.elapsed() > PATIENCE {
            break;
        }
    }
    listener.abilities
}

#[derive(Default)]
struct Listener {
    abilities: Abilities,
    /// The start of a sequence whose end has not come.
    unread: Vec<u8>,
    is_done: bool,
}

impl Listener {
    fn take(&mut self, bytes: &[u8]) -> Vec<KeyEvent> {
        self.unread.extend(bytes);
        let mut keys = Vec::new();
        while let Some(length) = sequence_length(&self.unread) {
            let sequence: Vec<_> = self.unread.drain(..length).collect();
            let sequence = String::from_utf8_lossy(&sequence);
            self.note(&sequence);
            keys.extend(key_of(&sequence));
        }
        keys
    }

    fn note(&mut self, sequence: &str) {
        let between = |start, end| sequence.strip_prefix(start)?.strip_suffix(end);
        let Abilities { protocol, cell } = &mut self.abilities;
        if let Some(attributes) = between("\x1b[?", "c") {
            let has_sixel = attributes.split(';').skip(1).any(|it| it == SIXEL_ATTRIBUTE);
            *protocol = protocol.or(has_sixel.then_some(Protocol::Sixel));
            self.is_done = true;
        } else if let Some(name) = between("\x1bP>|", "\x1b\\") {
            *protocol = protocol_of(name).or(*protocol);
        } else if between("\x1b_G", "\x1b\\") == Some("i=31;OK") {
            *protocol = Some(Protocol::Kitty);
        } else if let Some((height, width)) =
            between("\x1b[6;", "t").and_then(|it| it.split_once(';'))
        {
            *cell = width.parse().ok().zip(height.parse().ok()).map(Size::from);
        }
    }
}

/// How many bytes the first key or answer has, if all have come. An escape with nothing after it is the key.
fn sequence_length(bytes: &[u8]) -> Option<usize> {
    let length = match bytes {
        [] => return None,
        [ESCAPE, b'[', rest @ ..] => {
            3 + rest.iter().position(|byte| !(b' '..b'@').contains(byte))?
        }
        [ESCAPE, b'_', b'G', ..] | [ESCAPE, b'P', b'>', ..] => {
            2 + bytes.windows(2).position(|pair| pair == b"\x1b\\")?
        }
        [ESCAPE, b'O', ..] => 3,
        [first, ..] => first.leading_ones().clamp(1, 4) as usize,
    };
    (length <= bytes.len()).then_some(length)
}

fn key_of(sequence: &str) -> Option<KeyEvent> {
    let Some(name) = sequence.strip_prefix("\x1b[").or(sequence.strip_prefix("\x1bO")) else {
        return Some(
            match sequence.parse().ok()? {
                '\r' | '\n' => KeyCode::Enter,
                '\x08' | '\x7f' => KeyCode::Backspace,
                '\x1b' => KeyCode::Esc,
                letter => KeyCode::Char(letter),
            }
            .into(),
        );
    };
    let (name, modifiers) = match name.strip_prefix("1;5").or(name.strip_prefix("1;3")) {
        Some(name) => (name, KeyModifiers::CONTROL),
        None => (name, KeyModifiers::NONE),
    };
    let code = match name {
        "A" => KeyCode::Up,
        "B" => KeyCode::Down,
        "C" => KeyCode::Right,
        "D" => KeyCode::Left,
        "H" | "1~" | "7~" => KeyCode::Home,
        "F" | "4~" | "8~" => KeyCode::End,
        "3~" => KeyCode::Delete,
        "5~" => KeyCode::PageUp,
        "6~" => KeyCode::PageDown,
        "P" | "11~" => KeyCode::F(1),
        "21~" => KeyCode::F(10),
        _ => return None,
    };
    Some(KeyEvent::new(code, modifiers))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_among_the_answers_are_passed_on_however_the_input_is_cut() {
        let input = "n\x1b_Gi=31;OK\x1b\\\x1b[Aé\x1b[6;16;8t\r\x1b[?62;4;22c".as_bytes();
        // A cut within the first two bytes of a sequence makes it the Esc key, as it does for any program.
        let is_whole = |&at: &usize| !input[at.saturating_sub(2)..at].contains(&ESCAPE);
        for at in (0..input.len()).filter(is_whole) {
            let mut listener = Listener::default();
            let keys = [listener.take(&input[..at]), listener.take(&input[at..])].concat();
            let typed = [KeyCode::Char('n'), KeyCode::Up, KeyCode::Char('é'), KeyCode::Enter];
            assert_eq!(keys, typed.map(KeyEvent::from));
            let expected =
                Abilities { protocol: Some(Protocol::Kitty), cell: Some(Size::new(8, 16)) };
            assert!(listener.is_done && listener.abilities == expected);
        }
    }

    #[test]
    fn each_kind_of_terminal_is_known_by_its_answers() {
        for (answers, protocol) in [
            ("\x1b[?63;1;2;4;6c", Some(Protocol::Sixel)),
            ("\x1bP>|iTerm2 3.5\x1b\\\x1b[?62;4c", Some(Protocol::Iterm2)),
            ("\x1bP>|XTerm(390)\x1b\\\x1b[?64;1;2;6;9c", None),
            ("\x1b[?4;6c", None),
        ] {
            let mut listener = Listener::default();
            assert!(listener.take(answers.as_bytes()).is_empty());
            assert_eq!(listener.abilities.protocol, protocol);
        }
    }
}
