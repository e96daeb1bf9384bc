//! Rooms that exits on the level join, laid out so that each exit points its true way.
//!
//! An exit is a rule for each axis: "B is at least one east of A", or "B is neither east nor west of A". Keeping a new rule pushes
//! rooms along the older ones, and a push that comes back round shows that the rules contradict each other, as in a maze.

use std::collections::{HashMap, HashSet, VecDeque};

use super::grid::{Cell, Link};

/// How many cells are looked at before overlaps are settled by simply moving rooms aside.
const MOST_WORK: usize = 1_000_000;
const OVERLAP_COST: usize = 8;
const CROSSING_COST: usize = 5;

/// `position[high] >= position[low] + gap`.
#[derive(Clone, Copy)]
struct Rule {
    low: usize,
    high: usize,
    gap: i32,
}

#[derive(Clone)]
struct Axis {
    positions: Vec<i32>,
    rules: Vec<Rule>,
}

impl Axis {
    /// With one more rule, kept by pushing rooms forward or else back. `None` if it cannot be kept.
    fn with(&self, rule: Rule, forward: bool) -> Option<Self> {
        let mut axis = self.clone();
        axis.rules.push(rule);
        let (sign, fixed) = if forward { (1, rule.low) } else { (-1, rule.high) };
        let mut moved = VecDeque::from([fixed]);
        while let Some(room) = moved.pop_front() {
            for &Rule { low, high, gap } in &axis.rules {
                let (pusher, pushed) = if forward { (low, high) } else { (high, low) };
                if pusher == room && axis.positions[high] < axis.positions[low] + gap {
                    if pushed == fixed {
                        return None;
                    }
                    axis.positions[pushed] = axis.positions[pusher] + sign * gap;
                    if !moved.contains(&pushed) {
                        moved.push_back(pushed);
                    }
                }
            }
        }
        Some(axis)
    }

    /// The same, by whichever push leaves the links shorter.
    fn with_least_stretch(&self, rule: Rule, links: &[Link]) -> Option<Self> {
        let stretch = |axis: &Self| -> i32 {
            links.iter().map(|it| (axis.positions[it.to] - axis.positions[it.from]).abs()).sum()
        };
        [self.with(rule, true)?, self.with(rule, false)?].into_iter().min_by_key(stretch)
    }
}

/// A room that lies on another room, or on the link between two.
#[derive(Clone, Copy)]
struct Overlap {
    room: usize,
    ends: [usize; 2],
}

#[derive(Clone)]
pub(super) struct Piece {
    axes: [Axis; 2],
    pub rooms: Vec<usize>,
    /// Those that point their true way.
    pub links: Vec<Link>,
}

impl Piece {
    /// All the rooms that `links` join to `first`. Earlier links win over later ones that contradict them.
    pub fn grow(first: usize, count: usize, links: &[Link]) -> Self {
        let axis = Axis { positions: vec![0; count], rules: Vec::new() };
        let mut piece = Self { axes: [axis.clone(), axis], rooms: vec![first], links: Vec::new() };
        let (mut waiting, mut is_in) = (links.to_vec(), vec![false; count]);
        is_in[first] = true;
        while let Some(next) = waiting.iter().position(|link| is_in[link.from] || is_in[link.to]) {
            let link = waiting.remove(next);
            let link = if is_in[link.from] { link } else { link.reversed() };
            if !std::mem::replace(&mut is_in[link.to], true) {
                let cell = piece.cell(link.from) + Cell::toward(link.direction);
                piece.place(link.to, cell);
                piece.rooms.push(link.to);
            }
            piece = piece.with_link(link).unwrap_or(piece);
        }
        piece.untangled()
    }

    pub fn cell(&self, room: usize) -> Cell {
        Cell { x: self.axes[0].positions[room], y: self.axes[1].positions[room] }
    }

    fn place(&mut self, room: usize, cell: Cell) {
        (self.axes[0].positions[room], self.axes[1].positions[room]) = (cell.x, cell.y);
    }

    fn with_link(&self, link: Link) -> Option<Self> {
        let mut piece = self.clone();
        piece.links.push(link);
        for (axis, step) in piece.axes.iter_mut().zip(<[i32; 2]>::from(link.direction.step())) {
            let (low, high) = if step < 0 { (link.to, link.from) } else { (link.from, link.to) };
            *axis = axis.with_least_stretch(Rule { low, high, gap: step.abs() }, &piece.links)?;
            if step == 0 {
                let level = Rule { low: high, high: low, gap: 0 };
                *axis = axis.with_least_stretch(level, &piece.links)?;
            }
        }
        Some(piece)
    }

    /// Stretches links until nothing overlaps, by the cheapest stretch each time.
    fn untangled(mut self) -> Self {
        let (mut work, mut hopeless) = (0, 0);
        while work < MOST_WORK
            && let Some(&overlap) = self.judge().0.get(hopeless)
        {
            let judged = self.ways_round(overlap).map(|piece| (piece.judge().1, piece));
            match judged.inspect(|(cost, _)| work += cost).min_by_key(|(cost, _)| *cost) {
                Some((_, better)) => self = better,
                None => (hopeless, work) = (hopeless + 1, work + self.rooms.len()),
            }
        }
        let mut taken: HashSet<Cell> = self.rooms.iter().map(|&room| self.cell(room)).collect();
        let mut seen = HashSet::new();
        for room in self.rooms.clone() {
            if !seen.insert(self.cell(room)) {
                self.place(room, self.cell(room).or_nearest_free(&taken));
                taken.insert(self.cell(room));
            }
        }
        self
    }

    /// The layouts that have the room wholly to one side of what it overlaps.
    fn ways_round(&self, Overlap { room, ends }: Overlap) -> impl Iterator<Item = Self> {
        (0..8).filter_map(move |way| {
            let (index, is_before, forward) = (way & 1, way & 2 != 0, way & 4 != 0);
            let mut piece = self.clone();
            for end in ends {
                let (low, high) = if is_before { (room, end) } else { (end, room) };
                piece.axes[index] = piece.axes[index].with(Rule { low, high, gap: 1 }, forward)?;
            }
            Some(piece)
        })
    }

    /// What overlaps, and how bad the layout is.
    fn judge(&self) -> (Vec<Overlap>, usize) {
        let (mut overlaps, mut occupants) = (Vec::new(), HashMap::new());
        for &room in &self.rooms {
            let earlier = occupants.insert(self.cell(room), room);
            overlaps.extend(earlier.map(|other| Overlap { room, ends: [other; 2] }));
        }
        let (mut passed, mut cost) = (HashSet::new(), self.rooms.len());
        for link in &self.links {
            for cell in self.cell(link.from).between(self.cell(link.to)) {
                let ends = [link.from, link.to];
                overlaps.extend(occupants.get(&cell).map(|&room| Overlap { room, ends }));
                cost += if passed.insert(cell) { 1 } else { CROSSING_COST };
            }
        }
        cost += OVERLAP_COST * overlaps.len();
        (overlaps, cost)
    }
}
