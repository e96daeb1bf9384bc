//! Starts a disk with no keys, to see how far it gets and what it shows.

use serde::Serialize;
use trapdoor_interp::applesoft::Applesoft;
use trapdoor_machine::console::Screen;
use trapdoor_machine::disk::{Disk, dos33, prodos};
use trapdoor_machine::{KeyWait, Machine, Stop};

use crate::eamon::roster::{self, Member};
use crate::eamon::title::Title;
use crate::eamon::{self, guild};
use crate::replay::starter;

/// Over half an hour of BASIC on a real Apple.
const MAX_STEPS: u64 = 2_000_000;
const SLICE: u64 = 10_000;
/// Enough of the end of the output to hold an error message.
const KEPT_OUTPUT: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Prompt,
    Ended,
    Error,
    Fault,
    Running,
    NoProgram,
}

#[derive(Serialize)]
pub(crate) struct Smoke {
    pub outcome: Outcome,
    pub message: String,
}

impl Smoke {
    fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        Self { outcome, message: message.into() }
    }

    /// How far the disk gets, and its first screen if it has a greeting.
    pub(super) fn run(disk: &Disk, title: Option<&Title>) -> (Self, Option<Screen>) {
        let (mut smoke, mut screen) =
            (Self::new(Outcome::NoProgram, "has no program to start"), None);
        if dos33::greeting(disk).is_some() || prodos::is_present(disk) {
            let (booted, shown) = Self::of(Applesoft::boot(disk.clone()));
            (smoke, screen) = (booted, Some(shown));
        }
        // An adventure's greeting is only a banner. The game is the program that the Main Hall runs.
        let is_first = |title: &&Title| !title.master && title.part.is_none_or(|part| part == 'A');
        let adventure = title.filter(is_first).and_then(|title| title.name.as_deref());
        match (adventure.filter(|_| dos33::is_present(disk)), eamon::start_program(disk)) {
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

    fn of(mut apple: Applesoft) -> (Self, Screen) {
        let mut output = Vec::new();
        let mut is_polling = false;
        let smoke = loop {
            let stop = apple.run(SLICE);
            // A prompt that blinks while it polls the keyboard never counts as a wait.
            is_polling |= apple.steps() > MAX_STEPS / 2 && apple.apple().keyboard.polls() > 0;
            output.extend(apple.take_output().text);
            output.drain(..output.len().saturating_sub(KEPT_OUTPUT));
            match stop {
                Stop::WantsKey(KeyWait::Prompt) | Stop::Ended => {
                    return (
                        Self::at_prompt(&String::from_utf8_lossy(&output)),
                        apple.prompt_screen(),
                    );
                }
                Stop::Fault(fault) => break Self::new(Outcome::Fault, fault.0),
                Stop::BudgetSpent | Stop::Paused if apple.steps() < MAX_STEPS => {}
                Stop::BudgetSpent | Stop::Paused if !is_polling => {
                    break Self::new(Outcome::Running, "runs on without asking for a key");
                }
                _ => break Self::new(Outcome::Prompt, "reaches a prompt"),
            }
        };
        (smoke, apple.screen())
    }

    /// Applesoft says `?SYNTAX ERROR IN 10`. DOS says its own message, and then `BREAK IN 10` if a program ran.
    fn at_prompt(output: &str) -> Self {
        let mut lines = output
            .trim_end_matches(']')
            .lines()
            .rev()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let (last, before) = (lines.next().unwrap_or(""), lines.next().unwrap_or(""));
        let is_dos_message = |line: &str| DOS_MESSAGES.iter().any(|ending| line.ends_with(ending));
        let message = match last.strip_prefix("BREAK") {
            Some(place) if is_dos_message(before) => format!("{before}{place}"),
            Some(place) if place.starts_with(" IN ") => last.to_owned(),
            _ if is_dos_message(last) || last.starts_with('?') && last.contains(" ERROR") => {
                last.to_owned()
            }
            _ => return Self::new(Outcome::Ended, "ends at ]"),
        };
        Self::new(Outcome::Error, message)
    }
}

/// A machine that is about to run an adventure, with a ready-made character handed over.
fn sent_by_the_hall(disk: &Disk, name: &str) -> Option<Applesoft> {
    let mut disk = disk.clone();
    roster::hand_over(&mut disk, &Member { record: 1, ..guild::ready_made(name) }).ok()?;
    Applesoft::run_program(&starter(name).ok()?, disk).ok()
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
