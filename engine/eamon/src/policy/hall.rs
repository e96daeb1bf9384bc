//! What a Hall is asking for, and a character's way from it to an adventure.

use trapdoor_core::drive::{Driver, Input};
use trapdoor_core::{Floppy, Result};
use trapdoor_machine::disk::{dos33, prodos};
use trapdoor_machine::{KeyWait, Machine};

use super::Policy;
use crate::command::{Command, look_ahead};
use crate::conventions::{HAND_OVER, NAME_FILE, has_hall, is_prodos, title_in};
use crate::entrance::Adventure;
use crate::request::{Request, last_words};
use crate::roster::{self, Member};
use crate::whereabouts::Venue;
use crate::{stand_in, stored};

/// Where every Hall has a character's fields, in the order of a record. The weapons follow.
const VARIABLES: &str =
    "NA$ HD AG CH SA%(1) SA%(2) SA%(3) SA%(4) WA%(1) WA%(2) WA%(3) WA%(4) WA%(5) AE SE$ GO BA AC";
const WEAPON_ARRAYS: [&str; 5] = ["WN$", "WT%", "WO%", "WD%", "WS%"];

impl Policy {
    /// Whether the Hall is asking for an adventure, and under DOS 3.3 still has the Master in the drive.
    pub fn hall_is_asking(&self, driver: &Driver) -> bool {
        let Some(hall) = self.hall(driver) else { return false };
        if !is_prodos(&hall.disk) {
            return matches!(Request::in_text(&driver.dialogue.reply),
                Some(Request::Adventure(words)) if words.contains("WITH ADVENTURE"));
        }
        // A list of its own may follow the question, and be longer than what is kept of a reply.
        let shows_question = || {
            let screen = driver.guest.screen().text().to_ascii_uppercase();
            ["INSERT ADVENTURE DISK", "SELECT AN ADVENTURE"].iter().any(|it| screen.contains(it))
        };
        self.whereabouts.adventure().is_none() && shows_question() && in_memory(driver).is_some()
    }

    /// Whether it has just begun to. A ProDOS Hall asks again on each page of its own list.
    pub fn hall_has_just_asked(&self, driver: &Driver) -> bool {
        !self.asks_again && self.hall_is_asking(driver)
    }

    /// Whether a ProDOS Hall is polling the keyboard at its own list, and has not come to a turn there yet.
    pub fn hall_is_about_to_ask(&self, driver: &Driver) -> bool {
        let is_at_volume = self.home_disk(driver).is_some_and(|home| is_prodos(&home.disk));
        !self.has_asked && is_at_volume && self.hall_is_asking(driver)
    }

    /// Whether the man at the desk is waiting for a name.
    pub fn desk_is_asking(&self, driver: &Driver) -> bool {
        driver.wait() == Some(KeyWait::Line)
            && self.whereabouts.away.is_none()
            && last_words(&driver.dialogue.reply, 20).ends_with("TYPE IT IN NOW")
            && self.hall(driver).is_some()
    }

