//! What there is to say.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use foldhash::fast::FixedState;
use trapdoor_core::Guest;
use trapdoor_media::compass::Direction;

use super::harvest::{self, is_name, words_in};
use crate::explore::game::Game;
use crate::explore::play::Typed;

const LONGEST_LIST: usize = 4000;
/// What any adventure may know, whether or not its text shows it.
const COMMON_WORDS: &str = "N S E W U D NE NW SE SW NORTH SOUTH EAST WEST UP DOWN IN OUT ENTER EXIT GO GET TAKE \
    DROP LOOK EXAMINE READ OPEN CLOSE UNLOCK LIGHT ON MOVE PUSH PULL CLIMB ATTACK KILL THROW GIVE PUT EAT DRINK SAY \
    USE WAVE INVENTORY SCORE HELP";
/// A turn of this many steps is a slow one, if it is also three times as slow as most.
const SLOW_STEPS: u64 = 2500;

/// Words in the order in which they were met, each once.
#[derive(Default)]
pub struct List {
    pub all: Vec<Typed>,
    known: HashSet<Typed, FixedState>,
}

impl List {
    /// True if it is new.
    pub fn add(&mut self, word: &[u8]) -> bool {
        let is_new = !self.has(word) && self.all.len() < LONGEST_LIST;
        if is_new {
            self.all.push(word.into());
            self.known.extend(self.all.last().cloned());
        }
        is_new
    }

    pub fn has(&self, word: &[u8]) -> bool {
        self.known.contains(word)
    }

    pub fn any(&self, dice: &mut Rng) -> Option<&Typed> {
        self.all.get(dice.u32(..self.all.len().max(1) as u32) as usize)
    }
}

/// What a verb has cost so far.
#[derive(Default)]
struct Cost {
    turns: u64,
    steps: u64,
}

#[derive(Default)]
pub struct Words {
    pub directions: List,
    /// Without the directions.
    pub verbs: List,
    pub nouns: List,
    /// Whole commands that the program was seen to look for.
    pub phrases: List,
    /// Commands that have led to something new.
    pub lucky: List,
    /// Words that may be verbs, and have yet to be tried.
    pub untried: Vec<Typed>,
    tried: List,
    /// Each with a hash of the reply to it alone.
    understood: Vec<(Typed, u64)>,
    costs: HashMap<Typed, Cost, FixedState>,
    /// It tends to the median of the steps of a command.
    usual_steps: u64,
}

impl Words {
    /// Takes in the words of a game that waits for a command. `is_new_program` if these may be others than before.
    pub fn gather(&mut self, game: &Game, guest: &Guest, is_new_program: bool) {
        let commands = guest.apple().map(|basic| harvest::listed(basic, "C$")).unwrap_or_default();
        let has_commands = commands.len() > 10 && game.entrances[0].outing.is_some();
        if has_commands {
            commands.into_iter().for_each(|verb| self.add_verb(verb));
        }
        for name in guest.apple().map(harvest::all_listed).unwrap_or_default() {
            if !self.verbs.has(name) && !self.directions.has(name) {
                self.nouns.add(name);
            }
        }
        if has_commands {
            return;
        }
        // These are tried again in each new place, as the last may have been one where nothing is understood.
        let is_due = |word: &&[u8]| {
            !self.verbs.has(word)
                && !self.directions.has(word)
                && !self.untried.iter().any(|it| **it == **word)
        };
        let common: Vec<_> =
            words_in(COMMON_WORDS.as_bytes()).filter(is_due).map(Typed::from).collect();
        self.untried.splice(..0, common);
        for text in if is_new_program { harvest::texts(game, guest) } else { Vec::new() } {
            words_in(&text).for_each(|word| self.suggest(word));
        }
    }

    /// Has a word tried as a verb.
    pub fn suggest(&mut self, word: &[u8]) {
        if self.tried.add(&word.to_ascii_uppercase()) {
            self.untried.extend(self.tried.all.last().cloned());
        }
    }

    /// Adds a word that the game has understood, unless it is only a shorter or longer form of one with that reply.
    pub fn add_understood(&mut self, word: &Typed, reply: u64) {
        let is_form = |(other, theirs): &(Typed, u64)| {
            *theirs == reply
                && (other.starts_with(word) || word.starts_with(other) && other.len() > 3)
        };
        if Direction::parse(&String::from_utf8_lossy(word)).is_some()
            || !self.understood.iter().any(is_form)
        {
            self.understood.push((word.clone(), reply));
            self.add_verb(word);
        }
    }

