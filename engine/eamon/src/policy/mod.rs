//! Does for a player what Eamon expects of them: it swaps disks, and sees characters off and home.
//!
//! It is a source of inputs to the driver, so all that runs an adventure can have it.

mod characters;
mod hall;
mod resuming;
mod swaps;

use std::rc::Rc;

use trapdoor_core::drive::{Driver, Inputs};
use trapdoor_core::{Floppy, Notices, Result};
use trapdoor_machine::KeyWait;
use trapdoor_machine::console::Output;

use crate::command::{Command, look_ahead};
use crate::conventions::{NAME_FILE, has_hall, is_prodos};
use crate::library::Nearby;
use crate::request::Request;
use crate::stored::has_file;
use crate::whereabouts::Whereabouts;

const RETURN: u8 = 13;

/// Where disks come from, with what other games have written to them.
pub trait DiskSupply {
    /// A disk with all that has been written to it.
    fn latest(&self, floppy: Floppy) -> Result<Floppy>;

    /// Whether all that this game wrote to a disk would be there at the next [`Self::latest`].
    fn is_shared(&self, floppy: &Floppy) -> bool;

    /// The Master to use when the game has none.
    fn usual_master(&self) -> Result<Option<Floppy>>;
}

/// Disks as their images have them, perhaps with a Master.
pub(crate) struct Originals(pub Option<Floppy>);

impl DiskSupply for Originals {
    fn latest(&self, floppy: Floppy) -> Result<Floppy> {
        Ok(floppy)
    }

    fn is_shared(&self, _: &Floppy) -> bool {
        false
    }

    fn usual_master(&self) -> Result<Option<Floppy>> {
        Ok(self.0.clone())
    }
}

/// Eamon's policy for one game. It does nothing in a game that is not Eamon's.
#[derive(Clone)]
pub struct Policy {
    /// Which disk is which, and who is out.
    pub whereabouts: Whereabouts,
    /// How often a disk has taken in other games' changes.
    pub refreshes: u32,
    nearby: Nearby,
    supply: Rc<dyn DiskSupply>,
    notices: Notices,
    /// The id and title that a save disk is named for, until an adventure has begun.
    game: Rc<(String, String)>,
    /// The dialogue's progress at the last turn.
    last_turn: Option<(u64, u64)>,
    /// Whether the Hall asked for an adventure at the last turn, and whether it had at the one before too.
    has_asked: bool,
    asks_again: bool,
    /// The step at which a character is to be taken to or from an adventure, though the machine does not wait.
    due: Option<u64>,
    /// What is to be typed when the game first asks for a command.
    restoring_verb: Option<&'static str>,
}

impl Policy {
    /// For the game with this id and title, in which nobody is out yet.
    pub fn new(
        nearby: Nearby,
        supply: Rc<dyn DiskSupply>,
        notices: &Notices,
        id: &str,
        title: &str,
    ) -> Self {
        let (game, notices) = (Rc::new((id.to_owned(), title.to_owned())), notices.clone());
        Self {
            whereabouts: Whereabouts::default(),
            refreshes: 0,
            nearby,
            supply,
            notices,
            game,
            last_turn: None,
            has_asked: false,
            asks_again: false,
            due: None,
            restoring_verb: None,
        }
    }

    /// The same for a copy of the game, which must leave no trace in the real one.
    pub fn detached(&self, notices: &Notices) -> Self {
        Self { supply: Rc::new(Originals(None)), notices: notices.clone(), ..self.clone() }
    }

    fn is_eamon(&self, driver: &Driver) -> bool {
        let is_eamon = |Floppy { disk, .. }: &Floppy| {
            has_file(disk, NAME_FILE) || is_prodos(disk) && has_hall(disk)
        };
        self.whereabouts.home.is_some() || driver.drives.disks.iter().any(is_eamon)
    }

    /// Acts on a new turn's wait for a key. False if the program wants a disk and the player must say which.
    pub fn at_turn(&mut self, driver: &mut Driver) -> bool {
        if !self.is_eamon(driver) {
            return true;
        }
        self.receive(driver);
        // That may have started another program.
        if driver.wait().is_none() {
            return true;
        }
        let asks = self.hall_is_asking(driver);
        self.asks_again = std::mem::replace(&mut self.has_asked, asks) && asks;
        if asks {
            self.see_off(driver);
            return true;
        }
        self.note_staying(driver);
        let request = Request::in_text(&driver.dialogue.reply);
        let answered = request.map_or(Ok(true), |request| self.answer(driver, &request));
        let is_answered =
            answered.inspect_err(|error| self.notices.tell(error.to_string())).unwrap_or(false);
        if !is_answered {
            self.notices.tell("The game asks for a disk that Trapdoor cannot find.");
        }
        is_answered
    }

