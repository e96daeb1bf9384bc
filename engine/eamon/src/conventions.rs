//! The files by which Eamon's programs work together.

use trapdoor_machine::disk::{Disk, prodos};

pub use crate::stored::is_prodos;
use crate::stored::{has_file, text, within};

/// The program that a Master starts with, and to which a dead character's player returns.
pub const FRONT_DOOR: &str = "THE WONDERFUL WORLD OF EAMON";
/// The program that an adventure runs at its end.
pub const HALL: &str = "MAIN HALL";
/// Its first line names the program that the Hall runs, or under ProDOS is only the title.
pub(crate) const NAME_FILE: &str = "EAMON.NAME";
/// A Master's characters.
pub const ROSTER: &str = "CHARACTERS";
/// Where the Hall of a hard disk keeps them instead, in longer records.
pub(crate) const LONG_ROSTER: &str = "CHAR.EXT";
/// The character whom the Hall has sent to an adventure.
pub const HAND_OVER: &str = "FRESH MEAT";
/// The file that names who is in the Hall. An adventure deletes it for a death.
pub const VISITOR: &str = "THE ADVENTURER";
/// The program that the Guild's ProDOS Halls run in an adventure's folder.
pub(crate) const LEAD_IN: &str = "LEADIN";
/// Where they leave their own prefix, for the way back.
pub(crate) const PREFIX_FILE: &str = "EAMON.PREFIX";
/// The program that plays the turns.
pub(crate) const MAIN_PROGRAM: &str = "MAIN PGM";

/// How many folders of a volume are looked into. One whose folders lie within each other has no end of them.
const MOST_FOLDERS: usize = 2000;
const LONGEST_PREFIX: usize = 64;

/// Whether a disk has a Main Hall and its characters.
pub fn has_hall(disk: &Disk) -> bool {
    has_file(disk, HALL) && has_file(disk, ROSTER)
}

/// The program that the Hall would run, if it is on the disk and in no folder.
pub fn start_program(disk: &Disk) -> Option<String> {
    start_program_in(disk, "")
}

/// The program that the Hall would run in a ProDOS folder.
pub fn start_program_in(disk: &Disk, folder: &str) -> Option<String> {
    let title = title_in(disk, folder)?;
    if !is_prodos(disk) {
        return Some(title).filter(|name| has_file(disk, name));
    }
    let names: Vec<_> = contents(disk, folder).map(|entry| entry.name.to_string()).collect();
    let find = |is_it: fn(&str) -> bool| names.iter().find(|name| is_it(name)).cloned();
    find(|name| name == LEAD_IN).or_else(|| find(is_intro)).or_else(|| find(|it| it == "MAIN.PGM"))
}

/// Whether a program is named as the hard disk's Hall expects. Its adventure looks for the Hall on its own volume.
pub(crate) fn is_intro(program: &str) -> bool {
    program.starts_with("EAMON.") && program.ends_with(".INTRO")
}

/// The first line of EAMON.NAME, as INPUT reads it.
pub(crate) fn title_in(disk: &Disk, folder: &str) -> Option<String> {
    let text = text(disk, &within(folder, NAME_FILE));
    let line = text.split(['\r', '\n']).next()?.trim_start();
    let field = match line.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None if is_prodos(disk) => Some(line),
        None => line.split([',', ':']).next(),
    };
    field.map(|name| name.trim_end().to_owned()).filter(|name| !name.is_empty())
}

/// The folders with an adventure that a Hall could start, in the order of the catalog. The top has an empty name.
pub fn adventure_folders(disk: &Disk) -> Vec<String> {
    let mut folders = vec![String::new()];
    let mut next = 0;
    while let Some(folder) = folders.get(next).filter(|_| next < MOST_FOLDERS).cloned() {
        let inner = contents(disk, &folder).filter(prodos::Entry::is_folder);
        let inner = inner.map(|entry| within(&folder, &entry.name.to_string()));
        folders.extend(inner.filter(|path| path.len() < LONGEST_PREFIX).take(MOST_FOLDERS));
        next = if folders.len() > MOST_FOLDERS { MOST_FOLDERS } else { next + 1 };
    }
    folders.retain(|folder| start_program_in(disk, folder).is_some());
    folders
}

/// What is in a ProDOS folder.
fn contents<'a>(disk: &'a Disk, folder: &str) -> impl Iterator<Item = prodos::Entry> + use<'a> {
    let found = prodos::parse_path(folder).and_then(|path| prodos::find(disk, &path));
    let found = found.ok().filter(|entry| is_prodos(disk) && entry.is_folder());
    found.into_iter().flat_map(move |entry| prodos::entries(disk, &entry).flatten())
}

/// The first line of a text file, such as the name of who is in the Hall.
pub(crate) fn first_line(disk: &Disk, name: &str) -> String {
    text(disk, name).split('\r').next().unwrap_or_default().to_owned()
}
