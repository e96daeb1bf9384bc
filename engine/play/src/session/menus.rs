//! The questions that Trapdoor asks during a game.

use trapdoor_eamon::conventions::start_program;
use trapdoor_eamon::library::Entry;

use super::Session;
use super::action::Action;
use crate::dialog::Dialog;
use crate::launch::Opening;

impl Session {
    /// Whether the adventure has saved itself and ended at `]`.
    pub(super) fn has_own_saved_game(&self) -> bool {
        self.game.driver().is_at_prompt() && self.game.policy.whereabouts.saved_on.is_some()
    }

    /// Offers the adventures, if the Hall is asking for one.
    pub(super) fn offer_adventures(&mut self) {
        let (driver, piped) = (self.game.driver(), self.settings.piped);
        if !self.game.policy.hall_is_asking(driver) {
            return;
        }
        if !matches!(self.game.subject.opening, Opening::Hall { offers: true, .. }) {
            if !piped {
                self.notify("To swap the disk, open the menu.");
            }
            return;
        }
        let own = driver.drives.in_drive(1).and_then(|floppy| start_program(&floppy.disk));
        let titles = self.game.subject.nearby.library().titles().into_iter();
        let titles = titles.filter(|title| Some(&title.editions[0].title) != own.as_ref());
        let others = titles.map(|title| match &title.editions[..] {
            [_, _, ..] if !piped => (title.label, Action::AskForEdition(title.editions)),
            _ => (title.label, Action::InsertImage(1, title.editions[0].path.clone())),
        });
        let own = own.iter().map(|title| (format!("{title} (on the Master)"), Action::Close));
        self.dialog = Some(Dialog::new("Which adventure?", own.chain(others).collect()));
    }

    pub(super) fn edition_menu(editions: &[Entry]) -> Dialog<Action> {
        let choice =
            |entry: &Entry| (entry.file_name(), Action::InsertImage(1, entry.path.clone()));
        Dialog::new("Which edition?", editions.iter().map(choice).collect())
    }

    pub(super) fn disk_menu(&self, drive: u8) -> Dialog<Action> {
        let mut own = self.game.driver().drives.clone();
        let save_disk = self.game.policy.save_disk(self.game.driver());
        if own.get(&save_disk.label.id).is_none() {
            own.put(save_disk);
        }
        let entries = self.game.subject.nearby.library().entries.iter();
        let others = entries.filter(|entry| {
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
