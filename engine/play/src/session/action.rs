//! What an answer to one of Trapdoor's questions can ask for.

use std::path::PathBuf;
use std::rc::Rc;

use trapdoor_core::Floppy;
use trapdoor_eamon::library::{Entry, Listed};
use trapdoor_eamon::roster::Member;

use crate::game::Candidate;
use crate::launch::Launch;
use crate::notes::Note;
use crate::saves::{Save, SaveFile};

#[derive(Clone, Default)]
pub(super) enum Action {
    #[default]
    Close,
    Quit,
    Undo,
    Redo,
    NewDice,
    UndoWithNewDice,
    ToggleSide,
    TogglePaging,
    AskForRoomNote,
    RoomNote(String),
    AskForNotes,
    Read(Note),
    Launch(Box<Launch>),
    Resume(Rc<Save>),
    /// Runs the adventure's own saved game, after going on from the save, if there is one.
    ResumeSavedGame(Option<Rc<Save>>),
    /// Starts over, after putting aside the save, or else the present state.
    Restart(Option<Rc<Save>>),
    Embark(Box<Candidate>),
    CallHome(Member),
    AskForDisk(u8),
    /// One of the questions about Eamon's characters and adventures, or its answer.
    Eamon(Eamon),
    InsertImage(u8, PathBuf),
    Insert(u8, Box<Floppy>),
    Reboot,
    AskForName,
    Save(String),
    AskForSave,
    Load(SaveFile),
    KeepCase(bool),
}

#[derive(Clone)]
pub(super) enum Eamon {
    AskForAdventure,
    AskForEdition(Rc<Listed>),
    /// Goes to the adventure that starts from this disk.
    Enter(Box<Entry>),
    /// The same, and keeps to that edition from now on.
    Prefer(Rc<Listed>, usize),
    /// Gives the man at the desk a name, after calling back a character who is out.
    GiveName(String, Option<Member>),
}

/// What [`Action::Restart`] is called while this character is out.
pub(super) fn restart_label(traveller: Option<&str>) -> String {
    match traveller {
        Some(name) => format!("Abandon the adventure; get {name} back"),
        None => "Start afresh".into(),
    }
}
