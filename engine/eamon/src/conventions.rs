//! The files by which Eamon's programs work together.

use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::{self, Name};

/// The program that a Master starts with, and to which a dead character's player returns.
pub const FRONT_DOOR: &str = "THE WONDERFUL WORLD OF EAMON";
/// The program that an adventure runs at its end.
pub const HALL: &str = "MAIN HALL";
/// Its first line names the program that the Hall runs.
pub(crate) const NAME_FILE: &str = "EAMON.NAME";
/// A Master's characters.
pub const ROSTER: &str = "CHARACTERS";
/// The character whom the Hall has sent to an adventure.
pub const HAND_OVER: &str = "FRESH MEAT";
/// The file that names who is in the Hall. An adventure deletes it for a death.
pub const VISITOR: &str = "THE ADVENTURER";

/// Whether a DOS 3.3 disk has a Main Hall and its characters.
pub fn has_hall(disk: &Disk) -> bool {
    has_file(disk, HALL) && has_file(disk, ROSTER)
}

/// Whether a file is there with something in it. OPEN leaves an empty one on the wrong disk.
pub(crate) fn has_file(disk: &Disk, name: &str) -> bool {
    dos33::find(disk, &Name::new(name)).is_ok_and(|entry| {
        entry.sectors != 1 || dos33::read_sectors(disk, &entry).is_ok_and(|all| !all.is_empty())
    })
}

/// The program that the Hall would run, if it is on the disk.
pub fn start_program(disk: &Disk) -> Option<String> {
    let text = text_file(disk, NAME_FILE)?;
    // As INPUT reads it.
    let line = text.split('\r').next()?.trim_start();
    let field = match line.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => line.split([',', ':']).next(),
    };
    field.map(|name| name.trim_end().to_owned()).filter(|name| has_file(disk, name))
}

/// The first line of a text file, such as the name of who is in the Hall.
pub(crate) fn first_line(disk: &Disk, name: &str) -> Option<String> {
    text_file(disk, name)?.split('\r').next().map(str::to_owned)
}

pub(crate) fn text_file(disk: &Disk, name: &str) -> Option<String> {
    let bytes = dos33::read_file(disk, &Name::new(name)).ok()?;
    Some(bytes.iter().map(|byte| char::from(byte & 0x7F)).collect())
}

pub(crate) fn high_ascii(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| byte | 0x80).collect()
}
