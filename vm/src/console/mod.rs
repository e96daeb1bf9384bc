//! The display and the streams of output that both machines share.

mod output;
mod screen;

pub use output::Output;
pub use screen::{Cell, Graphics, Screen, Style};
