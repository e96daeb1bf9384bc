//! A character's way from the Hall to an adventure and back.

use trapdoor_core::Floppy;
use trapdoor_core::drive::Driver;
use trapdoor_machine::KeyWait;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::{self, FileType, Name};

use super::Policy;
use crate::command::look_ahead;
use crate::conventions::{NAME_FILE, ROSTER, VISITOR, has_file, has_hall, high_ascii};
use crate::request::Request;
use crate::roster::{self, Member};

impl Policy {
    /// Sees that a character whose adventure is over is on the roster, and that the roster is sound.
    pub(super) fn receive(&mut self, driver: &mut Driver) {
        let Some(before) = self.home_disk(driver).map(|home| home.disk.clone()) else { return };
        let ending = self.whereabouts.take_ending();
        self.change_home(driver, |disk| {
            roster::mend(disk, &before)?;
            let missing = ending.flatten().filter(|due| roster::find(disk, due.name()).is_none());
            missing.map_or(Ok(()), |member| roster::enrol(disk, &member).map(drop))
        });
    }

    /// Whether the Hall is asking for an adventure, and still has the Master in the drive.
    pub fn hall_is_asking(&self, driver: &Driver) -> bool {
        let asks = matches!(Request::in_text(&driver.dialogue.reply),
            Some(Request::Adventure(words)) if words.contains("WITH ADVENTURE"));
        asks && driver.drives.in_drive(1).is_some_and(|floppy| has_hall(&floppy.disk))
    }

    /// The Hall has blanked a record, and only its variables know the character. A trial hand-over shows who it is.
    pub(super) fn see_off(&mut self, driver: &mut Driver) {
        let mut trial = driver.guest.clone();
        let mut disk = dos33::empty_disk();
        let name = high_ascii("TRIAL\r");
        let made = dos33::write_file(&mut disk, &Name::new(NAME_FILE), FileType::Text, 0, &name);
        let (Ok(()), Some(apple)) = (made, trial.apple_mut()) else { return };
        apple.insert_disk(1, disk);
        let keys: &[u8] = if driver.wait() == Some(KeyWait::Line) { b"C\r" } else { b"C" };
        let trial =
            keys.iter().fold(trial, |trial, &key| look_ahead(trial, key, |c| c.verb == "RUN").0);
        let Some(member) = trial.apple().and_then(|apple| roster::handed_over(apple.disk(1)?))
        else {
            return;
        };
        let stranded = self.whereabouts.away.take().map(|away| away.member);
        if let Some(stranded) = stranded.filter(|other| other.name() != member.name()) {
            self.call_home(driver, &stranded);
        }
        self.whereabouts.home = driver.drives.inserted[0].clone();
        self.whereabouts.set_out(member);
        // The disks of earlier adventures need not be in every save.
        let drives = &mut driver.drives;
        let inserted = drives.inserted.clone();
        drives
            .disks
            .retain(|f| inserted.contains(&Some(f.label.id.clone())) || !self.supply.is_shared(f));
    }

    /// Before a key after which the adventure writes its character home: clears the record that it will use, and sees
    /// that it can delete the file which the Hall would have left.
    pub(super) fn make_room(&mut self, driver: &mut Driver, key: u8) {
        let (trial, commands) =
            look_ahead(driver.guest.clone(), key, |command| command.verb == "RUN");
        if commands.iter().any(|command| command.is("DELETE", VISITOR)) {
            self.name_visitor(driver);
        }
        let write = commands.iter().find(|command| command.is("WRITE", ROSTER));
        let Some(record) = write.and_then(|write| write.option('R')).filter(|&r| r > 0) else {
            return;
        };
        if let Some(coming) = trial.apple().and_then(|apple| roster::member(apple.disk(1)?, record))
        {
            self.change_home(driver, |disk| roster::make_room(disk, record, coming.name()));
        }
    }

    fn name_visitor(&mut self, driver: &mut Driver) {
        let Some(away) = &self.whereabouts.away else { return };
        let text = high_ascii(&format!("{}\r{}\r", away.member.name(), away.member.record));
        self.change_home(driver, |disk| {
            if has_file(disk, VISITOR) {
                return Ok(());
            }
            dos33::write_file(disk, &Name::new(VISITOR), FileType::Text, 0, &text)
        });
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

    fn change_home(
        &mut self,
        driver: &mut Driver,
        change: impl FnOnce(&mut Disk) -> Result<(), dos33::Error>,
    ) {
        driver.read_drives();
        let Some(mut home) = self.home_disk(driver).cloned() else { return };
        if let Err(cause) = change(&mut home.disk) {
            return self.notices.tell(format!("Cannot write to the Master: {cause}"));
        }
        match driver.drives.drive_of(&home.label.id) {
            Some(drive) if self.home_disk(driver) != Some(&home) => driver.insert(drive, home),
            _ => driver.drives.put(home),
        }
    }
}
