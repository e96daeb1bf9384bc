//! Going on from an adventure's own saved game.

use trapdoor_core::Floppy;
use trapdoor_core::drive::{Driver, Input};
use trapdoor_machine::KeyWait;
use trapdoor_machine::disk::dos33::{self, Name};

use super::Policy;
use crate::conventions::{HAND_OVER, MAIN_PROGRAM, is_prodos};
use crate::entrance::Adventure;
use crate::request::{Request, last_words};
use crate::roster;
use crate::stored::has_file;
use crate::world::current_room;

/// What the games that save to a text file call the command that reads it.
const RESTORING_VERBS: [&str; 2] = ["RESTORE", "RESUME"];

impl Policy {
    /// Puts in the disk with the adventure's own saved game, and gives any line that must be typed to resume it.
    pub fn ready_saved_game(&mut self, driver: &mut Driver) -> Option<String> {
        driver.read_drives();
        let floppy = driver.drives.get(self.whereabouts.saved_on.as_ref()?)?.clone();
        if is_prodos(&floppy.disk) {
            return self.run_again(driver).and(None);
        }
        // A save disk that the game formatted starts with whatever INIT put on it.
        let program = match (&self.whereabouts.saved_by, dos33::greeting(&floppy.disk)) {
            (Some(program), _) => program.clone(),
            (_, Some(greeting)) if floppy.label.image.is_none() => greeting.name.to_ascii(),
            _ => MAIN_PROGRAM.to_owned(),
        };
        driver.insert(1, floppy.clone());
        if self.whereabouts.saved_by.is_some() {
            self.begin_again(driver, &floppy, &program);
        }
        Some(format!("RUN {program}\r"))
    }

    /// A game that reads its save by a command has to begin first, and for that it needs its character.
    fn begin_again(&mut self, driver: &mut Driver, floppy: &Floppy, program: &str) {
        let member = self.whereabouts.away.as_ref().map(|away| away.member.clone());
        if let Some(member) = member.filter(|_| !has_file(&floppy.disk, HAND_OVER)) {
            self.change_disk(driver, &floppy.label.id, |disk| roster::hand_over(disk, &member));
        }
        self.whereabouts.last_disk = Some(floppy.label.id.clone());
        let bytes = dos33::read_file(&floppy.disk, &Name::new(program)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        self.restoring_verb = RESTORING_VERBS.into_iter().find(|verb| text.contains(verb));
        self.notices.tell(match self.restoring_verb {
            Some(verb) => format!("The game begins again, and {verb} is typed for you."),
            None => "The game begins again; give it its command for a saved game.".into(),
        });
    }

    /// A ProDOS adventure that is started again finds its saved game.
    fn run_again(&mut self, driver: &mut Driver) -> Option<()> {
        let floppy = driver.drives.get(self.whereabouts.first_disk.as_ref()?)?.clone();
        let adventure = Adventure::at(&floppy, self.whereabouts.adventure()?.folder.as_ref()?)?;
        // The Master goes to the other drive when it is asked for.
        driver.insert(1, floppy);
        driver.give(Input::Run { folder: adventure.folder, name: adventure.program });
        self.notices
            .tell("The game begins again, and offers its saved game or has a command for it.");
        Some(())
    }

    /// The command that reads the saved game, once the game that was begun again for it asks for one.
    pub fn take_restoring_line(&mut self, driver: &Driver) -> Option<String> {
        let reply = &driver.dialogue.reply;
        let has_begun = || {
            driver.guest.apple().and_then(current_room).is_some()
                && Request::in_text(reply).is_none()
                || last_words(reply, 20).contains("COMMAND")
        };
        let asks = |_: &mut _| driver.wait() == Some(KeyWait::Line) && has_begun();
        self.restoring_verb.take_if(asks).map(|verb| format!("{verb}\r"))
    }
}
