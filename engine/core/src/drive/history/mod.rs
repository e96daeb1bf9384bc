//! A whole run: its events, and snapshots that thin out with age, from which any moment is reached by running again.

mod editing;

use serde::{Deserialize, Serialize};

use super::driver::{Driver, Inputs, Sink};
use super::input::{Event, Input};
use super::moment::{Moment, Start};
use crate::error::Result;
use crate::guest::Guest;

/// How much memory a history trades for the time that going back takes.
#[derive(Clone, Copy)]
pub struct Spacing {
    /// Steps between the snapshots near the present. A short way back runs at most this many.
    pub gap: u64,
    /// How many snapshots are kept.
    pub most: usize,
}

/// A moment between two events, of which there may be several at one step.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    /// How many events lie before it.
    pub events: usize,
    step: u64,
    waiting: bool,
}

struct Snapshot<S> {
    state: Moment<S>,
    /// Whether the user changed it, so that running again would not bring it back.
    is_edited: bool,
}

/// The present, and all that has led to it.
pub struct History<S> {
    /// The present.
    pub now: Moment<S>,
    events: Vec<Event>,
    /// By step. The first is the start, and none is later than the present.
    snapshots: Vec<Snapshot<S>>,
    spacing: Spacing,
    /// Where among the events the edits are that [`Self::edit_line`] has put in.
    edits: Vec<usize>,
}

impl<S: Inputs + Clone> History<S> {
    /// A run that is about to begin.
    pub fn new(start: Start<S>, spacing: Spacing) -> Self {
        let (now, events) = Moment::first(start);
        let snapshots = vec![Snapshot { state: now.clone(), is_edited: false }];
        Self { now, events, snapshots, spacing, edits: Vec::new() }
    }

    /// The machine before it ran.
    pub fn start(&self) -> &Driver {
        &self.snapshots[0].state
    }

    /// Those that have been given, and then any that are still to come.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// How many events are still to come.
    pub fn pending(&self) -> usize {
        self.events.len() - self.now.given
    }

    /// The events so far, ended by a mark of the present.
    pub fn events_to_now(&self) -> Vec<Event> {
        let past = self.events[..self.now.given].iter().cloned();
        past.chain([self.now.event(Input::Mark)]).collect()
    }

    /// Moves the present forward by at most `steps`.
    pub fn advance(&mut self, steps: u64, sink: &mut Sink) -> Result<()> {
        self.now.run_to(self.now.steps() + steps.min(self.spacing.gap), &self.events, sink)?;
        self.keep_if_due();
        Ok(())
    }

    /// The same, but no further than the last event.
    pub fn catch_up(&mut self, steps: u64, sink: &mut Sink) -> Result<()> {
        self.now.play_back_to(
            self.now.steps() + steps.min(self.spacing.gap),
            &self.events,
            sink,
        )?;
        self.keep_if_due();
        Ok(())
    }

    /// Does something to the present machine, and adds what it is given to the events. None may be pending.
    pub fn act<T>(&mut self, act: impl FnOnce(&mut Driver) -> T) -> T {
        self.now.log = Some(std::mem::take(&mut self.events));
        let outcome = act(&mut self.now);
        self.events = self.now.log.take().expect("only a history takes the log");
        self.now.given = self.events.len();
        outcome
    }

    /// Where the present is.
    pub fn place(&self) -> Place {
        Place { events: self.now.given, step: self.now.steps(), waiting: self.now.block.is_some() }
    }

    /// Makes an earlier place the present, and forgets all that came after it.
    pub fn return_to(&mut self, place: Place) -> Result<()> {
        self.snapshots.truncate(self.count_before(place));
        self.events.truncate(place.events);
        self.now = self.snapshots[self.snapshots.len() - 1].state.clone();
        self.go_on_to(place, &[])
    }

    /// Makes a later place the present, by the events that led there from here before.
    pub fn go_on_to(&mut self, Place { step, waiting, .. }: Place, later: &[Event]) -> Result<()> {
        self.events.extend_from_slice(later);
        let events = self.events.len();
        self.events.push(Event { step, waiting, input: Input::Mark });
        // The wait that the mark stands at is only reached with a step to spare.
        while self.pending() > 0 && self.now.steps() <= step && !self.now.has_ended() {
            self.now.play_back_to(step + 1, &self.events, &mut |_| Ok(()))?;
        }
        self.events.truncate(events);
        self.now.given = events;
        Ok(())
    }

    /// A copy of the machine at an earlier place.
    pub fn driver_at(&self, place: Place) -> Result<Driver> {
        let now = self.snapshots[self.count_before(place) - 1].state.clone();
        let (events, (snapshots, edits)) =
            (self.events[..place.events].to_vec(), Default::default());
        let mut copy = Self { now, events, snapshots, spacing: self.spacing, edits };
        copy.go_on_to(place, &[]).map(|()| Driver::clone(&copy.now))
    }

    /// How many snapshots lead to a place. The start always does.
    fn count_before(&self, Place { events, step, .. }: Place) -> usize {
        let is_earlier = |it: &Snapshot<S>| it.state.given <= events && it.state.steps() <= step;
        self.snapshots.partition_point(is_earlier).max(1)
    }

