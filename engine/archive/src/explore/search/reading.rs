//! Learning words from a game: from the strings that it compares, and where its things cannot be seen, from its prose.

use super::phrases::{TAKING, is_leaving, starts_with_any};
use super::sweep::{Errand, Task};
use super::{Search, Walk, any};
use crate::explore::learn::{NOWHERE, News, Words, reply_hash, words_in};
use crate::explore::play::Typed;

const PHRASES_OF_A_STRING: u8 = 4;
const MOST_WORDS: usize = 60;
const MOST_TAKEN: usize = 40;
/// No reply that says "taken" is longer, with the next prompt.
const LONGEST_TAKING: usize = 70;
const SHORTEST_SCENE: usize = 60;

impl Search {
    /// Takes in what the last turn printed.
    pub(super) fn read_reply(&mut self, typed: &[u8]) -> News {
        let Self { novelty, player, words, atlas, walk, .. } = self;
        let (place, mut news) = (&mut walk.place, News::None);
        let in_room = &mut atlas.rooms[place.room].words;
        for row in player.text.split(|&byte| byte == b'\n') {
            if !novelty.of_fact(reply_hash(row, typed), 1, &mut place.progress) {
                continue;
            }
            news = News::Anywhere;
            for word in words_in(row).filter(|word| word.len() > 2) {
                words.suggest(word);
                let word = Typed::from(word.to_ascii_uppercase());
                let is_wanted = place.room != NOWHERE && in_room.len() < MOST_WORDS;
                in_room.extend((is_wanted && !in_room.contains(&word)).then_some(word));
            }
        }
        if player.text.len() >= SHORTEST_SCENE {
            place.scene = Some(player.text[..].into());
        }
        news.max(self.follow_things(typed))
    }

    /// A noun is taken to be held once GET has given it a reply that few nouns get.
    fn follow_things(&mut self, typed: &[u8]) -> News {
        let Self { novelty, player, atlas, walk: Walk { place, .. }, .. } = self;
        let noun = typed.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or_default();
        let is_lost = |name: &Typed| **name == *noun && is_leaving(typed);
        place.taken.retain(|(name, reply)| !novelty.is_refusal(*reply) && !is_lost(name));
        // Some games go north at GET NORTH.
        let is_brief = player.text.len() < typed.len() + LONGEST_TAKING
            && place.commanded_in == Some(place.room);
        if !starts_with_any(typed, &TAKING) || noun.contains(&b' ') || !is_brief {
            return News::None;
        }
        let taking = (Typed::from(noun), reply_hash(&player.text, typed));
        let is_new = novelty.of_reply(taking.1, noun);
        if !novelty.is_refusal(taking.1) && place.taken.iter().all(|it| it.0 != taking.0) {
            let in_room = &mut atlas.rooms[place.room].takings;
            in_room.retain(|it| !novelty.is_refusal(it.1));
            in_room.extend((is_new && in_room.len() < MOST_TAKEN).then(|| taking.clone()));
            place.taken.extend((place.taken.len() < MOST_TAKEN).then_some(taking));
        }
        if is_new { News::Here } else { News::None }
    }

    /// Something that has been taken in this room in another game, and is not held in this one.
    pub(super) fn thing_to_take(&mut self) -> Option<Typed> {
        let place = &self.walk.place;
        let is_wanted = |it: &&(Typed, u64)| {
            !self.novelty.is_refusal(it.1) && place.taken.iter().all(|held| held.0 != it.0)
        };
        let wanted: Vec<_> =
            self.atlas.rooms[place.room].takings.iter().filter(is_wanted).collect();
        any(&mut self.dice, &wanted).map(|taking| taking.0.clone())
    }

    /// What the player seems to hold: the nouns that were not refused when they were taken.
    pub(super) fn taken(&self) -> impl Iterator<Item = &Typed> {
        let taken = self.walk.place.taken.iter();
        taken.filter(|taken| !self.novelty.is_refusal(taken.1)).map(|taken| &taken.0)
    }

    /// A word that has been printed in this room, and if possible one that the game knows.
    pub(super) fn word_of_room(&mut self) -> Option<Typed> {
        let words = &self.atlas.rooms[self.walk.place.room].words;
        let mut draws = (0..8).filter_map(|_| any(&mut self.dice, words));
        draws.find(|word| self.words.knows(word)).cloned().or_else(|| self.word_in_view())
    }

    /// A noun for a game whose things cannot be seen.
    pub(super) fn guessed_noun(&mut self) -> Option<Typed> {
        let taken: Vec<_> = self.taken().cloned().collect();
        match self.dice.u32(..100) {
            ..30 if !taken.is_empty() => any(&mut self.dice, &taken).cloned(),
            ..70 => self.word_of_room(),
            70..80 => self.word_in_view(),
            80..90 => Some(
                self.words
                    .lucky
                    .any(&mut self.dice)?
                    .splitn(2, |&byte| byte == b' ')
                    .last()?
                    .into(),
            ),
            _ => None,
        }
    }

    /// What the program compares an answer with is worth typing.
    pub(super) fn learn_from_comparisons(&mut self, prompt: usize, typed: &[u8]) {
        let guest = self.player.now.driver.guest.apple_mut();
        for compared in guest.map(|basic| basic.take_comparisons()).unwrap_or_default() {
            let Some((variation, sought)) = Words::variation(typed, &compared) else { continue };
            let (prompt, words) = (&mut self.prompts[prompt], &mut self.words);
            if !prompt.takes_line {
                prompt.answers.add(&variation[..1]);
                continue;
            } else if !prompt.is_main {
                prompt.answers.add(&variation);
                continue;
            }
            let is_cut = compared[0].len() == compared[1].len();
            let is_it = |name: &Typed| {
                **name == *sought || is_cut && (name.starts_with(sought) || name.ends_with(sought))
            };
            let lists = [&words.directions, &words.verbs, &words.nouns];
            if !self.sought.contains_key(sought)
                && lists.iter().any(|list| list.all.iter().any(is_it))
            {
                continue;
            }
            let phrases = self.sought.entry(sought.into()).or_default();
            if *phrases < PHRASES_OF_A_STRING && words.phrases.add(&variation) {
                *phrases += 1;
                match variation.starts_with(sought) {
                    true => words.suggest(sought),
                    false => drop(words.nouns.add(sought)),
                }
                let task = Task::Command(variation.into());
                self.errands.extend(self.walk.base.clone().map(|spot| Errand { spot, task }));
            }
        }
    }
}
