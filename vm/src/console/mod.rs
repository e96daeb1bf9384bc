//! The display and the streams of output that both machines share.

mod output;
mod screen;
mod teletype;

pub use output::{Output, Raised, Seam};
pub use screen::{Cell, Graphics, Screen, Style};
pub use teletype::Teletype;
pub(crate) use teletype::{Modes, Typed};
