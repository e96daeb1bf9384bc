//! What a world is made of. The names of the fields are those of `map --json`.

use std::fmt;

use serde::Serialize;
use trapdoor_media::compass::{Direction, Link};

use crate::synonyms::Synonym;

/// All of an adventure's data.
#[derive(Debug, Serialize)]
pub struct World {
    /// The version of Eamon that it was written with.
    pub version: String,
    /// How many exits a room can have.
    pub directions: usize,
    /// The number of the room in which play begins.
    pub start: u16,
    /// In order from number 1, with none left out.
    pub rooms: Vec<Room>,
    /// In order.
    pub monsters: Vec<Monster>,
    /// In order.
    pub artifacts: Vec<Artifact>,
    /// In order.
    pub effects: Vec<Effect>,
    /// Those of the main program.
    pub synonyms: Vec<Synonym>,
    /// What could not be read, or had to be inferred.
    pub warnings: Vec<String>,
}

/// A place.
#[derive(Debug, Serialize)]
pub struct Room {
    /// From 1.
    pub number: u16,
    /// What follows "YOU ARE".
    pub name: String,
    /// What is shown at the first visit.
    pub description: String,
    /// Only the directions that are not 0.
    pub exits: Vec<Exit>,
    /// How the player gets here from the start.
    pub reach: Reach,
}

/// The best way from the start to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    /// By plain exits.
    Plain,
    /// Only through a door, a secret passage or a move of the program's.
    Indirect,
    /// By no exit, and by no move that the main program spells out.
    None,
}

/// A way out of a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Exit {
    /// Which way.
    pub direction: Direction,
    /// The number in the data.
    pub code: i32,
    /// What that means.
    pub kind: ExitKind,
    /// The room that it leads to, if that is known.
    pub to: Option<u16>,
    /// The artifact that is its door.
    pub door: Option<u16>,
    /// The line of the main program that deals with a special exit.
    pub line: Option<u16>,
}

/// What an exit does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExitKind {
    /// It is a plain exit.
    Room,
    /// It leads through a door or gate.
    Door,
    /// It is a passage that has to be found.
    Secret,
    /// It ends the adventure.
    Home,
    /// The program decides.
    Special,
    /// It names no room, and the program does not look for it.
    Nowhere,
}

/// Anyone but the player.
#[derive(Debug, Serialize)]
pub struct Monster {
    /// From 1.
    pub number: u16,
    /// What the player calls it.
    pub name: String,
    /// What is shown at the first meeting.
    pub description: String,
    /// Where it starts, if that is a room.
    pub room: Option<u16>,
    /// The wounds that it can take.
    pub hardiness: i32,
    /// How quick it is.
    pub agility: i32,
    /// The artifact that it fights with.
    pub weapon: Option<u16>,
    /// All the numbers of its record.
    pub data: Vec<i32>,
}

/// A thing.
#[derive(Debug, Serialize)]
pub struct Artifact {
    /// From 1.
    pub number: u16,
    /// What the player calls it.
    pub name: String,
    /// What is shown when it is first seen.
    pub description: String,
    /// Such as `weapon` or `door`.
    pub kind: &'static str,
    /// In gold pieces.
    pub value: i32,
    /// In gronds.
    pub weight: i32,
    /// Where it starts, if that is a room.
    pub room: Option<u16>,
    /// Whether it is left out of what the room shows.
    pub hidden: bool,
    /// The artifact that it starts in.
    pub inside: Option<u16>,
    /// The monster that starts with it, or 0 for the player.
    pub carried_by: Option<u16>,
    /// The artifact that opens it, if it is a door.
    pub key: Option<u16>,
    /// All the numbers of its record.
    pub data: Vec<i32>,
}

/// A text that the program shows when something happens.
#[derive(Debug, Serialize)]
pub struct Effect {
    /// From 1.
    pub number: u16,
    /// What is shown.
    pub text: String,
}

/// Why a disk's world cannot be read.
#[derive(Debug, PartialEq, Eq)]
pub enum NoWorld {
    /// It has no EAMON.ROOMS.
    NoData,
    /// It has, but what is there is not as any version of Eamon keeps it.
    UnknownLayout(String),
}

impl fmt::Display for NoWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoData => f.write_str("no Eamon data: there is no file EAMON.ROOMS"),
            Self::UnknownLayout(cause) => {
                write!(f, "the Eamon data is damaged, or has a layout that is not known: {cause}")
            }
        }
    }
}

impl World {
    /// The room with this number.
    pub fn room(&self, number: u16) -> Option<&Room> {
        self.rooms.get(usize::from(number).checked_sub(1)?)
    }

    /// The artifact with this number.
    pub fn artifact(&self, number: u16) -> Option<&Artifact> {
        self.artifacts.iter().find(|artifact| artifact.number == number)
    }

    /// Every exit, with the room that has it.
    pub fn exits(&self) -> impl Iterator<Item = (&Room, &Exit)> {
        self.rooms.iter().flat_map(|room| room.exits.iter().map(move |exit| (room, exit)))
    }
}

impl Room {
    /// One of its exits as a layout takes it, if it leads to a room.
    pub fn link(&self, exit: &Exit) -> Option<Link> {
        let index = |number: u16| usize::from(number) - 1;
        Some(Link { from: index(self.number), direction: exit.direction, to: index(exit.to?) })
    }
}
