//! The date and the time, as every system's routines tell them.

use trapdoor_machine::pdp11::clock::UNIX_TIME;

use super::Call;

const DAY: i64 = 86_400;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/// A program that reads the clock this often, and not the keyboard, is waiting for it to move.
const PATIENCE: u32 = 100;

#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// Seconds since 1970, and since midnight.
    pub unix: i64,
    pub of_day: i64,
    pub year: i64,
    /// From 1.
    pub month: i64,
    pub day: i64,
    /// From 0, which is Sunday, or the first of January.
    pub weekday: i64,
    pub day_of_year: i64,
}

impl Moment {
    pub fn at(unix: i64) -> Self {
        let unix = unix.clamp(0, u32::MAX.into());
        let leap = |year| i64::from(year % 4 == 0 && year != 2100);
        let (mut year, mut day_of_year) = (1970, unix / DAY);
        while day_of_year >= 365 + leap(year) {
            (year, day_of_year) = (year + 1, day_of_year - 365 - leap(year));
        }
        let (mut month, mut day) = (1, day_of_year + 1);
        for length in [31, 28 + leap(year), 31, 30, 31, 30, 31, 31, 30, 31, 30] {
            if day <= length {
                break;
            }
            (month, day) = (month + 1, day - length);
        }
        Self {
            unix,
            of_day: unix % DAY,
            year,
            month,
            day,
            weekday: (unix / DAY + 4) % 7,
            day_of_year,
        }
    }

    /// The hour, the minute and the second.
    pub fn time(self) -> [i64; 3] {
        [self.of_day / 3600, self.of_day / 60 % 60, self.of_day % 60]
    }

    /// `00:00:00`
    pub fn clock(self) -> String {
        self.time().map(|part| format!("{part:02}")).join(":")
    }

    fn month_name(self) -> &'static str {
        MONTHS[self.month as usize - 1]
    }

    /// `17-SEP-87`, or with the whole year.
    pub fn dec_date(self, whole_year: bool) -> String {
        let year = if whole_year { self.year } else { self.year % 100 };
        format!("{:2}-{}-{year:02}", self.day, self.month_name().to_ascii_uppercase())
    }

    /// `Thu Sep 17 00:00:00 1987`
    pub fn unix_date(self) -> String {
        format!(
            "{} {} {:2} {} {}",
            WEEKDAYS[self.weekday as usize],
            self.month_name(),
            self.day,
            self.clock(),
            self.year
        )
    }
}

impl Call<'_, '_> {
    pub(super) fn now(&mut self) -> Moment {
        let state = &mut self.process.library;
        state.readings = state.readings.saturating_add(1);
        if state.readings > PATIENCE && self.process.program.settings.rules().lenient {
            state.seconds = state.seconds.saturating_add(1);
        }
        Moment::at(i64::from(UNIX_TIME) + i64::from(state.days) * DAY + i64::from(state.seconds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_become_a_date() {
        assert_eq!(Moment::at(UNIX_TIME.into()).unix_date(), "Thu Sep 17 00:00:00 1987");
        assert_eq!(Moment::at(951_827_696).unix_date(), "Tue Feb 29 12:34:56 2000");
    }
}
