//! The way from an entrance to a state, as what was typed.

use std::rc::Rc;

/// A line without its RETURN, or a key.
pub type Typed = Rc<[u8]>;

/// One turn, and enough of its circumstances to tell whether a shorter game has kept in step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub typed: Typed,
    pub is_line: bool,
    /// Whether the disks are to be seen to though the game has not asked for one.
    pub is_attended: bool,
    /// The place of the wait that it answered.
    pub place: u64,
    /// The game's number for the room, or 0.
    pub room: u16,
    pub was_fighting: bool,
}

impl Move {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.typed).replace('\r', "")
    }
}

/// Trails share their beginnings.
#[derive(Clone)]
pub struct Trail {
    pub entrance: usize,
    pub length: usize,
    last: Option<Rc<Leg>>,
}

struct Leg {
    before: Option<Rc<Leg>>,
    moves: Vec<Move>,
}

/// A long chain is let go a leg at a time, not by recursion.
impl Drop for Leg {
    fn drop(&mut self) {
        let mut before = self.before.take();
        while let Some(mut leg) = before.and_then(Rc::into_inner) {
            before = leg.before.take();
        }
    }
}

impl Trail {
    pub fn at(entrance: usize) -> Self {
        Self { entrance, length: 0, last: None }
    }

    pub fn then(&self, moves: Vec<Move>) -> Self {
        let length = self.length + moves.len();
        let last = Some(Rc::new(Leg { before: self.last.clone(), moves }));
        Self { entrance: self.entrance, length, last }
    }

    pub fn moves(&self) -> Vec<Move> {
        let legs: Vec<_> =
            std::iter::successors(self.last.as_deref(), |leg| leg.before.as_deref()).collect();
        legs.iter().rev().flat_map(|leg| leg.moves.iter().cloned()).collect()
    }
}
