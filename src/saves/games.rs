//! Saved games. Each is one file with the machine and all its disks, so that they never disagree.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use trapdoor_machine::KeyWait;
use trapdoor_machine::disk::Overlay;

use super::{Drives, Format, Home, Loaded, Merge, entries, file, lock_file};
use crate::eamon::{Quest, roster};
use crate::error::{AboutFile, Error, Result};
use crate::guest::Files;
use crate::replay::Event;

/// How many of the states that were put aside for another are kept, for each game.
const MOST_EARLIER: usize = 10;
/// With its prefix and in hexadecimal, a name still fits every file system.
const MAX_SLOT_NAME: usize = 60;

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
    pub quest: Quest,
    /// The end of what was printed in the last turn.
    #[serde(with = "serde_bytes")]
    pub reply: Vec<u8>,
    /// The end of the scroll-back.
    #[serde(with = "serde_bytes")]
    pub text: Vec<u8>,
    pub history: Vec<String>,
}

impl Format for Save {
    const KIND: &str = "save";
    const VERSION: u32 = 1;
}

impl Save {
    /// Whether a program was running, or a character is out on an adventure.
    pub(crate) fn is_under_way(&self) -> bool {
        !self.has_ended && self.wait != Some(KeyWait::Prompt) || self.quest.away.is_some()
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

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Stored {
    /// An Apple with empty drives. It is encoded apart, so that the disks can be read without it.
    Apple(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A PDP-11 program, as all that it was given.
    Input { seed: Option<u16>, restore: Option<String>, files: Option<Files>, events: Vec<Event> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Autosave,
    /// The state at a moment when another was loaded over it.
    Earlier,
    Slot(String),
}

/// A saved game that has not been read yet.
#[derive(Clone, Debug)]
pub(crate) struct SaveFile {
    pub path: PathBuf,
    pub kind: Kind,
    pub written: SystemTime,
}

impl SaveFile {
    fn at(path: PathBuf) -> Option<Self> {
        let kind = match path.file_stem()?.to_str()?.split_once('-')? {
            ("auto", _) => Kind::Autosave,
            ("earlier", _) => Kind::Earlier,
            ("slot", name) => Kind::Slot(String::from_utf8(hex::decode(name).ok()?).ok()?),
            _ => return None,
        };
        let written = fs::metadata(&path).and_then(|file| file.modified());
        Some(Self { path, kind, written: written.unwrap_or(SystemTime::UNIX_EPOCH) })
    }

    /// Those in a game's folder, the newest first.
    fn all(folder: &Path) -> Vec<Self> {
        let mut all: Vec<_> = file::list(folder, "save").into_iter().filter_map(Self::at).collect();
        all.sort_by_key(|save| std::cmp::Reverse(save.written));
        all
    }

    pub(crate) fn name(&self) -> &str {
        match &self.kind {
            Kind::Autosave => "autosave",
            Kind::Earlier => "earlier",
            Kind::Slot(name) => name,
        }
    }

    pub(crate) fn is_slot(&self) -> bool {
        matches!(self.kind, Kind::Slot(_))
    }

    /// When it was written, by the local clock.
    pub(crate) fn time(&self) -> String {
        super::items::local_time(self.written)
    }

    /// Whether a running copy of Trapdoor is writing to it.
    pub(crate) fn is_in_use(&self) -> bool {
        self.kind == Kind::Autosave && matches!(claim(&self.path), Ok(None))
    }
}

/// The saves of one game, with an autosave that no other running copy uses.
pub(crate) struct Locker {
    home: Home,
    folder: PathBuf,
    autosave: PathBuf,
    _claim: File,
}

impl Home {
    /// Takes the newest free autosave of the game with this key.
    pub(crate) fn locker(&self, key: &str) -> Result<Locker> {
        let folder = self.0.join("games").join(key);
        let old = SaveFile::all(&folder).into_iter().filter(|save| save.kind == Kind::Autosave);
        let new = (1..).map(|number: u32| folder.join(format!("auto-{number}.save")));
        let claimed = old
            .map(|save| save.path)
            .chain(new)
            .find_map(|path| Some((claim(&path).transpose()?, path)));
        let (claim, autosave) = claimed.expect("the numbers do not run out");
        Ok(Locker { home: self.clone(), folder, autosave, _claim: claim? })
    }

    /// Puts the character who is out in this save back on their roster, as they set out.
    pub(crate) fn send_home(&self, save: &Save) -> Result<()> {
        let home = save.quest.home.as_ref().and_then(|id| save.drives.get(id));
        let Some((home, away)) = home.zip(save.quest.away.as_ref()) else { return Ok(()) };
        let mut after = self.disk(&home.label.id)?.value.unwrap_or_else(|| home.clone());
        let before = after.disk.clone();
        if roster::find(&before, away.member.name()).is_none() {
            roster::enrol(&mut after.disk, &away.member).about(Path::new(&home.label.name))?;
        }
        self.publish(&after, &before, Merge::Changes)
    }

    /// The saves of every game.
    pub(crate) fn saves(&self) -> Vec<SaveFile> {
        entries(&self.0.join("games")).iter().flat_map(|folder| SaveFile::all(folder)).collect()
    }
}

/// Locks an autosave for as long as the file that is given lives. `None` if another copy has it.
fn claim(autosave: &Path) -> Result<Option<File>> {
    let file = lock_file(&autosave.with_extension("lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error).about(autosave),
    }
}

impl Locker {
    pub(crate) fn autosaved(&self) -> Result<Loaded<Save>> {
        file::recover(&self.autosave)
    }

    pub(crate) fn autosave(&self, save: &Save) -> Result<()> {
        file::write(&self.autosave, save)
    }

    /// Saves under a name. What had the name is put aside.
    pub(crate) fn save_as(&self, name: &str, save: &Save) -> Result<()> {
        if name.len() > MAX_SLOT_NAME {
            return Err(Error::new(format_args!("a name has at most {MAX_SLOT_NAME} letters")));
        }
        let path = self.folder.join(format!("slot-{}.save", hex::encode(name)));
        if let Some(replaced) = file::read(&path)?.value {
            self.put_aside(&replaced)?;
        }
        let _lock = self.home.lock()?;
        file::write(&path, save)
    }

    /// Keeps a state that another is about to replace.
    pub(crate) fn put_aside(&self, save: &Save) -> Result<()> {
        let _lock = self.home.lock()?;
        let now = jiff::Timestamp::now().as_microsecond();
        file::write(&self.folder.join(format!("earlier-{now}.save")), save)?;
        let earlier = SaveFile::all(&self.folder).into_iter().filter(|s| s.kind == Kind::Earlier);
        earlier.skip(MOST_EARLIER).try_for_each(|old| file::remove(&old.path))
    }

    /// What can be loaded, the newest first.
    pub(crate) fn others(&self) -> Vec<SaveFile> {
        SaveFile::all(&self.folder).into_iter().filter(|save| save.path != self.autosave).collect()
    }
}
