//! Which quest to go on, and from which state.

use std::collections::HashSet;
use std::rc::Rc;

use trapdoor_interp::applesoft::Site;
use trapdoor_interp::applesoft::listing::Program;

use super::spots::Spot;
use super::{Search, any};
use crate::explore::learn::{Demand, Wish};

const MOST_WISHES: usize = 8;
/// The conditions that guard a line stand at most this far from it.
const NEAR_LINES: u16 = 120;
/// How much likelier a line is chosen if it has a way that no game has gone.
const UNSPENT: u32 = 6;
/// How many quests in a hundred begin with every foe's death, which a program asks for in a loop.
const SHARE_OF_HUNTS: u32 = 8;
/// How many lines back a missing thing is traced.
const LONGEST_CHAIN: u32 = 3;

impl Search {
    /// One line's demand, with those of some lines near it.
    pub(super) fn choose_demand(&mut self, spot: &Spot) -> Option<Demand> {
        let program = spot.state.driver.guest.apple()?.program();
        let all: Vec<_> = program.lines().filter_map(Demand::of).collect();
        let spent = self.spent_lines(&program);
        let weight = |it: &Demand| it.weight * if spent.contains(&it.line) { 1 } else { UNSPENT };
        let weights: Vec<_> = all.iter().map(weight).collect();
        let mut demand = all.get(self.weighted(&weights))?.clone();
        self.add_guards(&mut demand, &all);
        // For a thing that nobody has seen, the line that brings it into the game comes first.
        for _ in 0..LONGEST_CHAIN {
            let things = demand.wishes.iter().map(|wish| wish.thing());
            let unseen: Vec<_> = things.filter(|it| !self.atlas.finds.contains_key(it)).collect();
            let grants = |line: &&Demand| line.grants.iter().any(|it| unseen.contains(it));
            let granting: Vec<_> = all.iter().filter(grants).collect();
            let Some(&line) = any(&mut self.dice, &granting) else { break };
            if self.chance(20) {
                break;
            }
            demand = line.clone();
            self.add_guards(&mut demand, &all);
        }
        self.dice.shuffle(&mut demand.wishes);
        if self.chance(SHARE_OF_HUNTS) {
            demand.wishes.splice(..0, self.atlas.foes.iter().copied().map(Wish::BeRidOf));
        }
        Some(demand)
    }

    /// The lines whose IFs have all gone both ways.
    fn spent_lines(&self, program: &Program) -> HashSet<u16> {
        let Some(basic) = self.player.now.driver.guest.apple() else { return HashSet::new() };
        let index = basic.counted_programs().iter().position(|it| it.has_layout_of(program));
        let sites = (0..).map_while(|number| Some((number, basic.site(number)?)));
        let (passed, open): (Vec<_>, Vec<_>) = sites
            .filter(|(_, site)| Some(site.program) == index)
            .partition(|(number, _)| self.novelty.has_passed(*number));
        let lines =
            |sites: Vec<(_, Site)>| sites.iter().map(|it| it.1.line).collect::<HashSet<_>>();
        &lines(passed) - &lines(open)
    }

    fn add_guards(&mut self, demand: &mut Demand, all: &[Demand]) {
        let is_bare = demand.wishes.is_empty() && demand.rooms.is_empty();
        let share = [100, 50, 25, 0][self.dice.u32(..4 - u32::from(is_bare)) as usize];
        let (line, lacks_room) = (demand.line, demand.rooms.is_empty());
        // The lines of an ending may ask for one thing each.
        let is_near = |near: &&Demand| {
            near.line.abs_diff(line) < NEAR_LINES && (near.line < line || near.is_of_ending())
        };
        for near in all.iter().rev().filter(is_near) {
            if self.chance(share) {
                demand.wishes.extend(&near.wishes);
                demand.words.extend(near.words.iter().take(1).cloned());
                demand.rooms.extend(near.rooms.iter().filter(|_| lacks_room));
            }
        }
        let mut seen = HashSet::new();
        demand.wishes.retain(|wish| seen.insert(wish.thing()));
        demand.wishes.truncate(MOST_WISHES);
        demand.words.truncate(MOST_WISHES / 2);
    }

    /// Of some kept states, the one that has least left to do. The leading ones may have lost what is needed.
    pub(super) fn choose_start(&mut self, demand: &Demand) -> Option<Rc<Spot>> {
        let draws = 1 << self.dice.u32(2..9);
        let mut spots: Vec<_> = self.spots.leading(&mut self.dice).into_iter().collect();
        spots.extend((0..draws).filter_map(|_| self.spots.any(&mut self.dice)));
        let top = spots.iter().map(|spot| spot.score).max()?.max(1);
        let merit = |spot: &Rc<Spot>| {
            let guest = &spot.state.driver.guest;
            let nearness = |wish: &Wish| {
                let thing = wish.thing();
                let has_seen = spot.place.progress.has_seen(thing);
                match (wish, thing.place(guest).unwrap_or(0)) {
                    (Wish::BeRidOf(_), 0) if has_seen => 100,
                    (Wish::Have(_), 0) if has_seen => -200,
                    (Wish::Have(_), _) if thing.is_with_player(guest, spot.number) => 100,
                    (_, 0) => 0,
                    _ => 50,
                }
            };
            demand.wishes.iter().map(nearness).sum::<i32>()
                + 30 * i32::from(demand.rooms.contains(&spot.number))
                + 40 * spot.score / top
                - i32::from(spot.hurt) / 2
        };
        spots.into_iter().max_by_key(merit)
    }
}
