//! `trapdoor PATH` and `trapdoor basic`.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::error::Result;
use crate::open::Options;
use crate::play::{Launch, Session, Settings, What};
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
    settings: Settings,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    window: window::Options,
}

impl Arguments {
    pub(super) fn run(self, what: What) -> Result<ExitCode> {
        let desktop = self.window.window.then(Desktop::connect).transpose()?;
        let piped = desktop.is_none() && !io::stdin().is_terminal();
        let has_screen =
            io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
        let streams = desktop.is_none() && (self.plain || piped || !has_screen);
        let launch = Launch { what, options: self.options, master: self.master };
        let mut session = Session::open(&launch, Settings { piped, streams, ..self.settings })?;
        let played = match desktop {
            Some(desktop) => desktop.play(&mut session, &self.window),
            None if streams => terminal::run_plain(&mut session),
            None => terminal::run(&mut session),
        };
        session.close().and(played).map(|()| ExitCode::SUCCESS)
    }
}
