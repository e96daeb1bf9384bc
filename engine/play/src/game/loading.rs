//! Beginning a game afresh, or from a save.

use trapdoor_core::drive::{Driver, Start};
use trapdoor_core::open::whole_folder_hashes;
use trapdoor_core::recording::Beginning;
use trapdoor_core::{Drives, Error, Floppy, Options, Result};
use trapdoor_eamon::{DiskSupply, Whereabouts};

use super::key_log::KeyLog;
use super::saving::unwritable;
use super::{Game, Phase};
use crate::launch::{Opening, save_key};
use crate::saves::{Save, SaveFile, Stored};

/// Steps between a front end's looks at its keys, while a save's keys are run again.
const CATCH_UP_SLICE: u64 = 100_000;
/// So many take about half a second.
const MANY_KEYS: usize = 2000;

impl Game {
    /// Takes an autosave for this game, and gives what is in it.
    pub(crate) fn claim_autosave(&mut self) -> Result<Option<Save>> {
        let saves =
            self.find_first_release_saves().and_then(|()| self.data.claim_saves(&self.subject.key));
        let saves = match saves {
            Ok(saves) => self.saves.insert(saves),
            Err(error) => {
                self.note_save(Err(error));
                return Ok(None);
            }
        };
        let Some(save) = saves.autosaved()? else { return Ok(None) };
        self.typed_lines.clone_from(&save.typed_lines);
        self.disks.take_up(&save.drives, &save.unshared);
        let shared = self.mend_shared(&save).and_then(|()| self.disks.share(&save.drives));
        self.note_save(shared);
        Ok(Some(save))
    }

    /// Version 1 knows a folder by all its files. What is kept under such a hash moves to the game's own.
    fn find_first_release_saves(&self) -> Result<()> {
        let Opening::Program { path, opened, files_id } = &self.subject.opening else {
            return Ok(());
        };
        let (keys, ids) = (self.data.game_keys(), self.data.files_ids());
        let is_known = keys.contains(&self.subject.key);
        if is_known || keys.is_empty() && ids.is_empty() || !self.files().is_folder(path) {
            return Ok(());
        }
        let hashes: Vec<_> = whole_folder_hashes(self.files(), path, &opened.originals).collect();
        let old_keys = hashes.iter().map(|hash| save_key(hash, &self.subject.options));
        for old_key in old_keys.filter(|key| keys.contains(key)) {
            self.data.move_saves(&old_key, &self.subject.key)?;
        }
        let old_id = ids.iter().find(|id| hashes.contains(id)).filter(|_| !ids.contains(files_id));
        old_id.map_or(Ok(()), |old_id| self.data.move_files(old_id, files_id))
    }

    /// Sees that what the game has shared is still sound, while the autosave that also holds it is there.
    fn mend_shared(&self, save: &Save) -> Result<()> {
        save.drives
            .disks
            .iter()
            .try_for_each(|floppy| self.data.disk(&floppy.label.id).map(drop))?;
        if let Opening::Program { opened, files_id, .. } = &self.subject.opening
            && let Stored::Input { snapshot: Some(snapshot), .. } = &save.machine
            && let (_, true) = self.data.files(files_id)?
            && let Some(files) = opened.guest.restored(snapshot).and_then(|guest| guest.files())
        {
            self.data.publish_files(files_id, &self.subject.title, files)?;
            self.tell("The game's files are taken from its autosave instead.");
        }
        Ok(())
    }

    /// Begins anything but an Eamon adventure, which first needs a character.
    pub(crate) fn begin_afresh(&mut self) -> Result<()> {
        let latest = |floppy: &Floppy| self.disks.latest(floppy.clone()).map(Drives::with);
        match &self.subject.opening {
            Opening::Disk { beginning, floppy } => {
                self.begin_apple(beginning.clone(), latest(floppy)?, Whereabouts::default())
            }
            Opening::Hall { master, .. } => {
                self.begin_apple(Beginning::Boot, latest(master)?, Whereabouts::at_home(master))
            }
            Opening::Program { path, opened, files_id } => {
                let (path, sha256, files) =
                    (path.clone(), opened.built_from.clone(), self.data.files(files_id)?.0);
                let beginning = Beginning::Program { path, sha256, files };
                let drives =
                    opened.drives.in_drive(1).map_or_else(|| Ok(Drives::default()), latest)?;
                let start = beginning.start_opened(*opened.clone(), drives)?;
                self.begin(start, beginning, self.subject.options.clone(), Whereabouts::default())
            }
            Opening::Adventure { .. } | Opening::Choice(_) | Opening::Shelf { .. } => Ok(()),
        }
    }

