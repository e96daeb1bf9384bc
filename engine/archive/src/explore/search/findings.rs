//! The crashes and the way home, each with the shortest trail that has come to it.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use trapdoor_interp::applesoft::listing::Program;

use crate::explore::play::{Ending, Player, Trail};

/// A program that has been overwritten may fail in a new way each time.
const MOST_FINDINGS: usize = 200;

#[derive(Clone)]
pub struct Finding {
    pub ending: Ending,
    pub trail: Trail,
    /// The Applesoft program that was in memory.
    pub program: Option<Program>,
}

#[derive(Default)]
pub struct Findings {
    /// In the order in which they were found.
    pub all: Vec<Finding>,
    index: HashMap<Ending, usize, FixedState>,
}

impl Findings {
    pub(super) fn note(
        &mut self,
        ending: Ending,
        player: &Player,
        length: usize,
        trail: impl FnOnce() -> Trail,
    ) {
        match self.index.get(&ending) {
            Some(&known) if length < self.all[known].trail.length => {
                self.all[known].trail = trail()
            }
            Some(_) => {}
            None if ending == Ending::Over => {}
            None if self.all.len() >= MOST_FINDINGS && ending != Ending::Home => {}
            None => {
                let basic = player.now.driver.guest.apple().filter(|it| it.integer().is_none());
                self.index.insert(ending.clone(), self.all.len());
                self.all.push(Finding {
                    ending,
                    trail: trail(),
                    program: basic.map(|it| it.program()),
                });
            }
        }
    }

    pub fn has_home(&self) -> bool {
        self.index.contains_key(&Ending::Home)
    }
}
