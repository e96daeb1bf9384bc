//! Draws a map's rooms and the lines between them.

use super::canvas::{Canvas, Drawing, Ink, flow, inked};
use super::model::{Map, MapLink, MapRoom, Way};

/// The size of a room and of its cell, which has a gap to the east and south.
#[derive(Clone, Copy)]
struct Scale {
    room: (i32, i32),
    cell: (i32, i32),
}

/// The largest first. In the last two, a label lies in its frame.
const SCALES: [Scale; 4] =
    [Scale { room: (14, 4), cell: (17, 5) }, Scale { room: (11, 4), cell: (13, 5) }, WIDE, NARROW];
const WIDE: Scale = Scale { room: (14, 2), cell: (17, 3) };
const NARROW: Scale = Scale { room: (11, 2), cell: (13, 3) };
/// For each side of a room: its direction, the line that meets it, and their joint in a box and in a flat frame.
const JOINTS: [((i32, i32), char, [char; 2]); 4] = [
    ((0, -1), '│', ['┴', '┴']),
    ((0, 1), '│', ['┬', '┬']),
    ((-1, 0), '─', ['┤', '┬']),
    ((1, 0), '─', ['├', '┬']),
];
/// With fewer cells across, the rooms around the player's are not all seen.
const LEAST_CELLS: i32 = 3;

struct Chart<'a> {
    map: &'a Map,
    canvas: Canvas,
    scale: Scale,
    /// Where cell 0, 0 begins.
    origin: (i32, i32),
}

/// All of the map in the largest scale that has room for it, or else what lies around the player.
pub(super) fn draw(map: &Map, width: usize, height: usize) -> Drawing {
    let (canvas, size) = (Canvas::new(width, height), (width as i32, height as i32));
    let Some(here) = map.rooms.get(map.here) else { return canvas.0 };
    let span = |place: fn(&MapRoom) -> i32| {
        let places = || map.rooms.iter().map(place);
        (places().min().unwrap_or(0), places().max().unwrap_or(0))
    };
    let (across, down) = (span(|room| room.x), span(|room| room.y));
    let fits = |Scale { cell, .. }: Scale| {
        cell.0 * LEAST_CELLS.max(across.1 - across.0 + 1) <= size.0
            && cell.1 * LEAST_CELLS.max(down.1 - down.0 + 1) < size.1
    };
    let otherwise = if size.0 >= 5 * WIDE.cell.0 { WIDE } else { NARROW };
    let scale = SCALES.into_iter().find(|&scale| fits(scale)).unwrap_or(otherwise);
    let start = |(low, high): (i32, i32), here: i32, room: i32, cell: i32, size: i32| {
        // The marks of exits lie just outside the outermost rooms.
        let (first, last) = (1 - low * cell, size - 1 - room - high * cell);
        if first <= last {
            (first + last) / 2
        } else {
            ((size - room) / 2 - here * cell).clamp(last, first)
        }
    };
    let x = start(across, here.x, scale.room.0, scale.cell.0, size.0);
    let y = start(down, here.y, scale.room.1, scale.cell.1, size.1);
    let mut chart = Chart { map, canvas, scale, origin: (x, y) };
    map.links.iter().for_each(|link| chart.link(link));
    for (number, (room, is_on_level)) in map.rooms.iter().zip(level(map)).enumerate() {
        let ink = if is_on_level { Ink::Plain } else { Ink::Dim };
        chart.room(room, if number == map.here { Ink::Here } else { ink });
    }
    chart.canvas.0
}

/// For each room, whether the player can walk there by the compass alone.
fn level(map: &Map) -> Vec<bool> {
    let is_flat = |way: Way| way.direction().is_some_and(|direction| !direction.is_vertical());
    let (mut reached, mut next) = (vec![false; map.rooms.len()], vec![map.here]);
    while let Some(room) = next.pop() {
        if reached.get_mut(room).is_some_and(|it| !std::mem::replace(it, true)) {
            let links =
                map.links.iter().filter(|link| is_flat(link.way) || link.back.is_some_and(is_flat));
            next.extend(
                links
                    .filter(|link| link.from == room || link.to == room)
                    .map(|link| link.from + link.to - room),
            );
        }
    }
    reached
}

