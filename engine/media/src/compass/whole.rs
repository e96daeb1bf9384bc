//! The layout of a finished map: each level is laid out by itself, and then put as near as it fits to the stairs that lead to it.

use std::collections::HashSet;

use super::grid::{Cell, Link};
use super::piece::Piece;

/// A level that does not fit within so many cells of its stairs goes where it keeps the map small.
const NEAR: i32 = 3;

/// A cell for each of `count` rooms, with the top row and the left column at 0.
///
/// One more room may change all of it.
pub fn lay_out_whole(count: usize, links: &[Link]) -> Vec<Cell> {
    let links: Vec<Link> = links.iter().copied().filter(|link| link.is_among(count)).collect();
    let (trusted, mut pieces) = (trusted(&links), Vec::<Piece>::new());
    for room in 0..count {
        if !pieces.iter().any(|piece| piece.rooms.contains(&room)) {
            pieces.push(Piece::grow(room, count, &trusted));
        }
    }
    // The largest first, since small ones fill the gaps.
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.rooms.len()));
    let mut sheet = Sheet { cells: vec![None; count], ..Sheet::default() };
    while !pieces.is_empty() {
        let is_joined = |piece: &Piece| !sheet.joins(piece, &links).is_empty();
        let piece = pieces.remove(pieces.iter().position(is_joined).unwrap_or(0));
        sheet.add(&piece, &links);
    }
    sheet.cells.iter().flatten().map(|&cell| cell - sheet.corners[0]).collect()
}

/// The links on the level that should be drawn straight: one for each wall of a room, and those that lead back first.
fn trusted(links: &[Link]) -> Vec<Link> {
    let all: HashSet<Link> = links.iter().copied().collect();
    let mut ranked: Vec<Link> = links.to_vec();
    ranked.retain(|link| !link.direction.is_vertical());
    ranked.sort_by_key(|link| (!all.contains(&link.reversed()), link.from.max(link.to)));
    let mut walls = HashSet::new();
    ranked.retain(|link| {
        let back = link.reversed();
        // An exit that arrives where another leaves says nothing of where its room lies.
        let is_crooked = !all.contains(&back)
            && links.iter().any(|it| (it.from, it.direction) == (back.from, back.direction));
        let ends = [(link.from, link.direction), (back.from, back.direction)];
        let is_free = !is_crooked && !ends.iter().any(|end| walls.contains(end));
        walls.extend(ends.into_iter().filter(|_| is_free));
        is_free
    });
    ranked
}

#[derive(Default)]
struct Sheet {
    cells: Vec<Option<Cell>>,
    /// By rooms and by links.
    taken: HashSet<Cell>,
    corners: [Cell; 2],
}

impl Sheet {
    /// The links from the sheet to a piece.
    fn joins(&self, piece: &Piece, links: &[Link]) -> Vec<Link> {
        let both_ways = links.iter().flat_map(|link| [*link, link.reversed()]);
        both_ways
            .filter(|link| self.cells[link.from].is_some() && piece.rooms.contains(&link.to))
            .collect()
    }

