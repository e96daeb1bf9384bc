//! A world as a chart.

use trapdoor_eamon::world::{Exit, ExitKind, Reach, Room};
use trapdoor_media::compass::chart::{Chart, Passage, Place, Way};

use super::Map;

/// A room's name follows "YOU ARE", and on a map the words that join it to that are noise.
const OPENING_WORDS: [&str; 11] =
    ["YOU", "ARE", "YOU'RE", "STANDING", "NOW", "IN", "AT", "ON", "THE", "A", "AN"];

impl Map {
    /// The picture, as an SVG file.
    pub fn svg(&self) -> String {
        let places = self.world.rooms.iter().map(|room| self.place(room)).collect();
        let ways = self.world.exits().map(|(room, exit)| way(room, exit)).collect();
        Chart { title: self.heading(), places, ways }.svg()
    }

    fn place(&self, room: &Room) -> Place {
        let (beings, things) = self.contents(room);
        let details = [vec![room.description.clone()], self.about_room(room)].concat().join("\n");
        Place {
            label: room.number.to_string(),
            name: short_name(&room.name),
            beings,
            things,
            details: format!("{}. {}\n{details}", room.number, room.name),
            is_start: room.number == self.world.start,
            is_apart: room.reach == Reach::None,
        }
    }
}

fn way(room: &Room, exit: &Exit) -> Way {
    let (passage, label) = match exit.kind {
        ExitKind::Room => (Passage::Plain, String::new()),
        ExitKind::Door => (Passage::Door, String::new()),
        ExitKind::Secret => (Passage::Hidden, String::new()),
        ExitKind::Home => (Passage::Home, "OUT".into()),
        ExitKind::Special => (Passage::Scripted, format!("({})", exit.code)),
        ExitKind::Nowhere => (Passage::Nowhere, format!("{}?", exit.code)),
    };
    let to = room.link(exit).map(|link| link.to).ok_or(label);
    Way { from: usize::from(room.number) - 1, direction: exit.direction, passage, to }
}

/// Without its opening words, and without the list of exits that many end with.
fn short_name(name: &str) -> String {
    let is_exits =
        |(_, list): &(&str, &str)| list.to_uppercase().chars().all(|c| "NSEWUD/,-. ()".contains(c));
    let name = name.rsplit_once('(').filter(is_exits).map_or(name, |(name, _)| name);
    let words = name.trim_end_matches([' ', '.']).split(' ');
    let short: Vec<_> =
        words.skip_while(|it| OPENING_WORDS.contains(&it.to_uppercase().as_str())).collect();
    if short.is_empty() { name.to_owned() } else { short.join(" ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_cut_to_what_tells_the_room_apart() {
        assert_eq!(short_name("STANDING IN THE GREAT HALL. (N/S/U)"), "GREAT HALL");
        assert_eq!(short_name("On a ledge (narrow)"), "ledge (narrow)");
    }
}
