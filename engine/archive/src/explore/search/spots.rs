//! The states that are kept to go back to, within a fixed amount of memory.

use std::rc::Rc;

use fastrand::Rng;

use super::{Situation, any};
use crate::explore::learn::{NOWHERE, News};
use crate::explore::play::{State, Trail};

const MOST_BYTES: usize = 130 << 20;
const FEWEST_SPOTS: usize = 8;
/// A state must be this much better than a room's best to be worth copying.
const MARGIN: i32 = 2;

pub struct Spot {
    pub state: State,
    pub trail: Trail,
    pub(super) place: Situation,
    /// The game's number for the room.
    pub number: u16,
    pub hurt: u8,
    pub score: i32,
}

/// Why a room's state is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Its game has done the most.
    Best,
    /// Its trail is the shortest.
    Nearest,
    /// It is any recent one, in case the others are stuck.
    Recent,
}

/// A state just after something new.
struct Discovery {
    spot: Rc<Spot>,
    /// How much has been spent on it.
    wear: u32,
}

pub struct Spots {
    /// For each entrance, its first command, or until then its first wait.
    pub starts: Vec<Option<Rc<Spot>>>,
    /// For each entrance, its first wait.
    pub entered: Vec<Option<State>>,
    rooms: Vec<[Option<Rc<Spot>>; 3]>,
    discoveries: Vec<Discovery>,
    in_rooms: usize,
}

impl Spots {
    pub fn new(entrances: usize) -> Self {
        let (starts, entered) = (vec![None; entrances], vec![None; entrances]);
        Self { starts, entered, rooms: Vec::new(), discoveries: Vec::new(), in_rooms: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.starts.iter().all(Option::is_none)
    }

    pub fn in_room(&self, room: usize, role: Role) -> Option<&Rc<Spot>> {
        let slots = self.rooms.get(room)?;
        slots[role as usize].as_ref().or_else(|| slots.iter().flatten().next())
    }

    /// The nearest state of each room.
    pub fn nearest(&self) -> impl Iterator<Item = &Rc<Spot>> {
        (0..self.rooms.len()).filter_map(|room| self.in_room(room, Role::Nearest))
    }

    /// The roles that a state would have in its room.
    pub fn roles(&self, room: usize, score: i32, length: usize, dice: &mut Rng) -> [bool; 3] {
        let held = |role| self.in_room(room, role);
        [
            held(Role::Best).is_none_or(|best| score > best.score + MARGIN),
            held(Role::Nearest).is_none_or(|nearest| length < nearest.trail.length),
            dice.u32(..128) == 0,
        ]
    }

    pub fn keep(&mut self, spot: &Rc<Spot>, roles: [bool; 3], news: News, dice: &mut Rng) {
        let room = spot.place.room;
        self.rooms.resize(self.rooms.len().max(room + 1), Default::default());
        for (slot, _) in self.rooms[room].iter_mut().zip(roles).filter(|(_, has_role)| *has_role) {
            self.in_rooms += usize::from(slot.replace(spot.clone()).is_none());
        }
        if news != News::None {
            let wear = if news == News::Anywhere { 0 } else { 2 };
            self.discoveries.push(Discovery { spot: spot.clone(), wear });
        }
        let most = (MOST_BYTES / spot.state.size()).max(FEWEST_SPOTS);
        while self.in_rooms + self.discoveries.len() > most {
            self.drop_one(most, dice);
        }
    }

    fn drop_one(&mut self, most: usize, dice: &mut Rng) {
        if self.discoveries.len() > most / 4 {
            let worn = self.draw(dice, 4).max_by_key(|&at| self.discoveries[at].wear);
            self.discoveries.swap_remove(worn.unwrap_or(0));
        } else {
            let count = self.rooms.len() as u32;
            let rooms = [(); 4].map(|()| dice.u32(..count) as usize).into_iter();
            let fullest = rooms.max_by_key(|&room| self.rooms[room].iter().flatten().count());
            let slots = self.rooms[fullest.unwrap_or(0)].iter_mut();
            self.in_rooms -= usize::from(slots.rev().find_map(Option::take).is_some());
        }
    }

    fn draw(&self, dice: &mut Rng, count: usize) -> impl Iterator<Item = usize> {
        let length = self.discoveries.len() as u32;
        (0..if length == 0 { 0 } else { count }).map(move |_| dice.u32(..length) as usize)
    }

    /// A discovery that little has been spent on.
    pub fn fresh(&mut self, dice: &mut Rng) -> Option<Rc<Spot>> {
        let at = self.draw(dice, 8).min_by_key(|&at| self.discoveries[at].wear)?;
        self.discoveries[at].wear += 1;
        Some(self.discoveries[at].spot.clone())
    }

    /// Marks a discovery as costly to go on from, as one is that has the whole game yet to load.
    pub fn wear_out(&mut self, spot: &Rc<Spot>, wear: u32) {
        let found = self.discoveries.iter_mut().find(|it| Rc::ptr_eq(&it.spot, spot));
        found.into_iter().for_each(|discovery| discovery.wear += wear);
    }

    /// A discovery or another state, in any room.
    pub fn any(&self, dice: &mut Rng) -> Option<Rc<Spot>> {
        let spot = match dice.bool() {
            true => any(dice, &self.discoveries).map(|discovery| &discovery.spot),
            false => any(dice, &self.rooms).and_then(|slots| any(dice, slots)?.as_ref()),
        };
        spot.filter(|spot| spot.place.room != NOWHERE).cloned()
    }

    /// One of the best states of all.
    pub fn leading(&self, dice: &mut Rng) -> Option<Rc<Spot>> {
        let draws = 1 << dice.u32(1..7);
        let rooms =
            (0..draws).filter_map(|_| any(dice, &self.rooms)?[Role::Best as usize].as_ref());
        rooms.max_by_key(|spot| spot.score).cloned()
    }

    pub fn start(&self, dice: &mut Rng) -> Option<Rc<Spot>> {
        let starts: Vec<_> = self.starts.iter().flatten().collect();
        // A game may turn some characters away.
        let admitted: Vec<_> =
            starts.iter().copied().filter(|it| it.place.commanded_in.is_some()).collect();
        let is_hopeful = admitted.is_empty() || dice.u32(..50) == 0;
        any(dice, if is_hopeful { &starts } else { &admitted }).map(|&spot| spot.clone())
    }
}
