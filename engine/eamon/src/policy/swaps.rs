//! Eamon disks that swap themselves, by what a program asks for and what it is about to open.

use trapdoor_core::drive::Driver;
use trapdoor_core::{Floppy, Result};
use trapdoor_machine::disk::dos33;

use super::Policy;
use crate::command::Command;
use crate::conventions::{FRONT_DOOR, HALL, HAND_OVER, ROSTER, VISITOR};
use crate::library::{self, Entry};
use crate::request::Request;
use crate::stand_in;
use crate::stored::has_file;

impl Policy {
    /// Puts in the disk that is asked for. False if it is not clear which.
    pub(super) fn answer(&mut self, driver: &mut Driver, request: &Request) -> Result<bool> {
        if self.is_under_prodos(driver) && !matches!(request, Request::Part(_)) {
            return self.answer_by_volume(driver, request);
        }
        let game = self.game_entry(driver);
        let path = match request {
            Request::Master => return self.swap_home(driver).map(|()| true),
            Request::SaveDisk => {
                let save_disk = self.save_disk(driver);
                return self.swap(driver, 1, save_disk).map(|()| true);
            }
            Request::Part(part) => {
                let found = game
                    .and_then(|game| Some(self.nearby.library().part(&game, *part)?.path.clone()));
                if found.is_none() && *part == 1 {
                    return self.swap_back(driver).map(|()| true);
                }
                found
            }
            Request::Adventure(words) => {
                let is_ours = game.is_some_and(|game| library::names(words, &game))
                    || ["ADVENTURE DISK", "DUNGEON DISK"].iter().any(|kind| words.contains(kind));
                if is_ours || driver.drives.inserted[0] != self.whereabouts.last_disk {
                    return self.swap_back(driver).map(|()| true);
                }
                self.nearby.library().named_in(words).map(|entry| entry.path.clone())
            }
        };
        path.map_or(Ok(false), |path| {
            self.swap(driver, 1, Floppy::read(&self.nearby.files, &path)?).map(|()| true)
        })
    }

    /// ProDOS finds a volume in either drive, so the Master and the adventure need not take turns.
    fn answer_by_volume(&mut self, driver: &mut Driver, request: &Request) -> Result<bool> {
        let (master, game) = (self.whereabouts.landing(), self.whereabouts.last_disk.as_ref());
        let (wanted, staying) = match request {
            Request::Master => (master, game),
            Request::Adventure(_) => (game, master),
            Request::SaveDisk | Request::Part(_) => return Ok(false),
        };
        let drives = &driver.drives;
        let missing = wanted.filter(|id| drives.drive_of(id).is_none());
        let Some(floppy) = missing.and_then(|id| drives.get(id)).cloned() else { return Ok(true) };
        let drive = if staying.and_then(|id| drives.drive_of(id)) == Some(2) { 1 } else { 2 };
        self.swap(driver, drive, floppy).map(|()| true)
    }

    pub(super) fn prepare_for(&mut self, driver: &mut Driver, command: &Command) -> Result<()> {
        let request = Request::in_text(&driver.dialogue.reply);
        let speaks_of_disks =
            driver.dialogue.reply.windows(4).any(|word| word.eq_ignore_ascii_case(b"DISK"));
        let save_disk = self.save_disk(driver);
        let has_save_disk = driver.drives.drive_of(&save_disk.label.id) == Some(1);
        let is_homeward = command.is("RUN", HALL)
            || command.is("RUN", FRONT_DOOR)
            || command.verb == "OPEN" && [ROSTER, VISITOR].contains(&&*command.file);
        if command.option('D') == Some(2) {
            if command.verb == "INIT" || has_save_disk {
                self.swap(driver, 2, save_disk)?;
                self.swap_back(driver)?;
            }
        } else if command.verb == "INIT" {
            self.swap(driver, 1, save_disk)?;
        } else if is_homeward && self.whereabouts.away.is_some() {
            self.swap_home(driver)?;
        } else if matches!(request, Some(Request::Adventure(_))) && !self.hall_is_asking(driver)
            || request.is_none() && (speaks_of_disks || has_save_disk && command.file != "MAIN PGM")
        {
            self.swap_to_file(driver, command)?;
        }
        Ok(())
    }

