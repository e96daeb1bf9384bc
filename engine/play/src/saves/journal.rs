//! How each Eamon character has fared where, and which editions the player has chosen.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trapdoor_core::Result;
use trapdoor_eamon::library::{Listed, key};
use trapdoor_eamon::{Fate, Outing};

use super::folder::DataFolder;
use super::format::Format;

const JOURNAL: &str = "journal";

/// An adventure is known by the [`key`] of its title, which its editions mostly share.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Journal {
    /// By the id of the characters' home, the oldest first.
    visits: BTreeMap<String, Vec<Visit>>,
    /// The name of the image that is to be used for an adventure.
    editions: BTreeMap<String, String>,
}

/// All of a character's visits to one adventure.
#[derive(Clone, Serialize, Deserialize)]
struct Visit {
    latest: Outing,
    has_survived: bool,
}

impl Format for Journal {
    const KIND: &str = "journal";
    const VERSION: u32 = 1;
}

impl Visit {
    /// Giving up a second visit takes nothing from the first.
    fn fate(&self) -> Fate {
        let fate = self.latest.fate;
        if fate == Fate::Played && self.has_survived { Fate::Survived } else { fate }
    }
}

impl Journal {
    /// The latest word stands, so that a death can be undone.
    pub(crate) fn note(&mut self, home: &str, outing: &Outing) {
        let visits = self.visits.entry(home.into()).or_default();
        let is_same = |it: &mut Visit| {
            it.latest.name == outing.name && key(&it.latest.title) == key(&outing.title)
        };
        let had_survived =
            visits.extract_if(.., is_same).fold(false, |any, it| any | it.has_survived);
        let has_survived = had_survived || outing.fate == Fate::Survived;
        visits.push(Visit { latest: outing.clone(), has_survived });
    }

    /// Each character's visits from a home, the latest first.
    pub(crate) fn outings(&self, home: &str) -> Vec<Outing> {
        let visits = self.visits.get(home).into_iter().flatten().rev();
        visits.map(|visit| Outing { fate: visit.fate(), ..visit.latest.clone() }).collect()
    }

    /// The place of the edition to use: the one that was chosen, if it is there, or else the best.
    pub(crate) fn edition(&self, adventure: &Listed) -> usize {
        let chosen = self.editions.get(&key(&adventure.title));
        let names = adventure.editions.iter().map(|edition| edition.disks[0].file_name());
        names.into_iter().position(|name| Some(&name) == chosen).unwrap_or(0)
    }

    pub(crate) fn choose_edition(&mut self, adventure: &Listed, place: usize) {
        let name = adventure.editions[place].disks[0].file_name();
        self.editions.insert(key(&adventure.title), name);
    }
}

impl DataFolder {
    /// A list is shown without what cannot be read.
    pub(crate) fn journal(&self) -> Journal {
        self.peek(JOURNAL).ok().and_then(|loaded| loaded.value).unwrap_or_default()
    }

    pub(crate) fn change_journal(&self, change: impl FnOnce(&mut Journal)) -> Result<()> {
        let _lock = self.lock()?;
        let mut journal = self.recover(JOURNAL)?.value.unwrap_or_default();
        change(&mut journal);
        self.write(JOURNAL, &journal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fate_after(fates: &[Fate]) -> Vec<Fate> {
        let mut journal = Journal::default();
        for (&fate, title) in fates.iter().zip(["THE PIT", "PIT"].iter().cycle()) {
            journal.note("home", &Outing { name: "ANN".into(), title: title.to_string(), fate });
        }
        journal.outings("home").iter().map(|outing| outing.fate).collect()
    }

    #[test]
    fn a_survival_outlasts_a_later_visit_and_a_death_lasts_until_it_is_undone() {
        use Fate::{Died, Played, Survived};
        assert_eq!(fate_after(&[Played, Survived, Played]), [Survived]);
        assert_eq!(fate_after(&[Survived, Played, Died]), [Died]);
        assert_eq!(fate_after(&[Played, Died, Played]), [Played]);
    }
}
