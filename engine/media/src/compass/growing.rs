//! The layout of a map that is drawn as it is walked.

use std::collections::HashSet;

use super::grid::{Cell, Link};

/// A cell for each of `count` rooms, given in the order in which they were found, as are the links.
///
/// A room goes beside the earlier room that is first linked to it. If that cell is taken, a row or column is opened for it,
/// so adding rooms and links at the end never changes which earlier room is north or west of which.
pub fn lay_out(count: usize, links: &[Link]) -> Vec<Cell> {
    let mut arrivals = vec![None; count];
    for &link in links.iter().filter(|link| link.is_among(count)) {
        let outward = if link.from < link.to { link } else { link.reversed() };
        arrivals[outward.to].get_or_insert(outward);
    }
    let (mut cells, mut taken) = (Vec::<Cell>::with_capacity(count), HashSet::new());
    for arrival in arrivals {
        let cell = match arrival {
            Some(link) if link.direction.is_vertical() => {
                let (from, step) = (cells[link.from], Cell::toward(link.direction));
                let slants = [step, Cell { x: -step.x, ..step }].map(|step| from + step);
                let free = slants.into_iter().find(|cell| !taken.contains(cell));
                free.unwrap_or_else(|| slants[0].or_nearest_free(&taken))
            }
            Some(link) => {
                let step = Cell::toward(link.direction);
                let wanted = cells[link.from] + step;
                if taken.contains(&wanted) {
                    open_line(&mut cells, wanted, step);
                    taken = cells.iter().copied().collect();
                }
                wanted
            }
            // A room that no exit led to stands apart.
            None => {
                let east = cells.iter().map(|cell| cell.x + 2).max().unwrap_or(0);
                Cell { x: east, y: cells.last().map_or(0, |cell| cell.y) }
            }
        };
        taken.insert(cell);
        cells.push(cell);
    }
    cells
}

/// Empties the row or column of `wanted`, by moving it and all beyond it one `step` on.
fn open_line(cells: &mut [Cell], wanted: Cell, step: Cell) {
    let step = if step.x == 0 { step } else { Cell { y: 0, ..step } };
    for cell in cells {
        let offset = *cell - wanted;
        if offset.x * step.x + offset.y * step.y >= 0 {
            *cell = *cell + step;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::grid::Direction::{self, *};
    use super::*;

    fn walk(ways: impl IntoIterator<Item = Direction>) -> Vec<Link> {
        (0..).zip(ways).map(|(from, direction)| Link { from, direction, to: from + 1 }).collect()
    }

    #[test]
    fn a_walk_that_crosses_itself_keeps_every_direction() {
        let links = walk([North, East, South, West]);
        let cells = lay_out(5, &links);
        assert_ne!(cells[0], cells[4]);
        for link in links {
            let span = cells[link.to] - cells[link.from];
            assert_eq!((span.x.signum(), span.y.signum()), link.direction.step());
        }
    }

    #[test]
    fn a_new_room_takes_a_free_cell_and_leaves_the_others_in_their_order() {
        let links = walk((0..60usize).map(|step| Direction::ALL[(step * step / 3 + step) % 10]));
        for count in 2..=60 {
            let (before, after) = (lay_out(count - 1, &links), lay_out(count, &links));
            assert_eq!(after.iter().collect::<HashSet<_>>().len(), count);
            let order = |cells: &[Cell], a: usize, b: usize| {
                (cells[a].x.cmp(&cells[b].x), cells[a].y.cmp(&cells[b].y))
            };
            for (a, b) in (0..count - 1).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert_eq!(order(&before, a, b), order(&after, a, b));
            }
        }
    }
}
