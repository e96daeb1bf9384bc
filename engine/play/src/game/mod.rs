//! A machine with its past and its saves.

mod characters;
mod commands;
mod key_log;
mod loading;
mod past;
mod saving;
mod shared_disks;
mod undo;
mod watching;

use std::rc::Rc;

use trapdoor_core::drive::{Driver, History, Input, Inputs, Keys, Spacing, Start, Typist};
use trapdoor_core::files::SharedFiles;
use trapdoor_core::recording::{Beginning, Recording};
use trapdoor_core::{Drives, Error, Floppy, Notices, Options, Result, TranscriptHash};
use trapdoor_eamon::library::Entry;
use trapdoor_eamon::world::World;
use trapdoor_eamon::{Outing, Policy, Whereabouts};
use trapdoor_machine::console::Output;
use trapdoor_machine::pdp11::Written;

pub(crate) use characters::Candidate;
use key_log::KeyLog;
use shared_disks::SharedDisks;
use undo::{Turn, Undone};

use crate::atlas::Atlas;
use crate::launch::{Launch, Opening, Subject};
use crate::saves::{DataFolder, GameSaves, Standing};
use crate::scrollback::Scrollback;
use crate::side::Side;
use crate::store::MemoryStore;

/// A copy of the machine for every ten turns or so of the slowest game.
const SPACING: Spacing = Spacing { gap: 200_000, most: 48 };

/// What the machine is to the player.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// It only holds the place of the game that is being chosen.
    Empty,
    /// It is shown behind a question, and must not replace the autosave.
    Preview,
    Playing,
}

pub(crate) struct Game {
    pub subject: Subject,
    pub phase: Phase,
    pub policy: Policy,
    pub scrollback: Scrollback,
    /// Oldest first.
    pub typed_lines: Vec<String>,
    pub data: DataFolder,
    /// Why the last save failed, if it did.
    pub save_failure: Option<Error>,
    pub standing: Standing,
    /// The character and the map, as of the last turn.
    pub side: Side,
    atlas: Atlas,
    /// The data that was last read, by the id of its disk and its folder.
    world: Option<(String, Option<Rc<World>>)>,
    history: History<()>,
    turns: Vec<Turn>,
    undone: Vec<Undone>,
    /// Whether keys are still part of the last turn's command.
    is_in_command: bool,
    /// Whether the present wait for a single key is for the first of a line.
    gathers_line: bool,
    transcript: TranscriptHash,
    /// What the first machine of this game was made from, and with which options.
    origin: (Beginning, Options),
    key_log: KeyLog,
    is_recorded: bool,
    /// The recording as it stood at the start, if one is wanted.
    recording: Option<Recording>,
    /// `None` if the data folder cannot be written.
    saves: Option<GameSaves>,
    disks: Rc<SharedDisks>,
    /// A PDP-11 program's files, as they were last shared.
    shared_files: Option<Written>,
    /// What the journal was last told.
    noted_outing: Option<Outing>,
}

fn is_master(floppy: &Floppy) -> bool {
    Entry::of("".as_ref(), &floppy.disk).is_master
}

impl Game {
    /// The game that `launch` asks for, not yet begun.
    pub(crate) fn prepare(
        launch: &Launch,
        files: &SharedFiles,
        data: DataFolder,
        is_recorded: bool,
    ) -> Result<Self> {
        let subject = launch.resolve(files, &|| data.master().filter(is_master), &data.notices)?;
        subject.floppies().for_each(|floppy| data.note_image(floppy));
        subject.check_patches()?;
        Self::of(subject, data, is_recorded)
    }

    /// A program of one of this game's disks, on a machine of its own. Nothing that it does is kept.
    pub(crate) fn aside(&self, floppy: Floppy, program: &str) -> Result<Self> {
        let Subject { options, nearby, .. } = &self.subject;
        let subject = Subject {
            key: String::new(),
            title: program.into(),
            options: options.clone(),
            opening: Opening::Disk { beginning: Beginning::Run(program.into()), floppy },
            nearby: nearby.clone(),
        };
        let mut game = Self::of(subject, DataFolder::new(Rc::new(MemoryStore::default())), false)?;
        game.begin_afresh().map(|()| game)
    }

    fn of(subject: Subject, data: DataFolder, is_recorded: bool) -> Result<Self> {
        let files = &subject.nearby.files;
        let disks = Rc::new(SharedDisks::new(data.clone(), subject.options.patches.clone()));
        let Subject { nearby, key, title, .. } = &subject;
        let origin = (Beginning::Prompt, Options::default());
        let mut game = Self {
            phase: Phase::Empty,
            policy: Policy::new(nearby.clone(), disks.clone(), &data.notices, key, title),
            scrollback: Scrollback::default(),
            typed_lines: Vec::new(),
            save_failure: None,
            history: History::new(origin.0.start(files, &origin.1, Drives::default())?, SPACING),
            standing: Standing::default(),
            side: Side::default(),
            atlas: Atlas::default(),
            world: None,
            turns: Vec::new(),
            undone: Vec::new(),
            is_in_command: false,
            gathers_line: false,
            transcript: TranscriptHash::default(),
            origin,
            key_log: KeyLog::default(),
            is_recorded,
            recording: None,
            saves: None,
            disks,
            shared_files: None,
            noted_outing: None,
            data,
            subject,
        };
        if let Opening::Hall { master, .. } | Opening::Adventure { master: Some(master), .. } =
            &game.subject.opening
            && is_master(master)
            && let Err(error) = game.data.remember_master(master)
        {
            game.note_save(Err(error));
        }
        Ok(game)
    }

