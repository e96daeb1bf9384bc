//! One turn, and all that is learned from it.

use std::rc::Rc;

use super::spots::Spot;
use super::sweep::{Errand, Task};
use super::{Search, Walk};
use crate::explore::learn::{NOWHERE, News, reply_hash};
use crate::explore::play::{Ending, Move, Trail, Typed};

/// No recording is to be longer, even before it is cut down.
const LONGEST_TRAIL: usize = 5000;
/// Ending the game counts against a verb as this many steps would.
const STEPS_FOR_ENDING: u64 = 60_000;
const MOST_DEEDS: usize = 40;

impl Search {
    /// Goes back to a state.
    pub(super) fn resume(&mut self, spot: &Rc<Spot>) {
        self.player.restore(&spot.state);
        self.walk = Walk { base: Some(spot.clone()), place: spot.place.clone(), ..Walk::default() };
        self.look();
    }

    pub(super) fn look(&mut self) {
        self.sight.look(&self.player.now, self.game.room_variable.as_deref());
    }

    pub(super) fn is_at_command(&self) -> bool {
        self.prompts[self.walk.place.prompt].is_main
    }

    pub(super) fn next_move(&self, typed: Typed, is_line: bool) -> Move {
        let (room, was_fighting) = (self.sight.room, !self.sight.foes.is_empty());
        let place = self.player.now.wait.place;
        Move { typed, is_line, is_attended: false, place, room, was_fighting }
    }

    /// Plays a turn. False if this game can go no further.
    pub(super) fn step(&mut self, typed: Typed) -> bool {
        if self.player.turns >= self.limit || self.length() >= LONGEST_TRAIL {
            return false;
        }
        let prompt = self.walk.place.prompt;
        if self.is_at_command() {
            self.novelty.latest = None;
            self.walk.command = Some((typed.clone(), self.player.now.driver.steps()));
        } else {
            self.walk.asked.push(prompt);
        }
        let mut turn = self.next_move(typed, self.prompts[prompt].takes_line);
        let end = self.play_with_disks(&mut turn);
        self.walk.moves.push(turn.clone());
        self.learn_from_comparisons(prompt, &turn.typed);
        match end {
            Some(end) => self.finish(end, prompt, &turn),
            None => self.arrive(prompt, &turn),
        }
    }

    /// A turn that turns out to need a disk is played again with the disks seen to.
    fn play_with_disks(&mut self, turn: &mut Move) -> Option<Ending> {
        let key = |turn: &Move| {
            let word = turn.typed.split(|&byte| byte == b' ').next().filter(|_| turn.is_line);
            (turn.place, word.unwrap_or_default().to_vec())
        };
        turn.is_attended =
            !self.needing_disks.is_empty() && self.needing_disks.contains(&key(turn));
        let end = self.player.play(turn);
        let Some(base) = self.walk.base.as_ref().filter(|_| self.player.missed_a_disk) else {
            return end;
        };
        self.needing_disks.insert(key(turn));
        let turns = self.player.turns;
        self.player.restore(&base.state);
        turn.is_attended = true;
        let end = self.walk.moves.iter().chain([&*turn]).find_map(|turn| self.player.play(turn));
        self.player.turns = turns;
        end
    }

    pub(super) fn length(&self) -> usize {
        self.walk.base.as_ref().map_or(0, |base| base.trail.length) + self.walk.moves.len()
    }

    fn finish(&mut self, end: Ending, prompt: usize, turn: &Move) -> bool {
        self.look();
        let room = self.atlas.locate(&self.player.now.driver, self.sight.room);
        let news = self.novelty.of_hits(&self.player.hits, room, &mut self.walk.place.progress);
        self.prompts[prompt].note(turn, &[], None);
        self.reward(prompt, turn, news);
        self.charge(STEPS_FOR_ENDING);
        let (length, Walk { base, moves, .. }) = (self.length(), &self.walk);
        if let Some(base) = base {
            self.findings.note(end, &self.player, length, || base.trail.then(moves.clone()));
        }
        false
    }

    /// Counts the steps since the last command against it, and these too.
    pub(super) fn charge(&mut self, more: u64) {
        if let Some((command, before)) = self.walk.command.take() {
            self.words
                .charge(&command, self.player.now.driver.steps().saturating_sub(before) + more);
        }
    }

    fn reward(&mut self, prompt: usize, turn: &Move, news: News) {
        if news == News::Anywhere {
            match &mut self.prompts[prompt] {
                prompt if prompt.is_main && prompt.takes_line => self.words.lucky.add(&turn.typed),
                prompt => prompt.answers.add(&turn.typed),
            };
        }
    }

    pub(super) fn arrive_at_start(&mut self, entrance: usize) {
        self.look();
        self.walk.place.prompt = self.prompts.at(&self.player.now).0;
        self.walk.place.room = self.atlas.locate(&self.player.now.driver, self.sight.room);
        let (state, trail, place) =
            (self.player.now.clone(), Trail::at(entrance), self.walk.place.clone());
        self.walk.base =
            Some(Rc::new(Spot { state, trail, place, number: self.sight.room, hurt: 0, score: 0 }));
        self.spots.entered[entrance] = Some(self.player.now.clone());
        self.spots.starts[entrance] = self.walk.base.clone();
        self.settle(News::Anywhere, entrance == 0, true);
    }

