//! Pictures of the screen, and the sound of the speaker.

pub mod compass;
pub mod picture;
pub mod sound;