    /// Goes on from a save.
    pub(crate) fn restore(&mut self, save: &Save) -> Result<()> {
        match &save.machine {
            Stored::Apple(bytes) => {
                let beginning = Beginning::Saved(bytes.clone().into());
                self.begin_apple(beginning, save.drives.clone(), save.whereabouts.clone())?;
            }
            machine => self.restore_program(machine)?,
        }
        if self.keys_to_catch_up() == 0 {
            let dialogue = &mut self.history.now.dialogue;
            (dialogue.reply, dialogue.is_between_turns) = (save.reply.clone(), true);
        }
        self.scrollback.replace(&save.text);
        (self.standing, self.atlas) = (save.extras.standing.clone(), save.extras.atlas.clone());
        // A recording cannot go back before its own beginning.
        if self.keys_to_catch_up() == 0 && !self.is_recorded {
            self.unpack_past(&save.extras.past);
        }
        self.refresh_side();
        Ok(())
    }

    /// A recording has to begin where any release can follow, so for one the keys are run again too.
    fn restore_program(&mut self, machine: &Stored) -> Result<()> {
        let (
            Stored::Input { seed, restore, infers, files, batches, events, snapshot },
            Opening::Program { path, opened, .. },
        ) = (machine, &self.subject.opening)
        else {
            return Err(Error::new("this save is of another game"));
        };
        let options = Options {
            seed: *seed,
            restore: restore.clone(),
            before_inference: !infers,
            ..self.subject.options.clone()
        };
        let (path, sha256, files) = (path.clone(), opened.built_from.clone(), files.clone());
        let beginning = Beginning::Program { path, sha256, files };
        let snapshot = snapshot.as_ref().filter(|_| !self.is_recorded);
        if let Some(guest) = snapshot.and_then(|snapshot| opened.guest.restored(snapshot)) {
            let start = Start::new(Driver::new(guest, Drives::default()), ());
            self.begin(start, beginning, options, Whereabouts::default())?;
            self.key_log = KeyLog::after(batches, &events[..events.len().saturating_sub(1)]);
            return Ok(());
        }
        let mut start = beginning.start(self.files(), &options, Drives::default())?;
        for batch in batches {
            start.events.extend(self.saves.as_ref().ok_or_else(unwritable)?.batch(batch)?);
        }
        start.events.extend_from_slice(events);
        if start.events.len() > MANY_KEYS {
            self.tell("Running this game's keys again, which may take a while.");
        }
        self.begin(start, beginning, options, Whereabouts::default())
    }

    /// How many keys of a save are still to be run again.
    pub(crate) fn keys_to_catch_up(&self) -> usize {
        self.history.pending()
    }

    /// Runs some more of them. What they print is in the scroll-back already.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        self.history.catch_up(CATCH_UP_SLICE, &mut |output| {
            self.transcript.add(&output.text);
            Ok(())
        })?;
        if self.driver().has_ended() && self.keys_to_catch_up() > 0 {
            self.phase = Phase::Preview;
            let cause = "the program no longer plays as it did when this was saved";
            return Err(Error::new(format_args!("{cause}; put its files back, or give --new")));
        }
        if self.keys_to_catch_up() == 0 {
            self.shared_files = self.driver().guest.files();
            self.refresh_side();
        }
        Ok(())
    }

    /// Loads another save, after keeping the present state.
    pub(crate) fn load(&mut self, file: &SaveFile) -> Result<()> {
        let save = self.data.load(file)?;
        self.put_aside_present(save.whereabouts.traveller())?;
        self.restore(&save)?;
        self.adopt_disks();
        Ok(())
    }

    /// The machine has gone back to an older state of its disks.
    pub(super) fn adopt_disks(&mut self) {
        if let Err(error) = self.disks.adopt(&self.driver().drives) {
            self.note_save(Err(error));
        }
    }
}
