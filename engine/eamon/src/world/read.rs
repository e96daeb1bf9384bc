//! Puts a world together from the records of its files.

use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::Inventory;
use trapdoor_media::compass::Direction;

use super::code::Code;
use super::exits::{Rules, mark_reach, pair_special_exits};
use super::model::{Effect, NoWorld, Reach, Room, World};
use super::outline::{ARTIFACTS, MONSTERS, MOST, Outline, ROOMS};
use super::reader::Reader;
use super::records::Record;
use super::things::Scope;
use crate::game_files::GameFiles;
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
            earlier_rooms: reader.earlier_rooms(&rooms),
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
        let rules = Rules::of(&reader.code, scope, &artifacts);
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
        pair_special_exits(&mut rooms);
        let start = reader.code.start().and_then(|room| scope.room(room)).unwrap_or(1);
        mark_reach(
            &mut rooms,
            start,
            reader.code.destinations().filter_map(|room| scope.room(room)).collect(),
        );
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
