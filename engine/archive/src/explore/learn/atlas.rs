//! The rooms that have been reached, the commands that lead between them, and what the world's data says is beyond.

use std::collections::{HashMap, VecDeque};

use foldhash::fast::FixedState;
use trapdoor_core::drive::Driver;
use trapdoor_eamon::conventions::has_hall;
use trapdoor_eamon::world::{ExitKind, World};
use trapdoor_machine::disk::Disk;

use super::novelty::Feat;
use crate::explore::play::{Thing, Typed};

/// The room of a game that has none, or none yet.
pub const NOWHERE: usize = 0;
/// A variable that takes more values than this is no room.
const MOST_ROOMS: usize = 1000;
const MOST_WAYS: usize = 24;

#[derive(Default)]
pub struct Room {
    area: usize,
    number: u16,
    pub ways: Vec<Way>,
    /// The commands that have done something here which they do not do everywhere.
    pub deeds: Vec<(Typed, Feat)>,
    /// The known words that have been printed here, in a game whose things cannot be seen.
    pub words: Vec<Typed>,
    /// Likewise, the nouns that GET has been given here, each with a hash of the reply.
    pub takings: Vec<(Typed, u64)>,
    pub visits: u32,
}

/// A command that has led to another room.
pub struct Way {
    pub typed: Typed,
    pub to: usize,
    /// How much oftener it has done so than not.
    trust: i32,
}

pub struct OpenExit {
    /// Its direction, short and long.
    pub names: [&'static str; 2],
    pub door: Option<Thing>,
}

/// A game on several disks may number its rooms anew on each. Each such world is an area.
pub struct Atlas {
    pub rooms: Vec<Room>,
    /// The room in which each thing was first seen, and the command that showed it.
    pub finds: HashMap<Thing, (usize, Typed), FixedState>,
    /// Every monster that has been hostile.
    pub foes: Vec<Thing>,
    by_number: HashMap<(usize, u16), usize, FixedState>,
    worlds: Vec<World>,
    /// The area of each disk that has been in drive 1, if it has one.
    disks: Vec<(String, Option<usize>)>,
    /// Those of them that are not the character's home.
    game_disks: Vec<Disk>,
    /// The ProDOS folder that has the game.
    folder: Option<String>,
}

impl Atlas {
    pub fn new(folder: Option<String>) -> Self {
        let (finds, foes, by_number, worlds, disks, game_disks) = Default::default();
        Self {
            rooms: vec![Room::default()],
            finds,
            foes,
            by_number,
            worlds,
            disks,
            game_disks,
            folder,
        }
    }

    /// The room that has this number in the game, which is added if it is new.
    pub fn locate(&mut self, driver: &Driver, number: u16) -> usize {
        let area = self.area(driver);
        let exists = match area {
            Some(area) => self.worlds[area].room(number).is_some(),
            None => self.worlds.is_empty() && number != 0,
        };
        let key = (area.unwrap_or(0), number);
        match self.by_number.get(&key) {
            _ if !exists => NOWHERE,
            Some(&room) => room,
            None if self.rooms.len() > MOST_ROOMS => NOWHERE,
            None => {
                self.by_number.insert(key, self.rooms.len());
                self.rooms.push(Room { area: key.0, number, ..Room::default() });
                self.rooms.len() - 1
            }
        }
    }

    /// The reached room that has this number in the same area as `beside`.
    pub fn numbered(&self, number: u16, beside: usize) -> Option<usize> {
        self.by_number.get(&(self.rooms[beside].area, number)).copied()
    }

    fn area(&mut self, driver: &Driver) -> Option<usize> {
        let id = driver.drives.inserted[0].as_ref()?;
        if let Some(known) = self.disks.iter().find(|disk| disk.0 == *id) {
            return known.1;
        }
        // The disk that a character comes home to may have an adventure too.
        let floppy = driver.drives.in_drive(1)?;
        let is_home =
            !self.disks.is_empty() && (floppy.label.image.is_none() || has_hall(&floppy.disk));
        let disk = (!is_home).then_some(&floppy.disk);
        self.game_disks.extend(disk.cloned());
        let area = disk.and_then(|disk| World::of_disks(&[disk], self.folder.as_deref()).ok()).map(
            |world| {
                let is_same = |known: &World| {
                    known.rooms.iter().map(|it| &it.name).eq(world.rooms.iter().map(|it| &it.name))
                };
                self.worlds.iter().position(is_same).unwrap_or_else(|| {
                    self.worlds.push(world);
                    self.worlds.len() - 1
                })
            },
        );
        self.disks.push((id.clone(), area));
        area
    }

