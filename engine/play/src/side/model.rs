//! The character and the map, as data.

use serde::Serialize;
use trapdoor_media::compass::Direction;

/// What is shown beside the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Side {
    /// Who is playing, or a game's score.
    pub character: Option<Sheet>,
    /// Where they have been.
    pub map: Option<Map>,
}

/// A character as they are now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sheet {
    /// Empty in a game whose player has none.
    pub name: String,
    /// Each with what it is called.
    pub facts: Vec<(String, String)>,
    /// What they carry and wear.
    pub carried: Vec<String>,
}

/// The rooms that have been visited.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Map {
    /// In the order of their first visits.
    pub rooms: Vec<MapRoom>,
    /// The ways that have been taken.
    pub links: Vec<MapLink>,
    /// The place among the rooms of the one that the player is in.
    pub here: usize,
}

/// A room, in a cell of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MapRoom {
    /// Grows to the east.
    pub x: i32,
    /// Grows to the south.
    pub y: i32,
    /// What the game calls it.
    pub name: String,
    /// The key words of that.
    pub label: String,
    /// What the player wrote on it. It may be empty.
    pub note: String,
    /// The exits that its name lists, and that have not been taken.
    pub untried: Vec<Way>,
}

/// A way between two of a map's rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct MapLink {
    /// Where it was first taken from.
    pub from: usize,
    /// Where it led.
    pub to: usize,
    /// How it leaves `from`.
    pub way: Way,
    /// How it leaves `to`, if it has been taken back.
    pub back: Option<Way>,
}

/// How a room is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "a direction's name says it all")]
pub enum Way {
    North,
    South,
    East,
    West,
    Up,
    Down,
    NorthEast,
    NorthWest,
    SouthEast,
    SouthWest,
    /// By a door, a spell or a fall.
    Other,
}

impl From<Option<Direction>> for Way {
    fn from(direction: Option<Direction>) -> Self {
        match direction {
            Some(Direction::North) => Self::North,
            Some(Direction::South) => Self::South,
            Some(Direction::East) => Self::East,
            Some(Direction::West) => Self::West,
            Some(Direction::Up) => Self::Up,
            Some(Direction::Down) => Self::Down,
            Some(Direction::NorthEast) => Self::NorthEast,
            Some(Direction::NorthWest) => Self::NorthWest,
            Some(Direction::SouthEast) => Self::SouthEast,
            Some(Direction::SouthWest) => Self::SouthWest,
            None => Self::Other,
        }
    }
}

impl Way {
    pub(super) fn direction(self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| Self::from(Some(direction)) == self)
    }
}
