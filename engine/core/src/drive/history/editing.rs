//! Edits of the program as events of a history.

use super::History;
use crate::drive::driver::Inputs;
use crate::drive::input::{Event, Input};
use crate::error::Result;

impl<S: Inputs + Clone> History<S> {
    /// Edits a line of the program now, ahead of any events that are still to come. A refusal changes nothing.
    pub fn edit_line(&mut self, text: &str) -> Result<()> {
        self.now.guest.clone().edit_line(text)?;
        let event = self.now.event(Input::Edit(text.into()));
        self.now.give(event.input.clone());
        self.events.insert(self.now.given, event);
        self.edits.push(self.now.given);
        self.now.given += 1;
        Ok(())
    }

    /// How many edits [`Self::edit_line`] has made that have not been undone.
    pub fn edits_made(&self) -> usize {
        self.edits.len()
    }

    /// Runs again from the start, and gives as events all that the machine was given, also by its inputs.
    pub fn retrace(&self) -> Result<Vec<Event>> {
        let mut state = self.snapshots[0].state.clone();
        state.log = Some(Vec::new());
        state.reach(self.now.steps(), &self.events)?;
        let past = state.log.take().into_iter().flatten().filter(|it| it.input != Input::Mark);
        Ok(past.chain([state.event(Input::Mark)]).collect())
    }
}
