//! The files of one adventure: those of a disk, of a ProDOS folder, or of several disks taken together.

use trapdoor_core::on_disk;
use trapdoor_core::text::printable;
use trapdoor_interp::applesoft::listing::Program;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::{Attributes, File, Inventory, name};

/// More than any of Eamon's files holds, holes included.
const MOST_READ: usize = 1 << 19;

/// An adventure's files, each with the disk that it is on.
#[derive(Default)]
pub struct GameFiles<'a> {
    files: Vec<(&'a Disk, &'a File)>,
}

impl<'a> GameFiles<'a> {
    /// Those in a ProDOS folder, or with an empty name, those that are in none.
    pub fn of(disk: &'a Disk, inventory: &'a Inventory, folder: &str) -> Self {
        let files = inventory.files().filter(|file| split(file).0.eq_ignore_ascii_case(folder));
        Self { files: files.map(|file| (disk, file)).collect() }
    }

    /// Those of every folder.
    pub(crate) fn all(disk: &'a Disk, inventory: &'a Inventory) -> Self {
        Self { files: inventory.files().map(|file| (disk, file)).collect() }
    }

    /// These, and then those of another disk of the game.
    pub fn and(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self
    }

    /// The folders that hold an adventure, in order. The top of the disk has an empty name.
    pub fn folders(inventory: &Inventory) -> Vec<String> {
        let is_telling =
            |file: &&File| is_named(file, "EAMON.NAME") || is_named(file, "EAMON.ROOMS");
        let mut folders: Vec<_> =
            inventory.files().filter(is_telling).map(|file| split(file).0.to_owned()).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    /// Whether there is such a file, with something in it. OPEN leaves an empty one on the wrong disk.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    fn find(&self, name: &str) -> Option<(&'a Disk, &'a File)> {
        self.files.iter().copied().find(|(_, file)| file.data.length() > 0 && is_named(file, name))
    }

    /// The names, as a catalog shows them.
    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        self.files.iter().map(|(_, file)| shown_name(file))
    }

    /// The bytes of a text file, without their high bits.
    pub(crate) fn text(&self, name: &str) -> Option<Vec<u8>> {
        self.start_of(name, MOST_READ)
    }

    /// No more than the first `most` of them.
    pub(crate) fn start_of(&self, name: &str, most: usize) -> Option<Vec<u8>> {
        let (disk, file) = self.find(name)?;
        let mut bytes = vec![0; most.min(file.data.length() as usize)];
        for (offset, piece) in file.data.pieces(disk) {
            let Some(place) = bytes.get_mut(offset as usize..) else { break };
            place.iter_mut().zip(piece).for_each(|(to, from)| *to = from & 0x7F);
        }
        Some(bytes)
    }

    /// The lines of EAMON.NAME: the program that the Hall runs, and in later versions the number of directions and the version.
    pub(crate) fn name_lines(&self) -> Vec<String> {
        let bytes = self.start_of("EAMON.NAME", 256).unwrap_or_default();
        let text = String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or(&[]));
        let tidy = |line: &str| printable(&line.replace('\t', " ")).trim_matches([' ', '"']).into();
        text.split(['\r', '\n']).map(tidy).collect()
    }

    /// The Applesoft programs with their names, in the order of the catalog.
    pub(crate) fn programs(&self) -> impl Iterator<Item = (String, Program)> {
        self.files.iter().filter_map(|(disk, file)| Some((shown_name(file), program(disk, file)?)))
    }

    /// The programs that may tell the story: `start`, which the Hall runs, and those that are named for it.
    pub(crate) fn introductions(&self, start: Option<&str>) -> Vec<Program> {
        let is_telling = |name: &String| {
            ["INTRO", "LEADIN", "BRIEFING"].iter().any(|word| name.contains(word))
                && !name.starts_with("DE")
        };
        let names = start.map(String::from).into_iter().chain(self.names().filter(is_telling));
        names.filter_map(|name| self.program(&name)).take(4).collect()
    }

    /// The Applesoft program of this name.
    pub(crate) fn program(&self, name: &str) -> Option<Program> {
        self.find(name).and_then(|(disk, file)| program(disk, file))
    }
}

fn program(disk: &Disk, file: &File) -> Option<Program> {
    on_disk::program(file, disk)?.applesoft().cloned()
}

/// A file's folder and its own name. In DOS a slash is only a character.
fn split(file: &File) -> (&str, &str) {
    let parts =
        file.name.rsplit_once('/').filter(|_| matches!(file.attributes, Attributes::Prodos(_)));
    parts.unwrap_or(("", &file.name))
}

fn shown_name(file: &File) -> String {
    let bytes = name::unescape(split(file).1);
    printable(&bytes.iter().map(|byte| char::from(byte & 0x7F)).collect::<String>())
}

/// ProDOS editions have full stops for spaces.
fn is_named(file: &File, wanted: &str) -> bool {
    let plain = |byte: u8| if byte == b' ' { b'.' } else { byte.to_ascii_uppercase() };
    split(file).1.bytes().map(plain).eq(wanted.bytes().map(plain))
}
