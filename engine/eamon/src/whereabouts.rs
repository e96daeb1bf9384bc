//! Follows a character from the Hall to an adventure and home, by the disk commands that the programs give.

use serde::{Deserialize, Serialize};
use trapdoor_core::{Floppy, Result};
use trapdoor_machine::disk::Disk;

use crate::command::Command;
use crate::conventions::{FRONT_DOOR, HALL, HAND_OVER, LONG_ROSTER, ROSTER, VISITOR};
use crate::roster::{self, Member};
use crate::stored::{self, within};

/// Which of a game's disks play which part, by their ids, and who is out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Whereabouts {
    /// The Master, or the disk that stands in for one.
    pub home: Option<String>,
    /// The disk that the adventure started from.
    pub(crate) first_disk: Option<String>,
    /// The disk of the adventure that was in the drive last.
    pub(crate) last_disk: Option<String>,
    /// The disk from which the adventure's own saved game is resumed, until it has been.
    pub saved_on: Option<String>,
    /// For a game that saves to a text file, the program that has the command to read it.
    pub(crate) saved_by: Option<String>,
    /// The program that was run last, and its disk.
    program: Option<(String, String)>,
    /// Who is out.
    pub away: Option<Away>,
    /// How the last adventure ended.
    last_outing: Option<Outing>,
}

/// A character whose record is blank while they are out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Away {
    /// As they set out.
    pub member: Member,
    /// Whether the adventure took them, and did not go on with someone else's saved game.
    taken: bool,
    /// Whether it has written a character home.
    written: bool,
    ending: Option<Ending>,
    #[serde(default)]
    venue: Option<Venue>,
    /// The disk that the adventure takes for the Master, if it cannot reach the real one.
    #[serde(default)]
    pub(crate) landing: Option<String>,
    /// The record that it has written there.
    #[serde(default)]
    pub(crate) record: Option<u16>,
    /// Whether it has said that nobody is coming back.
    #[serde(default)]
    is_mourned: bool,
}

/// Where a character has gone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Venue {
    /// The adventure's.
    pub title: String,
    /// Under ProDOS, its folder. The top of a volume has an empty name.
    pub folder: Option<String>,
}

/// What has become of a character in an adventure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    /// They are still there, or gave it up.
    Played,
    /// They came home from it.
    Survived,
    /// They did not.
    Died,
}

/// A character's visit to an adventure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outing {
    /// The character's.
    pub name: String,
    /// The adventure's.
    pub title: String,
    /// How it has gone.
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Ending {
    /// The adventure ran the Hall, or said that nobody is coming back.
    Finished,
    /// The Master was started afresh.
    Abandoned,
}

impl Away {
    /// Only a death in play costs the character.
    pub(crate) fn fate(&self) -> Fate {
        match self.ending {
            Some(_) if self.written && self.taken => Fate::Survived,
            Some(Ending::Finished) if self.taken => Fate::Died,
            _ => Fate::Played,
        }
    }

    fn outing(&self) -> Option<Outing> {
        let (name, title) = (self.member.name().to_owned(), self.venue.as_ref()?.title.clone());
        Some(Outing { name, title, fate: self.fate() })
    }

    /// Puts the character back on the roster of their home, as they set out, unless they are there.
    pub fn recall(&self, home: &mut Disk) -> Result<()> {
        if roster::find(home, self.member.name()).is_some() {
            return Ok(());
        }
        roster::enrol(home, &self.member)?;
        // The hard disk's Hall sends nobody to an adventure that still has a character.
        let folder = self.venue.as_ref().and_then(|venue| venue.folder.as_ref());
        let own_folder = folder.filter(|_| self.landing.is_none() && stored::is_prodos(home));
        own_folder.map_or(Ok(()), |folder| stored::delete(home, &within(folder, HAND_OVER)))
    }

    fn observe_at_landing(&mut self, command: &Command, is_prodos: bool) {
        if command.is("WRITE", ROSTER) {
            self.written = true;
            self.record = self.record.or(command.option('R').filter(|&record| record > 0));
        }
        self.is_mourned |= command.is("DELETE", VISITOR);
        // ProDOS Masters start with programs of many names, but each desk begins by counting the characters.
        let counts = command.is("READ", ROSTER) || command.is("READ", LONG_ROSTER);
        let starts_afresh = command.is("RUN", FRONT_DOOR)
            || is_prodos && command.is("RUN", "EAMON.MASTER")
            || is_prodos && counts && command.option('R') == Some(0);
        // A guest is fetched the moment that it is over, so the adventure has to have had its last word.
        let has_left = starts_afresh || self.landing.is_none();
        if command.is("RUN", HALL) || self.is_mourned && has_left {
            self.ending.get_or_insert(Ending::Finished);
        } else if starts_afresh {
            self.ending.get_or_insert(Ending::Abandoned);
        }
    }
}

impl Whereabouts {
    /// For a game that begins on this Master.
    pub fn at_home(master: &Floppy) -> Self {
        Self { home: Some(master.label.id.clone()), ..Self::default() }
    }

