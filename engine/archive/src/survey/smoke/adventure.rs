//! The smoke run of an Eamon adventure, which is entered as the Main Hall would and played for a few commands.

use trapdoor_core::drive::{Driver, Keys, Start, Typist};

use trapdoor_core::text::{counted, printable};
use trapdoor_core::{Options, Result, Source};
use trapdoor_eamon::Policy;
use trapdoor_eamon::library::{Entry, Nearby};
use trapdoor_machine::console::Screen;

use super::visitor::{COMMANDS, Visitor};
use super::{Outcome, Smoke};

/// An introduction may be drawn letter by letter by machine code.
const MAX_ADVENTURE_STEPS: u64 = 20_000_000;

impl Smoke {
    /// Enters with a ready-made character, and with the game's other disks at hand.
    pub(super) fn of_adventure(nearby: Nearby, entry: &Entry) -> Result<Self> {
        let Start { mut driver, inputs: mut typist, .. } = enter(nearby, entry)?;
        let (mut visitor, mut text) = (Visitor::default(), Vec::new());
        let smoke = loop {
            let left = MAX_ADVENTURE_STEPS.saturating_sub(driver.steps());
            let smoke = Self::of(&mut driver, &mut typist, &mut text, left)?;
            match (smoke.outcome == Outcome::Prompt).then(|| visitor.keys(&driver, &text)).flatten()
            {
                Some(keys) => typist.add_keys(keys)?,
                None => break smoke,
            }
        };
        let when = match visitor.commands {
            0 => "before its first command".to_owned(),
            count => format!("after {}", COMMANDS[..count].join(", ")),
        };
        let text = String::from_utf8_lossy(&text);
        // Most adventures catch their own errors, say so in their own words, and end.
        let confession = text.lines().rev().find(|line| line.contains("ERROR"));
        let last = text.trim_end_matches([']', '\n', ' ']).rsplit('\n').next().unwrap_or("");
        let last = printable(last).split_whitespace().collect::<Vec<_>>().join(" ");
        let is_stranded =
            typist.ahead.is_some_and(|policy| policy.whereabouts.traveller().is_some());
        let (outcome, message) = match (smoke.outcome, confession) {
            (Outcome::Prompt, _) if visitor.commands > 0 => {
                (Outcome::Prompt, format!("takes {}", counted(visitor.commands, "command")))
            }
            (Outcome::Prompt, _) => {
                (Outcome::Prompt, format!("takes no command, but asks \"{last}\""))
            }
            (Outcome::Ended, Some(line)) => (Outcome::Error, format!("{}, {when}", line.trim())),
            (Outcome::Ended, None) if is_stranded && let Some(cause) = caught_error(&driver) => {
                (Outcome::Error, format!("{cause}, {when}"))
            }
            (Outcome::Ended, None) => (Outcome::Ended, format!("ends {when}, saying \"{last}\"")),
            (outcome, _) => (outcome, format!("{}, {when}", smoke.message)),
        };
        Ok(Self { outcome, message, commands: Some(visitor.commands), room: visitor.room })
    }
}

/// What an adventure shows before it wants a key.
pub(crate) fn opening_screen(nearby: Nearby, entry: &Entry) -> Option<Screen> {
    let Start { mut driver, mut inputs, .. } = enter(nearby, entry).ok()?;
    let smoke = Smoke::of(&mut driver, &mut inputs, &mut Vec::new(), MAX_ADVENTURE_STEPS).ok()?;
    (smoke.outcome == Outcome::Prompt).then(|| driver.guest.screen_before_prompt())
}

fn enter(nearby: Nearby, entry: &Entry) -> Result<Start<Typist<Policy>>> {
    let options = Options { run: entry.folder.clone(), ..Options::default() };
    let source = Source::read(&nearby.files, &entry.path)?;
    trapdoor_eamon::start_among(nearby, &source, &options, None, Keys::default())
}

/// The last error that ONERR took.
fn caught_error(driver: &Driver) -> Option<String> {
    let value =
        |text| driver.guest.apple()?.value_of_expression(text).ok().filter(|it| it.is_true());
    let (code, line) = (value("PEEK(222)")?, value("PEEK(218) + 256 * PEEK(219)")?);
    Some(format!("stops, having caught error {code} in line {line}"))
}
