//! The questions that Trapdoor asks during a game.

use std::collections::HashSet;

use super::Session;
use super::action::Action;
use crate::dialog::Dialog;

impl Session {
    /// Whether the adventure has saved itself and ended at `]`.
    pub(super) fn has_own_saved_game(&self) -> bool {
        (self.game.driver().is_at_prompt() || self.has_ended())
            && self.game.policy.whereabouts.saved_on.is_some()
    }

    pub(super) fn disk_menu(&self, drive: u8) -> Dialog<Action> {
        let mut own = self.game.driver().drives.clone();
        let save_disk = self.game.policy.save_disk(self.game.driver());
        if own.get(&save_disk.label.id).is_none() {
            own.put(save_disk);
        }
        let entries = self.game.subject.nearby.library().entries.iter();
        // A ProDOS volume has an entry for each adventure on it.
        let mut seen = HashSet::new();
        let others = entries.filter(|entry| seen.insert(&entry.path)).filter(|entry| {
            own.disks.iter().all(|it| it.label.image.as_ref() != Some(&entry.path))
        });
        let others = others.map(|entry| {
            let label = format!("{}  {}", entry.file_name(), entry.title);
            (label, Action::InsertImage(drive, entry.path.clone()))
        });
        let own = own
            .disks
            .iter()
            .map(|it| (it.label.name.clone(), Action::Insert(drive, Box::new(it.clone()))));
        let (files, user_folder) = (self.game.files().clone(), self.settings.user_folder.clone());
        let typed = move |path: &str| {
            let path = path.trim_matches(['\'', '"']);
            let in_user_folder = path.strip_prefix("~/").zip(user_folder.as_ref());
            let path =
                in_user_folder.map_or_else(|| path.into(), |(rest, folder)| folder.join(rest));
            let label = format!("Open {}", path.display());
            files.is_file(&path).then_some((label, Action::InsertImage(drive, path)))
        };
        Dialog::new(format!("Disk for drive {drive} (or a path)"), own.chain(others).collect())
            .or_typed(typed)
    }
}