    fn add(&mut self, piece: &Piece, links: &[Link]) {
        let paths =
            piece.links.iter().flat_map(|it| piece.cell(it.from).between(piece.cell(it.to)));
        let shape: Vec<Cell> = piece.rooms.iter().map(|&it| piece.cell(it)).chain(paths).collect();
        let (joins, corners) = (self.joins(piece, links), bounds(shape.iter().copied()));
        let fits = |shift: &Cell| !shape.iter().any(|&cell| self.taken.contains(&(cell + *shift)));
        let ends = |link: &Link, shift: Cell| {
            (self.cells[link.from].unwrap_or_default(), piece.cell(link.to) + shift)
        };
        let grown =
            |shift: Cell| bounds(self.corners.into_iter().chain(corners.map(|it| it + shift)));
        let cost = |shift: &Cell| {
            let strain = joins.iter().map(|link| {
                let (from, to) = ends(link, *shift);
                let is_blocked = from.between(to).any(|cell| self.taken.contains(&cell));
                let astray = (to - from - Cell::toward(link.direction)).length();
                ((to - from).length() + astray + 6 * i32::from(is_blocked)).min(12)
            });
            let [low, high] = grown(*shift);
            let size = high - low;
            2 * strain.sum::<i32>() + size.length() + size.reach()
        };
        let near = joins.iter().flat_map(|link| {
            let (from, to) = ends(link, Cell::default());
            (1..=NEAR).flat_map(move |radius| (from - to).ring(radius))
        });
        let [low, high] = [self.corners[0] - corners[1], self.corners[1] - corners[0]];
        let anywhere = (low.y - 1..=high.y + 1)
            .rev()
            .flat_map(|y| (low.x - 1..=high.x + 1).map(move |x| Cell { x, y }));
        let shift = near.filter(fits).min_by_key(cost);
        let shift = shift.or_else(|| anywhere.filter(fits).min_by_key(cost)).unwrap_or_default();

        let stairs = joins.iter().map(|link| ends(link, shift));
        let stairs: Vec<_> = stairs.filter(|&(from, to)| (to - from).reach() <= NEAR).collect();
        self.corners =
            if self.taken.is_empty() { corners.map(|it| it + shift) } else { grown(shift) };
        self.taken.extend(stairs.into_iter().flat_map(|(from, to)| from.between(to)));
        self.taken.extend(shape.iter().map(|&cell| cell + shift));
        for &room in &piece.rooms {
            self.cells[room] = Some(piece.cell(room) + shift);
        }
    }
}

/// The north-west and south-east corners.
fn bounds(cells: impl Iterator<Item = Cell>) -> [Cell; 2] {
    let widen = |[low, high]: [Cell; 2], [cell, _]: [Cell; 2]| {
        let low = Cell { x: low.x.min(cell.x), y: low.y.min(cell.y) };
        [low, Cell { x: high.x.max(cell.x), y: high.y.max(cell.y) }]
    };
    cells.map(|cell| [cell; 2]).reduce(widen).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::super::grid::Direction::{self, *};
    use super::*;

    fn both_ways(exits: &[(usize, Direction, usize)]) -> Vec<Link> {
        let links = exits.iter().map(|&(from, direction, to)| Link { from, direction, to });
        links.flat_map(|link| [link, link.reversed()]).collect()
    }

    fn assert_true_to_the_compass(count: usize, links: &[Link]) {
        let cells = lay_out_whole(count, links);
        assert_eq!(cells.iter().collect::<HashSet<_>>().len(), count);
        for link in links {
            let (from, to) = (cells[link.from], cells[link.to]);
            assert_eq!(((to - from).x.signum(), (to - from).y.signum()), link.direction.step());
            assert!(!from.between(to).any(|cell| cells.contains(&cell)));
        }
    }

    #[test]
    fn a_loop_with_unequal_sides_closes_by_stretching() {
        let ring = [(0, East, 1), (1, East, 2), (2, South, 3), (3, West, 4), (4, North, 0)];
        assert_true_to_the_compass(5, &both_ways(&ring));
    }

    #[test]
    fn branches_that_would_meet_are_drawn_apart() {
        let forks = [(0, East, 1), (1, South, 2), (0, South, 3), (3, East, 4), (4, Down, 5)];
        assert_true_to_the_compass(5, &both_ways(&forks[..4]));
        assert_eq!(lay_out_whole(7, &both_ways(&forks)).iter().collect::<HashSet<_>>().len(), 7);
    }

    #[test]
    fn no_maze_puts_two_rooms_in_one_cell() {
        for seed in 1..20 {
            let link = |n: usize| Link {
                from: n % 30,
                direction: Direction::ALL[n * n * seed / 7 % 10],
                to: (n * seed + n / 3) % 32,
            };
            let cells = lay_out_whole(30, &(0..90).map(link).collect::<Vec<_>>());
            assert_eq!(cells.iter().collect::<HashSet<_>>().len(), 30);
        }
    }
}
