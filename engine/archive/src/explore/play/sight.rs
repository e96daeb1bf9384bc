//! What is at hand in an Eamon adventure. It is read from the game's arrays, and only guides the choice of words.

use trapdoor_core::Guest;
use trapdoor_eamon::world::current_room;
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_interp::applesoft::inspect::Table;

use super::state::State;

/// The arrays of names and of numbers: up to version 6, and in version 7.
const ARTIFACTS: [(&str, &str); 2] = [("AN$", "AD%"), ("A$", "A%")];
const MONSTERS: [(&str, &str); 2] = [("MN$", "MD%"), ("M$", "M%")];
/// The column that says whose side a monster is on, in the same order.
const SIDES: [u16; 2] = [14, 11];
const ENEMY: i16 = 1;
const WEIGHT: u16 = 3;
const ARTIFACT_PLACE: u16 = 4;
const MONSTER_PLACE: u16 = 5;
const HARDINESS: u16 = 1;
const WOUNDS: u16 = 13;
const CARRIED: i16 = -1;
const WORN: i16 = -999;
/// A place is a room plus some hundreds for what is hidden there, or a container plus one of these.
const CONTAINED: [i16; 2] = [100, 500];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Artifact(u16),
    Monster(u16),
}

#[derive(Clone, Debug, Default)]
pub struct Sight {
    /// The game's number for the room, or 0.
    pub room: u16,
    pub lying: Vec<Thing>,
    pub held: Vec<Thing>,
    /// In the room but not shown, or inside something at hand.
    pub hidden: Vec<Thing>,
    pub foes: Vec<Thing>,
    pub others: Vec<Thing>,
    /// The player's wounds, in hundredths of what kills.
    pub hurt: u8,
    /// The same for the first foe.
    pub harm_done: u8,
    /// Whether the game has the usual arrays.
    pub is_known: bool,
}

fn tables<'a>(basic: &'a Applesoft, names: [(&str, &str); 2]) -> Option<(usize, Table<'a>)> {
    let numbers = |(version, (_, numbers))| Some((version, basic.table(numbers)?));
    names
        .into_iter()
        .enumerate()
        .filter_map(numbers)
        .find(|(_, table)| table.columns > MONSTER_PLACE)
}

impl Sight {
    /// `room_variable` is a FORTRAN game's.
    pub fn look(&mut self, state: &State, room_variable: Option<&str>) {
        let guest = &state.driver.guest;
        let Self { lying, held, hidden, foes, others, .. } = self;
        [lying, held, hidden, foes, others].into_iter().for_each(Vec::clear);
        let room = match (guest, room_variable) {
            (Guest::Apple(basic), _) => current_room(basic).or(Some(state.room_read)),
            (Guest::Fortran(machine), Some(name)) => {
                machine.integer_named(name).and_then(|room| room.try_into().ok())
            }
            _ => None,
        };
        (self.room, self.hurt, self.harm_done, self.is_known) = (room.unwrap_or(0), 0, 0, false);
        if let Some(basic) = guest.apple().filter(|_| self.room != 0) {
            tables(basic, ARTIFACTS).into_iter().for_each(|(_, it)| self.look_at_artifacts(it));
            tables(basic, MONSTERS)
                .into_iter()
                .for_each(|(at, it)| self.look_at_monsters(it, SIDES[at]));
        }
    }

    fn look_at_artifacts(&mut self, table: Table) {
        self.is_known = true;
        let room = self.room.cast_signed();
        let is_at_hand = |container: i16| {
            let place = table.integer(container.cast_unsigned(), ARTIFACT_PLACE);
            place == Some(room) || place == Some(CARRIED)
        };
        for row in 1..table.rows {
            let list = match table.integer(row, ARTIFACT_PLACE).unwrap_or(0) {
                place if place == room => &mut self.lying,
                CARRIED | WORN => &mut self.held,
                ..=100 => continue,
                place if place > room && (place - room) % 100 == 0 => &mut self.hidden,
                place if CONTAINED.iter().any(|&base| is_at_hand(place - base)) => &mut self.hidden,
                _ => continue,
            };
            list.push(Thing::Artifact(row));
        }
    }

    fn look_at_monsters(&mut self, table: Table, side: u16) {
        for row in 1..table.rows {
            if table.integer(row, MONSTER_PLACE) == Some(self.room.cast_signed()) {
                let is_foe = table.integer(row, side) == Some(ENEMY);
                if is_foe { &mut self.foes } else { &mut self.others }.push(Thing::Monster(row));
            }
        }
        let hurt = |row| {
            let [wounds, most] =
                [WOUNDS, HARDINESS].map(|it| i32::from(table.integer(row, it).unwrap_or(0)));
            (100 * wounds / most.max(1)).clamp(0, 100) as u8
        };
        self.hurt = hurt(0);
        if let Some(&Thing::Monster(row)) = self.foes.first() {
            self.harm_done = hurt(row);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Thing> {
        [&self.foes, &self.others, &self.lying, &self.hidden].into_iter().flatten().copied()
    }
}

impl Thing {
    fn row(self) -> ([(&'static str, &'static str); 2], u16) {
        match self {
            Self::Artifact(row) => (ARTIFACTS, row),
            Self::Monster(row) => (MONSTERS, row),
        }
    }

    fn number(self, guest: &Guest, column: u16) -> Option<i16> {
        let (arrays, row) = self.row();
        tables(guest.apple()?, arrays)?.1.integer(row, column)
    }

    /// Whether this column of its table can tell that it is dead.
    pub fn shows_death(self, column: u16) -> bool {
        matches!(self, Self::Monster(_)) && column == WOUNDS
    }

    pub fn place_column(self) -> u16 {
        if matches!(self, Self::Artifact(_)) { ARTIFACT_PLACE } else { MONSTER_PLACE }
    }

    /// The game's number for where it is, which for most things is a room's.
    pub fn place(self, guest: &Guest) -> Option<i16> {
        self.number(guest, self.place_column())
    }

    /// Whether it is carried or, for a monster, in the player's room.
    pub fn is_with_player(self, guest: &Guest, room: u16) -> bool {
        match self {
            Self::Artifact(_) => matches!(self.place(guest), Some(CARRIED | WORN)),
            Self::Monster(_) => self.place(guest) == Some(room.cast_signed()),
        }
    }

    /// Of an artifact.
    pub fn weight(self, guest: &Guest) -> Option<i16> {
        self.number(guest, WEIGHT)
    }

    /// What the game calls it now. It is empty if that cannot be told.
    pub fn name(self, guest: &Guest) -> &[u8] {
        let (arrays, row) = self.row();
        let name = |basic| Applesoft::table(basic, arrays[tables(basic, arrays)?.0].0)?.string(row);
        guest.apple().and_then(name).filter(|name| is_typable(name)).unwrap_or_default()
    }
}

fn is_typable(name: &[u8]) -> bool {
    name.iter().all(|byte| (b' '..=b'~').contains(byte))
}
