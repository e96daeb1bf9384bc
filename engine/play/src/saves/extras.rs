//! What a save keeps for the player's comfort: where they are, their map, and the turns to undo and redo.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use trapdoor_core::drive::{Event, Place};
use trapdoor_eamon::Whereabouts;
use trapdoor_machine::KeyWait;
use trapdoor_machine::disk::Overlay;

use super::machine::Stored;
use crate::atlas::{Atlas, Bookmark};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Extras {
    /// The adventure, the character and the room, in a line.
    pub place: String,
    pub standing: Standing,
    pub atlas: Atlas,
    pub past: Past,
}

/// What is known of a game at one moment, beside its machine.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Standing {
    pub bookmark: Bookmark,
    /// The error that stopped the program in this turn.
    pub crash: Option<String>,
    /// Whether the player has chosen a disk since their last key.
    pub has_chosen_disk: bool,
}

/// The turns around the saved moment. Each is reached by running `events` from `base`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Past {
    /// The machine at the first turn. With no turns, the saved one stands in.
    pub base: Option<Rc<Base>>,
    pub events: Vec<Event<DiskState>>,
    pub turns: Vec<KeptTurn>,
    /// The last is the next to redo.
    pub undone: Vec<KeptUndone>,
    /// Each state that a disk of the save had at some turn, by the disk's id. With no overlay, it is the saved state.
    pub disks: Vec<(String, Option<Overlay>)>,
    /// The policy's count at the saved moment.
    pub refreshes: u32,
}

/// A place in [`Past::disks`], or no disk.
pub(crate) type DiskState = Option<usize>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Base {
    pub machine: Stored,
    pub wait: Option<KeyWait>,
    #[serde(with = "serde_bytes")]
    pub reply: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeptTurn {
    pub place: Place,
    pub disks: Vec<DiskState>,
    pub inserted: [DiskState; 2],
    pub whereabouts: Whereabouts,
    pub refreshes: u32,
    /// Where it lies in the text, from the saved moment.
    pub printed: isize,
    pub standing: Standing,
    pub command: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeptUndone {
    pub start: KeptTurn,
    pub events: Vec<Event<DiskState>>,
    #[serde(with = "serde_bytes")]
    pub text: Vec<u8>,
    pub end: KeptTurn,
}