    pub(crate) fn set_out(&mut self, member: Member) {
        let (taken, written, is_mourned, ending, venue, landing, record) = Default::default();
        let away = Away { member, taken, written, ending, venue, landing, record, is_mourned };
        let (home, last_outing) = (self.home.take(), self.last_outing.take());
        *self = Self { home, last_outing, away: Some(away), ..Self::default() };
    }

    /// Notes the adventure that has been handed the character, and its disk.
    pub(crate) fn enter(&mut self, venue: Venue, disk: &str, landing: Option<String>) {
        (self.first_disk, self.last_disk) = (Some(disk.to_owned()), Some(disk.to_owned()));
        if let Some(away) = &mut self.away {
            (away.venue, away.landing) = (Some(venue), landing);
        }
    }

    /// The name of the character who is out.
    pub fn traveller(&self) -> Option<&str> {
        self.away.as_ref().map(|away| away.member.name())
    }

    /// The adventure that they are in.
    pub fn adventure(&self) -> Option<&Venue> {
        self.away.as_ref()?.venue.as_ref()
    }

    /// The visit that is under way, or else the last one.
    pub fn outing(&self) -> Option<Outing> {
        self.away.as_ref().and_then(Away::outing).or_else(|| self.last_outing.clone())
    }

    /// Whether a character is about to leave the Hall, and no adventure has them yet.
    pub(crate) fn is_choosing(&self) -> bool {
        self.away.is_some() && self.first_disk.is_none()
    }

    /// Whether the character is out in an adventure that cannot reach their home.
    pub(crate) fn has_guest(&self) -> bool {
        self.away.as_ref().is_some_and(|away| away.landing.is_some())
    }

    /// The disk that the adventure takes for the Master.
    pub(crate) fn landing(&self) -> Option<&String> {
        self.away.as_ref().and_then(|away| away.landing.as_ref()).or(self.home.as_ref())
    }

    /// Notes a command that was given with the disk `id` in its drive. ProDOS finds the Master in any drive.
    pub(crate) fn observe(&mut self, command: &Command, id: Option<&str>, is_prodos: bool) {
        self.observe_saving(command, id);
        let is_at_landing = is_prodos || id == self.landing().map(String::as_str);
        let Some(away) = &mut self.away else { return };
        away.taken |= command.is("READ", HAND_OVER) && away.ending.is_none();
        if is_at_landing {
            away.observe_at_landing(command, is_prodos);
        }
    }

    fn observe_saving(&mut self, command: &Command, id: Option<&str>) {
        let is_save_file = command.file.contains("SAVE");
        match command.verb {
            "RUN" => self.program = id.map(|id| (command.file.clone(), id.to_owned())),
            "BSAVE" if command.names("GAME.PTRS") => {
                (self.saved_on, self.saved_by) = (id.map(str::to_owned), None);
            }
            "BLOAD" if command.names("GAME.PTRS") => self.saved_on = None,
            "WRITE" | "STORE" if is_save_file && self.away.is_some() => {
                (self.saved_by, self.saved_on) = self.program.clone().unzip();
            }
            "READ" | "RESTORE" | "DELETE" if is_save_file && self.saved_by.is_some() => {
                (self.saved_on, self.saved_by) = (None, None);
            }
            _ => {}
        }
    }

    /// If the outing is over, ends it, and gives who was out.
    pub(crate) fn take_ending(&mut self) -> Option<Away> {
        let away = self.away.take_if(|away| away.ending.is_some())?;
        self.last_outing = away.outing().or(self.last_outing.take());
        if self.saved_by.take().is_some() {
            self.saved_on = None;
        }
        Some(away)
    }

    /// Whether the adventure has ended, and the character has not been received yet.
    pub(crate) fn has_ended(&self) -> bool {
        self.away.as_ref().is_some_and(|away| away.ending.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ending_after(commands: &[(&str, &str)]) -> Option<bool> {
        let mut whereabouts = Whereabouts { home: Some("master".into()), ..Whereabouts::default() };
        whereabouts.set_out(Member { record: 1, fields: "ANN\r".into() });
        for (line, disk) in commands {
            whereabouts.observe(&Command::parse(line).unwrap(), Some(disk), false);
        }
        whereabouts.take_ending().map(|away| away.fate() != Fate::Died)
    }

    #[test]
    fn only_a_death_in_play_costs_the_character() {
        let taken = ("READ FRESH MEAT", "game");
        let hall = ("RUN MAIN HALL,S6,D1", "master");
        assert_eq!(ending_after(&[taken, hall]), Some(false));
        assert_eq!(ending_after(&[taken, ("WRITE CHARACTERS,R1", "master"), hall]), Some(true));
        assert_eq!(ending_after(&[("BLOAD GAME.PTRS", "game"), hall]), Some(true));
        let rebooted = ("RUN THE WONDERFUL WORLD OF EAMON", "master");
        assert_eq!(ending_after(&[taken, rebooted, hall]), Some(true));
    }

    #[test]
    fn running_the_hall_from_the_wrong_disk_ends_nothing() {
        assert_eq!(ending_after(&[("READ FRESH MEAT", "game"), ("RUN MAIN HALL", "game")]), None);
    }
}
