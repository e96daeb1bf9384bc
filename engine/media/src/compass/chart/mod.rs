//! A finished map as an SVG picture.
//!
//! An exit is a line if one can be drawn clear of the rooms. Otherwise, as on a paper map, it ends in a tag with the number
//! of the room that it leads to. So a maze adds tags, and never a tangle.

mod geometry;
mod key;
mod pen;

use std::collections::HashSet;

use super::Link;
use super::grid::{Cell, Direction};
use super::whole::lay_out_whole;
use geometry::{Curve, PITCH, Port, ROOM, centre};
use key::draw_key;
use pen::{Pen, escape, wrap};

const STYLE: &str = include_str!("style.css");
/// A line that bends is drawn only between rooms that are no more cells apart than this.
const LONGEST_CURVE: i32 = 3;
const NARROWEST: f32 = 1000.0;

/// A map to draw.
pub struct Chart {
    /// Its heading.
    pub title: String,
    /// Its rooms.
    pub places: Vec<Place>,
    /// Its exits.
    pub ways: Vec<Way>,
}

/// A room.
#[derive(Default)]
pub struct Place {
    /// Its number, by which tags name it.
    pub label: String,
    /// What it is called.
    pub name: String,
    /// Who is in it.
    pub beings: Vec<String>,
    /// What is in it.
    pub things: Vec<String>,
    /// What pointing at it shows.
    pub details: String,
    /// Whether play begins here.
    pub is_start: bool,
    /// Whether no exit leads here from the start.
    pub is_apart: bool,
}

/// An exit.
pub struct Way {
    /// An index into the places.
    pub from: usize,
    /// Which way it is.
    pub direction: Direction,
    /// What it is like.
    pub passage: Passage,
    /// The index of a place, or else what to write on its tag.
    pub to: Result<usize, String>,
}

/// What an exit is like.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Passage {
    /// Open.
    Plain,
    /// Through a door.
    Door,
    /// The game's program decides.
    Scripted,
    /// It has to be found.
    Hidden,
    /// Out of the game.
    Home,
    /// A mistake.
    Nowhere,
}

impl Passage {
    fn line_class(self) -> &'static str {
        match self {
            Self::Hidden => "hidden",
            Self::Scripted => "scripted",
            _ => "",
        }
    }

    fn tag_class(self) -> &'static str {
        match self {
            Self::Home => "tag-home",
            Self::Scripted => "tag-scripted",
            Self::Nowhere => "tag-nowhere",
            _ => "tag",
        }
    }
}

impl Way {
    fn link(&self) -> Option<Link> {
        Some(Link { from: self.from, direction: self.direction, to: *self.to.as_ref().ok()? })
    }
}

