//! What is shown beside the game: as data, and drawn in characters for a front end that has only those.

mod canvas;
mod chart;
mod model;

pub use canvas::{Drawing, Ink};
use canvas::{flow, inked};
pub use model::{Map, MapLink, MapRoom, Sheet, Side, Way};

/// The rows that a map needs before anything else gets more than its due.
const MAP_ROWS: usize = 11;

impl Side {
    /// The character above the map, in at most so many columns and rows.
    pub fn draw(&self, width: usize, height: usize) -> Drawing {
        let room = if self.map.is_some() {
            height.saturating_sub(MAP_ROWS + 1).min(height / 4)
        } else {
            height
        };
        let mut rows =
            self.character.as_ref().map_or_else(Vec::new, |sheet| sheet.draw(width, room));
        if let Some(map) = &self.map {
            rows.extend((!rows.is_empty()).then(Vec::new));
            rows.extend(map.draw(width, height.saturating_sub(rows.len())));
        }
        rows
    }
}

impl Sheet {
    /// A line for each fact and thing if there are so many rows, or else run together.
    pub fn draw(&self, width: usize, height: usize) -> Drawing {
        let name = Some(inked(&self.name, Ink::Strong)).filter(|name| !name.is_empty());
        let is_roomy = self.facts.len() + self.carried.len().min(4) + 6 <= height;
        let fact = |(label, value): &(String, String)| {
            let label = if is_roomy { format!("{label:10} ") } else { format!("{label} ") };
            [inked(&label, Ink::Dim), inked(value, Ink::Plain)].concat()
        };
        let facts: Vec<_> = name.into_iter().chain(self.facts.iter().map(fact)).collect();
        let mut rows = flow(&facts, if is_roomy { width } else { 2 }, width);
        if !self.carried.is_empty() {
            rows.extend(is_roomy.then(Vec::new));
            let each_has_a_row = is_roomy && rows.len() + self.carried.len() < height;
            let thing = |(number, thing): (usize, &String)| {
                let comma = if each_has_a_row || number == self.carried.len() { "" } else { "," };
                inked(&format!("{thing}{comma}"), Ink::Plain)
            };
            let things = (1..).zip(&self.carried).map(thing);
            let things: Vec<_> = [inked("Carrying", Ink::Dim)].into_iter().chain(things).collect();
            rows.extend(flow(&things, if each_has_a_row { width } else { 1 }, width));
        }
        cut(&mut rows, width, height);
        rows
    }
}

/// Leaves at most so many rows, and shows if there were more.
fn cut(rows: &mut Drawing, width: usize, height: usize) {
    if rows.drain(height.min(rows.len())..).count() > 0
        && let Some(last) = rows.last_mut()
    {
        last.truncate(width.saturating_sub(3));
        last.extend(inked("...", Ink::Dim).into_iter().take(width));
    }
}

impl Map {
    /// The rooms, over the name of the present one and the player's notes.
    pub fn draw(&self, width: usize, height: usize) -> Drawing {
        let Some(here) = self.rooms.get(self.here) else { return Vec::new() };
        let mut caption = flow(&[inked(&here.name, Ink::Strong)], 1, width);
        cut(&mut caption, width, if height > 2 * MAP_ROWS { 2 } else { 1 });
        caption.extend(flow(&self.exits(), 2, width));
        let others = self.rooms.iter().filter(|room| !std::ptr::eq(*room, here));
        let note = |room: &MapRoom| {
            [inked(&format!("* {}: ", room.label), Ink::Dim), inked(&room.note, Ink::Note)].concat()
        };
        let notes = [here].into_iter().chain(others).filter(|room| !room.note.is_empty());
        caption.extend(flow(&notes.map(note).collect::<Vec<_>>(), 3, width));
        cut(&mut caption, width, height.div_ceil(3));
        let mut rows = chart::draw(self, width, height - caption.len());
        rows.extend(caption);
        rows
    }

    /// Where each way that has been taken from the present room leads, which its lines cannot always show.
    fn exits(&self) -> Vec<Vec<(char, Ink)>> {
        let ways = self.links.iter().flat_map(|link| {
            [(link.from, Some(link.way), link.to), (link.to, link.back, link.from)]
        });
        let exit = |(from, way, to): (usize, Option<Way>, usize)| {
            let direction = way.filter(|_| from == self.here)?.direction()?;
            let label = &chart::label_lines(&self.rooms.get(to)?.label, 20, 1)[0];
            Some(
                [inked(&format!("{} ", direction.short()), Ink::Dim), inked(label, Ink::Plain)]
                    .concat(),
            )
        };
        ways.filter_map(exit).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn side() -> Side {
        let room = |x, y, label: &str, untried: &[Way]| MapRoom {
            x,
            y,
            name: format!("In the {label}"),
            label: label.into(),
            note: String::new(),
            untried: untried.into(),
        };
        let mut rooms = vec![
            room(0, 0, "Hall", &[Way::North]),
            room(1, 0, "Long dark gallery", &[]),
            room(0, 1, "Crypt", &[]),
        ];
        rooms[2].note = "bones".into();
        let link = |from, to, way| MapLink { from, to, way, back: None };
        let links = vec![link(0, 1, Way::East), link(1, 2, Way::Down)];
        let character = Sheet {
            name: "ANN".into(),
            facts: vec![("Gold".into(), "5".into())],
            carried: vec!["Axe".into()],
        };
        Side { character: Some(character), map: Some(Map { rooms, links, here: 0 }) }
    }

    #[test]
    fn a_small_panel_has_the_character_the_rooms_and_the_notes() {
        let rows = side().draw(30, 15);
        let rows: Vec<String> =
            rows.iter().map(|row| row.iter().map(|cell| cell.0).collect()).collect();
        let rows: Vec<_> =
            rows.iter().map(|row| row.trim_end()).filter(|row| !row.is_empty()).collect();
        let expected = [
            "ANN  Gold 5",
            "Carrying Axe",
            "        ?",
            "   ┌──Hall───┬──┬Long dark┐",
            "   └─────────┘  └─gallery─┘",
            "               ↕",
            "   ┌──Crypt──*",
            "   └─────────┘",
            "In the Hall",
            "E Long dark gallery",
            "* Crypt: bones",
        ];
        assert_eq!(rows, expected);
    }

    #[test]
    fn nothing_is_drawn_outside_a_panel_of_any_size() {
        for (width, height) in (0..70).flat_map(|width| (0..30).map(move |height| (width, height)))
        {
            let rows = side().draw(width, height);
            assert!(
                rows.len() <= height && rows.iter().all(|row| row.len() <= width),
                "{width} {height}"
            );
        }
    }
}
