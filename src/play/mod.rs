//! Live play, apart from any front end.
//!
//! A [`Session`] takes keys and shows a screen. Under it, a `Game` is the machine with its disks, its past and its
//! saves; it knows no keyboard and no dialog.

mod adventure;
mod dialog;
mod game;
mod keeper;
mod keeping;
mod launch;
mod menu;
mod pace;
mod scrollback;
mod session;
mod streams;
mod swaps;
mod typing;

use std::path::PathBuf;
use std::time::Duration;

pub(crate) use dialog::Dialog;
pub(crate) use launch::{Launch, What};
pub(crate) use pace::Speed;
pub(crate) use session::Session;

/// The keys that every front end should show.
pub(crate) const KEY_HINTS: &str = "Ctrl-Q quit  Ctrl-O menu  Ctrl-Z undo";

/// A key on the player's keyboard. Control keys are characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Char(char),
    Enter,
    Backspace,
    Escape,
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Menu,
}

/// When a front end should call [`Session::advance`] again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    /// At once.
    Busy,
    /// After this long, or after a key.
    Sleep(Duration),
    /// After a key.
    Input,
    /// Never.
    Quit,
}

/// How to play. Each field is a flag.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Playing")]
pub(crate) struct Settings {
    /// Go on with the game in progress without asking
    #[arg(long, conflicts_with = "new")]
    pub resume: bool,
    /// Start afresh without asking; the game in progress is put aside
    #[arg(long)]
    pub new: bool,
    /// How fast the machine runs [default: paced, or instant when piped]
    #[arg(long, value_enum, ignore_case = true)]
    pub speed: Option<Speed>,
    /// Let small letters reach an Apple as they are typed
    #[arg(long)]
    pub keep_case: bool,
    /// Add all that is printed to a text file
    #[arg(long, value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    /// Record the game, for `trapdoor replay FILE`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Where PR#1 prints [default: printer.txt in the data folder]
    #[arg(long, value_name = "FILE")]
    pub printer: Option<PathBuf>,
    /// Write what a FORTRAN game sends down its last pipe
    #[arg(long, value_name = "FILE")]
    pub wire: Option<PathBuf>,
    /// Whether the keys come from a pipe or a file, so that nobody is there to answer a question.
    #[arg(skip)]
    pub piped: bool,
    /// Whether the front end shows a stream of text, and not the screen.
    #[arg(skip)]
    pub streams: bool,
}
