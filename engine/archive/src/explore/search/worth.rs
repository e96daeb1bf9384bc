//! What was new in a turn, and how promising the state after it is.

use super::{Search, Walk};
use crate::explore::learn::{Feat, News, sighting};
use crate::explore::play::Move;

/// What a game earns for each room, thing, cleared room and record that it comes to.
const ROOM_POINTS: i32 = 10;
const THING_POINTS: i32 = 3;
const RECORD_POINTS: i32 = 2;

impl Search {
    /// `has_changed` if what is at hand may not be what was.
    pub(super) fn news(&mut self, turn: &Move, has_changed: bool) -> News {
        let Self { novelty, player, sight, atlas, walk: Walk { place, command, .. }, .. } = self;
        let (room, progress) = (place.room, &mut place.progress);
        let mut news = novelty.of_hits(&player.hits, room, progress);
        let mut note =
            |is_new: bool, level| news = news.max(if is_new { level } else { News::None });
        for command in &player.disk_commands {
            note(novelty.of_fact(command, RECORD_POINTS, progress), News::Here);
        }
        if has_changed {
            note(novelty.of_fact((0, room), ROOM_POINTS, progress), News::Anywhere);
            let calm = if sight.foes.is_empty() { THING_POINTS } else { 0 };
            note(novelty.of_fact((1, room, sight.foes.len()), calm, progress), News::Here);
            for thing in &sight.held {
                note(novelty.of_fact((2, thing), THING_POINTS, progress), News::Anywhere);
            }
            for thing in [&sight.lying, &sight.foes, &sight.others].into_iter().flatten() {
                note(novelty.of_fact(sighting(*thing), 1, progress), News::Anywhere);
            }
            for foe in &sight.foes {
                atlas.foes.extend((!atlas.foes.contains(foe)).then_some(*foe));
            }
            let seen = [&sight.lying, &sight.foes, &sight.others, &sight.held];
            for (&thing, (typed, _)) in seen.into_iter().flatten().zip(command.iter().cycle()) {
                atlas.finds.entry(thing).or_insert_with(|| (room, typed.clone()));
            }
        }
        if let Some(basic) = player.now.driver.guest.apple() {
            // What a game leaves on the stack is the start of an OUT OF MEMORY.
            note(
                novelty.of_fact((4, place.prompt, basic.apple().cpu.s), 0, progress),
                News::Anywhere,
            );
        }
        if !sight.is_known {
            news = news.max(self.read_reply(&turn.typed));
        }
        news
    }

    pub(super) fn has_been_in(&self, room: usize) -> bool {
        self.walk.place.progress.has(Feat::of_fact((0, room)))
    }

    /// How promising the present state is.
    pub(super) fn score(&self) -> i32 {
        let (sight, guest) = (&self.sight, &self.player.now.driver.guest);
        // In 80 columns a game is the same, and several times as slow.
        let is_wide = guest.apple().is_some_and(|basic| basic.apple().switches.columns_80);
        let points = self.walk.place.progress.points;
        let count = |things: &[_]| things.len() as i32;
        (if is_wide { points / 2 - 500 } else { points })
            + 6 * count(&sight.held)
            + 15 * self.taken().count() as i32
            + 2 * count(&sight.others)
            - 4 * count(&sight.foes)
            - i32::from(sight.hurt) / 2
            + i32::from(sight.harm_done) / 8
            - self.length() as i32 / 20
    }
}
