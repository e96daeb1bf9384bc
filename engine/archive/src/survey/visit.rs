//! A player who knows nothing of a game, and answers its questions until it takes a few commands.

use trapdoor_core::drive::Driver;
use trapdoor_eamon::world::current_room;
use trapdoor_machine::KeyWait;

/// Every adventure knows these, and none of them leaves the room.
pub const COMMANDS: [&str; 3] = ["LOOK", "INVENTORY", "GET ALL"];
/// Tried in turn at a question that comes again.
const ANSWERS: [&str; 8] = ["Y", "C", "1", " ", "N", "", "2", "A"];
/// The shortest way in is to say no to these.
const DECLINED: [&str; 9] =
    ["COL", "INSTRUC", "SAVED", "RESUM", "RESTORE", "RESTART", "OLD GAME", "PRINTER", "AGAIN"];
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
        let asks_for_command =
            ["COMMAND", "WHAT NOW", "WHAT NEXT"].iter().any(|it| last_line.contains(it));
        if room.is_some() && !is_pause && (asks_for_command || wants_line) {
            let command = COMMANDS.get(self.commands)?;
            (self.commands, self.room) = (self.commands + 1, self.room.or(room));
            return Some(format!("{command}\r").into_bytes());
        }
        let repeats = self.questions.iter().filter(|asked| *asked == last_line).count();
        let is_declined = repeats == 0 && DECLINED.iter().any(|word| end.contains(word));
        let answer = if is_declined { "N" } else { ANSWERS[repeats % ANSWERS.len()] };
        self.questions.push(last_line.to_owned());
        let keys =
            if wants_line || answer.is_empty() { format!("{answer}\r") } else { answer.into() };
        (self.questions.len() <= MOST_ANSWERS).then(|| keys.into_bytes())
    }
}
