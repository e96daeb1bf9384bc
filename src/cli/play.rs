//! `trapdoor PATH` and `trapdoor basic`.

use std::env;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use trapdoor_core::{Options, Result};
use trapdoor_play::{Launch, Settings, Speed, What};

use super::report::remark;
use crate::flags::{StartFlags, choice};
use crate::player::{OutputPaths, Player};
use crate::terminal;
use crate::window::{self, Desktop};

/// The flags of every command that plays.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Arguments {
    /// Show a plain stream of text, as for a screen reader
    #[arg(long)]
    plain: bool,
    /// The Eamon Master to take characters from; it is remembered
    #[arg(long, value_name = "IMAGE")]
    master: Option<PathBuf>,
    #[command(flatten)]
    playing: PlayFlags,
    #[command(flatten)]
    outputs: OutputPaths,
    #[command(flatten)]
    starting: StartFlags,
    #[command(flatten)]
    window: window::Options,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Playing")]
struct PlayFlags {
    /// Go on with the game in progress without asking
    #[arg(long, conflicts_with = "new")]
    resume: bool,
    /// Start afresh without asking; the game in progress is put aside
    #[arg(long)]
    new: bool,
    /// How fast the machine runs [default: paced, or instant when piped]
    #[arg(long, value_parser = choice::speed(), ignore_case = true)]
    speed: Option<Speed>,
    /// Let small letters reach an Apple as they are typed
    #[arg(long)]
    keep_case: bool,
}

impl Arguments {
    pub(super) fn run(self, what: What) -> Result<ExitCode> {
        let desktop = self.window.window.then(Desktop::connect).transpose()?;
        let piped = desktop.is_none() && !io::stdin().is_terminal();
        let has_screen =
            io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
        let streams = desktop.is_none() && (self.plain || piped || !has_screen);
        let mut options = Options::from(self.starting);
        options.seed.get_or_insert_with(|| RandomState::new().hash_one(()) as u16);
        let PlayFlags { resume, new, speed, keep_case } = self.playing;
        let settings = Settings {
            resume,
            new,
            speed,
            keep_case,
            piped,
            streams,
            records: false,
            user_folder: env::home_dir(),
        };
        let mut player =
            Player::open(&Launch { what, options, master: self.master }, settings, self.outputs)?;
        let played = match desktop {
            Some(desktop) => desktop.play(&mut player, &self.window),
            None if streams => terminal::run_plain(&mut player),
            None => terminal::run(&mut player),
        };
        let farewell = player.close().and_then(|farewell| played.map(|()| farewell))?;
        farewell.iter().for_each(remark);
        Ok(ExitCode::SUCCESS)
    }
}
