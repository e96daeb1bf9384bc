//! Tours. Many adventures let nobody leave before the quest is done, so one game has to do all that the others have done.

use super::{Search, any};
use crate::explore::learn::Feat;

/// The rooms of one tour, and the commands in each.
const MOST_STOPS: u32 = 12;
const MOST_COMMANDS: u32 = 40;
/// How often, in a hundred, a room with something left to do is passed over, since that may be impossible by now.
const PASSED_OVER: u32 = 50;
/// Likewise for a deed, which may do harm.
const LEFT_UNDONE: u32 = 20;

impl Search {
    /// Takes a leading game through the nearest rooms in which it lags behind, and then to a way out.
    pub(super) fn go_on_tour(&mut self) {
        let Some(spot) = self.spots.leading(&mut self.dice) else { return };
        let mut tried = Vec::new();
        if !self.set_out(&spot) {
            return;
        }
        for _ in 0..self.dice.u32(..=MOST_STOPS) {
            let Some(stop) = self.next_stop(&tried) else { break };
            tried.push(stop);
            if !(self.travel(stop) && self.catch_up()) {
                return;
            }
        }
        if self.way_out().is_none_or(|room| self.travel(room)) {
            self.look_around();
        }
    }

    /// A room within reach that has an exit to the Hall.
    pub(super) fn way_out(&mut self) -> Option<usize> {
        let rooms = self.atlas.nearest_first(self.walk.place.room);
        let ways_out: Vec<_> = rooms.into_iter().filter(|&it| self.atlas.leads_home(it)).collect();
        any(&mut self.dice, &ways_out).copied()
    }

    fn is_undone(&self, feat: Feat) -> bool {
        self.novelty.is_rare(feat) && !self.walk.place.progress.has(feat)
    }

    fn next_stop(&mut self, tried: &[usize]) -> Option<usize> {
        let lags = |search: &Self, room: usize| {
            !search.has_been_in(room)
                || search.atlas.rooms[room].deeds.iter().any(|deed| search.is_undone(deed.1))
        };
        let rooms = self.atlas.nearest_first(self.walk.place.room).into_iter();
        rooms
            .filter(|room| !tried.contains(room))
            .find(|&room| lags(self, room) && !self.chance(PASSED_OVER))
    }

    /// Clears the room, and does once what other games have done in it. False if the game has ended.
    pub(super) fn catch_up(&mut self) -> bool {
        let room = self.walk.place.room;
        let mut deeds = self.atlas.rooms[room].deeds.clone();
        deeds.reverse();
        for _ in 0..MOST_COMMANDS {
            let typed = if self.walk.place.room != room {
                None
            } else if self.sight.foes.is_empty() {
                let mut left = std::iter::from_fn(|| deeds.pop());
                left.find(|deed| self.is_undone(deed.1) && !self.chance(LEFT_UNDONE))
                    .map(|deed| deed.0)
            } else {
                Some(self.purposeful_command())
            };
            let Some(typed) = typed else { break };
            if !self.command(|_| typed) {
                return false;
            }
        }
        true
    }
}
