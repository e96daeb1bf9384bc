//! Reads a world from its files. A record's length is taken from the game and checked against the data, and what is inferred is said.

use trapdoor_core::text::counted;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::Inventory;
use trapdoor_media::compass::Direction;

use super::code::Code;
use super::exits::{Rules, mark_reach};
use super::model::{Effect, NoWorld, Reach, Room, World};
use super::outline::{ARTIFACTS, DESCRIPTIONS, MONSTERS, MOST, Outline, ROOM_NAMES, ROOMS};
use super::records::{self, Record};
use super::things::{Scope, numbered};
use crate::game_files::GameFiles;
use crate::prose::Prose;
use crate::synonyms;

impl World {
    /// That of a disk. Of a ProDOS volume with several, the first.
    pub fn read(disk: &Disk) -> Result<Self, NoWorld> {
        Self::of_disks(&[disk], None)
    }

    /// That of a game's disks, or of one folder on them. Each file comes from the first disk that has it.
    pub fn of_disks(disks: &[&Disk], folder: Option<&str>) -> Result<Self, NoWorld> {
        let inventories: Vec<_> = disks.iter().map(|disk| Inventory::of(disk)).collect();
        let each = disks.iter().zip(&inventories).map(|(disk, inventory)| {
            let first = GameFiles::folders(inventory).into_iter().next().unwrap_or_default();
            GameFiles::of(disk, inventory, folder.unwrap_or(&first))
        });
        Self::of_files(&each.fold(GameFiles::default(), GameFiles::and))
    }

    fn of_files(files: &GameFiles) -> Result<Self, NoWorld> {
        let (outline, room_file) = (Outline::of(files), files.text(ROOMS).ok_or(NoWorld::NoData)?);
        let mut reader = Reader { files, code: Code::find(files), outline, warnings: Vec::new() };
        if reader.code.is_missing() {
            reader
                .warn("the main program is not here, so special exits cannot be told apart".into());
        }
        let (rooms, is_version_7) = reader.rooms(&room_file)?;
        let directions = reader.directions(&rooms);
        let artifacts = reader.things(ARTIFACTS, 1, 6, 4..=8);
        let monsters = reader.things(MONSTERS, 3, 5, 11..=if is_version_7 { 11 } else { 12 });
        let scope = Scope {
            rooms: rooms.len(),
            artifacts: artifacts.len(),
            monsters: monsters.len(),
            is_version_7,
        };
        let texts = reader.texts(scope);

        let artifacts: Vec<_> = (artifacts.into_iter())
            .map(|(number, record)| {
                scope.artifact(number, record, texts.at(texts.artifacts, number))
            })
            .collect();
        let monsters = (monsters.into_iter()).map(|(number, record)| {
            scope.monster(number, record, texts.at(texts.monsters, number))
        });
        let effects = 1..=reader.outline.header.get(2).map_or(0, |&count| count.min(MOST)) as u16;
        let rules = Rules::of(&reader.code, scope.rooms, &artifacts, is_version_7);
        let room = |(number, record): (u16, Record)| {
            let codes = Direction::ALL.into_iter().zip(record.numbers).take(directions);
            Room {
                number,
                name: texts.prose.flow(&record.name),
                description: texts.at(Some(0), number),
                exits: codes
                    .filter(|it| it.1 != 0)
                    .map(|(way, code)| rules.exit(way, code))
                    .collect(),
                reach: Reach::None,
            }
        };
        let mut rooms: Vec<_> = (1..).zip(rooms).map(room).collect();
        let start = reader.code.start().and_then(|room| numbered(room, scope.rooms)).unwrap_or(1);
        mark_reach(&mut rooms, start);
        Ok(Self {
            version: reader.outline.version.unwrap_or_default(),
            directions,
            start,
            rooms,
            monsters: monsters.collect(),
            artifacts,
            effects: effects
                .map(|number| Effect { number, text: texts.at(texts.effects, number) })
                .collect(),
            synonyms: synonyms::read(&reader.code.program),
            warnings: reader.warnings,
        })
    }
}

struct Reader<'a> {
    files: &'a GameFiles<'a>,
    code: Code,
    outline: Outline,
    warnings: Vec<String>,
}

/// EAMON.DESC, and the record after which each kind of description starts.
struct Texts {
    file: Vec<u8>,
    length: usize,
    prose: Prose,
    artifacts: Option<usize>,
    effects: Option<usize>,
    monsters: Option<usize>,
}

impl Texts {
    fn at(&self, base: Option<usize>, number: u16) -> String {
        let offset = base.map(|base| (base + usize::from(number)) * self.length);
        offset.map_or_else(String::new, |offset| self.prose.flow(records::text(&self.file, offset)))
    }
}

