//! What Trapdoor keeps between runs, in the user's data folder.
//!
//! ```text
//! disks/ID.disk            an image's content with all that games wrote to it
//! files/ID.files           what a PDP-11 program wrote
//! games/KEY/NAME.save      a whole game: auto-N, earlier-TIME or slot-NAME
//! master.disk              the Eamon Master that was last shown
//! ```

mod disks;
mod file;
mod floppy;
mod games;
mod items;
mod merge;

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

#[cfg(fuzzing)]
pub(crate) use file::decode;
pub(crate) use file::{Format, Loaded, read};
pub(crate) use floppy::{Drives, Floppy};
pub(crate) use games::{Kind, Left, Locker, Save, SaveFile, Stored};
pub(crate) use items::Item;
pub(crate) use merge::Merge;

use crate::error::{AboutFile, Error, Result};

/// The data folder. Nothing is made there before the first write.
#[derive(Clone, Debug)]
pub(crate) struct Home(pub(crate) PathBuf);

impl Home {
    /// The folder that `TRAPDOOR_HOME` names, or else the system's place for a user's data.
    pub(crate) fn find() -> Result<Self> {
        let named = env::var_os("TRAPDOOR_HOME").filter(|name| !name.is_empty()).map(PathBuf::from);
        let usual = || Some(directories::ProjectDirs::from("", "", "trapdoor")?.data_dir().into());
        let folder = named.or_else(usual);
        folder.map(Self).ok_or_else(|| Error::new("no folder for saves; set TRAPDOOR_HOME to one"))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Waits until no other copy of Trapdoor is at the shared files. Dropping the file lets them in.
    fn lock(&self) -> Result<File> {
        let path = self.0.join("lock");
        let file = lock_file(&path)?;
        file.lock().about(&path)?;
        Ok(file)
    }
}

fn lock_file(path: &Path) -> Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path)).about(path)?;
    File::options().create(true).append(true).open(path).about(path)
}

/// What is in a folder, in order. A missing folder holds nothing.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A path that means the same in any working folder, and that can be stored as text.
pub(crate) fn lasting(path: &Path) -> PathBuf {
    std::path::absolute(path).as_deref().unwrap_or(path).to_string_lossy().into_owned().into()
}
