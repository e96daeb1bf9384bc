//! What Trapdoor knows of Eamon's conventions. It goes by what is on a disk, never by a table of titles.

mod command;
pub(crate) mod guild;
pub(crate) mod library;
mod quest;
mod request;
pub(crate) mod roster;
pub(crate) mod synonyms;
pub(crate) mod title;

use trapdoor_machine::disk::dos33::{self, Name};
use trapdoor_machine::disk::{Disk, prodos};

pub(crate) use command::{Command, look_ahead};
pub(crate) use quest::{Quest, VISITOR};
pub(crate) use request::Request;

pub(crate) const HALL: &str = "MAIN HALL";
/// Its first line names the program that the Hall runs.
pub(crate) const NAME_FILE: &str = "EAMON.NAME";

/// Whether the disk has a file system that an Apple II starts from.
pub(crate) fn is_apple(disk: &Disk) -> bool {
    dos33::is_present(disk) || prodos::is_present(disk)
}

pub(crate) fn is_master(disk: &Disk) -> bool {
    has_file(disk, HALL) && has_file(disk, roster::FILE)
}

/// Whether a file is there with something in it. OPEN leaves an empty one on the wrong disk.
pub(crate) fn has_file(disk: &Disk, name: &str) -> bool {
    dos33::find(disk, &Name::new(name)).is_ok_and(|entry| {
        entry.sectors != 1 || dos33::read_sectors(disk, &entry).is_ok_and(|all| !all.is_empty())
    })
}

/// The program that the Hall would run, if it is on the disk.
pub(crate) fn start_program(disk: &Disk) -> Option<String> {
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

fn text_file(disk: &Disk, name: &str) -> Option<String> {
    let bytes = dos33::read_file(disk, &Name::new(name)).ok()?;
    Some(bytes.iter().map(|byte| char::from(byte & 0x7F)).collect())
}

pub(crate) fn high_ascii(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| byte | 0x80).collect()
}
