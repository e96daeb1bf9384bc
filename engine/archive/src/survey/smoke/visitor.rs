//! A player who knows nothing of a game, and answers its questions until it takes a few commands.

use trapdoor_core::drive::Driver;
use trapdoor_eamon::world::current_room;
use trapdoor_machine::KeyWait;

/// Every adventure knows these, and none of them leaves the room.
pub const COMMANDS: [&str; 3] = ["LOOK", "INVENTORY", "GET ALL"];
/// Tried in turn at a question that comes again.
const ANSWERS: [&str; 8] = ["Y", "C", "1", " ", "N", "", "2", "A"];
/// The shortest way in is to say no to these.
const DECLINED: [&str; 8] =
    ["COL", "INSTRUC", "SAVED", "RESUM", "RESTORE", "OLD GAME", "PRINTER", "AGAIN"];
const COMMAND_PROMPTS: [&str; 4] = ["COMMAND", "WHAT NOW", "NOW WHAT", "WHAT NEXT"];
const MOST_ANSWERS: usize = 200;
/// A question is the end of what was printed.
const QUESTION: usize = 100;

#[derive(Default)]
pub struct Visitor {
    /// How many commands it has typed.
    pub commands: usize,
    /// Where it typed the first.
    pub room: Option<u16>,
    questions: Vec<String>,
}

impl Visitor {
    /// What to type at a wait. `None` once the game is ready for one more command than there are, or keeps asking.
    pub fn keys(&mut self, driver: &Driver, printed: &[u8]) -> Option<Vec<u8>> {
        let end = String::from_utf8_lossy(&printed[printed.len().saturating_sub(QUESTION)..])
            .to_uppercase();
        let last_line = end.trim_end().rsplit('\n').next().unwrap_or("");
        let wants_line = matches!(driver.wait()?, KeyWait::Line | KeyWait::RestOfLine);
        let room = driver.guest.apple().and_then(current_room);
        let is_pause = ["PRESS", "HIT ", "KEY", "Y/N"].iter().any(|word| last_line.contains(word));
        let asks_for_command = COMMAND_PROMPTS.iter().any(|prompt| last_line.contains(prompt));
        let is_bare = wants_line || last_line.trim() == ">";
        if !is_pause
            && (asks_for_command && (wants_line || room.is_some()) || is_bare && room.is_some())
        {
            let command = COMMANDS.get(self.commands)?;
            (self.commands, self.room) = (self.commands + 1, self.room.or(room));
            return Some(format!("{command}\r").into_bytes());
        }
        // What a wrong answer echoes must not make the question seem new.
        let question: String =
            last_line.chars().take(if last_line.len() > 2 { 12 } else { 0 }).collect();
        let repeats = self.questions.iter().filter(|asked| **asked == question).count();
        let answers = [offered(&end), ANSWERS.to_vec()].concat();
        let answer = answers[repeats % answers.len()];
        self.questions.push(question);
        let keys =
            if wants_line || answer.len() != 1 { format!("{answer}\r") } else { answer.into() };
        (self.questions.len() <= MOST_ANSWERS).then(|| keys.into_bytes())
    }
}

/// The answers that a question suggests, the likeliest first.
fn offered(question: &str) -> Vec<&str> {
    let has = |words: &[&str]| words.iter().any(|word| question.contains(word));
    if has(&DECLINED) {
        return vec!["N"];
    } else if has(&["HOW MUCH", "HOW MANY", "BETWEEN"]) {
        let numbers = question.rsplit(|c: char| !c.is_ascii_digit()).filter(|it| it.len() == 2);
        return numbers.chain(["100"]).collect();
    } else if has(&["Y/N", "Y OR N", "'Y'"]) {
        return Vec::new();
    }
    // As in 'G', <B>, (L) or T)HROUGH.
    let marked = question.as_bytes().windows(3).enumerate().filter(|(_, around)| {
        matches!(around, [b'\'' | b'<' | b'(' | b' ' | b'\n', b'A'..=b'Z', b'\'' | b'>' | b')'])
    });
    let letters = marked.map(|(at, _)| &question[at + 1..at + 2]).filter(|letter| *letter != "I");
    letters.chain(has(&["RETURN>"]).then_some("")).chain(has(&["ESC "]).then_some("\x1B")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_s_own_choices_are_tried_first() {
        assert_eq!(offered("GO (G) OR LEAVE (L)"), ["G", "L"]);
        assert_eq!(offered("DO YOU HAVE 80 COLUMNS (Y/N)?"), ["N"]);
        assert_eq!(offered("A NUMBER BETWEEN 10 AND 30"), ["30", "10", "100"]);
        assert_eq!(offered("WILL YOU GO (Y/N)?"), [""; 0]);
    }
}
