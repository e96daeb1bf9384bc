//! Dates as authors wrote them: `9/13/92`, `12-15-84`, `2 OCT 94`, `AUGUST 24, 1983`, `JAN 1980`.

use crate::request::words;

const MONTHS: [&str; 12] = [
    "JANUARY",
    "FEBRUARY",
    "MARCH",
    "APRIL",
    "MAY",
    "JUNE",
    "JULY",
    "AUGUST",
    "SEPTEMBER",
    "OCTOBER",
    "NOVEMBER",
    "DECEMBER",
];

/// The first date in a text, as `1992-09-13` or `1980-01`.
pub(super) fn in_text(text: &str) -> Option<String> {
    let words = words(text);
    let number = |at: usize| words.get(at)?.parse::<u16>().ok();
    let named = |at: usize| {
        let word = words.get(at).filter(|word| word.len() >= 3)?;
        (1..).zip(MONTHS).find_map(|(month, name)| name.starts_with(word.as_str()).then_some(month))
    };
    let year = |at: usize| match number(at)? {
        year @ 78..=99 => Some(1900 + year),
        year @ 0..=30 if words[at].len() == 2 => Some(2000 + year),
        year => Some(year).filter(|year| (1978..2100).contains(year)),
    };
    let whole = |year: Option<u16>, month: Option<u16>, day: Option<u16>| {
        let (year, month, day) = (year?, month?, day?);
        ((1..=12).contains(&month) && (1..=31).contains(&day))
            .then(|| format!("{year}-{month:02}-{day:02}"))
    };
    let in_figures = |at: usize| number(at).filter(|_| text.contains(['/', '-']));
    (0..words.len()).find_map(|at| {
        whole(year(at + 2), named(at).or(in_figures(at)), number(at + 1))
            .or_else(|| whole(year(at + 2), named(at + 1), number(at)))
            .or_else(|| {
                Some(format!("{}-{:02}", year(at + 1).filter(|&it| it < 2000)?, named(at)?))
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_a_date_is_read() {
        for (text, date) in [
            ("LAST UPDATE: 9/13/92", Some("1992-09-13")),
            ("LAST UPDATE: 2 OCT 94", Some("1994-10-02")),
            ("AUGUST 24, 1983", Some("1983-08-24")),
            ("A. WRITER - JAN 1980", Some("1980-01")),
            ("LAST UPDATE: ?", None),
            ("ROOMS 1, 2, 85", None),
            ("13/13/85", None),
        ] {
            assert_eq!(in_text(text).as_deref(), date, "{text}");
        }
    }
}
