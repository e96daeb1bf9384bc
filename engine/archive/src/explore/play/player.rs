//! The one machine that runs. It takes the place of any kept state, and keeps its compiled code as it does.

use std::rc::Rc;

use trapdoor_core::drive::{Event, History, Input, Inputs, Spacing, Start};
use trapdoor_core::{Guest, TranscriptHash};
use trapdoor_eamon::conventions::ROSTER;
use trapdoor_eamon::{Fate, roster};
use trapdoor_machine::console::{Output, Raised};
use trapdoor_machine::{KeyWait, Machine, Stop};

use super::ending::{Ending, ending};
use super::runaway::{self, Loops, Watch};
use super::state::State;
use super::trail::Move;
use crate::explore::game::Entrance;

const RETURN: u8 = 13;
/// No more of a turn's text or disk commands is kept.
const MOST_TEXT: usize = 4096;
const MOST_COMMANDS: usize = 1000;
/// The programs to which an adventure hands over when it is done, and the files that it then uses.
const HOME_PROGRAMS: [&str; 3] = ["MAIN HALL", "MAIN.HALL", "WONDERFUL"];
const HOME_FILES: [&str; 2] = [ROSTER, "ADVENTURER"];

pub struct Player {
    pub now: State,
    /// What the last turn passed, printed and told the disk.
    pub hits: Vec<u32>,
    pub text: Vec<u8>,
    pub disk_commands: Vec<String>,
    pub turns: u64,
    /// Whether the last turn did without a disk that nobody had been asked for.
    pub missed_a_disk: bool,
    error: Option<Raised>,
    loops: Loops,
    transcript: Option<TranscriptHash>,
}

impl Player {
    /// Before the first step of a game.
    pub fn new(entrance: &Entrance) -> Self {
        let mut now = State::at(entrance);
        match &mut now.driver.guest {
            Guest::Apple(machine) => machine.count_coverage(),
            Guest::Fortran(machine) => machine.count_coverage(),
            Guest::Pdp11(_) => {}
        }
        let (hits, text, disk_commands, loops) = Default::default();
        let (turns, missed_a_disk, error, transcript) = Default::default();
        Self { now, hits, text, disk_commands, turns, missed_a_disk, error, loops, transcript }
    }

    /// Runs up to the game's first wait. Only an Apple has more than one entrance.
    pub fn begin(&mut self, entrance: &Entrance) -> Option<Ending> {
        if self.now.driver.guest.apple().is_some() {
            self.restore(&State::at(entrance));
        }
        self.take_turn(&[], false)
    }

    pub fn restore(&mut self, state: &State) {
        let mut previous = std::mem::replace(&mut self.now, state.clone());
        if let Some(machine) = self.now.driver.guest.apple_mut() {
            previous.driver.guest.apple_mut().into_iter().for_each(|old| machine.inherit(old));
        }
    }

    pub fn play(&mut self, turn: &Move) -> Option<Ending> {
        self.turns += 1;
        let is_attended = turn.is_attended || self.now.may_want_disk();
        let keys = [&turn.typed, &[RETURN][..usize::from(turn.is_line)]].concat();
        self.take_turn(&keys, is_attended)
    }

    /// Plays a whole game afresh, and gives its events and the hash of its transcript.
    pub fn record(entrance: &Entrance, moves: &[Move]) -> (Vec<Event>, String, Option<Ending>) {
        let mut player =
            Self { transcript: Some(TranscriptHash::default()), ..Self::new(entrance) };
        let mut history = History::new(
            Start::new(entrance.driver.clone(), ()),
            Spacing { gap: u64::MAX, most: 1 },
        );
        let end = history.act(|driver| {
            // The history listens to this driver, and the player's machine counts.
            std::mem::swap(&mut driver.guest, &mut player.now.driver.guest);
            std::mem::swap(driver, &mut player.now.driver);
            let end = player.take_turn(&[], false);
            let end = end.or_else(|| moves.iter().find_map(|turn| player.play(turn)));
            std::mem::swap(driver, &mut player.now.driver);
            end
        });
        let mut events = history.events_to_now();
        // A loop is left to run, so that a replay shows that it does not end.
        events.last_mut().into_iter().for_each(|mark| mark.waiting = true);
        (events, player.transcript.unwrap_or_default().finish(history.now.is_at_prompt()), end)
    }

    fn take_turn(&mut self, keys: &[u8], is_attended: bool) -> Option<Ending> {
        self.hits.clear();
        self.text.clear();
        self.disk_commands.clear();
        (self.error, self.missed_a_disk) = (None, false);
        let mut end = None;
        for &key in keys {
            match self.add_to_line(key) {
                Some(true) => continue,
                Some(false) => {}
                None => self.press(key, is_attended),
            }
            end = self.settle();
            if end.is_some() {
                break;
            }
        }
        end = if keys.is_empty() { self.settle() } else { end };
        self.take_hits();
        self.now.note_wait();
        self.now.note_room(&self.disk_commands);
        if self.now.outing.is_some() && self.disk_commands.iter().any(|it| !is_routine(it)) {
            return self.follow_outing(end, is_attended);
        }
        end
    }

