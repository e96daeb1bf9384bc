//! Cutting a trail down to the fewest turns that end the same way.
//!
//! Leaving out a turn changes the dice and where the text pauses. So a shorter trail is not played to the letter:
//! pauses are passed, and a fight is fought for as long as it now takes.

use super::Search;
use super::findings::Finding;
use crate::explore::play::{Ending, Move, State, Trail};

/// A trail that has been in other rooms than before for so many turns has lost its way.
const MOST_ASTRAY: u32 = 8;
const MOST_PAUSES: usize = 12;
const MOST_BLOWS: usize = 12;
/// How many states along a trail are kept, to play on from.
const MARKS: usize = 60;
/// What depends on the dice is tried this often.
const TRIES: usize = 12;
const LONG_TRAIL: usize = 30;

/// A trail that is being cut down.
struct Cutting {
    ending: Ending,
    entrance: usize,
    moves: Vec<Move>,
    /// The count of turns at which to stop.
    limit: u64,
    /// States of the trail, each before the move with that index.
    marks: Vec<(usize, State)>,
}

impl Search {
    /// The same finding by as short a trail as `turns` more turns can find.
    pub fn shortened(&mut self, finding: &Finding, turns: u64) -> Finding {
        let Finding { ending, trail, .. } = finding.clone();
        let (limit, moves) = (self.player.turns + turns, trail.moves());
        let mut cutting =
            Cutting { ending, entrance: trail.entrance, moves, limit, marks: Vec::new() };
        loop {
            let length = cutting.moves.len();
            self.graft(&mut cutting);
            self.prune(&mut cutting);
            if cutting.moves.len() == length || self.player.turns >= limit {
                return Finding {
                    trail: Trail::at(cutting.entrance).then(cutting.moves),
                    ..finding.clone()
                };
            }
        }
    }

    /// Tries the trail's last moves from the start, and from the nearest state in their room.
    fn graft(&mut self, cutting: &mut Cutting) {
        let whole = cutting.moves.clone();
        let is_command =
            |turn: &Move| self.prompts.with_place(turn.place).is_some_and(|it| it.is_main);
        let commands: Vec<_> =
            (0..whole.len()).rev().filter(|&at| is_command(&whole[at])).collect();
        for (count, &from) in
            commands.iter().enumerate().filter(|(count, _)| *count < 4 || count.is_power_of_two())
        {
            let nearest = self.spots.nearest().filter(|spot| spot.number == whole[from].room);
            let spots: Vec<_> =
                self.spots.starts.iter().flatten().chain(nearest).cloned().collect();
            let tail = &whole[from..];
            let tail: Vec<_> = tail
                .iter()
                .cycle()
                .take(tail.len() * if count < 2 { TRIES } else { 1 })
                .cloned()
                .collect();
            for spot in spots {
                let room = cutting.moves.len().saturating_sub(spot.trail.length);
                self.player.restore(&spot.state);
                if let Some(played) = self.follow(cutting, &tail, room, count < 4) {
                    (cutting.entrance, cutting.moves) =
                        (spot.trail.entrance, [spot.trail.moves(), played].concat());
                    cutting.marks.clear();
                }
            }
        }
    }

    /// Leaves out stretches, from the end back: first round trips, and then ever shorter ones of any kind.
    fn prune(&mut self, cutting: &mut Cutting) {
        let mut size = cutting.moves.len().next_power_of_two();
        while size > 0 && cutting.moves.len() > 1 && self.player.turns < cutting.limit {
            self.mark(cutting);
            let mut end = cutting.moves.len().saturating_sub(1);
            while end > 0 && self.player.turns < cutting.limit {
                let moves = &cutting.moves;
                let is_alike = |&start: &usize| {
                    (moves[start].room, moves[start].place) == (moves[end].room, moves[end].place)
                };
                let round_trip = (end.saturating_sub(size)..end - size.min(end) / 2).find(is_alike);
                let start = round_trip.or((size <= 4).then(|| end.saturating_sub(size)));
                end = match start {
                    Some(start) if self.leave_out(cutting, start, end) => {
                        start.min(cutting.moves.len().saturating_sub(1))
                    }
                    Some(_) => end.saturating_sub(size.div_ceil(2)),
                    None => end - 1,
                };
            }
            size = if size > 4 { size / 2 } else { size - 1 };
        }
    }

