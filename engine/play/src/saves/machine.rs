//! A machine as a save holds it.

use serde::{Deserialize, Serialize};
use trapdoor_core::drive::Event;
use trapdoor_machine::pdp11::{Snapshot, Written};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Stored {
    /// An Apple with empty drives. It is encoded apart, so that the disks can be read without it.
    Apple(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A PDP-11 program: how it began and all that it was given, which any release can run again.
    Input {
        seed: Option<u16>,
        restore: Option<String>,
        /// Whether FORTRAN's dialect was inferred. False in the saves of the first release.
        #[serde(default)]
        infers: bool,
        files: Option<Written>,
        /// The names of the batches of events that come before `events`.
        #[serde(default)]
        batches: Vec<String>,
        events: Vec<Event>,
        /// Where all that led, for a release that builds the program the same way.
        #[serde(default)]
        snapshot: Option<Snapshot>,
    },
}