impl Chart<'_> {
    fn corner(&self, room: &MapRoom) -> (i32, i32) {
        (self.origin.0 + room.x * self.scale.cell.0, self.origin.1 + room.y * self.scale.cell.1)
    }

    /// The place just outside a room in the direction of a step, or its middle.
    fn beside(&self, room: &MapRoom, step: (i32, i32)) -> (i32, i32) {
        let ((x, y), Scale { room: (width, height), cell }) = (self.corner(room), self.scale);
        let along = |step: i32, size: i32| [-1, (size - 1) / 2, size][(step + 1) as usize];
        // Both slants through a gap take the same place in it.
        let slant = if step.1 == 0 { 0 } else { [width + 2 - cell.0, 0, 1][(step.0 + 1) as usize] };
        (x + along(step.0, width) + slant, y + along(step.1, height))
    }

    fn link(&mut self, link: &MapLink) {
        let Some((from, to)) = self.map.rooms.get(link.from).zip(self.map.rooms.get(link.to))
        else {
            return;
        };
        let span = (to.x - from.x, to.y - from.y);
        let step = (span.0.signum(), span.1.signum());
        let ways = || [(link.way, 1)].into_iter().chain(link.back.map(|back| (back, -1)));
        let is_stairs = ways().any(|(way, _)| matches!(way, Way::Up | Way::Down));
        let is_true = !is_stairs
            && ways().any(|(way, sign)| {
                way.direction().is_some_and(|it| it.step() == (sign * step.0, sign * step.1))
            });
        let (start, end) = (self.beside(from, step), self.beside(to, (-step.0, -step.1)));
        let is_between = |room: &MapRoom| {
            let offset = (room.x - from.x, room.y - from.y);
            (offset.0.signum(), offset.1.signum()) == step
                && offset.0.abs() + offset.1.abs() < span.0.abs() + span.1.abs()
        };
        let is_straight = match span {
            (-1..=1, -1..=1) => true,
            (0, _) | (_, 0) => !self.map.rooms.iter().any(is_between),
            _ => false,
        };
        let symbol = match step {
            _ if !is_true => '·',
            (0, _) => '│',
            (_, 0) => '─',
            (1, 1) | (-1, -1) => '╲',
            _ => '╱',
        };
        // All the long ways at once would be a tangle, so most show only where they begin.
        let is_of_interest =
            [link.from, link.to].contains(&self.map.here) || span.0.abs() + span.1.abs() <= 3;
        let start = match is_straight {
            true => self.line(start, end, symbol),
            false if is_of_interest => self.detour(from, to, step),
            false => {
                self.line(end, end, if is_stairs { '↕' } else { '·' });
                self.line(start, start, '·')
            }
        };
        if is_stairs {
            self.canvas.put(start.0, start.1, '↕', Ink::Plain);
        }
    }

    /// Dots that keep to the gaps between the rooms. Gives their start.
    fn detour(&mut self, from: &MapRoom, to: &MapRoom, step: (i32, i32)) -> (i32, i32) {
        let (leaves, arrives) = if step.1 == 0 { (-1, -1) } else { (step.1, -step.1) };
        let toward = if step.0 == 0 { 1 } else { step.0 };
        let (start, end) = (self.beside(from, (0, leaves)), self.beside(to, (0, arrives)));
        // The middle of a side is for north and south.
        let (start, end) = (
            (start.0 + 3 * toward, start.1),
            (end.0 + 3 * if step.0 == 0 { 1 } else { -toward }, end.1),
        );
        let gap = self.beside(from, (toward, 1)).0;
        for leg in [start, (gap, start.1), (gap, end.1), end].windows(2) {
            self.line(leg[0], leg[1], '·');
        }
        start
    }

    /// A straight line, or one place. Dots give way to whatever is there. Gives its start.
    fn line(&mut self, start: (i32, i32), end: (i32, i32), symbol: char) -> (i32, i32) {
        let span = |from: i32, to: i32| from.min(to)..=from.max(to);
        let places = span(start.0, end.0).flat_map(|x| span(start.1, end.1).map(move |y| (x, y)));
        for (x, y) in places {
            let Some(cell) = self.canvas.at(x, y) else {
                continue;
            };
            *cell = match (cell.0, symbol) {
                (' ', '·') => (symbol, Ink::Dim),
                (_, '·') | ('↕', _) => *cell,
                ('╱', '╲') | ('╲', '╱') => ('╳', Ink::Plain),
                _ => (symbol, Ink::Plain),
            };
        }
        start
    }

    fn room(&mut self, room: &MapRoom, ink: Ink) {
        for direction in room.untried.iter().filter_map(|way| way.direction()) {
            let (x, y) = self.beside(room, direction.step());
            let symbol = match Way::from(Some(direction)) {
                Way::Up => '↑',
                Way::Down => '↓',
                _ => '?',
            };
            self.canvas
                .at(x, y)
                .into_iter()
                .filter(|cell| " ·".contains(cell.0))
                .for_each(|cell| *cell = (symbol, Ink::Note));
        }
        let ((x, y), (width, height)) = (self.corner(room), self.scale.room);
        let inside = (width - 2) as usize;
        let (rule, space) = ("─".repeat(inside), " ".repeat(inside));
        (y..y + height).for_each(|y| self.canvas.write(x, y, &format!("│{space}│"), ink));
        self.canvas.write(x, y, &format!("┌{rule}┐"), ink);
        self.canvas.write(x, y + height - 1, &format!("└{rule}┘"), ink);
        for (step, line, joints) in JOINTS {
            let outside = self.beside(room, step);
            if self.canvas.at(outside.0, outside.1).is_some_and(|cell| cell.0 == line) {
                let joint = joints[usize::from(height == 2)];
                self.canvas.put(outside.0 - step.0, outside.1 - step.1, joint, ink);
            }
        }
        for (y, line) in (y + (height - 2) / 2..).zip(label_lines(&room.label, inside, 2)) {
            self.canvas.write(x + (width - line.len() as i32) / 2, y, &line, ink);
        }
        if !room.note.is_empty() {
            self.canvas.put(x + width - 1, y, '*', Ink::Note);
        }
    }
}

