//! Does for a player what Eamon expects of them: it swaps disks, and sees characters off and home.
//!
//! It is a source of inputs to the driver, so all that runs an adventure can have it.

mod characters;
mod swaps;

use std::rc::Rc;

use trapdoor_core::drive::{Driver, Inputs};
use trapdoor_core::{Floppy, Notices, Result};
use trapdoor_machine::KeyWait;
use trapdoor_machine::console::Output;

use crate::command::{Command, look_ahead};
use crate::conventions::{NAME_FILE, has_file};
use crate::library::Nearby;
use crate::request::Request;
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
        }
    }

    /// The same for a copy of the game, which must leave no trace in the real one.
    pub fn detached(&self, notices: &Notices) -> Self {
        Self { supply: Rc::new(Originals(None)), notices: notices.clone(), ..self.clone() }
    }

    fn is_eamon(&self, driver: &Driver) -> bool {
        let is_eamon = |floppy: &Floppy| has_file(&floppy.disk, NAME_FILE);
        self.whereabouts.home.is_some() || driver.drives.disks.iter().any(is_eamon)
    }

    /// Acts on a new turn's wait for a key. False if the program wants a disk and the player must say which.
    pub fn at_turn(&mut self, driver: &mut Driver) -> bool {
        if !self.is_eamon(driver) {
            return true;
        }
        self.receive(driver);
        if self.hall_is_asking(driver) {
            self.see_off(driver);
            return true;
        }
        let request = Request::in_text(&driver.dialogue.reply);
        let answered = request.map_or(Ok(true), |request| self.answer(driver, &request));
        let is_answered =
            answered.inspect_err(|error| self.notices.tell(error.to_string())).unwrap_or(false);
        if !is_answered {
            self.notices.tell("The game asks for a disk that Trapdoor cannot find.");
        }
        is_answered
    }
}

impl Inputs for Policy {
    fn feed(&mut self, driver: &mut Driver) -> Result<()> {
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
            Some(KeyWait::Key | KeyWait::Polling) => true,
            Some(KeyWait::Line | KeyWait::RestOfLine) => key == RETURN,
            Some(KeyWait::Prompt) | None => false,
        };
        // What is typed at `]` is the player's own business.
        if !leads_on || driver.dialogue.is_at_basic_prompt || !self.is_eamon(driver) {
            return;
        }
        if let Some(first) = look_ahead(driver.guest.clone(), key, |_| true).1.first()
            && let Err(error) = self.prepare_for(driver, first)
        {
            self.notices.tell(error.to_string());
        }
        let Whereabouts { home, away, .. } = &self.whereabouts;
        let is_due =
            away.is_some() || Request::in_text(&driver.dialogue.reply) == Some(Request::Master);
        if is_due && home.is_some() && driver.drives.inserted[0] == *home {
            self.make_room(driver, key);
        }
    }

    /// Follows the disk commands that the machine gave.
    fn observe(&mut self, driver: &Driver, output: &Output) {
        for command in output.disk_commands.iter().filter_map(|line| Command::parse(line)) {
            let drive = usize::from(command.option('D') == Some(2));
            self.whereabouts.observe(&command, driver.drives.inserted[drive].as_deref());
        }
    }
}
