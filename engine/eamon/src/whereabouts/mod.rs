//! Follows a character from the Hall to an adventure and home, by the disk commands that the programs give.

mod away;

use serde::{Deserialize, Serialize};
use trapdoor_core::Floppy;

pub use away::{Away, Fate, Outing, Venue};

use crate::command::Command;
use crate::conventions::HAND_OVER;
use crate::roster::Member;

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

impl Whereabouts {
    /// For a game that begins on this Master.
    pub fn at_home(master: &Floppy) -> Self {
        Self { home: Some(master.label.id.clone()), ..Self::default() }
    }

    pub(crate) fn set_out(&mut self, member: Member) {
        let (home, last_outing) = (self.home.take(), self.last_outing.take());
        *self = Self { home, last_outing, away: Some(Away::new(member)), ..Self::default() };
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
