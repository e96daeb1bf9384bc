//! What an exploration found, and the files that prove it.

mod lines;
mod model;
mod text;

use std::collections::HashSet;

use trapdoor_core::Result;

use lines::Sources;
pub use model::{Crash, Lines, Proof, Report, RoomMissed};

use super::play::{self, Ending, Kind, Player};
use super::search::{Finding, Search};

/// The listing of the lines that were never run.
const LISTING: &str = "never-run.txt";

/// A report, with the files that it names.
pub struct Exploration {
    /// Its paths are the names of the files.
    pub report: Report,
    /// Each name with its content.
    pub files: Vec<(String, String)>,
}

impl Exploration {
    /// Each finding is played again from the start, on a machine of its own, and left out if it does not come again.
    pub(super) fn of(search: &Search, findings: &[Finding], blank: Report) -> Result<Self> {
        let sources = Sources::of(search);
        let (programs, listing) = sources.coverage();
        let missed = |(number, name): (u16, &str)| RoomMissed { number, name: name.into() };
        let report = Report {
            rooms_reached: search.atlas.reached(),
            rooms: search.atlas.total(),
            rooms_missed: search.atlas.missed().map(missed).collect(),
            lines_reached: programs.iter().map(|program| program.lines_reached).sum(),
            lines: programs.iter().map(|program| program.lines).sum(),
            listing: Some(LISTING.into()),
            programs,
            ..blank
        };
        let mut all = Self { report, files: vec![(LISTING.into(), listing)] };
        let mut findings: Vec<_> = findings.iter().collect();
        findings.sort_by_key(|finding| finding.trail.length);
        let mut seen = HashSet::new();
        for finding in findings {
            match &finding.ending {
                Ending::Crash(crash) => {
                    let (program, statement) = sources.place(crash, finding.program.as_ref());
                    let play::Crash { kind, line, message, .. } = crash.clone();
                    let stem = line.map_or("crash".into(), |line| format!("crash-{line}"));
                    if seen.insert((program.clone(), line, message.clone()))
                        && let Some(proof) = all.prove(search, finding, &stem)?
                    {
                        all.report.crashes.push(Crash {
                            kind,
                            program,
                            line,
                            message,
                            statement,
                            proof,
                        });
                    }
                }
                _ => all.report.home = all.prove(search, finding, "home")?,
            }
        }
        all.report.crashes.sort_by_key(|crash| (crash.program.clone(), crash.line));
        Ok(all)
    }

    fn prove(&mut self, search: &Search, finding: &Finding, stem: &str) -> Result<Option<Proof>> {
        let (entrance, moves) =
            (&search.game.entrances[finding.trail.entrance], finding.trail.moves());
        let (events, hash, ending) = Player::record(entrance, &moves);
        let is_endless =
            |ending: &Ending| matches!(ending, Ending::Crash(it) if it.kind == Kind::Endless);
        if !ending.is_some_and(|it| {
            it == finding.ending || is_endless(&it) && is_endless(&finding.ending)
        }) {
            return Ok(None);
        }
        let numbered = |count| {
            if count == 1 { format!("{stem}.json") } else { format!("{stem}-{count}.json") }
        };
        let is_free = |name: &String| self.files.iter().all(|file| file.0 != *name);
        let name = (1..).map(numbered).find(is_free).unwrap_or_default();
        self.files.push((name.clone(), entrance.recording.after(&events, hash).to_json()?));
        Ok(Some(Proof {
            character: entrance.outing.as_ref().map(|outing| outing.0.clone()),
            commands: moves.iter().map(play::Move::text).collect(),
            recording: Some(name),
        }))
    }
}
