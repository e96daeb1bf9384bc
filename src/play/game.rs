//! A machine with its disks and its past.

use sha2::{Digest, Sha256};
use trapdoor_machine::console::Output;
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::keeper::Keeper;
use super::launch::Subject;
use super::scrollback::Scrollback;
use crate::eamon::Quest;
use crate::error::Result;
use crate::guest::Guest;
use crate::open::Options;
use crate::replay::{Beginning, Cue, Event, Input, Recording, Trimmer};
use crate::saves::{Drives, Floppy};

/// Undo runs the machine on from a copy, of which there is one for this many turns.
const TURNS_PER_COPY: usize = 16;
const MOST_TURNS: usize = 64 * TURNS_PER_COPY;
/// More than any request for a disk.
const REPLY_KEPT: usize = 1024;

/// How a game came to be where it is.
pub(crate) struct Timeline {
    pub start: Guest,
    pub events: Vec<Event>,
    pub(super) options: Options,
    pub(super) beginning: Beginning,
    drives: Drives,
}

/// What is kept beside the machine, and goes back with it.
#[derive(Clone, Default)]
pub(super) struct Ledger {
    pub drives: Drives,
    pub quest: Quest,
    /// The end of what was printed since the turn began.
    pub reply: Vec<u8>,
    /// How often a disk has taken in other games' changes.
    pub refreshes: u32,
    digest: Sha256,
    trimmer: Trimmer,
}

/// A moment to which undo goes back.
struct Turn {
    events: usize,
    step: u64,
    wait: Option<KeyWait>,
    printed: usize,
    ledger: Ledger,
    guest: Option<Guest>,
}

pub(super) struct Game {
    pub subject: Subject,
    pub keeper: Keeper,
    pub guest: Guest,
    /// How the machine is waiting, if it is.
    pub wait: Option<KeyWait>,
    /// [`Stop::Ended`] or a fault, once there has been one.
    pub end: Option<Stop>,
    /// Whether the next key begins a turn.
    pub is_between_turns: bool,
    /// Whether the line that is being typed began at `]`.
    pub is_at_basic_prompt: bool,
    pub ledger: Ledger,
    pub timeline: Timeline,
    pub scrollback: Scrollback,
    /// The lines that were typed, oldest first.
    pub history: Vec<String>,
    turns: Vec<Turn>,
}

impl Timeline {
    fn new(beginning: Beginning, options: Options, drives: &Drives) -> Result<Self> {
        let start = beginning.machine(&options, drives)?;
        let (events, drives) = (Vec::new(), drives.clone());
        Ok(Self { start, events, options, beginning, drives })
    }
}

impl Game {
    /// A game that shows an empty screen until it begins.
    pub(super) fn new(subject: Subject, keeper: Keeper) -> Result<Self> {
        let timeline = Timeline::new(Beginning::Prompt, Options::default(), &Drives::default())?;
        Ok(Self {
            subject,
            keeper,
            guest: timeline.start.clone(),
            wait: None,
            end: None,
            is_between_turns: false,
            is_at_basic_prompt: false,
            ledger: Ledger::default(),
            timeline,
            scrollback: Scrollback::default(),
            history: Vec::new(),
            turns: Vec::new(),
        })
    }

    /// Puts a new machine in the place of the present one, with no past.
    pub(super) fn begin(
        &mut self,
        beginning: Beginning,
        options: Options,
        drives: Drives,
        quest: Quest,
    ) -> Result<()> {
        self.timeline = Timeline::new(beginning, options, &drives)?;
        self.guest = self.timeline.start.clone();
        self.ledger = Ledger { drives, quest, ..Ledger::default() };
        (self.wait, self.end, self.is_between_turns) = (None, None, false);
        self.turns.clear();
        self.keeper.has_begun = true;
        Ok(())
    }

    /// Runs at most `budget` steps.
    pub(super) fn run(&mut self, budget: u64) -> Output {
        let stop = self.guest.run(budget);
        let output = self.absorb(stop);
        self.follow(&output.disk_commands);
        if let Some(wait) = self.wait {
            // A program that reads a line key by key prints no more than the echo between them.
            self.is_between_turns |= match wait {
                KeyWait::Line | KeyWait::Prompt => true,
                KeyWait::Key | KeyWait::Polling => self.ledger.reply.contains(&b'\n'),
                KeyWait::RestOfLine => false,
            } || self.timeline.events.is_empty();
        }
        output
    }

    /// Takes note of why the machine stopped, and of what it printed.
    pub(super) fn absorb(&mut self, stop: Stop) -> Output {
        let output = self.guest.take_output();
        if !output.text.is_empty() {
            let Ledger { reply, digest, trimmer, .. } = &mut self.ledger;
            digest.update(trimmer.pass(&output.text));
            reply.extend(&output.text);
            reply.drain(..reply.len().saturating_sub(REPLY_KEPT));
            self.scrollback.add(&output.text);
        }
        self.wait = None;
        match stop {
            Stop::WantsKey(wait) => {
                self.wait = Some(wait);
                self.is_at_basic_prompt = wait == KeyWait::Prompt
                    || wait == KeyWait::RestOfLine && self.is_at_basic_prompt;
            }
            Stop::BudgetSpent | Stop::Paused => {}
            Stop::Ended | Stop::Fault(_) => self.end = Some(stop),
        }
        output
    }

