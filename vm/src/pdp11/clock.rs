//! The clock, which stands at midnight UTC on the day that Dungeon's source was posted.

/// The year, in full.
pub const YEAR: u16 = 1987;
/// The month, from 1.
pub const MONTH: u16 = 9;
/// The day of the month, from 1.
pub const DAY: u16 = 17;
/// The same moment in seconds since 1970.
pub const UNIX_TIME: u32 = 558_835_200;
