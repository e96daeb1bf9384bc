//! A character who is out, and how that ends.

use serde::{Deserialize, Serialize};
use trapdoor_core::Result;
use trapdoor_machine::disk::Disk;

use crate::command::Command;
use crate::conventions::{FRONT_DOOR, HALL, HAND_OVER, LONG_ROSTER, ROSTER, VISITOR};
use crate::roster::{self, Member};
use crate::stored::{self, within};

/// A character whose record is blank while they are out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Away {
    /// As they set out.
    pub member: Member,
    /// Whether the adventure took them, and did not go on with someone else's saved game.
    pub(super) taken: bool,
    /// Whether it has written a character home.
    written: bool,
    pub(super) ending: Option<Ending>,
    #[serde(default)]
    pub(super) venue: Option<Venue>,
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
pub(super) enum Ending {
    /// The adventure ran the Hall, or said that nobody is coming back.
    Finished,
    /// The Master was started afresh.
    Abandoned,
}

impl Away {
    pub(super) fn new(member: Member) -> Self {
        let (taken, written, is_mourned, ending, venue, landing, record) = Default::default();
        Self { member, taken, written, ending, venue, landing, record, is_mourned }
    }

    /// Only a death in play costs the character.
    pub(crate) fn fate(&self) -> Fate {
        match self.ending {
            Some(_) if self.written && self.taken => Fate::Survived,
            Some(Ending::Finished) if self.taken => Fate::Died,
            _ => Fate::Played,
        }
    }

    pub(super) fn outing(&self) -> Option<Outing> {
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

    pub(super) fn observe_at_landing(&mut self, command: &Command, is_prodos: bool) {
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
