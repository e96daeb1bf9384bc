//! Which adventure a disk holds, from what the disk itself says.
//!
//! The first line of EAMON.NAME is the program that the Main Hall runs, which authors named after the adventure.
//! The libraries named the greeting program after its number, as in `EAMON ADVENTURE #161B`, and had it print a banner from
//! `A$` (the title), `NUM` and `A2$` (the author). The Guild added an empty file such as `LAST UPDATE: 9/13/92`.

mod blurb;
mod credits;
mod date;
mod label;
mod printed;
mod token;

use std::path::Path;

use serde::{Deserialize, Serialize};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::inventory::Inventory;

use crate::game_files::GameFiles;
use crate::request::words;
use crate::world::Outline;
use credits::Credits;
use label::Label;

const LONGEST_NAME: usize = 64;

/// Whose numbers a disk goes by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Series {
    /// The Eamon Adventurer's Guild's, by which adventures are known today.
    #[default]
    Guild,
    /// The Computer Learning Center's, which part from the Guild's at 43.
    Clc,
    /// Somebody else's, or none.
    Other,
}

impl Series {
    /// As people write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Guild => "Guild",
            Self::Clc => "CLC",
            Self::Other => "other",
        }
    }
}

/// What a disk says of its adventure. It has a name or a number, or is a Master.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Title {
    /// What the adventure is called.
    #[serde(rename = "title")]
    pub name: Option<String>,
    /// The program that the Hall runs.
    pub program: Option<String>,
    /// Its number in the library that gave it out.
    pub number: Option<u16>,
    /// Which library that was.
    pub series: Series,
    /// The letter of this disk in a game that has several.
    pub part: Option<char>,
    /// Whether the disk has a Main Hall and its characters.
    pub master: bool,
    /// Who wrote it.
    pub author: Option<String>,
    /// Of this edition, as `1992-09-13`, or as much of that as is known.
    pub date: Option<String>,
    /// The version of Eamon that it was written with.
    pub version: Option<String>,
    /// How its story begins.
    pub blurb: Option<String>,
    /// How many rooms it has.
    pub rooms: Option<u16>,
    /// Whether the greeting's name gave the number.
    #[serde(skip)]
    pub(crate) is_labelled: bool,
    /// Whether it has the Guild's note of its last update.
    #[serde(skip)]
    pub(crate) is_stamped: bool,
    /// The first letters of its first room's description, which editions share.
    #[serde(skip)]
    pub(crate) opening: String,
}

impl Title {
    /// `None` for a disk that is not Eamon's. Of a ProDOS volume with several adventures, the first.
    pub fn read(disk: &Disk, inventory: &Inventory) -> Option<Self> {
        let folder = GameFiles::folders(inventory).into_iter().next().unwrap_or_default();
        Self::in_folder(disk, inventory, &folder)
    }

    /// That of one ProDOS folder, or with an empty name, of the top of the disk.
    pub(crate) fn in_folder(disk: &Disk, inventory: &Inventory, folder: &str) -> Option<Self> {
        let files = GameFiles::of(disk, inventory, folder);
        let program = files.name_lines().into_iter().next().filter(|name| !name.is_empty());
        let program = program.map(|name| name.chars().take(LONGEST_NAME).collect::<String>());
        let label = files.names().find_map(|name| Label::of_file(&name, program.is_some()));
        let anywhere = GameFiles::all(disk, inventory);
        let master = anywhere.has("MAIN HALL") && anywhere.has("CHARACTERS");
        if program.is_none() && label.is_none() && !master {
            return None;
        }
        let (credits, outline) = (Credits::of(&files, program.as_deref()), Outline::of(&files));
        let stamp = files.names().find(|name| name.starts_with("LAST UPDATE"));
        let number = label.map(|label| label.number).or(credits.number);
        Some(Self {
            name: match (&program, credits.title) {
                // The Hall may be sent to a program that only turns the player away.
                (Some(name), Some(banner)) if !share_a_word(name, &banner) => Some(banner),
                (name, _) => name.clone(),
            },
            number,
            series: label.map_or(Series::Other, |label| label.series),
            part: label.and_then(|label| label.part),
            master,
            author: credits.author,
            date: stamp.as_deref().and_then(date::in_text).or(credits.date),
            blurb: blurb::of(&files, program.as_deref(), &outline.opening),
            version: outline.version,
            rooms: outline.rooms,
            program,
            is_labelled: label.is_some(),
            is_stamped: stamp.is_some(),
            opening: words(&outline.opening).concat().chars().take(48).collect(),
        })
    }

