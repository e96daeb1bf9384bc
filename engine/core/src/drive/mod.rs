//! The one way in which a machine is run.
//!
//! A [`Driver`] runs it, and asks its [`Inputs`] for keys and disks whenever it stops. A [`Moment`] is a driver that
//! first plays back a list of [`Event`]s, and a [`History`] reaches any earlier moment again.

mod driver;
mod history;
mod input;
mod key_file;
mod moment;
mod revising;
mod typist;

pub use driver::{Dialogue, Driver, Edited, Inputs, Sink};
pub use history::{History, Place, Spacing};
pub use input::{Event, Input};
pub use key_file::Keys;
pub use moment::{Moment, Start};
pub use typist::Typist;
