//! Follows a character from the Hall to an adventure and home, by the disk commands that the programs give.

use serde::{Deserialize, Serialize};
use trapdoor_core::Floppy;

use crate::command::Command;
use crate::conventions::{FRONT_DOOR, HALL, HAND_OVER, ROSTER, VISITOR};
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
    /// The disk to which the adventure dumped its variables, until it loads them again.
    pub saved_on: Option<String>,
    /// Who is out.
    pub away: Option<Away>,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Ending {
    /// The adventure ran the Hall, or said that nobody is coming back.
    Finished,
    /// The Master was started afresh.
    Abandoned,
}

impl Whereabouts {
    /// For a game that begins on this Master.
    pub fn at_home(master: &Floppy) -> Self {
        Self { home: Some(master.label.id.clone()), ..Self::default() }
    }

    pub(crate) fn set_out(&mut self, member: Member) {
        self.away = Some(Away { member, taken: false, written: false, ending: None });
        (self.first_disk, self.last_disk, self.saved_on) = (None, None, None);
    }

    /// The name of the character who is out.
    pub fn traveller(&self) -> Option<&str> {
        self.away.as_ref().map(|away| away.member.name())
    }

    /// Notes a command that was given with the disk `id` in its drive.
    pub(crate) fn observe(&mut self, command: &Command, id: Option<&str>) {
        if command.file == "GAME.PTRS" && command.verb == "BSAVE" {
            self.saved_on = id.map(str::to_owned);
        } else if command.is("BLOAD", "GAME.PTRS") {
            self.saved_on = None;
        } else if command.is("WRITE", HAND_OVER) && self.first_disk.is_none() {
            self.first_disk = id.map(str::to_owned);
            self.last_disk.clone_from(&self.first_disk);
        }
        let at_home = id == self.home.as_deref();
        let Some(away) = self.away.as_mut().filter(|away| away.ending.is_none()) else { return };
        away.taken |= command.is("READ", HAND_OVER);
        if at_home {
            away.written |= command.is("WRITE", ROSTER);
            if command.is("RUN", HALL) || command.is("DELETE", VISITOR) {
                away.ending = Some(Ending::Finished);
            } else if command.is("RUN", FRONT_DOOR) {
                away.ending = Some(Ending::Abandoned);
            }
        }
    }

    /// If the outing is over, ends it. Gives the character who must be on the roster now; the dead need not.
    pub(crate) fn take_ending(&mut self) -> Option<Option<Member>> {
        let away = self.away.take_if(|away| away.ending.is_some())?;
        let died = away.ending == Some(Ending::Finished) && away.taken && !away.written;
        Some((!died).then_some(away.member))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ending_after(commands: &[(&str, &str)]) -> Option<bool> {
        let mut whereabouts = Whereabouts { home: Some("master".into()), ..Whereabouts::default() };
        whereabouts.set_out(Member { record: 1, fields: "ANN\r".into() });
        for (line, disk) in commands {
            whereabouts.observe(&Command::parse(line).unwrap(), Some(disk));
        }
        whereabouts.take_ending().map(|member| member.is_some())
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