    /// Does something to the machine, and logs it. True if that ended its wait.
    pub(super) fn give(&mut self, input: Input) -> bool {
        let event = self.event(input);
        let goes_on = event.input.apply(&mut self.guest);
        self.timeline.events.push(event);
        if goes_on {
            (self.wait, self.end) = (None, None);
        }
        goes_on
    }

    fn event(&self, input: Input) -> Event {
        Event {
            step: self.guest.steps(),
            waiting: self.wait.is_some() || self.end.is_some(),
            input,
        }
    }

    pub(super) fn press(&mut self, key: u8) {
        if self.is_between_turns {
            self.mark_turn();
        }
        self.before_key(key);
        if std::mem::take(&mut self.is_between_turns) {
            self.ledger.reply.clear();
        }
        self.give(Input::Key(key));
    }

    /// Changes whenever the machine is given something or prints.
    pub(super) fn progress(&self) -> (usize, usize) {
        (self.timeline.events.len(), self.scrollback.printed())
    }

    /// Lets undo come back to the present.
    pub(super) fn mark_turn(&mut self) {
        if self.end.is_some() {
            return;
        }
        if self.turns.len() == MOST_TURNS {
            self.turns.drain(..TURNS_PER_COPY);
        }
        self.read_drives();
        self.turns.push(Turn {
            events: self.timeline.events.len(),
            step: self.guest.steps(),
            wait: self.wait,
            printed: self.scrollback.printed(),
            ledger: self.ledger.clone(),
            guest: self.turns.len().is_multiple_of(TURNS_PER_COPY).then(|| self.guest.clone()),
        });
    }

    /// Goes back to the start of the last turn. False if there is none.
    pub(super) fn undo(&mut self) -> bool {
        let copy = self.turns.iter().rev().find_map(|turn| Some((turn, turn.guest.clone()?)));
        let Some(((copy, mut guest), turn)) = copy.zip(self.turns.last()) else { return false };
        let mut events = self.timeline.events[copy.events..turn.events].to_vec();
        events.push(Event { step: turn.step, waiting: turn.wait.is_some(), input: Input::Mark });
        Cue::new(events, copy.wait).finish(&mut guest);
        guest.take_output();

        self.guest = guest;
        self.timeline.events.truncate(turn.events);
        self.scrollback.truncate(turn.printed);
        (self.wait, self.end, self.is_between_turns) = (turn.wait, None, turn.wait.is_some());
        if std::mem::replace(&mut self.ledger, turn.ledger.clone()).refreshes
            != turn.ledger.refreshes
        {
            self.keeper.adopt(&self.ledger.drives);
        }
        self.is_at_basic_prompt = self.wait == Some(KeyWait::Prompt);
        self.turns.pop();
        true
    }

    /// Brings the ledger's disks up to date with those in the machine.
    pub(super) fn read_drives(&mut self) {
        let Some(apple) = self.guest.apple() else { return };
        let Drives { disks, inserted } = &mut self.ledger.drives;
        for (drive, id) in (1..).zip(inserted) {
            let floppy = disks.iter_mut().find(|floppy| Some(&floppy.label.id) == id.as_ref());
            if let Some((floppy, disk)) = floppy.zip(apple.disk(drive)) {
                floppy.disk = disk.clone();
            }
        }
    }

    /// Puts a disk into drive 1 or 2, exactly as it is given.
    pub(super) fn insert(&mut self, drive: u8, floppy: Floppy) {
        self.read_drives();
        let id = floppy.label.id.clone();
        if let Some(other) = self.ledger.drives.drive_of(&id).filter(|&other| other != drive) {
            self.ledger.drives.inserted[usize::from(other) - 1] = None;
            let nothing = Floppy::made("", "", trapdoor_machine::disk::Disk::blank());
            self.give(Input::Insert { drive: other, disk: Box::new(nothing) });
        }
        self.ledger.drives.inserted[usize::from(drive) - 1] = Some(id);
        self.ledger.drives.put(floppy.clone());
        self.give(Input::Insert { drive, disk: Box::new(floppy) });
    }

    /// The events so far, ended by a mark of the present.
    pub(super) fn events_to_now(&self) -> Vec<Event> {
        self.timeline.events.iter().cloned().chain([self.event(Input::Mark)]).collect()
    }

    pub(super) fn recording(&self) -> Recording {
        let Ledger { mut digest, mut trimmer, .. } = self.ledger.clone();
        digest.update(trimmer.finish(self.wait == Some(KeyWait::Prompt)));
        let Timeline { options, beginning, drives, .. } = &self.timeline;
        let transcript = hex::encode(digest.finalize());
        Recording::new(options, beginning, drives, &self.events_to_now(), transcript)
    }
}
