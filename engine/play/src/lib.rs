//! Live play, apart from any front end.
//!
//! A [`Session`] takes keys and the time, and shows a screen. Under it, a `Game` is the machine with its past and its
//! saves; it knows no keyboard and no dialog. All that is kept goes to the host's [`store::Store`].

mod atlas;
mod dialog;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game;
mod key;
mod launch;
mod notes;
mod pace;
mod pager;
mod prose;
pub mod saves;
mod scrollback;
mod session;
mod side;
pub mod store;
mod typing;

pub use dialog::{Column, Emphasis, Question};
pub use key::{KEY_HINTS, Key};
pub use launch::{Launch, What};
pub use pace::Speed;
pub use session::{Activity, Next, Progress, Session, Settings};
pub use side::{Drawing, Ink, Map, MapLink, MapRoom, Sheet, Side, Way};
pub use typing::Line;
