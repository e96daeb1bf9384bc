//! Saving a game. A failure is reported, and play goes on.

use trapdoor_core::drive::{Driver, Input};
use trapdoor_core::recording::{Beginning, freeze};
use trapdoor_core::{Error, Result};
use trapdoor_machine::Stop;

use super::key_log::KeyLog;
use super::{Game, Phase};
use crate::launch::Opening;
use crate::saves::{Extras, GameSaves, Left, Save, SaveFile, Stored};

pub(super) fn unwritable() -> Error {
    Error::new("the data folder cannot be written")
}

impl Game {
    /// Notes how a save went. The player hears of each change between failing and working.
    pub(super) fn note_save(&mut self, saved: Result<()>) {
        match (&saved, &self.save_failure) {
            (Err(error), None) => {
                self.tell(format!("NOT SAVED; the last good save is kept. {error}"))
            }
            (Ok(()), Some(_)) => self.tell("Saving works again."),
            _ => {}
        }
        self.save_failure = saved.err();
    }

    /// Until the game has begun and caught up with its save, it has nothing to put in the place of that.
    pub(super) fn can_be_saved(&self) -> bool {
        self.phase == Phase::Playing && self.keys_to_catch_up() == 0
    }

    /// A machine that has been given the first `events` of this run.
    pub(super) fn stored(
        &self,
        driver: &Driver,
        key_log: &mut KeyLog,
        events: usize,
    ) -> Result<Stored> {
        if let Some(apple) = driver.guest.apple() {
            return Ok(Stored::Apple(freeze(apple, &driver.drives)));
        }
        let (beginning, options) = &self.origin;
        let saves = self.saves.as_ref().ok_or_else(unwritable)?;
        let (batches, mut events) = key_log.write(&self.history.events()[..events], saves)?;
        events.push(driver.event(Input::Mark));
        let files =
            if let Beginning::Program { files, .. } = beginning { files.clone() } else { None };
        let (seed, restore, snapshot) =
            (options.seed, options.restore.clone(), driver.guest.snapshot());
        Ok(Stored::Input {
            seed,
            restore,
            infers: !options.before_inference,
            files,
            batches,
            events,
            snapshot,
        })
    }

    fn present(&mut self, left: Left) -> Result<Save> {
        self.history.now.read_drives();
        let mut key_log = self.key_log.clone();
        let machine = self.stored(self.driver(), &mut key_log, self.history.events().len())?;
        self.key_log = key_log;
        let (standing, atlas) = (self.standing.clone(), self.atlas.clone());
        let extras = Extras { place: self.place(), standing, atlas, past: self.pack_past()? };
        let now = self.driver();
        Ok(Save {
            title: self.subject.title.clone(),
            left,
            wait: now.wait(),
            has_ended: now.has_ended(),
            machine,
            unshared: self.disks.unshared(&now.drives),
            drives: now.drives.clone(),
            whereabouts: self.policy.whereabouts.clone(),
            reply: now.dialogue.reply.clone(),
            text: self.scrollback.recent().to_vec(),
            typed_lines: self.typed_lines.clone(),
            extras,
        })
    }

    /// Whether something has been written that other games cannot see yet.
    pub(crate) fn has_unshared_writes(&mut self) -> bool {
        self.history.now.read_drives();
        !self.disks.unshared(&self.driver().drives).is_empty()
            || self.driver().guest.files() != self.shared_files
    }

    pub(crate) fn autosave(&mut self, left: Left) {
        if self.can_be_saved() && self.saves.is_some() {
            let saved = self.write_autosave(left);
            self.note_save(saved);
        }
    }

    /// The autosave comes first, so that whatever a crash keeps from the shared disks is in it.
    fn write_autosave(&mut self, left: Left) -> Result<()> {
        let mut save = self.present(left)?;
        // The last prompt is a better place to come back to than a fault.
        let saves =
            self.saves.as_ref().filter(|_| !matches!(self.driver().block, Some(Stop::Fault(_))));
        saves.map_or(Ok(()), |saves| saves.autosave(&save))?;
        if !std::mem::take(&mut save.unshared).is_empty() {
            self.disks.share(&save.drives)?;
            saves.map_or(Ok(()), |saves| saves.autosave(&save))?;
        }
        let outing = save.whereabouts.outing().filter(|it| Some(it) != self.noted_outing.as_ref());
        if let Some((outing, home)) = outing.zip(save.whereabouts.home.as_ref()) {
            self.data.change_journal(|journal| journal.note(home, &outing))?;
            self.noted_outing = Some(outing);
        }
        let files =
            self.driver().guest.files().filter(|now| Some(now) != self.shared_files.as_ref());
        if let (Some(files), Opening::Program { files_id, .. }) = (files, &self.subject.opening) {
            self.data.publish_files(files_id, &self.subject.title, files.clone())?;
            self.shared_files = Some(files);
        }
        Ok(())
    }

    /// Saves for the last time in this run.
    pub(crate) fn leave(&mut self, left: Left) {
        self.autosave(left);
        if let Some(Err(error)) = self.saves.as_ref().map(GameSaves::drop_spare_batches) {
            self.tell(error.to_string());
        }
    }

    pub(crate) fn save_as(&mut self, name: &str) -> Result<()> {
        let save = self.present(Left::Quit)?;
        self.saves.as_ref().ok_or_else(unwritable)?.save_as(name, &save)
    }

    /// What can be loaded, the newest first.
    pub(crate) fn other_saves(&self) -> Vec<SaveFile> {
        self.saves.iter().flat_map(GameSaves::others).collect()
    }

    /// Keeps the present state before it is replaced. A character who is out goes home, unless it is `staying`.
    pub(crate) fn put_aside_present(&mut self, staying: Option<&str>) -> Result<()> {
        if !self.can_be_saved() || self.saves.is_none() {
            return Ok(());
        }
        self.autosave(Left::Cut);
        let save = self.present(Left::Quit)?;
        self.put_aside(&save, staying)
    }

    pub(crate) fn put_aside(&mut self, save: &Save, staying: Option<&str>) -> Result<()> {
        self.saves.iter().try_for_each(|saves| saves.put_aside(save))?;
        if let Some(name) = save.whereabouts.traveller().filter(|&name| Some(name) != staying) {
            self.data.send_home(save)?;
            self.tell(format!("{name} is back home, as at setting out."));
        }
        Ok(())
    }
}