    /// Gives a run that has not begun a past: an earlier state of its machine, and the events that led from that to the start.
    pub fn prepend(&mut self, earlier: Driver, events: Vec<Event>) {
        let (state, _) = Moment::first(Start::new(earlier, self.now.inputs.clone()));
        self.now.given = events.len();
        self.events = events;
        self.snapshots =
            [state, self.now.clone()].map(|state| Snapshot { state, is_edited: false }).into();
    }

    /// The machine at a moment no later than the present.
    pub fn moment_at(&mut self, step: u64) -> Result<Moment<S>> {
        let mut state = self.snapshots[self.count_up_to(step).saturating_sub(1)].state.clone();
        loop {
            let stage = step.min(state.steps() + self.spacing.gap);
            state.reach(stage, &self.events)?;
            if stage == step || state.block.is_some() {
                return Ok(state);
            }
            self.keep(state.clone(), false);
        }
    }

    /// Makes a past moment the present, which undoes the edits since. The inputs that followed it will come again.
    pub fn rewind(&mut self, step: u64) -> Result<()> {
        self.now = self.moment_at(step)?;
        self.snapshots.truncate(self.count_up_to(step).max(1));
        while let Some(undone) = self.edits.pop_if(|index| *index >= self.now.given) {
            self.events.remove(undone);
        }
        Ok(())
    }

    /// The last moment up to `step` at which the user changed the machine.
    pub fn last_edit(&self, step: u64) -> Option<u64> {
        let edited = self.snapshots[..self.count_up_to(step)].iter().rfind(|it| it.is_edited);
        edited.map(|snapshot| snapshot.state.steps())
    }

    /// Changes the present. Events are timed by steps, so those still to come are dropped.
    pub fn edit(&mut self, change: impl FnOnce(&mut Guest) -> Result<()>) -> Result<()> {
        change(&mut self.now.guest)?;
        self.drop_pending();
        self.keep(self.now.clone(), true);
        Ok(())
    }

    /// Drops the events that are still to come.
    pub fn drop_pending(&mut self) {
        if self.pending() > 0 {
            // Polls of the keyboard before the present still have to go unanswered, so the mark stays.
            self.events = self.events_to_now();
            self.now.given += 1;
        }
    }

    fn keep_if_due(&mut self) {
        let due = self.snapshots[self.snapshots.len() - 1].state.steps() + self.spacing.gap;
        if self.now.steps() >= due {
            self.keep(self.now.clone(), false);
        }
    }

    fn count_up_to(&self, step: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.state.steps() <= step)
    }

    fn keep(&mut self, state: Moment<S>, is_edited: bool) {
        let step = state.steps();
        self.snapshots.retain(|snapshot| snapshot.state.steps() != step);
        self.snapshots.insert(self.count_up_to(step), Snapshot { state, is_edited });
        if self.snapshots.len() > self.spacing.most {
            self.thin(step);
        }
    }

    /// Drops the snapshot that leaves the least gap for its distance from `focus`.
    fn thin(&mut self, focus: u64) {
        let step = |index: usize| self.snapshots[index].state.steps();
        let loss = |&index: &usize| {
            let gap = u128::from(step(index + 1) - step(index - 1));
            (gap << 32) / u128::from(step(index).abs_diff(focus) + 1)
        };
        let inner = (1..self.snapshots.len() - 1).filter(|&index| !self.snapshots[index].is_edited);
        if let Some(index) = inner.min_by_key(loss) {
            self.snapshots.remove(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use trapdoor_interp::applesoft::Applesoft;
    use trapdoor_interp::applesoft::listing::Program;
    use trapdoor_machine::disk::dos33;

    use super::*;

    const SPACING: Spacing = Spacing { gap: 500, most: 40 };

    fn history(listing: &str) -> History<()> {
        let program = Program::from_listing(listing).unwrap();
        let apple = Applesoft::run_program(&program, dos33::empty_disk()).unwrap();
        History::new(Start::new(Driver::new(apple.into(), Default::default()), ()), SPACING)
    }

    fn bytes(history: &History<()>) -> Vec<u8> {
        rmp_serde::to_vec(history.now.guest.apple().unwrap()).unwrap()
    }

    #[test]
    fn a_long_run_keeps_few_snapshots_and_the_newest_close_together() {
        let mut history = history("10 I = I + 1: GOTO 10");
        for _ in 0..3 * SPACING.most {
            history.advance(SPACING.gap, &mut |_| Ok(())).unwrap();
        }
        let steps: Vec<_> = history.snapshots.iter().map(|it| it.state.steps()).collect();
        assert_eq!((steps.len(), steps[0]), (SPACING.most, 0));
        assert!(steps.windows(2).rev().take(4).all(|pair| pair[1] - pair[0] == SPACING.gap));
    }

    #[test]
    fn every_place_comes_back_exactly_also_between_keys_of_one_step() {
        let mut history = history("10 INPUT A$: FOR I = 1 TO 300: X = RND(1): NEXT: GOTO 10");
        let mut places = Vec::new();
        for key in b"AB\rC\r\rDE\r".repeat(3) {
            while history.now.block.is_none() {
                history.advance(70, &mut |_| Ok(())).unwrap();
            }
            places.push((history.place(), bytes(&history)));
            history.act(|driver| driver.give(Input::Key(key)));
        }
        for (place, machine) in places.into_iter().rev() {
            history.return_to(place).unwrap();
            assert!(history.now.wait().is_some() && bytes(&history) == machine);
        }
        assert!(history.events().is_empty());
    }
}