    /// With what the name of its image adds: archives put there the number that a disk may lack, and the library that it is from.
    pub fn as_filed(mut self, image: &Path) -> Self {
        let Some(filed) = Label::of_image(image) else { return self };
        if !self.is_labelled {
            (self.number, self.series) = (Some(filed.number), filed.series);
        } else if filed.series == Series::Clc && !self.is_stamped {
            self.series = Series::Clc;
        }
        self
    }

    /// The number with its letter, or nothing.
    pub fn label(&self) -> String {
        self.number.iter().map(u16::to_string).chain(self.part.map(String::from)).collect()
    }
}

/// Whether a word that matters in one title is found in the other.
pub(crate) fn share_a_word(one: &str, other: &str) -> bool {
    let has_word_of = |title: &str, other: &str| {
        let letters = words(title).concat();
        words(other).iter().any(|word| word.len() > 2 && word != "THE" && letters.contains(word))
    };
    words(one) == words(other) || has_word_of(one, other) || has_word_of(other, one)
}

#[cfg(test)]
mod tests {
    use trapdoor_interp::applesoft::listing::Program;
    use trapdoor_machine::disk::dos33::{self, FileType, Name};

    use super::*;

    fn title(name_file: &[u8], programs: &[(&str, &str)]) -> Option<Title> {
        let mut disk = dos33::empty_disk();
        let mut put = |name: &str, kind, bytes: &[u8]| {
            dos33::write_file(&mut disk, &Name::new(name), kind, 0, bytes).unwrap();
        };
        for (name, listing) in programs {
            put(name, FileType::Applesoft, Program::from_listing(listing).unwrap().bytes());
        }
        put("EAMON.NAME", FileType::Text, name_file);
        Title::read(&disk, &Inventory::of(&disk))
    }

    #[test]
    fn the_title_is_the_first_line_of_eamon_name() {
        assert_eq!(title(b"", &[]), None);
        assert_eq!(title(b"THE \x1bPIT\r6\r", &[]).unwrap().name.unwrap(), "THE PIT");
    }

    #[test]
    fn the_banner_the_stamp_and_the_introduction_give_the_rest() {
        let story = r#"10 PRINT "DO YOU HAVE AN 80-COLUMN CARD IN THIS COMPUTER, AND WISH TO USE IT": PRINT
            20 PRINT "  A STRANGER TELLS "NA$" OF A PIT": PRINT "FROM WHICH NOBODY HAS EVER COME BACK.""#;
        let programs = [
            ("EAMON ADVENTURE #9", r#"0 A$="THE PIT":NUM=9:A2$="A. WRITER""#),
            ("LAST UPDATE: 9/3/92", "1 END"),
            ("GO AWAY", story),
        ];
        let title = title(b"GO AWAY\r6\r6.2\r", &programs).unwrap();
        let facts =
            [title.name, title.program, title.author, title.date, title.version, title.blurb];
        let blurb = "A STRANGER TELLS ADVENTURER OF A PIT FROM WHICH NOBODY HAS EVER COME BACK.";
        assert_eq!(
            facts.map(Option::unwrap),
            ["THE PIT", "GO AWAY", "A. WRITER", "1992-09-03", "6.2", blurb]
        );
    }

    #[test]
    fn an_image_s_name_numbers_only_a_disk_that_has_no_label() {
        let filed = |greeting| {
            let title = title(b"THE PIT\r", &[(greeting, "0 NUM=5")]).unwrap();
            let title = title.as_filed(Path::new("a/Eamon Adventure #243 - The Pit.do"));
            (title.number, title.series)
        };
        assert_eq!(filed("HELLO"), (Some(243), Series::Guild));
        assert_eq!(filed("CLC ADVENTURE 7"), (Some(7), Series::Clc));
    }
}
