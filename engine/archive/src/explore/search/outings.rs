//! Expeditions and rambles: where they start, and when they stop.

use std::rc::Rc;

use super::spots::{Role, Spot};
use super::{Search, any};
use crate::explore::learn::{News, Room};
use crate::explore::play::Typed;

/// The commands of an expedition, once it is where it is going.
const EXPEDITION: u32 = 24;
/// A fight takes longer.
const BLOWS_IN_A_COMMAND: u32 = 3;
const LONGEST_JOURNEY: u32 = 120;
/// So many questions may follow one command.
const MOST_QUESTIONS: u32 = 60;
/// How often, in a hundred, the room that is chosen must have an exit that nobody has passed.
const SHARE_OF_EXITS: u32 = 40;
/// A start from a discovery counts once more for each so many steps that it takes to come to a command.
const STEPS_OF_WEAR: u64 = 4000;
/// Not playing to the end counts against the last verb as this many steps would.
const STEPS_FOR_GIVING_UP: u64 = 20_000;

impl Search {
    /// Answers questions up to the next command. False if the game is over, or as good as over.
    pub(super) fn reach_command(&mut self) -> bool {
        for _ in 0..MOST_QUESTIONS {
            if self.is_at_command() {
                return true;
            }
            // The end of an adventure swaps disks and loads other programs, which is slow.
            let is_stale = self.prompts[self.walk.place.prompt].is_last()
                && self.walk.place.commanded_in.is_some()
                && self.walk.news != News::Anywhere
                && !self.may_be_on_the_way_home();
            let giving_up = if self.player.now.may_want_disk() { 98 } else { 40 };
            if is_stale && self.chance(giving_up) {
                self.charge(STEPS_FOR_GIVING_UP);
                return false;
            }
            // There may be dozens of weapons to sell.
            let prompt = &self.prompts[self.walk.place.prompt];
            let is_selling = prompt.takes_line && prompt.is_last() && self.seeks_home();
            let answer = if is_selling && self.chance(75) { [b'1'].into() } else { self.answer() };
            if !self.step(answer) {
                return false;
            }
        }
        false
    }

    /// The dead are asked only for keys, and the living which weapon to sell.
    fn may_be_on_the_way_home(&self) -> bool {
        let takes_line = self.prompts[self.walk.place.prompt].takes_line;
        self.seeks_home() && (takes_line || self.is_questing && self.sight.hurt < 100)
    }

    /// Gives a command, or a key if the game takes only those, and answers what it asks.
    pub(super) fn command(&mut self, choose: impl FnOnce(&mut Self) -> Typed) -> bool {
        let takes_line = self.prompts[self.walk.place.prompt].takes_line;
        let typed = if takes_line { choose(self) } else { self.answer() };
        self.step(typed) && self.reach_command()
    }

    pub(super) fn set_out(&mut self, spot: &Rc<Spot>) -> bool {
        self.resume(spot);
        let has_arrived = self.reach_command();
        let steps = self.player.now.driver.steps().saturating_sub(spot.state.driver.steps());
        if steps > STEPS_OF_WEAR {
            self.spots.wear_out(spot, (steps / STEPS_OF_WEAR) as u32);
        }
        has_arrived
    }

    /// A room that has been little visited, or has an exit to one that has not been reached.
    pub(super) fn alluring_room(&mut self) -> usize {
        let wants_home = !self.findings.has_home();
        let has_exit = |room| self.atlas.open_exits(room, wants_home).next().is_some();
        let rooms = (0..self.atlas.rooms.len())
            .map(|room| self.spots.in_room(room, Role::Best).map(|_| has_exit(room)));
        let rooms: Vec<_> = rooms.collect();
        let wants_exit = rooms.contains(&Some(true)) && self.dice.u32(..100) < SHARE_OF_EXITS;
        let lure = |(has_exit, room): (&Option<bool>, &Room)| {
            let is_fit = has_exit.is_some_and(|has_exit| has_exit || !wants_exit);
            u32::from(is_fit) * (10_000 / (room.visits + 25).isqrt() + 1)
        };
        let lures: Vec<_> = rooms.iter().zip(&self.atlas.rooms).map(lure).collect();
        self.weighted(&lures)
    }

