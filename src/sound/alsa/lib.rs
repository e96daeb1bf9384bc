//! cpal under a second name, for the systems where it plays through ALSA.
//!
//! There it needs ALSA's headers, so it must be a choice, while it is a default on macOS and Windows.
//! Cargo has no defaults by platform, and does not let a package list one crate under two names.

#![cfg(feature = "link")]

pub use cpal;

/// Keeps ALSA from writing this thread's errors to standard error, across the screen of a game.
pub fn silence_errors() {
    // Should this fail, the errors are merely seen.
    let _ = alsa::Output::local_error_handler();
}
