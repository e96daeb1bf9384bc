//! The whole run: snapshots, thinned with age, from which any moment is reached by running again.

use trapdoor_machine::console::Output;

use super::refuse;
use super::state::{Inputs, Start, State};
use crate::error::Result;
use crate::guest::Guest;
use crate::replay::{Event, Input};

/// Steps between the snapshots near the present. A step back runs at most this many.
const GAP: u64 = 20_000;
const MOST_SNAPSHOTS: usize = 200;

struct Snapshot {
    state: State,
    /// Whether the user changed it, so that running again would not bring it back.
    is_edited: bool,
}

pub(super) struct Tape {
    pub now: State,
    pub inputs: Inputs,
    /// By step. The first is the start, and none is later than the present.
    snapshots: Vec<Snapshot>,
}

impl Tape {
    pub(super) fn new(start: Start) -> Self {
        let (now, inputs) = State::new(start);
        Self { snapshots: vec![Snapshot { state: now.clone(), is_edited: false }], now, inputs }
    }

    pub(super) fn first_step(&self) -> u64 {
        self.snapshots[0].state.steps()
    }

    /// Moves the present forward by at most `steps`.
    pub(super) fn advance(&mut self, steps: u64, output: &mut Output) -> Result<()> {
        self.now.run_to(self.now.steps() + steps.min(GAP), &self.inputs, output)?;
        if self.snapshots.last().is_some_and(|last| last.state.steps() + GAP <= self.now.steps()) {
            self.keep(self.now.clone(), false);
        }
        Ok(())
    }

    /// The machine at a moment no later than the present.
    pub(super) fn state_at(&mut self, step: u64) -> Result<State> {
        let mut state = self.snapshots[self.count_up_to(step).saturating_sub(1)].state.clone();
        loop {
            let stage = step.min(state.steps() + GAP);
            state.run_to(stage, &self.inputs, &mut Output::default())?;
            if stage == step || state.block.is_some() {
                return Ok(state);
            }
            self.keep(state.clone(), false);
        }
    }

    /// Makes a past moment the present, which undoes the edits since.
    pub(super) fn rewind(&mut self, step: u64) -> Result<()> {
        self.now = self.state_at(step)?;
        self.snapshots.truncate(self.count_up_to(step).max(1));
        Ok(())
    }

    /// The last moment up to `step` at which the user changed the machine.
    pub(super) fn last_edit(&self, step: u64) -> Option<u64> {
        let edited = self.snapshots[..self.count_up_to(step)].iter().rfind(|it| it.is_edited);
        edited.map(|snapshot| snapshot.state.steps())
    }

    /// Changes the present. Recorded events are timed by steps, so those still to come are dropped.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Guest) -> Result<()>) -> Result<()> {
        change(&mut self.now.guest)?;
        self.drop_events();
        self.keep(self.now.clone(), true);
        Ok(())
    }

    pub(super) fn queue(&mut self, input: Input) -> Result<()> {
        if self.now.given.end {
            return refuse("the program has been told that its input has ended; go back first");
        }
        self.inputs.typed.push(input);
        Ok(())
    }

    /// Drops all the input that has not been given yet.
    pub(super) fn forget(&mut self) {
        self.drop_events();
        self.inputs.filed = self.now.given.filed;
        self.inputs.typed.truncate(self.now.given.typed);
    }

    fn drop_events(&mut self) {
        if self.now.given.events < self.inputs.events.len() {
            self.inputs.events.truncate(self.now.given.events);
            // Polls of the keyboard before the present still have to go unanswered.
            let (step, waiting) = (self.now.steps(), self.now.block.is_some());
            self.inputs.events.push(Event { step, waiting, input: Input::Mark });
            self.now.given.events += 1;
        }
    }

    fn count_up_to(&self, step: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.state.steps() <= step)
    }

    fn keep(&mut self, state: State, is_edited: bool) {
        let step = state.steps();
        self.snapshots.retain(|snapshot| snapshot.state.steps() != step);
        self.snapshots.insert(self.count_up_to(step), Snapshot { state, is_edited });
        if self.snapshots.len() > MOST_SNAPSHOTS {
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
    use super::*;
    use crate::debug::tests::start;

    #[test]
    fn a_long_run_keeps_few_snapshots_and_the_newest_close_together() {
        let mut tape = Tape::new(start("10 I = I + 1: GOTO 10", ""));
        for _ in 0..3 * MOST_SNAPSHOTS {
            tape.advance(GAP, &mut Output::default()).unwrap();
        }
        let steps: Vec<_> = tape.snapshots.iter().map(|it| it.state.steps()).collect();
        assert_eq!((steps.len(), steps[0]), (MOST_SNAPSHOTS, 0));
        assert!(steps.windows(2).rev().take(20).all(|pair| pair[1] - pair[0] == GAP));
    }
}
