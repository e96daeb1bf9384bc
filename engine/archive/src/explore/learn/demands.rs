//! What an Eamon adventure's IFs ask for: things in hand, monsters dead, a room, a word.

use trapdoor_interp::applesoft::listing::Line;

use super::harvest::is_name;
use crate::explore::play::{Thing, Typed};

/// The names of the tables, with their opening bracket, and what a row of each is.
const TABLES: [(&str, fn(u16) -> Thing); 4] = [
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
    /// How likely it is to stand between the player and home.
    pub weight: u32,
}

impl Demand {
    /// `None` if the line asks for nothing.
    pub fn of(line: Line) -> Option<Self> {
        let text = line.text();
        let (_, rest) = text.split_once("IF ")?;
        let conditions = rest.split(": IF ").flat_map(|it| it.split("THEN IF "));
        let mut demand = Self { line: line.number, ..Self::default() };
        for condition in conditions.filter_map(|it| it.split(" THEN").next()) {
            let tests = condition.split(" AND ").flat_map(|it| it.split(" OR "));
            tests.for_each(|test| demand.read(test.trim_start_matches(['(', ' '])));
        }
        let packed = text.replace(' ', "");
        let is_fatal = ["DIE=", "DI="].iter().any(|it| packed.contains(it))
            && !["DIE=0", "DI=0"].iter().any(|it| packed.contains(it));
        demand.weight = match line.number {
            _ if is_fatal => 2,
            _ if ["THEN2000", "GOTO2000", "-99"].iter().any(|it| packed.contains(it)) => 60,
            number if ENDING.contains(&number) => 12,
            number if MOVING.contains(&number) => 6,
            _ => 1,
        };
        (!demand.wishes.is_empty() || !demand.rooms.is_empty()).then_some(demand)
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
        let cell = TABLES.iter().find_map(|(table, thing)| {
            let (row, column) = left.strip_prefix(table)?.trim_end_matches(')').split_once(',')?;
            Some((thing(row.parse().ok().filter(|&row| row > 0)?), column.parse::<u16>().ok()?))
        });
        match cell {
            Some((thing, column)) if column == thing.place_column() && right != "0" => {
                self.wishes.push(Wish::Have(thing));
            }
            // The other column that is asked about is a monster's wounds.
            Some((thing, _)) => self.wishes.push(Wish::BeRidOf(thing)),
            None => {}
        }
    }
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