    fn arrive(&mut self, from: usize, turn: &Move) -> bool {
        let counts = |search: &Self| {
            let sight = &search.sight;
            (sight.room, [&sight.lying, &sight.held, &sight.foes, &sight.others].map(Vec::len))
        };
        let before = counts(self);
        self.look();
        let (prompt, is_new_prompt) = self.prompts.at(&self.player.now);
        let known_rooms = self.atlas.rooms.len();
        let room = self.atlas.locate(&self.player.now.driver, self.sight.room);
        let (was_main, text) = (self.prompts[from].is_main, &self.player.text);
        // A list of weapons to sell is shorter after each number, but an adventure's commands are words.
        let is_choice = self.atlas.total().is_some()
            && self.walk.place.commanded_in.is_some()
            && turn.typed.iter().any(u8::is_ascii_digit);
        let is_telling = prompt == from && self.prompts[from].is_unsure() && !is_choice;
        self.prompts[from].note(turn, text, is_telling.then(|| reply_hash(text, &turn.typed)));
        if room != self.walk.place.room
            && self.walk.place.room != NOWHERE
            && self.words.directions.has(&turn.typed)
        {
            self.prompts[from].is_main |= prompt == from;
        }
        let has_changed = counts(self) != before || !was_main;
        (self.walk.place.prompt, self.walk.place.room) = (prompt, room);
        let mut news = self.news(turn, has_changed);
        if is_new_prompt || room >= known_rooms {
            news = News::Anywhere;
        }
        self.reward(from, turn, news);
        let has_become_main = self.prompts[from].is_main && !was_main;
        self.settle(news, is_new_prompt || has_become_main, false);
        true
    }

    /// Keeps the state if it is worth that, and sets what is to be tried there.
    fn settle(&mut self, news: News, is_new_prompt: bool, is_start: bool) {
        let (room, is_main) = (self.walk.place.room, self.is_at_command());
        self.walk.news = self.walk.news.max(news);
        if !is_main {
            // What is new in the middle of a command is kept at its end.
            if is_new_prompt
                || news == News::Anywhere && self.prompts[self.walk.place.prompt].takes_line
            {
                let spot = self.keep([false; 3], News::Anywhere);
                self.errands.extend(is_new_prompt.then_some(Errand { spot, task: Task::Answers }));
            }
            return;
        }
        let from = self.walk.place.commanded_in.replace(room);
        if let Some((from, (command, _))) = from.zip(self.walk.command.as_ref()) {
            let is_barred = from == room && !self.sight.foes.is_empty();
            (!is_barred).then(|| self.atlas.note(from, command, room));
            // Any new sentence is a feat where things cannot be seen, and most are idle.
            let is_telling = self.sight.is_known || self.player.hits.is_empty();
            let feat = self.novelty.latest.filter(|feat| is_telling || feat.is_of_code());
            if let Some(feat) = feat.filter(|_| from == room && !is_barred) {
                let deeds = &mut self.atlas.rooms[room].deeds;
                deeds.retain(|deed| self.novelty.is_rare(deed.1));
                deeds.extend((deeds.len() < MOST_DEEDS).then(|| (command.clone(), feat)));
            }
        }
        let leak = self.leak();
        self.charge(0);
        self.walk.asked.drain(..).for_each(|prompt| self.prompts[prompt].leads_back = true);
        let news = std::mem::take(&mut self.walk.news);
        let is_first_visit = self.atlas.rooms[room].visits == 0;
        self.atlas.rooms[room].visits += 1;
        if is_new_prompt || is_first_visit {
            self.words.gather(&self.game, &self.player.now.driver.guest, is_new_prompt);
        }
        let roles = self.spots.roles(room, self.score(), self.length(), &mut self.dice);
        if news == News::None && roles == [false; 3] && from.is_some() && !is_new_prompt {
            return;
        }
        let spot = self.keep(roles, news);
        let start = &mut self.spots.starts[spot.trail.entrance];
        if from.is_none()
            && start.as_ref().is_some_and(|it| {
                is_start || it.place.commanded_in.is_none() || it.score < spot.score
            })
        {
            *start = Some(spot.clone());
        }
        let is_unmapped = is_first_visit || room == NOWHERE && news == News::Anywhere;
        self.errands
            .extend(leak.map(|typed| Errand { spot: spot.clone(), task: Task::Repeat(typed) }));
        self.add_errands(&spot, is_unmapped, is_new_prompt);
    }

    /// The last command, if it has left the stack deeper than any has before.
    fn leak(&mut self) -> Option<Typed> {
        let depth = !self.player.now.driver.guest.apple()?.apple().cpu.s;
        let is_deepest = depth > self.deepest;
        self.deepest = self.deepest.max(depth);
        self.walk.command.as_ref().filter(|_| is_deepest).map(|command| command.0.clone())
    }

    pub(super) fn keep(&mut self, roles: [bool; 3], news: News) -> Rc<Spot> {
        let (score, moves) = (self.score(), std::mem::take(&mut self.walk.moves));
        let trail = self.walk.base.as_ref().expect("a walk begins at a spot").trail.then(moves);
        let (state, place) = (self.player.now.clone(), self.walk.place.clone());
        let spot = Rc::new(Spot {
            state,
            trail,
            place,
            number: self.sight.room,
            hurt: self.sight.hurt,
            score,
        });
        self.spots.keep(&spot, roles, news, &mut self.dice);
        self.walk.base = Some(spot.clone());
        spot
    }
}
