//! All that is in the data folder, as `trapdoor saves` shows it.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Floppy, Home, Kind, Save, SaveFile, file, sha256};
use crate::eamon::{self, roster};
use crate::error::{Error, Result};

const DAMAGED: &str = "(damaged, or from a newer Trapdoor)";

pub(crate) struct Item {
    pub id: String,
    pub kind: &'static str,
    pub time: String,
    pub about: String,
    path: PathBuf,
    /// Set for a saved game.
    save: Option<SaveFile>,
}

impl Item {
    /// The disk itself, or the one in drive 1 of a saved game.
    pub(crate) fn floppy(&self) -> Result<Floppy> {
        let floppy = match self.save {
            Some(_) => {
                file::read::<Save>(&self.path)?.value.and_then(|s| s.drives.in_drive(1).cloned())
            }
            None => file::read::<Floppy>(&self.path)?.value,
        };
        floppy.ok_or_else(|| Error::new(format_args!("{} holds no Apple disk", self.id)))
    }
}

impl Home {
    pub(crate) fn items(&self) -> Vec<Item> {
        let saves = self.saves().into_iter().map(|save| {
            let about = read::<Save>(&save.path).map(|content| about_save(&save, &content));
            let kind = if save.is_slot() {
                "slot"
            } else if save.kind == Kind::Earlier {
                "earlier"
            } else {
                "autosave"
            };
            let item = self.item(&save.path, kind, about);
            Item { save: Some(save), ..item }
        });
        let disks = self.disk_paths().into_iter();
        let disks =
            disks.map(|path| self.item(&path, "disk", read(&path).as_ref().map(about_disk)));
        let files =
            self.files_paths().into_iter().map(|(path, title)| self.item(&path, "files", title));
        saves.chain(disks).chain(files).collect()
    }

    fn item(&self, path: &Path, kind: &'static str, about: Option<String>) -> Item {
        let place = path.strip_prefix(&self.0).unwrap_or(path).display().to_string();
        Item {
            id: sha256(place)[..8].to_owned(),
            kind,
            time: fs::metadata(path)
                .and_then(|file| file.modified())
                .map(local_time)
                .unwrap_or_default(),
            about: about.unwrap_or_else(|| DAMAGED.into()),
            path: path.to_owned(),
            save: None,
        }
    }

    /// Removes an item. A character who is out in an autosave goes home first.
    pub(crate) fn remove(&self, item: &Item) -> Result<()> {
        if let Some(save) = item.save.as_ref().filter(|save| save.kind == Kind::Autosave) {
            if save.is_in_use() {
                return Err(Error::new(format_args!(
                    "{} is being played; quit that game first",
                    item.id
                )));
            }
            read(&save.path).map_or(Ok(()), |save| self.send_home(&save))?;
        }
        let _lock = self.lock()?;
        file::remove(&item.path)
    }
}

/// A moment by the local clock, to the minute.
pub(crate) fn local_time(time: std::time::SystemTime) -> String {
    jiff::Zoned::try_from(time).unwrap_or_default().strftime("%Y-%m-%d %H:%M").to_string()
}

fn read<T: file::Format>(path: &Path) -> Option<T> {
    file::read(path).ok()?.value
}

fn about_save(file: &SaveFile, save: &Save) -> String {
    let name = if file.is_slot() { format!(" \"{}\"", file.name()) } else { String::new() };
    let away = save.quest.traveller().map(|name| format!(", with {name} out")).unwrap_or_default();
    format!("{}{name}{away}", save.title)
}

fn about_disk(Floppy { label, disk }: &Floppy) -> String {
    let members = if eamon::is_master(disk) { roster::read(disk) } else { Vec::new() };
    let names: Vec<_> = members.iter().map(|member| member.name()).collect();
    if names.is_empty() {
        label.name.clone()
    } else {
        format!("{}, with {}", label.name, names.join(", "))
    }
}
