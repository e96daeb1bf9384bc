//! A run's turns, by which a link names a moment. A turn is a line of input, ended by RETURN.

use trapdoor_core::drive::{Event, Input};
use trapdoor_core::{Result, refuse};

use super::{Debugger, Task, forward};

fn ends_turn(event: &Event) -> bool {
    event.input == Input::Key(b'\r')
}

impl Debugger {
    /// How many turns have been played, and how many the events have.
    pub fn turns(&self) -> (usize, usize) {
        let events = self.history.events();
        let count = |events: &[Event]| events.iter().filter(|event| ends_turn(event)).count();
        (count(&events[..events.len() - self.history.pending()]), count(events))
    }

    /// Sets out for the moment at which so many turns have been played and the game is about to read the next.
    pub fn go_to_turn(&mut self, turn: usize) -> Result<()> {
        let events = self.history.events();
        let ends = events.iter().enumerate().filter(|(_, event)| ends_turn(event));
        let Some(next) = [0].into_iter().chain(ends.map(|(index, _)| index + 1)).nth(turn) else {
            return refuse(format_args!("there is no turn {turn}: the last is {}", self.turns().1));
        };
        let is_key = |event: &&Event| matches!(event.input, Input::Key(_));
        // The statement that reads a line takes all its keys, so the turn has to stop short of it.
        let reading = events[next..].iter().find(is_key).map(|key| key.step.saturating_sub(1));
        let step = reading.or(events.last().map(|last| last.step)).unwrap_or(0);
        if step < self.history.now.steps() {
            self.history.rewind(step)?;
        }
        self.task = Some(Task::Forward(forward::Run::to_step(step)));
        Ok(())
    }
}
