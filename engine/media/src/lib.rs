//! Pictures of the screen, and the sound of the speaker.

pub mod picture;
pub mod sound;
