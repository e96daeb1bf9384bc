//! The search. It goes back to a kept state, plays on from there in one of three ways, and keeps what is new.
//!
//! - An expedition plays to get on: it fights, takes things, and makes for the exits that nobody has passed.
//! - A sweep tries many commands on one state, each from that state.
//! - A ramble types whatever comes, for a long time, as no author has tested.

mod choose;
mod findings;
mod outings;
mod phrases;
mod plan;
mod quest;
mod reading;
mod shorten;
mod spots;
mod step;
mod sweep;
mod tour;
mod worth;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use fastrand::Rng;
use foldhash::fast::FixedState;

pub(super) use findings::Finding;
use findings::Findings;
use spots::{Spot, Spots};

use super::game::Game;
use super::learn::{Atlas, NOWHERE, News, Novelty, Progress, Prompts, Words};
use super::play::{Move, Player, Sight, Trail, Typed};

/// The shares of the turns for expeditions, sweeps and rambles.
const SHARES: [u64; 3] = [48, 30, 22];
/// How many expeditions in a hundred are tours, until an adventure has been left alive.
const SHARE_OF_TOURS: u32 = 20;
/// Likewise for quests. They need a map, so they wait for so many turns.
const SHARE_OF_QUESTS: u32 = 20;
const TURNS_BEFORE_QUESTS: u64 = 30_000;

pub(super) struct Search {
    pub game: Game,
    pub player: Player,
    pub atlas: Atlas,
    pub novelty: Novelty,
    pub findings: Findings,
    limit: u64,
    dice: Rng,
    words: Words,
    prompts: Prompts,
    spots: Spots,
    walk: Walk,
    sight: Sight,
    errands: Vec<sweep::Errand>,
    /// How often each room has been swept.
    sweeps: Vec<u32>,
    /// How many phrases have been made of each string that the program looks for.
    sought: HashMap<Typed, u8, FixedState>,
    /// The turns, by place and first word, that need a disk without asking for it.
    needing_disks: HashSet<(u64, Vec<u8>), FixedState>,
    /// The most that has been on an Apple's stack at a command.
    deepest: u8,
    is_questing: bool,
    /// The turns that have gone into errands, and into each way of playing.
    errand_turns: u64,
    spent: [u64; 3],
}

/// The game that is being played, since the last state of it that was kept.
#[derive(Default)]
struct Walk {
    base: Option<Rc<Spot>>,
    moves: Vec<Move>,
    place: Situation,
    /// What has been new since the last command.
    news: News,
    /// That command, the steps before it, and the prompts since.
    command: Option<(Typed, u64)>,
    asked: Vec<usize>,
}

/// What the search knows of a state, besides the machine.
#[derive(Clone, Default)]
struct Situation {
    prompt: usize,
    room: usize,
    /// The room in which the last command was given, if one has been.
    commanded_in: Option<usize>,
    progress: Progress,
    /// The last long reply, which may describe the place.
    scene: Option<Typed>,
    /// The nouns that GET has been given, each with a hash of the reply.
    taken: Vec<(Typed, u64)>,
}

impl Search {
    /// It will play no more than `limit` turns.
    pub fn new(game: Game, seed: u64, limit: u64) -> Self {
        let mut search = Self {
            player: Player::new(&game.entrances[0]),
            spots: Spots::new(game.entrances.len()),
            atlas: Atlas::new(game.folder.clone()),
            game,
            limit,
            dice: Rng::with_seed(seed),
            novelty: Novelty::default(),
            findings: Findings::default(),
            words: Words::default(),
            prompts: Prompts::default(),
            walk: Walk::default(),
            sight: Sight::default(),
            errands: Vec::new(),
            sweeps: Vec::new(),
            sought: HashMap::default(),
            needing_disks: HashSet::default(),
            deepest: 0,
            is_questing: false,
            errand_turns: 0,
            spent: [0; 3],
        };
        (0..search.game.entrances.len()).for_each(|entrance| search.begin(entrance));
        search
    }

    fn begin(&mut self, entrance: usize) {
        self.walk = Walk::default();
        self.atlas.locate(&self.game.entrances[entrance].driver, 0);
        let end = self.player.begin(&self.game.entrances[entrance]);
        self.novelty.of_hits(&self.player.hits, NOWHERE, &mut self.walk.place.progress);
        match end {
            Some(end) => self.findings.note(end, &self.player, 0, || Trail::at(entrance)),
            None => self.arrive_at_start(entrance),
        }
    }

    /// Whether the turns are used up, or the game never takes one.
    pub fn is_done(&self) -> bool {
        self.player.turns >= self.limit || self.spots.is_empty()
    }

    /// Plays on from one kept state. How often this is called between other things changes nothing.
    pub fn go_on(&mut self) {
        let before = self.player.turns;
        if self.errand_turns <= before / 2 && self.run_errand() {
            self.errand_turns += self.player.turns - before;
            return;
        }
        let way = (0..3).min_by_key(|&way| self.spent[way] * 100 / SHARES[way]).unwrap_or(0);
        [Self::press_on, Self::sweep, Self::ramble][way](self);
        self.spent[way] += (self.player.turns - before).max(1);
        self.game.entrances[0].notices.take();
    }

    fn press_on(&mut self) {
        if self.is_overdue() && self.chance(SHARE_OF_QUESTS) {
            self.go_on_quest();
        } else if self.seeks_home() && self.chance(SHARE_OF_TOURS) {
            self.go_on_tour();
        } else {
            self.go_on_expedition();
        }
    }

    fn seeks_home(&self) -> bool {
        self.atlas.total().is_some() && !self.findings.has_home()
    }

    /// Whether an adventure has not been left alive in the time that most take.
    fn is_overdue(&self) -> bool {
        self.player.turns > TURNS_BEFORE_QUESTS && self.seeks_home()
    }

    /// A place among the weights, each as likely as its weight.
    fn weighted(&mut self, weights: &[u32]) -> usize {
        let mut left = self.dice.u32(..=weights.iter().sum::<u32>().saturating_sub(1));
        let is_reached = |&weight| left.checked_sub(weight).map(|rest| left = rest).is_none();
        weights.iter().position(is_reached).unwrap_or(0)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.dice.u32(..100) < percent
    }
}

/// Any one of them.
fn any<'a, T>(dice: &mut Rng, items: &'a [T]) -> Option<&'a T> {
    items.get(dice.u32(..items.len().max(1) as u32) as usize)
}
