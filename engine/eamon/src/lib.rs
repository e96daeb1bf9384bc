//! What Trapdoor knows of Eamon's conventions. It goes by what is on a disk, never by a table of titles.

mod command;
mod companions;
pub mod conventions;
mod entrance;
pub mod game_files;
pub mod hero;
pub mod library;
mod merge;
mod policy;
mod prose;
mod request;
pub mod roster;
mod scripted;
pub mod stand_in;
mod stored;
pub mod synonyms;
pub mod title;
mod whereabouts;
pub mod world;

pub use entrance::{Adventure, Role, read_master};
pub use merge::merge;
pub use policy::{DiskSupply, Policy};
pub use scripted::{start, start_among};
pub use whereabouts::{Fate, Outing, Venue, Whereabouts};
