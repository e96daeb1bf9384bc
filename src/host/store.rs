//! The user's data folder, as the engine's store. Nothing is made there until a game is opened.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;
use std::{env, io};

use trapdoor_core::{Error, Result};
use trapdoor_play::saves::DataFolder;
use trapdoor_play::store::{Change, Guard, Listed, Store};
use walkdir::WalkDir;

use super::write::{Writers, draft};

struct FolderStore(PathBuf);

/// The folder that `TRAPDOOR_HOME` names, or else the system's place for a user's data.
pub(crate) fn data_folder() -> Result<DataFolder> {
    let named = env::var_os("TRAPDOOR_HOME").filter(|name| !name.is_empty()).map(PathBuf::from);
    let usual = || Some(directories::ProjectDirs::from("", "", "trapdoor")?.data_dir().into());
    let folder = named
        .or_else(usual)
        .ok_or_else(|| Error::new("no folder for saves; set TRAPDOOR_HOME to one"))?;
    Ok(DataFolder::new(Rc::new(FolderStore(folder))))
}

impl FolderStore {
    /// Where a name goes, with the folders on the way to it made.
    fn prepare(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.place(name);
        fs::create_dir_all(path.parent().unwrap_or(&path)).map(|()| path)
    }

    /// Windows locks no file that is open only for appending.
    fn lock_file(&self, name: &str) -> io::Result<File> {
        File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.prepare(name)?)
    }

    fn listed(&self, path: &Path, written: SystemTime) -> Option<Listed> {
        let parts = path.strip_prefix(&self.0).ok()?.iter().map(|part| part.to_str());
        let local =
            jiff::Zoned::try_from(written).map(|time| time.strftime("%Y-%m-%d %H:%M").to_string());
        Some(Listed {
            name: parts.collect::<Option<Vec<_>>>()?.join("/"),
            written: written.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |age| age.as_nanos()),
            time: local.unwrap_or_else(|_| "(no time)".into()),
        })
    }
}

impl Store for FolderStore {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        unless_missing(fs::read(self.place(name)))
    }

    fn list(&self, folder: &str) -> Vec<Listed> {
        let entries = WalkDir::new(self.place(folder)).follow_links(true).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .filter_map(|file| self.listed(file.path(), file.metadata().ok()?.modified().ok()?))
            .collect()
    }

    fn apply(&self, batch: &[Change]) -> io::Result<()> {
        let draft_of = |change: &Change| match *change {
            Change::Put(name, bytes) => draft(&self.prepare(name)?, bytes, Writers::One).map(Some),
            _ => Ok(None),
        };
        let drafts = batch.iter().map(draft_of).collect::<io::Result<Vec<_>>>()?;
        for (change, draft) in batch.iter().zip(drafts) {
            match *change {
                Change::Put(name, _) => {
                    let path = self.place(name);
                    draft.map(|draft| draft.persist(&path)).transpose()?;
                    // Not every system can flush a folder, and the renames stand without it.
                    let _ =
                        File::open(path.with_file_name("")).and_then(|folder| folder.sync_all());
                }
                Change::Rename(from, to) => {
                    _ = unless_missing(fs::rename(self.place(from), self.prepare(to)?))?
                }
                Change::Remove(name) => _ = unless_missing(fs::remove_file(self.place(name)))?,
            }
        }
        Ok(())
    }

    fn lock(&self) -> io::Result<Guard> {
        let file = self.lock_file("lock")?;
        file.lock()?;
        Ok(Box::new(file))
    }

    fn claim(&self, name: &str) -> io::Result<Option<Guard>> {
        let file = self.lock_file(name)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Box::new(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn place(&self, name: &str) -> PathBuf {
        name.split('/')
            .filter(|part| !part.is_empty())
            .fold(self.0.clone(), |path, part| path.join(part))
    }
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        result => result.map(Some),
    }
}
