//! A game in play: keys go in, and time passes.

mod action;
mod advance;
mod choosing;
mod echo;
mod input;
mod main_menu;
mod menus;
mod narration;
mod paging;
mod perform;
mod reading;
mod status;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod welcome;

use std::path::PathBuf;
use std::time::Duration;

use trapdoor_core::drive::{Start, Typist};
use trapdoor_core::files::SharedFiles;
use trapdoor_core::recording::Recording;
use trapdoor_core::{Error, Result};
use trapdoor_eamon::Policy;
use trapdoor_machine::Stop;
use trapdoor_machine::console::Screen;

use action::Action;
pub use advance::{Next, Progress};
use reading::Reading;
pub use status::Activity;

use crate::dialog::Dialog;
use crate::game::Game;
use crate::launch::{Launch, Opening};
use crate::pace::{Pacer, Speed};
use crate::pager::Pager;
use crate::saves::{DataFolder, Left};
use crate::typing::{Line, Typing};

/// How to play.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Go on with the game in progress without asking.
    pub resume: bool,
    /// Start afresh without asking.
    pub new: bool,
    /// With none, paced, or instant when piped.
    pub speed: Option<Speed>,
    /// Let small letters reach an Apple as they are typed.
    pub keep_case: bool,
    /// Whether the keys come from a pipe or a file, so that nobody is there to answer a question.
    pub piped: bool,
    /// Whether the front end shows a stream of text and edits lines itself, so that nothing waits at `[MORE]`.
    pub streams: bool,
    /// Whether [`Session::recording`] is wanted.
    pub records: bool,
    /// What `~` stands for in a typed path.
    pub user_folder: Option<PathBuf>,
}

/// A game and its player.
pub struct Session {
    game: Game,
    /// The true game, while `game` is a program of notes.
    waiting_game: Option<Game>,
    reading: Option<Reading>,
    pager: Pager,
    narration: narration::Narration,
    /// The pacer's clock when text last came.
    printed_at: u64,
    /// Whether text waits at `[MORE]`.
    pages: bool,
    hides_side: bool,
    /// The screen with a line in it that the machine has not been given.
    echo: Option<(Line, Screen)>,
    /// When the game last waited or looked for a key.
    listened_at: Duration,
    /// Whether the game has come to a new turn that nothing has been done about.
    is_turn_due: bool,
    settings: Settings,
    dialog: Option<Dialog<Action>>,
    typing: Typing,
    is_leaving: bool,
    pacer: Pacer,
    /// The time that the host last gave.
    now: Duration,
    /// Whether the key in the queue was only pressed to end a pause.
    is_skipping: bool,
    /// The machine's count of looks at the keyboard, when it was last given a key.
    polls: u64,
    /// The dialogue's progress at the last turn.
    last_turn: Option<(u64, u64)>,
    /// How many rows back the view is.
    scrolled: usize,
    status: String,
    /// What the host has not collected.
    progress: Progress,
    saved_at: Duration,
    has_unsaved_turn: bool,
    input_has_ended: bool,
    /// What keeps the game from beginning.
    error: Option<Error>,
}

impl Session {
    /// Opens the game, and changes nothing of it until [`Self::begin`].
    pub fn open(
        launch: &Launch,
        mut settings: Settings,
        files: &SharedFiles,
        data: DataFolder,
    ) -> Result<Self> {
        settings.streams |= settings.piped;
        let usual_speed = if settings.piped { Speed::Instant } else { Speed::Paced };
        let mut typing = Typing::default();
        (typing.keeps_case, typing.is_streamed) = (settings.keep_case, settings.streams);
        Ok(Self {
            game: Game::prepare(launch, files, data, settings.records)?,
            waiting_game: None,
            reading: None,
            pager: Pager::default(),
            narration: Default::default(),
            printed_at: 0,
            pages: !settings.streams,
            hides_side: false,
            echo: None,
            listened_at: Duration::ZERO,
            is_turn_due: false,
            dialog: None,
            typing,
            is_leaving: false,
            pacer: Pacer::new(settings.speed.unwrap_or(usual_speed)),
            now: Duration::ZERO,
            is_skipping: false,
            polls: 0,
            last_turn: None,
            scrolled: 0,
            status: String::new(),
            progress: Progress::default(),
            saved_at: Duration::ZERO,
            has_unsaved_turn: false,
            input_has_ended: false,
            error: None,
            settings,
        })
    }

    /// The files that a program is built from or known to read, which no output may be written to.
    pub fn originals(&self) -> &[PathBuf] {
        if let Opening::Program { opened, .. } = &self.game.subject.opening {
            &opened.originals
        } else {
            &[]
        }
    }

    /// Tells the player something.
    pub fn notify(&mut self, notice: impl Into<String>) {
        self.game.tell(notice);
    }

    /// A copy of the game for a debugger: the machine as it started, and all that has brought it to the present.
    pub fn past(&self) -> Start<Typist<Policy>> {
        self.game.past()
    }

    /// The game as it has gone so far, if [`Settings::records`] is set and it has begun.
    pub fn recording(&self) -> Option<Recording> {
        self.true_game().recording()
    }

    fn true_game(&self) -> &Game {
        self.waiting_game.as_ref().unwrap_or(&self.game)
    }

    fn save(&mut self, left: Left) {
        self.game.autosave(left);
        (self.saved_at, self.has_unsaved_turn, self.progress.has_saved) = (self.now, false, true);
    }

    /// Saves for the last time. The error is a fault of the machine, or a save that failed.
    pub fn close(&mut self) -> Result<()> {
        self.come_back();
        self.game.leave(if self.input_has_ended { Left::InputEnded } else { Left::Quit });
        self.error.take().map_or(Ok(()), Err)?;
        match (&self.game.driver().block, &self.game.save_failure) {
            (Some(Stop::Fault(fault)), _) => Err(fault.clone().into()),
            (_, Some(cause)) => Err(Error::new(format_args!("the game was not saved: {cause}"))),
            _ => Ok(()),
        }
    }
}
