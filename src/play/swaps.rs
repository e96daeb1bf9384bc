//! Eamon disks that swap themselves, by what a program asks for and what it is about to open.

use std::path::Path;

use trapdoor_machine::KeyWait;
use trapdoor_machine::disk::dos33;

use super::game::Game;
use crate::eamon::library::{self, Entry, Library};
use crate::eamon::{self, Command, Request, guild, look_ahead, roster};
use crate::error::Result;
use crate::saves::Floppy;

const RETURN: u8 = 13;

impl Game {
    /// The disks within reach, read when they are first needed.
    pub(super) fn library(&mut self) -> &Library {
        let beside = || Library::beside(self.subject.place.as_deref().unwrap_or(Path::new("./.")));
        self.subject.library.get_or_insert_with(beside)
    }

    fn is_eamon(&self) -> bool {
        let is_eamon = |floppy: &Floppy| eamon::has_file(&floppy.disk, eamon::NAME_FILE);
        self.ledger.quest.home.is_some() || self.ledger.drives.disks.iter().any(is_eamon)
    }

    /// Acts on a new wait for a key. True if the program wants a disk and the player must say which.
    pub(super) fn on_wait(&mut self) -> bool {
        if !self.is_eamon() {
            return false;
        }
        self.receive();
        if self.hall_is_asking() {
            self.see_off();
            return false;
        }
        let answered = Request::in_text(&self.ledger.reply).map_or(Ok(true), |r| self.answer(&r));
        !answered.unwrap_or_else(|error| {
            self.keeper.tell(error.to_string());
            false
        })
    }

    /// Puts in the disk that is asked for. False if it is not clear which.
    fn answer(&mut self, request: &Request) -> Result<bool> {
        let game = self.game_entry();
        let path = match request {
            Request::Master => return self.swap_home().map(|()| true),
            Request::SaveDisk => return self.swap(1, self.save_disk()).map(|()| true),
            Request::Part(part) => {
                let found =
                    game.and_then(|game| Some(self.library().part(&game, *part)?.path.clone()));
                if found.is_none() && *part == 1 {
                    return self.swap_back().map(|()| true);
                }
                found
            }
            Request::Adventure(words) => {
                let is_ours = game.is_some_and(|game| library::names(words, &game))
                    || ["ADVENTURE DISK", "DUNGEON DISK"].iter().any(|kind| words.contains(kind));
                if is_ours || self.ledger.drives.inserted[0] != self.ledger.quest.last_disk {
                    return self.swap_back().map(|()| true);
                }
                self.library().named_in(words).map(|entry| entry.path.clone())
            }
        };
        path.map_or(Ok(false), |path| self.swap(1, Floppy::read(&path)?).map(|()| true))
    }

    /// Looks at what the key would lead to, and sees that it happens to the right disk.
    pub(super) fn before_key(&mut self, key: u8) {
        let leads_on = match self.wait {
            Some(KeyWait::Key | KeyWait::Polling) => true,
            Some(KeyWait::Line | KeyWait::RestOfLine) => key == RETURN,
            Some(KeyWait::Prompt) | None => false,
        };
        // What is typed at `]` is the player's own business.
        if !leads_on || self.is_at_basic_prompt || !self.is_eamon() {
            return;
        }
        if let Some(first) = look_ahead(self.guest.clone(), key, |_| true).1.first()
            && let Err(error) = self.prepare_for(first)
        {
            self.keeper.tell(error.to_string());
        }
        let quest = &self.ledger.quest;
        let is_due =
            quest.away.is_some() || Request::in_text(&self.ledger.reply) == Some(Request::Master);
        if is_due && quest.home.is_some() && self.ledger.drives.inserted[0] == quest.home {
            self.make_room(key);
        }
    }

    fn prepare_for(&mut self, command: &Command) -> Result<()> {
        let request = Request::in_text(&self.ledger.reply);
        let speaks_of_disks =
            self.ledger.reply.windows(4).any(|word| word.eq_ignore_ascii_case(b"DISK"));
        let save_disk = self.save_disk();
        let has_save_disk = self.ledger.drives.drive_of(&save_disk.label.id) == Some(1);
        let is_homeward = command.is("RUN", eamon::HALL)
            || command.verb == "OPEN" && [roster::FILE, eamon::VISITOR].contains(&&*command.file);
        if command.option('D') == Some(2) {
            if command.verb == "INIT" || has_save_disk {
                self.swap(2, save_disk)?;
                self.swap_back()?;
            }
        } else if command.verb == "INIT" {
            self.swap(1, save_disk)?;
        } else if is_homeward && self.ledger.quest.away.is_some() {
            self.swap_home()?;
        } else if matches!(request, Some(Request::Adventure(_))) && !self.hall_is_asking()
            || request.is_none() && (speaks_of_disks || has_save_disk && command.file != "MAIN PGM")
        {
            self.swap_to_file(command)?;
        }
        Ok(())
    }

