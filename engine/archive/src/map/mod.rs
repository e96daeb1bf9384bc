//! An adventure's world for a curator: as text, as JSON and as a picture, with what looks wrong in it.

mod picture;
mod text;

use std::path::Path;

use serde::Serialize;
use trapdoor_core::files::SharedFiles;
use trapdoor_core::{AboutFile, Error, Floppy, Result};
use trapdoor_eamon::library::{Entry, Nearby};
use trapdoor_eamon::world::{ExitKind, NoWorld, Reach, World};
use trapdoor_machine::disk::Disk;
use trapdoor_media::compass::Direction;

use crate::opened::Opened;

/// A world, and what is flagged in it.
#[derive(Serialize)]
pub struct Map {
    title: String,
    number: Option<u16>,
    /// The ProDOS folder.
    folder: Option<String>,
    /// The data.
    #[serde(flatten)]
    pub world: World,
    exits_to_nowhere: Vec<DeadEnd>,
    /// The rooms that plain exits do not reach from the start.
    unreached_rooms: Vec<u16>,
}

#[derive(Serialize)]
struct DeadEnd {
    room: u16,
    direction: Direction,
    code: i32,
}

impl Map {
    /// That of the adventure on an image. Of several, `wanted` is the folder, number or title of one.
    ///
    /// What a game of several disks keeps on the others is read from those beside it.
    pub fn at(files: &SharedFiles, path: &Path, wanted: Option<&str>) -> Result<Self> {
        let image = Opened::at(files, path)?;
        let entry = choose(Entry::all(&image.path, image.disk()), wanted).about(path)?;
        let alone = World::of_disks(&[image.disk()], entry.folder.as_deref());
        let mut others = Vec::new();
        if entry.number.is_some() && !alone.as_ref().is_ok_and(|it| it.warnings.is_empty()) {
            let nearby = Nearby::beside(files, Some(&files.lasting(&image.path)));
            for other in nearby.library().set(&entry).into_iter().filter(|it| it.part != entry.part)
            {
                others.push((other.file_name(), Floppy::read(files, &other.path)?.disk));
            }
        }
        let disks: Vec<_> =
            [image.disk()].into_iter().chain(others.iter().map(|it| &it.1)).collect();
        let mut map = Self::of(&entry, &disks).map_err(|cause| match cause {
            NoWorld::NoData if entry.number.is_some() && others.is_empty() => image
                .error(format!("{cause}; if the game has other disks, put them beside this one")),
            cause => image.error(cause),
        })?;
        if !others.is_empty() {
            let names: Vec<_> = others.iter().map(|(name, _)| name.as_str()).collect();
            map.world
                .warnings
                .push(format!("what this disk lacks is read from {}", names.join(" and ")));
        }
        let with_rooms = others.iter().filter(|(_, disk)| World::read(disk).is_ok());
        for (name, _) in with_rooms.skip(usize::from(matches!(alone, Err(NoWorld::NoData)))) {
            map.world.warnings.push(format!("{name} has rooms of its own; map it to see them"));
        }
        let damage = image.inventory.damage.iter();
        let of_data =
            damage.filter(|it| it.file.as_ref().is_some_and(|name| name.contains("EAMON.")));
        map.world.warnings.extend(of_data.map(|damage| format!("the disk is damaged: {damage}")));
        Ok(map)
    }

    /// That of a game's disks, of which `entry` tells the first.
    pub fn of(entry: &Entry, disks: &[&Disk]) -> Result<Self, NoWorld> {
        let world = World::of_disks(disks, entry.folder.as_deref())?;
        let dead_ends = world.exits().filter(|(_, exit)| exit.kind == ExitKind::Nowhere);
        let unreached = world.rooms.iter().filter(|room| room.reach != Reach::Plain);
        Ok(Self {
            title: entry.title.clone(),
            number: entry.number,
            folder: entry.folder.clone(),
            exits_to_nowhere: dead_ends
                .map(|(room, exit)| DeadEnd {
                    room: room.number,
                    direction: exit.direction,
                    code: exit.code,
                })
                .collect(),
            unreached_rooms: unreached.map(|room| room.number).collect(),
            world,
        })
    }

    fn heading(&self) -> String {
        let number = self.number.map(|number| format!("#{number} ")).unwrap_or_default();
        number + if self.title.is_empty() { "An Eamon adventure" } else { &self.title }
    }
}

fn choose(mut entries: Vec<Entry>, wanted: Option<&str>) -> Result<Entry> {
    let name =
        |entry: &Entry| format!("{} ({})", entry.folder.as_deref().unwrap_or("/"), entry.title);
    let all = entries.iter().map(name).collect::<Vec<_>>().join(", ");
    let Some(wanted) = wanted.map(|text| text.trim_matches(['/', '#']).to_uppercase()) else {
        return match entries.len() {
            1 => Ok(entries.remove(0)),
            count => Err(Error::new(format!(
                "{count} adventures are here; name one with --adventure: {all}"
            ))),
        };
    };
    let is_exactly = |entry: &Entry| {
        entry.folder.as_deref().unwrap_or("").eq_ignore_ascii_case(&wanted)
            || entry.number.is_some() && entry.number == wanted.parse().ok()
    };
    let has_exact = entries.iter().any(is_exactly);
    entries.retain(|it| {
        if has_exact { is_exactly(it) } else { it.title.to_uppercase().contains(&wanted) }
    });
    match entries.len() {
        1 => Ok(entries.remove(0)),
        0 => Err(Error::new(format!("no adventure here is {wanted}; there are: {all}"))),
        _ => Err(Error::new(format!(
            "several adventures fit {wanted}; name the folder of one: {all}"
        ))),
    }
}
