//! What games have written, shared by every game and every running copy that opens the same image.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use trapdoor_machine::disk::Disk;

use super::{Floppy, Format, Home, Loaded, Merge, file};
use crate::error::Result;
use crate::guest::Files;

#[derive(Serialize, Deserialize)]
struct KeptFiles {
    title: String,
    files: Files,
}

impl Format for KeptFiles {
    const KIND: &str = "files";
    const VERSION: u32 = 1;
}

impl Home {
    fn disk_path(&self, id: &str) -> PathBuf {
        self.0.join("disks").join(id).with_extension("disk")
    }

    fn files_path(&self, id: &str) -> PathBuf {
        self.0.join("files").join(id).with_extension("files")
    }

    fn shared<T: Format>(&self, path: PathBuf) -> Result<Loaded<T>> {
        // A folder that cannot be written can still be read, and has no writer to wait for.
        match self.lock() {
            Ok(_lock) => file::recover(&path),
            Err(_) if self.0.is_dir() => file::read(&path),
            Err(_) => Ok(Loaded { value: None, damage: None }),
        }
    }

    /// The disk with this id as games have left it.
    pub(crate) fn disk(&self, id: &str) -> Result<Loaded<Floppy>> {
        self.shared(self.disk_path(id))
    }

    /// Adds what a game did to a disk since it was `before`, and keeps what others did meanwhile.
    pub(crate) fn publish(&self, ours: &Floppy, before: &Disk, merge: Merge) -> Result<()> {
        let _lock = self.lock()?;
        let path = self.disk_path(&ours.label.id);
        let theirs = file::recover::<Floppy>(&path)?.value.map(|floppy| floppy.disk);
        let disk = match &theirs {
            Some(theirs) => merge.apply(before, &ours.disk, theirs),
            None => ours.disk.clone(),
        };
        if theirs.map_or(disk.overlay().is_empty(), |theirs| theirs == disk) {
            return Ok(());
        }
        file::write(&path, &Floppy { label: ours.label.clone(), disk })
    }

    /// The Eamon Master that was last shown to Trapdoor.
    pub(crate) fn master(&self) -> Result<Loaded<Floppy>> {
        self.shared(self.0.join("master.disk"))
    }

    pub(crate) fn remember_master(&self, master: &Floppy) -> Result<()> {
        if self.master()?.value.is_some_and(|known| known.label == master.label) {
            return Ok(());
        }
        let _lock = self.lock()?;
        file::write(&self.0.join("master.disk"), master)
    }

    /// What the PDP-11 programs with this id have written.
    pub(crate) fn files(&self, id: &str) -> Result<Loaded<Files>> {
        let Loaded { value, damage } = self.shared::<KeptFiles>(self.files_path(id))?;
        Ok(Loaded { value: value.map(|kept| kept.files), damage })
    }

    pub(crate) fn publish_files(&self, id: &str, title: &str, files: Files) -> Result<()> {
        let _lock = self.lock()?;
        file::write(&self.files_path(id), &KeptFiles { title: title.into(), files })
    }

    /// The file of each disk that has been written to.
    pub(crate) fn disk_paths(&self) -> Vec<PathBuf> {
        file::list(&self.0.join("disks"), "disk")
    }

    /// Each file of a PDP-11 program's writes, with the program's title if it can be read.
    pub(crate) fn files_paths(&self) -> Vec<(PathBuf, Option<String>)> {
        let title = |path: &PathBuf| Some(file::read::<KeptFiles>(path).ok()?.value?.title);
        let paths = file::list(&self.0.join("files"), "files").into_iter();
        paths.map(|path| (path.clone(), title(&path))).collect()
    }
}
