//! The files that a program names in its DOS commands, which are strings printed after ctrl-D.

use std::collections::BTreeSet;

use trapdoor_eamon::conventions::{FRONT_DOOR, HALL, HAND_OVER, ROSTER, VISITOR};
use trapdoor_eamon::title::Title;
use trapdoor_interp::basic::{Line, Program};
use trapdoor_machine::disk::dos33::NAME_LENGTH;
use trapdoor_machine::disk::inventory::name;

use crate::opened::Opened;

/// What a command does with its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Need {
    /// It fails without the file.
    Reads,
    /// It makes the file if there is none, so a missing one matters only if nothing else explains it.
    Opens,
    Makes,
    Deletes,
    /// It asks whether the file exists, and leaves the line if not.
    Asks,
}

const COMMANDS: [(&str, Need); 18] = [
    ("APPEND", Need::Reads),
    ("BLOAD", Need::Reads),
    ("BRUN", Need::Reads),
    ("CHAIN", Need::Reads),
    ("EXEC", Need::Reads),
    ("LOAD", Need::Reads),
    ("READ", Need::Reads),
    ("RESTORE", Need::Reads),
    ("RUN", Need::Reads),
    ("-", Need::Reads),
    ("OPEN", Need::Opens),
    ("BSAVE", Need::Makes),
    ("INIT", Need::Makes),
    ("SAVE", Need::Makes),
    ("STORE", Need::Makes),
    ("WRITE", Need::Makes),
    ("DELETE", Need::Deletes),
    ("VERIFY", Need::Asks),
];
const CONTROL_D: &str = "{$04}";
/// How many ways of writing ctrl-D are looked for in one program.
const MOST_SIGNALS: usize = 32;

/// A file in a command.
#[derive(Debug, PartialEq, Eq)]
struct Mention {
    line: u16,
    need: Need,
    name: String,
    /// False if the program adds more to the name as it runs.
    is_whole: bool,
}

/// The files that a disk has, or that its programs make.
#[derive(Default)]
pub struct Stock {
    names: BTreeSet<String>,
    /// How the names start that programs put together as they run.
    stems: BTreeSet<String>,
    /// Programs open these only to be sure that DELETE finds them.
    deleted: BTreeSet<String>,
    is_prodos: bool,
    is_one_of_several: bool,
}

impl Stock {
    /// What an image has and makes.
    pub fn of(image: &Opened) -> Self {
        let is_prodos = !image.inventory.volumes[0].file_system.is_dos();
        let mut stock = Self { is_prodos, ..Self::default() };
        let mut names: Vec<String> = image
            .inventory
            .files()
            .map(|file| String::from_utf8_lossy(&name::unescape(&file.name)).into_owned())
            .collect();
        if let Some(title) = Title::read(image.disk(), &image.inventory) {
            stock.is_one_of_several = title.part.is_some();
            names.extend([FRONT_DOOR, HALL, VISITOR, ROSTER, HAND_OVER].map(String::from));
        }
        stock.names = names.iter().map(|name| stock.key(name)).collect();
        image.programs().fold(stock, |stock, (_, program)| stock.with(&program))
    }

    /// Adds what a program makes.
    pub fn with(mut self, program: &Program) -> Self {
        for Mention { need, name, is_whole, .. } in mentions(program) {
            let key = self.key(&name);
            match need {
                Need::Makes if is_whole => self.names.insert(key),
                Need::Makes => self.stems.insert(key),
                Need::Deletes => self.deleted.insert(key),
                Need::Reads | Need::Opens | Need::Asks => false,
            };
        }
        self
    }

    /// A name as DOS compares it. Which folder ProDOS looks in is known only as a program runs.
    fn key(&self, name: &str) -> String {
        if self.is_prodos {
            return name.rsplit('/').next().unwrap_or(name).replace(' ', ".").to_uppercase();
        }
        name.chars().take(NAME_LENGTH).collect::<String>().trim_end().to_owned()
    }

    fn has(&self, name: &str) -> bool {
        let key = self.key(name);
        self.names.contains(&key) || self.stems.iter().any(|stem| key.starts_with(stem))
    }

