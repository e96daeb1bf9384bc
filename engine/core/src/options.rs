//! The choices with which a program is started.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
pub use trapdoor_interp::basic::Basic;
pub use trapdoor_machine::apple2::Boot;
use trapdoor_machine::console::Teletype;

use crate::patch::Patches;

/// How to start a program. The host's flags, a recording and a save's key each have their own form of it.
/// A published page hands them to its own engine as they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The DOS that a listing runs under.
    pub dos: Dos,
    /// The BASIC that a listing is in, if its text is not to decide, or that the prompt starts in.
    pub basic: Option<Basic>,
    /// The disk image that holds a listing's data files.
    pub disk: Option<PathBuf>,
    /// The program to start on a disk.
    pub run: Option<String>,
    /// Whose DOS an Apple disk starts on.
    pub boot: Boot,
    /// Whether the arrow keys also work an Apple's joystick.
    pub joystick: bool,
    /// The folder that a Unix program sees as `/`.
    pub root: Option<PathBuf>,
    /// The width of a PDP-11's screen.
    pub columns: Option<Columns>,
    /// What the dice start from.
    pub seed: Option<u16>,
    /// A built-in recipe for FORTRAN sources, or a file.
    pub recipe: Option<String>,
    /// The file of a saved Dungeon to start from. If it is empty, the one that the game wrote.
    pub restore: Option<String>,
    /// Whether to leave out errata.
    pub as_shipped: bool,
    /// What is changed in the game's files, in memory only.
    pub patches: Patches,
    /// Whether a person is playing, as opposed to an exact replay.
    pub live: bool,
    /// Whether the game began when FORTRAN's dialect was not yet inferred, and so must go on without that.
    pub before_inference: bool,
}

impl Options {
    /// The terminal for a PDP-11 program.
    pub(crate) fn teletype(&self) -> Teletype {
        Teletype::new(self.live, self.columns.unwrap_or(Columns::Forty) as usize)
    }
}

/// The width of the text screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Columns {
    /// An Apple's, at which paragraphs are refilled.
    #[serde(rename = "40")]
    Forty = 40,
    /// A terminal's.
    #[serde(rename = "80")]
    Eighty = 80,
}

/// An Apple II disk operating system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dos {
    /// DOS 3.3.
    #[default]
    Dos33,
    /// ProDOS, with BASIC.SYSTEM.
    Prodos,
}
