//! What an Eamon adventure's IFs ask for: things in hand, monsters dead, a room, a word.

use trapdoor_interp::applesoft::listing::Line;

use super::harvest::is_name;
use crate::explore::play::{Thing, Typed};

type RowOf = fn(u16) -> Thing;
/// The names of the tables, with their opening bracket, and what a row of each is.
const TABLES: [(&str, RowOf); 4] = [
    ("AD%(", Thing::Artifact),
    ("A%(", Thing::Artifact),
    ("MD%(", Thing::Monster),
    ("M%(", Thing::Monster),
];
const ROOM_VARIABLES: [&str; 2] = ["ROOM", "RO"];
/// By convention an adventure ends in these lines, and the next thousand move the player.
const ENDING: std::ops::Range<u16> = 2000..3000;
const MOVING: std::ops::Range<u16> = 3000..4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// To hold an artifact, or to have a monster along.
    Have(Thing),
    /// To have it dead or destroyed.
    BeRidOf(Thing),
}

impl Wish {
    pub fn thing(self) -> Thing {
        let (Self::Have(thing) | Self::BeRidOf(thing)) = self;
        thing
    }
}

/// The conditions of one line. Whether they are negated is not read: `IF NOT HELD THEN REFUSE` asks for the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    pub line: u16,
    pub wishes: Vec<Wish>,
    pub rooms: Vec<u16>,
    pub words: Vec<Typed>,
    /// The things that the line puts somewhere.
    pub grants: Vec<Thing>,
    /// How likely it is to stand between the player and home.
    pub weight: u32,
}

impl Demand {
    /// `None` if the line neither asks for anything nor grants it.
    pub fn of(line: Line) -> Option<Self> {
        let text = line.text();
        let mut demand = Self { line: line.number, ..Self::default() };
        let statements = text.trim_start_matches(|it: char| it.is_ascii_digit()).split(": ");
        for statement in statements.flat_map(|it| it.split(" THEN ")) {
            if let Some(condition) = statement.trim_start().strip_prefix("IF ") {
                let tests = condition.split(" AND ").flat_map(|it| it.split(" OR "));
                tests.for_each(|test| demand.read(test.trim_start_matches(['(', ' '])));
            } else if let Some((left, right)) = statement.replace(' ', "").split_once('=') {
                let placed = cell(left).filter(|(thing, column)| *column == thing.place_column());
                demand.grants.extend(placed.filter(|_| right != "0").map(|(thing, _)| thing));
            }
        }
        // `IF NOT THERE THEN PUT IT THERE` asks for nothing.
        demand.wishes.retain(|wish| !demand.grants.contains(&wish.thing()));
        let asks = !demand.wishes.is_empty() || !demand.rooms.is_empty();
        let packed = text.replace(' ', "");
        let is_fatal = ["DIE=", "DI="].iter().any(|it| packed.contains(it))
            && !["DIE=0", "DI=0"].iter().any(|it| packed.contains(it));
        demand.weight = match line.number {
            _ if !asks => 0,
            _ if is_fatal => 2,
            _ if ["THEN2000", "GOTO2000", "-99"].iter().any(|it| packed.contains(it)) => 60,
            number if ENDING.contains(&number) => 12,
            number if MOVING.contains(&number) => 6,
            _ => 1,
        };
        (asks || !demand.grants.is_empty() || !demand.words.is_empty()).then_some(demand)
    }

    pub fn is_of_ending(&self) -> bool {
        ENDING.contains(&self.line)
    }

    fn read(&mut self, test: &str) {
        if let Some(word) = test.split('"').nth(1) {
            self.words.extend(is_name(word.as_bytes()).then(|| word.as_bytes().into()));
            return;
        }
        let test = test.replace(' ', "");
        let test = test.trim_start_matches("NOT");
        let (left, right) = test.split_once(['=', '<', '>']).unwrap_or((test, "0"));
        let right = right.trim_matches(['=', '<', '>', ')']);
        if ROOM_VARIABLES.contains(&left) {
            self.rooms.extend(right.parse::<u16>().ok());
        }
        self.wishes.extend(cell(left).and_then(|(thing, column)| {
            match column == thing.place_column() {
                // An artifact that is looked for in a room is mostly a door or other fixture.
                true if right != "0" => (right == "-1" || matches!(thing, Thing::Monster(_)))
                    .then_some(Wish::Have(thing)),
                is_place => (is_place || thing.shows_death(column)).then_some(Wish::BeRidOf(thing)),
            }
        }));
    }
}

/// The thing and the column that a text such as `AD%(7,4)` names.
fn cell(text: &str) -> Option<(Thing, u16)> {
    TABLES.iter().find_map(|(table, thing)| {
        let (row, column) = text.strip_prefix(table)?.trim_end_matches(')').split_once(',')?;
        Some((thing(row.parse().ok().filter(|&row| row > 0)?), column.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use trapdoor_interp::applesoft::listing::Program;

    use super::*;

    fn demand(listing: &str) -> Option<Demand> {
        Demand::of(Program::from_listing(listing).unwrap().lines().next().unwrap())
    }

    #[test]
    fn things_rooms_and_words_are_read_from_the_conditions_alone() {
        let line = "10 IF (AD%(7,4) < > -1 OR MD%(2,5)) AND ROOM = 9 THEN IF S$ = \"OPEN UP\" THEN A%(3,4) = 1";
        let read = demand(line).unwrap();
        assert_eq!(read.wishes, [Wish::Have(Thing::Artifact(7)), Wish::BeRidOf(Thing::Monster(2))]);
        assert_eq!(read.grants, [Thing::Artifact(3)]);
        assert_eq!((read.rooms, read.words), (vec![9], vec![b"OPEN UP"[..].into()]));
        assert_eq!(demand("10 IF MD%(0,5) = 3 OR AD%(A,4) = -1 THEN 2000"), None);
    }

    #[test]
    fn a_line_that_ends_the_game_weighs_most_unless_it_kills() {
        let weight = |then| demand(&format!("16010 IF RO = 4 THEN {then}")).unwrap().weight;
        assert!(weight("2000") > weight("DIE = 1: GOTO 2000"));
        assert!(weight("2000") > weight("100"));
    }
}
