//! Playing a game a turn at a time, from any state that has been kept.

mod ending;
mod player;
mod runaway;
mod sight;
mod state;
mod trail;

pub use ending::Kind;
pub(super) use ending::{Crash, Ending};
pub(super) use player::Player;
pub(super) use sight::{Sight, Thing};
pub(super) use state::State;
pub(super) use trail::{Move, Trail, Typed};
