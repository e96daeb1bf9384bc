//! What the numbers of a monster's or an artifact's record mean.

use super::model::{Artifact, Monster};
use super::records::Record;

pub(super) const DOOR: &str = "door";
const KINDS: [&str; 14] = [
    "gold",
    "treasure",
    "weapon",
    "magic weapon",
    "container",
    "light",
    "drinkable",
    "readable",
    DOOR,
    "key",
    "bound monster",
    "wearable",
    "disguised monster",
    "dead body",
];

/// What the numbers in a record can refer to.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub rooms: usize,
    pub artifacts: usize,
    pub monsters: usize,
    pub is_version_7: bool,
    /// How many rooms come before these, if the game keeps each hundred on a disk of its own.
    pub earlier_rooms: Option<i32>,
}

/// The number, if it is from 1 to `count`.
pub(super) fn numbered(number: i32, count: usize) -> Option<u16> {
    u16::try_from(number).ok().filter(|&number| (1..=count).contains(&number.into()))
}

impl Scope {
    /// The room of this disk that a number in the data stands for.
    pub fn room(self, code: i32) -> Option<u16> {
        numbered(code - self.earlier_rooms.unwrap_or(0), self.rooms)
    }

    pub fn is_on_another_disk(self, code: i32) -> bool {
        self.earlier_rooms.is_some_and(|earlier| code > 0 && code / 100 != earlier / 100)
    }

    pub fn monster(self, number: u16, record: Record, description: String) -> Monster {
        let field = |index: usize| record.numbers.get(index).copied().unwrap_or(0);
        Monster {
            number,
            description,
            room: self.room(field(4)),
            hardiness: field(0),
            agility: field(1),
            weapon: numbered(field(if self.is_version_7 { 7 } else { 8 }), self.artifacts),
            name: record.name,
            data: record.numbers,
        }
    }

    pub fn artifact(self, number: u16, record: Record, description: String) -> Artifact {
        let field = |index: usize| record.numbers.get(index).copied().unwrap_or(0);
        let kind =
            usize::try_from(field(1)).ok().and_then(|kind| KINDS.get(kind)).unwrap_or(&"other");
        let (place, container_base) = (field(3), if self.is_version_7 { 500 } else { 100 });
        let seen_in = self.room(place);
        // 200 more is a part of the room that has to be examined, and 300 more is found by LOOK.
        let hidden_in = [200, 300].into_iter().find_map(|base| self.room(place - base));
        let room = seen_in.or(hidden_in);
        let carrier = numbered(-place - 1, self.monsters).filter(|_| self.is_version_7);
        Artifact {
            number,
            description,
            kind,
            value: field(0),
            weight: field(2),
            room,
            hidden: room != seen_in,
            inside: numbered(place - container_base, self.artifacts).filter(|_| room.is_none()),
            carried_by: if place == -1 { Some(0) } else { carrier },
            key: numbered(field(5), self.artifacts).filter(|_| *kind == DOOR),
            name: record.name,
            data: record.numbers,
        }
    }
}