    /// Each file that a program needs and cannot have, with the first line that names it, and why that may do no harm.
    pub(crate) fn lacking(&self, program: &Program) -> Vec<(u16, String, Option<&'static str>)> {
        let (mut lacking, mut reported, mut guarded) = (Vec::new(), BTreeSet::new(), None);
        for Mention { line, need, name, is_whole } in mentions(program) {
            if !is_whole || self.has(&name) {
                continue;
            } else if need == Need::Asks {
                guarded = Some(line);
            }
            let key = self.key(&name);
            let is_needed =
                need == Need::Reads || need == Need::Opens && !self.deleted.contains(&key);
            let excuse = match guarded == Some(line) {
                true => Some(", but the line first asks for a file that is never there"),
                false => self.is_one_of_several.then_some(", but the game has other disks"),
            };
            if is_needed && reported.insert((key, excuse)) {
                lacking.push((line, name::escape(name.as_bytes(), |_| false), excuse));
            }
        }
        lacking
    }
}

fn mentions(program: &Program) -> Vec<Mention> {
    // The variables that hold ctrl-D are often set by another program, so Eamon's usual two always count.
    let mut signals = vec!["CHR$(4)".to_owned(), "D$".into(), "DK$".into()];
    for line in program.lines() {
        let text = line.text().replace(' ', "").replace(&format!("\"{CONTROL_D}\""), "CHR$(4)");
        let statements = text.trim_start_matches(|c: char| c.is_ascii_digit()).split(':');
        let assigned =
            statements.filter_map(|statement| statement.strip_suffix("CHR$(4)")?.split_once('='));
        let names = assigned.map(|(name, _)| name.to_owned()).filter(|name| name.ends_with('$'));
        signals.extend(names.take(MOST_SIGNALS.saturating_sub(signals.len())));
    }
    program.lines().flat_map(|line| in_line(line, &signals)).collect()
}

fn in_line(line: Line, signals: &[String]) -> Vec<Mention> {
    let text = line.text();
    // Code and strings take turns.
    let parts: Vec<&str> = text.split('"').collect();
    let mut found = Vec::new();
    for at in (1..parts.len()).step_by(2) {
        let before = parts[at - 1].replace(' ', "");
        if before.contains("REM") {
            break;
        }
        let before = before.trim_end_matches([';', '+']);
        let follows_signal = |signal: &String| {
            let start = before.strip_suffix(signal.as_str());
            start.is_some_and(|start| {
                start.ends_with("PRINT") || !start.ends_with(|c: char| c.is_ascii_alphanumeric())
            })
        };
        let command = parts[at]
            .strip_prefix(CONTROL_D)
            .or(signals.iter().any(follows_signal).then_some(parts[at]));
        let after = parts.get(at + 1).map_or("", |after| after.trim_start());
        let is_last = after.starts_with(':') || after.is_empty() && at + 2 >= parts.len();
        found.extend(command.and_then(|command| mention(line.number, command, is_last)));
    }
    found
}

fn mention(line: u16, command: &str, is_last: bool) -> Option<Mention> {
    let command = command.trim_start();
    let renamed = command
        .strip_prefix("RENAME")
        .and_then(|names| Some((names.split_once(',')?.1, Need::Makes)));
    let (rest, need) = renamed.or_else(|| {
        COMMANDS.iter().find_map(|&(word, need)| Some((command.strip_prefix(word)?, need)))
    })?;
    let name = rest.split(',').next()?.replace("{$", "%").replace('}', "");
    let name = String::from_utf8_lossy(&name::unescape(&name)).trim_matches(' ').to_owned();
    (!name.is_empty()).then(|| Mention {
        line,
        need,
        name,
        is_whole: is_last || rest.contains(','),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_the_strings_that_follow_control_d() {
        let listing = r#"10 Q$ = CHR$(4): PRINT "RUN AWAY": PRINT BAD$;"READ ME"
20 PRINT Q$;"READEAMON.DESC,R";R: PRINT CHR$(4)"BSAVE GAME";N
30 PRINT D$"RUN MAIN PGM
40 REM PRINT D$"RUN OLD""#;
        let found = mentions(&Program::from_listing(None, listing).unwrap());
        assert_eq!(
            found
                .iter()
                .map(|found| (found.need, found.name.as_str(), found.is_whole))
                .collect::<Vec<_>>(),
            [
                (Need::Reads, "EAMON.DESC", true),
                (Need::Makes, "GAME", false),
                (Need::Reads, "MAIN PGM", true)
            ]
        );
    }
}