    pub(crate) fn files(&self) -> &SharedFiles {
        &self.subject.nearby.files
    }

    /// The present machine.
    pub(crate) fn driver(&self) -> &Driver {
        &self.history.now
    }

    pub(crate) fn tell(&self, notice: impl Into<String>) {
        self.data.notices.tell(notice);
    }

    /// Puts a new machine in the place of the present one, with no past.
    fn begin(
        &mut self,
        start: Start<()>,
        beginning: Beginning,
        options: Options,
        whereabouts: Whereabouts,
    ) -> Result<()> {
        let recording = || Recording::new(self.files(), &options, &beginning, &start.driver.drives);
        self.recording = self.is_recorded.then(recording).transpose()?;
        self.shared_files = start.driver.guest.files();
        self.history = History::new(start, SPACING);
        (self.origin, self.policy.whereabouts) = ((beginning, options), whereabouts);
        (self.turns, self.undone, self.transcript, self.key_log) = Default::default();
        (self.standing, self.side, self.is_in_command, self.gathers_line) = Default::default();
        self.phase = Phase::Playing;
        Ok(())
    }

    /// The same for an Apple, with the game's own options.
    fn begin_apple(
        &mut self,
        beginning: Beginning,
        drives: Drives,
        whereabouts: Whereabouts,
    ) -> Result<()> {
        let start = beginning.start(self.files(), &self.subject.options, drives)?;
        self.begin(start, beginning, self.subject.options.clone(), whereabouts)
    }

    /// Runs at most `budget` steps, even if the machine was polling the keyboard. Errata take one line if it `is_brief`.
    pub(crate) fn run(&mut self, budget: u64, is_brief: bool) -> Result<Output> {
        let mut output = Output::default();
        let shortens = is_brief && self.scrollback.printed() == 0;
        let budget = budget.min(self.policy.next_due().saturating_sub(self.driver().steps()));
        self.history.now.go_on();
        if let Some(apple) = self.history.now.guest.apple_mut() {
            apple.note_scrolling();
        }
        self.history.advance(budget, &mut |more| {
            output.append(more);
            Ok(())
        })?;
        self.transcript.add(&output.text);
        if let Some(guide) = self.guide().filter(|_| shortens)
            && let Some(rest) = output.text.strip_prefix(guide.errata_in_full().as_bytes())
        {
            output.text = [guide.errata_in_brief().as_bytes(), rest].concat();
        }
        self.note_crash(&output);
        self.note_stray_key();
        self.scrollback.add(&output.text);
        self.policy.observe(&self.history.now, &output);
        let was_out = self.policy.whereabouts.away.is_some();
        self.act(Policy::keep_appointment);
        // A Hall that polls the keyboard comes to no turn for a long while.
        if was_out && self.policy.whereabouts.away.is_none() {
            self.look_around();
        }
        Ok(output)
    }

    /// Lets Eamon's policy, or anything else, do something to the machine that undo and recordings will know of.
    pub(crate) fn act<T>(&mut self, act: impl FnOnce(&mut Policy, &mut Driver) -> T) -> T {
        self.history.act(|driver| act(&mut self.policy, driver))
    }

    /// True if that ended the machine's wait.
    pub(crate) fn give(&mut self, input: Input) -> bool {
        self.act(|_, driver| driver.give(input))
    }

    pub(crate) fn press(&mut self, key: u8) {
        self.note_key(key);
        self.act(|policy, driver| policy.before_key(driver, key));
        self.give(Input::Key(key));
    }

    /// The game as it finally went, if it is being recorded.
    pub(crate) fn recording(&self) -> Option<Recording> {
        let transcript = self.transcript.clone().finish(self.driver().is_at_prompt());
        let recording = self.recording.as_ref().filter(|_| self.can_be_saved())?;
        Some(recording.after(&self.history.events_to_now(), transcript))
    }

    /// A copy of the game from its start in this run, whose events end at the present.
    pub(crate) fn past(&self) -> Start<Typist<Policy>> {
        let (mut typist, notices) =
            (Typist::new(self.files(), Keys::default()), Notices::default());
        typist.ahead = Some(self.policy.detached(&notices));
        let events = self.history.events_to_now();
        Start { events, notices, ..Start::new(self.history.start().clone(), typist) }
    }
}