    /// Puts in the disk of the game that has the file which the disk in the drive lacks.
    fn swap_to_file(&mut self, command: &Command) -> Result<()> {
        self.read_drives();
        let has_it = |floppy: &Floppy| eamon::has_file(&floppy.disk, &command.file);
        let reads = ["OPEN", "READ", "RUN", "BRUN", "LOAD", "BLOAD"].contains(&command.verb);
        let drives = &self.ledger.drives;
        if !reads || command.file == roster::HAND_OVER || drives.in_drive(1).is_some_and(has_it) {
            return Ok(());
        }
        let last = self.ledger.quest.last_disk.as_ref().and_then(|id| drives.get(id)).cloned();
        let others = || {
            let game = self.game_entry()?;
            let set = self.library().set(&game).into_iter();
            set.filter_map(|entry| Floppy::read(&entry.path).ok()).find(has_it)
        };
        let found = last.filter(has_it).or_else(others);
        found.map_or(Ok(()), |floppy| self.swap(1, floppy))
    }

    /// What the disk of the adventure in play says about itself.
    pub(super) fn game_entry(&self) -> Option<Entry> {
        let (drives, quest) = (&self.ledger.drives, &self.ledger.quest);
        let floppy = drives.get(quest.last_disk.as_ref().or(drives.inserted[0].as_ref())?)?;
        Some(Entry::of(floppy.label.image.as_ref()?, &floppy.disk))
    }

    /// Each game has one disk to save on.
    pub(super) fn save_disk(&self) -> Floppy {
        let first = self.ledger.quest.first_disk.as_ref().and_then(|id| self.ledger.drives.get(id));
        let (id, name) = first.map_or((&self.subject.key, &self.subject.title), |floppy| {
            (&floppy.label.id, &floppy.label.name)
        });
        Floppy::made(
            &format!("save disk of {id}"),
            format!("save disk of {name}"),
            dos33::empty_disk(),
        )
    }

    fn swap_home(&mut self) -> Result<()> {
        let home = match self.home_disk() {
            Some(home) => home.clone(),
            None => self.keeper.home.master()?.value.unwrap_or_else(guild::disk),
        };
        self.ledger.quest.home = Some(home.label.id.clone());
        self.swap(1, home)
    }

    fn swap_back(&mut self) -> Result<()> {
        let last = self.ledger.quest.last_disk.as_ref().and_then(|id| self.ledger.drives.get(id));
        last.cloned().map_or(Ok(()), |floppy| self.swap(1, floppy))
    }

    /// Puts a disk in a drive, with all that has been written to it, and says so.
    pub(super) fn swap(&mut self, drive: u8, floppy: Floppy) -> Result<()> {
        self.read_drives();
        let id = floppy.label.id.clone();
        if self.ledger.drives.drive_of(&id) == Some(drive) {
            return Ok(());
        }
        let is_home = self.ledger.quest.home.as_ref() == Some(&id);
        let floppy = match self.ledger.drives.get(&id).cloned() {
            // Other games may have brought characters home meanwhile.
            Some(ours) if is_home && self.keeper.is_shared(&ours) => {
                let fresh = self.keeper.fetch(ours.clone())?;
                self.ledger.refreshes += u32::from(fresh != ours);
                fresh
            }
            Some(ours) => ours,
            None => self.keeper.fetch(floppy)?,
        };
        let quest = &mut self.ledger.quest;
        let outgoing = self.ledger.drives.in_drive(1).filter(|old| old.label.image.is_some());
        if quest.last_disk.is_none() && quest.away.is_none() {
            quest.last_disk = outgoing.map(|old| old.label.id.clone());
        }
        if drive == 1 && !is_home && floppy.label.image.is_some() {
            quest.last_disk = Some(id);
        }
        self.keeper.tell(format!("Drive {drive}: {}", floppy.label.name));
        self.insert(drive, floppy);
        Ok(())
    }
}
