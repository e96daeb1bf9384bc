//! Trying many commands on one state, each from that state.

use std::rc::Rc;

use super::Search;
use super::phrases::{ANSWERS, KEYS, ODD, join};
use super::spots::Spot;
use crate::explore::learn::{NOWHERE, numbers_near, reply_hash};
use crate::explore::play::{Thing, Typed};

/// Errands hold states, so the oldest are let go.
const MOST_ERRANDS: usize = 100;
const MOST_ANSWERS: usize = 60;
/// The commands of one sweep: those that have not been tried, and then some at random.
const MOST_NEW: usize = 600;
const AT_RANDOM: usize = 60;
const MOST_PHRASES: usize = 150;
/// Where there are more verbs, most are not really verbs.
const MOST_VERBS: usize = 100;
const WORDS_AT_A_TIME: usize = 200;
const REPEATS: usize = 8;
const NONSENSE: &[u8] = b"QZXJ";

/// Something to be tried soon.
pub struct Errand {
    pub spot: Rc<Spot>,
    pub task: Task,
}

pub enum Task {
    /// The usual answers to a new question, and those that it is seen to look for.
    Answers,
    /// Each direction.
    Exits,
    /// Each word that may be a verb.
    Words,
    Command(Typed),
    /// One command over and over, in the same game.
    Repeat(Typed),
}

impl Search {
    pub(super) fn add_errands(&mut self, spot: &Rc<Spot>, is_unmapped: bool, is_new_prompt: bool) {
        let tasks = match self.prompts[spot.place.prompt].takes_line {
            true => [is_unmapped.then_some(Task::Exits), is_new_prompt.then_some(Task::Words)],
            false => [(is_unmapped || is_new_prompt).then_some(Task::Answers), None],
        };
        self.errands
            .extend(tasks.into_iter().flatten().map(|task| Errand { spot: spot.clone(), task }));
        self.errands.drain(..self.errands.len().saturating_sub(MOST_ERRANDS));
    }

    /// Does the newest errand, if there is one.
    pub(super) fn run_errand(&mut self) -> bool {
        let Some(Errand { spot, task }) = self.errands.pop() else { return false };
        match task {
            Task::Answers => self.try_answers(&spot),
            Task::Exits => self.try_each(&spot, self.words.directions.all.clone()),
            Task::Words => self.try_words(&spot),
            Task::Repeat(typed) => {
                self.resume(&spot);
                (0..REPEATS).all(|_| self.command(|_| typed.clone()));
            }
            Task::Command(typed) => self.try_each(&spot, [typed]),
        }
        true
    }

    pub(super) fn try_each(&mut self, spot: &Rc<Spot>, commands: impl IntoIterator<Item = Typed>) {
        for typed in commands {
            if self.is_done() {
                return;
            }
            self.resume(spot);
            let typed = match &self.prompts[spot.place.prompt] {
                prompt if prompt.takes_line || typed.len() == 1 => typed,
                _ => self.answer(),
            };
            // A question that comes back has been refused, and the next try is as good as any.
            let _ = self.step(typed)
                && self.walk.place.prompt != spot.place.prompt
                && self.reach_command();
        }
    }

    fn try_answers(&mut self, spot: &Rc<Spot>) {
        let (state, takes_line) = (&spot.state, self.prompts[spot.place.prompt].takes_line);
        let numbers = state.driver.guest.apple().zip(state.wait.line);
        let numbers = numbers.map(|(basic, line)| numbers_near(basic, line)).unwrap_or_default();
        let usual: Vec<Typed> = match takes_line {
            true => (ANSWERS.iter().chain(&ODD).map(|it| it.as_bytes().into()))
                .chain(numbers.into_iter().map(Typed::from))
                .collect(),
            false => KEYS.iter().take(5).map(|&key| [key].into()).collect(),
        };
        self.try_each(spot, usual.iter().take(MOST_ANSWERS).cloned());
        for at in 0..MOST_ANSWERS {
            let Some(answer) = self.prompts[spot.place.prompt].answers.all.get(at) else { break };
            if !usual.contains(answer) {
                self.try_each(spot, [answer.clone()]);
            }
        }
        // Until a parser has shown itself, any question may want one of the game's own words.
        if takes_line && self.words.verbs.all.is_empty() && self.game.entrances[0].outing.is_none()
        {
            self.words.gather(&self.game, &spot.state.driver.guest, true);
            let words: Vec<_> = self.words.untried.iter().take(WORDS_AT_A_TIME).cloned().collect();
            self.try_each(spot, words);
        }
    }

