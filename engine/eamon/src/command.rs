//! The disk commands that a program gives, and those that it would give after a key.

use trapdoor_core::Guest;
use trapdoor_machine::{Machine, Stop};

/// Enough for a delay loop between a key and the first use of the disk.
const MOST_STEPS_AHEAD: u64 = 30_000;

/// A DOS command that uses a disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Command {
    pub verb: &'static str,
    pub file: String,
    options: Vec<String>,
}

impl Command {
    pub(crate) fn parse(line: &str) -> Option<Self> {
        const VERBS: [&str; 17] = [
            "OPEN", "READ", "WRITE", "APPEND", "RUN", "BRUN", "LOAD", "BLOAD", "SAVE", "BSAVE",
            "VERIFY", "DELETE", "INIT", "PREFIX", "STORE", "RESTORE", "-",
        ];
        let line = line.trim_start_matches([' ', '\x04']);
        let verb = VERBS.into_iter().find(|verb| line.starts_with(verb))?;
        let mut parts = line[verb.len()..].split(',').map(|part| part.trim().to_owned());
        let file = parts.next().filter(|file| !file.is_empty())?;
        Some(Self { verb: if verb == "-" { "RUN" } else { verb }, file, options: parts.collect() })
    }

    pub(crate) fn is(&self, verb: &str, file: &str) -> bool {
        self.verb == verb && self.names(file)
    }

    /// Whether it is about this file, as either DOS spells it.
    pub(crate) fn names(&self, file: &str) -> bool {
        let is_in_folder = self.file.starts_with('/');
        let own = self.file.rsplit('/').next().filter(|_| is_in_folder).unwrap_or(&self.file);
        own == file || own == file.replace(' ', ".")
    }

    /// The number after a letter, such as R for the record or D for the drive.
    pub(crate) fn option(&self, letter: char) -> Option<u16> {
        self.options.iter().find_map(|option| option.strip_prefix(letter)?.trim().parse().ok())
    }
}

/// Presses a key on a copy of the machine, and runs that until it waits or `enough` has seen its commands.
pub(crate) fn look_ahead(
    mut guest: Guest,
    key: u8,
    enough: impl Fn(&Command) -> bool,
) -> (Guest, Vec<Command>) {
    let mut commands = Vec::new();
    guest.press(key);
    for _ in 0..MOST_STEPS_AHEAD {
        let stop = guest.run(1);
        let before = commands.len();
        let given = guest.take_output().disk_commands;
        commands.extend(given.iter().filter_map(|line| Command::parse(line)));
        if stop != Stop::BudgetSpent || commands[before..].iter().any(&enough) {
            break;
        }
    }
    (guest, commands)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_needs_no_spaces_and_tolerates_many() {
        for line in ["WRITECHARACTERS,R12,D2", " WRITE CHARACTERS , R 12 ,D2 "] {
            let command = Command::parse(line).unwrap();
            assert!(command.is("WRITE", "CHARACTERS"));
            assert_eq!((command.option('R'), command.option('D')), (Some(12), Some(2)));
        }
        assert!(Command::parse("-/HD/MAIN.HALL").unwrap().is("RUN", "MAIN HALL"));
        assert_eq!(Command::parse("CLOSE"), None);
    }
}
