//! An adventure's rooms, monsters, artifacts and effects, as its data files have them.
//!
//! | file | a record holds |
//! | --- | --- |
//! | EAMON.DESC | at 0, how many rooms, artifacts, effects and monsters there are; then a description |
//! | EAMON.ROOMS | from version 7 the name; then 6 or 10 exits |
//! | EAMON.ROOM NAMES | before version 7, the name |
//! | EAMON.ARTIFACTS | name, value, type, weight, place, and four numbers that depend on the type |
//! | EAMON.MONSTERS | name, hardiness, agility, a third number, courage, room, and more |
//!
//! The first versions keep artifacts and monsters one after another, and each file starts with its count.

mod code;
mod exits;
mod live;
mod model;
mod outline;
mod read;
mod reader;
mod records;
#[cfg(test)]
mod tests;
mod things;

pub use live::{current_room, room_count};
pub use model::{Artifact, Effect, Exit, ExitKind, Monster, NoWorld, Reach, Room, World};
pub(crate) use outline::Outline;
