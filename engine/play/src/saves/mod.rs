//! What Trapdoor keeps between runs.
//!
//! ```text
//! disks/ID.disk            an image's content with all that games wrote to it
//! files/ID.files           what a PDP-11 program wrote
//! games/KEY/NAME.save      a whole game: auto-N, earlier-N or slot-NAME
//! games/KEY/HASH.keys      a batch of a PDP-11 game's earlier keys, which its saves share
//! images/ID.image          a large volume as its image has it, which saves and disks share
//! journal                  how each Eamon character fared where, and the editions that were chosen
//! master.disk              the Eamon Master that was last shown
//! ```

mod disks;
mod extras;
mod folder;
mod format;
mod games;
mod images;
mod items;
mod journal;
mod machine;
mod save;
mod transfer;

pub(crate) use extras::{Base, DiskState, Extras, KeptTurn, KeptUndone, Past, Standing};
pub use folder::DataFolder;
#[cfg(fuzzing)]
pub(crate) use format::{Format, decode};
pub(crate) use games::GameSaves;
pub(crate) use images::unwritten;
pub use items::Item;
pub(crate) use machine::Stored;
pub(crate) use save::{Left, Save, SaveFile};