    fn mark(&mut self, cutting: &mut Cutting) {
        if cutting.marks.is_empty() {
            self.player.restore(
                &self.spots.entered[cutting.entrance].clone().expect("it has taken a turn"),
            );
            cutting.marks.push((0, self.player.now.clone()));
        }
        let (first, state) = cutting.marks.last().expect("there is a first mark");
        self.player.restore(state);
        let (first, gap) = (*first, cutting.moves.len().div_ceil(MARKS));
        for (at, turn) in cutting.moves.iter().enumerate().skip(first) {
            if at > first && at % gap == 0 && cutting.marks.len() < 2 * MARKS {
                cutting.marks.push((at, self.player.now.clone()));
            }
            self.player.play(turn);
        }
    }

    fn leave_out(&mut self, cutting: &mut Cutting, start: usize, end: usize) -> bool {
        let kept = cutting.marks.partition_point(|mark| mark.0 <= start);
        let (from, state) = &cutting.marks[kept - 1];
        self.player.restore(state);
        cutting.moves[*from..start].iter().for_each(|turn| drop(self.player.play(turn)));
        let room = cutting.moves.len() - start;
        // With other dice, the last commands may have to be given again.
        let again = if cutting.moves.len() > LONG_TRAIL { TRIES } else { 0 };
        let last = &cutting.moves[cutting.moves.len().saturating_sub(3)..];
        let rest: Vec<_> =
            cutting.moves[end..].iter().chain(last.iter().cycle().take(again)).cloned().collect();
        let Some(played) = self.follow(cutting, &rest, room, false) else {
            return false;
        };
        cutting.moves.splice(start.., played);
        cutting.marks.truncate(kept);
        true
    }

    /// Plays moves as well as they now fit. It gives what was played, if that ended rightly in less than `room` turns.
    fn follow(
        &mut self,
        cutting: &Cutting,
        moves: &[Move],
        room: usize,
        may_stray: bool,
    ) -> Option<Vec<Move>> {
        let (mut played, mut astray) = (Vec::new(), 0);
        let (mut next, mut extras) = (0, 0);
        while played.len() + 1 < room && self.player.turns < cutting.limit && astray <= MOST_ASTRAY
        {
            self.look();
            let wanted = moves.get(next);
            let turn =
                match self.extra_move(wanted, next.checked_sub(1).map(|it| &moves[it]), extras) {
                    Some(extra) => {
                        extras += 1;
                        extra
                    }
                    None => {
                        let wanted = wanted?;
                        (next, extras) = (next + 1, 0);
                        if self.is_needless(wanted, moves.get(next)) {
                            continue;
                        }
                        astray = if wanted.room == self.sight.room || may_stray {
                            0
                        } else {
                            astray + 1
                        };
                        Move {
                            is_attended: wanted.is_attended,
                            ..self.next_move(wanted.typed.clone(), wanted.is_line)
                        }
                    }
                };
            let end = self.player.play(&turn);
            played.push(turn);
            if let Some(end) = end {
                return (end == cutting.ending && !self.player.missed_a_disk).then_some(played);
            }
        }
        None
    }

    /// A key for a pause that was not there before, or a blow in a fight that was over by now.
    fn extra_move(
        &self,
        wanted: Option<&Move>,
        last: Option<&Move>,
        extras: usize,
    ) -> Option<Move> {
        let place = self.player.now.wait.place;
        let prompt = self.prompts.with_place(place)?;
        if !prompt.takes_line
            && wanted.is_none_or(|wanted| wanted.place != place)
            && extras < MOST_PAUSES
        {
            return Some(self.next_move(b" "[..].into(), false));
        }
        let was_won = last.is_some_and(|last| last.was_fighting && last.room == self.sight.room)
            && wanted.is_some_and(|wanted| !wanted.was_fighting && wanted.room == self.sight.room);
        let blow = self.attack().filter(|_| prompt.is_main && was_won && extras < MOST_BLOWS);
        blow.map(|typed| self.next_move(typed, true))
    }

    /// Whether it answers a question that is not asked now, or is part of a fight that is over. The last move never is.
    fn is_needless(&self, wanted: &Move, after: Option<&Move>) -> bool {
        let is_main = |place| self.prompts.with_place(place).is_some_and(|prompt| prompt.is_main);
        let place = self.player.now.wait.place;
        let is_unasked =
            wanted.place != place && !is_main(wanted.place) && (is_main(place) || !wanted.is_line);
        let is_idle_blow = wanted.was_fighting
            && self.sight.foes.is_empty()
            && wanted.typed.starts_with(b"ATTACK ");
        is_unasked || is_idle_blow && after.is_some()
    }
}
