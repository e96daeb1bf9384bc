//! Starting, saving and loading a game.

use trapdoor_machine::Stop;

use super::game::Game;
use super::launch::Kind;
use crate::eamon::Quest;
use crate::error::{Error, Result};
use crate::open::Options;
use crate::replay::{Beginning, Cue, freeze};
use crate::saves::{self, Drives, Floppy, Left, Save, SaveFile, Stored};

impl Game {
    /// Takes an autosave for this game, and gives what is in it.
    pub(super) fn claim_autosave(&mut self) -> Result<Option<Save>> {
        let locker = match self.keeper.home.locker(&self.subject.key) {
            Ok(locker) => self.keeper.locker.insert(locker),
            Err(error) => {
                self.keeper.note(Err(error));
                return Ok(None);
            }
        };
        let loaded = locker.autosaved()?;
        let save = self.keeper.value(loaded);
        if let Some(save) = &save {
            self.history.clone_from(&save.history);
            self.keeper.take_up(&save.drives, &save.unshared);
            let shared = self.keeper.share(&save.drives);
            self.keeper.note(shared);
        }
        Ok(save)
    }

    /// Begins anything but an Eamon adventure, which first needs a character.
    pub(super) fn begin_afresh(&mut self) -> Result<()> {
        let (mut beginning, floppy, home) = match &self.subject.kind {
            Kind::Plain { beginning, floppy, .. } => (beginning.clone(), floppy.clone(), None),
            Kind::Hall { master, .. } => {
                (Beginning::Boot, Some(master.clone()), Some(master.label.id.clone()))
            }
            Kind::Adventure { .. } | Kind::Choice(_) => return Ok(()),
        };
        if let (Beginning::Program { files, .. }, Some(id)) = (&mut beginning, self.files_id()) {
            let loaded = self.keeper.home.files(&id)?;
            *files = self.keeper.value(loaded);
        }
        let floppy = floppy.map(|floppy| self.keeper.fetch(floppy)).transpose()?;
        let quest = Quest { home, ..Quest::default() };
        self.begin(beginning, self.subject.options.clone(), in_drive_one(floppy), quest)?;
        self.keeper.shared_files = self.guest.files();
        Ok(())
    }

    fn files_id(&self) -> Option<String> {
        match &self.subject.kind {
            Kind::Plain { files_id, .. } => files_id.clone(),
            _ => None,
        }
    }

    fn snapshot(&mut self, left: Left) -> Save {
        self.read_drives();
        let drives = self.ledger.drives.clone();
        let machine = match (self.guest.apple(), &self.timeline.beginning) {
            (Some(apple), _) => Stored::Apple(freeze(apple, &drives)),
            (None, beginning) => Stored::Input {
                seed: self.timeline.options.seed,
                restore: self.timeline.options.restore.clone(),
                files: match beginning {
                    Beginning::Program { files, .. } => files.clone(),
                    _ => None,
                },
                events: self.events_to_now(),
            },
        };
        Save {
            title: self.subject.title.clone(),
            left,
            wait: self.wait,
            has_ended: self.end.is_some(),
            machine,
            unshared: self.keeper.unshared(&drives),
            drives,
            quest: self.ledger.quest.clone(),
            reply: self.ledger.reply.clone(),
            text: self.scrollback.recent().to_vec(),
            history: self.history.clone(),
        }
    }

    /// Whether something has been written that other games cannot see yet.
    pub(super) fn has_unshared_writes(&mut self) -> bool {
        self.read_drives();
        !self.keeper.unshared(&self.ledger.drives).is_empty()
            || self.guest.files() != self.keeper.shared_files
    }

    pub(super) fn autosave(&mut self, left: Left) {
        if self.keeper.has_begun && self.keeper.locker.is_some() {
            let saved = self.write_autosave(left);
            self.keeper.note(saved);
        }
    }

