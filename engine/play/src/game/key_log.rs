//! A PDP-11 game's events, cut into batches so that a turn does not write the earlier ones again.

use trapdoor_core::Result;
use trapdoor_core::drive::Event;

use crate::saves::GameSaves;

const BATCH: usize = 512;

#[derive(Clone, Default)]
pub(super) struct KeyLog {
    /// The batches of the save that this run went on from.
    inherited: Vec<String>,
    /// That save's other events, which come just before those of this run.
    carried: Vec<Event>,
    /// The batches that have been cut from those and from this run's.
    written: Vec<String>,
}

impl KeyLog {
    /// For a run that goes on from the snapshot of a save with these batches and events.
    pub(super) fn after(batches: &[String], events: &[Event]) -> Self {
        Self { inherited: batches.to_vec(), carried: events.to_vec(), written: Vec::new() }
    }

    /// Writes the batches that this run's `events` have filled. Gives the names of all, and the events that are left.
    pub(super) fn write(
        &mut self,
        events: &[Event],
        saves: &GameSaves,
    ) -> Result<(Vec<String>, Vec<Event>)> {
        let unwritten = self.carried.iter().chain(events).skip(self.written.len() * BATCH);
        let unwritten: Vec<_> = unwritten.cloned().collect();
        let (batches, rest) = unwritten.as_chunks::<BATCH>();
        for batch in batches {
            self.written.push(saves.keep_batch(batch)?);
        }
        Ok(([&self.inherited[..], &self.written].concat(), rest.to_vec()))
    }

    /// Notes that only so many events of this run are left.
    pub(super) fn truncate(&mut self, events: usize) {
        self.written.truncate((self.carried.len() + events) / BATCH);
    }
}
