//! One game's exploration against the clock: its progress, its checkpoints, and Ctrl-C.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use trapdoor_archive::explore::{Explorer, Game, Report};
use trapdoor_core::Result;
use trapdoor_core::text::printable;

use super::out::Out;

const BETWEEN_NEWS: Duration = Duration::from_millis(200);
/// What has been found is written so often, in case the process is killed.
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(15);
/// Cutting the recordings down may take a quarter as many turns as the search, or else this many.
const LEAST_TO_SHORTEN: u64 = 20_000;
/// The part of `--seconds` that is left for it, and the turns that it gets after Ctrl-C.
const SECONDS_TO_SHORTEN: f64 = 0.125;
const TO_SHORTEN_IN_HASTE: u64 = 3000;

#[derive(Clone, Copy)]
pub(super) enum Budget {
    Turns(u64),
    Seconds(f64),
}

pub(super) struct Run {
    budget: Budget,
    seed: u64,
    pub bars: MultiProgress,
    is_interrupted: Arc<AtomicBool>,
}

impl Run {
    /// From now on a first Ctrl-C ends the search in good order, and a second ends the process.
    pub(super) fn new(budget: Budget, seed: u64, bars: MultiProgress) -> Result<Self> {
        let is_interrupted = Arc::<AtomicBool>::default();
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, is_interrupted.clone())
                .and_then(|_| signal_hook::flag::register(signal, is_interrupted.clone()))
                .map_err(trapdoor_core::Error::new)?;
        }
        Ok(Self { budget, seed, bars, is_interrupted })
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    /// If it `may_reuse`, a whole search of the same kind that is in the folder already is not made again.
    pub(super) fn explore(
        &self,
        game: Game,
        folder: Option<&Path>,
        may_reuse: bool,
    ) -> Result<Report> {
        let mut out = Out::open(folder, &game)?;
        let turns = if let Budget::Turns(turns) = self.budget { turns } else { u64::MAX };
        let setting = game.setting()?;
        let is_same = |it: &Report| {
            it.complete && (&it.setting, it.seed, it.turns) == (&setting, self.seed, turns)
        };
        if let Some(report) = out.earlier().filter(|earlier| may_reuse && is_same(earlier)) {
            return Ok(report);
        }
        let style =
            ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is sound");
        let bar = self.bars.add(ProgressBar::new(100).with_style(style));
        let (title, start) = (printable(&game.title), Instant::now());
        let mut explorer = Explorer::new(game, self.seed, turns);
        let (mut next_news, mut next_checkpoint) = (BETWEEN_NEWS, BETWEEN_CHECKPOINTS);
        let mut is_cut_short = false;
        while explorer.go_on() {
            let elapsed = start.elapsed();
            let done = match self.budget {
                Budget::Turns(turns) => explorer.turns() as f64 / turns as f64,
                Budget::Seconds(seconds) => {
                    elapsed.as_secs_f64() / seconds / (1.0 - SECONDS_TO_SHORTEN)
                }
            };
            is_cut_short = self.is_interrupted();
            if is_cut_short || done >= 1.0 {
                break;
            }
            if elapsed >= next_news {
                let (crashes, rooms) = explorer.tally();
                bar.set_position((100.0 * done) as u64);
                bar.set_message(format!(
                    "{title}: turns {}, rooms {rooms}, crashes {crashes}",
                    explorer.turns()
                ));
                next_news = elapsed + BETWEEN_NEWS;
            }
            if elapsed >= next_checkpoint && folder.is_some() {
                out.write(explorer.so_far()?)?;
                next_checkpoint =
                    start.elapsed() + BETWEEN_CHECKPOINTS.max(20 * (start.elapsed() - elapsed));
            }
        }
        let to_shorten = match self.budget {
            _ if is_cut_short => TO_SHORTEN_IN_HASTE,
            Budget::Turns(turns) => (turns / 4).max(LEAST_TO_SHORTEN),
            Budget::Seconds(_) => (explorer.turns() as f64 * SECONDS_TO_SHORTEN) as u64,
        };
        let mut exploration = explorer.finish(to_shorten)?;
        exploration.report.complete = !is_cut_short;
        bar.finish_and_clear();
        self.bars.remove(&bar);
        out.write(exploration)
    }
}