    /// The autosave comes first, so that whatever a crash keeps from the shared disks is in it.
    fn write_autosave(&mut self, left: Left) -> Result<()> {
        let mut save = self.snapshot(left);
        // The last prompt is a better place to come back to than a fault.
        let is_sound = !matches!(self.end, Some(Stop::Fault(_)));
        let write = |game: &Self, save: &Save| {
            game.keeper.locker.iter().filter(|_| is_sound).try_for_each(|to| to.autosave(save))
        };
        write(self, &save)?;
        if !std::mem::take(&mut save.unshared).is_empty() {
            self.keeper.share(&save.drives)?;
            write(self, &save)?;
        }
        let files = self.guest.files().filter(|now| Some(now) != self.keeper.shared_files.as_ref());
        if let Some((files, id)) = files.zip(self.files_id()) {
            self.keeper.home.publish_files(&id, &self.subject.title, files.clone())?;
            self.keeper.shared_files = Some(files);
        }
        Ok(())
    }

    pub(super) fn save_as(&mut self, name: &str) -> Result<()> {
        let save = self.snapshot(Left::Quit);
        let locker = self.keeper.locker.as_ref();
        locker.ok_or_else(|| Error::new("the data folder cannot be written"))?.save_as(name, &save)
    }

    /// Goes on from a save.
    pub(super) fn restore(&mut self, save: &Save) -> Result<()> {
        let (drives, quest) = (save.drives.clone(), save.quest.clone());
        match (&save.machine, &self.subject.kind) {
            (Stored::Apple(bytes), _) => {
                let beginning = Beginning::Saved(bytes.clone().into());
                self.begin(beginning, self.subject.options.clone(), drives, quest)?;
                self.ledger.reply.clone_from(&save.reply);
                self.is_between_turns = true;
            }
            (
                Stored::Input { seed, restore, files, events },
                Kind::Plain { beginning: Beginning::Program { path, sha256, .. }, .. },
            ) => {
                let (path, sha256, files) = (path.clone(), sha256.clone(), files.clone());
                let options = Options {
                    seed: *seed,
                    restore: restore.clone(),
                    ..self.subject.options.clone()
                };
                self.begin(Beginning::Program { path, sha256, files }, options, drives, quest)?;
                let stop = Cue::new(events.clone(), None).finish(&mut self.guest);
                self.absorb(stop);
                self.timeline.events = events[..events.len().saturating_sub(1)].to_vec();
                self.is_between_turns = true;
            }
            _ => return Err(Error::new("this save is of another game")),
        }
        self.keeper.shared_files = self.guest.files();
        self.scrollback.replace(&save.text);
        Ok(())
    }

    /// Loads another save, after keeping the present state.
    pub(super) fn load(&mut self, file: &SaveFile) -> Result<()> {
        let loaded = saves::read::<Save>(&file.path)?;
        let save = self.keeper.value(loaded).ok_or_else(|| Error::file(&file.path, "damaged"))?;
        self.put_aside_present(save.quest.traveller())?;
        self.restore(&save)?;
        self.keeper.adopt(&save.drives);
        Ok(())
    }

    /// Keeps the present state before it is replaced. A character who is out goes home, unless it is `staying`.
    pub(super) fn put_aside_present(&mut self, staying: Option<&str>) -> Result<()> {
        if !self.keeper.has_begun {
            return Ok(());
        }
        self.autosave(Left::Cut);
        let save = self.snapshot(Left::Quit);
        self.put_aside(&save, staying)
    }

    pub(super) fn put_aside(&mut self, save: &Save, staying: Option<&str>) -> Result<()> {
        self.keeper.locker.iter().try_for_each(|locker| locker.put_aside(save))?;
        let away = save.quest.away.as_ref().filter(|away| Some(away.member.name()) != staying);
        if let Some(away) = away {
            self.keeper.home.send_home(save)?;
            self.keeper.tell(format!("{} is back home, as at setting out.", away.member.name()));
        }
        Ok(())
    }
}

pub(super) fn in_drive_one(floppy: Option<Floppy>) -> Drives {
    let inserted = [floppy.as_ref().map(|floppy| floppy.label.id.clone()), None];
    Drives { disks: floppy.into_iter().collect(), inserted }
}
