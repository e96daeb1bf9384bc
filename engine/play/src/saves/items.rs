//! All that is in the data folder, as `trapdoor saves` shows it.

use trapdoor_core::{Error, Floppy, Result, sha256};
use trapdoor_eamon::conventions::has_hall;
use trapdoor_eamon::roster;

use super::disks::{KeptFiles, MASTER};
use super::folder::{DataFolder, previous};
use super::format::Format;
use super::images::image_name;
use super::save::{Purpose, Save, SaveFile};
use crate::store::Listed;

const DAMAGED: &str = "(damaged, or from a newer Trapdoor)";

/// A saved game, or what games wrote to a disk or to their files.
pub struct Item {
    /// What the user names it by.
    pub id: String,
    /// One word for what it is.
    pub kind: &'static str,
    /// When it was written.
    pub time: String,
    /// Its title, and who is in it.
    pub about: String,
    pub(super) name: String,
    /// Set for a saved game.
    pub(super) save: Option<SaveFile>,
}

impl DataFolder {
    /// The saves, game by game, then the disks, then the files.
    pub fn items(&self) -> Vec<Item> {
        let mut saves = self.saves_in("games");
        saves.sort_by(|one, other| folder_of(&one.file.name).cmp(folder_of(&other.file.name)));
        let saves = saves.into_iter().map(|save| {
            let kind = if save.is_slot() {
                "slot"
            } else if save.purpose == Purpose::Autosave {
                "autosave"
            } else {
                "earlier"
            };
            let item = self.item(&save.file, kind, |content| about_save(&save, content));
            Item { save: Some(save), ..item }
        });
        let (disks, files) = (self.list("disks", ".disk"), self.list("files", ".files"));
        let disks = disks.iter().map(|file| self.item(file, "disk", about_disk));
        let files = files
            .iter()
            .map(|file| self.item(file, "files", |kept: &KeptFiles| kept.title.clone()));
        saves.chain(disks).chain(files).collect()
    }

    fn item<T: Format>(
        &self,
        file: &Listed,
        kind: &'static str,
        about: impl Fn(&T) -> String,
    ) -> Item {
        let about = match self.peek(&file.name).map(|loaded| (loaded.value, loaded.is_damaged)) {
            Ok((Some(value), false)) => about(&value),
            Ok((Some(value), true)) => {
                format!("{} (damaged; this is the one before)", about(&value))
            }
            _ => DAMAGED.into(),
        };
        let Listed { name, time, .. } = file.clone();
        Item { id: sha256(&name)[..8].to_owned(), kind, time, about, name, save: None }
    }

    /// An item's disk, or the one in drive 1 of a saved game.
    pub fn floppy_of(&self, item: &Item) -> Result<Floppy> {
        let id = item.name.strip_prefix("disks/").and_then(|name| name.strip_suffix(".disk"));
        let floppy = match (&item.save, id) {
            (Some(save), _) => self.load(save)?.drives.in_drive(1).cloned(),
            (None, Some(id)) => self.disk(id)?,
            (None, None) => None,
        };
        floppy.ok_or_else(|| Error::new(format_args!("{} holds no Apple disk", item.id)))
    }

    /// Removes an item. A character who is out in an autosave goes home first.
    pub fn remove(&self, item: &Item) -> Result<()> {
        if let Some(save) = item.save.as_ref().filter(|save| save.purpose == Purpose::Autosave) {
            if self.is_in_use(save) {
                let id = &item.id;
                return Err(Error::new(format_args!("{id} is being played; quit that game first")));
            }
            self.load(save).map_or(Ok(()), |save| self.send_home(&save))?;
        }
        let _lock = self.lock()?;
        self.delete(&item.name)?;
        self.drop_spare_batches(folder_of(&item.name), None)?;
        self.drop_spare_images()
    }

    /// Removes the images that nothing names. It leaves all while that is in doubt.
    fn drop_spare_images(&self) -> Result<()> {
        let (mut spare, saves) = (self.list("images", ".image"), self.saves_in("games"));
        if spare.is_empty() || saves.iter().any(|save| self.is_in_use(save)) {
            return Ok(());
        }
        let disks = self.list("disks", ".disk").into_iter().map(|file| file.name);
        let disks = disks.chain([MASTER.into()]).map(|name| self.images_of::<Floppy>(&name));
        for needed in saves.iter().map(|it| self.images_of::<Save>(&it.file.name)).chain(disks) {
            let Ok(needed) = needed else { return Ok(()) };
            spare.retain(|file| !needed.contains(&file.name));
        }
        spare.iter().try_for_each(|file| self.delete(&file.name))
    }

    /// The names of the images that a file and the one before it need.
    fn images_of<T: Format>(&self, name: &str) -> Result<Vec<String>> {
        let outlines = [self.outline::<T>(name)?, self.outline::<T>(&previous(name))?];
        let apart = outlines.into_iter().flatten().flat_map(|(_, apart)| apart);
        Ok(apart.map(|disk| image_name(&disk.id)).collect())
    }
}

fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn about_save(file: &SaveFile, save: &Save) -> String {
    let name = if file.is_slot() { format!(" \"{}\"", file.title()) } else { String::new() };
    let away =
        save.whereabouts.traveller().map(|name| format!(", with {name} out")).unwrap_or_default();
    let place = Some(&save.extras.place).filter(|place| **place != save.title && !place.is_empty());
    let place =
        place.map(|place| place.strip_prefix(&format!("{} - ", save.title)).unwrap_or(place));
    let place = place.filter(|&place| Some(place) != save.whereabouts.traveller());
    let place = place.map(|place| format!(": {place}")).unwrap_or_default();
    format!("{}{name}{away}{place}", save.title)
}

fn about_disk(Floppy { label, disk }: &Floppy) -> String {
    let members = if has_hall(disk) { roster::read(disk) } else { Vec::new() };
    let names: Vec<_> = members.iter().map(|member| member.name()).collect();
    if names.is_empty() {
        label.name.clone()
    } else {
        format!("{}, with {}", label.name, names.join(", "))
    }
}