    fn press(&mut self, key: u8, is_attended: bool) {
        let State { driver, outing, .. } = &mut self.now;
        if let Some(outing) = outing.as_mut().filter(|_| is_attended) {
            let policy = &mut Rc::make_mut(outing).1;
            policy.feed(driver).expect("the policy tells its troubles, and never fails");
            policy.before_key(driver, key);
        }
        driver.give(Input::Key(key));
    }

    /// Most keys only lengthen a line that an Apple is reading, and the driver need not hear of those.
    /// `None` if it is no such key, and otherwise whether the machine waits for the next.
    fn add_to_line(&mut self, key: u8) -> Option<bool> {
        let driver = &mut self.now.driver;
        let is_reading = key != RETURN && driver.wait() == Some(KeyWait::RestOfLine);
        let machine =
            driver.guest.apple_mut().filter(|_| is_reading && self.transcript.is_none())?;
        machine.press(key);
        let waits = machine.run(0) == Stop::WantsKey(KeyWait::RestOfLine);
        if !waits {
            driver.go_on();
        }
        Some(waits)
    }

    /// Runs until the game waits, or has ended.
    fn settle(&mut self) -> Option<Ending> {
        let (mut watch, mut polling_slices) = (Watch::default(), 0);
        loop {
            let polls = self.now.driver.guest.keyboard().0;
            self.run_slice();
            let driver = &self.now.driver;
            if driver.block.is_some() {
                return ending(driver, self.error.as_ref(), self.now.wait.line);
            }
            // A prompt that blinks as it polls never counts as a wait.
            polling_slices += u32::from(driver.guest.keyboard().0 != polls);
            if polling_slices > 4 {
                return None;
            }
            let earlier = self.hits.len();
            self.take_hits();
            let (guest, hits) = (&self.now.driver.guest, &self.hits[earlier..]);
            if let Some(crash) = watch.judge(&mut self.loops, guest, hits) {
                return Some(Ending::Crash(crash));
            }
        }
    }

    fn run_slice(&mut self) {
        let Self { now: State { driver, .. }, text, disk_commands, error, transcript, .. } = self;
        let end = driver.steps() + runaway::slice(&driver.guest);
        let ran = driver.run_to(end, &mut (), &mut |mut output: Output| {
            transcript.iter_mut().for_each(|hash| hash.add(&output.text));
            if text.len() < MOST_TEXT {
                text.extend_from_slice(&output.text);
            }
            if !output.disk_commands.is_empty() && disk_commands.len() < MOST_COMMANDS {
                disk_commands.append(&mut output.disk_commands);
            }
            if let Some(raised) = output.raised.pop() {
                *error = Some(raised).filter(|raised| !raised.is_trapped);
            }
            Ok(())
        });
        ran.expect("neither the inputs nor the sink can fail");
    }

    fn take_hits(&mut self) {
        match &mut self.now.driver.guest {
            Guest::Apple(machine) => machine.take_hits(&mut self.hits),
            Guest::Fortran(machine) => machine.take_hits(&mut self.hits),
            Guest::Pdp11(_) => {}
        }
    }

    /// Shows the policy the turn's disk commands, and sees whether they have ended the adventure.
    fn follow_outing(&mut self, end: Option<Ending>, was_attended: bool) -> Option<Ending> {
        let State { driver, outing, .. } = &mut self.now;
        let (name, policy) = Rc::make_mut(outing.as_mut()?);
        let commands = &self.disk_commands;
        policy.observe(driver, &Output { disk_commands: commands.clone(), ..Output::default() });
        let names =
            |files: &[&str]| commands.iter().any(|it| files.iter().any(|file| it.contains(file)));
        let is_leaving = commands.iter().any(|command| {
            !command.contains("VERIFY")
                && HOME_PROGRAMS.iter().any(|program| command.contains(program))
        });
        let lacks_file = self.error.as_ref().is_some_and(|it| it.message.contains("NOT FOUND"));
        self.missed_a_disk = !was_attended && (is_leaving || lacks_file || names(&HOME_FILES));
        let home = policy.whereabouts.home.as_ref().and_then(|id| driver.drives.drive_of(id));
        let home = home.and_then(|drive| driver.guest.apple()?.disk(drive));
        // An adventure that cannot reach the character's home writes to a stand-in for it.
        let fate = policy.whereabouts.outing().map_or(Fate::Played, |outing| outing.fate);
        // Some adventures change the name, and one empties the roster.
        let writes_record =
            |it: &String| it.contains("WRITE") && it.contains(ROSTER) && !it.ends_with(",R0");
        let is_alive = home.is_some_and(|home| roster::find(home, name).is_some())
            || fate == Fate::Survived && (home.is_none() || commands.iter().any(writes_record));
        let is_over = fate != Fate::Played || home.is_some() && (is_leaving || end.is_some());
        match end {
            // What a Hall makes of a guest who is not its own is none of the adventure's doing.
            Some(Ending::Crash(_)) if !(is_leaving && is_over && home.is_none()) => end,
            _ if is_over => Some(if is_alive { Ending::Home } else { Ending::Over }),
            _ => end,
        }
    }
}

/// Nearly all of an adventure's disk commands read its own data.
fn is_routine(command: &str) -> bool {
    command.strip_prefix("READ").is_some_and(|file| file.trim_start().starts_with("EAMON."))
}
