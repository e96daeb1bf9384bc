//! Quests. One game sets out to meet what the program's own IFs ask for, and goes back a little whenever it dies.

use super::phrases::{TAKING, join};
use super::{Search, any};
use crate::explore::learn::{Demand, News, Wish};
use crate::explore::play::{Thing, Typed};

/// How often a stage is played again after a death.
const LIVES: u32 = 5;
/// A journey or a fight is played in stages of so many commands.
const STAGE: u32 = 8;
const MOST_STAGES: u32 = 30;
/// A journey is given up after so many stages that end in the room where they began.
const MOST_STANDSTILLS: u32 = 3;
const TRIES_AT_TAKING: u32 = 5;
/// So many of the things in hand are tried besides those that are asked for.
const SPARE_THINGS: usize = 2;

impl Search {
    pub(super) fn go_on_quest(&mut self) {
        let leading = self.spots.leading(&mut self.dice);
        let Some(demand) = leading.and_then(|spot| self.choose_demand(&spot)) else { return };
        if self.choose_start(&demand).is_some_and(|spot| self.set_out(&spot)) {
            self.is_questing = true;
            self.meet(&demand);
            self.is_questing = false;
        }
    }

    fn meet(&mut self, demand: &Demand) {
        let wanted: Vec<_> = demand.wishes.iter().map(|wish| wish.thing()).collect();
        // One thing may be the key to another, so what has failed is tried once more.
        for &wish in demand.wishes.iter().chain(&demand.wishes) {
            if !self.fulfil(wish, &wanted) {
                return;
            }
        }
        let is_ready = |wish: &Wish| self.is_fulfilled(*wish);
        if !demand.wishes.is_empty() && !demand.wishes.iter().any(is_ready) && self.chance(60) {
            return;
        }
        let room = any(&mut self.dice, &demand.rooms).and_then(|&number| self.room_near(number));
        if !room.is_none_or(|room| self.make_for(room)) || !self.persist(Self::clear_room) {
            return;
        }
        self.try_everything_with(&wanted, &demand.words);
        let Some(way_out) = self.way_out() else { return };
        if self.make_for(way_out) && self.persist(Self::clear_room) {
            let spot = self.keep([false; 3], News::None);
            self.try_each(&spot, self.words.directions.all.clone());
        }
    }

    /// Tries each verb alone and with each of these, and comes back to the present state.
    fn try_everything_with(&mut self, things: &[Thing], words: &[Typed]) {
        let spare: Vec<_> =
            (0..SPARE_THINGS).filter_map(|_| any(&mut self.dice, &self.sight.held)).collect();
        let at_hand = |thing: &&Thing| {
            self.sight.held.contains(thing) || self.sight.all().any(|it| it == **thing)
        };
        let names =
            things.iter().filter(at_hand).chain(spare).map(|&thing| Typed::from(self.name(thing)));
        let nouns: Vec<_> = names.chain(words.iter().cloned()).chain([Typed::default()]).collect();
        let verbs = self.sweeping_verbs();
        let commands = nouns.iter().flat_map(|noun| verbs.iter().map(|verb| join(verb, noun)));
        let spot = self.keep([false; 3], News::None);
        self.try_each(&spot, commands.chain(self.words.directions.all.clone()));
        self.resume(&spot);
    }

    /// Plays a stage, from the present state again if the game ends in it. False if it always does.
    fn persist(&mut self, mut stage: impl FnMut(&mut Self) -> bool) -> bool {
        let spot = self.keep([false; 3], News::None);
        for life in 0..LIVES {
            if self.is_done() || self.findings.has_home() {
                break;
            }
            // The game's dice fall otherwise after another command.
            let is_ready = life == 0 || {
                self.resume(&spot);
                self.command(Self::purposeful_command)
            };
            if is_ready && stage(self) {
                return true;
            }
        }
        false
    }

