//! Finds the records in a world's files. Their length is taken from the game and checked against the data, and what is inferred is said.

use trapdoor_core::text::counted;

use super::code::Code;
use super::model::NoWorld;
use super::outline::{ARTIFACTS, DESCRIPTIONS, MONSTERS, MOST, Outline, ROOM_NAMES, ROOMS};
use super::records::{self, Record};
use super::things::Scope;
use crate::game_files::GameFiles;
use crate::prose::Prose;

pub(super) struct Reader<'a> {
    pub files: &'a GameFiles<'a>,
    pub code: Code,
    pub outline: Outline,
    pub warnings: Vec<String>,
}

/// EAMON.DESC, and the record after which each kind of description starts.
pub(super) struct Texts {
    file: Vec<u8>,
    length: usize,
    pub prose: Prose,
    pub artifacts: Option<usize>,
    pub effects: Option<usize>,
    pub monsters: Option<usize>,
}

impl Texts {
    pub fn at(&self, base: Option<usize>, number: u16) -> String {
        let offset = base.map(|base| (base + usize::from(number)) * self.length);
        offset.map_or_else(String::new, |offset| self.prose.flow(records::text(&self.file, offset)))
    }
}

impl Reader<'_> {
    pub fn warn(&mut self, warning: String) {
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
    pub fn rooms(&mut self, file: &[u8]) -> Result<(Vec<Record>, bool), NoWorld> {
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

    /// A program that takes 100 from a room's number to find its record has a second hundred on another disk.
    pub fn earlier_rooms(&mut self, rooms: &[Record]) -> Option<i32> {
        if !self.code.has("-100*(RO") {
            return None;
        }
        let exits = rooms.iter().flat_map(|room| room.numbers.iter().take(6)).filter(|&&it| it > 0);
        let is_second = 2 * exits.clone().filter(|&&it| it > 100).count() > exits.count();
        if is_second {
            self.warn("the game adds 100 to the number of each of these rooms".into());
        }
        Some(if is_second { 100 } else { 0 })
    }

    fn warn_of_gaps(&mut self, name: &str, are_bad: impl Iterator<Item = bool>) {
        let bad: Vec<_> = (1..).zip(are_bad).filter(|it| it.1).map(|it| it.0.to_string()).collect();
        if !bad.is_empty() {
            let records = counted(bad.len(), "record");
            self.warn(format!("{name}: {records} missing or cut short ({})", bad.join(", ")));
        }
    }

    /// A record of six exits may have the remains of an older one after it, but not in nearly every room.
    pub fn directions(&self, rooms: &[Record]) -> usize {
        let long = rooms.iter().filter(|room| room.numbers.len() == 10).count();
        match self.outline.directions {
            Some(10) if 2 * long > rooms.len() => 10,
            None if 10 * long > 9 * rooms.len() => 10,
            _ => 6,
        }
    }

    /// Artifacts or monsters. The header has their count and the length of their records at the two places.
    pub fn things(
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

    pub fn texts(&mut self, scope: Scope) -> Texts {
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
        let is_standard = monsters.abs_diff(3 * unit) <= 1;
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
