//! The saves of one game, and the batches of keys that they share.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use trapdoor_core::drive::Event;
use trapdoor_core::{AboutFile, Error, Result, sha256};

use super::folder::{DataFolder, previous};
use super::format::{Format, encode};
use super::machine::Stored;
use super::save::{Purpose, Save, SaveFile, claim_name};
use crate::store::{Change, Guard};

/// How many of the states that were put aside for another are kept, for each game.
const MOST_EARLIER: usize = 10;
/// With its prefix and in hexadecimal, a name still fits every file system.
pub(super) const MAX_SLOT_NAME: usize = 60;

/// Events that lie too far back to be written again at each turn.
#[derive(Clone, Serialize, Deserialize)]
struct Batch {
    events: Vec<Event>,
}

impl Format for Batch {
    const KIND: &str = "keys";
    const VERSION: u32 = 1;
}

/// The saves of one game, with an autosave that no other running copy uses.
pub(crate) struct GameSaves {
    data: DataFolder,
    folder: String,
    autosave: String,
    _claim: Guard,
}

pub(super) fn folder_of(key: &str) -> String {
    format!("games/{key}")
}

impl DataFolder {
    /// Takes the newest free autosave of the game with this key.
    pub(crate) fn claim_saves(&self, key: &str) -> Result<GameSaves> {
        let folder = folder_of(key);
        let old =
            self.saves_in(&folder).into_iter().filter(|save| save.purpose == Purpose::Autosave);
        let new = (1..).map(|number: u32| format!("{folder}/auto-{number}.save"));
        let claim = |name: String| Some((self.store.claim(&claim_name(&name)).transpose()?, name));
        let claimed = old.map(|save| save.file.name).chain(new).find_map(claim);
        let (claim, autosave) = claimed.expect("the numbers do not run out");
        let _claim = claim.about(&self.place(&autosave))?;
        Ok(GameSaves { data: self.clone(), folder, autosave, _claim })
    }

    /// The keys of the games that have saves.
    pub(crate) fn game_keys(&self) -> BTreeSet<String> {
        let saves = self.saves_in("games").into_iter();
        saves.filter_map(|save| Some(save.file.name.split('/').nth(1)?.to_owned())).collect()
    }

    /// Gives a game the saves that it had under another key. An autosave that is in use stays, and so does a slot whose name is taken.
    pub(crate) fn move_saves(&self, old_key: &str, key: &str) -> Result<()> {
        let (_lock, from, to) = (self.lock()?, folder_of(old_key), folder_of(key));
        let mut taken: BTreeSet<_> =
            self.saves_in(&to).into_iter().map(|save| save.file.name).collect();
        for save in self.saves_in(&from).into_iter().filter(|save| !self.is_in_use(save)) {
            let old = &save.file.name;
            let others = (1..).map(|number: u32| format!("{to}/auto-{number}.save"));
            let others = others.take_while(|_| save.purpose == Purpose::Autosave);
            if let Some(new) = [old.replacen(&from, &to, 1)]
                .into_iter()
                .chain(others)
                .find(|new| taken.insert(new.clone()))
            {
                self.rename(old, &new)?;
            }
        }
        Ok(())
    }

    /// Renames a file with the one before it.
    pub(super) fn rename(&self, old: &str, new: &str) -> Result<()> {
        self.apply(old, &[Change::Rename(old, new), Change::Rename(&previous(old), &previous(new))])
    }

    /// Removes the batches in a game's folder that no save needs. It leaves all while that is in doubt.
    pub(super) fn drop_spare_batches(&self, folder: &str, own: Option<&str>) -> Result<()> {
        let mut spare = self.list(folder, ".keys");
        if spare.is_empty() {
            return Ok(());
        }
        for save in self.saves_in(folder) {
            let name = &save.file.name;
            if Some(name.as_str()) != own && self.is_in_use(&save) {
                return Ok(());
            }
            for name in [name, &previous(name)] {
                let Ok(loaded) = self.peek::<Save>(name) else { return Ok(()) };
                if let Some(Save { machine: Stored::Input { batches, .. }, .. }) = loaded.value {
                    let needed: BTreeSet<_> =
                        batches.iter().map(|it| batch_name(folder, it)).collect();
                    spare.retain(|file| !needed.contains(&file.name));
                }
            }
        }
        spare.iter().try_for_each(|file| self.delete(&file.name))
    }
}

/// A save's own text chooses no path.
pub(super) fn batch_name(folder: &str, batch: &str) -> String {
    format!("{folder}/{}.keys", batch.replace(|it: char| !it.is_ascii_hexdigit(), ""))
}

impl GameSaves {
    pub(crate) fn autosaved(&self) -> Result<Option<Save>> {
        Ok(self.data.recover(&self.autosave)?.value)
    }

    pub(crate) fn autosave(&self, save: &Save) -> Result<()> {
        self.data.write(&self.autosave, save)
    }

    /// Saves under a name. What had the name is put aside.
    pub(crate) fn save_as(&self, name: &str, save: &Save) -> Result<()> {
        if name.len() > MAX_SLOT_NAME {
            return Err(Error::new(format_args!("a name has at most {MAX_SLOT_NAME} letters")));
        }
        let name = format!("{}/slot-{}.save", self.folder, hex::encode(name));
        if let Some(replaced) = self.data.read(&name)?.value {
            self.put_aside(&replaced)?;
        }
        let _lock = self.data.lock()?;
        self.data.write(&name, save)
    }

    /// Keeps a state that another is about to replace.
    pub(crate) fn put_aside(&self, save: &Save) -> Result<()> {
        let _lock = self.data.lock()?;
        let number =
            |save: SaveFile| if let Purpose::Earlier(it) = save.purpose { Some(it) } else { None };
        let kept: BTreeSet<_> =
            self.data.saves_in(&self.folder).into_iter().filter_map(number).collect();
        let name = |number: u64| format!("{}/earlier-{number}.save", self.folder);
        self.data.write(&name(kept.last().map_or(1, |last| last.saturating_add(1))), save)?;
        kept.iter().rev().skip(MOST_EARLIER - 1).try_for_each(|&old| self.data.delete(&name(old)))
    }

    /// What can be loaded, the newest first.
    pub(crate) fn others(&self) -> Vec<SaveFile> {
        self.data
            .saves_in(&self.folder)
            .into_iter()
            .filter(|save| save.file.name != self.autosave)
            .collect()
    }

    /// Writes a batch of events, and gives the name by which saves know it.
    pub(crate) fn keep_batch(&self, events: &[Event]) -> Result<String> {
        let bytes = encode(&Batch { events: events.to_vec() }, &[])?;
        let batch = sha256(&bytes)[..16].to_owned();
        let (_lock, name) = (self.data.lock()?, batch_name(&self.folder, &batch));
        self.data.apply(&name, &[Change::Put(&name, &bytes)]).map(|()| batch)
    }

    pub(crate) fn batch(&self, batch: &str) -> Result<Vec<Event>> {
        let name = batch_name(&self.folder, batch);
        let cause = "these earlier keys of the game are missing or damaged; --new starts afresh";
        let batch = self.data.peek::<Batch>(&name)?.value;
        batch.map(|batch| batch.events).ok_or_else(|| Error::file(&self.data.place(&name), cause))
    }

    /// For the end of a run, when no save that is only in memory needs them.
    pub(crate) fn drop_spare_batches(&self) -> Result<()> {
        self.data.drop_spare_batches(&self.folder, Some(&self.autosave))
    }
}