impl Chart {
    /// The picture, for light and dark. It has no script and needs no other file.
    pub fn svg(&self) -> String {
        let links: Vec<Link> = self.ways.iter().filter_map(Way::link).collect();
        let cells = lay_out_whole(self.places.len(), &links);
        let most = |part: fn(&Cell) -> i32| cells.iter().map(part).max().unwrap_or(0);
        let last = centre(Cell { x: most(|cell| cell.x), y: most(|cell| cell.y) });
        let (width, height) =
            ((last.0 + 0.7 * PITCH.0).max(NARROWEST).round(), (last.1 + 0.7 * PITCH.1).round());

        let mut pen = Pen::default();
        pen.add(&format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#
        ));
        pen.add(&format!("<title>{}</title>\n<style>\n{STYLE}</style>", escape(&self.title)));
        pen.rectangle("sheet", (width / 2.0, height / 2.0), (width, height), 0);
        pen.text("heading", (30.0, 44.0), &self.title);
        draw_key(&mut pen);
        let (lines, marks) = self.draw_ways(&cells);
        pen.0 += &lines.0;
        for (place, &cell) in self.places.iter().zip(&cells) {
            place.draw(cell, &mut pen);
        }
        pen.0 + &marks.0 + "</svg>\n"
    }

    /// What goes under the rooms, and what goes over them.
    fn draw_ways(&self, cells: &[Cell]) -> (Pen, Pen) {
        let (mut lines, mut marks) = (Pen::default(), Pen::default());
        let (rooms, mut drawn) =
            (HashSet::<Cell>::from_iter(cells.iter().copied()), HashSet::new());
        let port = |room: usize, direction| Port::of(cells[room], direction);
        for way in &self.ways {
            let start = port(way.from, way.direction);
            if way.passage == Passage::Door {
                marks.door(start);
            }
            if drawn.contains(&(way.from, way.direction)) {
                continue;
            }
            let route = way.link().filter(|link| link.from != link.to).and_then(|link| {
                let (arrival, back) = self.arrival(link, &drawn)?;
                let span = cells[link.to] - cells[link.from];
                let is_straight = arrival == link.direction.opposite()
                    && !arrival.is_vertical()
                    && span == Cell::toward(link.direction).times(span.reach());
                let end = port(link.to, arrival);
                let curve = Curve::between(start, end, |cell| rooms.contains(&cell));
                Some((
                    curve.filter(|_| is_straight || span.reach() <= LONGEST_CURVE)?,
                    end,
                    link.to,
                    arrival,
                    back,
                ))
            });
            let Some((curve, end, to, arrival, back)) = route else {
                self.draw_stub(way, start, &mut lines, &mut marks);
                continue;
            };
            let passage = way.passage.max(back.map_or(way.passage, |back| back.passage));
            let stairs = if way.direction.is_vertical() { "stairs " } else { "" };
            lines.curve(&format!("{stairs}{}", passage.line_class()), &curve);
            drawn.extend([(way.from, way.direction), (to, arrival)]);
            if back.is_none() {
                marks.arrow(end);
            }
            let ends = [Some((start, way.direction)), back.map(|_| (end, arrival))];
            for (port, direction) in ends.into_iter().flatten().filter(|it| it.1.is_vertical()) {
                marks.tag("tag", port.ahead(9.0), direction.short());
            }
        }
        (lines, marks)
    }

    /// The wall at which a link arrives, with the exit that leads back from there. `None` if the wall has another exit.
    fn arrival(
        &self,
        link: Link,
        drawn: &HashSet<(usize, Direction)>,
    ) -> Option<(Direction, Option<&Way>)> {
        let exit = |link: Link| self.ways.iter().find(|way| way.link() == Some(link));
        let is_free = |wall: Direction| !drawn.contains(&(link.to, wall));
        let facing = link.direction.opposite();
        // A passage may bend, so that the way back is not the opposite direction.
        let mut others =
            self.ways.iter().filter(|way| way.from == link.to && is_free(way.direction));
        let bent = others.clone().find(|way| {
            way.link().is_some_and(|back| back.to == link.from && exit(back.reversed()).is_none())
        });
        match exit(link.reversed()).filter(|_| is_free(facing)).or(bent) {
            Some(back) => Some((back.direction, Some(back))),
            None => (is_free(facing) && others.all(|way| way.direction != facing))
                .then_some((facing, None)),
        }
    }

    fn draw_stub(&self, way: &Way, start: Port, lines: &mut Pen, marks: &mut Pen) {
        let label = way.to.as_ref().map_or_else(|text| text, |&to| &self.places[to].label);
        let stairs = if way.direction.is_vertical() { way.direction.short() } else { "" };
        let end = start.ahead(if start.heading.0 == 0.0 { 17.0 } else { 19.0 });
        lines.line(way.passage.line_class(), start.at, end);
        marks.tag(way.passage.tag_class(), end, format!("{stairs} {label}").trim());
    }
}

impl Place {
    fn draw(&self, cell: Cell, pen: &mut Pen) {
        let (x, y) = centre(cell);
        let class = match self {
            Self { is_start: true, .. } => "room start",
            Self { is_apart: true, .. } => "room apart",
            _ => "room",
        };
        pen.add(&format!("<g><title>{}</title>", escape(&self.details)));
        pen.rectangle(class, (x, y), ROOM, 6);
        pen.text("number", (x - ROOM.0 / 2.0 + 6.0, y - 26.0), &self.label);
        let lists = [("beings", &self.beings), ("things", &self.things)];
        let lists =
            lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(class, names)| {
                let more =
                    if names.len() > 1 { format!(" +{}", names.len() - 1) } else { String::new() };
                (class, wrap(&names[0], 19 - more.len(), 1).concat() + &more)
            });
        let lists: Vec<_> = lists.collect();
        let name = wrap(&self.name, 17, 5 - lists.len()).into_iter().map(|row| ("name", row));
        let rows: Vec<_> = name.chain(lists).collect();
        let top = y + 16.0 - 6.0 * rows.len() as f32;
        for (index, (class, row)) in rows.iter().enumerate() {
            pen.text(class, (x, top + 12.0 * index as f32), row);
        }
        pen.add("</g>");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn svg(exits: &[(usize, Direction, usize)]) -> String {
        let place =
            |label: &str| Place { label: label.into(), name: "<b>\x1b".into(), ..Place::default() };
        let way =
            |&(from, direction, to)| Way { from, direction, passage: Passage::Plain, to: Ok(to) };
        let (places, ways) =
            (["71", "72", "73"].map(place).into(), exits.iter().map(way).collect());
        Chart { title: "A & B".into(), places, ways }.svg()
    }

    #[test]
    fn an_exit_and_its_return_are_one_line_and_a_lone_exit_is_an_arrow() {
        let count = |svg: &str| ["class=\"way", "class=\"head"].map(|it| svg.matches(it).count());
        let [lines, heads] = count(&svg(&[]));
        let drawn =
            svg(&[(0, Direction::East, 1), (1, Direction::West, 0), (1, Direction::South, 2)]);
        assert_eq!(count(&drawn), [lines + 2, heads + 1]);
    }

    #[test]
    fn an_exit_that_no_line_can_show_is_a_tag_and_names_stay_text() {
        let drawn = svg(&[(0, Direction::Up, 0)]);
        assert!(drawn.contains(">U 71</text>") && drawn.contains("&lt;b&gt;"));
        assert!(!drawn.contains("<b>") && !drawn.contains('\x1b') && drawn.contains("A &amp; B"));
    }
}
