//! `trapdoor explore`.

mod out;
mod run;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{MultiProgress, ProgressBar};
use rayon::prelude::*;
use serde::Serialize;
use trapdoor_archive::explore::{Found, Game, Report, games_under};
use trapdoor_core::text::counted;
use trapdoor_core::{Error, Floppy, Options, Result, Source, disk_id};

use super::report::{print_json, print_lines, remark};
use crate::flags::StartFlags;
use crate::host;
use run::{Budget, Run};

/// What a shell gives a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

const EXAMPLES: &str = "\
Examples:
  trapdoor explore lair.dsk --out found
  trapdoor replay found/crash-4680.json
  trapdoor explore eamon-disks/ --turns 50000 --out found
  trapdoor explore dungeon/ --seconds 60 --json";

/// Play a game by itself, to find its crashes, its way home, and what is never reached
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("seed", |it| it.help("Make another search; the same seed and turns give the same result [default: 0]")))]
pub(super) struct Arguments {
    /// A disk image, BASIC program or FORTRAN game, or a folder or .zip file of them [default: the bundled adventure]
    path: Option<PathBuf>,
    /// Type so many lines and keys in each game
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(1..))]
    turns: u64,
    /// Play each game for so long instead
    #[arg(long, value_name = "N", conflicts_with = "turns", value_parser = seconds)]
    seconds: Option<f64>,
    /// An Eamon Master, whose character goes in as well as the ready-made ones
    #[arg(long, value_name = "IMAGE")]
    master: Option<PathBuf>,
    /// Write the recordings, the report and the lines never run to this folder
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Print an object with `crashes`, `home`, `rooms_reached`, `rooms` and more; for a folder, `games`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    starting: StartFlags,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0 && seconds < 1e9);
    seconds.ok_or("give a number of seconds above 0")
}

#[derive(Default, Serialize)]
struct Collection {
    games: Vec<Report>,
    /// The games that could not be opened.
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct Failure {
    path: String,
    error: String,
}

impl Arguments {
    pub(super) fn run(self) -> Result<ExitCode> {
        let (files, mut options) = (host::files(), Options::from(self.starting));
        // The game's own dice stay as a real machine has them, so that its recordings hold there too.
        let seed = options.seed.take().unwrap_or(0).into();
        let budget = self.seconds.map_or(Budget::Turns(self.turns), Budget::Seconds);
        let run = Run::new(budget, seed, MultiProgress::new())?;
        let (master, out) = (self.master.as_deref(), self.out.as_deref());
        master.map(|master| trapdoor_eamon::read_master(&files, master)).transpose()?;
        let open = |path: &Path, adventure: Option<&String>| {
            let run = adventure.or(options.run.as_ref()).cloned();
            Game::open(&Source::read(&files, path)?, &Options { run, ..options.clone() }, master)
        };
        let path = self.path.as_deref();
        match (
            path.map_or_else(|| Game::on_disk(&files, bundled(), &options), |it| open(it, None)),
            path,
        ) {
            (Ok(game), _) => {
                game.remarks.iter().for_each(remark);
                let report = run.explore(game, out, false)?;
                if self.json { print_json(&report) } else { print_lines(report.rows()) }?;
                if out.is_none() && (report.home.is_some() || !report.crashes.is_empty()) {
                    remark("nothing was written; give --out FOLDER for the recordings");
                }
            }
            (Err(error), None) => return Err(error),
            (Err(error), Some(top)) => {
                let games = games_under(&files, top).unwrap_or_default();
                if games.is_empty() && files.is_folder(top) {
                    return Err(Error::file(
                        top,
                        "no game is here: no disk image, .bas file or FORTRAN source",
                    ));
                }
                // It is one game, and what is wrong is wrong with that.
                if games.iter().all(|it| it.is_source || it.path == top && it.adventure.is_none()) {
                    return Err(error);
                }
                let collection = Collection::explore(&run, top, &games, out, open)?;
                if self.json { print_json(&collection) } else { print_lines(collection.rows()) }?;
                if collection.games.is_empty() && !run.is_interrupted() {
                    return Err(Error::file(top, "none of its games could be explored"));
                }
            }
        }
        Ok(if run.is_interrupted() { ExitCode::from(INTERRUPTED) } else { ExitCode::SUCCESS })
    }
}

fn bundled() -> Floppy {
    let disk = trapdoor_programs::disk();
    Floppy::made(&disk_id(&disk), trapdoor_programs::TITLE, disk)
}

impl Collection {
    /// Each game has a folder under `out`, named as its own path is under `folder`.
    fn explore(
        run: &Run,
        folder: &Path,
        games: &[Found],
        out: Option<&Path>,
        open: impl Fn(&Path, Option<&String>) -> Result<Game> + Sync,
    ) -> Result<Self> {
        out.map(out::make_folder).transpose()?;
        let progress = run.bars.add(ProgressBar::new(games.len() as u64));
        let explore = |Found { path, adventure, .. }: &Found| {
            let name =
                path.strip_prefix(folder).unwrap_or(path).join(adventure.as_deref().unwrap_or(""));
            let out = out.map(|out| out::folder_of(out, &name));
            let report = open(path, adventure.as_ref())
                .and_then(|game| run.explore(game, out.as_deref(), true));
            progress.inc(1);
            let news = report.as_ref().map_or_else(Error::to_string, Report::headline);
            run.bars.suspend(|| {
                remark(format_args!("[{}/{}] {news}", progress.position(), games.len()))
            });
            report.map_err(|error| Failure {
                path: path.display().to_string(),
                error: error.to_string(),
            })
        };
        let begun = games.iter().take_while(|_| !run.is_interrupted()).par_bridge();
        let mut all = Self::default();
        for outcome in begun.map(explore).collect::<Vec<_>>() {
            match outcome {
                Ok(report) => all.games.push(report),
                Err(failure) => all.failures.push(failure),
            }
        }
        progress.finish_and_clear();
        all.games.sort_by(|one, other| (&one.path, &one.title).cmp(&(&other.path, &other.title)));
        all.failures.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(all)
    }

    fn rows(&self) -> Vec<String> {
        let mut rows = Vec::new();
        for game in &self.games {
            rows.push(game.headline());
            rows.extend(game.crashes.iter().map(|crash| format!("    {}", crash.headline())));
        }
        rows.extend(self.failures.iter().map(|failure| format!("not explored: {}", failure.error)));
        let count = |has: fn(&Report) -> bool| self.games.iter().filter(|game| has(game)).count();
        rows.push(format!(
            "{}, {} with a crash, {} with a way home",
            counted(self.games.len(), "game"),
            count(|game| !game.crashes.is_empty()),
            count(|game| game.home.is_some()),
        ));
        rows
    }
}
