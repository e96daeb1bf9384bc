//! Which adventure a disk holds, from what the disk itself says.
//!
//! The first line of EAMON.NAME is the program that the Main Hall runs, which authors named after the adventure.
//! The libraries named the greeting program after its number, as in `EAMON ADVENTURE #161B`.

use serde::Serialize;
use trapdoor_core::text::printable;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::{File, Inventory, name};

const LONGEST_NAME: usize = 64;

/// What a disk says of its adventure. It has a name or a number, or is a Master.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Title {
    /// The program that the Hall runs.
    #[serde(rename = "title")]
    pub name: Option<String>,
    /// Its number in the library that gave it out.
    pub number: Option<u16>,
    /// The letter of this disk in a game that has several.
    pub part: Option<char>,
    /// Whether the disk has a Main Hall and its characters.
    pub master: bool,
}

impl Title {
    /// `None` for a disk that is not Eamon's.
    pub fn read(disk: &Disk, inventory: &Inventory) -> Option<Self> {
        let find = |wanted: &str| inventory.files().find(|file| is_named(file, wanted));
        let name =
            find("EAMON.NAME").map(|file| first_line(file, disk)).filter(|name| !name.is_empty());
        let (number, part) = inventory.files().find_map(|file| number_in(&file.name)).unzip();
        let master = find("MAIN.HALL").and(find("CHARACTERS")).is_some();
        (name.is_some() || number.is_some() || master).then(|| Self {
            name,
            number,
            part: part.flatten(),
            master,
        })
    }

    /// The number with its letter, or nothing.
    pub fn label(&self) -> String {
        self.number.iter().map(u16::to_string).chain(self.part.map(String::from)).collect()
    }
}

/// ProDOS editions keep their files in folders, and have full stops for spaces.
fn is_named(file: &File, wanted: &str) -> bool {
    file.name.rsplit('/').next().is_some_and(|last| last.replace(' ', ".") == wanted)
}

fn first_line(file: &File, disk: &Disk) -> String {
    let bytes = file.data.pieces(disk).flat_map(|(_, piece)| piece).take(LONGEST_NAME);
    let line: String =
        bytes.map(|byte| char::from(byte & 0x7F)).take_while(|c| !"\r\0".contains(*c)).collect();
    printable(&line.replace(['\n', '\t'], " ")).trim_matches([' ', '"']).to_owned()
}

fn number_in(file_name: &str) -> Option<(u16, Option<char>)> {
    let text = String::from_utf8_lossy(&name::unescape(file_name)).into_owned();
    let words: Vec<&str> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let (last, before) = words.split_last()?;
    let is_label = match before {
        [.., "EAMON"] => text.contains('#'),
        // CLC, for the Computer Learning Center, kept a library with numbers of its own.
        [.., "EAMON" | "CLC", word] => word.starts_with("ADVENTURE"),
        _ => false,
    };
    let digits = last.strip_suffix(|c: char| c.is_ascii_uppercase()).unwrap_or(last);
    is_label.then_some((digits.parse().ok()?, last[digits.len()..].chars().next()))
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::disk::dos33::{self, FileType, Name};

    use super::*;

    #[test]
    fn the_number_is_found_however_the_greeting_is_decorated() {
        for (name, number) in [
            ("EAMON ADVENTURE #161B", Some((161, Some('B')))),
            ("-> EAMON ADVENTURE #117 <-", Some((117, None))),
            ("CLC ADVENTURE 38", Some((38, None))),
            ("%08%08--- EAMON #225 ---", Some((225, None))),
            ("EAMON.TITLE1", None),
            ("EAMON 7", None),
            ("ADVENTURE #3", None),
        ] {
            assert_eq!(number_in(name), number, "{name}");
        }
    }

    #[test]
    fn the_title_is_the_first_line_of_eamon_name() {
        let mut disk = dos33::empty_disk();
        assert_eq!(Title::read(&disk, &Inventory::of(&disk)), None);
        dos33::write_file(
            &mut disk,
            &Name::new("EAMON.NAME"),
            FileType::Text,
            0,
            b"THE \x1bPIT\r6\r",
        )
        .unwrap();
        assert_eq!(Title::read(&disk, &Inventory::of(&disk)).unwrap().name.unwrap(), "THE PIT");
    }
}
