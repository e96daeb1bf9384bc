//! The places at which a game waits, and what each seems to want.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use foldhash::fast::FixedState;

use super::words::List;
use crate::explore::play::{Move, State};

/// A prompt that has come back with so many different replies has a parser behind it.
const REPLIES_OF_A_PARSER: usize = 5;
/// One that has been answered so often without leading back to a command never does.
const ANSWERS_OF_A_LAST_PROMPT: u32 = 12;

#[derive(Default)]
pub struct Prompt {
    /// Whether it takes a line, perhaps key by key.
    pub takes_line: bool,
    /// Whether it takes commands, as opposed to an answer.
    pub is_main: bool,
    /// What it was seen to look for, and what has led to something new.
    pub answers: List,
    /// Whether a command has ever followed it.
    pub leads_back: bool,
    answered: u32,
    echoes: u32,
    replies: Vec<u64>,
}

impl Prompt {
    /// Whether the game is as good as over here.
    pub fn is_last(&self) -> bool {
        !self.leads_back && self.answered >= ANSWERS_OF_A_LAST_PROMPT
    }

    pub fn is_unsure(&self) -> bool {
        !self.is_main && self.replies.len() < REPLIES_OF_A_PARSER
    }

    /// Notes an answer. `reply` is a hash of what the game said, if it then came back to this prompt.
    pub fn note(&mut self, turn: &Move, text: &[u8], reply: Option<u64>) {
        self.answered += 1;
        let Some(reply) = reply else { return };
        if !self.takes_line && turn.typed.iter().all(u8::is_ascii_alphabetic) {
            let is_echo = text.len() < 8 && !text.contains(&b'\n') && text.contains(&turn.typed[0]);
            self.echoes = if is_echo { self.echoes + 1 } else { 0 };
            self.takes_line = self.echoes > 3;
        }
        if self.is_unsure() && !self.replies.contains(&reply) && self.takes_line {
            self.replies.push(reply);
            self.is_main = self.replies.len() == REPLIES_OF_A_PARSER;
        }
    }
}

#[derive(Default)]
pub struct Prompts {
    all: Vec<Prompt>,
    by_place: HashMap<u64, usize, FixedState>,
}

impl Prompts {
    /// The prompt at which a game waits, and whether it is new.
    pub fn at(&mut self, state: &State) -> (usize, bool) {
        let next = self.all.len();
        let index = *self.by_place.entry(state.wait.place).or_insert(next);
        if index == next {
            let takes_line = state.wait.wants_line || state.asks_for_command();
            let is_main = state.asks_for_command();
            self.all.push(Prompt { takes_line, is_main, ..Prompt::default() });
        }
        (index, index == next)
    }

    pub fn with_place(&self, place: u64) -> Option<&Prompt> {
        self.by_place.get(&place).map(|&index| &self.all[index])
    }
}

impl Index<usize> for Prompts {
    type Output = Prompt;

    fn index(&self, index: usize) -> &Prompt {
        &self.all[index]
    }
}

impl IndexMut<usize> for Prompts {
    fn index_mut(&mut self, index: usize) -> &mut Prompt {
        &mut self.all[index]
    }
}
