//! What is found out about a game as it is played.

mod atlas;
mod demands;
mod harvest;
mod novelty;
mod prompts;
mod words;

pub(super) use atlas::{Atlas, NOWHERE, Room};
pub(super) use demands::{Demand, Wish};
pub(super) use harvest::{numbers_near, words_in};
pub(super) use novelty::{Feat, News, Novelty, Progress, reply_hash, sighting};
pub(super) use prompts::Prompts;
pub(super) use words::Words;