    /// Does what cannot wait for a turn. It is to be called after each run, and by [`Inputs::next_due`].
    pub fn keep_appointment(&mut self, driver: &mut Driver) {
        let is_due = |step: &mut u64| driver.steps() >= *step || driver.block.is_some();
        let was_due = self.due.take_if(is_due).is_some();
        if self.whereabouts.has_ended() && (was_due || self.whereabouts.has_guest()) {
            self.receive(driver);
        } else if was_due
            && let Some(adventure) = self.misplaced_adventure(driver)
            && let Err(error) = self.send(driver, adventure)
        {
            self.notices.tell(error.to_string());
        }
    }

    /// Whether ProDOS is running, also if a disk of the other DOS has been put in for its Hall.
    fn is_under_prodos(&self, driver: &Driver) -> bool {
        let whereabouts = &self.whereabouts;
        if let Some(venue) = whereabouts.adventure() {
            return venue.folder.is_some();
        }
        let hall = self.home_disk(driver).filter(|_| whereabouts.is_choosing());
        hall.or(driver.drives.in_drive(1)).is_some_and(|floppy| is_prodos(&floppy.disk))
    }
}

impl Inputs for Policy {
    fn feed(&mut self, driver: &mut Driver) -> Result<()> {
        self.keep_appointment(driver);
        let is_new_turn =
            driver.dialogue.is_between_turns && self.last_turn != Some(driver.dialogue.progress);
        if driver.wait().is_some() && is_new_turn {
            self.at_turn(driver);
            self.last_turn = Some(driver.dialogue.progress);
        }
        Ok(())
    }

    /// Looks at what the key would lead to, and sees that it happens to the right disk.
    fn before_key(&mut self, driver: &mut Driver, key: u8) {
        if driver.dialogue.is_between_turns {
            driver.read_drives();
        }
        let leads_on = match driver.wait() {
            // A player's key reaches a program that polls without its having to wait.
            Some(KeyWait::Key | KeyWait::Polling) | None => true,
            Some(KeyWait::Line | KeyWait::RestOfLine) => key == RETURN,
            Some(KeyWait::Prompt) => false,
        };
        // What is typed at `]` is the player's own business.
        if !leads_on || driver.dialogue.is_at_basic_prompt || !self.is_eamon(driver) {
            return;
        }
        if self.misplaced_adventure(driver).is_some() {
            // The Hall takes the key, so that the adventure does not.
            self.due = Some(driver.steps() + 1);
            return;
        }
        let is_under_prodos = self.is_under_prodos(driver);
        // ProDOS swaps nothing unasked, and its adventures end on a single key.
        let is_command = is_under_prodos && self.whereabouts.adventure().is_some();
        if is_command && driver.wait() != Some(KeyWait::Key) {
            return;
        }
        match look_ahead(driver.guest.clone(), key, |_| true).1.first() {
            Some(first) if !is_under_prodos => {
                let prepared = self.prepare_for(driver, first);
                prepared.unwrap_or_else(|error| self.notices.tell(error.to_string()));
            }
            Some(_) if !is_command => self.watch_hand_over(driver, key),
            _ => {}
        }
        let is_due = self.whereabouts.away.is_some()
            || Request::in_text(&driver.dialogue.reply) == Some(Request::Master);
        let drive = self.whereabouts.landing().and_then(|id| driver.drives.drive_of(id));
        if is_due && (drive == Some(1) || is_under_prodos && drive.is_some()) {
            self.make_room(driver, key);
        }
    }

    /// Follows the disk commands that the machine gave.
    fn observe(&mut self, driver: &Driver, output: &Output) {
        if output.disk_commands.is_empty() {
            return;
        }
        let is_under_prodos = self.is_under_prodos(driver);
        for command in output.disk_commands.iter().filter_map(|line| Command::parse(line)) {
            let floppy = driver.drives.in_drive(if command.option('D') == Some(2) { 2 } else { 1 });
            if let Some(floppy) = floppy.filter(|_| !is_under_prodos) {
                self.note_hand_over(&command, floppy);
            }
            let id = floppy.map(|floppy| floppy.label.id.as_str());
            self.whereabouts.observe(&command, id, is_under_prodos);
        }
    }

    fn next_due(&self) -> u64 {
        self.due.unwrap_or(u64::MAX)
    }
}