/// One that is too long loses what follows its noun, and then what comes before it.
pub(super) fn label_lines(label: &str, width: usize, height: usize) -> Vec<String> {
    const LINKS: &str = "of in on at to by near beside before between from into and";
    // These mean nothing without what follows them.
    const PARTS: &str = "north south east west side edge end top bottom middle base foot front behind entrance section part";
    let is_among = |word: &str, list: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let set = |words: &[&str]| {
        let rows = flow(&[inked(&words.join(" "), Ink::Plain)], 1, width).into_iter();
        rows.map(|row| row.into_iter().map(|cell| cell.0).collect()).collect::<Vec<String>>()
    };
    let mut words = Vec::new();
    for word in label.split(' ') {
        let parts = word.split_inclusive(|letter| word.len() > width && "-/".contains(letter));
        words.extend(parts);
    }
    while set(&words).len() > height {
        let link = words.iter().rposition(|word| is_among(word, LINKS));
        let (kept, last) = (link.map_or(0, |at| at + 1), words.len() - 1);
        match link {
            // A bearing, such as N/S.
            _ if last > 0 && words[last].contains('/') && words[last].len() < 8 => {
                words.truncate(last)
            }
            Some(at @ 1..) if words[at] != "and" && !is_among(words[at - 1], PARTS) => {
                words.truncate(at)
            }
            Some(at) if words[at] != "and" && kept < last && kept <= 2 => drop(words.remove(kept)),
            None if last > 1 && is_among(words[0], PARTS) => drop(words.remove(1)),
            _ => drop(words.remove(0)),
        }
        if words.len() > 1 && is_among(words[0], LINKS) {
            words.remove(0);
        }
    }
    let mut lines = set(&words);
    lines.resize(height, String::new());
    lines[0].get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    lines
}
