//! The report, as `explore --json` prints it and `report.json` keeps it.

use serde::{Deserialize, Serialize};

use crate::explore::play::Kind;

/// What was found in one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The version of this form.
    pub trapdoor_exploration: u32,
    /// The game, as it was named.
    pub path: String,
    /// The identity of its first disk, or of its files.
    pub sha256: String,
    /// What it is called.
    pub title: String,
    /// A hash of all that decides the result but the seed and the turns: the game, its characters and its flags.
    pub setting: String,
    /// What the search's own dice started from.
    pub seed: u64,
    /// How many lines and keys were typed in the search.
    pub turns: u64,
    /// How many more it took to cut the recordings down.
    pub turns_to_shorten: u64,
    /// False if the search was interrupted, or is still going on.
    pub complete: bool,
    /// By program and line.
    pub crashes: Vec<Crash>,
    /// A game from which the character comes home alive.
    pub home: Option<Proof>,
    /// How many rooms the player has been in.
    pub rooms_reached: usize,
    /// How many there are, if the game's data says.
    pub rooms: Option<usize>,
    /// The others.
    pub rooms_missed: Vec<RoomMissed>,
    /// How many lines have run, of all the programs.
    pub lines_reached: usize,
    /// How many could: remarks and DATA are not counted.
    pub lines: usize,
    /// The same for each program that has run, or each FORTRAN source.
    pub programs: Vec<Lines>,
    /// The file with the lines that never ran.
    pub listing: Option<String>,
}

/// An error or an endless loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// Which of them.
    pub kind: Kind,
    /// A BASIC program's name, or a FORTRAN source's.
    pub program: String,
    /// Where it stopped, or the first line of the loop.
    pub line: Option<u32>,
    /// What the game said.
    pub message: String,
    /// The text of that line.
    pub statement: Option<String>,
    /// How to get there.
    #[serde(flatten)]
    pub proof: Proof,
}

/// A game that anyone can play again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    /// Who went in, if it is an Eamon adventure.
    pub character: Option<String>,
    /// Each line or key that was typed.
    pub commands: Vec<String>,
    /// The file that `replay` and `debug` open.
    pub recording: Option<String>,
}

/// A room that was never reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomMissed {
    /// From 1.
    pub number: u16,
    /// What follows "YOU ARE".
    pub name: String,
}

/// How much of a program has run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    /// The program's.
    pub name: String,
    /// How many lines have run.
    pub lines_reached: usize,
    /// How many could.
    pub lines: usize,
    /// The numbers of the others.
    pub never_run: Vec<u32>,
}

impl Report {
    /// The form that this release writes.
    pub const VERSION: u32 = 1;

    /// The places where it names a file.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut Option<String>> {
        let proofs = self.crashes.iter_mut().map(|crash| &mut crash.proof).chain(&mut self.home);
        proofs.map(|proof| &mut proof.recording).chain([&mut self.listing])
    }
}
