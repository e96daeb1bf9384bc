//! A saved game as one file that needs no other, for another computer or a browser.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use trapdoor_core::merge::Merge;
use trapdoor_core::{AboutFile, Error, Result, sha256};
use trapdoor_eamon::stand_in;

use super::folder::DataFolder;
use super::format::{Format, decode, encode};
use super::games::{MAX_SLOT_NAME, batch_name, folder_of};
use super::items::Item;
use super::machine::Stored;
use super::save::{Save, claim_name};
use crate::store::Change;

const KEY_LENGTH: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
struct Parcel {
    /// The game's.
    key: String,
    /// The slot's, if it was one.
    name: Option<String>,
    /// With its disks whole.
    save: Save,
    /// The files of the earlier keys that it names.
    batches: Vec<ByteBuf>,
}

impl Format for Parcel {
    const KIND: &str = "game";
    const VERSION: u32 = 1;
}

impl Item {
    /// Whether it is a saved game, and not a disk or a program's files.
    pub fn is_game(&self) -> bool {
        self.save.is_some()
    }
}

impl DataFolder {
    /// A saved game with all that it needs, for [`Self::import`].
    pub fn export(&self, item: &Item) -> Result<Vec<u8>> {
        let (Some(file), Some(key)) = (&item.save, item.name.split('/').nth(1)) else {
            return Err(Error::new(format_args!("{} is not a saved game", item.id)));
        };
        let save = self.load(file)?;
        let names =
            if let Stored::Input { batches, .. } = &save.machine { &batches[..] } else { &[] };
        let read = |batch: &String| {
            let name = batch_name(&folder_of(key), batch);
            let bytes = self.store.read(&name).about(&self.place(&name))?;
            bytes.map(ByteBuf::from).ok_or_else(|| Error::file(&self.place(&name), "missing"))
        };
        let batches = names.iter().map(read).collect::<Result<_>>()?;
        let name = file.is_slot().then(|| file.title().to_owned());
        encode(&Parcel { key: key.into(), name, save, batches }, &[])
    }

    /// Keeps an exported game as a slot, never in the place of another, and says how to get at it.
    ///
    /// For a game that has not been played here, it is also the one in progress.
    pub fn import(&self, bytes: &[u8]) -> Result<String> {
        let is_key = |key: &str| key.len() == KEY_LENGTH && hex::decode(key).is_ok();
        let parcel = decode::<Parcel>(bytes)?.filter(|(parcel, _)| is_key(&parcel.key));
        let Some((Parcel { key, name, save, batches }, _)) = parcel else {
            return Err(Error::new("not a game that Trapdoor exported, or damaged"));
        };
        // It would reach whatever file its maker had named.
        if matches!(&save.machine, Stored::Input { restore: Some(file), .. } if !file.is_empty()) {
            return Err(Error::new("this game began with --restore FILE, and cannot be moved"));
        }
        let (folder, title, lock) = (folder_of(&key), &save.title, self.lock()?);
        for bytes in &batches {
            let name = batch_name(&folder, &sha256(bytes)[..KEY_LENGTH]);
            self.apply(&name, &[Change::Put(&name, bytes)])?;
        }
        let present = self.saves_in(&folder);
        let taken: BTreeSet<_> = present.iter().map(|save| save.title()).collect();
        // A number may have to follow it.
        let name = name.filter(|name| name.len() + 4 <= MAX_SLOT_NAME).unwrap_or("imported".into());
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        let slot = names.find(|name| !taken.contains(name.as_str())).unwrap_or_default();
        self.write(&format!("{folder}/slot-{}.save", hex::encode(&slot)), &save)?;
        drop(lock);

        let autosave = format!("{folder}/auto-1.save");
        let claim = self.store.claim(&claim_name(&autosave)).about(&self.place(&autosave))?;
        if claim.is_none() || !present.is_empty() {
            return Ok(format!(
                "{title} has a new slot, \"{slot}\". Open the game, and load that."
            ));
        }
        let mut disks = save.drives.disks.iter().filter(|floppy| !stand_in::is_porch(floppy));
        disks.try_for_each(|floppy| self.publish(floppy, &floppy.disk, Merge::Missing))?;
        self.write(&autosave, &save)?;
        Ok(format!("{title} goes on from there when you open it. The slot \"{slot}\" has it too."))
    }
}
