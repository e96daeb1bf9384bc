//! The ways in which a game stops taking turns.

use serde::{Deserialize, Serialize};
use trapdoor_core::Guest;
use trapdoor_core::drive::Driver;
use trapdoor_machine::Stop;
use trapdoor_machine::console::Raised;
use trapdoor_roms::zp;

/// What [`Kind::Endless`] says.
const ENDLESS: &str = "endless loop";
const MONITOR_PROMPT: u8 = b'*' | 0x80;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// The character is back on the roster.
    Home,
    /// The game is over in any other way that it meant.
    Over,
    Crash(Crash),
}

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The game stopped with an error.
    Error,
    /// It runs on and on, and asks for no key.
    Endless,
    /// Trapdoor cannot go on, where a real machine perhaps could.
    Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Crash {
    pub kind: Kind,
    pub message: String,
    pub line: Option<u32>,
    /// A FORTRAN source.
    pub file: Option<String>,
    /// Tells a BASIC program from the others of its game.
    program_end: u16,
}

impl Crash {
    fn new(guest: &Guest, kind: Kind, message: impl Into<String>, line: Option<u32>) -> Self {
        let program_end = guest.apple().map_or(0, |basic| basic.apple().memory.word(zp::PRGEND));
        Self { kind, message: message.into(), line, file: None, program_end }
    }

    pub(super) fn endless(guest: &Guest, file: Option<String>, line: Option<u32>) -> Self {
        Self { file, ..Self::new(guest, Kind::Endless, ENDLESS, line) }
    }

    /// A FORTRAN fault is the game's own error, and ends with rows like `in NAME at FILE:LINE: TEXT`.
    fn of_fault(guest: &Guest, fault: &str) -> Self {
        let line = running_line(guest).map(u32::from);
        if guest.apple().is_some() && fault.contains("would hang") {
            return Self::endless(guest, None, line);
        }
        let (message, trace) = fault.split_once('\n').unwrap_or((fault, ""));
        let place = trace.split_once(" at ").and_then(|(_, place)| {
            let (file, line) = place.split_once(": ")?.0.rsplit_once(':')?;
            Some((file.to_owned(), line.parse().ok()?))
        });
        match (guest, place) {
            (Guest::Fortran(_), place) => {
                // Addresses and values differ from one time to the next.
                let is_number =
                    |word: &&str| word.parse::<i64>().is_ok_and(|it| it.unsigned_abs() > 99);
                let words: Vec<_> = message.split(' ').filter(|word| !is_number(word)).collect();
                let (file, line) = place.unzip();
                Self { file, ..Self::new(guest, Kind::Error, words.join(" "), line) }
            }
            _ => Self::new(
                guest,
                Kind::Fault,
                message.split(" in line ").next().unwrap_or(message),
                line,
            ),
        }
    }
}

pub(super) fn running_line(guest: &Guest) -> Option<u16> {
    let basic = guest.apple()?;
    basic.integer().map_or_else(|| basic.line(), |integer| integer.line())
}

/// How the game has ended, if it has. `asked_in` is the line that took the last key.
pub(super) fn ending(
    driver: &Driver,
    error: Option<&Raised>,
    asked_in: Option<u16>,
) -> Option<Ending> {
    let guest = &driver.guest;
    let crash = |message: &str| {
        let line = running_line(guest).or(asked_in).map(u32::from);
        Ending::Crash(Crash::new(guest, Kind::Error, message, line))
    };
    let is_in_monitor = || {
        let prompt = guest.apple().map(|basic| basic.apple().memory.byte(zp::PROMPT));
        prompt == Some(MONITOR_PROMPT) && driver.dialogue.reply.ends_with(b"\n*")
    };
    let last_row = || {
        let text = String::from_utf8_lossy(&driver.dialogue.reply);
        let mut rows = text.trim_end_matches([']', '>', '*']).lines().map(str::trim);
        rows.rfind(|row| !row.is_empty()).unwrap_or_default().to_owned()
    };
    Some(match &driver.block {
        Some(Stop::Fault(fault)) => Ending::Crash(Crash::of_fault(guest, &fault.0)),
        Some(Stop::Ended) => Ending::Over,
        _ if driver.is_at_prompt() => match (error, last_row()) {
            (Some(error), _) => crash(&error.message),
            (None, row) if row.starts_with("BREAK IN ") => crash("BREAK"),
            // GET of a number reports a bad key as if no program were running.
            (None, row) if row.starts_with('?') && row.ends_with(" ERROR") => crash(&row),
            _ => Ending::Over,
        },
        _ if is_in_monitor() => match last_row().split_once('-') {
            Some((address, _)) if address.len() == 4 => {
                crash(&format!("BRK into the monitor at {address}"))
            }
            _ => crash("drops into the monitor"),
        },
        _ => return None,
    })
}
