//! Directions, exits and cells.

use std::collections::HashSet;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A way out of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Direction {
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
}

/// The name, abbreviation and step of each direction.
const FACTS: [(&str, &str, (i32, i32)); 10] = [
    ("north", "N", (0, -1)),
    ("south", "S", (0, 1)),
    ("east", "E", (1, 0)),
    ("west", "W", (-1, 0)),
    ("up", "U", (1, -1)),
    ("down", "D", (-1, 1)),
    ("northeast", "NE", (1, -1)),
    ("northwest", "NW", (-1, -1)),
    ("southeast", "SE", (1, 1)),
    ("southwest", "SW", (-1, 1)),
];

impl Direction {
    /// The six of every game, and then the diagonals.
    pub const ALL: [Self; 10] = [
        Self::North,
        Self::South,
        Self::East,
        Self::West,
        Self::Up,
        Self::Down,
        Self::NorthEast,
        Self::NorthWest,
        Self::SouthEast,
        Self::SouthWest,
    ];

    /// The direction that a word or its abbreviation names, in either case.
    pub fn parse(word: &str) -> Option<Self> {
        let is_named = |way: &Self| {
            word.eq_ignore_ascii_case(way.name()) || word.eq_ignore_ascii_case(way.short())
        };
        Self::ALL.into_iter().find(is_named)
    }

    /// Such as `northeast`.
    pub fn name(self) -> &'static str {
        FACTS[self as usize].0
    }

    /// Such as `NE`.
    pub fn short(self) -> &'static str {
        FACTS[self as usize].1
    }

    /// How far east and south it leads on a map, where up and down are drawn aslant.
    pub fn step(self) -> (i32, i32) {
        FACTS[self as usize].2
    }

    /// The way back.
    pub fn opposite(self) -> Self {
        Self::ALL[if self <= Self::Down { self as usize ^ 1 } else { 15 - self as usize }]
    }

    /// Whether it is up or down.
    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}

/// An exit. Rooms are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    /// The room that has it.
    pub from: usize,
    /// Which way it is.
    pub direction: Direction,
    /// The room that it leads to.
    pub to: usize,
}

impl Link {
    /// The exit that would lead straight back.
    pub fn reversed(self) -> Self {
        Self { from: self.to, direction: self.direction.opposite(), to: self.from }
    }

    /// Whether it joins two different rooms of the first `count`.
    pub(super) fn is_among(&self, count: usize) -> bool {
        self.from != self.to && self.from.max(self.to) < count
    }
}

/// A place on the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Grows to the east.
    pub x: i32,
    /// Grows to the south.
    pub y: i32,
}

impl Cell {
    pub(super) fn toward(direction: Direction) -> Self {
        let (x, y) = direction.step();
        Self { x, y }
    }

    pub(super) fn times(self, factor: i32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    /// How many steps along rows and columns it is from the origin.
    pub(super) fn length(self) -> i32 {
        self.x.abs() + self.y.abs()
    }

    /// How many steps it is from the origin, if diagonal ones count too.
    pub(super) fn reach(self) -> i32 {
        self.x.abs().max(self.y.abs())
    }

    /// The cells that a straight line to `end` passes through, without its ends.
    pub(super) fn between(self, end: Self) -> impl Iterator<Item = Self> {
        let (span, steps) = (end - self, (end - self).reach());
        let part = move |whole: i32, step: i32| (2 * whole * step + steps).div_euclid(2 * steps);
        (1..steps).map(move |step| self + Self { x: part(span.x, step), y: part(span.y, step) })
    }

    /// The cells that are `radius` steps away.
    pub(super) fn ring(self, radius: i32) -> impl Iterator<Item = Self> {
        let row = move |y: i32| {
            let stride = if y.abs() == radius { 1 } else { 2 * radius as usize };
            (-radius..=radius).step_by(stride).map(move |x| self + Self { x, y })
        };
        (-radius..=radius).flat_map(row)
    }

    /// This cell, or else the nearest that is not taken.
    pub(super) fn or_nearest_free(self, taken: &HashSet<Self>) -> Self {
        let best = |radius| {
            let free = self.ring(radius).filter(|cell| !taken.contains(cell));
            free.min_by_key(|&cell| (cell - self).length())
        };
        (0..).find_map(best).expect("the grid has no end")
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opposite_direction_takes_the_step_back() {
        for way in Direction::ALL {
            assert_eq!(Cell::toward(way) + Cell::toward(way.opposite()), Cell::default());
            assert_eq!(way.is_vertical(), way.opposite().is_vertical());
            assert_eq!(Direction::parse(&way.short().to_lowercase()), Some(way));
        }
    }
}
