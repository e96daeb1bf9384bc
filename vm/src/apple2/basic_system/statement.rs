//! What BASIC.SYSTEM notes as each statement begins. The real one keeps TRACE on for this, and
//! swallows its labels.

use serde::{Deserialize, Serialize};
use trapdoor_roms::zp;

use super::global;
use super::hooks::LONGEST_COMMAND;
use crate::apple2::Apple2;
use crate::apple2::key::HIGH_BIT;

// The Applesoft tokens that matter here.
const END: u8 = 0x80;
const INPUT: u8 = 0x84;
const CALL: u8 = 0x8C;
const IF: u8 = 0xAD;
const PRINT: u8 = 0xBA;
const LIST: u8 = 0xBC;
const GET: u8 = 0xBE;

/// What is known of the statement being run.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Statement {
    /// Its TRACE label is on its way to the screen.
    pub is_being_traced: bool,
    /// A PRINT that has yet to send a character.
    pub may_be_command: bool,
    /// Whether WRITE takes its output.
    pub prints: bool,
    pub hush: Hush,
    /// Whether READ gives it a character, not a line.
    pub is_get: bool,
    /// Whether its output still shows once it has read from a file.
    pub shows_echo: bool,
}

/// How much of a statement's output READ hides: a prompt, an echo, `?REENTER`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hush {
    #[default]
    Nothing,
    OneCharacter,
    All,
}

impl Apple2 {
    /// Tells BASIC.SYSTEM that a program's statement begins after an address, and gives whether its
    /// TRACE label is to be printed. With the output hook taken away, every label is.
    pub fn note_statement(&mut self, start: u16) -> bool {
        let text = self.memory.tail(start.wrapping_add(1));
        let first = text.iter().copied().find(|&byte| byte != b' ');
        let is_traced = self.memory.byte(zp::TRCFLG) >= HIGH_BIT;
        let state = &mut self.basic_system.state;
        state.running = true;
        state.statement = Statement {
            is_being_traced: is_traced,
            // What follows THEN is never looked at, but taken for a PRINT.
            may_be_command: matches!(first, Some(PRINT | IF)),
            prints: matches!(first, Some(PRINT | IF | LIST | CALL)),
            hush: if matches!(first, Some(INPUT | END)) { Hush::All } else { Hush::Nothing },
            is_get: first == Some(GET),
            shows_echo: matches!(first, Some(GET | CALL)),
        };
        // The label spoils a command that the last statement left unfinished.
        if let Some(command) = state.command.as_mut().filter(|line| line.len() < LONGEST_COMMAND) {
            command.push(b'#');
        }
        is_traced || self.memory.word(zp::CSW) != global::OUTPUT_HOOK
    }

    /// Whether every statement must be noted, and not only one that goes on to call a hook.
    #[inline]
    pub fn watches_statements(&self) -> bool {
        let state = &self.basic_system.state;
        state.command.is_some()
            || !state.running
            || self.memory.word(zp::CSW) != global::OUTPUT_HOOK
    }

    /// Tells BASIC.SYSTEM that an error message follows. READ hides no more than its first RETURN.
    pub fn note_error_message(&mut self) {
        let hush = &mut self.basic_system.state.statement.hush;
        if *hush == Hush::All {
            *hush = Hush::OneCharacter;
        }
    }
}