    /// The Master whose Hall may be running.
    pub fn hall<'a>(&self, driver: &'a Driver) -> Option<&'a Floppy> {
        let volume = self.home_disk(driver).filter(|home| is_prodos(&home.disk));
        let volume = volume.filter(|_| !self.whereabouts.has_guest());
        volume.or(driver.drives.in_drive(1)).filter(|floppy| has_hall(&floppy.disk))
    }

    /// The Hall has blanked a record or is about to, and only its variables know what the character has bought.
    pub(super) fn see_off(&mut self, driver: &mut Driver) {
        let Some(hall) = self.hall(driver) else { return };
        let member = if is_prodos(&hall.disk) { in_memory(driver) } else { on_trial(driver) };
        let home = hall.label.id.clone();
        member.into_iter().for_each(|member| self.note_leaving(driver, member, home.clone()));
    }

    fn note_leaving(&mut self, driver: &mut Driver, member: Member, home: String) {
        let stranded = self.whereabouts.away.take().map(|away| away.member);
        if let Some(stranded) = stranded.filter(|other| other.name() != member.name()) {
            self.call_home(driver, &stranded);
        }
        self.whereabouts.home = Some(home);
        self.whereabouts.set_out(member);
        self.put_away_disks(driver);
    }

    /// The disks of earlier adventures need not be in every save.
    pub(super) fn put_away_disks(&self, driver: &mut Driver) {
        let drives = &mut driver.drives;
        let in_use = [&drives.inserted[..], std::slice::from_ref(&self.whereabouts.home)].concat();
        let is_done_with =
            |floppy: &Floppy| stand_in::is_porch(floppy) || self.supply.is_shared(floppy);
        drives.disks.retain(|it| in_use.contains(&Some(it.label.id.clone())) || !is_done_with(it));
    }

    /// A player who turns back to the Hall's menu has gone nowhere, once their record is whole again.
    pub(super) fn note_staying(&mut self, driver: &mut Driver) {
        let Some(name) = self.whereabouts.traveller().filter(|_| self.whereabouts.is_choosing())
        else {
            return;
        };
        driver.read_drives();
        if self.home_disk(driver).is_some_and(|home| roster::find(&home.disk, name).is_some()) {
            self.whereabouts.away = None;
        }
    }

    /// Before a key on which a ProDOS Hall uses a disk: notes whom it hands over, if anybody, and where.
    pub(super) fn watch_hand_over(&mut self, driver: &mut Driver, key: u8) {
        let Some(home) = self.hall(driver).map(|hall| hall.label.id.clone()) else { return };
        let (trial, commands) = look_ahead(driver.guest.clone(), key, |it| it.verb == "RUN");
        let Some(at) = commands.iter().position(|it| it.is("WRITE", HAND_OVER)) else { return };
        let prefix = commands[..at].iter().rfind(|command| command.verb == "PREFIX");
        let path = prefix.map_or("", |command| command.file.trim_matches('/'));
        let (volume, folder) = path.split_once('/').unwrap_or((path, ""));
        let handed = |(drive, floppy): (u8, &Floppy)| {
            let disk = trial.apple()?.disk(drive)?;
            let name = prodos::volume_name(disk).ok()?;
            let member =
                roster::handed_over(disk, folder).filter(|_| name.to_string() == volume)?;
            let record = roster::record_at_home(disk, member.record);
            Some((Member { record, ..member }, Adventure::at(floppy, folder)?))
        };
        let Some((member, adventure)) = driver.drives.loaded().find_map(handed) else { return };
        self.note_leaving(driver, member, home);
        self.whereabouts.enter(adventure.venue(), &adventure.floppy.label.id, None);
    }

    /// Notes the DOS 3.3 adventure to which the Hall writes a character.
    pub(super) fn note_hand_over(&mut self, command: &Command, floppy: &Floppy) {
        if command.is("WRITE", HAND_OVER) && self.whereabouts.first_disk.is_none() {
            let title = title_in(&floppy.disk, "").unwrap_or_default();
            let venue = Venue { title, folder: None };
            self.whereabouts.enter(venue, &floppy.label.id, None);
        }
    }

    /// Answers the Hall with an adventure. One that it could not start is handed the character, and run in its place.
    pub fn send(&mut self, driver: &mut Driver, mut adventure: Adventure) -> Result<()> {
        driver.read_drives();
        let (away, home) = (self.whereabouts.away.as_ref(), self.home_disk(driver));
        let is_foreign =
            |home: &&Floppy| is_prodos(&home.disk) || is_prodos(&adventure.floppy.disk);
        let Some((away, home)) = away.zip(home.filter(is_foreign)) else {
            return self.swap(driver, 1, adventure.floppy);
        };
        adventure.floppy = match driver.drives.get(&adventure.floppy.label.id) {
            Some(ours) => ours.clone(),
            None => self.supply.latest(adventure.floppy)?,
        };
        let notice = format!("{} sets out for {}.", away.member.name(), adventure.title);
        let run = Input::Run { folder: adventure.folder.clone(), name: adventure.program.clone() };
        let (_, drives, whereabouts) = adventure.set_out(away.member.clone(), home.clone())?;
        drives.loaded().for_each(|(drive, floppy)| driver.insert(drive, floppy.clone()));
        drives.disks.into_iter().for_each(|floppy| driver.drives.put(floppy));
        self.whereabouts = whereabouts;
        self.notices.tell(notice);
        driver.give(run);
        Ok(())
    }

    /// The adventure that has been put in for a Hall of the other DOS, which would only lose the character.
    pub(super) fn misplaced_adventure(&self, driver: &Driver) -> Option<Adventure> {
        let home = self.home_disk(driver).filter(|_| self.whereabouts.is_choosing())?;
        let floppy = driver.drives.in_drive(1)?;
        let is_foreign = is_prodos(&floppy.disk) != is_prodos(&home.disk);
        is_foreign.then(|| Adventure::all(floppy).into_iter().next()).flatten()
    }
}

/// The character whom a DOS 3.3 Hall would hand over, if it were given a disk.
fn on_trial(driver: &Driver) -> Option<Member> {
    let (mut trial, mut disk) = (driver.guest.clone(), dos33::empty_disk());
    stored::write(&mut disk, NAME_FILE, "TRIAL\r").ok()?;
    trial.apple_mut()?.insert_disk(1, disk);
    let keys: &[u8] = if driver.wait() == Some(KeyWait::Line) { b"C\r" } else { b"C" };
    let trial =
        keys.iter().fold(trial, |trial, &key| look_ahead(trial, key, |c| c.verb == "RUN").0);
    roster::handed_over(trial.apple()?.disk(1)?, "")
}

/// The character in a Hall's variables. Each ProDOS Hall wants other keys before it hands them over.
fn in_memory(driver: &Driver) -> Option<Member> {
    let apple = driver.guest.apple()?;
    let value = |name: &str| Some(apple.value_of_expression(name).ok()?.to_string());
    let record = value("RE")?.parse().ok().filter(|&record| record > 0)?;
    let weapons = (1..=4).flat_map(|at| WEAPON_ARRAYS.map(|array| format!("{array}({at})")));
    let names = VARIABLES.split(' ').map(str::to_owned).chain(weapons);
    let fields = names.map(|name| Some(value(&name)? + "\r")).collect::<Option<_>>()?;
    Some(Member { record, fields }).filter(|member| !member.name().is_empty())
}
