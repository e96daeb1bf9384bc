//! What one disk, or one folder of a ProDOS volume, says about itself.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trapdoor_core::files;
use trapdoor_machine::disk::inventory::{DamageKind, Inventory};
use trapdoor_machine::disk::{Disk, dos33};

use crate::conventions::{has_hall, start_program_in, title_in};
use crate::game_files::GameFiles;
use crate::request::part;
use crate::roster;
use crate::title::{Series, Title};

/// What a disk says about itself. [`Title`] tells where each fact comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Where its image is.
    pub path: PathBuf,
    /// The ProDOS folder that the adventure is in.
    pub folder: Option<String>,
    /// The name of its adventure, or nothing.
    pub title: String,
    /// What the Hall calls it, which may be a decoy.
    pub announced: String,
    /// From a file named like `EAMON ADVENTURE #161B`, whose letter is the part.
    pub number: Option<u16>,
    /// Whose number that is.
    pub series: Series,
    /// Which disk of its game it is, from 1.
    pub part: u8,
    /// Whether it is a home for characters. An adventure with a Hall of its own has a stranger's, and is none.
    pub is_master: bool,
    /// Whether the Hall could start it.
    pub starts: bool,
    /// Whether it is an Eamon disk at all.
    pub is_eamon: bool,
    /// Whether it has ProDOS's files, and not DOS's.
    pub is_prodos: bool,
    /// Whether one of its files is damaged, or a character on a Master's roster is.
    pub is_damaged: bool,
    /// Who wrote it.
    pub author: Option<String>,
    /// Of this edition, as `1992-09-13`.
    pub date: Option<String>,
    /// The version of Eamon.
    pub version: Option<String>,
    /// How its story begins.
    pub blurb: Option<String>,
    /// How many rooms it has.
    pub rooms: Option<u16>,
    pub(super) is_stamped: bool,
    pub(super) opening: String,
}

impl Entry {
    /// Reads what a disk says. Of a ProDOS volume with several adventures, this is about the first.
    pub fn of(path: &Path, disk: &Disk) -> Self {
        let inventory = Inventory::of(disk);
        let folder = GameFiles::folders(&inventory).into_iter().next().unwrap_or_default();
        Self::in_folder(path, disk, &inventory, &folder)
    }

    /// One for each adventure on a disk, and at least one. Only the first is a Master.
    pub fn all(path: &Path, disk: &Disk) -> Vec<Self> {
        let inventory = Inventory::of(disk);
        let mut folders = GameFiles::folders(&inventory);
        folders.resize(folders.len().max(1), String::new());
        let entry = |(index, folder): (usize, &String)| {
            let entry = Self::in_folder(path, disk, &inventory, folder);
            Self { is_master: entry.is_master && index == 0, ..entry }
        };
        folders.iter().enumerate().map(entry).collect()
    }

    fn in_folder(path: &Path, disk: &Disk, inventory: &Inventory, folder: &str) -> Self {
        let is_prodos = !dos33::is_present(disk);
        let plain = Self { path: path.to_owned(), part: 2, is_prodos, ..Self::default() };
        let Some(title) = Title::in_folder(disk, inventory, folder) else { return plain };
        let starts = start_program_in(disk, folder).is_some();
        let is_adventure = starts && !is_prodos && title.is_labelled && title.number != Some(1);
        let is_master = has_hall(disk) && !is_adventure;
        let letter = title.part.and_then(|letter| part(&letter.to_string()));
        let title = title.as_filed(path);
        Self {
            folder: Some(folder.to_owned()).filter(|folder| !folder.is_empty()),
            title: title.name.unwrap_or_default(),
            announced: title_in(disk, folder).unwrap_or_default(),
            number: title.number,
            series: title.series,
            part: letter.unwrap_or(if starts { 1 } else { 2 }),
            is_master,
            starts,
            is_eamon: true,
            is_damaged: inventory.damage.iter().any(|it| it.kind != DamageKind::Lost)
                || is_master && !roster::is_sound(disk),
            author: title.author,
            date: title.date,
            version: title.version,
            blurb: title.blurb,
            rooms: title.rooms,
            is_stamped: title.is_stamped,
            opening: title.opening,
            ..plain
        }
    }

    /// The name of its image.
    pub fn file_name(&self) -> String {
        files::file_name(&self.path)
    }

    /// How alike the paths are. Of several editions of a disk, the nearest belongs to the same set.
    pub(super) fn nearness(&self, other: &Self) -> usize {
        let [ours, theirs] = [self, other].map(|entry| entry.path.as_os_str().as_encoded_bytes());
        let start = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        start + ours.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a == b).count()
    }

    /// Least for the best edition. The Guild went on mending its disks, so its latest has the fewest bugs.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let flaws = (!self.starts, self.is_prodos, !self.is_stamped, self.series, self.is_damaged);
        (flaws, Reverse(self.date.clone()), self.path.as_os_str().len())
    }
}