    /// Notes where a command led.
    pub fn note(&mut self, from: usize, typed: &Typed, to: usize) {
        let ways = &mut self.rooms[from].ways;
        let mut is_known = from == to || to == NOWHERE;
        for way in ways.iter_mut().filter(|way| way.typed == *typed) {
            is_known |= way.to == to;
            way.trust = (way.trust + if way.to == to { 2 } else { -1 }).clamp(-4, 8);
        }
        if !is_known {
            if ways.len() >= MOST_WAYS {
                ways.retain(|way| way.trust > 0);
            }
            // A direction says more than a spell that happened to move the player.
            let trust = if typed.contains(&b' ') { 0 } else { 1 };
            ways.extend((ways.len() < MOST_WAYS).then(|| Way { typed: typed.clone(), to, trust }));
        }
    }

    /// For each room, the command that leads toward `goal`.
    pub fn routes_to(&self, goal: usize) -> Vec<Option<Typed>> {
        let mut inward: Vec<_> = (self.rooms.iter().enumerate())
            .flat_map(|(from, room)| room.ways.iter().map(move |way| (from, way)))
            .filter(|(_, way)| way.trust > 0)
            .collect();
        inward.sort_by_key(|(_, way)| (way.to, -way.trust));
        let (mut routes, mut queue) = (vec![None; self.rooms.len()], VecDeque::from([goal]));
        while let Some(room) = queue.pop_front() {
            let ways = &inward[inward.partition_point(|(_, way)| way.to < room)..];
            for &(from, way) in ways.iter().take_while(|(_, way)| way.to == room) {
                if from != goal && routes[from].is_none() {
                    routes[from] = Some(way.typed.clone());
                    queue.push_back(from);
                }
            }
        }
        routes
    }

    /// The rooms that the known ways lead to from `start`, itself first.
    pub fn nearest_first(&self, start: usize) -> Vec<usize> {
        let (mut rooms, mut is_listed) = (vec![start], vec![false; self.rooms.len()]);
        is_listed[start] = true;
        let mut next = 0;
        while let Some(&room) = rooms.get(next) {
            let onward = self.rooms[room].ways.iter().filter(|way| way.trust > 0).map(|way| way.to);
            rooms.extend(onward.filter(|&to| !std::mem::replace(&mut is_listed[to], true)));
            next += 1;
        }
        rooms
    }

    pub fn leads_home(&self, room: usize) -> bool {
        self.open_exits(room, true).count() > self.open_exits(room, false).count()
    }

    /// A room's exits that lead where nobody has been.
    pub fn open_exits(&self, room: usize, wants_home: bool) -> impl Iterator<Item = OpenExit> {
        let Room { area, number, ways, .. } = &self.rooms[room];
        let data = self.worlds.get(*area).and_then(|world| world.room(*number));
        data.into_iter().flat_map(|room| &room.exits).filter_map(move |exit| {
            let names = [exit.direction.short(), exit.direction.name()];
            let is_taken =
                |way: &Way| names.iter().any(|it| way.typed.eq_ignore_ascii_case(it.as_bytes()));
            let is_open = match (exit.kind, exit.to) {
                (ExitKind::Home, _) => wants_home,
                (ExitKind::Nowhere, _) => false,
                (_, Some(to)) => !self.by_number.contains_key(&(*area, to)),
                (_, None) => !ways.iter().any(is_taken),
            };
            is_open.then_some(OpenExit { names, door: exit.door.map(Thing::Artifact) })
        })
    }

    pub fn game_disks(&self) -> &[Disk] {
        &self.game_disks
    }

    pub fn reached(&self) -> usize {
        let has_moved = self.rooms.iter().skip(1).any(|room| !room.ways.is_empty());
        if has_moved || !self.worlds.is_empty() { self.rooms.len() - 1 } else { 0 }
    }

    /// The rooms of the worlds on the disks that have been used, if there are any.
    pub fn total(&self) -> Option<usize> {
        self.worlds.iter().map(|world| world.rooms.len()).reduce(|all, more| all + more)
    }

    /// The number and name of each room that has not been reached.
    pub fn missed(&self) -> impl Iterator<Item = (u16, &str)> {
        self.worlds.iter().enumerate().flat_map(move |(area, world)| {
            let rooms = world.rooms.iter().map(|room| (room.number, room.name.as_str()));
            rooms.filter(move |room| !self.by_number.contains_key(&(area, room.0)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_rooms_come_first_and_a_way_is_not_taken_backwards() {
        let mut atlas = Atlas::new(None);
        atlas.rooms.resize_with(6, Room::default);
        for (from, typed, to) in [(1, "N", 4), (4, "N", 2), (1, "E", 3), (2, "S", 1), (5, "D", 1)] {
            atlas.note(from, &typed.as_bytes().into(), to);
        }
        assert_eq!(atlas.nearest_first(1), [1, 4, 3, 2]);
    }
}
