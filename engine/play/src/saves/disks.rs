//! What games have written, shared by every game and every running copy that opens the same image.

use std::path::Path;

use serde::{Deserialize, Serialize};
use trapdoor_core::merge::Merge;
use trapdoor_core::{AboutFile, Floppy, Result};
use trapdoor_eamon::{merge, roster};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::pdp11::Written;

use super::folder::{DataFolder, Loaded, previous};
use super::format::Format;
use super::save::Save;

pub(super) const MASTER: &str = "master.disk";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct KeptFiles {
    pub title: String,
    files: Written,
}

impl Format for KeptFiles {
    const KIND: &str = "files";
    const VERSION: u32 = 1;
}

impl Format for Floppy {
    const KIND: &str = "disk";
    const VERSION: u32 = 2;

    fn floppies_mut(&mut self) -> &mut [Floppy] {
        std::slice::from_mut(self)
    }
}

fn disk_name(id: &str) -> String {
    format!("disks/{}.disk", id.replace(|it: char| !it.is_ascii_hexdigit(), ""))
}

fn files_name(id: &str) -> String {
    format!("files/{id}.files")
}

impl DataFolder {
    /// A folder that cannot be written can still be read, and has no writer to wait for.
    fn shared<T: Format>(&self, name: &str) -> Result<Loaded<T>> {
        if let Ok(_lock) = self.lock() { self.recover(name) } else { self.read(name) }
    }

    /// The disk with this id as games have left it.
    pub(crate) fn disk(&self, id: &str) -> Result<Option<Floppy>> {
        let lock = self.lock();
        self.mended_disk(id, lock.is_ok())
    }

    /// Reads a disk. A damaged one is rebuilt, and written anew by one who `has_lock`.
    fn mended_disk(&self, id: &str, has_lock: bool) -> Result<Option<Floppy>> {
        let name = disk_name(id);
        let Loaded { value, is_damaged } = self.peek(&name)?;
        if !is_damaged {
            return Ok(value);
        }
        let (rebuilt, remedy) = self.rebuilt_disk(id, value);
        self.report_damage(&name, remedy);
        if has_lock {
            self.move_aside(&name, rebuilt.as_ref())?;
        }
        Ok(rebuilt)
    }

    /// The newest copy among the autosaves and the last good file, with any file or character that only another has.
    fn rebuilt_disk(&self, id: &str, last_good: Option<Floppy>) -> (Option<Floppy>, &'static str) {
        let (mut copies, mut out) = (Vec::new(), Vec::new());
        for (file, save) in self.autosaves() {
            copies.extend(save.drives.get(id).map(|floppy| (file.file.written, floppy.clone())));
            let is_home = save.whereabouts.home.as_deref() == Some(id);
            out.extend(save.whereabouts.away.filter(|_| is_home).map(|away| away.member));
        }
        let remedy = match (copies.is_empty(), &last_good) {
            (false, _) => "its disk is rebuilt from the autosaves",
            (true, Some(_)) => "using the last good one, which lacks the last change to that disk",
            (true, None) => "there is no good one, so its disk is as the image has it",
        };
        let before = previous(&disk_name(id));
        let written = self.store.list("disks").into_iter().find(|file| file.name == before);
        copies.extend(last_good.map(|floppy| (written.map_or(0, |file| file.written), floppy)));
        copies.sort_by_key(|(written, _)| std::cmp::Reverse(*written));
        let rebuilt = copies.into_iter().map(|(_, floppy)| floppy).reduce(|newer, mut older| {
            // Who is out now was still at home in an older copy. If they cannot be struck there, they are merely offered twice.
            out.iter().for_each(|member| _ = roster::strike(&mut older.disk, member.name()));
            Floppy { disk: merge(Merge::Missing, &newer.disk, &older.disk, &newer.disk), ..newer }
        });
        (rebuilt, remedy)
    }

    /// Adds what a game did to a disk since it was `before`, and keeps what others did meanwhile.
    pub(crate) fn publish(&self, ours: &Floppy, before: &Disk, how: Merge) -> Result<()> {
        let _lock = self.lock()?;
        let theirs = self.mended_disk(&ours.label.id, true)?.map(|floppy| floppy.disk);
        let disk = match &theirs {
            Some(theirs) => merge(how, before, &ours.disk, theirs),
            None => ours.disk.clone(),
        };
        if theirs.map_or(disk.overlay().is_empty(), |theirs| theirs == disk) {
            return Ok(());
        }
        self.write(&disk_name(&ours.label.id), &Floppy { label: ours.label.clone(), disk })
    }

    /// Puts the character who is out in this save back on their roster, as they set out.
    pub(crate) fn send_home(&self, save: &Save) -> Result<()> {
        let home = save.whereabouts.home.as_ref().and_then(|id| save.drives.get(id));
        let Some((home, away)) = home.zip(save.whereabouts.away.as_ref()) else { return Ok(()) };
        let mut after = self.disk(&home.label.id)?.unwrap_or_else(|| home.clone());
        let before = after.disk.clone();
        away.recall(&mut after.disk).about(Path::new(&home.label.name))?;
        self.publish(&after, &before, Merge::Changes)
    }

    /// The Eamon Master that was last shown to Trapdoor.
    pub(crate) fn master(&self) -> Option<Floppy> {
        let master = self.shared(MASTER).inspect_err(|error| self.notices.tell(error.to_string()));
        master.ok()?.value
    }

    /// Takes note of a disk as its image has it, so that no copy of that need be read.
    pub(crate) fn note_image(&self, floppy: &Floppy) {
        self.images.note(floppy);
    }

    pub(crate) fn remember_master(&self, master: &Floppy) -> Result<()> {
        let known = self.outline::<Floppy>(MASTER)?.map(|(known, _)| known.label);
        if known.as_ref() == Some(&master.label) {
            return Ok(());
        }
        let _lock = self.lock()?;
        self.write(MASTER, master)?;
        if let Some(old) = known.filter(|known| known.id != master.label.id) {
            let (new, old) = (&master.label.name, old.name);
            self.notices.tell(format!(
                "Characters now come from {new}. Those on {old} are kept; open it to go back."
            ));
        }
        Ok(())
    }

    /// What the PDP-11 programs with this id have written, and whether the latest of that is lost.
    pub(crate) fn files(&self, id: &str) -> Result<(Option<Written>, bool)> {
        let Loaded { value, is_damaged } = self.shared::<KeptFiles>(&files_name(id))?;
        Ok((value.map(|kept| kept.files), is_damaged))
    }

    pub(crate) fn publish_files(&self, id: &str, title: &str, files: Written) -> Result<()> {
        let _lock = self.lock()?;
        self.write(&files_name(id), &KeptFiles { title: title.into(), files })
    }

    /// The ids under which files are kept, the newest first.
    pub(crate) fn files_ids(&self) -> Vec<String> {
        let mut all = self.list("files", ".files");
        all.sort_by_key(|file| std::cmp::Reverse(file.written));
        let id = |name: &str| Some(name.strip_prefix("files/")?.strip_suffix(".files")?.to_owned());
        all.iter().filter_map(|file| id(&file.name)).collect()
    }

    /// Gives a program the files that it had under another id.
    pub(crate) fn move_files(&self, old_id: &str, id: &str) -> Result<()> {
        let _lock = self.lock()?;
        self.rename(&files_name(old_id), &files_name(id))
    }
}