    pub(super) fn spot_in(&mut self, room: usize) -> Option<Rc<Spot>> {
        let role = any(
            &mut self.dice,
            &[Role::Best, Role::Best, Role::Best, Role::Recent, Role::Nearest],
        )?;
        self.spots.in_room(room, *role).cloned()
    }

    pub(super) fn go_on_expedition(&mut self) {
        let room = self.alluring_room();
        let (spot, goal) = match self.dice.u32(..100) {
            ..3 => (self.spots.start(&mut self.dice), None),
            3..30 => (self.spots.fresh(&mut self.dice), None),
            30..42 => (self.spots.fresh(&mut self.dice), Some(room)),
            42..64 => (self.spots.leading(&mut self.dice), Some(room)),
            _ => (self.spot_in(room), None),
        };
        let Some(spot) = spot.or_else(|| self.spots.start(&mut self.dice)) else { return };
        if self.set_out(&spot) && goal.is_none_or(|goal| self.travel(goal)) {
            self.look_around();
        }
    }

    /// The commands of an expedition that has arrived.
    pub(super) fn look_around(&mut self) {
        let mut left = EXPEDITION * BLOWS_IN_A_COMMAND;
        while left > 0 && self.make_an_effort() {
            let cost = if self.sight.foes.is_empty() { BLOWS_IN_A_COMMAND } else { 1 };
            left = left.saturating_sub(cost);
        }
    }

    /// One command, or now and then the same many times. False if the game has ended.
    fn make_an_effort(&mut self) -> bool {
        if !self.sight.foes.is_empty() || !self.chance(2) {
            return self.command(Self::purposeful_command);
        }
        let (typed, room) = (self.stubborn_command(), self.walk.place.room);
        let times = if typed.starts_with(b"ATTACK") { self.dice.u32(3..30) } else { 3 };
        (0..times).all(|_| self.walk.place.room != room || self.command(|_| typed.clone()))
    }

    /// Makes for a room by the known ways. False if the game has ended.
    pub(super) fn travel(&mut self, goal: usize) -> bool {
        self.travel_for(goal, LONGEST_JOURNEY)
    }

    pub(super) fn travel_for(&mut self, goal: usize, commands: u32) -> bool {
        let (routes, mut setbacks) = (self.atlas.routes_to(goal), 0);
        for _ in 0..commands {
            let room = self.walk.place.room;
            let Some(Some(way)) = routes.get(room).filter(|_| setbacks < 20) else { break };
            let is_barred = setbacks % 2 == 1;
            let goes_on = self.command(|search| match search.chore() {
                Some(chore) => chore,
                None if is_barred => search.purposeful_command(),
                None => way.clone(),
            });
            if !goes_on {
                return false;
            }
            setbacks = if self.walk.place.room == room {
                setbacks + u32::from(self.sight.foes.is_empty())
            } else {
                0
            };
        }
        true
    }

    pub(super) fn ramble(&mut self) {
        let room = self.dice.u32(..self.atlas.rooms.len() as u32) as usize;
        let spot = match self.dice.u32(..100) {
            ..35 => self.spots.start(&mut self.dice),
            35..60 => self.spots.fresh(&mut self.dice),
            _ => self.spot_in(room),
        };
        let Some(spot) = spot.or_else(|| self.spots.start(&mut self.dice)) else { return };
        let mut left = if self.set_out(&spot) { self.dice.u32(20..250) } else { 0 };
        while left > 0 {
            let typed = self.careless_command();
            // Some errors take many tries, and some leave a little more on the stack each time.
            let times = if self.chance(2) { self.dice.u32(2..30) } else { 1 };
            if !(0..times).all(|_| self.command(|_| typed.clone())) {
                return;
            }
            left = left.saturating_sub(times);
        }
    }
}
