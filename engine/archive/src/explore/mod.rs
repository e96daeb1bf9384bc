//! Plays a game by itself, to find where it breaks and whether it can be left.
//!
//! `play` takes turns on any kept state, `learn` is what the turns have shown, `search` chooses the states and the
//! words, and `report` proves what was found. Nothing but keys and disks ever goes into the machine.

mod collection;
mod game;
mod learn;
mod play;
mod report;
mod search;
#[cfg(test)]
mod tests;

use trapdoor_core::{Result, sha256};

pub use collection::{Found, games_under};
pub use game::Game;
pub use play::Kind;
pub use report::{Crash, Exploration, Lines, Proof, Report, RoomMissed};
use search::{Finding, Search};

/// An exploration under way.
pub struct Explorer {
    search: Search,
    seed: u64,
}

impl Game {
    /// What [`Report::setting`] will be.
    pub fn setting(&self) -> Result<String> {
        let starts = self.entrances.iter().map(|entrance| entrance.recording.to_json());
        Ok(sha256(starts.collect::<Result<String>>()?))
    }
}

impl Explorer {
    /// It has run the game up to its first prompt, and will play no more than `turns` turns.
    pub fn new(game: Game, seed: u64, turns: u64) -> Self {
        Self { search: Search::new(game, seed, turns), seed }
    }

    /// Plays a few hundred turns at most. False once there is no more to do.
    pub fn go_on(&mut self) -> bool {
        if !self.search.is_done() {
            self.search.go_on();
        }
        !self.search.is_done()
    }

    /// How many turns it has played.
    pub fn turns(&self) -> u64 {
        self.search.player.turns
    }

    /// How many crashes it has found, and how many rooms it has reached.
    pub fn tally(&self) -> (usize, usize) {
        let findings = &self.search.findings;
        (findings.all.len() - usize::from(findings.has_home()), self.search.atlas.reached())
    }

    /// What it has found so far, with recordings that have not been cut down. The search is none the wiser.
    pub fn so_far(&self) -> Result<Exploration> {
        Exploration::of(&self.search, &self.search.findings.all, self.blank_report()?)
    }

    /// What it has found, with recordings that are cut down in at most so many more turns.
    pub fn finish(mut self, turns: u64) -> Result<Exploration> {
        let (blank, mut findings) = (self.blank_report()?, self.search.findings.all.clone());
        let end = self.turns() + turns;
        // What the short ones do not need is left for the long ones.
        findings.sort_by_key(|finding| finding.trail.length);
        let shorten = |(finding, left): (&Finding, u64)| {
            let share = end.saturating_sub(self.search.player.turns) / left;
            self.search.shortened(finding, share)
        };
        let findings: Vec<_> =
            findings.iter().zip((1..=findings.len() as u64).rev()).map(shorten).collect();
        let report =
            Report { complete: true, turns_to_shorten: self.turns() - blank.turns, ..blank };
        Exploration::of(&self.search, &findings, report)
    }

    fn blank_report(&self) -> Result<Report> {
        let game = &self.search.game;
        Ok(Report {
            trapdoor_exploration: Report::VERSION,
            path: game.path.display().to_string(),
            sha256: game.sha256.clone(),
            title: game.title.clone(),
            setting: game.setting()?,
            seed: self.seed,
            turns: self.turns(),
            ..Report::default()
        })
    }
}
