//! Starts a disk to see how far it gets and what it shows. An Eamon adventure is played for a few commands.

mod adventure;
mod visitor;

use serde::Serialize;
use trapdoor_core::drive::{Driver, Inputs};
use trapdoor_core::files::SharedFiles;
use trapdoor_core::open::apple;
use trapdoor_core::{Drives, Options, Result};
use trapdoor_eamon::library::{Entry, Library, Nearby};
use trapdoor_eamon::title::Title;
use trapdoor_machine::apple2::starts_by_own_code;
use trapdoor_machine::console::Screen;
use trapdoor_machine::disk::{Disk, dos33, prodos};
use trapdoor_machine::{KeyWait, Stop};

use crate::opened::Opened;
pub(crate) use adventure::opening_screen;

/// Over half an hour of BASIC on a real Apple.
const MAX_STEPS: u64 = 2_000_000;
/// Three minutes of machine code.
const MAX_LOADER_STEPS: u64 = 60_000_000;
/// Enough of the end of the output to hold an error message.
const KEPT_OUTPUT: usize = 240;

/// Where a start leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It waits for a key.
    Prompt,
    /// It ends at BASIC's prompt.
    Ended,
    /// It ends in an error of BASIC or DOS.
    Error,
    /// Trapdoor cannot go on with it.
    Fault,
    /// It neither waits nor ends.
    Running,
    /// There is nothing to start.
    NoProgram,
}

#[derive(Serialize)]
pub struct Smoke {
    pub outcome: Outcome,
    pub message: String,
    /// How many commands an adventure was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    commands: Option<usize>,
    /// The room that it was given the first in.
    #[serde(skip_serializing_if = "Option::is_none")]
    room: Option<u16>,
}

impl Smoke {
    fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        Self { outcome, message: message.into(), commands: None, room: None }
    }

    /// How far the disk gets, and its first screen if it has a greeting.
    pub fn run(
        files: &SharedFiles,
        library: &Library,
        image: &Opened,
        title: Option<&Title>,
    ) -> (Self, Option<Screen>) {
        let entry = library.entries.iter().find(|entry| entry.path == image.path);
        let (greeted, screen) = greet(image.disk()).unzip();
        // An adventure's greeting is only a banner. The game is the program that the Main Hall runs.
        let title = title.filter(|it| !it.master && it.part.is_none_or(|part| part == 'A'));
        let smoke = match (title.and_then(|title| title.program.as_deref()), entry) {
            (Some(_), Some(entry)) if entry.starts => Some(
                Self::of_adventure(library.around(files, entry), entry)
                    .unwrap_or_else(|error| Self::new(Outcome::Error, error.to_string())),
            ),
            (Some(name), Some(entry))
                if !entry.is_prodos && !is_later_side(&library.around(files, entry), entry) =>
            {
                Some(Self::new(
                    Outcome::Error,
                    format!("FILE NOT FOUND: {name}, which EAMON.NAME names"),
                ))
            }
            _ => greeted,
        };
        (smoke.unwrap_or_else(|| Self::new(Outcome::NoProgram, "has no program to start")), screen)
    }

    /// Runs until the inputs are spent. `text` keeps the end of the output.
    fn of(
        driver: &mut Driver,
        inputs: &mut impl Inputs,
        text: &mut Vec<u8>,
        limit: u64,
    ) -> Result<Self> {
        let (began, polls) = (driver.steps(), driver.guest.keyboard().0);
        loop {
            // A disk's own code is known only once it runs.
            let is_loader = driver.guest.apple().is_some_and(|it| !it.apple().has_builtin_dos());
            let (before, most) =
                (driver.steps(), began + if is_loader { MAX_LOADER_STEPS } else { limit });
            let mut has_printed = false;
            driver.run_to(most, inputs, &mut |output| {
                has_printed |= !output.text.is_empty();
                text.extend(output.text);
                text.drain(..text.len().saturating_sub(KEPT_OUTPUT));
                Ok(())
            })?;
            if before >= most || driver.steps() == before && !has_printed {
                break;
            }
        }
        Ok(match &driver.block {
            Some(Stop::WantsKey(KeyWait::Prompt) | Stop::Ended) => {
                Self::at_prompt(&String::from_utf8_lossy(text))
            }
            Some(Stop::Fault(fault)) => Self::new(Outcome::Fault, fault.to_string()),
            // A prompt that blinks while it polls the keyboard never counts as a wait.
            None if driver.guest.keyboard().0 == polls => {
                Self::new(Outcome::Running, "runs on without asking for a key")
            }
            _ => Self::new(Outcome::Prompt, "reaches a prompt"),
        })
    }

    /// Applesoft says `?SYNTAX ERROR IN 10`. DOS says its own message, and then `BREAK IN 10` if a program ran.
    /// Integer BASIC says `*** RANGE ERR`, and `STOPPED AT 10` after that or after DOS's message.
    fn at_prompt(output: &str) -> Self {
        let mut lines = output
            .trim_end_matches([']', '>'])
            .lines()
            .rev()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let (last, before) = (lines.next().unwrap_or(""), lines.next().unwrap_or(""));
        let is_dos_message = |line: &str| DOS_MESSAGES.iter().any(|ending| line.ends_with(ending));
        let message = match last.strip_prefix("BREAK") {
            Some(place) if is_dos_message(before) => format!("{before}{place}"),
            Some(place) if place.starts_with(" IN ") => last.to_owned(),
            _ if last.starts_with("STOPPED AT ") => format!("{before}, {last}"),
            _ if last.contains("*** ") && last.ends_with(" ERR") => last.to_owned(),
            _ if is_dos_message(last) || last.starts_with('?') && last.contains(" ERROR") => {
                last.to_owned()
            }
            _ if output.ends_with('>') => return Self::new(Outcome::Ended, "ends at >"),
            _ => return Self::new(Outcome::Ended, "ends at ]"),
        };
        Self::new(Outcome::Error, message)
    }
}

/// How far a disk's greeting gets with no keys, and the screen then. `None` if it has nothing to start.
pub(crate) fn greet(disk: &Disk) -> Option<(Smoke, Screen)> {
    let has_loader = || disk.tracks() > 0 && !disk.holds_nothing() && starts_by_own_code(disk);
    if !(dos33::greeting(disk).is_some() || prodos::is_present(disk) || has_loader()) {
        return None;
    }
    let apple = apple::boot(disk.clone(), &Options::default());
    let mut driver = Driver::new(apple.into(), Drives::default());
    let smoke = Smoke::of(&mut driver, &mut (), &mut Vec::new(), MAX_STEPS).ok()?;
    Some((smoke, driver.guest.screen_before_prompt()))
}

/// Some second sides have the label and EAMON.NAME of the first, and so name a program that is on that.
fn is_later_side(nearby: &Nearby, entry: &Entry) -> bool {
    nearby.library().set(entry).iter().any(|disk| disk.starts && disk.series == entry.series)
}

/// The ends of the messages of DOS and BASIC.SYSTEM.
const DOS_MESSAGES: [&str; 11] = [
    " ERROR",
    "NOT FOUND",
    "AVAILABLE",
    "END OF DATA",
    "MISMATCH",
    "TOO LARGE",
    " FULL",
    "FILE LOCKED",
    "PROTECTED",
    "DIRECT COMMAND",
    "NOT OPEN",
];