    fn clear_room(&mut self) -> bool {
        (0..STAGE * 4).all(|_| self.sight.foes.is_empty() || self.command(Self::purposeful_command))
    }

    fn make_for(&mut self, goal: usize) -> bool {
        let mut standstills = 0;
        for _ in 0..MOST_STAGES {
            let from = self.walk.place.room;
            if from == goal || standstills == MOST_STANDSTILLS {
                break;
            } else if !self.persist(|search| search.travel_for(goal, STAGE * (1 + standstills))) {
                return false;
            }
            standstills = if self.walk.place.room == from { standstills + 1 } else { 0 };
        }
        true
    }

    fn room_near(&self, number: u16) -> Option<usize> {
        self.atlas.numbered(number, self.walk.place.room)
    }

    fn is_fulfilled(&self, wish: Wish) -> bool {
        match wish {
            Wish::Have(thing) => {
                thing.is_with_player(&self.player.now.driver.guest, self.sight.room)
            }
            // What has yet to appear is nowhere too.
            Wish::BeRidOf(thing) => {
                thing.place(&self.player.now.driver.guest) == Some(0)
                    && self.walk.place.progress.has_seen(thing)
            }
        }
    }

    /// Goes where the thing is, or was first found, and does what can be done about it. False if the game has ended.
    fn fulfil(&mut self, wish: Wish, wanted: &[Thing]) -> bool {
        if self.is_fulfilled(wish) {
            return true;
        }
        let thing = wish.thing();
        let find = self.atlas.finds.get(&thing).cloned();
        let place = thing.place(&self.player.now.driver.guest);
        let room = place.and_then(|place| self.room_near(place.try_into().ok()?));
        let Some(room) = room.or(find.as_ref().map(|find| find.0)) else { return true };
        if !self.make_for(room) {
            return false;
        } else if self.walk.place.room != room {
            return true;
        }
        let is_here = |search: &Self| {
            [&search.sight.lying, &search.sight.foes, &search.sight.others, &search.sight.held]
                .iter()
                .any(|things| things.contains(&thing))
        };
        if !is_here(self)
            && let Some((_, revealing)) = find
        {
            let reveal = |search: &mut Self| {
                search.catch_up() && (is_here(search) || search.command(|_| revealing.clone()))
            };
            if !self.persist(reveal) {
                return false;
            }
        }
        match wish {
            Wish::Have(Thing::Artifact(_)) => {
                self.persist(|search| search.clear_room() && search.take(thing, wanted))
            }
            Wish::Have(Thing::Monster(_)) => self.persist(Self::catch_up),
            Wish::BeRidOf(_) => (0..MOST_STAGES).all(|stage| {
                let is_hopeless = stage > 0 && matches!(thing, Thing::Artifact(_));
                !is_here(self) || is_hopeless || self.persist(|search| search.strike(thing))
            }),
        }
    }

    /// Takes a thing, and drops others for as long as that fails.
    fn take(&mut self, thing: Thing, wanted: &[Thing]) -> bool {
        for tries in 0..TRIES_AT_TAKING {
            if !self.sight.lying.contains(&thing) {
                break;
            }
            let guest = &self.player.now.driver.guest;
            let spare = self.sight.held.iter().filter(|held| !wanted.contains(held));
            let heaviest = spare.max_by_key(|held| held.weight(guest)).filter(|_| tries > 0);
            let dropping = heaviest.and_then(|&held| self.order(&["DROP"], Some(held)));
            let commands = [dropping, self.order(&TAKING, Some(thing))];
            if !commands.into_iter().flatten().all(|typed| self.command(|_| typed)) {
                return false;
            }
        }
        true
    }

    fn strike(&mut self, thing: Thing) -> bool {
        (0..STAGE).all(|_| {
            let blow = self.order(&["ATTACK"], Some(thing)).filter(|_| self.chance(75));
            !self.sight.all().any(|it| it == thing)
                || self.command(|search| blow.unwrap_or_else(|| search.purposeful_command()))
        })
    }
}
