//! Tells from a program's last words which disk it is asking for.

/// A request is the last thing printed, and short.
const LONGEST_REQUEST: usize = 260;
const VERBS: [&str; 9] =
    ["INSERT", "REINSERT", "PUT", "PLACE", "REPLACE", "TURN", "FLIP", "CHANGE", "SWITCH"];
const KEY_WORDS: [&str; 5] = ["PRESS", "HIT", "TYPE", "TOUCH", "KEY"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Master,
    /// A blank disk, or the one with saved games.
    SaveDisk,
    /// A disk or side of the game, from 1.
    Part(u8),
    /// Some adventure's disk, asked for in these words.
    Adventure(String),
}

impl Request {
    pub(crate) fn in_text(printed: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(printed);
        let words = words(&text);
        let mut length = 0;
        let is_too_far_back = |word: &String| {
            length += word.len() + 1;
            length > LONGEST_REQUEST
        };
        let words = &words[words.iter().rposition(is_too_far_back).unwrap_or(0)..];
        let verbs = (0..words.len()).rev().filter(|&at| VERBS.contains(&words[at].as_str()));
        verbs.map(|at| &words[at..]).find_map(Self::in_sentence)
    }

    fn in_sentence(words: &[String]) -> Option<Self> {
        let is_disk = |word: &String| word.starts_with("DISK") || word == "SIDE";
        let disk_at = words.iter().take(10).position(is_disk)?;
        let names_key = words.iter().any(|word| KEY_WORDS.iter().any(|key| word.ends_with(key)));
        if words[0] != "INSERT" && !(names_key && words.iter().any(|w| w.starts_with("DISK"))) {
            return None;
        }
        let (kind, rest) = (&words[..disk_at], words[disk_at..].join(" "));
        let is = |names: &[&str]| kind.last().is_some_and(|word| names.contains(&word.as_str()));
        let part = words.windows(2).find_map(|pair| part(&pair[1]).filter(|_| is_disk(&pair[0])));
        Some(if is(&["MASTER"]) {
            Self::Master
        } else if is(&["BLANK", "SAVE", "SAVING", "INITIALIZED"])
            || kind.ends_with(&["SAVE".into(), "GAME".into()])
            || ["WITH SPACE", "WITH YOUR"].iter().any(|phrase| rest.contains(phrase))
        {
            Self::SaveDisk
        } else {
            part.map_or_else(|| Self::Adventure(words.join(" ")), Self::Part)
        })
    }
}

/// The letters and digits of a text, in capitals and word by word.
pub(super) fn words(text: &str) -> Vec<String> {
    // A flashing digit leaves BASIC as a small letter.
    let text = ["1", "2", "3", "4"].iter().zip("qrst".chars()).fold(
        text.to_owned(),
        |text, (digit, flashing)| {
            text.replace(&format!("DISK`{flashing}"), &format!("DISK {digit}"))
                .replace(&format!("DISK {flashing}"), &format!("DISK {digit}"))
        },
    );
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_ascii_uppercase).collect()
}

/// The words among the last so many characters that were printed, with a space between each two.
pub(crate) fn last_words(printed: &[u8], most: usize) -> String {
    let printed = printed.trim_ascii_end();
    words(&String::from_utf8_lossy(&printed[printed.len().saturating_sub(most)..])).join(" ")
}

/// The number that a word after DISK or SIDE stands for.
pub(super) fn part(word: &str) -> Option<u8> {
    let names = [["1", "A", "ONE"], ["2", "B", "TWO"], ["3", "C", "THREE"], ["4", "D", "FOUR"]];
    (1..).zip(names).find_map(|(part, names)| names.contains(&word).then_some(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(text: &str) -> Option<Request> {
        Request::in_text(text.as_bytes())
    }

    #[test]
    fn each_kind_of_disk_is_told_from_the_words() {
        for (text, expected) in [
            ("(INSERT EAMON MASTER DISKETTE, THEN\n HIT 'C')", Request::Master),
            ("Now insert your master disk.", Request::Master),
            ("PUT A <<BLANK>> DISK IN DRIVE 1 AND HIT RETURN", Request::SaveDisk),
            ("INSERT YOUR SAVE GAME DISKETTE", Request::SaveDisk),
            ("TURN THE DISK OVER TO SIDE B.\nPRESS <B>", Request::Part(2)),
            ("PLEASE CHANGE TO DISK SIDE A.\nPRESS <A>", Request::Part(1)),
            ("INSERT DISK THREE---THE PEAK", Request::Part(3)),
            ("INSERT DISK`r AND PRESS 'C'", Request::Part(2)),
            ("INSERT THE 'OLD MILL' DISK", Request::Adventure("INSERT THE OLD MILL DISK".into())),
        ] {
            assert_eq!(request(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_story_that_speaks_of_disks_asks_for_none() {
        assert_eq!(request("YOU PUT THE GOLDEN DISK ON THE ALTAR.\nYOUR COMMAND?"), None);
        assert_eq!(request("YOU TURN TO ONE SIDE AND HIT THE RAT."), None);
        assert_eq!(request(&format!("INSERT DISK 2. {}", "THE HALL IS LONG. ".repeat(20))), None);
    }
}
