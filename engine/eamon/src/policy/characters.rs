//! A character's way home.

use trapdoor_core::drive::{Driver, Input};
use trapdoor_core::{Floppy, Result};
use trapdoor_machine::disk::Disk;
use trapdoor_machine::{KeyWait, Machine};

use super::Policy;
use crate::command::look_ahead;
use crate::conventions::{FRONT_DOOR, HALL, ROSTER, VISITOR, is_prodos};
use crate::roster::{self, Member};
use crate::stand_in;
use crate::stored::{self, has_file, spelt};
use crate::whereabouts::{Away, Fate};

impl Policy {
    /// Sees that a character whose adventure is over is on the roster, and that the roster is sound.
    pub(super) fn receive(&mut self, driver: &mut Driver) {
        let Some(before) = self.home_disk(driver).map(|home| home.disk.clone()) else { return };
        let landing = self.whereabouts.landing().cloned();
        self.change_home(driver, |disk| roster::mend(disk, &before));
        let Some(away) = self.whereabouts.take_ending() else { return };
        let landing = landing.and_then(|id| driver.drives.get(&id));
        let returned = landing.zip(away.record).and_then(|(it, at)| roster::returned(&it.disk, at));
        // ProDOS may have found the Master in drive 2, where a new start would not.
        if let Some(home) = self.home_disk(driver).cloned()
            && (away.landing.is_some() || is_prodos(&home.disk))
            && let Err(error) = self.swap(driver, 1, home)
        {
            self.notices.tell(error.to_string());
        }
        self.change_home(driver, |disk| enrol(disk, &away, returned.as_ref()));
        if away.landing.is_some() {
            self.fetch(driver, &away, returned.as_ref().unwrap_or(&away.member));
        } else if away.fate() == Fate::Died
            && is_prodos(&before)
            && matches!(driver.wait(), None | Some(KeyWait::Prompt))
        {
            // Some of these Halls only stop when nobody comes back.
            self.notices.tell(format!("{} has died.", away.member.name()));
            driver.give(Input::Reboot);
        }
    }

    /// Starts a guest's own Hall, in the place of the one that the adventure has run.
    fn fetch(&mut self, driver: &mut Driver, away: &Away, member: &Member) {
        if driver.drives.in_drive(2).is_some_and(stand_in::is_porch) {
            driver.insert(2, Floppy::none());
        }
        self.whereabouts.saved_on = None;
        let (name, has_died) = (member.name(), away.fate() == Fate::Died);
        self.change_home(driver, |disk| match roster::find(disk, name).filter(|_| !has_died) {
            Some(member) => roster::announce(disk, name, member.record),
            None => stored::delete(disk, VISITOR),
        });
        self.notices.tell(format!("{name} {}.", if has_died { "has died" } else { "is home" }));
        let hall = self.home_disk(driver).filter(|_| !has_died).map(|it| spelt(&it.disk, HALL));
        driver.give(hall.map_or(Input::Reboot, |name| Input::Run { folder: String::new(), name }));
    }

    /// Before a key after which the adventure writes its character home: clears the record that it will use, and sees
    /// that it finds the files which a Master would have.
    pub(super) fn make_room(&mut self, driver: &mut Driver, key: u8) {
        let (trial, commands) =
            look_ahead(driver.guest.clone(), key, |command| command.verb == "RUN");
        let gives = |verb, file| commands.iter().any(|command| command.is(verb, file));
        let Some(landing) = self.whereabouts.landing().cloned() else { return };
        let Some(drive) = driver.drives.drive_of(&landing) else { return };
        let is_mourned = self.is_under_prodos(driver) && gives("DELETE", VISITOR);
        let leaves = gives("RUN", HALL) || gives("RUN", FRONT_DOOR);
        if leaves && (self.whereabouts.has_guest() || is_mourned) {
            self.due = Some(trial.steps());
        }
        if gives("RUN", FRONT_DOOR) && landing == stand_in::disk().label.id {
            self.change_disk(driver, &landing, stand_in::complete);
        }
        let visitor = self.whereabouts.away.as_ref().map(|away| away.member.clone());
        if let Some(visitor) = visitor.filter(|_| gives("DELETE", VISITOR)) {
            self.change_disk(driver, &landing, |disk| match has_file(disk, VISITOR) {
                true => Ok(()),
                false => roster::announce(disk, visitor.name(), visitor.record),
            });
        }
        let write = commands.iter().find(|command| command.is("WRITE", ROSTER));
        let record = write.and_then(|write| write.option('R')).filter(|&record| record > 0);
        let coming =
            record.and_then(|record| roster::returned(trial.apple()?.disk(drive)?, record));
        if let Some(coming) = coming.filter(|_| !self.whereabouts.has_guest()) {
            self.refresh_home(driver);
            self.change_home(driver, |disk| roster::make_room(disk, &coming));
        }
    }

    /// A volume that holds both Hall and adventure is never swapped in, so it takes in other games' changes here.
    fn refresh_home(&mut self, driver: &mut Driver) {
        let Some(home) = self.home_disk(driver).filter(|home| is_prodos(&home.disk)).cloned()
        else {
            return;
        };
        match self.refreshed(home) {
            Ok(fresh) => self.change_home(driver, |disk| {
                *disk = fresh.disk;
                Ok(())
            }),
            Err(error) => self.notices.tell(error.to_string()),
        }
    }

    /// Puts a character who is out back on the roster, as they set out.
    pub fn call_home(&mut self, driver: &mut Driver, member: &Member) {
        self.change_home(driver, |disk| roster::enrol(disk, member).map(drop));
        self.notices.tell(format!("{} is back home, as at setting out.", member.name()));
    }

    /// The Master, or the disk that stands in for one.
    pub fn home_disk<'a>(&self, driver: &'a Driver) -> Option<&'a Floppy> {
        driver.drives.get(self.whereabouts.home.as_ref()?)
    }

    fn change_home(&mut self, driver: &mut Driver, change: impl FnOnce(&mut Disk) -> Result<()>) {
        if let Some(home) = self.whereabouts.home.clone() {
            self.change_disk(driver, &home, change);
        }
    }

    pub(super) fn change_disk(
        &mut self,
        driver: &mut Driver,
        id: &str,
        change: impl FnOnce(&mut Disk) -> Result<()>,
    ) {
        driver.read_drives();
        let Some(mut floppy) = driver.drives.get(id).cloned() else { return };
        if let Err(cause) = change(&mut floppy.disk) {
            return self.notices.tell(format!("Cannot write to {}: {cause}", floppy.label.name));
        }
        match driver.drives.drive_of(id) {
            Some(drive) if driver.drives.get(id) != Some(&floppy) => driver.insert(drive, floppy),
            _ => driver.drives.put(floppy),
        }
    }
}

/// Puts on the roster whom the adventure wrote elsewhere, and a character who lives but whom it did not write.
fn enrol(home: &mut Disk, away: &Away, returned: Option<&Member>) -> Result<()> {
    if let Some(returned) = returned {
        let record = if away.landing.is_some() { away.member.record } else { returned.record };
        roster::enrol(home, &Member { record, ..returned.clone() })?;
    }
    if away.fate() == Fate::Died { Ok(()) } else { away.recall(home) }
}
