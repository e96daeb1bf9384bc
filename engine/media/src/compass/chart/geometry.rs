//! Where on the sheet rooms and exits are, in pixels.

use super::super::grid::{Cell, Direction};

pub const ROOM: Point = (136.0, 84.0);
pub const PITCH: Point = (208.0, 144.0);
/// The centre of the room in the top left cell.
const FIRST: Point = (140.0, 210.0);
/// A line keeps so far from a room that it passes.
const CLEARANCE: f32 = 5.0;
const SAMPLES_A_CELL: usize = 16;

pub type Point = (f32, f32);

pub fn centre(cell: Cell) -> Point {
    (FIRST.0 + cell.x as f32 * PITCH.0, FIRST.1 + cell.y as f32 * PITCH.1)
}

/// The cell whose room, with some clearance, would cover a point.
fn covering((x, y): Point) -> Option<Cell> {
    let cell = Cell {
        x: ((x - FIRST.0) / PITCH.0).round() as i32,
        y: ((y - FIRST.1) / PITCH.1).round() as i32,
    };
    let middle = centre(cell);
    let is_within = |offset: f32, size: f32| offset.abs() < size / 2.0 + CLEARANCE;
    (is_within(x - middle.0, ROOM.0) && is_within(y - middle.1, ROOM.1)).then_some(cell)
}

/// Where an exit meets its room's wall, and which way it leaves.
#[derive(Clone, Copy)]
pub struct Port {
    pub at: Point,
    pub heading: Point,
}

impl Port {
    /// Up leaves by the top wall and down by the bottom, off centre.
    pub fn of(cell: Cell, direction: Direction) -> Self {
        let (x, y) = direction.step();
        let (x, y, middle) = (x as f32, y as f32, centre(cell));
        let (along, lean) = if direction.is_vertical() { (0.62, 0.0) } else { (1.0, x) };
        let length = lean.hypot(y);
        Self {
            at: (middle.0 + x * along * ROOM.0 / 2.0, middle.1 + y * ROOM.1 / 2.0),
            heading: (lean / length, y / length),
        }
    }

    pub fn ahead(self, distance: f32) -> Point {
        (self.at.0 + self.heading.0 * distance, self.at.1 + self.heading.1 * distance)
    }
}

/// A cubic Bézier curve from one port to another. It is straight if they face each other.
pub struct Curve(pub [Point; 4]);

impl Curve {
    /// The first that touches no room, of a gentle curve and some wider ones.
    pub fn between(from: Port, to: Port, is_room: impl Fn(Cell) -> bool) -> Option<Self> {
        let distance = (to.at.0 - from.at.0).hypot(to.at.1 - from.at.1);
        let samples = SAMPLES_A_CELL * (2 + (distance / PITCH.1) as usize);
        let is_clear = |curve: &Self| {
            let points = (1..samples).map(|index| curve.at(index as f32 / samples as f32));
            let is_at_an_end = |(x, y): Point| {
                [from, to].iter().any(|port| {
                    let (across, down) = (x - port.at.0, y - port.at.1);
                    across * port.heading.0 + down * port.heading.1 >= 0.0
                        && across.hypot(down) < 30.0
                })
            };
            points.filter(|&point| !is_at_an_end(point)).filter_map(covering).all(|it| !is_room(it))
        };
        let pulls = [(distance / 2.5).min(45.0), 70.0, 110.0];
        let curve = |pull| Self([from.at, from.ahead(pull), to.ahead(pull), to.at]);
        pulls.into_iter().map(curve).find(is_clear)
    }

    pub fn at(&self, t: f32) -> Point {
        let u = 1.0 - t;
        let weights = [u * u * u, 3.0 * u * u * t, 3.0 * u * t * t, t * t * t];
        let add = |sum: Point, (point, weight): (&Point, f32)| {
            (sum.0 + point.0 * weight, sum.1 + point.1 * weight)
        };
        self.0.iter().zip(weights).fold((0.0, 0.0), add)
    }
}
