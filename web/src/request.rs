//! What the page asks of the player.

use std::path::PathBuf;

use serde::Deserialize;
use trapdoor_core::Options;
use trapdoor_play::Key;

/// Something to do. Those that have an answer say so.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
#[expect(missing_docs, reason = "a variant's line tells of its fields")]
pub enum Request {
    /// Leaves the present game for another, unless that cannot be opened.
    Open { game: Box<Game> },
    /// Answers what these files, which were dropped, are for.
    Sort { paths: Vec<PathBuf> },
    /// A key, by its name in the browser or as a character.
    Key { key: String },
    /// Types a text. Answers true instead if it is a program, and the game would not take it for one.
    Paste { text: String },
    /// Narrows the choices of a question.
    Filter { text: String },
    /// Highlights one of them.
    Highlight { place: usize },
    /// Puts an image in drive 1.
    Insert { path: PathBuf },
    /// Takes in a saved game, and answers with a sentence.
    Import { path: PathBuf },
    /// Answers with what `trapdoor replay` prints for the game and this key file.
    Replay { keys: PathBuf },
    /// Answers with all that the game has printed.
    Transcript,
    /// Answers with all that is kept.
    Items,
    /// Removes one of those.
    Remove { id: String },
    /// Opens the debugger at the present moment, or closes it.
    Debug,
    /// Gives the debugger a command.
    Obey { command: String },
    /// Stops its move.
    Pause,
    /// Sets a breakpoint at a line of the listing on show, or removes those that it has.
    Mark { line: u32 },
    /// Shows another listing, or with no name the one that runs.
    List { name: Option<String> },
    /// Takes the debugger to a turn of its recording.
    Turn { turn: usize },
}

/// What to play, and how.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Game {
    /// With none, the bundled adventure.
    pub path: Option<PathBuf>,
    pub options: Options,
    pub master: Option<PathBuf>,
    /// For a recording. With none, its last.
    pub turn: Option<usize>,
    /// Whether to put aside the game in progress.
    pub is_new: bool,
    /// The seed, unless the options have one.
    pub dice: u16,
}

/// A file to download.
#[derive(Deserialize)]
#[serde(tag = "file", rename_all = "camelCase")]
#[expect(missing_docs, reason = "a variant's line tells of its fields")]
pub enum Wanted {
    /// The game so far.
    Recording,
    /// What the game has sent to the printer.
    Printout,
    /// The debugger's edits.
    Patch,
    /// The saved game with this id.
    Save { id: String },
    /// The disk with this id, or the one in that save's drive 1.
    Disk { id: String },
}

pub(crate) fn key_named(name: &str) -> Option<Key> {
    Some(match name {
        "Enter" => Key::Enter,
        "Backspace" => Key::Backspace,
        "Delete" => Key::Delete,
        "Escape" => Key::Escape,
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "WordLeft" => Key::WordLeft,
        "WordRight" => Key::WordRight,
        "Home" => Key::Home,
        "End" => Key::End,
        "PageUp" => Key::PageUp,
        "PageDown" => Key::PageDown,
        "Menu" => Key::Menu,
        _ => Key::Char(name.parse().ok()?),
    })
}