impl Reader<'_> {
    fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// `usual` is the length in the header or in the standard programs.
    fn length(
        &mut self,
        (name, file): (&str, &[u8]),
        count: usize,
        usual: &[usize],
        is_sound: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let stated = [&self.code.record_lengths(name), usual].concat();
        let (length, is_stated) = records::length(file, count, &stated, is_sound)?;
        if !is_stated {
            self.warn(format!("{name}: records of {length} bytes are inferred from the data"));
        }
        Some(length)
    }

    fn header(&self, index: usize) -> usize {
        self.outline.header.get(index).copied().unwrap_or(0)
    }

    /// Each room's name and numbers, and whether they are in one file.
    fn rooms(&mut self, file: &[u8]) -> Result<(Vec<Record>, bool), NoWorld> {
        let count = match self.outline.rooms.map(usize::from) {
            Some(count) if count <= MOST => count,
            Some(count) => {
                return Err(NoWorld::UnknownLayout(format!(
                    "it counts {count} rooms, and the most is {MOST}"
                )));
            }
            None => {
                let cause =
                    format!("neither {DESCRIPTIONS} nor {ROOMS} starts with a count of rooms");
                return Err(NoWorld::UnknownLayout(cause));
            }
        };
        let names = ROOM_NAMES.into_iter().find_map(|name| Some((name, self.files.text(name)?)));
        let read = |has_name: bool, at: usize| match has_name {
            true => records::named(file, at, 10),
            false => Record { name: String::new(), numbers: records::numbers(file, at, 10) },
        };
        let is_sound = |has_name: bool, at: usize| {
            read(has_name, at).numbers.len() >= 6
                && has_name == records::numbers(file, at, 1).is_empty()
        };
        let usual = [self.header(4), 64];
        let layout = [names.is_none(), names.is_some()].into_iter().find_map(|has_name| {
            Some((
                has_name,
                self.length((ROOMS, file), count, &usual, |at| is_sound(has_name, at))?,
            ))
        });
        let Some((has_name, length)) = layout else {
            return Err(NoWorld::UnknownLayout(format!(
                "{ROOMS} does not hold {count} records of exits"
            )));
        };
        let mut rooms: Vec<_> = (1..=count).map(|number| read(has_name, number * length)).collect();
        self.warn_of_gaps(ROOMS, rooms.iter().map(|room| room.numbers.len() < 6));
        if !has_name {
            let (name, file) = names.unwrap_or((ROOM_NAMES[0], Vec::new()));
            match self.length((name, &file), count, &[64], |_| true) {
                Some(length) => (1..).zip(&mut rooms).for_each(|(number, room)| {
                    room.name = records::text(&file, number * length).to_owned();
                }),
                None => self
                    .warn(format!("{name} is missing or cannot be read, so rooms have no names")),
            }
        }
        Ok((rooms, has_name))
    }

    fn warn_of_gaps(&mut self, name: &str, are_bad: impl Iterator<Item = bool>) {
        let bad: Vec<_> = (1..).zip(are_bad).filter(|it| it.1).map(|it| it.0.to_string()).collect();
        if !bad.is_empty() {
            let records = counted(bad.len(), "record");
            self.warn(format!("{name}: {records} missing or cut short ({})", bad.join(", ")));
        }
    }

    /// A record of six exits may have the remains of an older one after it, but not in nearly every room.
    fn directions(&self, rooms: &[Record]) -> usize {
        let long = rooms.iter().filter(|room| room.numbers.len() == 10).count();
        match self.outline.directions {
            Some(10) if 2 * long > rooms.len() => 10,
            None if 10 * long > 9 * rooms.len() => 10,
            _ => 6,
        }
    }

    /// Artifacts or monsters. The header has their count and the length of their records at the two places.
    fn things(
        &mut self,
        name: &str,
        count_at: usize,
        length_at: usize,
        fields: std::ops::RangeInclusive<usize>,
    ) -> Vec<(u16, Record)> {
        let Some(file) = self.files.text(name) else {
            self.warn(format!("there is no {name}"));
            return Vec::new();
        };
        let (least, most) = fields.into_inner();
        let tidy = |record: Record| Record { name: Prose::like([]).flow(&record.name), ..record };
        let (own_count, mut sequence) =
            (records::numbers(&file, 0, 1), records::in_sequence(&file));
        if let [count] = own_count[..]
            && self.code.record_lengths(name).is_empty()
            && sequence.first().is_some_and(|first| first.numbers.len() >= least)
        {
            // A program may count from 0, in its records or in their fields.
            let first = u16::from(name != ARTIFACTS || !self.code.has("=0TONA:INPUTAN$("));
            for record in &mut sequence {
                record
                    .numbers
                    .drain(..usize::from(name == MONSTERS && record.numbers.len() == most + 1));
            }
            return (first..=count.clamp(0, MOST as i32) as u16)
                .zip(sequence.into_iter().map(tidy))
                .collect();
        }
        let (count, usual) = (self.header(count_at).min(MOST), [self.header(length_at), 128]);
        let is_sound = |at: usize| records::named(&file, at, most).numbers.len() >= least;
        let Some(length) = self.length((name, &file), count, &usual, is_sound) else {
            if count > 0 || self.outline.header.is_empty() {
                self.warn(format!("{name} is damaged, or has a layout that is not known"));
            }
            return Vec::new();
        };
        self.warn_of_gaps(name, (1..=count).map(|number| !is_sound(number * length)));
        (1..=count).map(|it| (it as u16, tidy(records::named(&file, it * length, most)))).collect()
    }

    fn texts(&mut self, scope: Scope) -> Texts {
        let mut file = self.files.text(DESCRIPTIONS).unwrap_or_default();
        let usual = if scope.is_version_7 { [242, 256] } else { [256, 242] };
        let length = self
            .length((DESCRIPTIONS, &file), scope.rooms, &usual, |_| true)
            .unwrap_or_else(|| {
                self.warn(format!(
                    "{DESCRIPTIONS} is missing or cannot be read, so nothing is described"
                ));
                file.clear();
                usual[0]
            });
        let unit = if scope.is_version_7 { 200 } else { 100 };
        let monsters = self.code.description_base("M").unwrap_or(3 * unit);
        let is_standard = monsters == 3 * unit;
        let artifacts = if is_standard { Some(unit) } else { self.code.description_base("A") };
        if !is_standard {
            let unknown = if artifacts.is_some() { "effects" } else { "artifacts and effects" };
            self.warn(format!(
                "{DESCRIPTIONS} has an order of its own, so the texts of {unknown} are left out"
            ));
        }
        let prose =
            Prose::like((1..=scope.rooms).map(|number| records::text(&file, number * length)));
        let effects = is_standard.then_some(2 * unit);
        Texts { file, length, prose, artifacts, effects, monsters: Some(monsters) }
    }
}
