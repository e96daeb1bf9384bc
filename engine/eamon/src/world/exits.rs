//! What the numbers in a room's record mean, and which rooms they lead to from the start.

use std::collections::{BTreeMap, HashSet};

use trapdoor_media::compass::Direction;

use super::code::{Code, room_assigned};
use super::model::{Artifact, Exit, ExitKind, Reach, Room};
use super::things::{DOOR, Scope};

const HOME: i32 = -99;
/// Which of a door's numbers is the room beyond.
const BEYOND: usize = 4;
/// The standard programs keep the exit that is being taken in R2.
const NAMES: [&str; 2] = ["R2", "R2%"];

/// How a game reads an exit.
pub(super) struct Rules<'a> {
    code: &'a Code,
    scope: Scope,
    artifacts: &'a [Artifact],
    door_base: Option<i32>,
    /// Whether a room's number with a minus sign is a passage that LOOK finds.
    has_secrets: bool,
    /// The codes that the program tests for, each with its line and the room that it then goes to.
    tested: BTreeMap<i32, (u16, Option<i32>)>,
    /// The least code beyond the rooms from which it takes all, with its line.
    all_above: Option<(i32, u16)>,
    /// Whether it deals with codes below zero without naming each.
    takes_negatives: bool,
}

impl<'a> Rules<'a> {
    pub fn of(code: &'a Code, scope: Scope, artifacts: &'a [Artifact]) -> Self {
        let usual_base = if scope.is_version_7 { 500 } else { 100 };
        let door_base = code.door_base().or(code.is_missing().then_some(usual_base));
        let (mut tested, mut bounds) = (BTreeMap::new(), Vec::new());
        // Some programs drop the sign before they test.
        let drops_sign = code.has("R2=ABS(R2)") || code.has("R2=-R2");
        for name in NAMES {
            for before in ["IF", "OR", "AND", "(", "ON"].map(|word| format!("{word}{name}=")) {
                for (value, line, rest) in code.numbers_after(&before) {
                    let action = rest.split_once("THEN").map_or("", |(_, action)| action);
                    let to = action.split(':').find_map(room_assigned);
                    let signs = if drops_sign { [value, -value] } else { [value; 2] };
                    for value in signs {
                        let known = tested.entry(value).or_insert((line, to));
                        *known =
                            if known.1.is_none() && to.is_some() { (line, to) } else { *known };
                    }
                }
            }
            bounds.extend(code.numbers_after(&format!("{name}>")).map(|it| (it.0, it.1)));
        }
        let is_catch_all =
            |(bound, _): &(i32, u16)| *bound >= scope.rooms as i32 && Some(*bound) != door_base;
        let by_range = ["R2<-", "R2>-", "R2<0", "R2<1", "R2%<", "ABS(R2", "-R2"];
        Self {
            code,
            scope,
            artifacts,
            door_base,
            has_secrets: ["=ABS(RD%(", "=ABS(R%(", "R2=ABS(R2)", "R2=-R2"]
                .iter()
                .any(|it| code.has(it)),
            tested,
            all_above: bounds.into_iter().filter(is_catch_all).min(),
            takes_negatives: code.is_missing() || by_range.iter().any(|test| code.has(test)),
        }
    }

    pub fn exit(&self, direction: Direction, code: i32) -> Exit {
        let plain = |code| self.without_door(direction, code);
        let number =
            self.door_base.filter(|_| self.scope.room(code).is_none()).map(|base| code - base);
        let door = self.artifacts.iter().find(|it| Some(i32::from(it.number)) == number);
        let Some(door) = door.filter(|it| it.kind == DOOR || !self.tested.contains_key(&code))
        else {
            return plain(code);
        };
        // A door that is a wall at first gets its room from the program.
        let assignment = format!("%({},{})=", door.number, BEYOND + 1);
        let later = self.code.numbers_after(&assignment).map(|(room, ..)| room);
        let beyond = plain(
            door.data
                .get(BEYOND)
                .copied()
                .into_iter()
                .chain(later)
                .find(|&it| it != 0)
                .unwrap_or(0),
        );
        let kind = if beyond.to.is_some() { ExitKind::Door } else { beyond.kind };
        Exit { code, kind, door: Some(door.number), ..beyond }
    }

    fn without_door(&self, direction: Direction, code: i32) -> Exit {
        let room = |code| self.scope.room(code);
        let above = self.all_above.filter(|(bound, _)| code > *bound);
        let unsigned = room(-code).filter(|_| self.has_secrets);
        let remainder =
            above.filter(|it| it.0 % 100 == 0).and_then(|(bound, _)| room(code - bound));
        let (kind, to, line) = match (self.tested.get(&code), above) {
            _ if room(code).is_some() => (ExitKind::Room, room(code), None),
            _ if code == HOME => (ExitKind::Home, None, None),
            _ if code == 0 => (ExitKind::Nowhere, None, None),
            (Some(&(line, to)), _) => {
                (ExitKind::Special, to.and_then(room).or(unsigned).or(remainder), Some(line))
            }
            _ if unsigned.is_some() => (ExitKind::Secret, unsigned, None),
            (_, Some((_, line))) => (ExitKind::Special, remainder, Some(line)),
            _ if self.scope.is_on_another_disk(code) => (ExitKind::Special, None, None),
            _ if code < 0 && self.takes_negatives => (ExitKind::Special, None, None),
            _ => (ExitKind::Nowhere, None, None),
        };
        Exit { direction, code, kind, to, door: None, line }
    }
}

/// Authors mostly marked a special exit with minus its room. That is believed where the room has the way back.
pub(super) fn pair_special_exits(rooms: &mut [Room]) {
    let exits =
        rooms.iter().flat_map(|room| room.exits.iter().map(move |exit| (room.number, exit)));
    let ways: HashSet<_> =
        exits.map(|(from, exit)| (i32::from(from), exit.direction, exit.code.abs())).collect();
    for room in rooms {
        for exit in
            room.exits.iter_mut().filter(|it| it.kind == ExitKind::Special && it.to.is_none())
        {
            if ways.contains(&(-exit.code, exit.direction.opposite(), room.number.into())) {
                exit.to = u16::try_from(-exit.code).ok();
            }
        }
    }
}

/// Sets each room's `reach`. The program itself sends the player to `destinations`.
pub(super) fn mark_reach(rooms: &mut [Room], start: u16, destinations: Vec<u16>) {
    for (reach, mut waiting) in [(Reach::Indirect, destinations), (Reach::Plain, Vec::new())] {
        waiting.push(start);
        while let Some(number) = waiting.pop() {
            let room = &mut rooms[usize::from(number) - 1];
            if std::mem::replace(&mut room.reach, reach) != reach {
                let is_open =
                    |exit: &&Exit| reach == Reach::Indirect || exit.kind == ExitKind::Room;
                waiting.extend(room.exits.iter().filter(is_open).filter_map(|exit| exit.to));
            }
        }
    }
}
