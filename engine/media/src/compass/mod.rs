//! Maps: rooms and the exits between them, laid out on a grid by compass direction. Nothing here knows any game.

pub mod chart;
mod grid;
mod piece;
mod whole;

pub use grid::{Cell, Direction, Link};
pub use whole::lay_out_whole;
