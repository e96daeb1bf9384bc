//! The number that the name of a greeting, or of an image, gives an adventure.

use std::path::Path;

use super::Series;
use crate::request::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub number: u16,
    pub part: Option<char>,
    pub series: Series,
}

impl Label {
    /// From the name of a file on the disk. A bare `ADVENTURE 62` counts only on a disk that `is_eamon` anyway.
    pub fn of_file(name: &str, is_eamon: bool) -> Option<Self> {
        let words = words(name);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (numeral, series) = match words[..] {
            ["EAMON", numeral, "INTRO"] => (numeral, Series::Guild),
            [.., "EAMON", numeral] if name.contains('#') => (numeral, Series::Guild),
            [.., "EAMON" | "CLC", word, numeral] if word.starts_with("ADVENTURE") => {
                (numeral, if words.contains(&"CLC") { Series::Clc } else { Series::Guild })
            }
            ["ADVENTURE", numeral] if is_eamon => (numeral, Series::Other),
            _ => return None,
        };
        Self::of(numeral, series)
    }

    /// From a name such as `eamon-243-…` or `Eamon Adventure #243 - …`. A lone digit is more likely to count copies.
    pub fn of_image(path: &Path) -> Option<Self> {
        let words = words(&path.file_name()?.to_string_lossy());
        let is_clc =
            words.iter().any(|it| it == "CLC") || words.concat().contains("LEARNINGCENTER");
        let mut after = words.iter().skip_while(|word| *word != "EAMON").skip(1);
        let numeral = after.find(|word| *word != "ADVENTURE").filter(|word| word.len() > 1)?;
        let label = Self::of(numeral, if is_clc { Series::Clc } else { Series::Guild })?;
        (1..1000).contains(&label.number).then_some(label)
    }

    fn of(numeral: &str, series: Series) -> Option<Self> {
        let digits = numeral.strip_suffix(|c: char| c.is_ascii_uppercase()).unwrap_or(numeral);
        let part = numeral[digits.len()..].chars().next();
        Some(Self { number: digits.parse().ok()?, part, series })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_is_found_however_the_greeting_is_decorated() {
        for (name, number) in [
            ("EAMON ADVENTURE #161B", Some((161, Some('B'), Series::Guild))),
            ("-> EAMON ADVENTURE #117 <-", Some((117, None, Series::Guild))),
            ("CLC ADVENTURE 38", Some((38, None, Series::Clc))),
            ("--- EAMON #225 ---", Some((225, None, Series::Guild))),
            ("EAMON.003.INTRO", Some((3, None, Series::Guild))),
            ("EAMON.TITLE1", None),
            ("EAMON 7", None),
            ("ADVENTURE #3", None),
        ] {
            let label = Label::of_file(name, false).map(|it| (it.number, it.part, it.series));
            assert_eq!(label, number, "{name}");
        }
    }
}