    /// A word is known to the game if it gets another reply than nonsense does.
    fn try_words(&mut self, spot: &Rc<Spot>) {
        let reply = |search: &mut Self, word: &Typed| {
            search.resume(spot);
            search.step(word.clone());
            reply_hash(&search.player.text, word)
        };
        if !self.words.untried.is_empty() {
            let puzzled = reply(self, &NONSENSE.into());
            let count = self.words.untried.len().min(WORDS_AT_A_TIME);
            for word in self.words.untried.drain(..count).collect::<Vec<_>>() {
                let reply = (!self.is_done()).then(|| reply(self, &word));
                if let Some(reply) = reply.filter(|&reply| reply != puzzled) {
                    self.words.add_understood(&word, reply);
                }
            }
            self.errands.push(Errand { spot: spot.clone(), task: Task::Words });
        }
    }

    pub(super) fn sweep(&mut self) {
        self.sweeps.resize(self.atlas.rooms.len(), 0);
        let unswept = (0..self.sweeps.len())
            .find(|&room| self.sweeps[room] == 0 && self.atlas.rooms[room].visits > 0);
        let room = unswept.unwrap_or_else(|| self.alluring_room());
        self.sweeps[room] += 1;
        let is_of_discovery = unswept.is_none() && (room == NOWHERE || self.chance(35));
        let spot =
            if is_of_discovery { self.spots.fresh(&mut self.dice) } else { self.spot_in(room) };
        let Some(spot) = spot.filter(|spot| self.prompts[spot.place.prompt].is_main) else {
            return;
        };
        if self.prompts[spot.place.prompt].takes_line {
            self.try_words(&spot);
        }
        self.resume(&spot);
        let mut commands = self.new_commands();
        let deeds = self.atlas.rooms[spot.place.room].deeds.iter();
        commands
            .extend(deeds.filter(|deed| self.novelty.is_rare(deed.1)).map(|deed| deed.0.clone()));
        commands.extend(self.words.directions.all.iter().cloned());
        commands.extend((0..AT_RANDOM).map(|_| self.any_command()));
        self.try_each(&spot, commands);
    }

    pub(super) fn sweeping_verbs(&self) -> Vec<Typed> {
        self.words.verbs.all.iter().take(MOST_VERBS).cloned().collect()
    }

    /// Each verb with each thing, and each phrase, that has not been tried in such a place.
    fn new_commands(&mut self) -> Vec<Typed> {
        let (room, is_calm) = (self.walk.place.room, self.sight.foes.is_empty());
        let mut scratch = self.walk.place.progress.clone();
        let mut is_new = |search: &mut Self, what: (u8, usize, bool, Option<Thing>)| {
            search.novelty.of_fact((u8::MAX, what), 0, &mut scratch)
        };
        let mut nouns: Vec<Typed> = Vec::new();
        if is_new(self, (0, room, is_calm, None)) {
            nouns.push(Typed::default());
        }
        if is_new(self, (1, 0, is_calm, None)) {
            nouns.extend(ODD.iter().map(|odd| odd.as_bytes().into()));
        }
        let has_exit = self.atlas.open_exits(room, false).next().is_some();
        let around: Vec<_> = self.sight.all().map(|thing| (2, 0, is_calm, Some(thing))).collect();
        let place = if has_exit && is_calm { room } else { 0 };
        let held: Vec<_> =
            self.sight.held.iter().map(|&thing| (3, place, true, Some(thing))).collect();
        let verbs = self.sweeping_verbs();
        for what in around.into_iter().chain(held) {
            if nouns.len() * verbs.len() < MOST_NEW && is_new(self, what) {
                nouns.extend(what.3.map(|thing| self.name(thing).into()));
            }
        }
        let in_room = self.atlas.rooms[room].words.iter().filter(|word| self.words.knows(word));
        for word in self.taken().chain(in_room).cloned().collect::<Vec<_>>() {
            if nouns.len() * verbs.len() < MOST_NEW
                && self.novelty.of_fact((room, self.walk.place.taken.len(), &word), 0, &mut scratch)
            {
                nouns.push(word);
            }
        }
        let mut commands: Vec<_> =
            nouns.iter().flat_map(|noun| verbs.iter().map(|verb| join(verb, noun))).collect();
        // A phrase is worth trying again with more in hand.
        let (phrases, wealth) = (self.words.phrases.all.iter(), self.sight.held.len() / 6);
        let phrases = phrases.filter(|phrase| {
            self.novelty.of_fact((room, is_calm, wealth, phrase), 0, &mut scratch)
        });
        commands.extend(phrases.take(MOST_PHRASES).cloned());
        commands.retain(|command| self.words.is_affordable(command, &mut self.dice));
        commands
    }
}