    fn add_verb(&mut self, verb: &[u8]) {
        let direction = |word: &[u8]| Direction::parse(&String::from_utf8_lossy(word));
        if self.verbs.has(verb) || self.directions.has(verb) {
            return;
        }
        match direction(verb) {
            Some(way) if !self.directions.all.iter().any(|it| direction(it) == Some(way)) => {
                self.directions.add(verb)
            }
            _ => self.verbs.add(verb),
        };
    }

    /// Whether a word in capitals is one that the game understands, or ends a name.
    pub fn knows(&self, word: &[u8]) -> bool {
        let is_cut = |length| word.get(..length).is_some_and(|start| self.verbs.has(start));
        self.verbs.has(word)
            || (4..=6).any(is_cut)
            || self.nouns.all.iter().any(|name| name.ends_with(word))
    }

    /// The first of these that the game knows.
    pub fn verb(&self, names: &[&'static str]) -> Option<&'static [u8]> {
        names.iter().map(|name| name.as_bytes()).find(|name| self.verbs.has(name))
    }

    /// What might have been typed in place of `typed`, to judge by two strings that the program then compared.
    pub fn variation<'a>(
        typed: &[u8],
        [left, right]: &'a [Vec<u8>; 2],
    ) -> Option<(Vec<u8>, &'a [u8])> {
        [(left, right), (right, left)].into_iter().find_map(|(ours, theirs)| {
            let starts_word = |&at: &usize| at == 0 || typed[at - 1] == b' ';
            let is_there = |&at: &usize| typed[at..].starts_with(ours);
            let at = (0..typed.len()).filter(starts_word).find(is_there)?;
            let rest = Some(&typed[at + ours.len()..]).filter(|rest| rest.starts_with(b" "));
            let variation = [&typed[..at], theirs, rest.unwrap_or_default()].concat();
            (is_name(ours) && is_name(theirs)).then_some((variation, &theirs[..]))
        })
    }

    /// Counts a command, and the steps that it and its questions took, against its verb.
    pub fn charge(&mut self, command: &[u8], steps: u64) {
        let (verb, nudge) = (first_word(command), self.usual_steps / 16 + 1);
        self.usual_steps = match steps > self.usual_steps {
            true => self.usual_steps + nudge,
            false => self.usual_steps.saturating_sub(nudge),
        };
        if let Some(cost) = self.costs.get_mut(verb) {
            (cost.turns, cost.steps) = (cost.turns + 1, cost.steps + steps);
        } else if self.verbs.has(verb) {
            self.costs.insert(verb.into(), Cost { turns: 1, steps });
        }
    }

    /// Whether to go on with a command. One that is slow, or ends the game, is tried the less often.
    pub fn is_affordable(&self, command: &[u8], dice: &mut Rng) -> bool {
        let cost = self.costs.get(first_word(command)).filter(|cost| cost.turns > 4);
        cost.is_none_or(|cost| {
            dice.u64(..=cost.steps / cost.turns) < SLOW_STEPS.max(3 * self.usual_steps)
        })
    }
}

fn first_word(command: &[u8]) -> &[u8] {
    command.split(|&byte| byte == b' ').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variation(typed: &str, left: &str, right: &str) -> Option<String> {
        let compared = [left.into(), right.into()];
        Words::variation(typed.as_bytes(), &compared).map(|it| String::from_utf8(it.0).unwrap())
    }

    #[test]
    fn a_compared_string_takes_the_place_of_the_words_that_it_was_compared_with() {
        assert_eq!(variation("SAY OLD LAMP", "OLD LAMP", "PLUGH").unwrap(), "SAY PLUGH");
        assert_eq!(variation("RUB LAMP", "WAVE", "RUB").unwrap(), "WAVE LAMP");
        assert_eq!(variation("GET LANTERN", "LAN", "KEY").unwrap(), "GET KEY");
        assert_eq!(variation("GET LAMP", "AMP", "KEY"), None);
        assert_eq!(variation("GET LAMP", "G", " "), None);
    }
}
