//! Flags that several commands share, and what each means to the engine.

pub(crate) mod choice;
mod starting;

pub(crate) use starting::StartFlags;
