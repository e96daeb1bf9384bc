//! Whether a turn did what no turn has done before, and how much the game that it is in has done.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use crate::explore::play::Thing;

/// Code that has run in so many rooms belongs to no room.
const ROOMS_OF_COMMON_CODE: u32 = 5;
const COMMON: u64 = u64::MAX;
/// A game that says something new at every turn is not followed further than this.
const MOST_FACTS: usize = 100_000;
/// A reply that so many nouns get says that nothing has happened.
const NOUNS_OF_A_REFUSAL: u32 = 30;
const PROGRESS_WORDS: usize = 256;

/// How new a turn was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    #[default]
    None,
    /// It has happened before, but only elsewhere.
    Here,
    Anywhere,
}

/// Something that has been done in one game, and that others may do too.
#[derive(Clone, Copy)]
pub struct Feat {
    hash: u64,
    site: Option<u32>,
}

/// The fact that a thing has been seen.
pub fn sighting(thing: Thing) -> impl Hash {
    (3, thing)
}

impl Feat {
    pub fn of_fact(fact: impl Hash) -> Self {
        Self { hash: FixedState::default().hash_one(fact), site: None }
    }

    pub fn is_of_code(self) -> bool {
        self.site.is_some()
    }
}

/// What one game has done, as a set of hashes.
#[derive(Clone)]
pub struct Progress {
    done: Box<[u64; PROGRESS_WORDS]>,
    pub points: i32,
}

impl Default for Progress {
    fn default() -> Self {
        Self { done: Box::new([0; PROGRESS_WORDS]), points: 0 }
    }
}

impl Progress {
    pub fn has_seen(&self, thing: Thing) -> bool {
        self.has(Feat::of_fact(sighting(thing)))
    }

    fn bit(hash: u64) -> (usize, u64) {
        ((hash >> 6) as usize % PROGRESS_WORDS, 1 << (hash & 63))
    }

    pub fn has(&self, feat: Feat) -> bool {
        let (word, bit) = Self::bit(feat.hash);
        self.done[word] & bit != 0
    }

    /// Gives points for something, the first time.
    fn earn(&mut self, hash: u64, points: i32) {
        let (word, bit) = Self::bit(hash);
        self.points += if self.done[word] & bit == 0 { points } else { 0 };
        self.done[word] |= bit;
    }
}

#[derive(Default)]
pub struct Novelty {
    /// For each site, the rooms in which it has been passed, as bits.
    sites: Vec<u64>,
    facts: HashSet<u64, FixedState>,
    /// How many nouns have had each reply.
    replies: HashMap<u64, u32, FixedState>,
    /// The last thing that was new and earned points.
    pub latest: Option<Feat>,
}

impl Novelty {
    /// Takes in the sites that a turn passed. What is rare is likely to be a puzzle, and earns points.
    pub fn of_hits(&mut self, hits: &[u32], room: usize, progress: &mut Progress) -> News {
        let (mut news, bit) = (News::None, 1 << (room % 64));
        for hit in hits {
            let site = *hit as usize;
            if site >= self.sites.len() {
                self.sites.resize(site + 1, 0);
            }
            let rooms = &mut self.sites[site];
            if *rooms == COMMON {
                continue;
            }
            let hash = FixedState::default().hash_one((site, room));
            if *rooms & bit == 0 {
                if *rooms == 0 || news != News::Anywhere {
                    self.latest = Some(Feat { hash, site: Some(*hit) });
                }
                news = news.max(if *rooms == 0 { News::Anywhere } else { News::Here });
                *rooms =
                    if rooms.count_ones() < ROOMS_OF_COMMON_CODE { *rooms | bit } else { COMMON };
            }
            progress.earn(hash, if rooms.is_power_of_two() { 3 } else { 1 });
        }
        news
    }

    /// Whether a fact is new. It earns points if it is new to this game.
    pub fn of_fact(&mut self, fact: impl Hash, points: i32, progress: &mut Progress) -> bool {
        let feat = Feat::of_fact(fact);
        if points != 0 {
            progress.earn(feat.hash, points);
        }
        let is_new = self.facts.len() < MOST_FACTS && self.facts.insert(feat.hash);
        if is_new && points != 0 {
            self.latest = self.latest.or(Some(feat));
        }
        is_new
    }

    /// Whether a noun gets a reply for the first time, such as "Taken", that not every word gets.
    pub fn of_reply(&mut self, reply: u64, noun: &[u8]) -> bool {
        let fact = FixedState::default().hash_one((reply, noun));
        let is_new = !self.is_refusal(reply) && self.facts.insert(fact);
        if is_new {
            *self.replies.entry(reply).or_default() += 1;
        }
        is_new
    }

    pub fn is_refusal(&self, reply: u64) -> bool {
        self.replies.get(&reply).is_some_and(|&nouns| nouns >= NOUNS_OF_A_REFUSAL)
    }

    pub fn has_passed(&self, site: u32) -> bool {
        self.sites.get(site as usize).is_some_and(|&rooms| rooms != 0)
    }

    /// Whether it has not turned out to be what can be done anywhere.
    pub fn is_rare(&self, feat: Feat) -> bool {
        feat.site
            .is_none_or(|site| self.sites[site as usize].count_ones() <= ROOMS_OF_COMMON_CODE / 2)
    }

    /// The sites that have been passed.
    pub fn sites(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.sites).filter(|(_, rooms)| **rooms != 0).map(|(site, _)| site)
    }
}

/// A hash of what a game said, without its numbers and without the words that it only repeated.
pub fn reply_hash(text: &[u8], typed: &[u8]) -> u64 {
    let is_repeated = |word: &[u8]| {
        let starts =
            |whole: &[u8]| whole.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
        typed
            .split(|byte| !byte.is_ascii_alphabetic())
            .any(|whole| starts(whole) && word.len() >= whole.len().min(4))
    };
    let words = text.split(|byte| !byte.is_ascii_alphabetic());
    // Short words are left out, or a reply would differ whenever one of them was typed.
    let words = words.filter(|word| word.len() > 2 && !is_repeated(word));
    words.fold(0, |hash, word| FixedState::default().hash_one((hash, word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_the_same_whatever_word_it_quotes() {
        let hash = |text: &str, typed: &str| reply_hash(text.as_bytes(), typed.as_bytes());
        assert_eq!(
            hash("I don't know \"frotz\". 3", "FROTZ"),
            hash("I don't know \"PLUGH\". 4", "PLUGH")
        );
        assert_ne!(hash("I don't know FROTZ", "FROTZ"), hash("Nothing happens", "PLUGH"));
    }

    #[test]
    fn code_is_news_in_each_of_its_first_few_rooms() {
        let (mut novelty, mut progress) = (Novelty::default(), Progress::default());
        let news = [1, 1, 2, 3, 4, 5, 6, 7].map(|room| novelty.of_hits(&[9], room, &mut progress));
        assert_eq!(news[..3], [News::Anywhere, News::None, News::Here]);
        assert_eq!((news[7], progress.points), (News::None, 8));
    }
}
