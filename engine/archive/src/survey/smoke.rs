//! Starts a disk with no keys, to see how far it gets and what it shows.

use serde::Serialize;
use trapdoor_core::drive::Driver;
use trapdoor_core::open::apple;
use trapdoor_core::{Drives, Options};
use trapdoor_eamon::conventions::start_program;
use trapdoor_eamon::roster::{self, Member};
use trapdoor_eamon::stand_in;
use trapdoor_eamon::title::Title;
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_machine::apple2::starts_by_own_code;
use trapdoor_machine::console::Screen;
use trapdoor_machine::disk::{Disk, dos33, prodos};
use trapdoor_machine::{KeyWait, Stop};

/// Over half an hour of BASIC on a real Apple.
const MAX_STEPS: u64 = 2_000_000;
/// Three minutes of machine code.
const MAX_LOADER_STEPS: u64 = 60_000_000;
/// Enough of the end of the output to hold an error message.
const KEPT_OUTPUT: usize = 160;

/// Where a start with no keys leads.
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
}

impl Smoke {
    fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        Self { outcome, message: message.into() }
    }

    /// How far the disk gets, and its first screen if it has a greeting.
    pub fn run(disk: &Disk, title: Option<&Title>) -> (Self, Option<Screen>) {
        let (mut smoke, mut screen) =
            (Self::new(Outcome::NoProgram, "has no program to start"), None);
        let has_loader = || disk.tracks() > 0 && !disk.holds_nothing() && starts_by_own_code(disk);
        if dos33::greeting(disk).is_some() || prodos::is_present(disk) || has_loader() {
            let (booted, shown) = Self::of(apple::boot(disk.clone(), &Options::default()));
            (smoke, screen) = (booted, Some(shown));
        }
        // An adventure's greeting is only a banner. The game is the program that the Main Hall runs.
        let is_first = |title: &&Title| !title.master && title.part.is_none_or(|part| part == 'A');
        let adventure = title.filter(is_first).and_then(|title| title.name.as_deref());
        match (adventure.filter(|_| dos33::is_present(disk)), start_program(disk)) {
            (Some(_), Some(name)) => {
                smoke = sent_by_the_hall(disk, &name).map_or(smoke, |apple| Self::of(apple).0)
            }
            (Some(name), None) => {
                smoke = Self::new(
                    Outcome::Error,
                    format!("FILE NOT FOUND: {name}, which EAMON.NAME names"),
                )
            }
            (None, _) => {}
        }
        (smoke, screen)
    }

    fn of(apple: Applesoft) -> (Self, Screen) {
        let (mut driver, mut text) = (Driver::new(apple.into(), Drives::default()), Vec::new());
        loop {
            // A disk's own code is known only once it runs.
            let is_loader = driver.guest.apple().is_some_and(|it| !it.apple().has_builtin_dos());
            let most = if is_loader { MAX_LOADER_STEPS } else { MAX_STEPS };
            if driver.block.is_some() || driver.steps() >= most {
                break;
            }
            let ran = driver.run_to(most, &mut (), &mut |output| {
                text.extend(output.text);
                text.drain(..text.len().saturating_sub(KEPT_OUTPUT));
                Ok(())
            });
            ran.expect("neither the inputs nor the sink can fail");
        }
        let smoke = match &driver.block {
            Some(Stop::WantsKey(KeyWait::Prompt) | Stop::Ended) => {
                Self::at_prompt(&String::from_utf8_lossy(&text))
            }
            Some(Stop::Fault(fault)) => Self::new(Outcome::Fault, fault.to_string()),
            // A prompt that blinks while it polls the keyboard never counts as a wait.
            None if driver.guest.keyboard().0 == 0 => {
                Self::new(Outcome::Running, "runs on without asking for a key")
            }
            _ => Self::new(Outcome::Prompt, "reaches a prompt"),
        };
        (smoke, driver.guest.screen_before_prompt())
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

/// A machine that is about to run an adventure, with a ready-made character handed over.
fn sent_by_the_hall(disk: &Disk, name: &str) -> Option<Applesoft> {
    let mut disk = disk.clone();
    roster::hand_over(&mut disk, &Member { record: 1, ..stand_in::ready_made(name) }).ok()?;
    apple::run_named(name, disk, &Options::default()).ok()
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
