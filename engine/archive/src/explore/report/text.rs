//! The report for a person.

use trapdoor_core::text::counted;

use super::model::{Crash, Proof, Report};
use crate::explore::play::Kind;

/// Of a longer game, only the end is shown.
const COMMANDS_SHOWN: usize = 8;
const LONGEST_COMMAND: usize = 40;
const LONGEST_STATEMENT: usize = 150;

fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

impl Report {
    /// The game, and what was reached and found, in a line.
    pub fn headline(&self) -> String {
        let title = Some(&self.title).filter(|title| !self.path.ends_with(*title));
        let title = title.map(|title| format!(" ({title})")).unwrap_or_default();
        format!("{}{title}: {}", self.path, self.summary())
    }

    fn summary(&self) -> String {
        let rooms = match self.rooms {
            Some(rooms) => Some(format!("{} of {}", self.rooms_reached, counted(rooms, "room"))),
            None => (self.rooms_reached > 0).then(|| counted(self.rooms_reached, "room")),
        };
        let lines = (self.lines > 0)
            .then(|| format!("{} of {}", self.lines_reached, counted(self.lines, "line")));
        let crashes = match self.crashes.len() {
            0 => "no crashes".into(),
            1 => "1 crash".into(),
            count => format!("{count} crashes"),
        };
        let home = self.home.as_ref().map(|_| "home alive".into());
        let home = home.or_else(|| self.rooms.map(|_| "no way home found".into()));
        let turns = counted(self.turns as usize, "turn");
        let turns = if self.complete { turns } else { format!("interrupted after {turns}") };
        [Some(turns), rooms, lines, Some(crashes), home]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// All of it.
    pub fn rows(&self) -> Vec<String> {
        let mut rows = vec![format!("{}: {}", self.title, self.summary())];
        for crash in &self.crashes {
            rows.extend([String::new(), crash.headline()]);
            rows.extend(
                crash.statement.iter().map(|text| format!("    {}", cut(text, LONGEST_STATEMENT))),
            );
            rows.extend(crash.proof.rows());
        }
        if let Some(home) = &self.home {
            rows.extend([String::new(), "Home alive".into()].into_iter().chain(home.rows()));
        }
        let missed: Vec<_> = self.rooms_missed.iter().map(|room| room.number.to_string()).collect();
        let missed =
            (!missed.is_empty()).then(|| format!("Rooms not reached: {}", missed.join(" ")));
        let never_run = self.programs.iter().filter(|it| !it.never_run.is_empty()).map(|program| {
            let numbers: Vec<_> = program.never_run.iter().map(u32::to_string).collect();
            format!(
                "Never run in {}: {}",
                program.name,
                cut(&numbers.join(" "), 2 * LONGEST_STATEMENT)
            )
        });
        let listing = self.listing.as_ref().filter(|_| self.lines_reached < self.lines);
        let listing = listing.map(|path| format!("Those lines are listed in {path}"));
        let rest: Vec<_> = missed.into_iter().chain(never_run).chain(listing).collect();
        rows.extend((!rest.is_empty()).then(String::new).into_iter().chain(rest));
        rows
    }
}

impl Crash {
    /// What went wrong, and where.
    pub fn headline(&self) -> String {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        let whose = if self.kind == Kind::Fault { "Trapdoor cannot go on: " } else { "" };
        format!("{}{line}: {whose}{}", self.program, self.message)
    }
}

impl Proof {
    fn rows(&self) -> impl Iterator<Item = String> {
        let skipped = self.commands.len().saturating_sub(COMMANDS_SHOWN);
        let show = |command: &String| match command.as_str() {
            "" => "RETURN".into(),
            " " => "SPACE".into(),
            _ => cut(command, LONGEST_COMMAND),
        };
        let earlier = (skipped > 0).then(|| "...".into());
        let shown: Vec<_> =
            earlier.into_iter().chain(self.commands[skipped..].iter().map(show)).collect();
        let who = self.character.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
        let how = match self.commands.len() {
            0 => format!("    before any key{who}"),
            count => format!("    after {}{who}: {}", counted(count, "turn"), shown.join(" / ")),
        };
        [how]
            .into_iter()
            .chain(self.recording.as_ref().map(|path| format!("    recorded in {path}")))
    }
}
