//! A saved game: one file with the machine and all that is on its disks, so that they never disagree.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trapdoor_core::{Drives, Floppy};
use trapdoor_eamon::Whereabouts;
use trapdoor_machine::KeyWait;
use trapdoor_machine::disk::Overlay;

use super::extras::Extras;
use super::folder::DataFolder;
use super::format::Format;
use super::machine::Stored;
use crate::store::Listed;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Save {
    pub title: String,
    pub left: Left,
    /// How the machine was waiting, if it was.
    pub wait: Option<KeyWait>,
    pub has_ended: bool,
    pub machine: Stored,
    pub drives: Drives,
    /// For each disk with changes that may not have been shared yet, its state before them.
    pub unshared: BTreeMap<String, Overlay>,
    #[serde(rename = "quest")]
    pub whereabouts: Whereabouts,
    /// The end of what was printed in the last turn.
    #[serde(with = "serde_bytes")]
    pub reply: Vec<u8>,
    /// The end of the scroll-back.
    #[serde(with = "serde_bytes")]
    pub text: Vec<u8>,
    #[serde(rename = "history")]
    pub typed_lines: Vec<String>,
    #[serde(default)]
    pub extras: Extras,
}

impl Format for Save {
    const KIND: &str = "save";
    const VERSION: u32 = 3;

    fn floppies_mut(&mut self) -> &mut [Floppy] {
        &mut self.drives.disks
    }
}

impl Save {
    /// Whether a program was running, or a character is out on an adventure.
    pub(crate) fn is_under_way(&self) -> bool {
        !self.has_ended && self.wait != Some(KeyWait::Prompt) || self.whereabouts.away.is_some()
    }
}

/// How the player left a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Left {
    /// Not at all: it is still running, or it was killed.
    Cut,
    Quit,
    /// The piped input came to its end.
    InputEnded,
}

/// Why a game was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Autosave,
    /// The state at a moment when another was loaded over it.
    Earlier(u64),
    Slot(String),
}

/// A saved game that has not been read yet.
#[derive(Clone, Debug)]
pub(crate) struct SaveFile {
    pub file: Listed,
    pub purpose: Purpose,
}

impl SaveFile {
    fn of(file: Listed) -> Option<Self> {
        let purpose = match file.name.rsplit('/').next()?.strip_suffix(".save")?.split_once('-')? {
            ("auto", _) => Purpose::Autosave,
            ("earlier", number) => Purpose::Earlier(number.parse().ok()?),
            ("slot", name) => Purpose::Slot(String::from_utf8(hex::decode(name).ok()?).ok()?),
            _ => return None,
        };
        Some(Self { file, purpose })
    }

    /// What the player calls it.
    pub(crate) fn title(&self) -> &str {
        match &self.purpose {
            Purpose::Autosave => "autosave",
            Purpose::Earlier(_) => "earlier",
            Purpose::Slot(name) => name,
        }
    }

    pub(crate) fn is_slot(&self) -> bool {
        matches!(self.purpose, Purpose::Slot(_))
    }
}

/// The name that is claimed by the copy that writes an autosave.
pub(super) fn claim_name(autosave: &str) -> String {
    format!("{}.lock", autosave.trim_end_matches(".save"))
}

impl DataFolder {
    /// The saves under a folder, the newest first.
    pub(super) fn saves_in(&self, folder: &str) -> Vec<SaveFile> {
        let mut all: Vec<_> =
            self.list(folder, ".save").into_iter().filter_map(SaveFile::of).collect();
        all.sort_by_key(|save| std::cmp::Reverse(save.file.written));
        all
    }

    /// Every game's autosaves that can be read, the newest first.
    pub(crate) fn autosaves(&self) -> impl Iterator<Item = (SaveFile, Save)> {
        let files = self.saves_in("games").into_iter().filter(|it| it.purpose == Purpose::Autosave);
        files.filter_map(|save| Some((save.clone(), self.peek(&save.file.name).ok()?.value?)))
    }

    /// Reads a save, or reports why not.
    pub(crate) fn load(&self, save: &SaveFile) -> trapdoor_core::Result<Save> {
        let name = &save.file.name;
        self.read(name)?
            .value
            .ok_or_else(|| trapdoor_core::Error::file(&self.place(name), "damaged"))
    }

    /// Where the player is in a save. It is empty if the save does not say.
    pub(crate) fn place_in(&self, save: &SaveFile) -> String {
        let save = self.peek::<Save>(&save.file.name).ok().and_then(|loaded| loaded.value);
        save.map(|save| save.extras.place).unwrap_or_default()
    }

    /// Whether a running copy of Trapdoor is writing to it.
    pub(crate) fn is_in_use(&self, save: &SaveFile) -> bool {
        save.purpose == Purpose::Autosave
            && matches!(self.store.claim(&claim_name(&save.file.name)), Ok(None))
    }
}
