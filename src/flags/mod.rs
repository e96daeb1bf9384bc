//! Flags that several commands share, and what each means to the engine.

mod choice;

pub(crate) use choice::monitor;