    /// Puts in the disk of the game that has the file which the disk in the drive lacks.
    fn swap_to_file(&mut self, driver: &mut Driver, command: &Command) -> Result<()> {
        driver.read_drives();
        let has_it = |floppy: &Floppy| has_file(&floppy.disk, &command.file);
        let reads = ["OPEN", "READ", "RUN", "BRUN", "LOAD", "BLOAD"].contains(&command.verb);
        let drives = &driver.drives;
        if !reads || command.file == HAND_OVER || drives.in_drive(1).is_some_and(has_it) {
            return Ok(());
        }
        let last = self.whereabouts.last_disk.as_ref().and_then(|id| drives.get(id)).cloned();
        let others = || {
            let game = self.game_entry(driver)?;
            let set = self.nearby.library().set(&game).into_iter();
            set.filter_map(|entry| Floppy::read(&self.nearby.files, &entry.path).ok()).find(has_it)
        };
        let found = last.filter(has_it).or_else(others);
        found.map_or(Ok(()), |floppy| self.swap(driver, 1, floppy))
    }

    /// What the disk of the adventure in play says about itself.
    fn game_entry(&self, driver: &Driver) -> Option<Entry> {
        let (drives, whereabouts) = (&driver.drives, &self.whereabouts);
        let floppy = drives.get(whereabouts.last_disk.as_ref().or(drives.inserted[0].as_ref())?)?;
        Some(Entry::of(floppy.label.image.as_ref()?, &floppy.disk))
    }

    /// Each game has one disk to save on.
    pub fn save_disk(&self, driver: &Driver) -> Floppy {
        let first = self.whereabouts.first_disk.as_ref().and_then(|id| driver.drives.get(id));
        let (id, name) = first
            .map_or((&self.game.0, &self.game.1), |floppy| (&floppy.label.id, &floppy.label.name));
        Floppy::made(
            &format!("save disk of {id}"),
            format!("save disk of {name}"),
            dos33::empty_disk(),
        )
    }

    fn swap_home(&mut self, driver: &mut Driver) -> Result<()> {
        if let Some(landing) = self.whereabouts.landing().and_then(|id| driver.drives.get(id)) {
            return self.swap(driver, 1, landing.clone());
        }
        let usual = self.supply.usual_master()?.filter(|it| dos33::is_present(&it.disk));
        let home = usual.unwrap_or_else(stand_in::disk);
        self.whereabouts.home = Some(home.label.id.clone());
        self.swap(driver, 1, home)
    }

    fn swap_back(&mut self, driver: &mut Driver) -> Result<()> {
        let last = self.whereabouts.last_disk.as_ref().and_then(|id| driver.drives.get(id));
        last.cloned().map_or(Ok(()), |floppy| self.swap(driver, 1, floppy))
    }

    /// Puts a disk in a drive, with all that has been written to it, and says so.
    pub fn swap(&mut self, driver: &mut Driver, drive: u8, floppy: Floppy) -> Result<()> {
        driver.read_drives();
        let id = floppy.label.id.clone();
        if driver.drives.drive_of(&id) == Some(drive) {
            return Ok(());
        }
        let is_home = self.whereabouts.home.as_ref() == Some(&id);
        let floppy = match driver.drives.get(&id).cloned() {
            Some(ours) if is_home => self.refreshed(ours)?,
            Some(ours) => ours,
            None => self.supply.latest(floppy)?,
        };
        let whereabouts = &mut self.whereabouts;
        let outgoing = driver.drives.in_drive(1).filter(|old| old.label.image.is_some());
        if whereabouts.last_disk.is_none() && whereabouts.away.is_none() {
            whereabouts.last_disk = outgoing.map(|old| old.label.id.clone());
        }
        if drive == 1 && !is_home && floppy.label.image.is_some() {
            whereabouts.last_disk = Some(id);
        }
        self.notices.tell(format!("Drive {drive}: {}", floppy.label.name));
        driver.insert(drive, floppy);
        Ok(())
    }

    /// Other games may have brought characters home meanwhile.
    pub(super) fn refreshed(&mut self, ours: Floppy) -> Result<Floppy> {
        if !self.supply.is_shared(&ours) {
            return Ok(ours);
        }
        let fresh = self.supply.latest(ours.clone())?;
        self.refreshes += u32::from(fresh != ours);
        Ok(fresh)
    }
}
